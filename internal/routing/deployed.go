package routing

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// Token is the type token of a load balancer.
const Token = "driftless:loadbalancer:LoadBalancer"

// The parts that end the logical names of a service's own rules. They are stored format.
const (
	HolderPart = "holder"
	RoutePart  = "route"
)

type storedRule struct {
	state.Resource
	Listener   string `pulumi:"listenerArn"`
	Priority   int    `pulumi:"priority"`
	Conditions []struct {
		Host storedValues `pulumi:"hostHeader"`
		Path storedValues `pulumi:"pathPattern"`
	} `pulumi:"conditions"`
}

func (r storedRule) isOfATable() bool {
	return strings.Contains(string(r.URN.QualifiedType()), Token+"$")
}

type storedValues struct {
	Values []string `pulumi:"values"`
}

// overlaps reports whether a rule that goes by host or path would get some of a match's requests.
func (r storedRule) overlaps(m Match) bool {
	var hosts, paths []string
	for _, c := range r.Conditions {
		hosts, paths = append(hosts, c.Host.Values...), append(paths, c.Path.Values...)
	}
	meets := func(patterns []string, pattern string) bool {
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(other string) bool { return intersect(other, pattern) })
	}
	return len(hosts)+len(paths) > 0 && meets(hosts, m.host) && meets(paths, m.path)
}

// Priorities is the listener rules in the stack's state, and the priorities that this run's services have.
type Priorities struct {
	deployed []storedRule

	mu sync.Mutex
	// used holds the priorities of deployed rules and of services, and given those that the program
	// gives, on whichever listener: that may be unknown, and avoiding a few more numbers does no harm.
	used, given map[int]bool
}

// LoadPriorities returns the run's Priorities.
func LoadPriorities(b *component.Base) (*Priorities, error) {
	return state.Load(b.Run, func(s *state.State) *Priorities {
		p := &Priorities{used: map[int]bool{}, given: map[int]bool{}}
		p.deployed = state.All[storedRule](s, "aws:lb/listenerRule:ListenerRule", "aws:alb/listenerRule:ListenerRule")
		for _, rule := range p.deployed {
			p.used[rule.Priority] = true
		}
		return p
	})
}

// Give records the priority that the program gives to the service b. It returns a check that fails
// if another deployed rule has it, or its holder's: AWS sets one rule at a time, and Pulumi deletes last.
func (p *Priorities) Give(b *component.Base, self late.Value[state.Self], field string, listener pulumi.StringInput, priority int) late.Check {
	wanted := []int{priority, priority + MaxGiven}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, number := range wanted {
		p.used[number], p.given[number] = true, true
	}
	rivals := slices.DeleteFunc(slices.Clone(p.deployed), func(r storedRule) bool { return !slices.Contains(wanted, r.Priority) })
	if len(rivals) == 0 {
		return nil
	}
	return late.Verify(b.Ctx, func() error {
		arn, err := late.Await(listener)
		if err != nil || !arn.Known {
			return err
		}
		own, err := self.Wait()
		rival := state.Find(rivals, func(r storedRule) bool {
			return r.Listener == arn.Text && !own.Owns(r.URN, RoutePart) && !own.Owns(r.URN, HolderPart)
		})
		if err != nil || !rival.Exists() {
			return err
		}
		return b.Errorf(field, "the deployed rule %s has the priority %d, which this service needs; move or remove that rule in an update of its own, or give a number that is free",
			check.Quote(rival.URN.Name()), rival.Priority)
	})
}

// GiveUp is for a service that now routes the matches with no priority of its own. It returns a check
// that fails if the service had one, and a rule that came after it would now get its requests.
func (p *Priorities) GiveUp(b *component.Base, self late.Value[state.Self], field string, listener pulumi.StringInput, matches []Match) late.Check {
	if self == nil {
		return nil
	}
	return late.Verify(b.Ctx, func() error {
		own, err := self.Wait()
		old := state.Child(own, p.deployed, RoutePart)
		if err != nil || !old.Exists() {
			return err
		}
		arn, err := late.Await(listener)
		rival := state.Find(p.deployed, func(r storedRule) bool {
			return r.Listener == arn.Text && old.Listener == arn.Text && r.Priority > old.Priority && !r.isOfATable() &&
				slices.ContainsFunc(matches, func(m Match) bool { return r.Priority < m.band().last() && r.overlaps(m) && old.overlaps(m) })
		})
		if err != nil || !rival.Exists() {
			return err
		}
		return b.Errorf(field, "the deployed rule %s has the priority %d, and would come before this service's routes and get their requests; move that one to Via first, in an update of its own",
			check.Quote(rival.URN.Name()), rival.Priority)
	})
}

// on returns the deployed rules of a listener, and the priorities that a new rule of it cannot have.
func (p *Priorities) on(listener string) (rules []storedRule, taken map[int]bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken = maps.Clone(p.given)
	for _, rule := range p.deployed {
		if listener != "" && rule.Listener == listener {
			rules, taken[rule.Priority] = append(rules, rule), true
		}
	}
	return rules, taken
}
