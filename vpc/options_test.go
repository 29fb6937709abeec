package vpc_test

import (
	"context"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/vpc"
)

// under returns the option for a child of a component that has an option.
func under(ctx *pulumi.Context, option pulumi.ResourceOption) pulumi.ResourceOption {
	var parent pulumi.ResourceState
	return pulumi.Parent(must(&parent, ctx.RegisterComponentResource("test:index:App", "app", &parent, option)))
}

func TestRetainOnDeleteKeepsOnlyAWholeVPC(t *testing.T) {
	for _, inherited := range []bool{false, true} {
		retained := func(args vpc.Args) pulumi.RunFunc {
			return func(ctx *pulumi.Context) error {
				option := pulumi.RetainOnDelete(true)
				if inherited {
					option = under(ctx, option)
				}
				_, err := vpc.New(ctx, "main", withDefaults(args), option)
				return err
			}
		}
		stack := stacktest.Run(t, retained(vpc.Args{Endpoints: []string{"logs"}}))
		smaller := stack.Edit(t, retained(vpc.Args{Zones: []string{"a"}})).Deletes
		assert.Subset(t, names(smaller, ""), []string{"main-nat-b", "main-private-b", "main-endpoints"})
		for _, r := range smaller {
			assert.False(t, r.Retained, "%s %s", r.Type, r.Name)
		}
		removed := stack.Edit(t, func(*pulumi.Context) error { return nil }).Deletes
		assert.Len(t, names(removed, associationType), 6)
		for _, r := range removed {
			assert.True(t, r.Retained, "%s %s", r.Type, r.Name)
		}
	}
}

var inIreland = pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, r *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	if !r.Custom {
		return nil
	}
	r.Props["region"] = pulumi.String("eu-west-1")
	return &pulumi.ResourceTransformResult{Props: r.Props, Opts: r.Opts}
}})

func TestATransformMayNotMoveAVPCToAnotherRegion(t *testing.T) {
	_, err := stacktest.Try(t, func(ctx *pulumi.Context) error {
		_, err := vpc.New(ctx, "main", withDefaults(vpc.Args{}), inIreland)
		return err
	}, stacktest.Preview())
	assert.ErrorContains(t, err, "give it a pulumi.Provider for eu-west-1")
}

func TestAnAssociationFollowsItsTableIntoTheRegionThatAParentSets(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		_, err := routetable.New(ctx, "main", &routetable.Args{VpcID: pulumi.String("vpc-1"), Subnets: pulumi.StringMap{"a": pulumi.String("subnet-1")}},
			under(ctx, inIreland), pulumi.Version("7.1.2"))
		return err
	})
	assert.Equal(t, "eu-west-1", stack.OfType(associationType)[0].Input("region"))
}
