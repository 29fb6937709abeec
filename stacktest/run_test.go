package stacktest_test

import (
	"context"
	"errors"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

func network(ctx *pulumi.Context) error {
	vpc := add(ctx, vpcType, "main", props{"cidrBlock": "10.1.0.0/16"})
	web := add(ctx, groupType, "web", props{
		"vpcId": vpc.ID(), "namePrefix": "web-", "tags": pulumi.ToSecret(pulumi.Map{"a": pulumi.ToIntArray([]int{7})}),
	})
	ctx.Export("group", web.ID())
	return ctx.Log.Warn("careful", nil)
}

func TestRun(t *testing.T) {
	stack := stacktest.Run(t, network)
	vpc, web := stack.Get(vpcType, "main"), stack.Get(groupType, "web")

	assert.Regexp(t, `^vpc-[0-9a-f]{17}$`, vpc.ID)
	assert.Equal(t, "arn:aws:ec2:us-east-1:123456789012:security-group/"+web.ID, web.Output("arn"))
	assert.Regexp(t, `^web-\d{26}$`, web.Output("name"))
	assert.Equal(t, vpc.ID, web.Input("vpcId"))
	assert.Equal(t, 7.0, web.Input("tags.a[0]"))
	assert.Nil(t, web.Input("tags.b[3].c"))
	assert.Equal(t, []string{vpc.URN}, web.DependsOn)
	assert.Equal(t, []string{"web"}, stack.Names(groupType))
	assert.Equal(t, []string{"careful"}, stack.Warnings)
	assert.Equal(t, web.ID, stacktest.Await[string](t, stack.Exports["group"]))
	assert.Equal(t, web.Outputs, stacktest.Run(t, network).Get(groupType, "web").Outputs)
}

func TestPreviewLeavesComputedValuesUnknown(t *testing.T) {
	stack := stacktest.Run(t, network, stacktest.Preview())
	assert.Empty(t, stack.Get(vpcType, "main").ID)
	assert.Equal(t, "10.1.0.0/16", stack.Get(vpcType, "main").Output("cidrBlock"))
	assert.Equal(t, stacktest.Unknown, stack.Get(groupType, "web").Input("vpcId"))
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Await[string](t, stack.Exports["group"]) }), "unknown")
}

func TestFailures(t *testing.T) {
	refused := errors.New("refused")
	failing := func(ctx *pulumi.Context) error {
		add(ctx, vpcType, "main", nil)
		return refused
	}
	stack, err := stacktest.Try(t, failing)
	assert.Equal(t, refused, err)
	assert.Len(t, stack.Resources, 1)
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Run(t, failing) }), "refused")
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Run(t, network).Get(vpcType, "other") }), "Vpc::main")

	_, err = stacktest.Try(t, program(func(ctx *pulumi.Context) {
		add(ctx, vpcType, "main", nil)
		add(ctx, vpcType, "main", nil)
	}))
	assert.ErrorContains(t, err, "duplicate resource URN")
}

func TestOptionsAreInherited(t *testing.T) {
	stack := stacktest.Run(t, program(func(ctx *pulumi.Context) {
		box := component(ctx, boxType, "new", formerly("old"), pulumi.Protect(true), pulumi.RetainOnDelete(true),
			pulumi.Providers(provider(ctx, "china", "cn-north-1")))
		add(ctx, vpcType, "new-a", nil, pulumi.Parent(box), pulumi.Timeouts(&pulumi.CustomTimeouts{Create: "5m"}))
		add(ctx, vpcType, "b", nil, pulumi.Parent(box), pulumi.Protect(false), pulumi.Import(pulumi.ID("vpc-1")))
	}))
	a, b := stack.Get(vpcType, "new-a"), stack.Get(vpcType, "b")
	assert.True(t, a.Protect)
	assert.True(t, a.RetainOnDelete)
	assert.Equal(t, "5m", a.Timeouts.Create)
	assert.Equal(t, stack.Get("pulumi:providers:aws", "china").URN, a.Provider)
	assert.Equal(t, []string{"urn:pulumi:test::project::test:index:Box$aws:ec2/vpc:Vpc::old-a"}, a.Aliases)
	assert.False(t, b.Protect)
	assert.Equal(t, "arn:aws-cn:ec2:cn-north-1:123456789012:vpc/vpc-1", b.Output("arn"))
}

func TestTransformsRunFromTheResourceOutwards(t *testing.T) {
	mark := func(s string) pulumi.ResourceTransform {
		return func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			if !args.Custom {
				return nil
			}
			args.Props["trail"] = pulumi.Sprintf("%s %s", args.Props["trail"], s)
			args.Opts.IgnoreChanges = append(args.Opts.IgnoreChanges, s)
			return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
		}
	}
	stack := stacktest.Run(t, program(func(ctx *pulumi.Context) {
		must(ctx.RegisterResourceTransform(mark("stack")))
		box := component(ctx, boxType, "box", pulumi.Transforms([]pulumi.ResourceTransform{mark("parent")}))
		add(ctx, vpcType, "main", props{"trail": "start"}, pulumi.Parent(box), pulumi.Transforms([]pulumi.ResourceTransform{mark("own")}))
	}))
	require.Len(t, stack.Resources, 2)
	assert.Equal(t, "start own parent stack", stack.Get(vpcType, "main").Input("trail"))
	assert.Equal(t, []string{"own", "parent", "stack"}, stack.Get(vpcType, "main").IgnoreChanges)
}

func TestSuppliedConfigAndOutputs(t *testing.T) {
	stack := stacktest.Run(t, program(func(ctx *pulumi.Context) {
		size, _ := ctx.GetConfig("shop:size")
		add(ctx, "acme:index:Queue", "jobs", props{"size": size, "hidden": ctx.IsConfigSecret("shop:token")})
	}),
		stacktest.Named("shop", "prod"),
		stacktest.Config(map[string]string{"size": "big"}),
		stacktest.SecretConfig(map[string]string{"token": "x"}),
		stacktest.Outputs("acme:index:Queue", func(r stacktest.Resource) resource.PropertyMap {
			return resource.NewPropertyMapFromMap(props{"id": "q-" + r.Name, "depth": 3})
		}))
	queue := stack.Get("acme:index:Queue", "jobs")
	assert.Equal(t, "urn:pulumi:prod::shop::acme:index:Queue::jobs", queue.URN)
	assert.Equal(t, "q-jobs", queue.ID)
	assert.Equal(t, props{"size": "big", "hidden": true, "depth": 3.0}, queue.Outputs.Mappable())
}

func TestUnknownSecretInPreviewIsExplained(t *testing.T) {
	_, err := stacktest.Try(t, program(func(ctx *pulumi.Context) {
		add(ctx, queueType, "jobs", props{"key": pulumi.ToSecret(add(ctx, vpcType, "main", nil).Arn)})
	}), stacktest.Preview())
	assert.ErrorContains(t, err, "without stacktest.Preview")
}

func TestLookups(t *testing.T) {
	const getVpc, getRegion, getThing = "aws:ec2/getVpc:getVpc", "aws:index/getRegion:getRegion", "acme:index:getThing"
	invoke := func(ctx *pulumi.Context, token string, args props, opts ...pulumi.InvokeOption) (answer props) {
		must(ctx.Invoke(token, args, &answer, opts...))
		return answer
	}
	stack := stacktest.Run(t, program(func(ctx *pulumi.Context) {
		id := stacktest.Await[string](t, add(ctx, vpcType, "main", props{"cidrBlock": "10.7.0.0/16"}).ID())
		assert.Equal(t, "10.7.0.0/16", invoke(ctx, getVpc, props{"id": id})["cidrBlock"])
		assert.Equal(t, "eu-west-1", invoke(ctx, getRegion, nil, pulumi.Provider(provider(ctx, "eu", "eu-west-1")))["name"])

		must(ctx.RegisterInvokeTransform(func(_ context.Context, args *pulumi.InvokeTransformArgs) *pulumi.InvokeTransformResult {
			return &pulumi.InvokeTransformResult{Args: pulumi.Map{"size": pulumi.Int(2)}, Opts: args.Opts}
		}))
		assert.Equal(t, props{"size": 2.0}, invoke(ctx, getThing, props{"size": 1}))
	}), stacktest.Lookup(getThing, func(args resource.PropertyMap) (resource.PropertyMap, error) { return args, nil }))
	require.Len(t, stack.Lookups, 3)
	assert.Equal(t, stack.Get("pulumi:providers:aws", "eu").URN, stack.Lookups[2].Provider)

	_, err := stacktest.Try(t, func(ctx *pulumi.Context) error { return ctx.Invoke(getThing, nil, &props{}) })
	assert.ErrorContains(t, err, `stacktest.Lookup("acme:index:getThing"`)
}

func TestAwait(t *testing.T) {
	assert.Equal(t, 7, stacktest.Await[int](t, pulumi.ToSecret(pulumi.IntPtr(7))))
	assert.Empty(t, stacktest.Await[string](t, pulumi.String("").ToStringOutput().ApplyT(func(string) *string { return nil })))
	for says, output := range map[string]pulumi.Output{
		"never set":         pulumi.StringOutput{},
		"int, not a string": pulumi.Int(1).ToIntOutput(),
		"broken":            pulumi.Int(1).ToIntOutput().ApplyT(func(int) (string, error) { return "", errors.New("broken") }),
	} {
		assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Await[string](t, output) }), says)
	}
}
