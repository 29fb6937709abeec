package stacktest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftless-go/driftless/stacktest/internal/reach"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// AssertNoChanges fails the test if the update would do anything at all.
func (p *Plan) AssertNoChanges(t testing.TB) {
	t.Helper()
	fail(t, "want no changes", append(texts(p.steps()), p.problems()...))
}

// AssertNoReplacements fails the test if the update would replace a resource, or makes a change whose
// effect is unknown.
//
// An exception lets some resources pass. It is a type token, a logical name, or both joined by "::".
// A name that could mean more than one resource is an error.
func (p *Plan) AssertNoReplacements(t testing.TB, except ...string) {
	t.Helper()
	var found []finding
	for _, c := range p.Replaces {
		found = append(found, finding{c.URN, fmt.Sprintf("%v\n    fix: restore the old value, or list the input in pulumi.IgnoreChanges", c)})
	}
	for _, c := range p.Unknown {
		found = append(found, finding{c.URN, fmt.Sprintf(
			"%v\n    fix: check it with `pulumi preview`, then pass %q as an exception or describe the type with stacktest.ReplacedBy", c, c.Name)})
	}
	fail(t, "want no replacements", excuse(found, except, p.namesakes((*state.Resource).IsManaged)))
}

// AssertNoCollisions fails the test if a step would meet something still live in AWS.
func (p *Plan) AssertNoCollisions(t testing.TB) {
	t.Helper()
	fail(t, "want no collisions", texts(p.Collisions))
}

// AssertNoDataLoss fails the test if the plan has [Plan.Losses] or [Plan.PossibleLosses], whether or
// not Protect would stop them. It takes the same exceptions as [Plan.AssertNoReplacements].
func (p *Plan) AssertNoDataLoss(t testing.TB, except ...string) {
	t.Helper()
	var found []finding
	for _, loss := range slices.Concat(p.Losses, p.PossibleLosses) {
		found = append(found, finding{loss.URN, loss.String()})
	}
	holdsData := func(r *state.Resource) bool {
		b := p.After.state.Settings.Behaviours.Of(r.Type)
		return r.IsManaged() && (b.Holds != "" || b.DataUnknown)
	}
	fail(t, "want no data loss", excuse(found, except, p.namesakes(holdsData)))
}

// AssertNoNewExposure fails the test if, after the update, the internet or a part of it can reach
// something on a port where it could not before, or may be able to. An exception names what is
// reached, as those of [Plan.AssertNoReplacements] do.
func (p *Plan) AssertNoNewExposure(t testing.TB, except ...string) {
	t.Helper()
	opened, err := p.opened((*reach.Network).Exposed, false)
	if err != nil {
		t.Errorf("stacktest: %v", err)
		return
	}
	var found []finding
	for _, c := range p.After.newConnections(opened) {
		found = append(found, finding{c.detail.To, c.String()})
	}
	isHost := func(r *state.Resource) bool { return slices.Contains(p.After.network().Hosts(), r.URN) }
	fail(t, "want no new exposure", excuse(found, except, p.namesakes(isHost)))
}

// AssertDeployable fails the test if `pulumi up` would stop: on a collision, or
// on a step that the engine or AWS refuses.
func (p *Plan) AssertDeployable(t testing.TB) {
	t.Helper()
	fail(t, "want an update that can finish", append(texts(p.Refusals), texts(p.Collisions)...))
}

func (p *Plan) steps() []Change {
	return slices.Concat(p.Creates, p.Imports, p.Updates, p.Unknown, p.Replaces, p.Deletes)
}

func (p *Plan) problems() []string {
	return slices.Concat(texts(p.Refusals), texts(p.Collisions), texts(p.Losses), texts(p.PossibleLosses))
}

func fail(t testing.TB, want string, found []string) {
	t.Helper()
	if len(found) > 0 {
		t.Errorf("stacktest: %s, but found:\n%s", want, strings.Join(found, "\n"))
	}
}
