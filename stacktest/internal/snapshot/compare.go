package snapshot

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/reach"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// Changes says how a stack differs from a file.
type Changes struct {
	// Plan is the update from the one to the other, as far as the file tells it.
	*plan.Plan
	// Others holds the renames, and the components and providers that come or go.
	Others []plan.Step
	// Exposed holds what the internet can newly reach.
	Exposed []reach.Connection
	// IsFormat1 marks a file that does not tell exposures, retention or protection.
	IsFormat1 bool
}

// A comparison puts the file's resources and the stack's in one form, and gives them to the planner.
type comparison struct {
	writer
	*file
	planner *plan.Planner
	matches map[string]*state.Resource // the file's resource, by the URN of the stack's
	steps   map[string]*plan.Step
	// scopes holds a provider's scope for each region, since the file has only regions.
	scopes     map[string]string
	anyRenamed bool
}

// Since plans the stack against the text of a snapshot. An error starts with the line number.
func (s Stack) Since(text string) (*Changes, error) {
	f, err := parse(text, s.Settings.Names)
	if err != nil {
		return nil, err
	}
	c := &comparison{writer: s.newWriter(), file: f, matches: map[string]*state.Resource{}, steps: map[string]*plan.Step{}, scopes: map[string]string{}}
	renamed := c.match()
	before := slices.SortedFunc(maps.Values(f.resources), state.ByURN)
	for _, old := range before {
		region := cmp.Or(property.Text(old.Inputs, regionKey), state.DefaultRegion)
		old.Target, old.Creation = &state.Target{Region: region, Scope: c.scopes[region]}, &state.Creation{URN: old.URN}
		old.ID, old.Outputs = reference(old.Type, old.Name, "id"), old.Inputs
	}
	c.planner = plan.New(plan.Config{
		Names: s.Settings.Names, Behaviours: s.Settings.Behaviours, Before: before, Redactor: c.secrets,
		Managing: func(string, string) *state.Resource { return nil },
	})
	changes := &Changes{IsFormat1: f.isFormat1}
	for _, r := range s.recorded() {
		if step := c.decide(r); step.Old == nil && !r.IsManaged() {
			changes.Others = append(changes.Others, plan.Step{Resource: r, Op: plan.Create})
		} else if step.Op == plan.Same && step.Old.URN != r.URN {
			changes.Others = append(changes.Others, plan.Step{Resource: r, Op: plan.Update, Old: step.Old})
		}
	}
	for _, old := range before {
		if !old.IsManaged() && renamed[old.URN] == "" {
			changes.Others = append(changes.Others, plan.Step{Resource: old, Op: plan.Delete})
		}
	}
	changes.Plan = c.planner.Finish(true, nil)
	changes.Steps = slices.DeleteFunc(slices.Clone(changes.Steps), func(step plan.Step) bool {
		return step.Op == plan.Delete && slices.ContainsFunc(changes.Steps, func(other plan.Step) bool { return succeeds(other, step.URN) })
	})
	// Secrets all look the same here.
	changes.Collisions = slices.DeleteFunc(changes.Collisions, func(p plan.Problem) bool { return strings.Contains(p.Over, property.Masked) })
	if !f.isFormat1 {
		changes.Exposed = reach.Added(s.Exposed, f.exposed, renamed)
	}
	return changes, nil
}

// match finds each resource in the file: under its URN, or else under an alias. It returns the present URNs by the file's.
func (c *comparison) match() map[string]string {
	present := map[string]string{}
	for _, byAlias := range []bool{false, true} {
		for _, r := range c.recorded() {
			if r.IsAWS() && (r.Provider == "" || c.scopes[r.Target.Region] == "") {
				c.scopes[r.Target.Region] = r.Target.Scope
			}
			urns := []string{r.URN}
			if byAlias {
				urns = r.Aliases
			}
			for _, urn := range urns {
				if old := c.resources[urn]; old != nil && present[urn] == "" && c.matches[r.URN] == nil {
					c.matches[r.URN], c.formerNames[r.URN], present[urn] = old, old.Name, r.URN
					c.anyRenamed = c.anyRenamed || byAlias
				}
			}
		}
	}
	return present
}

// decide returns the step of a resource. It first decides those that it depends on, so that replacements cascade.
func (c *comparison) decide(r *state.Resource) *plan.Step {
	if step := c.steps[r.URN]; step != nil {
		return step
	}
	for _, urn := range r.DependsOn {
		if source := c.Find(urn); source != nil && !source.External {
			c.decide(source)
		}
	}
	now, old, options := c.written(r), c.matches[r.URN], &pulumirpc.TransformResourceOptions{}
	if r.DeleteBeforeReplace {
		options.DeleteBeforeReplace = &r.DeleteBeforeReplace
	}
	var causes []state.Field
	if old != nil {
		options.Aliases = []*pulumirpc.Alias{{Alias: &pulumirpc.Alias_Urn{Urn: old.URN}}}
		causes, now.ImportID = c.takeCauses(old, r), ""
		c.complete(old, now, r)
	}
	step := c.planner.Decide(now, options)
	step.Fields = append(step.Fields, causes...)
	switch {
	case isRotation(step):
		step.Op = plan.Update
	case step.Replaces():
		step.Op, c.replaced[r.URN] = plan.Replace, true
	case slices.ContainsFunc(causes, func(f state.Field) bool { return f.Path == providerKey || f.Path == plan.AccountPath }):
		step.Op = plan.Uncertain
	case step.Op == plan.Same && len(causes) > 0:
		step.Op = plan.Update
	}
	now.ID, now.Outputs = reference(r.Type, r.Name+" (replaced)", "id"), now.Inputs
	if old == nil || step.Op != plan.Replace {
		now.ID = reference(r.Type, cmp.Or(c.formerNames[r.URN], r.Name), "id")
	}
	if old != nil && step.Op != plan.Replace {
		now.Creation = old.Creation
	}
	_ = c.planner.Record(step) // Its errors are for duplicates, of which a match has none.
	c.steps[r.URN] = step
	return step
}

// databasePassword matches the URN of a password that a database component generates, and in it all but its version.
var databasePassword = regexp.MustCompile(`^(.*::.*driftless:rds:\w+\$random:index/randomPassword:RandomPassword::.*-password)(-\d+)?$`)

// succeeds reports whether a step creates another version of a database's password.
func succeeds(s plan.Step, oldURN string) bool {
	if s.Op != plan.Create || s.Type != passwordType {
		return false
	}
	was, is := databasePassword.FindStringSubmatch(oldURN), databasePassword.FindStringSubmatch(s.URN)
	return was != nil && is != nil && was[1] == is[1]
}

const passwordType = "random:index/randomPassword:RandomPassword"

// isRotation reports whether a step makes a new password only because its keepers ask for one.
func isRotation(s *plan.Step) bool {
	return s.Op == plan.Replace && s.Type == passwordType &&
		!slices.ContainsFunc(s.Fields, func(f state.Field) bool { return !strings.HasPrefix(f.Path, "keepers") })
}

// written returns a resource with its inputs as a file would have them, and without what a file cannot compare.
func (c *comparison) written(r *state.Resource) *state.Resource {
	now := *r
	now.Inputs, now.Target = resource.PropertyMap{}, &state.Target{Region: r.Target.Region, Scope: r.Target.Scope}
	now.Parent, now.Provider, now.Trigger = "", "", resource.PropertyValue{}
	for key, value := range r.Inputs {
		if r.IsManaged() && !value.IsNull() {
			now.Inputs[key] = c.input(r, key)
		}
	}
	return &now
}

// takeCauses compares the causes of a replacement that are not inputs, and takes them out of old's.
func (c *comparison) takeCauses(old, r *state.Resource) (fields []state.Field) {
	current := c.causes(r)
	if c.isFormat1 || !c.dependsOnSettings(r) {
		old.Inputs[providerKey] = current[providerKey]
	}
	if was, is := property.Text(old.Inputs, plan.AccountPath), property.Text(current, plan.AccountPath); was != is && !c.isFormat1 {
		fields = append(fields, plan.AccountChange(was, is))
	}
	delete(old.Inputs, plan.AccountPath)
	revealed := c.revealing().causes(r)
	for _, key := range []resource.PropertyKey{regionKey, triggerKey, importKey, providerKey} {
		if was, is := old.Inputs[key], current[key]; !isSame(was, is, revealed[key]) {
			fields = append(fields, state.Field{
				Path: string(key), Old: property.Render(property.Plain(was)), New: property.Render(property.Plain(is)),
				Replaces: key == regionKey || key != providerKey && !was.IsNull() && !is.IsNull(), // a trigger or an import may come and go
			})
		}
		delete(old.Inputs, key)
	}
	return fields
}

// complete gives old what the file does not hold, taking it to be as it is now.
func (c *comparison) complete(old, now, r *state.Resource) {
	if old.Target.Region == now.Target.Region {
		old.Target = now.Target
	} else {
		old.Target = &state.Target{Region: now.Target.Region, Scope: old.Target.Scope} // takeCauses reports the region
	}
	old.Sources = map[string][]string{}
	for key, urns := range r.Sources {
		for _, urn := range urns {
			if source := c.matches[urn]; source != nil {
				old.Sources[key] = append(old.Sources[key], source.URN)
			}
		}
	}
	b, recorded := c.Settings.Behaviours.Of(r.Type), c.recordedInputs(r)
	wasDescribed := !b.Recent || len(old.Inputs) > 0
	for key, value := range now.Inputs {
		if c.isFormat1 {
			recorded[key] = wasDescribed && c.mayReplace(r, key) && !c.isSameInFormat1(old, now, r, key)
		}
		if _, has := old.Inputs[key]; !recorded[key] && (!has || c.isFormat1) {
			old.Inputs[key] = value
		} else if was := old.Inputs[key]; has && !was.DeepEquals(value) && isSame(was, value, c.revealing().input(r, key)) {
			old.Inputs[key] = value
		}
	}
	if c.isFormat1 {
		delete(old.Inputs, noneKey)
	}
	// A renamed resource keeps its generated name, which the mocks here have made anew. A family of
	// revisions that is derived from one cannot be compared.
	for _, urn := range r.Sources[b.RevisionOf] {
		if former, matched := c.formerNames[urn]; matched && former != resource.URN(urn).Name() {
			now.Inputs[resource.PropertyKey(b.RevisionOf)] = old.Inputs[resource.PropertyKey(b.RevisionOf)]
		}
	}
}

func (c *comparison) revealing() writer {
	w := c.writer
	w.reveals = true
	return w
}

// isSame reports whether each part of a file's value equals the present one, as that is written or as
// it would be if it were no secret. Making a value secret changes nothing in the cloud.
func isSame(was, written, revealed resource.PropertyValue) bool {
	switch {
	case was.DeepEquals(written) || was.DeepEquals(revealed):
		return true
	case was.IsObject() && written.IsObject() && revealed.IsObject():
		return !slices.ContainsFunc(property.Keys(was.ObjectValue(), written.ObjectValue()), func(key resource.PropertyKey) bool {
			return !isSame(was.ObjectValue()[key], written.ObjectValue()[key], revealed.ObjectValue()[key])
		})
	case was.IsArray() && written.IsArray() && revealed.IsArray() && len(was.ArrayValue()) == len(written.ArrayValue()):
		for i, element := range was.ArrayValue() {
			if !isSame(element, written.ArrayValue()[i], revealed.ArrayValue()[i]) {
				return false
			}
		}
		return true
	}
	return false
}

// isSameInFormat1 judges an input that comes through another resource's input, for which format 1 has
// the mocks' own value. That changes with a rename, and so says nothing after one.
func (c *comparison) isSameInFormat1(old, now, r *state.Resource, key resource.PropertyKey) bool {
	direct := c.writer
	direct.directOnly = true
	literal := direct.input(r, key)
	return literal.DeepEquals(old.Inputs[key]) || c.anyRenamed && !literal.DeepEquals(now.Inputs[key])
}
