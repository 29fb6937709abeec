package stacktest_test

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const (
	vpcType     = "aws:ec2/vpc:Vpc"
	groupType   = "aws:ec2/securityGroup:SecurityGroup"
	clusterType = "aws:rds/cluster:Cluster"
	boxType     = "test:index:Box"
)

// raw stands for a resource of any type.
type raw struct {
	pulumi.CustomResourceState
	Arn  pulumi.StringOutput `pulumi:"arn"`
	Name pulumi.StringOutput `pulumi:"name"`
}

type props = map[string]any

func add(ctx *pulumi.Context, typeToken, name string, inputs props, opts ...pulumi.ResourceOption) *raw {
	var r raw
	must(ctx.RegisterResource(typeToken, name, pulumi.ToMap(inputs), &r, opts...))
	return &r
}

func component(ctx *pulumi.Context, typeToken, name string, opts ...pulumi.ResourceOption) pulumi.Resource {
	var c pulumi.ResourceState
	must(ctx.RegisterComponentResource(typeToken, name, &c, opts...))
	return &c
}

func provider(ctx *pulumi.Context, name, region string) pulumi.ProviderResource {
	var p pulumi.ProviderResourceState
	must(ctx.RegisterResource("pulumi:providers:aws", name, pulumi.Map{"region": pulumi.String(region)}, &p))
	return &p
}

func formerly(name string) pulumi.ResourceOption {
	return pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(name)}})
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func program(body func(ctx *pulumi.Context)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		body(ctx)
		return nil
	}
}
