package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/mock"
	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// mayReplace reports whether a change of the input may replace r. Of a type that has revisions, only
// the input that says of what counts.
func (s Stack) mayReplace(r *state.Resource, key resource.PropertyKey) bool {
	b := s.Settings.Behaviours.Of(r.Type)
	if b.RevisionOf != "" {
		return string(key) == b.RevisionOf
	}
	return b.MayReplace(string(key)) || slices.ContainsFunc(r.ReplaceOnChanges, func(text string) bool {
		path, err := resource.ParsePropertyPath(text)
		return err == nil && len(path) > 0 && (path[0] == string(key) || path[0] == "*")
	})
}

// alwaysRecords reports whether a snapshot has the input whenever it is set.
func (s Stack) alwaysRecords(r *state.Resource, key resource.PropertyKey) bool {
	return s.mayReplace(r, key) || s.Settings.Behaviours.Of(r.Type).Unknown || s.Settings.Behaviours.GuardsData(r.Type, string(key))
}

// recordedInputs returns those of r's inputs that can replace it, guard its data or make it collide.
func (s Stack) recordedInputs(r *state.Resource) map[resource.PropertyKey]bool {
	recorded := map[resource.PropertyKey]bool{}
	if !r.IsManaged() {
		return recorded
	}
	keys := s.Settings.Behaviours.Keys(r)
	makesKeys := func(input resource.PropertyKey) bool {
		probe := *r
		probe.Inputs, probe.Outputs = r.Inputs.Copy(), r.Outputs.Copy()
		delete(probe.Inputs, input)
		delete(probe.Outputs, input)
		return !slices.Equal(keys, s.Settings.Behaviours.Keys(&probe))
	}
	for key, value := range r.Inputs {
		if !value.IsNull() && (s.alwaysRecords(r, key) || len(keys) > 0 && makesKeys(key)) {
			recorded[key] = true
		}
	}
	return recorded
}

// A writer gives values the form that they have in a file. Secrets are masked, and what the mocks have
// generated becomes a reference such as ${Vpc main id}, which does not depend on how they generate it.
type writer struct {
	Stack
	secrets *strings.Replacer
	// formerNames holds the names that the file has for resources, and replaced those whose outputs will be new. Both are by URN.
	formerNames map[string]string
	replaced    map[string]bool
	// directOnly leaves a value as it is if it comes through another resource's input, as format 1 does.
	directOnly bool
	// reveals writes values as if none were secret. Those are only compared, and never printed.
	reveals bool
}

func (s Stack) newWriter() writer {
	return writer{Stack: s, secrets: mock.Redactor(s.Settings), formerNames: map[string]string{}, replaced: map[string]bool{}}
}

func (w writer) input(r *state.Resource, key resource.PropertyKey) resource.PropertyValue {
	return w.value(r.Inputs[key], r.Sources[string(key)])
}

func (w writer) value(value resource.PropertyValue, sources []string) resource.PropertyValue {
	if w.reveals {
		w.secrets = strings.NewReplacer()
	}
	names := map[string]string{}
	if len(sources) > 0 {
		w.addReferences(names, property.Render(property.Plain(value)), sources, map[string]bool{})
	}
	references := property.Replacer(names)
	var write func(v resource.PropertyValue) (any, bool)
	write = func(v resource.PropertyValue) (any, bool) {
		switch {
		case v.IsSecret() && w.reveals:
			return property.Reveal(v).MapRepl(nil, write), true
		case v.IsString():
			return w.secrets.Replace(references.Replace(v.StringValue())), true
		case v.IsAsset() || v.IsArchive():
			return property.Digest(v), true
		}
		return property.Masked, v.IsSecret()
	}
	return resource.NewPropertyValue(value.MapRepl(nil, write))
}

// causes returns what can replace r and is not an input.
func (w writer) causes(r *state.Resource) resource.PropertyMap {
	causes := resource.PropertyMap{}
	if !r.IsManaged() {
		return causes
	}
	if r.Target.Region != state.DefaultRegion && r.IsAWS() {
		causes[regionKey] = resource.NewProperty(r.Target.Region)
	}
	if r.Target.Account != "" && r.IsAWS() {
		causes[plan.AccountPath] = w.value(resource.NewProperty(r.Target.ShownAccount()), nil)
	}
	if !r.Trigger.IsNull() {
		causes[triggerKey] = w.value(r.Trigger, r.DependsOn)
	}
	if r.ImportID != "" {
		causes[importKey] = w.value(resource.NewProperty(r.ImportID), nil)
	}
	if provider := w.Find(r.Provider); provider != nil && w.dependsOnSettings(r) {
		settings := resource.PropertyMap{}
		for key := range provider.Inputs {
			settings[key] = w.input(provider, key)
		}
		causes[providerKey] = resource.NewProperty(settings)
	}
	return causes
}

// dependsOnSettings reports whether any change of r's provider is of unknown effect on it.
func (s Stack) dependsOnSettings(r *state.Resource) bool {
	return !r.IsAWS() && s.Settings.Behaviours.Of(r.Type).Unknown
}

func reference(typeToken, name string, output resource.PropertyKey) string {
	return fmt.Sprintf("${%s %s %s}", typeToken[strings.LastIndex(typeToken, ":")+1:], name, output)
}

// addReferences gives a name to each generated output of the resources that is within a text.
func (w writer) addReferences(names map[string]string, within string, urns []string, seen map[string]bool) {
	var further []string
	for _, urn := range urns {
		source := w.Find(urn)
		if source == nil || seen[urn] {
			continue
		}
		seen[urn] = true
		name := cmp.Or(w.formerNames[urn], source.Name)
		if w.replaced[urn] {
			name += " (replaced)"
		}
		add := func(key resource.PropertyKey, value string) {
			if value != "" && names[value] == "" && strings.Contains(within, value) && w.needsReference(source, value) {
				names[value] = reference(source.Type, name, key)
			}
		}
		add("id", source.ID)
		for _, key := range source.Outputs.StableKeys() {
			add(key, property.Text(source.Outputs, key))
			if passedOn := property.Text(source.Inputs, key); passedOn != "" && !w.directOnly && strings.Contains(within, passedOn) {
				further = append(further, source.Sources[string(key)]...)
			}
		}
	}
	if further != nil {
		w.addReferences(names, within, further, seen)
	}
}

// needsReference reports whether one of r's outputs is generated, or repeats a secret input. An ID
// does that without being marked as a secret.
func (w writer) needsReference(r *state.Resource, output string) bool {
	const shortest = 8 // keeps words such as "active" from being taken for references
	generated := len(output) >= shortest && output != state.Account
	for key, input := range r.Inputs {
		if property.Text(r.Inputs, key) == output {
			if input.IsSecret() && !w.reveals {
				return true
			}
			generated = false
		}
	}
	return generated
}
