package stacktest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftless-go/driftless/stacktest/internal/plan"
)

const dataLoss = "Data loss"

// A risk is a step that a reviewer should look at, with all that is wrong with it.
type risk struct {
	Change
	// kind is the worst of that.
	kind  string
	notes []string
}

func (r risk) String() string {
	return strings.Join(append([]string{r.Change.String()}, r.notes...), "\n    ")
}

// risks returns each risky step once, the worst first, and then the other steps.
func (p *Plan) risks() (risks []risk, others []Change) {
	type step struct {
		urn string
		op  plan.Op
	}
	at := map[step]int{}
	add := func(kind string, c Change, notes ...string) {
		i, listed := at[step{c.URN, c.op}]
		if !listed {
			i, risks = len(risks), append(risks, risk{Change: c, kind: kind})
		}
		at[step{c.URN, c.op}], risks[i].notes = i, append(risks[i].notes, notes...)
	}
	addProblems := func(kind string, problems []Problem) {
		for _, problem := range problems {
			add(kind, problem.Change, problem.Reason, "fix: "+problem.Remedy)
		}
	}
	addProblems(dataLoss, p.Losses)
	addProblems("Possible data loss", p.PossibleLosses)
	addProblems("Refused by the engine or by AWS", p.Refusals)
	for _, c := range p.Collisions {
		add("Collisions", c.Change, c.reason(), "fix: "+c.remedy)
	}
	for _, list := range []struct {
		kind  string
		steps []Change
	}{{"Replacements", p.Replaces}, {"Deletes", p.Deletes}, {"Effect unknown", p.Unknown}} {
		for _, c := range list.steps {
			add(list.kind, c)
		}
	}
	return risks, slices.DeleteFunc(p.steps(), func(c Change) bool { _, listed := at[step{c.URN, c.op}]; return listed })
}

// summary counts the steps.
func (p *Plan) summary() string {
	var counts []string
	for i, steps := range [][]Change{p.Creates, p.Imports, p.Updates, p.Replaces, p.Deletes, p.Unknown} {
		if len(steps) > 0 {
			counts = append(counts, fmt.Sprint(len(steps), [...]string{" to create", " to import", " to update", " to replace", " to delete", " of unknown effect"}[i]))
		}
	}
	if counts == nil {
		return "no steps"
	}
	return strings.Join(counts, ", ")
}
