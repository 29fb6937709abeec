package routing

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/securitygroup"
)

// defaultQuota is how many rules AWS allows a load balancer unless it is asked for more.
const defaultQuota = 100

// Balancer is a load balancer as package ecs sees it, so that ecs need not import package loadbalancer.
type Balancer interface{ table() *Table }

// Handle makes what embeds it a [Balancer].
type Handle struct{ of *Table }

func (h Handle) table() *Table { return h.of }

// TableOf returns a load balancer's table, or nil if it is nil or empty.
func TableOf(b Balancer) *Table {
	if check.Missing(b) {
		return nil
	}
	return b.table()
}

// Table is the routes of one load balancer. Its rules are children of the load balancer and named
// by what they match, so requests that move to another target do so in one call.
type Table struct {
	Base *component.Base
	// Main is the raw load balancer.
	Main     pulumi.Resource
	Group    *securitygroup.Group
	Listener pulumi.StringOutput
	HTTPS    bool
	// Names lists the host names that are known to lead to the load balancer.
	Names      []string
	Tags       pulumi.StringMap
	Priorities *Priorities

	mu    sync.Mutex
	rules []*rule
	// holders counts the rules that services have besides these.
	holders int
	// numbered is how many of the rules have a priority.
	numbered int
}

// Handle returns what a load balancer embeds.
func (t *Table) Handle() Handle { return Handle{t} }

// Route sends some requests to one target.
type Route struct {
	// Field is the argument that gives the route.
	Field   string
	Matches []Match
	Action  Action
	// Service is the service that has the route, or nil.
	Service *component.Base
	// Options are for each rule.
	Options []pulumi.ResourceOption
}

// Action is what a rule does. Its fields hold values that can be compared with ==.
type Action struct {
	// One of the three is set.
	Forward  pulumi.StringInput
	Redirect lb.ListenerRuleActionRedirectArgs
	Respond  lb.ListenerRuleActionFixedResponseArgs
}

// Input returns the action as a rule takes it.
func (a Action) Input() lb.ListenerRuleActionArray {
	switch {
	case a.Forward != nil:
		return lb.ListenerRuleActionArray{lb.ListenerRuleActionArgs{Type: pulumi.String("forward"), TargetGroupArn: component.Ptr(a.Forward)}}
	case a.Redirect.StatusCode != nil:
		return lb.ListenerRuleActionArray{lb.ListenerRuleActionArgs{Type: pulumi.String("redirect"), Redirect: a.Redirect}}
	}
	return lb.ListenerRuleActionArray{lb.ListenerRuleActionArgs{Type: pulumi.String("fixed-response"), FixedResponse: a.Respond}}
}

type rule struct {
	Match
	route    *Route
	band     band
	priority int
	resource *lb.ListenerRule
}

// competes reports whether two rules would send some request to different targets.
func (r *rule) competes(other *rule) bool {
	return r.overlaps(other.Match) && r.route.Action != other.route.Action
}

// Check adds a problem for each route that cannot be told from another, and changes nothing.
func (t *Table) Check(p *check.Problems, routes ...Route) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.newRules(p, routes)
}

// newRules returns the rules that the routes add to the table.
func (t *Table) newRules(p *check.Problems, routes []Route) []*rule {
	all := slices.Clip(t.rules)
	for _, route := range routes {
		for _, m := range route.Matches {
			r := &rule{Match: m, route: &route, band: m.band()}
			if i := slices.IndexFunc(all, func(other *rule) bool { return other.band == r.band && r.competes(other) }); i >= 0 {
				p.Addf(route.Field, "%s cannot be told from %s of %s: some requests match both, and neither is more specific; make one narrower, or remove it", m, all[i].Match, all[i].route.owner())
			} else if !slices.ContainsFunc(all, func(other *rule) bool { return other.Match == m }) {
				all = append(all, r)
			}
		}
	}
	return all[len(t.rules):]
}

func (r *Route) owner() string {
	if r.Service != nil {
		return "the service " + check.Quote(r.Service.Name)
	}
	return "the load balancer's " + r.Field
}

// Add registers the rules of the routes. If p has a problem, or gets one, it returns that and adds nothing.
func (t *Table) Add(p *check.Problems, routes ...Route) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	added := t.newRules(p, routes)
	if err := p.Err(); err != nil {
		return t.Base.Refuse(err)
	}
	before := t.count()
	for _, r := range added {
		if err := t.register(r); err != nil {
			return err
		}
		t.rules = append(t.rules, r)
	}
	for _, route := range routes {
		if route.Service != nil {
			t.holders++
		}
	}
	if before <= defaultQuota && t.count() > defaultQuota {
		t.Base.Warn(fmt.Sprintf("the load balancer has more than %d rules, which is AWS's default quota; have that raised before you deploy", defaultQuota))
	}
	return nil
}

// count returns how many rules the load balancer has, with the redirect of port 80.
func (t *Table) count() int {
	if t.HTTPS {
		return len(t.rules) + t.holders + 1
	}
	return len(t.rules) + t.holders
}

// Rule returns the rule for a match, or nil.
func (t *Table) Rule(m Match) *lb.ListenerRule {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.rules, func(r *rule) bool { return r.Match == m }); i >= 0 {
		return t.rules[i].resource
	}
	return nil
}

// place is a rule's priority, and the more specific rules that take requests from it.
type place struct {
	priority int
	after    []pulumi.Resource
}

// register makes a rule depend on those that take requests from it. It is then made after them and
// deleted before them, so it never gets their requests. Nothing of ours waits for a rule, or two
// services could wait for each other.
func (t *Table) register(r *rule) (err error) {
	placed := late.Value[place](sync.OnceValues(func() (place, error) {
		found, err := t.place(r)
		return found, engine.Fail(t.Base.Ctx, err)
	}))
	child := t.Base.Part(t.Main, r.parts()...).Detached().With(r.route.Options...).With(unsent.Refuse(t.Base))
	r.resource, err = component.Make(child, lb.NewListenerRule, &lb.ListenerRuleArgs{
		ListenerArn: t.Listener,
		Priority:    late.Output[pulumi.IntOutput](placed, func(p place) int { return p.priority }),
		Conditions:  r.conditions(),
		Actions:     r.route.Action.Input(),
		Tags:        component.Tags(t.Tags),
	}, pulumi.DependsOnInputs(late.Output[pulumi.ResourceArrayOutput](t.madeBefore(placed), slices.Clip[[]pulumi.Resource])))
	if err == nil && r.route.Service != nil {
		r.route.Service.Keep(r.resource)
	}
	return err
}

// madeBefore waits for the rules that come before one. Most have none, and then cost no further output.
func (t *Table) madeBefore(placed late.Value[place]) late.Value[[]pulumi.Resource] {
	return func() ([]pulumi.Resource, error) {
		p, err := placed.Wait()
		if err != nil || p.after == nil {
			return nil, err
		}
		var w late.Waiter
		made := late.Get[[]pulumi.Resource](&w, late.Made(t.Base.Run, p.after))
		return made, w.Err
	}
}

// place waits until the program has declared its routes, so that their order in it means nothing.
func (t *Table) place(r *rule) (place, error) {
	t.Base.Run.AwaitReturn()
	listener, err := late.Await(t.Listener)
	if err != nil {
		return place{}, err
	}
	return t.placeOn(listener.Text, r)
}

// deployedAs returns the deployed rule of a match on any listener of the same load balancer.
func (t *Table) deployedAs(r *rule, listener string) storedRule {
	balancer := path.Dir(listener) // A listener's ARN has one more part than its load balancer's.
	return state.Find(t.Priorities.deployed, func(d storedRule) bool { return path.Dir(d.Listener) == balancer && r.is(d) })
}

// is reports whether a deployed rule is that of the same match.
func (r *rule) is(d storedRule) bool {
	return r.band.has(d.Priority) && d.isOfATable() && strings.HasSuffix(d.URN.Name(), logical.Name("", r.parts()...))
}

func (t *Table) placeOn(listener string, r *rule) (place, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.numbered < len(t.rules) {
		if err := t.number(listener); err != nil {
			return place{}, err
		}
	}
	if r.priority == 0 {
		return place{}, t.Base.Errorf("Routes", "there is no priority left for %s: %d rules can be equally specific, with those that this update removes; use fewer, or a second load balancer", r.Match, r.band.size)
	}
	if cycle := t.cycle(r, listener); len(cycle) == 1 {
		return place{}, t.Base.Errorf(cycle[0].route.Field, "%s matches the location that it redirects to, so clients would be redirected for ever; leave that out of the route, or add a narrower route for it", cycle[0].Match)
	} else if cycle != nil {
		return place{}, t.Base.Errorf(cycle[0].route.Field, "%s redirects to %s, which leads back to it, so clients would be redirected for ever; change one of the locations", cycle[0].Match, cycle[1].Match)
	}
	if err := t.checkBypass(r); err != nil {
		return place{}, err
	}
	found := place{priority: r.priority}
	for _, other := range t.rules {
		if other.band.first < r.band.first && r.competes(other) {
			found.after = append(found.after, other.resource)
		}
	}
	return found, nil
}

// number gives a priority to each rule that has none. A deployed rule keeps its own.
func (t *Table) number(listener string) (err error) {
	deployed, taken := t.Priorities.on(listener)
	for _, r := range t.rules[:t.numbered] {
		taken[r.priority] = true
	}
	for _, r := range slices.SortedFunc(slices.Values(t.rules[t.numbered:]), func(a, b *rule) int { return a.compare(b.Match) }) {
		own := state.Find(deployed, r.is)
		if r.priority = own.Priority; own.Exists() {
			continue
		}
		next := func() int { return r.band.take(r.key(), taken) }
		if r.priority, err = firstFree(t.Base, r.route.Field, t.deployedAs(r, listener), listener, next(), next); err != nil {
			return err
		}
	}
	t.numbered = len(t.rules)
	return nil
}
