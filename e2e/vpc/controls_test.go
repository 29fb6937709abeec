package vpc_test

// The controls use raw resources to show the faults that the component avoids, and that the harness sees them.

import (
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/internal/controls"
	"github.com/driftless-go/driftless/e2e/proxy"
)

func TestControlSubnetsNumberedInOrderCollideOnAThirdZone(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	id := newByHand(s).vpc
	numbered := func(zones ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error { return controls.NumberedSubnets(ctx, pulumi.String(id), zones) }
	}
	s.Up(numbered("a", "b"), unchecked)
	s.TryUp(numbered("a", "b", "c")).WantError("InvalidSubnet.Conflict")
}

func TestControlARawNATGatewayThatMovesCollidesOrLeavesAGap(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	hand := newByHand(s)
	subnets := hand.subnets(hand.table("GatewayId", hand.internet), map[string]string{"a": "10.0.0.0/24", "b": "10.0.1.0/24"})
	private := hand.create("CreateRouteTable", "routeTableId", proxy.Params{})
	hand.subnets(private, map[string]string{"a": "10.0.2.0/24"})
	gatewayIn := func(subnet string, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			address := must(ec2.NewEip(ctx, "nat", &ec2.EipArgs{Domain: pulumi.String("vpc")}))
			gateway := must(ec2.NewNatGateway(ctx, "nat", &ec2.NatGatewayArgs{SubnetId: pulumi.String(subnet), AllocationId: address.ID()}, opts...))
			_, err := ec2.NewRoute(ctx, "out", &ec2.RouteArgs{RouteTableId: pulumi.String(private), DestinationCidrBlock: pulumi.String("0.0.0.0/0"), NatGatewayId: gateway.ID()})
			return err
		}
	}
	s.Up(gatewayIn(subnets[0]), unchecked)
	s.TryUp(gatewayIn(subnets[1])).WantError("Resource.AlreadyAssociated")
	// The usual way round keeps the route all along, and it leads nowhere meanwhile.
	s.Up(gatewayIn(subnets[1], pulumi.DeleteBeforeReplace(true)), unchecked, harness.ExpectFault(harness.NoGap))
}
