package securitygroup

import (
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/entries"
	"github.com/driftless-go/driftless/internal/late"
)

// ExistingArgs describes rules for a group that the program does not own.
type ExistingArgs struct {
	// ID is the group's ID. Required. Changing it moves the rules to the other group.
	ID pulumi.StringInput
	// Ingress lists ingress rules to add. Default: none.
	Ingress []Rule
	// Egress lists egress rules to add. Default: none.
	Egress []Rule
	// Tags go on the added rules. Default: none.
	Tags pulumi.StringMap
}

// NewExisting puts rules on a group that the program does not own. The group itself and its other
// rules are never changed or deleted. Its owner must not use inline rules, which would erase these.
//
// Calling it again with the same name, or the same ID value, adds to and returns the first Group,
// with the first call's options. So several parts of a program can each ask for a rule, which then
// has the tags of them all and the description that sorts first.
func NewExisting(ctx *pulumi.Context, name string, args *ExistingArgs, opts ...pulumi.ResourceOption) (*Group, error) {
	if args == nil {
		args = &ExistingArgs{}
	}
	p := check.New("existing security group", name)
	bareID := p.String("ID", args.ID, check.GroupID)
	p.Tags(args.Tags, nil)
	g, err := newGroup(ctx, p, existingToken, name, args.Tags, opts)
	if err != nil {
		return nil, err
	}
	g.bareID = bareID
	g.program.mu.Lock()
	defer g.program.mu.Unlock()

	source := args.ID
	id, literal := check.Literal(g.bareID)
	if literal {
		source = g.bareID
	}
	known := &g.program.existing
	if first := known.find(name, source); first != nil {
		return first, first.extend(p, g.bareID, args)
	}
	rules := g.newBatch(p)
	rules.addAll(args.Ingress, args.Egress, maps.Clone(args.Tags))
	g.main = g.base.WithoutMain(g)
	if err := g.base.Register(g, &g.ResourceState); err != nil {
		return nil, err
	}
	if literal {
		// Whichever part of the program asks first, the rules have the same names.
		g.base.Name, g.base.Former = id, nil
	}
	known.add(name, source, g)
	known.track(g)
	return g.start(rules, g.bareID)
}

// extend adds the rules of a repeated call, once its ID has proved to be the same.
func (g *Group) extend(p *check.Problems, id pulumi.StringInput, args *ExistingArgs) error {
	rules := g.newBatch(p)
	rules.addAll(args.Ingress, args.Egress, maps.Clone(args.Tags))
	if err := p.Err(); err != nil {
		return g.base.Refuse(err)
	}
	first := g.bareID
	rules.precondition = late.Verify(g.base.Ctx, func() error { return entries.SameKey(g.base, "ID", "the name", first, id) })
	return rules.register(true)
}

// existingGroups finds the Groups that stand for one AWS group. The lock of groups guards it.
type existingGroups struct {
	byName   map[string]*Group
	bySource map[pulumi.StringInput]*Group
	byID     map[string][]*Group
}

func (e *existingGroups) find(name string, source pulumi.StringInput) *Group {
	if g := e.byName[name]; g != nil {
		return g
	}
	return e.bySource[source]
}

func (e *existingGroups) add(name string, source pulumi.StringInput, g *Group) {
	if e.byName == nil {
		e.byName, e.bySource = map[string]*Group{}, map[pulumi.StringInput]*Group{}
	}
	e.byName[name], e.bySource[source] = g, g
}

// track lists g under its ID, before anything that uses the ID can see it.
func (e *existingGroups) track(g *Group) {
	if id, literal := check.Literal(g.bareID); literal {
		e.list(id, g)
		return
	}
	g.bareID = component.Map(g.bareID, func(id string) string {
		g.program.mu.Lock()
		defer g.program.mu.Unlock()
		e.list(id, g)
		return id
	})
}

func (e *existingGroups) list(id string, g *Group) {
	if e.byID == nil {
		e.byID = map[string][]*Group{}
	}
	e.byID[id] = append(e.byID[id], g)
}

// guard fails a rule on an existing group if another Group turns out to have the same ID and rule.
func (e *existingGroups) guard(g *Group, r *rule, groupID pulumi.StringInput) pulumi.StringInput {
	if g.SecurityGroup != nil {
		return groupID
	}
	return groupID.ToStringOutput().ApplyT(func(id string) (string, error) {
		g.program.mu.Lock()
		defer g.program.mu.Unlock()
		for _, other := range e.byID[id] {
			if other != g && other.rules.Get(r.ID()) != nil {
				return "", g.base.Errorf("ID", "%s is the same group and also has the rule %s; use one Group for both, or declare the rule once", check.Quote(other.PulumiResourceName()), r.ID())
			}
		}
		return id, nil
	}).(pulumi.StringOutput)
}
