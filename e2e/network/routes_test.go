package network_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/traffic"
)

type routes = []routetable.Route

var internet = traffic.CIDR("0.0.0.0/0")

// site is a VPC with a subnet and a way out. nat is set only by newSiteWithNAT.
type site struct {
	ctx      *pulumi.Context
	vpc      *ec2.Vpc
	subnet   pulumi.IDOutput
	igw, nat pulumi.StringInput
}

func newSite(t *testing.T) (s *harness.Scenario, program func(func(site) error) pulumi.RunFunc) {
	return harness.New(t), func(body func(site) error) pulumi.RunFunc {
		return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
			igw := must(ec2.NewInternetGateway(ctx, "igw", &ec2.InternetGatewayArgs{VpcId: network.ID()}))
			return body(site{ctx: ctx, vpc: network, subnet: subnet(ctx, network, 0), igw: igw.ID()})
		})
	}
}

// newSiteWithNAT adds a second way out, over which the provider takes many seconds.
func newSiteWithNAT(t *testing.T) (*harness.Scenario, func(func(site) error) pulumi.RunFunc) {
	s, program := newSite(t)
	return s, func(body func(site) error) pulumi.RunFunc {
		return program(func(at site) error {
			at.nat = must(ec2.NewNatGateway(at.ctx, "nat", &ec2.NatGatewayArgs{SubnetId: subnet(at.ctx, at.vpc, 9), ConnectivityType: pulumi.String("private")})).ID()
			return body(at)
		})
	}
}

// table makes a table that the site's subnet uses.
func (s site) table(list routes, opts ...pulumi.ResourceOption) error {
	_, err := routetable.New(s.ctx, "main", &routetable.Args{
		VpcID: s.vpc.ID(), Routes: list, Subnets: pulumi.StringMap{"a": s.subnet},
	}, opts...)
	return err
}

func TestTableConvergesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	s, program := newSiteWithNAT(t)
	r := s.Up(program(func(at site) error {
		offices := must(ec2.NewManagedPrefixList(at.ctx, "offices", &ec2.ManagedPrefixListArgs{
			AddressFamily: pulumi.String("IPv4"), MaxEntries: pulumi.Int(5),
		}))
		egress := must(ec2.NewEgressOnlyInternetGateway(at.ctx, "egress", &ec2.EgressOnlyInternetGatewayArgs{VpcId: at.vpc.ID()}))
		table := must(routetable.New(at.ctx, "main", &routetable.Args{
			VpcID: at.vpc.ID(),
			Routes: routes{
				{To: internet, Via: routetable.InternetGateway(at.igw)},
				{To: traffic.CIDR("::/0"), Via: routetable.EgressOnlyGateway(egress.ID())},
				{To: traffic.PrefixListInput("offices", offices.ID()), Via: routetable.NATGateway(at.nat)},
			},
			Subnets: pulumi.StringMap{"a": at.subnet},
		}))
		return table.AddRoutes(routetable.Route{To: traffic.CIDRInput("lab", pulumi.String("172.16.0.0/12")), Via: routetable.NATGateway(at.nat)})
	}))
	assertOrder(t, r, "CreateRoute", "AssociateRouteTable")
	s.Rounds(3)
	s.Destroy()
}

func TestSeparateRouteBesideTheComponentConverges(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	s.Up(program(func(at site) error {
		table := must(routetable.New(at.ctx, "main", &routetable.Args{
			VpcID: at.vpc.ID(), Routes: routes{{To: internet, Via: routetable.InternetGateway(at.igw)}},
		}))
		return rawRoute(at, table.ID)
	}))
	s.Rounds(3)
}

func rawRoute(at site, table pulumi.StringInput) error {
	_, err := ec2.NewRoute(at.ctx, "lab", &ec2.RouteArgs{
		RouteTableId: table, DestinationCidrBlock: pulumi.String("172.16.0.0/12"), GatewayId: at.igw,
	})
	return err
}

func TestControlInlineAndSeparateRoutesEraseEachOther(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	s.Up(program(func(at site) error {
		table := must(ec2.NewRouteTable(at.ctx, "main", &ec2.RouteTableArgs{
			VpcId:  at.vpc.ID(),
			Routes: ec2.RouteTableRouteArray{ec2.RouteTableRouteArgs{CidrBlock: pulumi.String("0.0.0.0/0"), GatewayId: at.igw}},
		}))
		return rawRoute(at, table.ID())
	}), harness.ExpectFault(harness.Converged))
	s.Refresh()
	s.UpAgain(harness.ExpectFault(harness.Converged, harness.Exact)).WantWrites("DeleteRoute")
}

func TestRouteEditsTouchOneRoute(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	to := func(blocks ...string) pulumi.RunFunc {
		return program(func(at site) error {
			var list routes
			for _, block := range blocks {
				list = append(list, routetable.Route{To: traffic.CIDR(block), Via: routetable.InternetGateway(at.igw)})
			}
			// Protect must not stand in the way of editing routes.
			return at.table(list, pulumi.Protect(true))
		})
	}
	s.Up(to("192.0.2.0/24", "2001:db8::/32"))
	s.Up(to("2001:0DB8:0::/32", " 192.0.2.0/24", "192.0.2.0/24")).WantNothing()
	s.Up(to("198.51.100.0/24", "192.0.2.0/24", "2001:db8::/32")).WantWrites("CreateRoute").Preview.WantChanges(harness.Counts{Create: 1})
	assertOrder(t, s.Up(to("198.51.0.0/16", "192.0.2.0/24", "2001:db8::/32")), "CreateRoute", "DeleteRoute")
	s.TryPreview(program(func(site) error { return nil })).WantError("protected")
}

func TestChangingTheKindOfTargetIsOneUpdate(t *testing.T) {
	t.Parallel()
	s, program := newSiteWithNAT(t)
	public := program(func(at site) error { return at.table(routes{{To: internet, Via: routetable.InternetGateway(at.igw)}}) })
	private := program(func(at site) error { return at.table(routes{{To: internet, Via: routetable.NATGateway(at.nat)}}) })
	s.Up(public)
	s.Up(private).WantChanges(harness.Counts{Update: 1}).WantWrites("ReplaceRoute")
	s.Rounds(1)

	// The state takes the new target although AWS has refused it, and the provider then has nothing to send.
	s.TryUp(public, harness.FailOn("ReplaceRoute")).WantError(harness.InjectedFailure)
	for _, mode := range []harness.Option{unchecked, harness.NoPreview()} {
		s.TryUp(public, mode, unsent).WantError("main-route-0.0.0.0_0", "pulumi up --refresh").WantWrites()
	}
	s.Up(public, harness.Flags("--refresh")).WantWrites("ReplaceRoute")
}

var unsent = harness.SkipForecast("mocks do not know that an update has failed")

func TestMovingASubnetIsOneUpdate(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	on := func(chosen string, tables ...string) pulumi.RunFunc {
		return program(func(at site) error {
			for _, name := range tables {
				args := &routetable.Args{VpcID: at.vpc.ID(), Routes: routes{{To: internet, Via: routetable.InternetGateway(at.igw)}}}
				if name == chosen {
					args.Subnets = pulumi.StringMap{"a": at.subnet}
				}
				must(routetable.New(at.ctx, name, args))
			}
			return nil
		})
	}
	s.Up(on("public", "public", "private"))
	// The association's ID changes with each move, so move both with and without a refresh between.
	for _, table := range []string{"private", "public"} {
		s.Up(on(table, "public", "private")).WantChanges(harness.Counts{Update: 1}).WantWrites("ReplaceRouteTableAssociation")
	}
	s.Rounds(3)

	r := s.Up(on("isolated", "private", "isolated")).WantChanges(harness.Counts{Create: 2, Update: 1, Delete: 2})
	assertOrder(t, r, "CreateRoute", "ReplaceRouteTableAssociation")
	s.Destroy()
}

func TestAMoveThatTheStateMissedCanBeUndone(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	on := func(chosen string) pulumi.RunFunc {
		return program(func(at site) error {
			for _, name := range []string{"old", "new"} {
				subnets, gateways := &routetable.Args{VpcID: at.vpc.ID()}, &routetable.Args{VpcID: at.vpc.ID()}
				if name == chosen {
					subnets.Subnets, gateways.Gateways = pulumi.StringMap{"a": at.subnet}, pulumi.StringMap{"internet": at.igw}
				}
				must(routetable.New(at.ctx, name, subnets))
				must(routetable.New(at.ctx, name+"-edge", gateways))
			}
			return nil
		})
	}
	s.Up(on("old"), unchecked)
	// A move gives the association a new ID, so a refresh takes it for deleted if the CLI was killed before it recorded that.
	before := s.Pulumi("stack", "export")
	s.Up(on("new"), unchecked)
	file := filepath.Join(t.TempDir(), "state.json")
	require.NoError(t, os.WriteFile(file, []byte(before), 0o600))
	s.Pulumi("stack", "import", "--file", file)
	assert.Empty(t, s.Refresh().State.OfType("RouteTableAssociation"))

	s.Up(on("old"), harness.SkipForecast("mocks have nothing but the state")).WantWrites("ReplaceRouteTableAssociation", "ReplaceRouteTableAssociation")
}

func TestGatewaysEndpointsAndPropagationConverge(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	vpc := s.AWS("ec2", "CreateVpc", proxy.Params{"CidrBlock": vpcCIDR}).Text("vpc/vpcId")
	vgw := s.AWS("ec2", "CreateVpnGateway", proxy.Params{"Type": "ipsec.1"}).Text(".//vpnGatewayId")
	s.AWS("ec2", "AttachVpnGateway", proxy.Params{"VpnGatewayId": vgw, "VpcId": vpc})
	s3 := s.AWS("ec2", "CreateVpcEndpoint", proxy.Params{
		"VpcId": vpc, "ServiceName": "com.amazonaws.us-east-1.s3", "VpcEndpointType": "Gateway",
	}).Text(".//vpcEndpointId")
	r := s.Up(func(ctx *pulumi.Context) error {
		igw := must(ec2.NewInternetGateway(ctx, "igw", &ec2.InternetGatewayArgs{VpcId: pulumi.String(vpc)}))
		must(routetable.New(ctx, "edge", &routetable.Args{VpcID: pulumi.String(vpc), Gateways: pulumi.StringMap{"internet": igw.ID()}}))
		_, err := routetable.New(ctx, "private", &routetable.Args{
			VpcID:         pulumi.String(vpc),
			Routes:        routes{{To: traffic.CIDR("172.16.0.0/12"), Via: routetable.VPNGateway(pulumi.String(vgw))}},
			Endpoints:     pulumi.StringMap{"s3": pulumi.String(s3)},
			PropagateFrom: pulumi.StringMap{"office": pulumi.String(vgw)},
		})
		return err
	})
	for _, action := range []string{"ModifyVpcEndpoint", "EnableVgwRoutePropagation"} {
		assertOrder(t, r, "CreateRoute", action)
	}
	assert.Len(t, r.Writes().Named("AssociateRouteTable"), 1)
	s.Rounds(1)
	s.Destroy()
}

func TestATargetOfTheWrongKindNeverReachesAWS(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	for id, constructor := range map[string]string{"nat-0123456789abcdef0": "NATGateway", "tgw-0123456789abcdef0": "TransitGateway"} {
		r := s.TryUp(program(func(at site) error {
			late := at.vpc.ID().ApplyT(func(pulumi.ID) string { return id }).(pulumi.StringOutput)
			return at.table(routes{{To: internet, Via: routetable.InternetGateway(late)}})
		}), harness.NoPreview()).WantError(id, constructor)
		assert.False(t, slices.Contains(r.Calls.Actions(), "CreateRoute"))
	}
}

func TestControlANATGatewayAsGatewayIDNeverConverges(t *testing.T) {
	t.Parallel()
	s, program := newSiteWithNAT(t)
	s.Up(program(func(at site) error {
		table := must(ec2.NewRouteTable(at.ctx, "main", &ec2.RouteTableArgs{VpcId: at.vpc.ID()}))
		_, err := ec2.NewRoute(at.ctx, "default", &ec2.RouteArgs{
			RouteTableId: table.ID(), DestinationCidrBlock: pulumi.String("0.0.0.0/0"), GatewayId: at.nat,
		})
		return err
	}), harness.ExpectFault(harness.Converged))
}

func TestTwoTargetsForOneDestinationStopInPreview(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	s.TryPreview(program(func(at site) error {
		return at.table(routes{{To: internet, Via: routetable.InternetGateway(at.igw)}, {To: internet, Via: routetable.NATGateway(pulumi.String("nat-1"))}})
	})).WantError("0.0.0.0/0")
}

// The keyed block is unknown in the first preview, and so is its IP family.
func TestADualStackSubnetConverges(t *testing.T) {
	t.Parallel()
	program := func(ctx *pulumi.Context) error {
		network := must(ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String(vpcCIDR), AssignGeneratedIpv6CidrBlock: pulumi.Bool(true)}))
		block := func(from, to string) pulumi.StringOutput {
			return network.Ipv6CidrBlock.ApplyT(func(own string) string { return strings.Replace(own, from, to, 1) }).(pulumi.StringOutput)
		}
		dual := must(ec2.NewSubnet(ctx, "dual", &ec2.SubnetArgs{VpcId: network.ID(), CidrBlock: pulumi.String("10.0.0.0/24"), Ipv6CidrBlock: block("/56", "/64")}))
		egress := must(ec2.NewEgressOnlyInternetGateway(ctx, "egress", &ec2.EgressOnlyInternetGatewayArgs{VpcId: network.ID()}))
		_, err := routetable.New(ctx, "main", &routetable.Args{
			VpcID: network.ID(), Subnets: pulumi.StringMap{"dual": dual.ID()},
			Routes: routes{{To: traffic.CIDRInput("sibling", block("2", "3")), Via: routetable.EgressOnlyGateway(egress.ID())}},
		})
		return err
	}
	s := harness.New(t)
	r := s.Up(program)
	r.WantChanges(r.Preview.Counts())
	s.Rounds(1)
}
