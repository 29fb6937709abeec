package snapshot

import (
	"slices"
	"strings"

	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/property"
)

// Unguarded returns the losses that a changed secret would cause and no file can show, because a file
// holds nothing that a secret could be guessed from. text is the stack's own snapshot.
func (s Stack) Unguarded(text string) (found []plan.Problem, _ error) {
	if !strings.Contains(text, property.Masked) {
		return nil, nil
	}
	// The plan is that of an update in which every secret differs, but for one that chooses the account.
	const account = plan.AccountPath + `: "` + property.Masked
	changes, err := s.Since(strings.NewReplacer(account, account, property.Masked, "[another secret]").Replace(text))
	if err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(changes.Losses, changes.PossibleLosses) {
		// The engine refuses to replace a protected resource.
		if p.Op != plan.Replace && p.Op != plan.Uncertain || p.Protect || p.RetainOnDelete || s.Settings.Behaviours.Of(p.Type).Data(p.Resource) == "" {
			continue
		}
		var paths []string
		for _, f := range p.Fields {
			if f.Replaces || !p.Replaces() {
				paths = append(paths, f.Path)
			}
		}
		p.Reason = "through " + strings.Join(paths, ", ") + ": " + p.Reason
		p.Remedy = "give it pulumi.Protect(true), list the input in pulumi.IgnoreChanges, or make the value plain"
		found = append(found, p)
	}
	return append(found, s.secretSafeguards()...), nil
}

// secretSafeguards finds the retention periods and protection flags that are secrets.
func (s Stack) secretSafeguards() (found []plan.Problem) {
	for _, r := range s.recorded() {
		for _, key := range r.Inputs.StableKeys() {
			plain := property.Reveal(r.Inputs[key])
			if r.Inputs[key].IsSecret() && (plain.IsNumber() || plain.IsBool()) && s.Settings.Behaviours.GuardsData(r.Type, string(key)) {
				found = append(found, plan.Problem{
					Step: plan.Step{Resource: r}, Reason: "through " + string(key) + ": this could be weakened unseen", Remedy: "make the value plain",
				})
			}
		}
	}
	return found
}
