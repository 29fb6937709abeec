package routetable

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// Target is where a route leads. The zero value is none, and tables refuse it. Each function
// below checks the prefix of its ID, and names the right function after a mix-up.
type Target struct {
	kind *targetKind
	id   pulumi.StringInput
}

// InternetGateway routes to an internet gateway (igw-…).
func InternetGateway(id pulumi.StringInput) Target { return Target{internetGateway, id} }

// EgressOnlyGateway routes IPv6 to an egress-only internet gateway (eigw-…).
func EgressOnlyGateway(id pulumi.StringInput) Target { return Target{egressOnlyGateway, id} }

// NATGateway routes to a NAT gateway (nat-…).
func NATGateway(id pulumi.StringInput) Target { return Target{natGateway, id} }

// TransitGateway routes to a transit gateway (tgw-…). AWS accepts the route only once the VPC is
// attached, so pass the attachment's TransitGatewayId.
func TransitGateway(id pulumi.StringInput) Target { return Target{transitGateway, id} }

// VPNGateway routes to a virtual private gateway (vgw-…).
func VPNGateway(id pulumi.StringInput) Target { return Target{vpnGateway, id} }

// PeeringConnection routes to a VPC peering connection (pcx-…).
func PeeringConnection(id pulumi.StringInput) Target { return Target{peeringConnection, id} }

// NetworkInterface routes to a network interface (eni-…), such as an instance's.
func NetworkInterface(id pulumi.StringInput) Target { return Target{networkInterface, id} }

// GatewayLoadBalancerEndpoint routes to a Gateway Load Balancer or Network Firewall endpoint
// (vpce-…). S3 and DynamoDB endpoints go in Args.Endpoints instead.
func GatewayLoadBalancerEndpoint(id pulumi.StringInput) Target { return Target{balancerEndpoint, id} }

// CarrierGateway routes IPv4 to a Wavelength carrier gateway (cagw-…).
func CarrierGateway(id pulumi.StringInput) Target { return Target{carrierGateway, id} }

// LocalGateway routes to an Outpost's local gateway (lgw-…).
func LocalGateway(id pulumi.StringInput) Target { return Target{localGateway, id} }

// CoreNetwork routes to a Cloud WAN core network, given by its ARN.
func CoreNetwork(arn pulumi.StringInput) Target { return Target{coreNetwork, arn} }

// targetKind ties an ID's shape to the provider's input for it. AWS accepts several kinds of ID as
// a gateway and reads each back in its own field, which would then show as a change on every run.
type targetKind struct {
	constructor string
	prefix      string
	field       func(*ec2.RouteArgs) *pulumi.StringPtrInput
}

func gatewayField(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.GatewayId }

var (
	internetGateway   = &targetKind{"InternetGateway", "igw-", gatewayField}
	vpnGateway        = &targetKind{"VPNGateway", "vgw-", gatewayField}
	egressOnlyGateway = &targetKind{"EgressOnlyGateway", "eigw-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.EgressOnlyGatewayId }}
	natGateway        = &targetKind{"NATGateway", "nat-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.NatGatewayId }}
	transitGateway    = &targetKind{"TransitGateway", "tgw-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.TransitGatewayId }}
	peeringConnection = &targetKind{"PeeringConnection", "pcx-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.VpcPeeringConnectionId }}
	networkInterface  = &targetKind{"NetworkInterface", "eni-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.NetworkInterfaceId }}
	balancerEndpoint  = &targetKind{"GatewayLoadBalancerEndpoint", "vpce-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.VpcEndpointId }}
	carrierGateway    = &targetKind{"CarrierGateway", "cagw-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.CarrierGatewayId }}
	localGateway      = &targetKind{"LocalGateway", "lgw-", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.LocalGatewayId }}
	coreNetwork       = &targetKind{"CoreNetwork", "arn:", func(a *ec2.RouteArgs) *pulumi.StringPtrInput { return &a.CoreNetworkArn }}

	targetKinds = []*targetKind{
		internetGateway, vpnGateway, egressOnlyGateway, natGateway, transitGateway, peeringConnection,
		networkInterface, balancerEndpoint, carrierGateway, localGateway, coreNetwork,
	}

	targetShape = regexp.MustCompile(`^([a-z]+-[0-9a-z-]+|arn:[a-z-]+:networkmanager:.*:core-network/\S+)$`)
	// lookalike matches the IDs of things that belong to a target and start as it does.
	lookalike = regexp.MustCompile(`^[a-z]+-(attach|rtb|svc|vif)-`)
)

// kindOf returns the kind of a canonical ID, or nil.
func kindOf(id string) *targetKind {
	for _, kind := range targetKinds {
		if strings.HasPrefix(id, kind.prefix) && targetShape.MatchString(id) && !lookalike.MatchString(id) {
			return kind
		}
	}
	return nil
}

// livesInSubnet reports whether a target of the kind is commonly made in the very subnets whose
// traffic goes to it.
func (k *targetKind) livesInSubnet() bool {
	return k == transitGateway || k == coreNetwork || k == balancerEndpoint || k == networkInterface
}

func (k *targetKind) format() check.Format {
	want := fmt.Sprintf("what routetable.%s takes (%s…)", k.constructor, k.prefix)
	canonical := func(text string) (string, error) {
		id := strings.ToLower(strings.TrimSpace(text))
		switch actual := kindOf(id); actual {
		case k:
			return id, nil
		case nil:
			return "", fmt.Errorf("%s is not the ID of a route target; give %s", check.Quote(text), want)
		default:
			return "", fmt.Errorf("%s was given to routetable.%s; use routetable.%s", check.Quote(text), k.constructor, actual.constructor)
		}
	}
	// Hand-written mocks give IDs of any shape, so an output is refused only if it has that of a real one.
	return check.Format{Want: want, Canonical: canonical, Resolved: func(text string) (string, error) {
		if id := strings.TrimSpace(text); id != "" && !targetShape.MatchString(strings.ToLower(id)) && !strings.HasPrefix(id, "arn:") {
			return id, nil
		}
		return canonical(text)
	}}
}
