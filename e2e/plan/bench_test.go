package plan_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

// threeTier is a load balancer, an autoscaled service and an Aurora cluster.
func threeTier(image string) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		vpc := must(ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")})).ID()
		gateway := must(ec2.NewInternetGateway(ctx, "gateway", &ec2.InternetGatewayArgs{VpcId: vpc}))
		subnets := pulumi.StringMap{}
		for i, zone := range []string{"a", "b"} {
			subnets[zone] = must(ec2.NewSubnet(ctx, zone, &ec2.SubnetArgs{
				VpcId: vpc, AvailabilityZone: pulumi.String(harness.Region + zone), CidrBlock: pulumi.String(fmt.Sprintf("10.0.%d.0/24", i)),
			})).ID()
		}
		anywhere := traffic.CIDR("0.0.0.0/0")
		routed := must(routetable.New(ctx, "public", &routetable.Args{
			VpcID: vpc, Subnets: subnets, Routes: []routetable.Route{{To: anywhere, Via: routetable.InternetGateway(gateway.ID())}},
		})).SubnetIDs

		front := must(securitygroup.New(ctx, "front", &securitygroup.Args{
			VpcID: vpc, Ingress: []securitygroup.Rule{{Ports: traffic.TCP(80), Peer: anywhere}},
		}))
		listener := must(lb.NewListener(ctx, "front", &lb.ListenerArgs{
			LoadBalancerArn: must(lb.NewLoadBalancer(ctx, "front", &lb.LoadBalancerArgs{Subnets: routed, SecurityGroups: pulumi.StringArray{front.ID}})).Arn,
			Port:            pulumi.Int(80),
			DefaultActions: lb.ListenerDefaultActionArray{lb.ListenerDefaultActionArgs{
				Type:          pulumi.String("fixed-response"),
				FixedResponse: lb.ListenerDefaultActionFixedResponseArgs{ContentType: pulumi.String("text/plain"), StatusCode: pulumi.String("404")},
			}},
		}))
		db := must(rds.NewCluster(ctx, "data", &rds.ClusterArgs{
			Engine: rds.AuroraPostgreSQL("16.4"), VpcID: vpc, SubnetIDs: routed,
			Instances: map[string]rds.Member{"a": {Class: "db.r6g.large"}},
		}))
		return db.AllowFrom(must(ecs.NewService(ctx, "api", &ecs.ServiceArgs{
			ClusterARN: must(ecs.NewCluster(ctx, "apps", nil)).Arn, VpcID: vpc, SubnetIDs: routed,
			Containers:   map[string]ecs.Container{"app": {Image: pulumi.String(image), Port: 80, Env: pulumi.StringMap{"DB": db.Endpoint}}},
			Scale:        ecs.Autoscale(2, 10),
			LoadBalancer: &ecs.LoadBalancer{ListenerARN: listener.Arn, Group: front, Priority: 10, Paths: []string{"/*"}},
		})))
	}
}

// BenchmarkEditAgainstPreview plans a new image in three ways, in turn. The preview and Stack.Edit
// start from a deployed stack, and run one program. The function Edit deploys the first program too.
func BenchmarkEditAgainstPreview(b *testing.B) {
	before, after := threeTier("nginx:1.27"), threeTier("nginx:1.28")
	s, deployed := harness.New(b, harness.ColdProviders(), quick), stacktest.Run(b, before)
	resources := len(s.Up(before).Changes())

	const editsPerPreview = 20
	ways := map[string]func() *stacktest.Plan{
		"Stack.Edit": func() *stacktest.Plan { return deployed.Edit(b, after) },
		"Edit":       func() *stacktest.Plan { return stacktest.Edit(b, before, after) },
	}
	var previews []time.Duration
	edits := map[string][]time.Duration{}
	for b.Loop() {
		preview := s.Preview(after)
		previews = append(previews, preview.Duration)
		for range editsPerPreview {
			for name, edit := range ways {
				start := time.Now()
				plan := edit()
				edits[name] = append(edits[name], time.Since(start))
				require.Equal(b, preview.Counts(), counts{Create: len(plan.Creates), Update: len(plan.Updates), Replace: len(plan.Replaces)})
			}
		}
	}
	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(resources), "resources")
	b.ReportMetric(median(previews), "preview-ms")
	for name, times := range edits {
		b.ReportMetric(median(times), name+"-ms")
		b.ReportMetric(median(previews)/median(times), name+"-times-faster")
	}
}

// BenchmarkEditOnMocks is the same edit without the engine, for profiles.
func BenchmarkEditOnMocks(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		stacktest.Edit(b, threeTier("nginx:1.27"), threeTier("nginx:1.28"))
	}
}
