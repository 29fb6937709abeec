package docs_test

// This is the code of docs/recipes.md. A test keeps the two the same.

import (
	"context"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

// set returns an option that sets one input on each of a component's resources of one type.
func set(resourceType, input string, value pulumi.Input) pulumi.ResourceOption {
	return pulumi.Transforms([]pulumi.ResourceTransform{
		func(_ context.Context, r *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			if r.Type != resourceType {
				return nil
			}
			r.Props[input] = value
			return &pulumi.ResourceTransformResult{Props: r.Props, Opts: r.Opts}
		},
	})
}

func withMetrics(ctx *pulumi.Context) error {
	_, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}},
		set("aws:ec2/vpc:Vpc", "enableNetworkAddressUsageMetrics", pulumi.Bool(true)))
	return err
}

// Store is a database with the team's usual settings.
type Store struct {
	pulumi.ResourceState
	securitygroup.Access
	Endpoint pulumi.StringOutput
}

func NewStore(ctx *pulumi.Context, name string, net *vpc.VPC, opts ...pulumi.ResourceOption) (*Store, error) {
	store := &Store{}
	if err := ctx.RegisterComponentResource("shop:index:Store", name, store, opts...); err != nil {
		return nil, err
	}
	db, err := rds.NewInstance(ctx, name+"-data", &rds.InstanceArgs{
		Engine: rds.PostgreSQL("17"), Class: "db.t4g.micro",
		VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
	}, pulumi.Parent(store))
	if err != nil {
		return nil, err
	}
	store.Access, store.Endpoint = db.Access, db.Endpoint
	return store, ctx.RegisterResourceOutputs(store, pulumi.Map{"endpoint": store.Endpoint})
}

func network(ctx *pulumi.Context) error {
	net, err := vpc.New(ctx, "main", &vpc.Args{
		CIDR: "10.0.0.0/16", Zones: []string{"a", "b"},
		Endpoints: []string{"logs"}, ClosedEndpoints: true,
	})
	if err != nil {
		return err
	}
	ctx.Export("vpc", net.ID)
	ctx.Export("subnets", net.Private.SubnetIDs)
	ctx.Export("endpoints", net.Endpoints.Group.ID)
	return nil
}

func program(ctx *pulumi.Context) error {
	shared, err := pulumi.NewStackReference(ctx, "organization/network/"+ctx.Stack(), nil)
	if err != nil {
		return err
	}
	cluster, err := ecs.NewCluster(ctx, "apps", nil)
	if err != nil {
		return err
	}
	api, err := ecs.NewService(ctx, "api", &ecs.ServiceArgs{
		ClusterARN: cluster.Arn,
		VpcID:      shared.GetStringOutput(pulumi.String("vpc")),
		SubnetIDs:  shared.GetOutput(pulumi.String("subnets")).AsStringArrayOutput(),
		Containers: map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27")}},
	})
	if err != nil {
		return err
	}
	endpoints, err := securitygroup.NewExisting(ctx, "endpoints", &securitygroup.ExistingArgs{
		ID: shared.GetStringOutput(pulumi.String("endpoints")),
	})
	if err != nil {
		return err
	}
	return endpoints.AllowFrom(api, traffic.HTTPS)
}

func TestTheAppUsesTheNetwork(t *testing.T) {
	exports := map[string]any{
		"vpc": "vpc-0123456789abcdef0", "subnets": []string{"subnet-0a", "subnet-0b"}, "endpoints": "sg-0123456789abcdef0",
	}
	stack := stacktest.Run(t, program, stacktest.Outputs("pulumi:pulumi:StackReference", func(stacktest.Resource) resource.PropertyMap {
		return resource.NewPropertyMapFromMap(map[string]any{"outputs": exports})
	}))

	service := stack.Get("aws:ecs/service:Service", "api")
	assert.ElementsMatch(t, exports["subnets"], service.Input("networkConfiguration.subnets"))
}
