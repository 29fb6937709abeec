package stacktest

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A Plan is what an update would do. Its steps are sorted by URN and are about
// cloud resources only: components, providers and reads are left out.
type Plan struct {
	// Creates, Updates, Replaces and Deletes hold the steps of those names.
	Creates, Updates, Replaces, Deletes []Change
	// Imports holds the resources that pulumi.Import brings into the stack.
	Imports []Change
	// Unknown holds changes whose effect stacktest does not know: those of another provider's types
	// or of their explicit provider, of remote components and of a few AWS inputs. Each is an update
	// or a replacement; see [ReplacedBy]. It also holds each AWS resource whose provider gets another
	// profile, or a role of another account.
	Unknown []Change

	// Collisions holds the steps that meet something still live in AWS.
	Collisions []Collision
	// Losses holds the steps that destroy data or keys, shorten their retention or lift their
	// protection, or delete an object that the same update imports.
	Losses []Problem
	// PossibleLosses holds the steps that may do so: their effect is unknown, or whether their type
	// holds data. See [HoldsData].
	PossibleLosses []Problem
	// Refusals holds the steps that the engine or AWS refuses, such as deleting a protected
	// resource, replacing an imported one or shrinking a volume.
	Refusals []Problem

	// Before and After are the stack on either side, had every step gone
	// through. Continue a history of edits with After.Edit.
	Before, After *Stack
}

// A Change is one step of a [Plan].
type Change struct {
	// URN, Type and Name identify the resource.
	URN, Type, Name string
	// OldURN is the URN that it had, if an alias renames it.
	OldURN string
	// Fields holds the inputs that differ.
	Fields []Field
	// DeleteFirst is true for a replacement that starts with the delete.
	DeleteFirst bool
	// Retained is true if the old object is not deleted in the cloud, by
	// pulumi.RetainOnDelete or pulumi.DeletedWith.
	Retained bool

	op plan.Op
}

// A Field is one input that differs.
type Field struct {
	// Path is a property path such as "tags.Name", or in parentheses a cause
	// that is no input, such as "(provider region)".
	Path string
	// Old and New are JSON, "(none)", "[unknown]" or "[secret]".
	Old, New string
	// Replaces is true if this difference forces a replacement.
	Replaces bool
}

// A Problem is a step that does harm or cannot be taken.
type Problem struct {
	// Change is the step.
	Change
	// Reason says what is wrong, and Remedy what to do.
	Reason, Remedy string
}

// String describes the step, the reason and the remedy.
func (p Problem) String() string {
	return fmt.Sprintf("%v\n    %s\n    fix: %s", p.Change, p.Reason, p.Remedy)
}

// A Collision is a create or an update that meets something still live in AWS.
// The engine deletes what a program has dropped only after all creates, so the
// same rule or route under a new logical name collides with its old self.
type Collision struct {
	// Change is the step that collides.
	Change
	// With is the URN of the resource that is in the way.
	With string
	// Over says what both want, such as "route 0.0.0.0/0 of rtb-0123".
	Over string

	consequence, remedy string
}

// String describes the collision, its consequence and the remedy.
func (c Collision) String() string {
	return Problem{c.Change, c.reason(), c.remedy}.String()
}

func (c Collision) reason() string {
	return fmt.Sprintf("collides with %s over %s: %s", state.Label(c.With), c.Over, c.consequence)
}

func newPlan(from *plan.Plan, before, after *Stack) *Plan {
	p := &Plan{Losses: newProblems(from.Losses), PossibleLosses: newProblems(from.PossibleLosses), Refusals: newProblems(from.Refusals), Before: before, After: after}
	lists := map[plan.Op]*[]Change{
		plan.Create: &p.Creates, plan.Update: &p.Updates, plan.Replace: &p.Replaces,
		plan.Delete: &p.Deletes, plan.Import: &p.Imports, plan.Uncertain: &p.Unknown,
	}
	for _, s := range from.Steps {
		*lists[s.Op] = append(*lists[s.Op], newChange(s))
	}
	for _, c := range from.Collisions {
		p.Collisions = append(p.Collisions, Collision{newChange(c.Step), c.With, c.Over, c.Reason, c.Remedy})
	}
	return p
}

func newProblems(from []plan.Problem) (problems []Problem) {
	for _, p := range from {
		problems = append(problems, Problem{newChange(p.Step), p.Reason, p.Remedy})
	}
	return problems
}

func newChange(s plan.Step) Change {
	c := Change{URN: s.URN, Type: s.Type, Name: s.Name, DeleteFirst: s.DeleteFirst, Retained: s.Retained, op: s.Op}
	if s.Old != nil && s.Old.URN != s.URN {
		c.OldURN = s.Old.URN
	}
	for _, f := range s.Fields {
		c.Fields = append(c.Fields, Field(f))
	}
	return c
}

var headings = map[plan.Op]string{
	plan.Create:    "+ create",
	plan.Same:      "~ new options for",
	plan.Update:    "~ update",
	plan.Replace:   "+- replace",
	plan.Import:    "= import",
	plan.Uncertain: "? changed, effect unknown:",
	plan.Delete:    "- delete",
}

// String describes the step as a preview would.
func (c Change) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "%s %s %q", headings[c.op], c.Type, c.Name)
	if c.OldURN != "" {
		fmt.Fprintf(&s, " (was %q)", resource.URN(c.OldURN).Name())
	}
	if c.DeleteFirst {
		s.WriteString(" (deleted first)")
	}
	if c.Retained {
		s.WriteString(" (retained)")
	}
	for _, f := range c.Fields {
		fmt.Fprintf(&s, "\n    %s: %s => %s", f.Path, f.Old, f.New)
		if f.Replaces {
			s.WriteString(" (forces replacement)")
		}
	}
	return s.String()
}

// String lists the steps, then what is wrong with them.
func (p *Plan) String() string {
	lines := append(texts(p.steps()), p.problems()...)
	if len(lines) == 0 {
		return "no changes"
	}
	return strings.Join(lines, "\n")
}

func texts[T fmt.Stringer](items []T) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = item.String()
	}
	return lines
}
