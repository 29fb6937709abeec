package vpc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
)

// liveTier is the live subnets of one kind, at most one in a zone, by zone.
type liveTier struct {
	kind    string
	subnets map[string]*ec2.LookupSubnetResult
}

// liveTiers sorts the subnets by their routes. Those beyond one of a kind in a zone need added tiers.
func (t planner) liveTiers() map[string]liveTier {
	tiers := map[string]liveTier{}
	for _, s := range slices.SortedFunc(slices.Values(t.live.subnets), func(a, b *ec2.LookupSubnetResult) int { return strings.Compare(a.CidrBlock, b.CidrBlock) }) {
		kind := "Isolated"
		table, _ := t.live.tableOf(s.Id)
		for _, route := range table.Routes {
			if route.CidrBlock == "0.0.0.0/0" && strings.HasPrefix(route.GatewayId, "igw-") {
				kind = "Public"
			} else if route.CidrBlock == "0.0.0.0/0" {
				kind = "Private"
			}
		}
		zone, name := strings.TrimPrefix(s.AvailabilityZone, t.c.region.name), kind
		for n := 2; tiers[name].subnets[zone] != nil; n++ {
			name = fmt.Sprint(strings.ToLower(kind), n)
		}
		if tiers[name].subnets == nil {
			tiers[name] = liveTier{kind, map[string]*ec2.LookupSubnetResult{}}
		}
		tiers[name].subnets[zone] = s
	}
	return tiers
}

// liveArgs returns the fields of Args that describe the live VPC, as Go, one to a line.
func (t planner) liveArgs() string {
	tiers, zones := t.liveTiers(), map[string]bool{}
	var lines, added, natZones []string
	for _, name := range slices.Sorted(maps.Keys(tiers)) {
		tier := tiers[name]
		for zone, s := range tier.subnets {
			zones[zone] = true
			if slices.ContainsFunc(t.live.gateways, func(g liveGateway) bool { return g.SubnetId == s.Id && g.AllocationId != "" }) {
				natZones = append(natZones, zone)
			}
		}
		if name != tier.kind {
			added = append(added, fmt.Sprintf("%q: {Kind: vpc.%s, %s}", name, tier.kind, t.tierFields(tier)))
		}
	}
	lines = append(lines, fmt.Sprintf("Zones: %#v", slices.Sorted(maps.Keys(zones))))
	for _, name := range []string{"Public", "Private", "Isolated"} {
		lines = append(lines, fmt.Sprintf("%s: vpc.TierArgs{%s}", name, t.tierFields(tiers[name])))
	}
	if added != nil {
		lines = append(lines, "Tiers: map[string]vpc.TierArgs{"+strings.Join(added, ", ")+"}")
	}
	if len(natZones) == 0 {
		lines = append(lines, "NAT: vpc.NoNAT")
	} else if len(natZones) == 1 {
		lines = append(lines, fmt.Sprintf("NAT: vpc.NATIn(%q)", natZones[0]))
	}
	if s3 := t.live.endpoints["s3"]; s3 == nil || s3.Id == "" {
		lines = append(lines, "NoS3Endpoint: true")
	}
	return "\n    " + strings.Join(lines, ",\n    ") + ","
}

func (t planner) tierFields(tier liveTier) string {
	if tier.subnets == nil {
		return "Omit: true"
	}
	blocks, ipv6Blocks, tags, tables := map[string]string{}, map[string]string{}, map[string]string{}, map[string]int{}
	var public bool
	for _, zone := range slices.Sorted(maps.Keys(tier.subnets)) {
		s := tier.subnets[zone]
		table, associated := t.live.tableOf(s.Id)
		if blocks[zone], public = s.CidrBlock, public || s.MapPublicIpOnLaunch; s.Ipv6CidrBlock != "" {
			ipv6Blocks[zone] = s.Ipv6CidrBlock
		}
		if associated {
			tables[table.Id]++
			maps.Copy(tags, table.Tags)
		}
		maps.Copy(tags, s.Tags)
	}
	fields := fmt.Sprintf("Blocks: %#v", blocks)
	if len(ipv6Blocks) > 0 {
		fields += fmt.Sprintf(", IPv6Blocks: %#v", ipv6Blocks)
	}
	if len(blocks) > 1 && slices.Contains(slices.Collect(maps.Values(tables)), len(blocks)) {
		fields += ", SharedTable: true"
	}
	if public {
		fields += ", PublicIP: true"
	}
	if lost := t.tags.Lost(tags, t.c.tags, true); lost != nil {
		fields += ", Tags: pulumi.StringMap{" + strings.Join(lost, ", ") + "}"
	}
	return fields
}
