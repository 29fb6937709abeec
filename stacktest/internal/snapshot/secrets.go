package snapshot

import (
	"slices"
	"strings"

	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/property"
)

// Unguarded returns the losses that a changed secret would cause and no file can show, because a file
// holds nothing that a secret could be guessed from. text is the stack's own snapshot. A protected
// resource is left out, as the engine refuses to replace it.
func (s Stack) Unguarded(text string) ([]plan.Problem, error) {
	if !strings.Contains(text, property.Masked) {
		return nil, nil
	}
	// The plan is that of an update in which every secret differs, but for one that chooses the account.
	const account = plan.AccountPath + `: "` + property.Masked
	changes, err := s.Since(strings.NewReplacer(account, account, property.Masked, "[another secret]").Replace(text))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Concat(changes.Losses, changes.PossibleLosses), func(p plan.Problem) bool {
		return p.Op != plan.Replace && p.Op != plan.Uncertain || p.Protect || p.RetainOnDelete || s.Settings.Behaviours.Of(p.Type).Data(p.Resource) == ""
	}), nil
}
