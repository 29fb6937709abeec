package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/driftless-go/driftless/stacktest/internal/behaviour"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A Plan is the whole update. stacktest.Plan documents its parts.
type Plan struct {
	Steps                                        []Step // on managed resources, and none of them Same
	Collisions, Losses, PossibleLosses, Refusals []Problem
	Owners                                       Owners // after the update
}

// A Problem is a step that does harm or cannot be taken. Only a collision has With and Over.
type Problem struct {
	Step
	Reason, Remedy, With, Over string
}

// An outgoing is old state that is deleted, replaced or updated.
type outgoing struct {
	old  *state.Resource
	step Step
	// goneBy is the step that includes the removal. It is nil if that waits until the end of the update.
	goneBy *Step
	lost   bool
}

func (o *outgoing) callsDelete() bool { return o.step.Op != Update && !o.step.Retained }

// A builder turns the steps of a finished run into a Plan.
type builder struct {
	*Planner
	Plan
	outgoing []*outgoing
	imported map[[2]string]*Step // by type and ID
}

// Resources returns the state after the run, sorted by URN. Unless the program finished, that
// includes the old state that it never reached.
func (p *Planner) Resources(finished bool) (all []*state.Resource) {
	for _, s := range p.steps {
		all = append(all, s.Resource)
	}
	for _, old := range p.Before {
		if !finished && p.successors[old.URN] == nil {
			all = append(all, old)
		}
	}
	slices.SortFunc(all, state.ByURN)
	return all
}

// Finish returns the plan. The engine deletes nothing unless the program finished. owners is what
// the plan of the previous update left, or nil.
func (p *Planner) Finish(finished bool, owners Owners) *Plan {
	b := &builder{Planner: p, imported: map[[2]string]*Step{}}
	for _, urn := range slices.Sorted(maps.Keys(p.steps)) {
		b.addStep(p.steps[urn])
	}
	for _, old := range p.Before {
		if finished && p.successors[old.URN] == nil {
			b.addDelete(old)
		}
	}
	b.findCollisions(owners)
	for _, o := range b.outgoing {
		b.findLoss(o)
	}
	return &b.Plan
}

func (b *builder) addStep(s *Step) {
	// An import or a read of another object displaces the one that the URN had.
	if s.Old != nil && s.Old.IsManaged() && (s.Op == Import || s.Op == Read && s.Old.ID != s.ID || !s.Custom && !s.Remote) {
		b.addOutgoing(s.Old, Step{Resource: s.Old, Op: Delete}, nil)
	}
	switch {
	case !s.IsManaged():
	case s.Op == Same:
		b.addLoss(*s)
	case s.Op == Uncertain, s.Op == Create:
		b.addLoss(*s)
		b.Steps = append(b.Steps, *s)
	case s.Op == Update:
		if b.addOutgoing(s.Old, *s, s); behaviour.ShrinksVolume(s.Old, s.Resource) {
			b.refuse(*s, "AWS cannot make a volume smaller", "restore the old size, or copy the files to a second, smaller volume")
		}
	case s.Op == Replace:
		b.addReplacement(s)
	case s.Op == Import:
		b.imported[[2]string{s.Type, s.ID}] = s
		if s.Replaces() {
			b.refuse(*s, "the live object differs in a way that needs a replacement", "declare it as it is")
		}
		fallthrough
	default:
		b.Steps = append(b.Steps, *s)
	}
}

func (b *builder) addReplacement(s *Step) {
	var goneBy *Step
	if s.DeleteFirst {
		goneBy = s
	}
	listed := b.addOutgoing(s.Old, *s, goneBy)
	if root, _ := b.deletedEarlyBy(s.Old); s.Old.Protect && (s.Protect || root != nil) {
		b.refuse(listed, "it is protected, so the engine refuses to replace it",
			"restore the old value; to replace it on purpose, "+s.Unprotect())
	} else if s.ImportID != "" {
		b.refuse(listed, "the engine does not replace a resource that has pulumi.Import", "remove the Import option")
	}
}

func (b *builder) addDelete(old *state.Resource) {
	s := Step{Resource: old, Op: Delete}
	if old.IsManaged() {
		root, _ := b.deletedEarlyBy(old)
		s = b.addOutgoing(old, s, root)
	}
	if old.Protect {
		b.refuse(s, "it is protected, so the engine refuses to delete it",
			"if it was renamed, add naming.Formerly or an alias; to delete it on purpose, "+s.Unprotect())
	}
}

// addOutgoing lists a step that ends or changes old state, and returns it as listed.
func (b *builder) addOutgoing(old *state.Resource, s Step, goneBy *Step) Step {
	owner := b.successors[old.DeletedWith]
	s.Retained = s.Op != Update && (old.RetainOnDelete || old.DeletedWith != "" && (owner == nil || owner.Op == Replace))
	b.Steps, b.outgoing = append(b.Steps, s), append(b.outgoing, &outgoing{old: old, step: s, goneBy: goneBy})
	return s
}

func (b *builder) refuse(s Step, reason, remedy string) {
	b.Refusals = append(b.Refusals, Problem{Step: s, Reason: reason, Remedy: remedy})
}

func (b *builder) findLoss(o *outgoing) {
	if !o.old.RetainOnDelete {
		b.loseIfImported(o, b.imported[[2]string{o.old.Type, o.old.ID}])
	}
	if !o.lost {
		b.addLoss(o.step)
	}
}

func (b *builder) addLoss(s Step) {
	switch loss := cmp.Or(s.Loss(b.Behaviours), b.expiryLoss(s)); {
	case loss.Doubtful:
		b.PossibleLosses = append(b.PossibleLosses, Problem{Step: s, Reason: loss.Reason, Remedy: loss.Remedy})
	case loss.Reason != "":
		b.Losses = append(b.Losses, Problem{Step: s, Reason: loss.Reason, Remedy: loss.Remedy})
	}
}

func (b *builder) loseIfImported(o *outgoing, importer *Step) {
	if o != nil && importer != nil && o.callsDelete() && !o.lost {
		o.lost, b.Losses = true, append(b.Losses, Problem{
			Step:   o.step,
			Reason: fmt.Sprintf("this deletes the live object that %s imports", state.Label(importer.URN)),
			Remedy: "use an alias in place of the import, or deploy pulumi.RetainOnDelete(true) on the old resource first",
		})
	}
}
