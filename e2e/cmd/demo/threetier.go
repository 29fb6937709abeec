package main

import "github.com/driftless-go/driftless/e2e/harness"

// threeTier deploys examples/three-tier, edits it and refreshes it.
func threeTier(t harness.T, progress func(format string, args ...any)) []step {
	s := harness.New(t)
	var steps []step
	take := func(name string, do func() *harness.Result) {
		progress("  three-tier: %s", name)
		steps = append(steps, step{name, outcome(do())})
	}
	up := func(opts ...harness.Option) func() *harness.Result {
		return func() *harness.Result { return s.UpExample("three-tier", opts...) }
	}
	// The last two steps are the check for convergence in full, by when any drift has added up.
	unchecked, opened := harness.Skip(harness.Converged), harness.Config{"allowFrom": []string{office}, "maxTasks": 8}

	take("Deploy", up())
	take("Let in a client, raise the task limit", up(opened, unchecked))
	take("Release a new image", up(opened, harness.Config{"image": "public.ecr.aws/nginx/nginx:1.28"}, unchecked))
	take("Refresh", func() *harness.Result { return s.Refresh().WantNothing() })
	take("Up again", func() *harness.Result { return s.UpAgain(unchecked).WantNothing() })
	return steps
}
