package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/bench/internal/replay"
	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/internal/controls"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

// BenchmarkChangesPerEditOfZones counts the subnets that the engine plans to change, where each zone
// has a public and a private one. The raw plans would also fail on a block that is in use.
func BenchmarkChangesPerEditOfZones(b *testing.B) {
	asComponent := func(zones ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: zones, NAT: vpc.NoNAT, NoS3Endpoint: true, Isolated: vpc.TierArgs{Omit: true}})
			return err
		}
	}
	asRaw := func(zones ...string) pulumi.RunFunc {
		return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
			return controls.NumberedSubnets(ctx, network.ID(), zones)
		})
	}
	subnets := func(r *harness.Result) int {
		return len(slices.DeleteFunc(r.Changes(), func(s harness.Step) bool { return !s.Is("Subnet") }))
	}
	component, raw := harness.New(b, unchecked...), harness.New(b, unchecked...)
	component.Up(asComponent("a", "b", "c"))
	raw.Up(asRaw("a", "b", "c"))
	for _, edit := range []struct {
		name  string
		zones []string
	}{{"add", []string{"a", "b", "c", "d"}}, {"remove-first", []string{"b", "c"}}} {
		b.Run(edit.name, func(b *testing.B) {
			countChanges(b, func() (int, int) {
				return subnets(component.Preview(asComponent(edit.zones...))), subnets(raw.Preview(asRaw(edit.zones...)))
			})
		})
	}
}

// BenchmarkDeployedVPC times commands that change nothing, on the default VPC in three zones.
func BenchmarkDeployedVPC(b *testing.B) {
	compareDeployed(b, func(ctx *pulumi.Context) error {
		_, err := vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b", "c"}})
		return err
	})
}

// BenchmarkDeployedLoadBalancer does so on a load balancer with 40 routes, in the smallest VPC that holds it.
func BenchmarkDeployedLoadBalancer(b *testing.B) {
	compareDeployed(b, func(ctx *pulumi.Context) error {
		omit := vpc.TierArgs{Omit: true}
		net := must(vpc.New(ctx, "main", &vpc.Args{
			CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}, NAT: vpc.NoNAT, NoS3Endpoint: true, Public: vpc.TierArgs{SharedTable: true}, Private: omit, Isolated: omit,
		}))
		args := &loadbalancer.Args{VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, PlainHTTP: true, Clients: traffic.Anywhere}
		for i := range 40 {
			args.Routes = append(args.Routes, loadbalancer.Route{Paths: []string{fmt.Sprintf("/s%d/*", i)}, To: loadbalancer.Respond(200, fmt.Sprint(i))})
		}
		_, err := loadbalancer.New(ctx, "edge", args)
		return err
	})
}

// compareDeployed deploys a program, and times it against one that declares the same resources raw.
func compareDeployed(b *testing.B, program pulumi.RunFunc) {
	components, raw := coldScenario(b), coldScenario(b)
	components.Up(program)
	flat := replay.Flatten(exportState(b, components).Resources)
	resources := replay.Program(flat)
	rawProgram := func(ctx *pulumi.Context) error {
		must(aws.GetAvailabilityZones(ctx, nil)) // A VPC that is written raw begins with this too.
		return replay.Register(ctx, resources)
	}
	addToState(b, raw, flat)
	raw.Up(rawProgram, untimed).WantNothing()
	require.Equal(b, countByType(components.State()), countByType(raw.State()))

	timed := func(name string, step func(*harness.Scenario, pulumi.RunFunc, ...harness.Option) *harness.Result) {
		b.Run(name, func(b *testing.B) {
			compare(b, *rounds,
				func() *harness.Result { return step(components, program, untimed).WantNothing() },
				func() *harness.Result { return step(raw, rawProgram, untimed).WantNothing() })
		})
	}
	timed("preview", (*harness.Scenario).Preview)
	timed("up", (*harness.Scenario).Up)
}

var untimed = harness.SkipForecast("it would only lengthen the benchmark")
