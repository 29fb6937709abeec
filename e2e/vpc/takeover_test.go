package vpc_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/vpc"
)

// awsxShaped has the parents, names, tags and blocks that awsx gives a VPC with two zones and one gateway.
func awsxShaped(ctx *pulumi.Context) error {
	var owner pulumi.ResourceState
	if err := ctx.RegisterComponentResource("awsx:ec2:Vpc", "old", &owner); err != nil {
		return err
	}
	named := pulumi.StringMap{"Name": pulumi.String("old")}
	network := must(ec2.NewVpc(ctx, "old", &ec2.VpcArgs{CidrBlock: pulumi.String(vpcCIDR), Tags: named}, pulumi.Parent(&owner)))
	ctx.Export("vpc", network.ID())
	internet := must(ec2.NewInternetGateway(ctx, "old", &ec2.InternetGatewayArgs{VpcId: network.ID(), Tags: named}, pulumi.Parent(network)))
	var gateway *ec2.NatGateway
	for i, zone := range []string{"a", "b"} {
		for _, tier := range []string{"public", "private"} {
			name, block := fmt.Sprintf("old-%s-%d", tier, i+1), fmt.Sprintf("10.0.%d.0/19", 128*i)
			if tier == "public" {
				block = fmt.Sprintf("10.0.%d.0/20", 128*i+32)
			}
			tags := pulumi.StringMap{"Name": pulumi.String(name), "SubnetType": pulumi.String(tier)}
			subnet := must(ec2.NewSubnet(ctx, name, &ec2.SubnetArgs{
				VpcId: network.ID(), AvailabilityZone: pulumi.String(harness.Region + zone), CidrBlock: pulumi.String(block), MapPublicIpOnLaunch: pulumi.Bool(tier == "public"), Tags: tags,
			}, pulumi.Parent(network)))
			table := must(ec2.NewRouteTable(ctx, name, &ec2.RouteTableArgs{VpcId: network.ID(), Tags: tags}, pulumi.Parent(subnet)))
			must(ec2.NewRouteTableAssociation(ctx, name, &ec2.RouteTableAssociationArgs{RouteTableId: table.ID(), SubnetId: subnet.ID()}, pulumi.Parent(table)))
			if gateway == nil {
				address := must(ec2.NewEip(ctx, "old-1", &ec2.EipArgs{Tags: named}, pulumi.Parent(subnet)))
				gateway = must(ec2.NewNatGateway(ctx, "old-1", &ec2.NatGatewayArgs{SubnetId: subnet.ID(), AllocationId: address.AllocationId, Tags: named},
					pulumi.Parent(subnet), pulumi.DependsOn([]pulumi.Resource{internet})))
			}
			route := &ec2.RouteArgs{RouteTableId: table.ID(), DestinationCidrBlock: pulumi.String("0.0.0.0/0"), NatGatewayId: gateway.ID()}
			if tier == "public" {
				route.NatGatewayId, route.GatewayId = nil, internet.ID()
			}
			must(ec2.NewRoute(ctx, name, route, pulumi.Parent(table)))
		}
	}
	return nil
}

func program(args *vpc.Args) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		_, err := vpc.New(ctx, "main", args)
		return err
	}
}

func TestTakeOverAndRenameOfAnAwsxShapedVPC(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(awsxShaped, unchecked)

	args := &vpc.Args{CIDR: vpcCIDR, Zones: []string{"a", "b"}, NAT: vpc.NoNAT, TakeOver: s.Output("vpc")}
	s.TryPreview(program(args)).WantError("KeepDefaultGroup", "the VPC has no S3 endpoint",
		`Private: vpc.TierArgs{Blocks: map[string]string{"a":"10.0.0.0/19", "b":"10.0.128.0/19"}, Tags: pulumi.StringMap{"SubnetType": pulumi.String("private")}}`,
		`Public: vpc.TierArgs{Blocks: map[string]string{"a":"10.0.32.0/20", "b":"10.0.160.0/20"}, PublicIP: true, `, `NAT: vpc.NATIn("a")`)

	tags := func(tier string) pulumi.StringMap { return pulumi.StringMap{"SubnetType": pulumi.String(tier)} }
	args.KeepDefaultGroup, args.NoS3Endpoint, args.Isolated.Omit = true, true, true
	args.Private = vpc.TierArgs{Blocks: map[string]string{"a": "10.0.0.0/19", "b": "10.0.128.0/19"}, Tags: tags("private")}
	args.Public = vpc.TierArgs{Blocks: map[string]string{"a": "10.0.32.0/20", "b": "10.0.160.0/20"}, Tags: tags("public"), PublicIP: true}
	s.TryPreview(program(args)).WantError("Pulumi would delete them", "now the resource old-1")

	args.NAT = vpc.NATIn("a")
	r := s.Up(program(args))
	r.WantChanges(harness.Counts{Update: 12}) // They get their new Name tags.
	assert.Subset(t, []string{"CreateTags", "ModifyVpcAttribute"}, r.Writes().Actions())

	args.TakeOver = ""
	s.Up(program(args), unchecked).WantNothing()

	r = s.Up(func(ctx *pulumi.Context) error {
		_, err := vpc.New(ctx, "core", args, naming.Formerly("main"))
		return err
	}, unchecked).WantChanges(harness.Counts{Update: 12})
	assert.Subset(t, []string{"CreateTags"}, r.Writes().Actions())
}

func TestTakeOverOfAVPCMadeByHand(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	hand := newByHand(s)
	args := &vpc.Args{
		CIDR: vpcCIDR, Zones: []string{"a", "b"}, NAT: vpc.NATIn("a"), TakeOver: hand.vpc, KeepDefaultGroup: true, NoS3Endpoint: true, Isolated: vpc.TierArgs{Omit: true},
		Public:  vpc.TierArgs{Blocks: map[string]string{"a": "10.0.0.0/24", "b": "10.0.1.0/24"}, SharedTable: true},
		Private: vpc.TierArgs{Blocks: map[string]string{"a": "10.0.2.0/24", "b": "10.0.3.0/24"}, SharedTable: true},
	}
	public := hand.subnets(hand.table("GatewayId", hand.internet), args.Public.Blocks)
	address := s.AWS("ec2", "AllocateAddress", proxy.Params{"Domain": "vpc"}).Text(".//allocationId")
	gateway := s.AWS("ec2", "CreateNatGateway", proxy.Params{"SubnetId": public[0], "AllocationId": address}).Text(".//natGatewayId")
	hand.subnets(hand.table("NatGatewayId", gateway), args.Private.Blocks)

	r := s.Up(program(args))
	assert.Equal(t, 16, r.Counts().Import)
	assert.Subset(t, []string{"CreateTags", "ModifyVpcAttribute"}, r.Writes().Actions())

	// From here on it is edited like any other.
	args.TakeOver, args.KeepDefaultGroup, args.Private.SharedTable, args.NAT = "", false, false, vpc.NATPerZone
	r = s.Up(program(args))
	assert.Zero(t, r.Counts().Replace)
	assert.Equal(t, []string{"create main-nat-b"}, changed(r, "NatGateway"))
	assert.Len(t, r.Calls.Named("RevokeSecurityGroupEgress"), 1)
}
