package vpc_test

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/vpc"
)

// handWritten has public subnets on one table, and private ones on a table each behind one gateway.
func handWritten(ctx *pulumi.Context) error {
	network := must(ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16"), Tags: pulumi.StringMap{"team": pulumi.String("shop")}}))
	internet := must(ec2.NewInternetGateway(ctx, "internet", &ec2.InternetGatewayArgs{VpcId: network.ID()}))
	table := func(name string, route *ec2.RouteArgs) *ec2.RouteTable {
		table := must(ec2.NewRouteTable(ctx, name, &ec2.RouteTableArgs{VpcId: network.ID()}))
		route.RouteTableId, route.DestinationCidrBlock = table.ID(), pulumi.String("0.0.0.0/0")
		must(ec2.NewRoute(ctx, name, route))
		return table
	}
	subnet := func(name, zone, block string, table *ec2.RouteTable) *ec2.Subnet {
		subnet := must(ec2.NewSubnet(ctx, name, &ec2.SubnetArgs{
			VpcId: network.ID(), AvailabilityZone: pulumi.String("us-east-1" + zone), CidrBlock: pulumi.String(block), MapPublicIpOnLaunch: pulumi.Bool(name == "public-1"),
		}))
		must(ec2.NewRouteTableAssociation(ctx, name, &ec2.RouteTableAssociationArgs{RouteTableId: table.ID(), SubnetId: subnet.ID()}))
		return subnet
	}
	public := table("public", &ec2.RouteArgs{GatewayId: internet.ID()})
	subnet("public-2", "b", "10.0.1.0/24", public)
	gateway := must(ec2.NewNatGateway(ctx, "nat", &ec2.NatGatewayArgs{
		SubnetId: subnet("public-1", "a", "10.0.0.0/24", public).ID(), AllocationId: must(ec2.NewEip(ctx, "nat", nil)).ID(),
	}))
	subnet("private-1", "a", "10.0.2.0/24", table("private-1", &ec2.RouteArgs{NatGatewayId: gateway.ID()}))
	subnet("private-2", "b", "10.0.3.0/24", table("private-2", &ec2.RouteArgs{NatGatewayId: gateway.ID()}))
	return nil
}

func matching(stack *stacktest.Stack) vpc.Args {
	return vpc.Args{
		TakeOver: stack.Get(vpcType, "vpc").ID, NAT: vpc.NATIn("a"), KeepDefaultGroup: true, NoS3Endpoint: true, Tags: pulumi.StringMap{"team": pulumi.String("shop")},
		Public:  vpc.TierArgs{Blocks: blocks{"a": "10.0.0.0/24", "b": "10.0.1.0/24"}, SharedTable: true, PublicIP: true},
		Private: vpc.TierArgs{Blocks: blocks{"a": "10.0.2.0/24", "b": "10.0.3.0/24"}},
	}
}

func TestTakeOverKeepsEverythingAndAddsWhatIsNew(t *testing.T) {
	stack := stacktest.Run(t, handWritten)
	args := matching(stack)
	plan := safeEdit(t, stack, program(args))
	assert.Empty(t, slices.Concat(plan.Deletes, plan.Imports))
	assert.Equal(t, []string{"main-isolated-a", "main-isolated-b"}, names(plan.Creates, subnetType))
	assert.Empty(t, slices.Concat(names(plan.Creates, natType), names(plan.Creates, routeType), names(plan.Updates, routeType)))

	plan.After.Edit(t, program(args)).AssertNoChanges(t)
	args.TakeOver = ""
	plan.After.Edit(t, program(args)).AssertNoChanges(t)
}

func TestTakeOverOfItsOwnVPCChangesNothing(t *testing.T) {
	args := everything
	args.NATAddresses = nil
	stack := stacktest.Run(t, program(args))
	args.TakeOver = stack.Get(vpcType, "main").ID
	stack.Edit(t, program(args)).AssertNoChanges(t)
}

func TestTakeOverRefusesWhatWouldLoseSomething(t *testing.T) {
	stack := stacktest.Run(t, handWritten)
	for want, edit := range map[string]func(*vpc.Args){
		"has the block 10.0.0.0/16, which cannot be changed":                                     func(a *vpc.Args) { a.CIDR = "10.0.0.0/17" },
		`Private: vpc.TierArgs{Blocks: map[string]string{"a":"10.0.2.0/24", "b":"10.0.3.0/24"}}`: func(a *vpc.Args) { a.Private.Blocks["b"] = "10.0.3.0/25" },
		`in a later update: "team": pulumi.String("shop")`:                                       func(a *vpc.Args) { a.Tags = nil },
		"KeepDefaultGroup: the default security group":                                           func(a *vpc.Args) { a.KeepDefaultGroup = false },
		"Public.PublicIP: the public subnet in zone a":                                           func(a *vpc.Args) { a.Public.PublicIP = false },
		"Public.SharedTable: the public subnet in zone b shares the table":                       func(a *vpc.Args) { a.Public.SharedTable = false },
		"Private.SharedTable: the tier's subnets have different tables":                          func(a *vpc.Args) { a.Private.SharedTable = true },
		"now the resource private-2":                                                             func(a *vpc.Args) { a.Private = omitted },
		"NoS3Endpoint: the VPC has no S3 endpoint":                                               func(a *vpc.Args) { a.NoS3Endpoint = false },
		"now the resource nat":                                                                   func(a *vpc.Args) { a.NAT = vpc.NATIn("b") },
		"and another would replace it":                                                           func(a *vpc.Args) { a.NATAddresses = pulumi.StringMap{"a": pulumi.String("eipalloc-1")} },
	} {
		args := matching(stack)
		edit(&args)
		_, err := stack.TryEdit(t, program(args), stacktest.Preview())
		assert.ErrorContains(t, err, want, want)
	}
}
