// Package guard refuses, in preview, uses of raw AWS resources that are known to
// flap, collide or lose data.
//
// Call [Install] on the first line of a program. Each [Check] is on by default,
// and [Waive] turns one off for one resource.
package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
)

// Install checks every resource that the program registers from here on. A
// resource that fails a check is not sent to AWS, and the program fails with an
// error that names it, the consequence and the fix.
//
// A resource waits, for at most a second, for those that it could conflict with: a rule or route for
// the entries of its group, table or ACL, and a policy, bucket setting or scaling target for the
// role, bucket or service that it names with a plain string. In a preview, each look-up makes one
// more call from the engine to the program.
//
// The guard calls a checked resource's earlier pulumi.Transformations a second time, on a copy of its
// arguments, to keep their options. It delays the resource through one of its string inputs, which a
// stack transformation registered after Install sees as an output. If that transformation replaces
// the input, the program still fails but the resource may be sent, and a rule that has the resource's
// ID as a plain string is not matched with it.
func Install(ctx *pulumi.Context) error {
	if ctx == nil {
		return errors.New("guard: ctx is nil; pass the context of the Pulumi program")
	}
	g := &guard{ctx: ctx, conflicts: conflicts{seen: map[conflictKey][2]*resource{}, pending: map[conflictKey]*pending{}}}
	g.claims.whole, g.claims.parts = map[ownedList][]claim{}, map[ownedList][]claim{}
	if ctx.DryRun() {
		if err := ctx.RegisterInvokeTransform(g.refuseTasks); err != nil {
			return fmt.Errorf("guard: %w", err)
		}
	}
	return engine.Intercept(ctx, g.inspect)
}

// Waive turns one check off for the one resource that is given this option. The
// reason is for the next reader, and must not be empty. Where a check is about
// two resources, a waiver on either is enough.
//
// Pass it to the resource's constructor itself: children do not inherit it, and
// the guard cannot see into a pulumi.Composite.
func Waive(check Check, reason string) pulumi.ResourceOption {
	return waiver{pulumi.Composite(), check, reason}
}

// waiver is an option that does nothing, which the guard recognises by its type.
type waiver struct {
	pulumi.ResourceOption
	check  Check
	reason string
}

// guard is the state of one program's checks.
type guard struct {
	ctx       *pulumi.Context
	conflicts conflicts
	claims    claims
	parents   sync.Map // from a group, route table or ACL to its parent's URN output
}

// inspect starts the checks of a resource, and holds it back until they pass.
// The SDK has to wait for the inputs that they read in any case.
func (g *guard) inspect(registration *engine.Registration) *pulumi.ResourceTransformationResult {
	r := &resource{Registration: registration, guard: g, component: component.OwnerOf(registration.Opts), registered: func() {}}
	selected, err := r.selectChecks()
	if r.IsGet() || err == nil && len(selected) == 0 {
		return nil
	} else if err == nil {
		r.options, err = r.Options()
	}
	if err != nil {
		return r.Hold(late.Verify(g.ctx, func() error { return err }).Err, r.registered)
	} else if r.options.URN != "" { // only read
		return nil
	}
	for _, c := range selected {
		if c.prepare != nil {
			c.prepare(r)
		}
	}
	return r.Hold(r.start(selected, r.expected), sync.OnceFunc(r.registered))
}

// start runs checks in the background until one has a finding, and then calls each of done.
func (r *resource) start(selected []*check, done []func()) (wait func() error) {
	return late.Verify(r.ctx, func() error {
		for _, f := range done {
			defer f()
		}
		for _, c := range selected {
			if f := c.run(r); f != nil {
				return fmt.Errorf("guard: %v %s\n  consequence: %s\n  fix: %s\n  if it is meant: add the option guard.Waive(guard.%s, \"the reason\")",
					r, f.fault, f.consequence, f.fix, c.name)
			}
		}
		return nil
	}).Err
}

// selectChecks returns the checks of the resource's type that it does not waive.
func (r *resource) selectChecks() ([]*check, error) {
	selected := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return !slices.Contains(c.types, r.Type) })
	for _, option := range r.Opts {
		if w, ok := option.(waiver); ok {
			waived := func(c *check) bool { return c.name == w.check }
			if !slices.ContainsFunc(checks, waived) {
				return nil, fmt.Errorf("guard: %v waives %q, which is not a check; use one of the guard.Check constants", r, w.check)
			} else if strings.TrimSpace(w.reason) == "" {
				return nil, fmt.Errorf("guard: %v waives %s without a reason; say why it is safe here", r, w.check)
			}
			selected = slices.DeleteFunc(selected, waived)
		}
	}
	return selected, nil
}
