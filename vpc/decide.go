package vpc

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

// edit is what an update does with the deployed subnets.
type edit struct {
	// renamed holds the deployed resource of each subnet whose tier has a new name.
	renamed map[subnet]resource.URN
	// leaving holds the subnets that the update deletes.
	leaving []storedSubnet
}

// decideSubnets pairs the configuration's subnets with those that the component has deployed, and
// refuses what would replace one or collide with one.
func decideSubnets(p *check.Problems, c *config, own []storedSubnet, vpcIPv6Block string) edit {
	e := edit{renamed: map[subnet]resource.URN{}, leaving: slices.Clone(own)}
	var added []subnet
	for _, s := range c.subnets() {
		suffix := logical.Name("", s.parts()...)
		was := e.take(func(r storedSubnet) bool { return strings.HasSuffix(r.URN.Name(), suffix) })
		switch {
		case !was.Exists():
			added = append(added, s)
		case was.block() != s.block():
			p.Addf(s.field(), "%s is deployed as %s, and %s would replace it; keep its Slot or block, or add a tier for the new block", s, was.Block, s.block())
		default:
			checkIPv6Block(p, c, s, was.IPv6Block, vpcIPv6Block)
		}
	}
	for _, s := range added {
		if was := e.take(func(r storedSubnet) bool { return r.block() == s.block() && r.Zone == c.region.name+s.zone }); was.Exists() {
			e.renamed[s] = was.URN
			if was.reach != 0 && c.reach(s) > was.reach {
				p.Addf(s.field(), "%s has the block of %s, so that subnet and what is in it would stay, and get a route to the internet that they lack; "+
					"give another Slot or block, or rename the tier in one update and open it in the next", s, was.URN.Name())
			}
			checkIPv6Block(p, c, s, was.IPv6Block, vpcIPv6Block)
		} else if old := state.Find(e.leaving, func(r storedSubnet) bool { return r.block().Overlaps(s.block()) }); old.Exists() {
			p.Addf(s.field(), "%s overlaps %s of %s, which is deleted only after new subnets are made; remove that one in an earlier update", s.block(), old.Block, old.URN.Name())
		}
	}
	return e
}

// take returns the first leaving subnet that meets a condition, which then stays.
func (e *edit) take(condition func(storedSubnet) bool) (none storedSubnet) {
	i := slices.IndexFunc(e.leaving, condition)
	if i < 0 {
		return none
	}
	found := e.leaving[i]
	e.leaving = slices.Delete(e.leaving, i, i+1)
	return found
}

// checkIPv6Block refuses to take a subnet's IPv6 block away, which AWS does not do while it is in use.
func checkIPv6Block(p *check.Problems, c *config, s subnet, has, vpcBlock string) {
	switch {
	case has == "":
	case !c.ipv6:
		p.Addf("IPv6", "%s has the block %s, and IPv6 cannot be turned off; set it", s, has)
	case has != s.ipv6Block(vpcBlock):
		p.Addf(s.tier.field+".IPv6Blocks", "%s has a block that it must keep; add %q: %q", s, s.zone, has)
	}
}

// reach returns the kind that a subnet's routes amount to.
func (c *config) reach(s subnet) Kind {
	if s.tier.kind == Private && c.natZone(s.zone) == "" && !c.ipv6 {
		return Isolated
	}
	return s.tier.kind
}

// checkGivenIPv6Blocks refuses a block that no subnet has yet and that is not the VPC's to give.
func checkGivenIPv6Blocks(p *check.Problems, c *config, own []storedSubnet, vpcBlock string) {
	whole, err := netip.ParsePrefix(vpcBlock)
	for _, s := range c.subnets() {
		block, given := s.tier.ipv6Blocks[s.zone]
		switch field := check.Key(s.tier.field+".IPv6Blocks", s.zone); {
		case !given || slices.ContainsFunc(own, func(r storedSubnet) bool { return r.IPv6Block == block.String() }):
		case err != nil:
			p.Addf(field, "Amazon has yet to choose the VPC's block, so %s cannot be known to be in it; remove the entry", block)
		case !whole.Contains(block.Addr()):
			p.Addf(field, "%s is not inside the VPC's %s; give a /64 of that", block, whole)
		}
	}
}

// checkAddresses refuses an address of the user's that a new gateway could not get, or that the
// update would release. addresses holds those that are known, by zone.
func checkAddresses(p *check.Problems, c *config, d *deployed, vpcID string, addresses map[string]string) {
	zoneOf := map[string]string{}
	for _, zone := range slices.Sorted(maps.Keys(addresses)) {
		field, id := check.Key("NATAddresses", zone), addresses[zone]
		holder := state.Find(d.gateways, func(g storedGateway) bool { return g.Address == id })
		in := d.subnet(holder.SubnetID)
		switch {
		case zoneOf[id] != "":
			p.Addf(field, "zone %s has the same address; give each gateway its own", zoneOf[id])
		case d.ownsAddress(id):
			p.Addf(field, "a VPC component allocated this address, and releases it when it has no more use for it; remove the entry, or give another address")
		case holder.Exists() && in.Exists() && (in.VpcID != vpcID || in.block() != c.tier(publicTier).blocks[zone]):
			p.Addf(field, "the gateway %s has this address until the new one is in use, and an address serves one gateway; "+
				"move the gateway without it, and give it the address in a later update", holder.URN.Name())
		}
		zoneOf[id] = zone
	}
}
