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
	m.mocks, m.returned, info.Mocks = info.Mocks, make(chan struct{}), m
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
