package routetable

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/entries"
	"github.com/driftless-go/driftless/internal/flow"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/unsent"
)

// AddRoutes adds routes after construction. A route that exists with the same target is not added
// again. It is safe to call from several goroutines.
//
// Subnets wait for these routes too, so a target must not depend on the table's SubnetIDs or
// associations. The exceptions are a transit gateway, a core network, a Gateway Load Balancer
// endpoint and a network interface, for which only a subnet that is in use elsewhere waits. Any other
// such target stops the preview after 20 seconds. A subnet that is in use also waits for the table's
// Endpoints and PropagateFrom, so those cannot depend on it either.
func (t *Table) AddRoutes(routes ...Route) error {
	if t == nil || t.base == nil {
		return errors.New("AddRoutes: the table is nil or empty; use what routetable.New returned")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.base.Problems()
	b := t.newBatch(p, "AddRoutes", routes)
	if err := p.Err(); err != nil {
		return t.base.Refuse(err)
	}
	return t.register(b, nil)
}

// register makes the batch's routes. first collects them during construction, and is nil later.
func (t *Table) register(b *batch, first *late.Gate) error {
	if count := b.Commit(defaultQuota); count > 0 {
		t.base.Warn(fmt.Sprintf("route table %s has %d routes in one IP family, over AWS's default quota of %d; raise the quota \"Routes per route table\"",
			check.Quote(t.base.Name), count, defaultQuota))
	}
	for _, r := range b.Added {
		t.destinations.Add(r.String(), r.Input, r.Key != "")
	}
	distinctID, tableIDs := t.destinations.Check(t.base, "Routes").Guard(t.bareID), map[flow.Name]pulumi.StringInput{}
	for _, r := range b.Added {
		tableIDs[r.Name] = distinctID
	}
	for _, again := range b.Repeats {
		agreed := t.agree(t.routes.Get(again.ID()), again)
		if id := tableIDs[again.Name]; id != nil {
			tableIDs[again.Name] = agreed.Guard(id)
		}
	}
	for _, r := range b.Added {
		c, gate := t.follow(r, first != nil), first
		if first == nil {
			c, gate = c.Detached(), t.addedRoutes
			if _, literal := check.Literal(r.Extra.checked); !literal && r.Extra.kind.livesInSubnet() {
				gate = t.routesViaSubnets
			}
		}
		args := &ec2.RouteArgs{RouteTableId: t.unlessMoving(r, t.unlessLocal(r, c.Name, tableIDs[r.Name]))}
		if r.Kind == flow.PrefixList {
			args.DestinationPrefixListId = component.Ptr(r.Input)
		} else {
			args.DestinationCidrBlock, args.DestinationIpv6CidrBlock = r.Families()
		}
		*r.Extra.kind.field(args) = component.Ptr(r.Extra.checked)
		resource, err := component.Make(c, ec2.NewRoute, args, unsent.Refuse(t.base))
		if err != nil {
			return err
		}
		t.Routes[c.Name] = resource
		gate.Add(resource)
	}
	return nil
}

// follow returns a route's child, with the origin that keeps it through renames and take-overs.
func (t *Table) follow(r *route, early bool) component.Child {
	c := r.Child(t.base, t.RouteTable)
	t.follower.Declare(c.Name)
	step := t.follower.Follow(entries.Wanted[match]{Field: "Routes", Name: c.Name, Value: r.Input, Keyed: r.Key != "", Early: early})
	// The old half of a replacement outlasts an update that fails, and going back would collide with
	// it. So it goes first, unless another route is yet to take on some of its traffic.
	deletesFirst := func(s entries.Step[match]) bool { return s.GivesUp != nil && len(s.Heirs) == 0 }
	if r.Key != "" && t.deployed.routes.Has(c.Name) {
		c = c.With(late.Options(step, func(s entries.Step[match], opts *pulumi.ResourceOptions) { opts.DeleteBeforeReplace = deletesFirst(s) }))
	}
	return t.follower.From(c, step, func(s entries.Step[match]) error {
		return t.follower.RefuseLeftover("Routes", s, func() (bool, error) {
			live, _, err := t.read(s.Identity.Owner)
			_, exists := live.targets[s.Identity]
			return exists, err
		})
	})
}

// unlessMoving returns the table's ID for a route, or fails if the route is new or changes while a
// subnet leaves the table.
func (t *Table) unlessMoving(r *route, tableID pulumi.StringInput) pulumi.StringInput {
	if len(t.deployed.tables) == 0 {
		return tableID
	}
	return tableID.ToStringOutput().ApplyT(func(id string) (string, error) {
		to, err := late.Await(r.Input)
		via, err2 := late.Await(r.Extra.checked)
		if err = errors.Join(err, err2); err != nil || via.Known && slices.Contains(t.deployed.targets[identity{Owner: id, Value: to.Text}], via.Text) {
			return id, err
		}
		return id, t.attached.subnets.RefuseEditDuringMove(id, "Routes")
	}).(pulumi.StringOutput)
}

// agree checks that the repeat of a route resolves to its destination and its target.
func (t *Table) agree(first, again *route) late.Check {
	return late.Verify(t.base.Ctx, func() error {
		if err := entries.SameKey(t.base, "Routes", first.String(), first.Input, again.Input); err != nil {
			return err
		}
		differ, err := late.Differ(first.Extra.checked, again.Extra.checked)
		if differ {
			return t.base.Errorf("Routes", "%s has two targets, both given to %s; keep one", first.Name, first.Extra.kind.constructor)
		}
		return err
	})
}
