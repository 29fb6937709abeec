package harness

import (
	"maps"
	"slices"

	"github.com/driftless-go/driftless/e2e/proxy"
)

// Option changes one step or, when given to New, all of them.
type Option interface{ apply(*settings) }

type settings struct {
	config            Config
	hooks             []proxy.Hook
	flags             []string
	skipped, expected []Check
	cold, reportOnly  bool
	noPreview, plan   bool
	failStateRead     bool
	// kill reports whether the CLI dies at an accepted mutating call.
	kill       func(*proxy.Request) bool
	cliVersion string
	// backend is the directory of the state, if that is not the scenario's own.
	backend string
}

type option func(*settings)

func (o option) apply(s *settings) { o(s) }

func (s *Scenario) settings(opts []Option) settings {
	set := settings{config: Config{}}
	for _, opt := range slices.Concat(s.defaults, opts) {
		opt.apply(&set)
	}
	return set
}

// Config is stack configuration. A key with no namespace is the project's. A
// value is a string, or anything that marshals to JSON.
type Config map[string]any

func (c Config) apply(s *settings) { maps.Copy(s.config, c) }

// Hooks lets hooks see, edit or answer the provider's calls to AWS.
func Hooks(hooks ...proxy.Hook) Option {
	return option(func(s *settings) { s.hooks = append(s.hooks, hooks...) })
}

// InjectedFailure is the error code of the calls that FailWrite and FailOn refuse.
const InjectedFailure = "InjectedFailure"

// FailWrite refuses the step's nth mutating call, counting from 1.
func FailWrite(n int) Option {
	return option(func(s *settings) {
		seen := 0
		s.hooks = append(s.hooks, func(r *proxy.Request, next proxy.Handler) *proxy.Response {
			if r.Mutates() {
				if seen++; seen == n {
					return injectedFailure(r)
				}
			}
			return next(r)
		})
	})
}

// FailOn refuses every call with one of these actions.
func FailOn(actions ...string) Option {
	return Hooks(func(r *proxy.Request, next proxy.Handler) *proxy.Response {
		if slices.Contains(actions, r.Action) {
			return injectedFailure(r)
		}
		return next(r)
	})
}

func injectedFailure(r *proxy.Request) *proxy.Response {
	return proxy.Fail(r, InjectedFailure, "the scenario fails this call")
}

// KillAfter sends SIGKILL to the CLI and its providers once AWS has accepted the step's nth
// mutating call, counting from 1. Result.Killed says whether it came to that. See Recover.
func KillAfter(n int) Option {
	return option(func(s *settings) {
		seen := 0
		s.kill = func(*proxy.Request) bool {
			seen++
			return seen == n
		}
	})
}

// KillOn is KillAfter for the first accepted mutating call with one of these actions.
func KillOn(actions ...string) Option {
	return option(func(s *settings) {
		s.kill = func(r *proxy.Request) bool { return slices.Contains(actions, r.Action) }
	})
}

// FailStateRead has the secrets provider answer 429 once the program has started, so that the
// program cannot read a stack's state. It spares the preview that comes before an update.
func FailStateRead() Option {
	return option(func(s *settings) { s.failStateRead = true })
}

// NoPreview updates without a preview, as the Automation API does.
func NoPreview() Option {
	return option(func(s *settings) { s.noPreview = true })
}

// WithPlan saves the preview's plan and holds the update to it. It overrides NoPreview.
func WithPlan() Option {
	return option(func(s *settings) { s.plan = true })
}

// ReportedCLIVersion runs a CLI that reports a version such as "3.125.0", and otherwise
// behaves as the usual one. The first use of a version links a new binary.
func ReportedCLIVersion(version string) Option {
	return option(func(s *settings) { s.cliVersion = version })
}

// Flags adds arguments to the step's commands, such as "--parallel=1" or "--refresh". A command
// is not given the flags that only others take: a preview gets no "--continue-on-error".
func Flags(flags ...string) Option {
	return option(func(s *settings) { s.flags = append(s.flags, flags...) })
}

// Skip leaves checks out.
func Skip(checks ...Check) Option {
	return option(func(s *settings) { s.skipped = append(s.skipped, checks...) })
}

// ExpectFault turns checks round, for a control: the test fails unless each finds a fault.
func ExpectFault(checks ...Check) Option {
	return option(func(s *settings) { s.expected = append(s.expected, checks...) })
}

// ReportOnly keeps faults from failing the test. They are still in Result.Faults.
func ReportOnly() Option {
	return option(func(s *settings) { s.reportOnly = true })
}

// ColdProviders starts the providers anew for every command, as the CLI does for
// its users. It is for timing commands, and has effect only when given to New.
func ColdProviders() Option {
	return option(func(s *settings) { s.cold = true })
}
