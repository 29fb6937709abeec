package vpc

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/traffic"
)

// Tier is one subnet in each zone, all routed alike. Its maps have the zones' letters for keys.
type Tier struct {
	// SubnetIDs holds the subnets' IDs in the order of the zones' letters. Each resolves once its
	// subnet has its routes, and the gateways and endpoints work.
	SubnetIDs pulumi.StringArray
	// ByZone holds the same IDs by zone.
	ByZone pulumi.StringMap
	// ByName holds them by tier and zone, such as "private-a". It suits networkacl.Args.Subnets,
	// whose keys must differ between the ACLs of a stack.
	ByName pulumi.StringMap
	// Addresses is the subnets' IPv4 blocks, as a peer or a destination.
	Addresses traffic.Addresses
	// Subnets holds the raw subnets, whose IDs wait for nothing else.
	Subnets map[string]*ec2.Subnet
	// Tables holds each subnet's route table. With SharedTable, all are the same.
	Tables map[string]*routetable.Table

	tables       []*routetable.Table
	associations map[string]*ec2.RouteTableAssociation
}

// AddRoutes is [routetable.Table.AddRoutes] for every table of the tier, also those of zones that
// are added later. A transit gateway's attachment may take the tier's own SubnetIDs.
func (t *Tier) AddRoutes(routes ...routetable.Route) error {
	if t == nil || len(t.tables) == 0 {
		return errors.New("AddRoutes: the tier is nil or left out; use one that the VPC has")
	}
	for _, table := range t.tables {
		if err := table.AddRoutes(routes...); err != nil {
			return err
		}
	}
	return nil
}

func (v *VPC) addSubnets() (err error) {
	for _, t := range v.tiers {
		tier := &Tier{
			ByZone: pulumi.StringMap{}, ByName: pulumi.StringMap{}, Subnets: map[string]*ec2.Subnet{}, Tables: map[string]*routetable.Table{},
			associations: map[string]*ec2.RouteTableAssociation{},
		}
		var blocks []string
		for _, zone := range v.zones {
			if tier.Subnets[zone], err = v.addSubnet(subnet{t, zone}); err != nil {
				return err
			}
			blocks = append(blocks, t.blocks[zone].String())
		}
		tier.Addresses, v.Tiers[t.name] = traffic.CIDR(blocks...), tier
	}
	v.Public, v.Private, v.Isolated = cmp.Or(v.Tiers[publicTier], &Tier{}), cmp.Or(v.Tiers[privateTier], &Tier{}), cmp.Or(v.Tiers[isolatedTier], &Tier{})
	return nil
}

func (v *VPC) addSubnet(s subnet) (*ec2.Subnet, error) {
	c := v.base.Child(s.parts()...)
	args := &ec2.SubnetArgs{
		VpcId: v.ID, AvailabilityZone: pulumi.String(v.region.name + s.zone), CidrBlock: pulumi.String(s.block().String()),
		MapPublicIpOnLaunch: pulumi.Bool(s.tier.publicIP), Tags: v.named(c.Name, s.tier.tags),
	}
	if v.ipv6 {
		args.Ipv6CidrBlock, args.AssignIpv6AddressOnCreation = v.Vpc.Ipv6CidrBlock.ApplyT(s.ipv6Block).(pulumi.StringOutput), pulumi.Bool(true)
	}
	if v.takeOver == "" && len(v.deployed.subnets) > 0 {
		c = adopt.From(c, v.edit, func(e edit) adopt.Origin { return adopt.Origin{URN: e.renamed[s]} })
	}
	return makeOrTake(v, s.object(), c, ec2.NewSubnet, args)
}

func (v *VPC) addTables() error {
	for _, t := range v.tiers {
		size := 1
		if t.sharedTable {
			size = len(v.zones)
		}
		for zones := range slices.Chunk(v.zones, size) {
			if err := v.addTable(t, zones); err != nil {
				return err
			}
		}
	}
	return nil
}

// addTable makes the table of a tier's subnets in some zones.
func (v *VPC) addTable(t *tierConfig, zones []string) error {
	tier, first := v.Tiers[t.name], subnet{t, zones[0]}
	name, opts := v.base.Inner(first.table(), false)
	args := &routetable.Args{
		VpcID: v.ID, Routes: v.internetRoutes(first), Tags: v.named(name, t.tags), TakeOver: v.taken.origins[first.tableObject()].ImportID,
		Subnets: pulumi.StringMap{}, Endpoints: pulumi.StringMap{}, FormerKeys: map[string]string{},
	}
	keys := make([]string, len(zones))
	for i, zone := range zones {
		var former string
		if keys[i], former = v.subnetKeys(subnet{t, zone}); former != "" {
			args.FormerKeys[keys[i]] = former
		}
		args.Subnets[keys[i]] = tier.Subnets[zone].ID()
	}
	for service := range v.gatewayEndpoints {
		args.Endpoints[service] = v.VpcEndpoints[service].ID()
	}
	table, err := routetable.New(v.base.Ctx, name, args, opts...)
	if err != nil {
		return err
	}
	engine.AddChild(&v.ResourceState, table.RouteTable)
	for _, route := range table.Routes {
		engine.AddChild(&v.ResourceState, route)
	}
	tier.tables = append(tier.tables, table)
	for i, zone := range zones {
		tier.Tables[zone], tier.associations[zone] = table, table.Associations[keys[i]]
		id := table.SubnetIDs[i]
		if gate := v.readyGate(subnet{t, zone}, table); len(gate.Resources()) > 0 {
			id = gate.After(id)
		}
		tier.ByZone[zone], tier.ByName[t.name+"-"+zone], tier.SubnetIDs = id, id, append(tier.SubnetIDs, id)
	}
	return nil
}

// readyGate holds what a workload in the subnet may need at its start, besides the subnet's routes.
func (v *VPC) readyGate(s subnet, table *routetable.Table) *late.Gate {
	gate := late.NewGate(v.base.Run)
	for _, service := range slices.Sorted(maps.Keys(v.VpcEndpoints)) {
		if association := table.EndpointAssociations[service]; association != nil {
			gate.Add(association)
		} else {
			gate.Add(v.VpcEndpoints[service])
		}
	}
	if zone := v.natZone(s.zone); zone != "" && s.tier.kind == Private {
		gate.Add(v.Public.associations[zone])
	}
	return gate
}

// subnetKeys returns the key of a subnet's association, and the one that it had before a declared
// rename, or "". A key is a name in the whole stack, and VPCs under different parents can share a
// name, so it ends in a hash of the parent.
func (v *VPC) subnetKeys(s subnet) (key, former string) {
	keyUnder := func(parent pulumi.Resource, name string) string {
		key := logical.Name(name, s.parts()...)
		if check.Missing(parent) {
			return key
		}
		sum := sha256.Sum256([]byte(parent.PulumiResourceType() + "::" + parent.PulumiResourceName()))
		return fmt.Sprintf("%s.%x", key, sum[:4])
	}
	key = keyUnder(v.base.Options.Parent, v.base.Name)
	// The table finds the association in the state after any other kind of rename.
	for _, alias := range v.base.Options.Aliases {
		name, _ := check.Literal(alias.Name)
		parent := v.base.Options.Parent
		if alias.Parent != nil || alias.NoParent == pulumi.Bool(true) {
			parent = alias.Parent
		}
		if was := keyUnder(parent, cmp.Or(name, v.base.Name)); was != key {
			return key, was
		}
	}
	return key, ""
}
