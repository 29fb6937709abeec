package vpc

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/state"
)

// planner pairs the configuration with a live VPC, and refuses what would lose something.
type planner struct {
	*takeOver
	p *check.Problems
	c *config
	// addresses holds the state's Elastic IP addresses.
	addresses []state.Resource
	tags      *adopt.Tags
	// lostTags holds the live tags that are not declared, as Go, by the argument that lacks them.
	lostTags map[string][]string
}

func planTakeOver(p *check.Problems, c *config, d *deployed, l live, tags *adopt.Tags) *takeOver {
	t := &takeOver{live: l, origins: map[object]adopt.Origin{}, ids: map[string]bool{}, stored: d.inside(l)}
	plan := planner{t, p, c, d.addresses, tags, map[string][]string{}}
	plan.vpc()
	plan.subnets()
	plan.gateways()
	plan.endpoints()
	for _, field := range slices.Sorted(maps.Keys(plan.lostTags)) {
		p.Addf(field, "live tags would be lost; declare them, and remove any that you do not want in a later update: %s", strings.Join(slices.Compact(slices.Sorted(slices.Values(plan.lostTags[field]))), ", "))
	}
	return t
}

// take makes a live object the component's.
func (t planner) take(o object, id string) {
	origin := adopt.Origin{ImportID: id}
	for _, r := range slices.Concat(t.stored, t.addresses) {
		if r.ID != id {
			continue
		}
		if origin.URN != "" && !isChild(r) && !state.Ours(origin.URN) {
			// The state does not say which of them only reads it, and the other would be deleted.
			t.p.Addf("TakeOver", "both %s and %s have the ID %s; remove the one that only reads it in an earlier update", origin.URN.Name(), r.URN.Name(), id)
		}
		if origin.URN == "" || isChild(r) {
			origin.URN = r.URN
		}
	}
	t.origins[o], t.ids[id] = origin, true
}

// keepTags notes the live tags that an argument lacks. The component rewrites Name.
func (t planner) keepTags(field string, live map[string]string, declared pulumi.StringMap) {
	if lost := t.tags.Lost(live, declared, true); lost != nil {
		t.lostTags[field] = append(t.lostTags[field], lost...)
	}
}

func (t planner) vpc() {
	vpc := t.live.vpc
	t.keepTags("Tags", vpc.Tags, t.c.tags)
	if vpc.Ipv6CidrBlock != "" && !t.c.ipv6 {
		t.p.Addf("IPv6", "the VPC has the block %s, which it would lose; set it", vpc.Ipv6CidrBlock)
	}
	if cmp.Or(vpc.InstanceTenancy, "default") != "default" {
		t.p.Addf("TakeOver", "a VPC with %s tenancy cannot be taken over, as it would lose that for good; keep it as raw resources", vpc.InstanceTenancy)
	}
	group := t.live.defaultGroup
	if group == nil {
		return
	}
	holder := state.Find(t.stored, func(r state.Resource) bool { return r.URN.Type() == defaultGroupType })
	if t.defaultGroup = holder.URN; t.live.defaultRules > 0 && !isChild(holder) {
		t.p.Addf("KeepDefaultGroup", "the default security group %s has rules, and a take-over revokes none; set it, and remove it in a later update to empty the group", group.Id)
	} else {
		t.keepTags("Tags", group.Tags, t.c.tags)
	}
}

func (t planner) subnets() {
	var differ bool
	for _, s := range t.c.subnets() {
		for _, found := range t.live.subnets {
			if block, _ := netip.ParsePrefix(found.CidrBlock); block == s.block() && found.AvailabilityZone == t.c.region.name+s.zone {
				t.subnet(s, found)
			} else if block.Overlaps(s.block()) {
				differ = true
			}
		}
	}
	if differ || len(t.origins) == 0 && len(t.live.subnets) > 0 {
		t.p.Addf("TakeOver", "the live subnets have other blocks; give the arguments that describe them, by their routes:%s", t.liveArgs())
		t.mismatched = true
	}
}

func (t planner) subnet(s subnet, found *ec2.LookupSubnetResult) {
	t.take(s.object(), found.Id)
	t.keepTags(s.tier.field+".Tags", found.Tags, s.tier.tags)
	if t.c.ipv6 {
		checkIPv6Block(t.p, t.c, s, found.Ipv6CidrBlock, t.live.vpc.Ipv6CidrBlock)
	}
	if found.MapPublicIpOnLaunch && !s.tier.publicIP {
		t.p.Addf(s.tier.field+".PublicIP", "%s gives new instances a public address, and would stop; set it, or turn that off in AWS first", s)
	}
	if found.EnableDns64 {
		t.p.Addf("TakeOver", "%s has DNS64, which it would lose; keep it as a raw resource, and leave its tier out", s)
	}
	table, associated := t.live.tableOf(found.Id)
	switch taken := t.origins[s.tableObject()].ImportID; {
	case table.Id == t.live.vpc.MainRouteTableId || !associated:
		// The main table cannot be deleted, so the subnet gets a table of the component's.
		if len(table.Routes) > 0 || associated {
			t.p.Addf("TakeOver", "%s is routed by the VPC's main table %s; give it a table of its own first", s, table.Id)
		}
	case taken == table.Id:
	case taken != "":
		t.p.Addf(s.tier.field+".SharedTable", "the tier's subnets have different tables, %s and %s; remove it", taken, table.Id)
	case t.ids[table.Id]:
		t.p.Addf(s.tier.field+".SharedTable", "%s shares the table %s; set it if the whole tier and no other has that table, or give the subnet its own first", s, table.Id)
	default:
		t.take(s.tableObject(), table.Id)
		t.keepTags(s.tier.field+".Tags", table.Tags, s.tier.tags)
	}
}

func (t planner) gateways() {
	if found := t.live.internet; found.Id != "" && t.c.has(Public) {
		t.take(object{kind: internetGateway}, found.Id)
		t.keepTags("Tags", found.Tags, t.c.tags)
	}
	if origin := t.egressOnlyOrigin(); origin != (adopt.Origin{}) && t.c.ipv6 && t.c.has(Private) {
		t.origins[object{kind: egressOnlyGateway}] = origin
	}
	for _, zone := range t.c.natZones {
		subnetID := t.origins[subnet{t.c.tier(publicTier), zone}.object()].ImportID
		g := state.Find(t.live.gateways, func(g liveGateway) bool { return g.SubnetId == subnetID && g.AllocationId != "" })
		if g.LookupNatGatewayResult == nil {
			continue
		}
		t.take(object{natGateway, zone}, g.Id)
		t.keepTags("Tags", g.Tags, t.c.tags)
		if own, literal := check.Literal(t.c.addresses[zone]); literal && own != g.AllocationId {
			t.p.Addf(check.Key("NATAddresses", zone), "%s has the address %s, and another would replace it; give that one, and change it in a later update", g.Id, g.AllocationId)
		} else if t.c.addresses[zone] == nil {
			t.take(object{natAddress, zone}, g.AllocationId)
			t.keepTags("Tags", g.addressTags, t.c.tags)
		}
	}
}

// egressOnlyOrigin finds the VPC's egress-only gateway, for which the provider has no look-up.
func (t planner) egressOnlyOrigin() adopt.Origin {
	var id string
	for _, table := range t.live.tables {
		for _, route := range table.Routes {
			id = cmp.Or(id, route.EgressOnlyGatewayId)
		}
	}
	return adopt.Found(state.Find(t.stored, func(r state.Resource) bool { return r.URN.Type() == egressOnlyType }).URN, id)
}

func (t planner) endpoints() {
	for _, service := range slices.Sorted(maps.Keys(t.live.endpoints)) {
		switch found := t.live.endpoints[service]; {
		case found.Id == "" && service == "s3":
			t.p.Addf("NoS3Endpoint", "the VPC has no S3 endpoint, and a new one would end its connections to S3 and change the address that bucket policies see; set it, and clear it once TakeOver is removed")
		case found.Id == "":
		case t.c.gatewayEndpoints[service] != "":
			t.take(object{gatewayEndpoint, service}, found.Id)
			t.keepTags("Tags", found.Tags, t.c.tags)
		case !slices.ContainsFunc(t.stored, func(r state.Resource) bool { return r.ID == found.Id && isChild(r) }):
			t.p.Addf("Endpoints", "the VPC has the interface endpoint %s for %s, whose clients the component's group might not admit; leave the service out, and keep the endpoint as it is", found.Id, check.Quote(service))
		}
	}
}
