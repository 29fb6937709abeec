package component

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

func formerNames(aliases []pulumi.Alias, present string) []pulumi.StringInput {
	var names []pulumi.StringInput
	for _, alias := range aliases {
		name := alias.Name
		if alias.URN != nil {
			name = nameIn(alias.URN)
		}
		if text, literal := check.Literal(name); name != nil && (!literal || text != present && text != "") {
			names = append(names, name)
		}
	}
	return names
}

func nameIn(urn pulumi.URNInput) pulumi.StringInput {
	return Map(urn.ToURNOutput().ToStringOutput(), func(urn string) string {
		if !resource.URN(urn).IsValid() {
			return urn
		}
		return resource.URN(urn).Name()
	})
}

// namesUnderFormerParent returns the component's name under each alias of its parent. As in the
// engine, a name that starts with the parent's follows it.
func (b *Base) namesUnderFormerParent() (names []pulumi.StringInput) {
	if check.Missing(b.Options.Parent) || b.Inside.owner != nil {
		return nil
	}
	parent, former := engine.Aliases(b.Options.Parent)
	suffix, follows := strings.CutPrefix(b.Name, parent)
	for _, urn := range former {
		if follows {
			names = append(names, Map(nameIn(urn), func(was string) string { return was + suffix }))
		} else {
			names = append(names, pulumi.String(b.Name))
		}
	}
	return names
}

// formerly returns aliases for a child whose name has these parts, which find it also after an update
// that failed halfway. Such an update renames the component in the state, and gives the children that
// it did not reach their new parent but leaves their old names.
func (b *Base) formerly(parts []string) pulumi.ResourceOption {
	// To go back, a child keeps its name under the parent that the component had.
	aliases := []pulumi.Alias{{Parent: b.self}}
	// To go on, it needs its former names, which the engine infers only in the update that renames the component.
	for _, former := range slices.Concat(b.Former, b.inherited) {
		aliases = append(aliases, pulumi.Alias{Name: Map(former, func(owner string) string { return logical.Name(owner, parts...) })})
	}
	return pulumi.Aliases(aliases)
}

// Renamed returns aliases for a child whose key has changed, so that its name had these parts.
func (b *Base) Renamed(parts ...string) pulumi.ResourceOption {
	return b.RenamedFrom(pulumi.String(""), func(string) []string { return parts })
}

// RenamedFrom is [Base.Renamed] for a former key that is an input.
func (b *Base) RenamedFrom(key pulumi.StringInput, parts func(key string) []string) pulumi.ResourceOption {
	var aliases []pulumi.Alias
	for _, owner := range append([]pulumi.StringInput{pulumi.String(b.Name)}, b.Former...) {
		var name pulumi.StringInput
		if text, literal := check.Literal(key); literal {
			name = Map(owner, func(owner string) string { return logical.Name(owner, parts(text)...) })
		} else {
			name = pulumi.All(owner.ToStringOutput(), key.ToStringOutput()).ApplyT(func(values []any) string {
				return logical.Name(values[0].(string), parts(values[1].(string))...)
			}).(pulumi.StringOutput)
		}
		aliases = append(aliases, pulumi.Alias{Name: name})
	}
	return pulumi.Aliases(aliases)
}

// claimName claims the component's name, and the former ones in aliases that are plain values. The
// engine checks the others.
func (b *Base) claimName() {
	type scope struct {
		parent pulumi.Resource
		token  string
	}
	c := Claim{Field: "name", Name: Claimed{scope{b.Options.Parent, b.token}, b.Name}, Taken: "%s is the name of another component of this type; choose a different one"}
	for _, alias := range b.Options.Aliases {
		name, literal := check.Literal(alias.Name)
		if alias.URN != nil || alias.ParentURN != nil || alias.Type != nil || alias.Stack != nil || alias.Project != nil || alias.Name != nil && !literal {
			continue
		}
		if was := (Claimed{scope{b.formerParent(alias), b.token}, cmp.Or(name, b.Name)}); was != c.Name {
			c.Former = append(c.Former, was)
		}
	}
	b.Claim(c)
}

func (b *Base) formerParent(alias pulumi.Alias) pulumi.Resource {
	if alias.Parent != nil || alias.NoParent == pulumi.Bool(true) {
		return alias.Parent
	}
	return b.Options.Parent
}

// MayBeCalled reports, without waiting, whether the component's name or a former one could meet a
// condition. It says yes if a former name is an output.
func (b *Base) MayBeCalled(condition func(name string) bool) bool {
	return condition(b.Name) || slices.ContainsFunc(b.Former, func(former pulumi.StringInput) bool {
		name, literal := check.Literal(former)
		return !literal || condition(name)
	})
}

// Self returns the URN of the component and those that its aliases give. It waits for the parents
// that these name to be registered.
func (b *Base) Self() (self state.Self, err error) {
	var w late.Waiter
	text := func(in pulumi.StringInput) string {
		if in == nil {
			return ""
		}
		return late.Get[string](&w, in.ToStringOutput())
	}
	aliases := append([]pulumi.Alias{{}}, b.Options.Aliases...)
	for _, name := range b.inherited {
		aliases = append(aliases, pulumi.Alias{Name: name})
	}
	for _, alias := range aliases {
		if alias.URN != nil {
			if urn := resource.URN(text(alias.URN.ToURNOutput())); urn.IsValid() {
				self = append(self, urn)
			}
			continue
		}
		var parent resource.URN
		if alias.ParentURN != nil {
			parent = resource.URN(text(alias.ParentURN.ToURNOutput()))
		} else if former := b.formerParent(alias); !check.Missing(former) && !check.Missing(former.URN()) {
			parent = resource.URN(text(former.URN()))
		}
		var parentType tokens.Type
		if parent.IsValid() && parent.Type() != resource.RootStackType {
			parentType = parent.QualifiedType()
		}
		self = append(self, resource.NewURN(tokens.QName(b.Ctx.Stack()), tokens.PackageName(b.Ctx.Project()), parentType,
			tokens.Type(cmp.Or(text(alias.Type), b.token)), cmp.Or(text(alias.Name), b.Name)))
	}
	return self, w.Err
}
