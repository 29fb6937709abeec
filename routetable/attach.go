package routetable

import (
	"slices"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/entries"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

var (
	subnetKind      = &entries.AttachmentKind{Field: "Subnets", Parts: []string{"routetable", "subnet"}, Format: check.SubnetID, Exclusive: true}
	gatewayKind     = &entries.AttachmentKind{Field: "Gateways", Parts: []string{"routetable", "gateway"}, Format: check.ID("an internet or VPN gateway ID", "igw", "vgw"), Exclusive: true}
	endpointKind    = &entries.AttachmentKind{Field: "Endpoints", Parts: []string{"endpoint"}, Format: check.ID("a gateway endpoint ID", "vpce"), Fixed: true}
	propagationKind = &entries.AttachmentKind{Field: "PropagateFrom", Parts: []string{"propagation"}, Format: check.ID("a VPN gateway ID", "vgw")}
)

type attachments struct {
	subnets, gateways, endpoints, propagations *entries.Attachments
}

func (t *Table) checkAttachments(p *check.Problems, args *Args) {
	p.FormerKeys(args.FormerKeys, func(key string) bool {
		return slices.ContainsFunc([]pulumi.StringMap{args.Subnets, args.Gateways, args.Endpoints, args.PropagateFrom},
			func(given pulumi.StringMap) bool { return given[key] != nil })
	})
	checked := func(kind *entries.AttachmentKind, given pulumi.StringMap) *entries.Attachments {
		return entries.NewAttachments(t.base, p, kind, given, args.FormerKeys, t.deployed.attachments[kind])
	}
	t.attached = attachments{
		checked(subnetKind, args.Subnets), checked(gatewayKind, args.Gateways),
		checked(endpointKind, args.Endpoints), checked(propagationKind, args.PropagateFrom),
	}
}

// attach makes the associations and propagations. They wait for routes that AddRoutes adds, whose
// targets may depend on the component, so DependsOn the component does not wait for them.
func (t *Table) attach(importID func(string) (string, error)) (err error) {
	a, owner := t.attached, entries.Owner{Main: t.RouteTable, ID: t.bareID}
	// AWS accepts these two when they exist already, so taking over needs no import. They come
	// first, as a subnet that is in use waits for them.
	t.EndpointAssociations, err = entries.Attach(a.endpoints, owner, func(c component.Child, id pulumi.StringInput) (*ec2.VpcEndpointRouteTableAssociation, error) {
		return component.Make(c, ec2.NewVpcEndpointRouteTableAssociation, &ec2.VpcEndpointRouteTableAssociationArgs{RouteTableId: t.routedID(a.endpoints, id), VpcEndpointId: id})
	})
	if err != nil {
		return err
	}
	t.Propagations, err = entries.Attach(a.propagations, owner, func(c component.Child, id pulumi.StringInput) (*ec2.VpnGatewayRoutePropagation, error) {
		return component.Make(c, ec2.NewVpnGatewayRoutePropagation, &ec2.VpnGatewayRoutePropagationArgs{RouteTableId: t.routedID(a.propagations, id), VpnGatewayId: id})
	})
	if err != nil {
		return err
	}
	for _, association := range t.EndpointAssociations {
		t.routeSources.Add(association)
	}
	for _, propagation := range t.Propagations {
		t.routeSources.Add(propagation)
	}

	owner.ImportID = importID
	t.Associations, err = entries.Attach(a.subnets, owner, func(c component.Child, id pulumi.StringInput) (*ec2.RouteTableAssociation, error) {
		return component.Make(c, ec2.NewRouteTableAssociation, &ec2.RouteTableAssociationArgs{RouteTableId: t.routedID(a.subnets, id), SubnetId: component.Ptr(id)})
	})
	if err != nil {
		return err
	}
	t.SubnetIDs = entries.AttachedIDs(a.subnets, t.Associations)
	t.GatewayAssociations, err = entries.Attach(a.gateways, owner, func(c component.Child, id pulumi.StringInput) (*ec2.RouteTableAssociation, error) {
		return component.Make(c, ec2.NewRouteTableAssociation, &ec2.RouteTableAssociationArgs{RouteTableId: t.routedID(a.gateways, id), GatewayId: component.Ptr(id)})
	})
	return err
}

// routedID returns the table's ID for an attachment, once the routes that it needs exist. It also
// waits in the preview of a new table, so that routes which wait for it in turn show there.
func (t *Table) routedID(a *entries.Attachments, attached pulumi.StringInput) pulumi.StringOutput {
	routed := late.Verify(t.base.Ctx, func() error {
		var w late.Waiter
		table, id := late.Get[string](&w, t.ID), late.Get[string](&w, attached.ToStringOutput())
		if w.Err != nil {
			return w.Err
		}
		here, inUse := a.OnOwner(table, id)
		if !here {
			t.base.Run.AwaitReturn() // However slow the program is, AddRoutes comes first.
		}
		if err := t.awaitRoutes(t.addedRoutes, "AddRoutes", waitsForRoutes); err != nil || here || !inUse && a != t.attached.gateways {
			return err
		}
		if err := t.awaitRoutes(t.routesViaSubnets, "AddRoutes", waitsForRoutes); err != nil || a != t.attached.subnets {
			return err
		}
		if err := t.awaitRoutes(t.routeSources, "Subnets", waitsForSources); err != nil || !t.removesRoutes(table) {
			return err
		}
		return a.RefuseRemovalDuringArrival(table, "Routes")
	})
	return late.Output[pulumi.StringOutput](routed, func(struct{}) pulumi.StringOutput { return t.ID })
}

// removesRoutes reports whether the table has one of our routes whose destination is no longer declared.
func (t *Table) removesRoutes(table string) bool {
	t.mu.Lock()
	routes := t.routes.All()
	t.mu.Unlock()
	declared := map[string]bool{}
	for _, r := range routes {
		to, _ := late.Await(r.Input) // An error has failed the route.
		declared[to.Text] = true
	}
	for id := range t.deployed.targets {
		if id.Owner == table && !declared[id.Value] && state.Ours(t.deployed.routes.Holder(id)) {
			return true
		}
	}
	return false
}

// stallTimeout is how long nothing in the program may finish before a wait counts as stalled.
const stallTimeout = 20 * time.Second

const waitsForRoutes = "each association waits for the routes from AddRoutes, and one of those still waits for its target. " +
	"If that target takes the table's SubnetIDs or associations it never will be made: give it the subnet's own ID"

const waitsForSources = "a subnet that is in use waits for the table's Endpoints and PropagateFrom, and one of those is still not made. " +
	"If it depends on the table's SubnetIDs or associations it never will be: remove that dependency"

// awaitRoutes waits for routes, or what adds them. If that stalls it fails where nothing takes long, and
// otherwise says what it is waiting for.
func (t *Table) awaitRoutes(routes *late.Gate, field, message string) error {
	if len(routes.Resources()) == 0 {
		return nil
	}
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = routes.Wait()
	}()
	if ctx := t.base.Ctx; t.base.Run.Stalls(done, stallTimeout) {
		if ctx.DryRun() || ctx.RunningWithMocks() {
			return t.base.Errorf(field, "%s", message)
		}
		t.stalled.Do(func() { _ = ctx.Log.Info(message, &pulumi.LogArgs{Resource: t}) }) // The wait goes on if the message is lost.
	}
	<-done
	return err
}
