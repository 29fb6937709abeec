// Package plan decides what the engine would do with each registration, and finds what the update
// as a whole would collide with, destroy or be refused.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/driftless-go/driftless/stacktest/internal/behaviour"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// An Op is what the engine does with a resource.
type Op int

// The operations.
const (
	Create Op = iota
	Same
	Update
	Replace
	Import
	Read      // of an external resource
	Uncertain // an update or a replacement, where the effect of an input is unknown
	Delete
)

// A Step is the engine's decision on one resource.
type Step struct {
	*state.Resource
	Op Op
	// Old is the state that the resource's URN or one of its aliases matched. Live is the resource
	// whose cloud object this one goes on with. Either may be nil.
	Old, Live             *state.Resource
	Fields                []state.Field
	DeleteFirst, Retained bool
}

// Replaces reports whether a field forces a replacement.
func (s *Step) Replaces() bool {
	return slices.ContainsFunc(s.Fields, func(f state.Field) bool { return f.Replaces })
}

func (s *Step) replacedBy(cause, from, to string) {
	s.Fields = append(s.Fields, state.Field{Path: cause, Old: from, New: to, Replaces: true})
}

// Config is what a [Planner] works from.
type Config struct {
	state.Names
	Behaviours behaviour.Table
	// Before is the state that the run starts from, sorted by URN, and Managing finds in it.
	Before   []*state.Resource
	Managing func(typeToken, id string) *state.Resource
	// Redactor masks secrets in what is reported.
	Redactor *strings.Replacer
}

// A Planner follows one run. Several goroutines may use it until [Planner.Finish].
type Planner struct {
	Config
	old map[string]*state.Resource // by URN

	mu              sync.RWMutex
	steps           map[string]*Step // by URN
	successors      map[string]*Step // by the old URN that they matched
	anyDeletedFirst bool
}

// New returns a planner that has seen no registration.
func New(c Config) *Planner {
	n := len(c.Before)
	p := &Planner{Config: c, old: make(map[string]*state.Resource, n), steps: make(map[string]*Step, n), successors: make(map[string]*Step, n)}
	for _, r := range c.Before {
		p.old[r.URN] = r
	}
	return p
}

// Registered returns the recorded step with the given URN, or nil.
func (p *Planner) Registered(urn string) *Step {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.steps[urn]
}

// Record adds a step whose resource is complete. It returns the engine's error for a duplicate.
func (p *Planner) Record(s *Step) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.steps[s.URN] != nil {
		return fmt.Errorf("duplicate resource URN '%s'; try giving it a unique name", s.URN)
	}
	if s.Old != nil {
		if other := p.successors[s.Old.URN]; other != nil {
			return fmt.Errorf("duplicate resource alias: '%s' and '%s' both claim the state of '%s'", min(s.URN, other.URN), max(s.URN, other.URN), s.Old.URN)
		}
		p.successors[s.Old.URN] = s
	}
	p.steps[s.URN], p.anyDeletedFirst = s, p.anyDeletedFirst || s.DeleteFirst
	return nil
}

// Decide follows the engine's step generator for one registration. It sets r's aliases, and puts the
// old values into the inputs whose changes are ignored.
func (p *Planner) Decide(r *state.Resource, options *pulumirpc.TransformResourceOptions) *Step {
	p.mu.RLock()
	defer p.mu.RUnlock()
	old := p.aligned(p.match(r, options.GetAliases()), r)
	s := &Step{Resource: r, Old: old}
	switch {
	case r.Remote && old != nil && !old.Custom:
		s = p.compareRemote(old, r, options)
	case r.Remote:
	case !r.Custom:
		s.Op = Same
	case r.External:
		s.Op, s.Live = Read, p.Managing(r.Type, r.ID)
		if s.Live == nil && old != nil && old.External && old.ID == r.ID {
			s.Live = old
		}
	case r.ImportID != "" && (old == nil || old.External || cmp.Or(old.ImportID, old.ID) != r.ImportID):
		if s.Op, s.Live = Import, p.Managing(r.Type, r.ImportID); s.Live != nil {
			s.Fields = p.compare(s.Live, r, options).Fields
		}
	case old != nil && !old.External && old.Custom:
		s = p.compare(old, r, options)
	}
	for i, f := range s.Fields {
		s.Fields[i].Old, s.Fields[i].New = p.Redactor.Replace(f.Old), p.Redactor.Replace(f.New)
	}
	return s
}

// match sets r's aliases and finds its old state: under its URN, or else under the first alias that has any.
func (p *Planner) match(r *state.Resource, aliases []*pulumirpc.Alias) *state.Resource {
	r.Aliases = p.Aliases(r, aliases, func(urn string) []string {
		if other := p.steps[urn]; other != nil {
			return other.Aliases
		}
		return nil
	})
	if old := p.old[r.URN]; old != nil || len(p.old) == 0 {
		return old
	}
	// Only the alias that a parent has matched is handed down.
	for _, urn := range p.Aliases(r, aliases, func(urn string) []string {
		if other := p.steps[urn]; other != nil && other.Old != nil && other.Old.URN != urn {
			return []string{other.Old.URN}
		}
		return nil
	}) {
		if old := p.old[urn]; old != nil {
			return old
		}
	}
	return nil
}

func (p *Planner) compare(old, r *state.Resource, options *pulumirpc.TransformResourceOptions) *Step {
	b, declared := p.Behaviours.Of(r.Type), r.Inputs
	r.Inputs = behaviour.IgnoreChanges(old, r)
	fields, uncertain := b.Judge(old, r)
	s := &Step{Resource: r, Op: Same, Old: old, Live: old, Fields: fields}
	if old.Unfinished != nil {
		s.Fields = append(s.Fields, *old.Unfinished)
	}
	if b.Unknown && !r.IsAWS() && p.changesProvider(old, r) {
		s.Fields = append(s.Fields, state.Field{Path: "(provider)", Old: "its settings", New: "other settings"})
	}
	// An export may hold a secret setting encrypted, and then it is taken as unchanged.
	if was, is := old.Target, r.Target; was.Account != is.Account && r.IsAWS() && (!old.Loaded || !was.SecretAccount) {
		s.Fields, uncertain = append(s.Fields, AccountChange(was.ShownAccount(), is.ShownAccount())), true
	}
	if len(s.Fields) > 0 {
		s.Op = Update
		if (uncertain || b.Unknown) && !r.IsProvider() {
			s.Op = Uncertain
		}
	}

	// The provider has a say on the order only if the replacement is its own idea.
	own := s.Fields
	p.addOtherCauses(s, options.GetReplaceWith())
	providerDeletesFirst := len(s.Fields) == len(own) && b.DeletesFirst(declared, own)
	if root, key := p.deletedEarlyBy(old); root != nil {
		if s.DeleteFirst = true; !s.Replaces() {
			s.replacedBy(key, state.Label(root.URN), "its replacement")
		}
	}
	if s.Replaces() {
		// The engine makes a replacement from the program's inputs, ignored ones too.
		s.Op, s.Live, r.Inputs = Replace, nil, declared
		s.DeleteFirst = s.DeleteFirst || *cmp.Or(options.DeleteBeforeReplace, &providerDeletesFirst)
	}
	return s
}

// AccountPath is the field of a resource whose provider may now be for another account. The engine
// takes no step for that, and leaves the object behind in the old account.
const AccountPath = "(provider account)"

// AccountChange describes such a change.
func AccountChange(was, is string) state.Field {
	const ambient = "the environment's"
	return state.Field{Path: AccountPath, Old: cmp.Or(was, ambient), New: cmp.Or(is, ambient)}
}

// compareRemote judges a component whose children mocks cannot see.
func (p *Planner) compareRemote(old, r *state.Resource, options *pulumirpc.TransformResourceOptions) *Step {
	// Older engines store no inputs of a component, and so leave nothing to compare.
	if !old.Remote && len(old.Inputs) == 0 {
		return &Step{Resource: r, Op: Same, Old: old, Live: old}
	}
	return p.compare(old, r, options)
}

// KeepRemoteChildren records as unchanged what a loaded state holds below the remote components that
// the program still has. Call it once the program has ended.
func (p *Planner) KeepRemoteChildren() {
	for _, old := range p.Before {
		if p.successors[old.URN] != nil || p.steps[old.URN] != nil {
			continue
		}
		above := p.old[old.Parent]
		for above != nil && (p.successors[above.URN] == nil || p.successors[above.URN].OfRemote) {
			above = p.old[above.Parent]
		}
		// Below a component that was registered on mocks, the other children are the program's own.
		if above != nil && p.successors[above.URN].Remote && (old.OfRemote || !above.Remote) {
			kept := *old
			kept.OfRemote = true
			s := &Step{Resource: &kept, Op: Same, Old: old, Live: old}
			p.steps[old.URN], p.successors[old.URN] = s, s
		}
	}
}

// changesProvider reports whether r has another explicit provider than it had, or one with other
// settings. Only of AWS's is it known which of them replace.
func (p *Planner) changesProvider(old, r *state.Resource) bool {
	if provider := p.steps[r.Provider]; provider != nil {
		return provider.Op != Same || provider.Old == nil || provider.Old.URN != old.Provider
	}
	return old.Provider != r.Provider
}

// addOtherCauses adds the reasons for a replacement that are not inputs.
func (p *Planner) addOtherCauses(s *Step, replaceWith []string) {
	byInput := slices.ContainsFunc(s.Fields, func(f state.Field) bool { return f.Path == "region" })
	if was, is := s.Old.Region(), s.Region(); was != is && s.IsAWS() && !byInput {
		s.replacedBy("(provider region)", property.Render(was), property.Render(is))
	}
	for _, urn := range append(slices.Clip(replaceWith), s.DeletedWith) {
		if other := p.steps[urn]; other != nil && other.Op == Replace {
			s.replacedBy("(replaced with)", state.Label(urn), "its replacement")
		}
	}
	was, is := property.Render(property.Plain(s.Old.Trigger)), property.Render(property.Plain(s.Trigger))
	if !s.Old.Trigger.IsNull() && !s.Trigger.IsNull() && was != is {
		if s.Old.Trigger.ContainsSecrets() || s.Trigger.ContainsSecrets() {
			was, is = property.Masked, property.Masked
		}
		s.replacedBy("(replacement trigger)", was, is)
	}
}

// deletedEarlyBy finds a replacement that starts with the delete and takes old with it, because old
// has an input from it that forces replacement. It also returns that input.
func (p *Planner) deletedEarlyBy(old *state.Resource) (*Step, string) {
	if !p.anyDeletedFirst {
		return nil, ""
	}
	if root := p.successors[old.DeletedWith]; root != nil && root.DeleteFirst {
		return root, "(deleted with)"
	}
	for _, key := range old.Inputs.StableKeys() {
		for _, urn := range old.Sources[string(key)] {
			if root := p.successors[urn]; root != nil && root.DeleteFirst && p.Behaviours.Of(old.Type).MayReplaceWhenUnknown(old, key) {
				return root, string(key)
			}
		}
	}
	return nil, ""
}
