// Package behaviour says what the provider does when the inputs of a resource change, what data the
// resource holds, and what about it must be unique. Other packages reach the data only through [Table.Of].
package behaviour

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/schema"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A Behaviour describes one resource type.
type Behaviour struct {
	// Unknown marks a type that no table describes.
	Unknown bool
	// DataUnknown marks a type of which nobody has said whether it holds data.
	DataUnknown bool
	// Recent marks a type that an earlier release did not describe, so that its snapshots lack the inputs.
	Recent bool
	// RevisionOf marks a type whose replacement is a harmless new revision, and names the input
	// that says of what.
	RevisionOf string

	// ReplacedBy lists the inputs that force a replacement. If it is nil and
	// InPlace is not, every input outside InPlace does.
	ReplacedBy, InPlace []string
	// ReplacedIf names one of the conditions for each input where that depends on the values, and
	// IgnoredIf for each whose change the provider may hide.
	ReplacedIf, IgnoredIf map[string]string
	// UncertainInV7 lists the inputs that v6 updates in place, and v7 for some values only.
	UncertainInV7 []string
	// added lists the inputs that a user says force a replacement.
	added []string
	// isDescribed is set once a user has said that. Then no effect is uncertain.
	isDescribed bool

	// Computed inputs keep their live value when they are left out.
	Computed []string
	// Defaults are what an absent input, or field of a block, stands for. For the
	// others, absent equals the zero value, unless ZeroIsSet.
	Defaults  map[string]any
	ZeroIsSet bool
	// Unread flags are not read back from AWS, so adding one as false is a change.
	Unread []string
	// Sets names the lists, at any depth, whose order means nothing.
	Sets []string
	// FromOutputs inputs hold a set of unlike blocks. A refresh pairs those by position and drops
	// fields from the stored input, so the output is compared instead.
	FromOutputs []string
	// Documents are strings that are compared as JSON, numbers held as text among them.
	Documents []string
	// Spelling names one of the spellings for each string that the provider holds equal to others.
	Spelling map[string]string
	// Untagged types take no tags, so no default tags either.
	Untagged bool

	// DeleteFirst marks a type that is always deleted before it is replaced, and
	// AutoNamed one that is when the program sets its name.
	DeleteFirst, AutoNamed bool
	// Holds says what is lost with a resource, unless the input KeptBy is set.
	Holds, KeptBy string
	// Unique says what no other resource may have at the same time. Where it cannot, Keys names
	// one of the keyFunctions.
	Unique unique
	Keys   string
	// Named is the noun of a type that has a unique name or a name prefix. It implies the facts about both.
	Named string

	// generated is nil for a type that the generated table lacks. onlyGenerated is set if no reviewed
	// description takes precedence.
	generated     *schema.Type
	onlyGenerated bool
	rules         map[string]inputRule
	exclusive     exclusive
}

// An edit is the change of one input, as a condition sees it.
type edit struct {
	old, new any                  // normalised; nil if absent
	inputs   resource.PropertyMap // all the new inputs
}

// A Table holds a user's descriptions of types, which take the place of the built-in ones.
type Table map[string]*Behaviour

var undescribed = &Behaviour{Unknown: true, DataUnknown: true, Untagged: true, ZeroIsSet: true}

// Of returns the behaviour of a type. It is never nil.
func (t Table) Of(typeToken string) *Behaviour {
	if b := t[typeToken]; b != nil {
		return b
	}
	return builtInOf(typeToken)
}

// Add says that the inputs force a replacement, besides those that are built in.
func (t Table) Add(typeToken string, inputs []string) {
	b := *t.Of(typeToken)
	b.Unknown, b.added, b.isDescribed = false, inputs, true
	t[typeToken] = &b
}

// SetData says what is lost with a resource of the type, or with "" that nothing is.
func (t Table) SetData(typeToken, what string) {
	b := *t.Of(typeToken)
	b.DataUnknown, b.Holds, b.KeptBy = false, what, ""
	t[typeToken] = &b
}

// keepsLiveValue reports whether leaving a top-level input out changes nothing.
func (b *Behaviour) keepsLiveValue(key string) bool { return slices.Contains(b.Computed, key) }

// MayReplace reports whether some change of the input forces a replacement, or is of unknown effect.
func (b *Behaviour) MayReplace(key string) bool {
	if b.isGenerated(key) && key != regionInput && !slices.Contains(b.added, key) {
		worst := judge{Behaviour: b}.worst(key)
		return schema.Worse(worst, judge{Behaviour: b, v7: true}.worst(key)) != schema.Update
	}
	return b.ReplacedIf[key] != "" || slices.Contains(b.UncertainInV7, key) || b.replaces(key, edit{})
}

// MayReplaceWhenUnknown reports whether r is replaced if one of its inputs becomes unknown.
func (b *Behaviour) MayReplaceWhenUnknown(r *state.Resource, key resource.PropertyKey) bool {
	path, e := resource.PropertyPath{string(key)}, edit{property.Plain(r.Inputs[key]), property.Unknown, r.Inputs}
	return !listed(r.IgnoreChanges, path) && (b.replaces(string(key), e) || listed(r.ReplaceOnChanges, path))
}

func (b *Behaviour) replaces(key string, e edit) bool {
	switch {
	case slices.Contains(b.added, key), key == regionInput && b.generated != nil:
		return true
	case b.isGenerated(key):
		return judge{Behaviour: b, inputs: e.inputs}.effect(key, e.old, e.new) == schema.Replace
	case b.ReplacedIf[key] != "":
		return conditions[b.ReplacedIf[key]](e)
	case b.ReplacedBy == nil && b.InPlace != nil:
		return !slices.Contains(b.InPlace, key)
	}
	return slices.Contains(b.ReplacedBy, key)
}

// DeletesFirst reports whether the provider asks for a replacement that starts with the delete.
func (b *Behaviour) DeletesFirst(inputs resource.PropertyMap, changed []state.Field) bool {
	name := "name"
	if b.onlyGenerated {
		name = b.generated.Named
	}
	return (b.DeleteFirst || b.AutoNamed && inputs.HasValue(resource.PropertyKey(name))) && slices.ContainsFunc(changed, func(f state.Field) bool {
		return f.Replaces && b.MayReplace(topLevel(f.Path))
	})
}

// Data says what is lost when r is deleted, or returns "".
func (b *Behaviour) Data(r *state.Resource) string {
	if !property.IsZero(property.Plain(r.Inputs[resource.PropertyKey(b.KeptBy)])) {
		return ""
	}
	return b.Holds
}
