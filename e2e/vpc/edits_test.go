package vpc_test

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/guard"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/vpc"
)

// shop is a VPC with a service in all of its private subnets and a database in its isolated ones.
func shop(args vpc.Args) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		if err := guard.Install(ctx); err != nil {
			return err
		}
		net, err := vpc.New(ctx, "main", &args)
		if err != nil {
			return err
		}
		db := must(rds.NewCluster(ctx, "orders", &rds.ClusterArgs{
			Engine: rds.AuroraPostgreSQL("16"), VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs, Instances: map[string]rds.Member{"a": {Class: "db.r6g.large"}},
		}))
		return db.AllowFrom(must(ecs.NewService(ctx, "api", &ecs.ServiceArgs{
			ClusterARN: must(ecs.NewCluster(ctx, "apps", nil)).Arn, VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs,
			Containers: map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27")}},
		})))
	}
}

// Each update is checked for gaps and for convergence, and several make more than one edit.
func TestAVPCGrowsAndShrinksUnderAServiceAndADatabase(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	args := vpc.Args{CIDR: vpcCIDR, Zones: []string{"a", "b"}}
	up := func(subnets, gateways []string) *harness.Result {
		t.Helper()
		r := s.Up(shop(args))
		assert.Zero(t, r.Counts().Replace)
		assert.Zero(t, r.Preview.Counts().Replace)
		assert.ElementsMatch(t, subnets, changed(r, "Subnet"))
		assert.ElementsMatch(t, gateways, changed(r, "NatGateway"))
		assert.ElementsMatch(t, gateways, changed(r, "Eip"))
		return r
	}
	s.Up(shop(args), unchecked)

	t.Log("reorder and respell the zones")
	args.Zones = []string{"USE1-AZ1", "us-east-1a", "b"}
	s.Preview(shop(args)).WantNothing()

	t.Log("add a zone and a tier, and move all NAT to the new zone")
	args.Zones, args.NAT, args.Tiers = []string{"f", "a", "b"}, vpc.NATIn("f"), map[string]vpc.TierArgs{"cache": {Slot: 3}}
	r := up([]string{
		"create main-public-f", "create main-private-f", "create main-isolated-f", "create main-cache-a", "create main-cache-b", "create main-cache-f",
	}, []string{"create main-nat-f", "delete main-nat-a", "delete main-nat-b"})
	assert.Equal(t, []string{"CreateNatGateway", "ReplaceRoute", "DeleteNatGateway"},
		slices.Compact(r.Calls.Named("CreateNatGateway", "ReplaceRoute", "DeleteNatGateway").Actions()))

	t.Log("drop the zone and the tier, with the gateway")
	args.Zones, args.NAT, args.Tiers = []string{"a", "b"}, vpc.NATIn("a"), nil
	up([]string{
		"delete main-public-f", "delete main-private-f", "delete main-isolated-f", "delete main-cache-a", "delete main-cache-b", "delete main-cache-f",
	}, []string{"create main-nat-a", "delete main-nat-f"})

	t.Log("a gateway for each zone again, and IPv6")
	args.NAT, args.IPv6 = vpc.NATPerZone, true
	up([]string{
		"update main-public-a", "update main-private-a", "update main-isolated-a", "update main-public-b", "update main-private-b", "update main-isolated-b",
	}, []string{"create main-nat-b"})
	s.Rounds(3)
}

func TestNATComesAndGoesAndWhatIsInUseStays(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	args := vpc.Args{
		CIDR: "10.0.16.0/20", Zones: []string{"a", "b"}, Isolated: vpc.TierArgs{Omit: true}, Public: vpc.TierArgs{SharedTable: true},
		NAT: vpc.NoNAT, IPv6: true, Endpoints: []string{"logs"}, FlowLogs: &vpc.FlowLogs{},
	}
	network := func(ctx *pulumi.Context) error {
		net, err := vpc.New(ctx, "main", &args)
		if err == nil {
			ctx.Export("subnet", net.Private.SubnetIDs[0])
		}
		return err
	}
	s.Up(network, unchecked)

	args.NAT = vpc.NATPerZone
	s.Up(network, unchecked).WantChanges(harness.Counts{Create: 6})
	args.NAT = vpc.NATIn("b")
	failed := s.TryUp(network, harness.FailWrite(1), harness.Flags("--continue-on-error")).WantError("InjectedFailure")
	assert.Empty(t, failed.Calls.Named("DeleteNatGateway"), "a route that could not move keeps its gateway")
	s.Refresh()
	s.Up(network).WantWrites("ReplaceRoute", "DeleteNatGateway", "DisassociateAddress", "ReleaseAddress")

	args.FlowLogs.RejectedOnly = true
	assert.Equal(t, []string{"DeleteFlowLogs", "CreateFlowLogs"}, s.Up(network, unchecked).Writes().Actions())

	user := s.AWS("ec2", "CreateNetworkInterface", proxy.Params{"SubnetId": s.Output("subnet")}).Text(".//networkInterfaceId")
	args.Zones = []string{"b"}
	s.TryPreview(network).WantError("main-private-a", "still in use by network interfaces (1, such as "+user+")")
	args.Zones = []string{"b", "g"}
	s.TryPreview(network).WantError(`"g" is not a zone of us-east-1, which has us-east-1a (use1-az6), us-east-1b`)
	args.Zones, args.CIDR = []string{"a", "b"}, "10.0.0.0/16"
	s.TryUp(network, harness.NoPreview()).WantError("the VPC is deployed as 10.0.16.0/20").WantWrites()

	s.AWS("ec2", "DeleteNetworkInterface", proxy.Params{"NetworkInterfaceId": user})
	args.Zones, args.CIDR, args.NAT = []string{"b"}, "10.0.16.0/20", vpc.NoNAT
	assert.Zero(t, s.Up(network).Counts().Replace)
	s.Destroy()
}
