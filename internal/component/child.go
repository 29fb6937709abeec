package component

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

// Child is the name and options of a resource that a component is about to make.
type Child struct {
	Name string

	base *Base
	opts []pulumi.ResourceOption
	// awaited says that DependsOn the component waits for it.
	awaited bool
	// main is the resource that a part belongs to, or nil.
	main pulumi.Resource
}

// With returns the child with more options.
func (c Child) With(opts ...pulumi.ResourceOption) Child {
	c.opts = slices.Concat(c.opts, opts)
	return c
}

// Detached returns a child that DependsOn the component does not wait for, with the same URN. It is
// for what is added after the constructor has returned: a service that depends on a database, and
// is then allowed into it, would otherwise wait for its own rule for ever.
func (c Child) Detached() Child {
	c.awaited = false
	return c.With(pulumi.Parent(c.base.detached))
}

// Child returns a child that holds data or identity, and so inherits Protect. With no parts it has
// the component's own name.
func (b *Base) Child(parts ...string) Child {
	c := Child{Name: logical.Name(b.Name, parts...), base: b, opts: []pulumi.ResourceOption{pulumi.Parent(b.self)}, awaited: true}
	if len(b.Options.Aliases) > 0 || len(b.inherited) > 0 {
		return c.With(b.formerly(parts))
	}
	return c
}

// Main is [Base.Child] for the resource that the component stands for. It also gets the options
// that Pulumi accepts on a component and then ignores: timeouts and IgnoreChanges.
func (b *Base) Main() Child {
	c := b.Child()
	if b.Options.CustomTimeouts != nil {
		c = c.With(pulumi.Timeouts(b.Options.CustomTimeouts))
	}
	return c.With(pulumi.IgnoreChanges(b.Options.IgnoreChanges))
}

var unprotected = pulumi.Protect(false)

// partOption is an option that also says whose part a resource is.
type partOption struct {
	pulumi.ResourceOption
	owner pulumi.Resource
}

// OwnerOf returns the component whose [Base.Part] gave the options, or nil. The parent cannot
// tell, as users may put resources of their own under a component.
func OwnerOf(opts []pulumi.ResourceOption) pulumi.Resource { return find[partOption](opts).owner }

// Part is [Base.Child] for a child that ordinary edits add, replace and remove, such as a rule.
// It is never protected. main is the resource that it belongs to, or nil.
func (b *Base) Part(main pulumi.Resource, parts ...string) Child {
	return b.Child(parts...).With(partOption{unprotected, b.self}).retainedWith(main)
}

func (c Child) retainedWith(main pulumi.Resource) Child {
	c.main = main
	return c
}

// Movable is [Base.Part] for a child that can move between components. It has the stack as its
// parent, so that its URN does not depend on where the component is.
func (b *Base) Movable(main pulumi.Resource, parts ...string) Child {
	c := Child{Name: logical.Name(state.Movable, parts...), base: b}.
		With(unprotected, b.inRegionOf(main), pulumi.Transforms(b.Outer().Options.Transforms), pulumi.Transformations(b.Outer().Options.Transformations))
	if provider := b.Provider(); provider != nil {
		c = c.With(pulumi.Provider(provider))
	}
	return c.retainedWith(main)
}

// Make registers a child with its type's constructor. If its step fails the program does too, so
// that under --continue-on-error the engine does not go on to delete what it was to replace.
func Make[A any, R pulumi.Resource](c Child, constructor func(*pulumi.Context, string, A, ...pulumi.ResourceOption) (R, error), args A, more ...pulumi.ResourceOption) (resource R, err error) {
	b := c.base
	watch, err := b.Run.Watch()
	if err != nil {
		return resource, err
	}
	retention, retained := c.retention()
	if resource, err = constructor(b.Ctx, c.Name, args, slices.Concat([]pulumi.ResourceOption{retention}, c.opts, more, []pulumi.ResourceOption{watch, versionFor[R](b)})...); err != nil {
		return resource, err
	}
	if retained != nil {
		b.Outer().retained.Store(resource, retained)
	}
	if c.awaited {
		engine.AddChild(b.self, resource)
	}
	b.Keep(resource)
	b.Run.FailWith(resource)
	return resource, nil
}

// Read reads a live object as a resource, with its type's Get function, and returns it as a record.
// It is for what no look-up tells, as the copy stays in the state until an update does without it.
// The last of the parts is [state.AsRead] or [state.AsFound]. secret lists the outputs that may hold
// what the program gave as a secret. It blocks, so it is for background work.
func Read[T any, P state.Record[T], S any, R pulumi.CustomResource](b *Base, get func(*pulumi.Context, string, pulumi.IDInput, *S, ...pulumi.ResourceOption) (R, error),
	id string, secret []string, parts ...string,
) (record T, err error) {
	c := b.Part(nil, parts...).Detached().With(pulumi.AdditionalSecretOutputs(append([]string{"tags", "tagsAll"}, secret...)), b.version())
	region, err := b.region()
	if err != nil {
		return record, err
	}
	if region != "" {
		id += "@" + region // Transforms do not reach a read.
	}
	resource, err := get(b.Ctx, c.Name, pulumi.ID(id), nil, c.opts...)
	if err == nil {
		err = b.Run.AwaitStep(resource)
	}
	if err != nil {
		return record, err
	}
	return state.Of[T, P](resource)
}
