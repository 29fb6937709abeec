// Package routetable makes route tables whose routes and associations converge.
//
// Each route is a resource of its own, named by its destination alone, so changing where it leads
// is one update in place. Subnets and gateways are attached only once the routes exist.
package routetable

import (
	"maps"
	"net/netip"
	"sync"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/entries"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/traffic"
)

const tableToken = "driftless:routetable:Table"

var tableIDFormat = check.ID("a route table ID", "rtb")

// Args describes a route table.
type Args struct {
	// VpcID is the table's VPC. Required. Changing it replaces the table.
	VpcID pulumi.StringInput
	// Routes lists the routes besides the VPC's local one. Default: none.
	Routes []Route
	// Subnets holds the IDs of the subnets that use the table. A key stands for one subnet in the
	// whole program: moving it, with its key, to another table is one update. Default: none.
	Subnets pulumi.StringMap
	// Gateways holds the IDs of internet or VPN gateways whose incoming traffic the table routes.
	// Their keys work as those of Subnets do. Default: none.
	Gateways pulumi.StringMap
	// Endpoints holds the IDs of S3 and DynamoDB gateway endpoints to route to. To give a key another
	// endpoint, remove it in an earlier update. Default: none.
	Endpoints pulumi.StringMap
	// PropagateFrom holds the IDs of VPN gateways that may add their own routes. Default: none.
	PropagateFrom pulumi.StringMap
	// FormerKeys maps a renamed key of the four maps above to the key that it had. Default: none.
	FormerKeys map[string]string
	// Tags go on the table. It also gets a Name tag, unless these have one. Default: none.
	Tags pulumi.StringMap
	// TakeOver is the ID of a live table to bring under this component, whether raw resources of
	// this stack or a person made it. Declared routes and associations that exist are kept, and
	// undeclared ones are reported and left alone. Remove it once deployed. Default: make a new table.
	TakeOver string
	// Undeclared says what to do about routes and associations that exist only in AWS. Default:
	// traffic.Ignore, or traffic.Warn while TakeOver is set.
	Undeclared traffic.Audit
}

// Route sends traffic to a target. It becomes one AWS route for each of its addresses.
//
// These are refused, as AWS would refuse them: two targets for one destination; IPv6 through a NAT
// gateway, other than 64:ff9b::/96; the VPC's first IPv4 block; and a part of that block through
// anything but a NAT gateway, a network interface or a Gateway Load Balancer endpoint. A table with
// Gateways takes only the last two targets, and no block that is wider than any VPC.
type Route struct {
	// To is the destination. Required.
	To traffic.Addresses
	// Via is the target. Required. Changing it, even to another kind, is an update in place. If that
	// call fails, the next update stops and asks for `pulumi up --refresh`.
	Via Target
}

// Table is a route table with its routes and associations.
//
// DependsOn the table waits for the routes of its Args. To wait until subnets use them, pass
// SubnetIDs or depend on Associations.
type Table struct {
	pulumi.ResourceState

	// ID resolves once the routes of the table's Args exist.
	ID pulumi.StringOutput
	// SubnetIDs holds the IDs of Args.Subnets in the order of their keys, each resolving once that
	// subnet uses the table.
	SubnetIDs pulumi.StringArray
	// RouteTable is the raw table.
	RouteTable *ec2.RouteTable
	// Routes holds the raw routes by logical name. AddRoutes adds to it.
	Routes map[string]*ec2.Route
	// Associations, GatewayAssociations, EndpointAssociations and Propagations hold the raw
	// resources for Subnets, Gateways, Endpoints and PropagateFrom, by key.
	Associations         map[string]*ec2.RouteTableAssociation
	GatewayAssociations  map[string]*ec2.RouteTableAssociation
	EndpointAssociations map[string]*ec2.VpcEndpointRouteTableAssociation
	Propagations         map[string]*ec2.VpnGatewayRoutePropagation

	base  *component.Base
	vpcID pulumi.StringInput
	// forGateways says that gateways use the table, which AWS then allows few routes.
	forGateways bool
	// vpcBlock waits for the VPC's IPv4 block, which is the zero value if that cannot be told.
	vpcBlock late.Value[netip.Prefix]
	// bareID does not wait for routes.
	bareID   pulumi.StringInput
	deployed *deployed
	attached attachments
	// addedRoutes holds the routes from AddRoutes, which attachments wait for, but for those in
	// routesViaSubnets, whose targets are commonly made in the table's own subnets.
	addedRoutes, routesViaSubnets *late.Gate
	// routeSources holds the endpoint associations and propagations, for which AWS adds routes.
	routeSources *late.Gate

	stalled sync.Once

	mu           sync.Mutex
	routes       entries.Set[match, target]
	follower     entries.Follower[match]
	destinations entries.Distinct
}

// New makes a route table.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Table, error) {
	if args == nil {
		args = &Args{}
	}
	t, p := &Table{Routes: map[string]*ec2.Route{}, routes: entries.Set[match, target]{Limit: hardLimit, Merge: mergeRoutes}}, check.New("route table", name)
	vpcID := p.String("VpcID", args.VpcID, check.VpcID)
	takeOver := p.Optional("TakeOver", args.TakeOver, tableIDFormat)
	tags := p.Tags(args.Tags, map[string]string{"Name": name})
	if t.vpcID, t.forGateways = vpcID, len(args.Gateways) > 0; t.forGateways && len(args.Endpoints)+len(args.PropagateFrom) > 0 {
		p.Addf("Gateways", "AWS allows no Endpoints or PropagateFrom in a table that a gateway uses; put them in another table")
	}
	routes := t.newBatch(p, "Routes", args.Routes)

	var err error
	if t.base, err = component.New(ctx, p, tableToken, name, opts); err != nil {
		return nil, err
	}
	if t.deployed, err = state.Load(t.base.Run, loadDeployed); err != nil {
		return nil, err
	}
	t.checkAttachments(p, args)
	if err := t.base.Register(t, &t.ResourceState); err != nil {
		return nil, err
	}

	adopted, err := adopt.Object[liveTable]{
		Base: t.base, Deployed: t.deployed.tables, TakeOver: takeOver, Undeclared: args.Undeclared, Tags: maps.Clone(args.Tags), Read: t.read, Compare: t.compare,
	}.Register(func(c component.Child) (_ pulumi.CustomResource, err error) {
		// Routes and PropagatingVgws stay nil: inline ones, even an empty list, erase separate ones.
		t.RouteTable, err = component.Make(c, ec2.NewRouteTable, &ec2.RouteTableArgs{VpcId: vpcID, Tags: tags},
			// A refresh copies every route into this, secret addresses too.
			pulumi.AdditionalSecretOutputs([]string{"routes"}))
		return t.RouteTable, err
	})
	if err != nil {
		return nil, err
	}
	t.vpcBlock = sync.OnceValues(t.findVPCBlock)
	t.bareID, t.addedRoutes, t.routesViaSubnets = adopted.ID, late.NewGate(t.base.Run), late.NewGate(t.base.Run)
	t.routeSources = late.NewGate(t.base.Run)
	t.follower = entries.Follower[match]{Base: t.base, Deployed: &t.deployed.routes, Owner: t.bareID, Overlap: func(_, _ match) bool { return true }, Lock: &t.mu}
	importID := t.missedMove()
	if adopted.Imports {
		t.follower.Existing, importID = t.existingRoute(adopted.Live), associationImport(takeOver, adopted.Live)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	first := late.NewGate(t.base.Run)
	if err := t.register(routes, first); err != nil {
		return nil, err
	}
	t.ID = first.After(t.bareID)
	if err := t.attach(importID); err != nil {
		return nil, err
	}
	t.base.Finish(pulumi.Map{"id": t.bareID})
	return t, t.base.LockIfProtected()
}
