// Package component holds what every Driftless component shares: registration, the names and
// options of children, renames, claims on names, and the lock of a protected one.
//
// A constructor checks its arguments with package check, then calls [New] and [Base.Register],
// makes its children with [Make], and ends with [Base.Finish]. It must keep the *Base in a field of
// its resource: that keeps the run's shared values alive.
package component

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
)

// Base is the part of a component that names and parents its children.
type Base struct {
	Ctx *pulumi.Context
	Run *engine.Run
	// Name starts the logical name of every child.
	Name string
	// Options are the ones that the user gave to the component.
	Options *pulumi.ResourceOptions
	// Former holds the names that the component's aliases say it had.
	Former []pulumi.StringInput
	// Inside is set for a component that belongs to another.
	Inside Inside

	token    string
	given    []pulumi.ResourceOption
	problems *check.Problems
	claims   []Claim
	// inherited holds the names that the aliases of the component's parent say it had.
	inherited []pulumi.StringInput
	// self is the component's state, and detached a copy whose children DependsOn does not wait for.
	self, detached *pulumi.ResourceState
	// childless is a copy that is never a parent, and so can be copied while children are being added.
	childless pulumi.ResourceState
	// locked holds what the component's lock keeps from being deleted.
	locked *late.Gate
	// mainOfAll is what [Base.RetainWith] was given.
	mainOfAll pulumi.Resource
	// retained holds an *atomic.Bool for each child that may inherit RetainOnDelete.
	retained sync.Map
}

// Inside says which component another belongs to, as a security group does to a database.
type Inside struct {
	owner *Base
	// Role tells it from a component that the user gave the same name.
	Role string
	// TakingOver says that the owner has TakeOver set, which then covers rules that exist in AWS.
	TakingOver bool
}

type insideOption struct {
	pulumi.ResourceOption
	inside Inside
}

// New prepares a component without registering anything. Bad options are added to p.
func New(ctx *pulumi.Context, p *check.Problems, token, name string, opts []pulumi.ResourceOption) (*Base, error) {
	if ctx == nil {
		return nil, errors.Join(p.Errorf("ctx", "is nil; pass the context of the Pulumi program"), p.Err())
	}
	run, err := engine.Attach(ctx)
	if err != nil {
		return nil, err
	}
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	if options.Import != nil {
		p.Addf("pulumi.Import", "does nothing on a component; put the ID in the TakeOver argument")
	}
	if setting, _ := ctx.GetConfig(autonamingKey); deletesFirst(setting) {
		p.Addf(autonamingKey, `gives AWS resources names with no random part, so Pulumi would delete each one before it makes its replacement; add "providers: {aws: {mode: default}}" to that setting`)
	}
	b := &Base{
		Ctx: ctx, Run: run, Name: name, Options: options, Former: formerNames(options.Aliases, name), Inside: find[insideOption](opts).inside,
		token: token, given: opts, problems: p, locked: late.NewGate(run),
	}
	b.inherited = b.namesUnderFormerParent()
	b.claimName()
	return b, nil
}

// find returns the last option of a type, or the zero value.
func find[T pulumi.ResourceOption](opts []pulumi.ResourceOption) (none T) {
	for _, option := range slices.Backward(opts) {
		if found, ok := option.(T); ok {
			return found
		}
	}
	return none
}

// Register registers resource, which embeds state. If any problem has been recorded it returns
// them all instead.
func (b *Base) Register(resource pulumi.ComponentResource, state *pulumi.ResourceState) error {
	if err := engine.Shared[registry](b.Run).record(b); err != nil {
		return b.Refuse(err)
	}
	if owner := b.Inside.owner; owner != nil {
		engine.CopyState(state, &owner.childless)
	} else if err := b.Ctx.RegisterComponentResource(b.token, b.Name, resource, b.given...); err != nil {
		return err
	} else if parent := b.Options.Parent; !check.Missing(parent) {
		engine.AddChild(parent, resource)
	}
	b.self, b.detached = state, new(pulumi.ResourceState)
	engine.CopyState(b.detached, state)
	engine.CopyState(&b.childless, state)
	return nil
}

// Inner returns the name and options of a component that belongs to this one, such as its security
// group. That is no resource of its own: it shares this one's URN, lock and RetainOnDelete.
func (b *Base) Inner(role string, takingOver bool) (string, []pulumi.ResourceOption) {
	c := b.Child(role).With(insideOption{pulumi.RetainOnDelete(b.Options.RetainOnDelete), Inside{b, role, takingOver}}, b.version())
	return c.Name, c.opts
}

// Outer returns the component that the user made: the owner of an inner one, or else b itself.
func (b *Base) Outer() *Base { return cmp.Or(b.Inside.owner, b) }

// Finish registers the component's outputs. It does not block, as the SDK's own call does until
// everything that the component depends on exists. An inner component has no outputs.
func (b *Base) Finish(outputs pulumi.Map) {
	if b.Inside.owner == nil {
		b.self.URN().ApplyT(func(urn pulumi.URN) error { return engine.RegisterOutputs(b.Ctx, b.self, urn, outputs) })
	}
}

// Warn shows a warning on the component without blocking.
func (b *Base) Warn(message string) {
	b.self.URN().ApplyT(func(pulumi.URN) error { return b.WarnNow(message) })
}

// WarnNow is [Base.Warn] for background work, and returns once the engine has the message.
func (b *Base) WarnNow(message string) error {
	return b.Ctx.Log.Warn(message, &pulumi.LogArgs{Resource: b.self})
}

// Errorf returns an error about the component for a problem that shows after registration.
func (b *Base) Errorf(field, format string, args ...any) error {
	return b.problems.Errorf(field, format, args...)
}

// Refuse returns the error of a constructor or a later call. In ApplyT it also fails the program: the SDK
// may drop the error there, and the engine would then delete what the call was to declare.
func (b *Base) Refuse(err error) error { return engine.FailInApply(b.Ctx, err) }

// Problems returns an empty list for problems that show after registration.
func (b *Base) Problems() *check.Problems { return b.problems.Again() }
