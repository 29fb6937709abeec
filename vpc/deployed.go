package vpc

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/state"
)

// deployed is the networks in the stack's state, ours and others.
type deployed struct {
	vpcs      []storedVPC
	subnets   []storedSubnet
	gateways  []storedGateway
	addresses []state.Resource
	// others holds the remaining resources that name a VPC.
	others []storedPart
	// associated holds the IDs of the subnets that have a route table of their own, and routedTo
	// those of the NAT gateways that a route leads to.
	associated, routedTo map[string]bool
}

type storedVPC struct {
	state.Resource
	IPv6Block string `pulumi:"ipv6CidrBlock"`
}

type storedSubnet struct {
	state.Resource
	VpcID     string `pulumi:"vpcId"`
	Zone      string `pulumi:"availabilityZone"`
	Block     string `pulumi:"cidrBlock"`
	IPv6Block string `pulumi:"ipv6CidrBlock"`
	// reach is the kind that its table's routes amount to, or 0 if it has no table of its own.
	reach Kind
}

type storedGateway struct {
	state.Resource
	SubnetID  string `pulumi:"subnetId"`
	Address   string `pulumi:"allocationId"`
	Interface string `pulumi:"networkInterfaceId"`
}

type storedAddress struct {
	state.Resource
	AllocationID string `pulumi:"allocationId"`
}

type storedPart struct {
	state.Resource
	VpcID string `pulumi:"vpcId"`
	// Interfaces are those of an interface endpoint.
	Interfaces []string `pulumi:"networkInterfaceIds"`
}

type storedAssociation struct {
	state.Resource
	SubnetID string `pulumi:"subnetId"`
	TableID  string `pulumi:"routeTableId"`
}

type storedRoute struct {
	state.Resource
	TableID    string `pulumi:"routeTableId"`
	NAT        string `pulumi:"natGatewayId"`
	Gateway    string `pulumi:"gatewayId"`
	EgressOnly string `pulumi:"egressOnlyGatewayId"`
}

func (r storedRoute) reach() Kind {
	switch {
	case strings.HasPrefix(r.Gateway, "igw-"):
		return Public
	case r.NAT != "" || r.EgressOnly != "":
		return Private
	}
	return Isolated
}

const (
	defaultGroupType = "aws:ec2/defaultSecurityGroup:DefaultSecurityGroup"
	egressOnlyType   = "aws:ec2/egressOnlyInternetGateway:EgressOnlyInternetGateway"
)

func loadDeployed(s *state.State) *deployed {
	d := &deployed{
		vpcs:     state.All[storedVPC](s, "aws:ec2/vpc:Vpc"),
		subnets:  state.All[storedSubnet](s, "aws:ec2/subnet:Subnet"),
		gateways: state.All[storedGateway](s, "aws:ec2/natGateway:NatGateway"),
		others: state.All[storedPart](s, defaultGroupType, egressOnlyType, "aws:ec2/routeTable:RouteTable", "aws:ec2/vpcEndpoint:VpcEndpoint",
			"aws:ec2/internetGateway:InternetGateway", "aws:ec2/internetGatewayAttachment:InternetGatewayAttachment", "aws:ec2/flowLog:FlowLog",
			"aws:ec2/vpcIpv4CidrBlockAssociation:VpcIpv4CidrBlockAssociation", "aws:ec2/vpcIpv6CidrBlockAssociation:VpcIpv6CidrBlockAssociation",
			"aws:ec2/vpcDhcpOptionsAssociation:VpcDhcpOptionsAssociation", "aws:ec2/mainRouteTableAssociation:MainRouteTableAssociation"),
		associated: map[string]bool{}, routedTo: map[string]bool{},
	}
	for _, address := range state.All[storedAddress](s, "aws:ec2/eip:Eip") {
		address.ID = cmp.Or(address.ID, address.AllocationID)
		d.addresses = append(d.addresses, address.Resource)
	}
	ofTable, ofSubnet := map[string]Kind{}, map[string]Kind{}
	for _, route := range state.All[storedRoute](s, "aws:ec2/route:Route") {
		d.routedTo[route.NAT], ofTable[route.TableID] = true, max(ofTable[route.TableID], route.reach())
	}
	for _, association := range state.All[storedAssociation](s, "aws:ec2/routeTableAssociation:RouteTableAssociation") {
		d.associated[association.SubnetID], ofSubnet[association.SubnetID] = true, max(ofTable[association.TableID], Isolated)
	}
	for i := range d.subnets {
		d.subnets[i].reach = ofSubnet[d.subnets[i].ID]
	}
	return d
}

func (s storedSubnet) block() netip.Prefix {
	block, _ := netip.ParsePrefix(s.Block) // An IPv6-only subnet has none, which overlaps nothing.
	return block
}

func (d *deployed) vpc(id string) storedVPC {
	return state.Find(d.vpcs, func(r storedVPC) bool { return r.ID == id && id != "" })
}

func (d *deployed) subnet(id string) storedSubnet {
	return state.Find(d.subnets, func(r storedSubnet) bool { return r.ID == id })
}

// isChild reports whether a resource is directly under a VPC component.
func isChild(r state.Resource) bool {
	return r.Exists() && strings.HasSuffix(string(r.URN.QualifiedType()), vpcToken+"$"+string(r.URN.Type()))
}

// ownSubnets returns the subnets that the component has made in a VPC, under its present name or
// the one that it is deployed with. Users may put subnets of their own under it too.
func (d *deployed) ownSubnets(vpc storedVPC, name string) []storedSubnet {
	return slices.DeleteFunc(slices.Clone(d.subnets), func(s storedSubnet) bool {
		if !vpc.Exists() || s.VpcID != vpc.ID || !isChild(s.Resource) || s.Zone == "" {
			return true
		}
		called := s.URN.Name()
		return !strings.HasSuffix(called, "-"+s.Zone[len(s.Zone)-1:]) || !strings.HasPrefix(called, name+"-") && !strings.HasPrefix(called, vpc.URN.Name()+"-")
	})
}

// hasOtherAddress reports whether the gateway with a logical name is known to have another address
// than the given one, which is nil for the component's own. An output may be any address but that.
func (d *deployed) hasOtherAddress(name string, given pulumi.StringInput) bool {
	return slices.ContainsFunc(d.gateways, func(g storedGateway) bool {
		if g.URN.Name() != name || !isChild(g.Resource) {
			return false
		}
		if id, literal := check.Literal(given); literal {
			return id != g.Address
		}
		return d.ownsAddress(g.Address) != (given == nil)
	})
}

// ownsAddress reports whether a component has allocated an address.
func (d *deployed) ownsAddress(id string) bool {
	return slices.ContainsFunc(d.addresses, func(r state.Resource) bool { return r.ID == id && isChild(r) })
}

// ownsInterface reports whether a network interface is that of a component's gateway or endpoint.
func (d *deployed) ownsInterface(id string) bool {
	return slices.ContainsFunc(d.gateways, func(g storedGateway) bool { return g.Interface == id && isChild(g.Resource) }) ||
		slices.ContainsFunc(d.others, func(e storedPart) bool { return slices.Contains(e.Interfaces, id) && isChild(e.Resource) })
}

// inside returns the resources that belong to a live VPC, but for the addresses of its gateways.
func (d *deployed) inside(l live) (all []state.Resource) {
	for _, s := range d.subnets {
		if s.VpcID == l.vpc.Id {
			all = append(all, s.Resource)
		}
	}
	// The state may lack the ID of a resource that has no ARN, so a gateway goes by its interface.
	for _, g := range d.gateways {
		if i := slices.IndexFunc(l.gateways, func(found liveGateway) bool {
			return found.Id == g.ID || g.ID == "" && found.NetworkInterfaceId == g.Interface
		}); i >= 0 {
			g.ID = l.gateways[i].Id
			all = append(all, g.Resource)
		}
	}
	for _, r := range d.others {
		if r.VpcID == l.vpc.Id {
			all = append(all, r.Resource)
		}
	}
	return all
}
