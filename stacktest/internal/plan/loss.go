package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/behaviour"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A Loss is what a step does to data. The zero value is none.
type Loss struct {
	Reason, Remedy string
	// Doubtful is set if the step only may lose data: its effect is unknown, or whether its type holds any.
	Doubtful bool
}

// Loss says whether the step destroys data or keys, shortens their retention or lifts their
// protection. A step that is Same can lift pulumi.Protect. A Delete's resource is the old one.
func (s Step) Loss(types behaviour.Table) Loss {
	old := s.Old
	if s.Op == Delete {
		old = s.Resource
	}
	if old == nil || !old.IsManaged() || s.Op == Create || s.Op == Import || s.Op == Read {
		return Loss{}
	}
	if s.Op == Same || s.Op == Update || s.Op == Uncertain {
		if how := types.Weakens(old, s.Resource); how != "" {
			return Loss{Reason: "this " + how, Remedy: "restore the old value, or accept this change by name"}
		}
	}
	if s.Op == Same || s.Op == Update || old.RetainOnDelete {
		return Loss{}
	}

	b := types.Of(old.Type)
	switch data := b.Data(old); {
	case b.DataUnknown:
		return Loss{Doubtful: true, Reason: "stacktest does not know whether this type holds data",
			Remedy: fmt.Sprintf("say so with stacktest.HoldsData(%[1]q, ...) or stacktest.HoldsNoData(%[1]q)", old.Type)}
	case data != "" && s.Op == Uncertain && slices.ContainsFunc(s.Fields, func(f state.Field) bool { return f.Path == AccountPath }):
		return Loss{Doubtful: true, Reason: "if this is another account, Pulumi moves nothing, and the stack loses track of " + data,
			Remedy: "deploy another stack in the new account; if the account is the same, accept this change by name"}
	case data != "" && s.Op == Uncertain:
		return Loss{Doubtful: true, Reason: "if this is a replacement, it destroys " + data,
			Remedy: "check it with `pulumi preview`, then accept this change by name"}
	case data != "" && s.Op == Replace:
		return Loss{Reason: "this destroys " + data, Remedy: "restore the old value, or move the data to a second resource first"}
	case data != "":
		return Loss{Reason: "this destroys " + data,
			Remedy: "if it was renamed, add naming.Formerly or an alias; to keep it outside the stack, deploy pulumi.RetainOnDelete(true) first"}
	case s.Op == Delete && b.Holds == "":
		if how := types.Weakens(old, nil); how != "" {
			return Loss{Reason: "this " + how, Remedy: "if it was renamed, add naming.Formerly or an alias; otherwise accept this change by name"}
		}
	}
	return Loss{}
}

// expiryLoss judges a new or replaced setting that makes data expire, such as a bucket's lifecycle rules.
// It loses nothing if the update also creates what holds the data.
func (p *Planner) expiryLoss(s Step) Loss {
	key := behaviour.ExpiresDataOf(s.Type)
	if key == "" || s.Op != Create && s.Op != Replace || p.createsHolder(s.Resource, key) {
		return Loss{}
	}
	old := &state.Resource{Public: state.Public{Type: s.Type}}
	for _, r := range p.Before {
		if behaviour.ExpiresDataOf(r.Type) == key && property.Text(r.Inputs, key) == property.Text(s.Inputs, key) {
			old = r
		}
	}
	if how := p.Behaviours.Weakens(old, s.Resource); how != "" {
		return Loss{Reason: "this " + how, Remedy: "check what the rules would remove from the " + string(key) + ", then accept this change by name"}
	}
	return Loss{}
}

// createsHolder reports whether the update creates the resource that an input of a setting names.
func (p *Planner) createsHolder(setting *state.Resource, key resource.PropertyKey) bool {
	name, sources := property.Text(setting.Inputs, key), slices.Clone(setting.Sources[string(key)])
	for i := 0; i < len(sources); i++ { // The name may come through another setting.
		if source := p.steps[sources[i]]; source != nil {
			sources = append(sources, source.Sources[string(key)]...)
		}
	}
	service, _, _ := strings.Cut(setting.Type, "/")
	for urn, s := range p.steps {
		if (s.Op == Create || s.Op == Replace) && strings.HasPrefix(s.Type, service+"/") && p.Behaviours.Of(s.Type).Holds != "" &&
			(slices.Contains(sources, urn) || name != "" && (name == property.Text(s.Inputs, key) || name == property.Text(s.Inputs, "name"))) {
			return true
		}
	}
	return false
}

// Unprotect says what to deploy before the step's protected resource can be deleted or replaced.
func (s Step) Unprotect() string {
	// These components set pulumi.Protect themselves, so the option does not lift it.
	if databaseComponent.MatchString(s.URN) {
		return "deploy the database with Retiring: true, and without pulumi.Protect, first"
	}
	return "deploy pulumi.Protect(false) first"
}

var databaseComponent = regexp.MustCompile(`driftless:rds:(Cluster|Instance)(\$|::)`)
