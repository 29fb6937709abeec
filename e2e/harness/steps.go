package harness

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/tools"
)

// Up previews and deploys a program, which must succeed and pass every Check.
func (s *Scenario) Up(run pulumi.RunFunc, opts ...Option) *Result {
	s.t.Helper()
	return s.TryUp(run, opts...).mustSucceed()
}

// TryUp is Up for a program that may fail. If the preview fails, no update runs. The moments
// of a failed update are searched for gaps when a later one succeeds.
func (s *Scenario) TryUp(run pulumi.RunFunc, opts ...Option) *Result {
	s.t.Helper()
	return s.up(program{inline: run}, s.settings(opts))
}

// UpExample is Up for the built main package examples/name.
func (s *Scenario) UpExample(name string, opts ...Option) *Result {
	s.t.Helper()
	return s.up(s.example(name), s.settings(opts)).mustSucceed()
}

// UpBinary is Up for a program that the test has built.
func (s *Scenario) UpBinary(path string, opts ...Option) *Result {
	s.t.Helper()
	return s.TryUpBinary(path, opts...).mustSucceed()
}

// TryUpBinary is TryUp for a program that the test has built.
func (s *Scenario) TryUpBinary(path string, opts ...Option) *Result {
	s.t.Helper()
	return s.up(program{binary: path}, s.settings(opts))
}

// Preview plans a program, which must succeed and make no mutating call.
func (s *Scenario) Preview(run pulumi.RunFunc, opts ...Option) *Result {
	s.t.Helper()
	return s.TryPreview(run, opts...).mustSucceed()
}

// TryPreview is Preview for a program that may fail.
func (s *Scenario) TryPreview(run pulumi.RunFunc, opts ...Option) *Result {
	s.t.Helper()
	return s.preview(program{inline: run}, s.settings(opts))
}

// PreviewExample is Preview for the built main package examples/name.
func (s *Scenario) PreviewExample(name string, opts ...Option) *Result {
	s.t.Helper()
	return s.preview(s.example(name), s.settings(opts)).mustSucceed()
}

// PreviewBinary is Preview for a program that the test has built.
func (s *Scenario) PreviewBinary(path string, opts ...Option) *Result {
	s.t.Helper()
	return s.preview(program{binary: path}, s.settings(opts)).mustSucceed()
}

// Refresh reads AWS into the state. The result's Changes are the drift it found.
func (s *Scenario) Refresh(opts ...Option) *Result {
	s.t.Helper()
	return s.TryRefresh(opts...).mustSucceed()
}

// TryRefresh is Refresh where it may fail.
func (s *Scenario) TryRefresh(opts ...Option) *Result {
	s.t.Helper()
	set := s.again(opts)
	r := s.refresh(s.latest.program, set)
	// The scenario's expected faults are those of its updates.
	set.expected = nil
	s.judge(r, set, map[Check]func() []string{Intact: r.State.defects})
	return r
}

// Recover does what a user does after the CLI was killed: `pulumi cancel` to release
// the lock, and a refresh that clears the pending creates. It returns the refresh.
func (s *Scenario) Recover(opts ...Option) *Result {
	s.t.Helper()
	s.Pulumi("cancel", "--yes")
	return s.Refresh(append([]Option{Flags("--clear-pending-creates")}, opts...)...)
}

// UpAfterFailure deploys a program as a user does after an update has failed: with a refresh first if
// the update asks for one. An update that asks must not have taken anything away.
func (s *Scenario) UpAfterFailure(run pulumi.RunFunc) *Result {
	s.t.Helper()
	r := s.TryUp(run, SkipForecast("mocks do not know that the update failed"), Skip(Previewed))
	if !r.Failed {
		return r
	}
	if early := r.WantError("pulumi refresh").Writes().Named("RevokeSecurityGroupIngress", "PutSecretValue"); len(early) > 0 {
		s.t.Errorf("the update asks for a refresh only after %v", early.Actions())
	}
	s.Refresh()
	return s.Up(run)
}

// UpAgain is Up for the program and configuration of the latest up.
func (s *Scenario) UpAgain(opts ...Option) *Result {
	s.t.Helper()
	return s.up(s.latest.program, s.again(opts)).mustSucceed()
}

// Rounds runs refresh and then up, n times, and fails the test if any of them
// changes anything or the refresh finds drift.
func (s *Scenario) Rounds(n int) {
	s.t.Helper()
	for range n {
		s.Refresh().WantNothing()
		s.UpAgain(Skip(Converged), NoPreview()).WantNothing() // The rounds are that check in full.
	}
}

// Destroy removes the stack, which must succeed and leave nothing in the state
// or in the emulator's network, except what a flag such as --exclude-protected spares.
func (s *Scenario) Destroy(opts ...Option) *Result {
	s.t.Helper()
	return s.TryDestroy(opts...).mustSucceed()
}

// TryDestroy is Destroy for a stack that may refuse.
func (s *Scenario) TryDestroy(opts ...Option) *Result {
	s.t.Helper()
	set := s.again(opts)
	s.beginUpdate()
	r := s.engine(s.latest.program, set, "destroy", "--yes", "--skip-preview")
	s.endUpdate(r)
	checks := map[Check]func() []string{Intact: r.damage}
	if !r.Failed {
		checks[Exact] = s.ledger.discrepancies
		if !set.has(partialFlags) {
			checks[Exact] = func() []string { return append(r.remains(), s.ledger.discrepancies()...) }
		}
		s.deployed, s.ledger.transition = deployment{}, nil
	}
	s.judge(r, set, checks)
	return r
}

// again returns the settings for a step that uses the latest up's configuration.
func (s *Scenario) again(opts []Option) settings {
	return s.settings(append([]Option{s.latest.config}, opts...))
}

func (s *Scenario) example(name string) program {
	s.t.Helper()
	binary, err := tools.Example(name)
	s.must(err)
	return program{binary: binary}
}

func (s *Scenario) preview(p program, set settings) *Result {
	s.t.Helper()
	return s.engine(p, set, "preview").WantWrites()
}

func (s *Scenario) refresh(p program, set settings) *Result {
	s.t.Helper()
	return s.engine(p, set, "refresh", "--yes", "--skip-preview").WantWrites()
}
