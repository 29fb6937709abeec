package vpc

import (
	"cmp"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// The names of the standard tiers.
const publicTier, privateTier, isolatedTier = "public", "private", "isolated"

var tierName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// tierConfig is a tier that is not left out.
type tierConfig struct {
	// field is the argument that describes it.
	name, field string
	kind        Kind
	place       place
	// blocks has every zone of the VPC, and ipv6Blocks those that were given.
	blocks, ipv6Blocks    map[string]netip.Prefix
	sharedTable, publicIP bool
	// tags includes those of the VPC.
	tags pulumi.StringMap
}

func (c *config) checkTiers(p *check.Problems, args *Args) {
	standard := func(t *tierConfig, given TierArgs) {
		if given.Slot != 0 || given.Kind != 0 && given.Kind != t.kind {
			p.Addf(t.field, "a standard tier has its own Kind and Slot; remove them, or add a tier in Tiers")
		}
		c.addTier(p, t, given)
	}
	standard(&tierConfig{name: publicTier, field: "Public", kind: Public, place: publicPlace}, args.Public)
	standard(&tierConfig{name: privateTier, field: "Private", kind: Private, place: privatePlace}, args.Private)
	standard(&tierConfig{name: isolatedTier, field: "Isolated", kind: Isolated, place: isolatedPlace}, args.Isolated)
	for _, name := range slices.Sorted(maps.Keys(args.Tiers)) {
		given := args.Tiers[name]
		t := &tierConfig{name: name, field: check.Key("Tiers", name), kind: cmp.Or(given.Kind, Isolated)}
		switch other := slices.IndexFunc(c.tiers, func(t *tierConfig) bool { return t.place == slotPlace(given.Slot) }); {
		case name == publicTier || name == privateTier || name == isolatedTier:
			p.Addf(t.field, "is a standard tier; describe it in the argument Public, Private or Isolated")
		case !tierName.MatchString(name):
			p.Addf(t.field, "a name has lower-case letters, digits, hyphens and underscores, and starts with a letter")
		case t.kind < Isolated || t.kind > Public:
			p.Addf(t.field+".Kind", "%d is no kind; give vpc.Public, vpc.Private or vpc.Isolated", t.kind)
		case given.Slot < 0 || given.Slot > slots:
			p.Within(t.field+".Slot", given.Slot, 1, slots)
		case other >= 0 && !given.Omit:
			p.Addf(t.field+".Slot", "%s has slot %d too; give each tier its own", c.tiers[other].field, given.Slot)
		default:
			if given.Slot != 0 {
				t.place = slotPlace(given.Slot)
			}
			c.addTier(p, t, given)
		}
	}
	c.checkFit(p)
}

func (c *config) addTier(p *check.Problems, t *tierConfig, given TierArgs) {
	if given.Omit {
		return
	}
	c.tiers = append(c.tiers, t)
	t.sharedTable, t.publicIP = given.SharedTable, given.PublicIP
	if t.publicIP && t.kind != Public {
		p.Addf(t.field+".PublicIP", "only a public tier can use them; remove it")
	}
	t.tags = pulumi.StringMap{}
	maps.Copy(t.tags, c.tags)
	maps.Copy(t.tags, given.Tags)
	if len(given.Tags) > 0 {
		own := check.New("tier", t.name)
		own.Tags(t.tags, map[string]string{"Name": t.name})
		p.Add(t.field, own.Err())
	}

	// Blocks for zones that the VPC does not have are checked and left unused, so that Zones alone adds one.
	t.blocks, t.ipv6Blocks = map[string]netip.Prefix{}, map[string]netip.Prefix{}
	blocks, ipv6Blocks := byLetter(p, t.field+".Blocks", c.region, given.Blocks), byLetter(p, t.field+".IPv6Blocks", c.region, given.IPv6Blocks)
	for _, zone := range slices.Sorted(maps.Keys(blocks)) {
		field := check.Key(t.field+".Blocks", zone)
		block, err := parseBlock(blocks[zone])
		if p.Add(field, err); err == nil && c.block.IsValid() && (block.Bits() < c.block.Bits() || !c.block.Overlaps(block)) {
			p.Addf(field, "%s is not inside the VPC's %s; give a part of that", block, c.block)
		}
		t.blocks[zone] = block
	}
	for _, zone := range slices.Sorted(maps.Keys(ipv6Blocks)) {
		block, err := netip.ParsePrefix(strings.TrimSpace(ipv6Blocks[zone]))
		if t.ipv6Blocks[zone] = block; err != nil || block.Bits() != 64 || block != block.Masked() || !c.ipv6 {
			p.Addf(check.Key(t.field+".IPv6Blocks", zone), "%s cannot be used; set IPv6, and give a /64 of the VPC's block", check.Quote(ipv6Blocks[zone]))
		}
	}
}

// checkFit gives the layout's block to each subnet that has none, and refuses overlaps.
func (c *config) checkFit(p *check.Problems) {
	var tooSmall bool
	for _, t := range c.tiers {
		for _, zone := range c.zones {
			_, given := t.blocks[zone]
			if _, ipv6Given := t.ipv6Blocks[zone]; t.place == (place{}) && (!given || c.ipv6 && !ipv6Given) {
				p.Addf(t.field+".Slot", "is not set, and zone %s lacks a block; give a slot from 1 to %d that no other tier has", zone, slots)
				break
			}
			if !given && c.block.Bits() > smallestLayout {
				tooSmall = true
			} else if !given && c.block.IsValid() {
				t.blocks[zone] = t.place.block(c.block, zone)
			}
		}
	}
	if tooSmall {
		p.Addf("CIDR", "%s is too small for the layout, which fits a /%d to a /%d; give a larger block, or give every tier Blocks for every zone", c.block, largestBlock, smallestLayout)
	}
	subnets := c.subnets()
	for i, s := range subnets {
		if j := slices.IndexFunc(subnets[:i], func(other subnet) bool { return other.block().Overlaps(s.block()) }); j >= 0 {
			p.Addf(s.field(), "%s overlaps %s, the block of %s; give Blocks that are apart", s.block(), subnets[j].block(), subnets[j])
		}
	}
}

// subnet is one subnet of the configuration.
type subnet struct {
	tier *tierConfig
	zone string
}

func (c *config) subnets() (all []subnet) {
	for _, t := range c.tiers {
		for _, zone := range c.zones {
			all = append(all, subnet{t, zone})
		}
	}
	return all
}

func (s subnet) String() string      { return "the " + s.tier.name + " subnet in zone " + s.zone }
func (s subnet) field() string       { return check.Key(s.tier.field+".Blocks", s.zone) }
func (s subnet) parts() []string     { return []string{s.tier.name, s.zone} }
func (s subnet) block() netip.Prefix { return s.tier.blocks[s.zone] }

// ipv6Block returns the subnet's /64, given the VPC's block. It is "" if the VPC has none.
func (s subnet) ipv6Block(vpcBlock string) string {
	if given, ok := s.tier.ipv6Blocks[s.zone]; ok {
		return given.String()
	}
	block, err := netip.ParsePrefix(vpcBlock)
	if err != nil {
		return ""
	}
	return s.tier.place.ipv6Block(block, s.zone).String()
}

// table returns the part of the name of the subnet's route table.
func (s subnet) table() string {
	if s.tier.sharedTable {
		return s.tier.name + ".shared"
	}
	return s.tier.name + "." + s.zone
}
