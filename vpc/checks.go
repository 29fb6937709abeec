package vpc

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// checkSubnetsFit stops the VPC's own step if its deployed subnets rule that out: a new region would
// replace it, and AWS refuses to take its IPv6 block while a subnet has a part.
func (v *VPC) checkSubnetsFit() late.Check {
	losesIPv6 := func(s storedSubnet) bool { return !v.ipv6 && s.IPv6Block != "" }
	// The region's name is a guess if the provider has listed no zones.
	elsewhere := func(s storedSubnet) bool { return len(v.region.ids) > 0 && !strings.HasPrefix(s.Zone, v.region.name) }
	if !slices.ContainsFunc(v.deployed.subnets, losesIPv6) && !slices.ContainsFunc(v.deployed.subnets, elsewhere) {
		return nil
	}
	return late.Verify(v.base.Ctx, func() error {
		self, err := v.base.Self()
		own := v.deployed.ownSubnets(state.Child(self, v.deployed.vpcs), v.base.Name)
		if s := state.Find(own, elsewhere); s.Exists() {
			return v.base.Errorf("options", "the VPC has a subnet in %s, and the region %s would replace it and all that is in it; restore the region, or add a second VPC and move to that", s.Zone, v.region.name)
		}
		if slices.ContainsFunc(own, losesIPv6) {
			return v.base.Errorf("IPv6", "cannot be turned off, as the subnets have IPv6 blocks; set it again")
		}
		return err
	})
}

// checkEdit compares the configuration with what is deployed. It goes by the raw VPC's outputs, for
// which the engine has followed every alias.
func (v *VPC) checkEdit() (edit, error) {
	var w late.Waiter
	id, block := late.Get[string](&w, v.Vpc.ID().ToStringOutput()), late.Get[string](&w, v.Vpc.CidrBlock)
	addresses := map[string]string{}
	for zone, address := range v.addresses {
		if known := late.Get[string](&w, address.ToStringOutput()); known != "" {
			addresses[zone] = known
		}
	}
	if w.Err != nil {
		return edit{}, w.Err
	}
	if err := v.checkRegion(); err != nil {
		return edit{}, err
	}
	if block != "" && block != v.block.String() {
		return edit{}, v.base.Errorf("CIDR", "the VPC is deployed as %s, and %s would replace it and all that is in it; restore the block, or add a second VPC and move to that", block, v.block)
	}
	p, was := v.base.Problems(), v.deployed.vpc(id)
	own := v.deployed.ownSubnets(was, v.base.Name)
	e := decideSubnets(p, v.config, own, was.IPv6Block)
	if v.takeOver == "" {
		checkGivenIPv6Blocks(p, v.config, own, was.IPv6Block)
	}
	checkAddresses(p, v.config, v.deployed, id, addresses)
	for _, s := range e.leaving {
		v.checkUnused(p, s)
	}
	return e, p.Err()
}

// checkRegion refuses a VPC that a transform has put in another region than the one whose zones were looked up.
func (v *VPC) checkRegion() error {
	region, err := component.RegionOf(v.Vpc)
	if err != nil || region == "" || region == v.region.name || len(v.region.ids) == 0 {
		return err
	}
	return v.base.Errorf("options", "a transform puts the VPC in %s, but its zones and endpoints are those of the provider's region, %s; give it a pulumi.Provider for %[1]s in the place of the transform", region, v.region.name)
}

// checkUnused refuses to delete a subnet that holds a network interface. The provider would try for
// twenty minutes and fail, after the subnet had lost its routes.
func (v *VPC) checkUnused(p *check.Problems, s storedSubnet) {
	const mostShown = 3
	field := "Zones"
	if slices.Contains(v.zones, strings.TrimPrefix(s.Zone, v.region.name)) {
		field = "Tiers"
	}
	found, err := component.Lookup(v.base, ec2.GetNetworkInterfaces, &ec2.GetNetworkInterfacesArgs{
		Filters: []ec2.GetNetworkInterfacesFilter{{Name: "subnet-id", Values: []string{s.ID}}},
	})
	if err != nil {
		p.Addf(field, "cannot tell whether the subnet %s is in use; allow ec2:DescribeNetworkInterfaces: %v", s.URN.Name(), err)
		return
	}
	if users := slices.DeleteFunc(slices.Sorted(slices.Values(found.Ids)), v.deployed.ownsInterface); len(users) > 0 {
		p.Addf(field, "the subnet %s (%s) would be deleted, and is still in use by network interfaces (%d, such as %s); move or remove what has them in an earlier update",
			s.URN.Name(), s.ID, len(users), strings.Join(users[:min(len(users), mostShown)], ", "))
	}
}
