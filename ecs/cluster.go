package ecs

import (
	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
)

const clusterToken = "driftless:ecs:Cluster"

// ClusterArgs describes a cluster. Nil gives the defaults.
type ClusterArgs struct {
	// Insights says which CloudWatch Container Insights metrics to collect, and pay for. Default: [InsightsOff].
	Insights Insights
	// Tags go on the cluster. Default: none.
	Tags pulumi.StringMap
}

// Insights is a level of CloudWatch Container Insights.
type Insights string

// The levels: none, per service, and also per task and container.
const (
	InsightsOff      Insights = "disabled"
	InsightsOn       Insights = "enabled"
	InsightsEnhanced Insights = "enhanced"
)

// Cluster is an ECS cluster that can run Fargate and Fargate Spot tasks.
type Cluster struct {
	pulumi.ResourceState

	// Arn is for [ServiceArgs.ClusterARN], and is spelled as on the provider's own cluster. It
	// resolves once the capacity providers are in place.
	Arn pulumi.StringOutput
	// Name is the cluster's generated name.
	Name pulumi.StringOutput
	// Cluster is the raw cluster.
	Cluster *awsecs.Cluster

	base *component.Base
}

var insightsSynonyms = map[string]Insights{"off": InsightsOff, "on": InsightsOn}

// NewCluster makes a cluster with the capacity providers FARGATE and FARGATE_SPOT. An account's first
// takes 30 seconds longer, while ECS sets up its service-linked role.
//
// A cluster whose name ECS would not accept, such as "my.shop-main", does not follow the rename of a
// component above it. Give it naming.FormerlyUnder too.
func NewCluster(ctx *pulumi.Context, name string, args *ClusterArgs, opts ...pulumi.ResourceOption) (*Cluster, error) {
	if args == nil {
		args = &ClusterArgs{}
	}
	c, p := &Cluster{}, check.New("ECS cluster", name)
	insights := choose(p, "Insights", args.Insights, insightsSynonyms, InsightsOff, InsightsOn, InsightsEnhanced)
	tags := checkTags(p, args.Tags)

	var err error
	if c.base, err = component.New(ctx, p, clusterToken, name, opts); err != nil {
		return nil, err
	}
	deployed, err := state.Load(c.base.Run, loadClusters)
	if err != nil {
		return nil, err
	}
	if err := c.base.Register(c, &c.ResourceState); err != nil {
		return nil, err
	}
	c.Cluster, err = component.Make(autoNamed(c.base), awsecs.NewCluster, &awsecs.ClusterArgs{
		// Leaving the setting out would keep whatever it was before.
		Settings: awsecs.ClusterSettingArray{awsecs.ClusterSettingArgs{Name: pulumi.String("containerInsights"), Value: pulumi.String(insights)}},
		Tags:     component.Tags(tags),
	}, unsent.Refuse(c.base))
	if err != nil {
		return nil, err
	}
	providers, err := component.Make(c.base.Child(), awsecs.NewClusterCapacityProviders, &awsecs.ClusterCapacityProvidersArgs{
		ClusterName:       c.awaitLinkedRole(deployed).Guard(c.Cluster.Name),
		CapacityProviders: pulumi.ToStringArray([]string{fargate, fargateSpot}),
	})
	if err != nil {
		return nil, err
	}
	c.Arn, c.Name = late.NewGate(c.base.Run, providers).After(c.Cluster.Arn), c.Cluster.Name
	c.base.Finish(pulumi.Map{"arn": c.Cluster.Arn})
	return c, nil
}
