package component

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
)

// RetainOnDelete keeps a whole component in AWS, but not a part that an edit removes: that would
// leave a port open. So a part is never retained itself. It is DeletedWith its main resource, which
// makes the engine skip its deletion when that resource leaves the stack too.

// RetainWith makes main the main resource of every later child, those of inner components too. It
// is for a component whose edits remove even children that hold data or identity.
func (b *Base) RetainWith(main pulumi.Resource) { b.mainOfAll = main }

// WithoutMain is for a component that has only parts, and comes before [Base.Register]. It returns
// what stands for the main resource.
func (b *Base) WithoutMain(resource pulumi.ComponentResource) pulumi.Resource {
	if b.mayInheritRetention() {
		retained := new(atomic.Bool)
		b.retained.Store(resource, retained)
		b.given = append([]pulumi.ResourceOption{noteRetention(b.token, retained)}, b.given...)
	}
	return resource
}

// mayInheritRetention reports whether a parent could have RetainOnDelete, which only the engine knows.
func (b *Base) mayInheritRetention() bool {
	given := b.Outer().Options
	return !given.RetainOnDelete && !check.Missing(given.Parent) && !engine.HandWrittenMocks(b.Ctx)
}

// noteRetention is an option that learns whether a resource is retained. token may be "" unless it has children.
func noteRetention(token string, retained *atomic.Bool) pulumi.ResourceOption {
	return pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		if args.Opts.RetainOnDelete && cmp.Or(token, args.Type) == args.Type {
			retained.Store(true)
		}
		return nil
	}})
}

// retention returns a child's option for RetainOnDelete, or nil. If the child may inherit that,
// retained tells whether it did once its URN is known.
func (c Child) retention() (option pulumi.ResourceOption, retained *atomic.Bool) {
	b := c.base
	if b.mayInheritRetention() {
		retained = new(atomic.Bool)
	}
	if main := cmp.Or(b.Outer().mainOfAll, c.main); !check.Missing(main) {
		return b.retainedWith(main, retained), retained
	}
	if retained != nil {
		option = noteRetention("", retained)
	}
	return option, retained
}

// RetainedWith returns the option, or nil, for another component's part that belongs with main.
func (b *Base) RetainedWith(main pulumi.Resource) pulumi.ResourceOption {
	return b.retainedWith(main, nil)
}

func (b *Base) retainedWith(main pulumi.Resource, retained *atomic.Bool) pulumi.ResourceOption {
	if !b.Outer().Options.RetainOnDelete && !b.mayInheritRetention() {
		return nil
	}
	return pulumi.Composite(pulumi.RetainOnDelete(false), pulumi.DeletedWith(ifRetained{main, b.Outer(), retained}))
}

// ifRetained is a main resource for DeletedWith. Its URN is empty unless it is retained.
type ifRetained struct {
	pulumi.Resource
	base *Base
	// part, unless nil, is told the outcome, as the part may be the main resource of others.
	part *atomic.Bool
}

// URN is called just before the part is sent to the engine, when all its transforms are registered.
func (r ifRetained) URN() pulumi.URNOutput {
	return r.Resource.URN().ApplyT(func(urn pulumi.URN) pulumi.URN {
		inherited, noted := r.base.retained.Load(r.Resource)
		if !r.base.Options.RetainOnDelete && (!noted || !inherited.(*atomic.Bool).Load()) {
			return ""
		}
		if r.part != nil {
			r.part.Store(true)
		}
		r.base.Run.KeepDeletedWith()
		return urn
	}).(pulumi.URNOutput)
}
