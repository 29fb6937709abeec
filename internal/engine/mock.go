package engine

import (
	"cmp"
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// Run runs the program on info.Mocks, and returns its context. Unlike pulumi.RunErr, it takes no
// settings from the environment, and returns the program's error even if a registration failed too.
func (m *MockRun) Run(info pulumi.RunInfo, program pulumi.RunFunc) (_ *pulumi.Context, err error) {
	m.mocks, info.Mocks = info.Mocks, m
	m.returned, m.outputs = make(chan struct{}), map[pulumi.URN]pulumi.Map{}
	if m.ctx, err = pulumi.NewContext(context.WithValue(context.Background(), mockRunKey{}, m), info); err != nil {
		return nil, err
	}
	defer m.disconnect()
	var returned error
	err = pulumi.RunWithContext(m.ctx, func(ctx *pulumi.Context) error {
		defer close(m.returned)
		if ctx.DryRun() {
			returned = ctx.RegisterStackTransformation(mockUnknownSecret)
		}
		if returned == nil {
			returned = program(ctx)
		}
		return returned
	})
	return m.ctx, cmp.Or(returned, err)
}

type mockRunKey struct{}

// mockRunOf returns the MockRun that runs a program, or nil.
func mockRunOf(ctx *pulumi.Context) *MockRun {
	m, _ := ctx.Value(mockRunKey{}).(*MockRun)
	return m
}

// RegisterOutputs is the context's RegisterResourceOutputs, which the SDK shows no mocks. It also
// gives the outputs to a [MockRun].
func RegisterOutputs(ctx *pulumi.Context, component pulumi.Resource, urn pulumi.URN, outputs pulumi.Map) error {
	if m := mockRunOf(ctx); m != nil {
		m.mu.Lock()
		m.outputs[urn] = outputs
		m.mu.Unlock()
	}
	return ctx.RegisterResourceOutputs(component, outputs)
}

// Output returns one output of a component, once the run has succeeded. It is nil if absent or unknown.
func (m *MockRun) Output(urn, key string) any {
	input := m.outputs[pulumi.URN(urn)][key]
	if input == nil {
		return nil
	}
	result, _ := Await(pulumi.ToOutput(input)) // An error would have failed the run.
	return result.Value
}

// MockAwait waits for an output, also one of a mocked run that has ended.
func MockAwait(ctx context.Context, output pulumi.Output) (value any, known bool, err error) {
	result, err := internals.UnsafeAwaitOutput(ctx, output)
	return result.Value, result.Known, err
}

// mockSecretArguments names the argument that a type's constructor makes secret.
var mockSecretArguments = map[string]string{
	"aws:rds/cluster:Cluster":                        "MasterPassword",
	"aws:rds/instance:Instance":                      "Password",
	"aws:secretsmanager/secretVersion:SecretVersion": "SecretString",
	"aws:ssm/parameter:Parameter":                    "Value",
}

// mockUnknownSecret is a transformation for previews, because the SDK's mocks fail on a secret whose
// value is unknown. It keeps a known value secret, and makes an unknown one merely unknown. Like
// those constructors, it edits the arguments in place.
func mockUnknownSecret(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	name, listed := mockSecretArguments[args.Type]
	props := reflect.ValueOf(args.Props)
	if !listed || props.Kind() != reflect.Pointer || props.Elem().Kind() != reflect.Struct {
		return nil
	}
	if field := props.Elem().FieldByName(name); field.IsValid() {
		if in, set := field.Interface().(pulumi.StringPtrInput); set {
			secret := in.ToStringPtrOutput()
			field.Set(reflect.ValueOf(pulumi.Unsecret(secret).ApplyT(func(*string) pulumi.StringPtrOutput { return secret })))
		}
	}
	return nil
}
