package vpc

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/traffic"
)

func (v *VPC) addInternetGateways() (err error) {
	if v.has(Public) {
		c := v.part("internet")
		v.InternetGateway, err = makeOrTake(v, object{kind: internetGateway}, c, ec2.NewInternetGateway, &ec2.InternetGatewayArgs{VpcId: v.ID, Tags: v.named(c.Name, v.tags)})
	}
	if err == nil && v.ipv6 && v.has(Private) {
		c := v.part("egress")
		v.EgressOnlyGateway, err = makeOrTake(v, object{kind: egressOnlyGateway}, c, ec2.NewEgressOnlyInternetGateway, &ec2.EgressOnlyInternetGatewayArgs{VpcId: v.ID, Tags: v.named(c.Name, v.tags)})
	}
	return err
}

// addNAT names each gateway and its address by their zone. So one that stays is untouched by any change
// of Args.NAT, and one that moves is a new gateway with a new address beside the old.
func (v *VPC) addNAT() error {
	for _, zone := range v.natZones {
		c, address := v.part("nat", zone), v.addresses[zone]
		tags := v.named(c.Name, v.tags)
		// A replacement would hide the old gateway from the state, so a failed one could not be reverted.
		// The new one has another name instead, until the old one has gone.
		if v.deployed.hasOtherAddress(c.Name, address) {
			c = v.part("nat", zone, "next")
		}
		if address == nil {
			eip, err := makeOrTake(v, object{natAddress, zone}, v.base.Child("nat", zone), ec2.NewEip, &ec2.EipArgs{
				Domain: component.Ptr(v.edit.Guard(pulumi.String("vpc"))), Tags: tags,
			})
			if err != nil {
				return err
			}
			address = eip.ID()
		}
		if v.takeOver == "" && len(v.deployed.gateways) > 0 {
			c = adopt.Find(v.base, c, func() (adopt.Origin, error) { return v.gatewayOrigin(zone, address) })
		}
		// AWS fails a gateway whose VPC has no internet gateway. The provider waits until it is available.
		gateway, err := makeOrTake(v, object{natGateway, zone}, c.With(pulumi.DependsOn([]pulumi.Resource{v.InternetGateway})), ec2.NewNatGateway, &ec2.NatGatewayArgs{
			SubnetId: v.Public.Subnets[zone].ID(), AllocationId: component.Ptr(v.checkAddressFree(zone, address).Guard(address)), Tags: tags,
		})
		if err != nil {
			return err
		}
		v.NATGateways[zone] = gateway
	}
	return nil
}

// gatewayOrigin finds the gateway that has the address already, under whichever name.
func (v *VPC) gatewayOrigin(zone string, address pulumi.StringInput) (adopt.Origin, error) {
	var w late.Waiter
	subnetID, id := late.Get[string](&w, v.Public.Subnets[zone].ID().ToStringOutput()), late.Get[string](&w, address.ToStringOutput())
	was := state.Find(v.deployed.gateways, func(g storedGateway) bool {
		return id != "" && g.Address == id && g.SubnetID == subnetID && isChild(g.Resource)
	})
	return adopt.Origin{URN: was.URN}, w.Err
}

// checkAddressFree stops a new gateway whose address is in use. A failed change from one given address
// to an output leaves it so: that is a replacement, and the state does not show its old half.
func (v *VPC) checkAddressFree(zone string, address pulumi.StringInput) late.Check {
	if len(v.deployed.gateways) == 0 || v.base.Ctx.RunningWithMocks() {
		return nil // Mocks keep no old gateways, and may not know the address.
	}
	public := v.Public.Subnets[zone]
	return late.Verify(v.base.Ctx, func() error {
		var w late.Waiter
		subnetID, id := late.Get[string](&w, public.ID().ToStringOutput()), late.Get[string](&w, address.ToStringOutput())
		replaced := slices.ContainsFunc(v.deployed.gateways, func(g storedGateway) bool { return g.SubnetID == subnetID && isChild(g.Resource) })
		if w.Err != nil || id == "" || !replaced || slices.ContainsFunc(v.deployed.gateways, func(g storedGateway) bool { return g.Address == id }) {
			return w.Err
		}
		found, err := component.Lookup(v.base, ec2.GetElasticIp, &ec2.GetElasticIpArgs{Id: &id})
		if err != nil && !adopt.NotFound(err) {
			return v.base.Errorf("NATAddresses", "cannot tell whether the address %s is free; allow ec2:DescribeAddresses: %v", id, err)
		}
		if err != nil || found.NetworkInterfaceId == "" {
			return nil
		}
		return v.base.Errorf("NATAddresses", "zone %s would get a new gateway with the address %s, which %s still has. If an update that changed the address has failed, "+
			"finish that change with `pulumi up --refresh`, which removes the old gateway, and then go back", zone, id, found.NetworkInterfaceId)
	})
}

var anyIPv4, anyIPv6 = traffic.CIDR("0.0.0.0/0"), traffic.CIDR("::/0")

// internetRoutes returns a subnet's routes to the internet.
func (v *VPC) internetRoutes(s subnet) (routes []routetable.Route) {
	switch s.tier.kind {
	case Public:
		via := routetable.InternetGateway(v.InternetGateway.ID())
		routes = append(routes, routetable.Route{To: anyIPv4, Via: via})
		if v.ipv6 {
			routes = append(routes, routetable.Route{To: anyIPv6, Via: via})
		}
	case Private:
		if zone := v.natZone(s.zone); zone != "" {
			routes = append(routes, routetable.Route{To: anyIPv4, Via: routetable.NATGateway(v.workingGateway(zone))})
		}
		if v.ipv6 {
			routes = append(routes, routetable.Route{To: anyIPv6, Via: routetable.EgressOnlyGateway(v.EgressOnlyGateway.ID())})
		}
	}
	return routes
}

// workingGateway returns a gateway's ID once live traffic can move to it. A new VPC has none, and
// does not wait: an association waits for AddRoutes, whose targets may depend on the component.
func (v *VPC) workingGateway(zone string) pulumi.StringInput {
	if v.working[zone] != nil {
		return v.working[zone]
	}
	gateway, public, association := v.NATGateways[zone], v.Public.Subnets[zone], v.Public.associations[zone]
	var works late.Check
	if len(v.deployed.vpcs) > 0 || v.takeOver != "" {
		works = late.Verify(v.base.Ctx, func() error { return v.checkGateway(gateway, public, association) })
	}
	v.working[zone] = works.Guard(gateway.ID())
	return v.working[zone]
}

// checkGateway waits until a new public subnet has its routes, and refuses a gateway that an
// earlier update left unfinished: the provider waits for one only when it creates it.
func (v *VPC) checkGateway(gateway *ec2.NatGateway, public *ec2.Subnet, association *ec2.RouteTableAssociation) error {
	var w late.Waiter
	idOf := func(r pulumi.CustomResource) string { return late.Get[string](&w, r.ID().ToStringOutput()) }
	vpcID, subnetID, id := idOf(v.Vpc), idOf(public), idOf(gateway)
	if w.Err != nil || id == "" || v.takeOver == "" && !v.deployed.vpc(vpcID).Exists() {
		return w.Err
	}
	if !v.deployed.routedTo[id] && slices.ContainsFunc(v.deployed.gateways, func(g storedGateway) bool { return g.SubnetID == subnetID }) {
		found, err := component.Lookup(v.base, ec2.LookupNatGateway, &ec2.LookupNatGatewayArgs{Id: &id})
		if err != nil {
			return v.base.Errorf("NAT", "cannot tell whether the gateway %s is available; run pulumi refresh if it is gone: %v", id, err)
		}
		if cmp.Or(found.State, "available") != "available" {
			return v.base.Errorf("NAT", "the gateway %s is %s, so no route moves to it; wait until it is available, or run pulumi up with --replace for %s",
				id, found.State, gateway.PulumiResourceName())
		}
	}
	if v.deployed.associated[subnetID] {
		return nil
	}
	return v.base.Run.AwaitStep(association)
}
