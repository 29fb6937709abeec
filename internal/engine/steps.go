package engine

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// steps holds the hook's arguments for each watched resource that it set out to create or update.
type steps struct {
	once  sync.Once
	hooks []*pulumi.ResourceHook
	err   error
	tried sync.Map // pulumi.URN to *pulumi.ResourceHookArgs

	mu sync.Mutex
	// inputs holds the new inputs of the same resources, by logical name.
	inputs map[string][]Stored
}

// Watch returns the option that lets this file's methods answer for a resource.
func (r *Run) Watch() (pulumi.ResourceOption, error) {
	if r.ctx.RunningWithMocks() {
		return nil, nil // Mocks call no hooks, and would leave the hooks' server running.
	}
	s := Shared[steps](r)
	s.once.Do(func() {
		s.hooks, s.inputs = make([]*pulumi.ResourceHook, 1), map[string][]Stored{}
		s.hooks[0], s.err = r.ctx.RegisterResourceHook("driftless", func(args *pulumi.ResourceHookArgs) error {
			urn := resource.URN(args.URN)
			s.tried.Store(args.URN, args)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.inputs[urn.Name()] = append(s.inputs[urn.Name()], NewStored(urn, args.NewInputs))
			return nil
		}, &pulumi.ResourceHookOptions{OnDryRun: true})
	})
	return pulumi.ResourceHooks(&pulumi.ResourceHookBinding{BeforeCreate: s.hooks, BeforeUpdate: s.hooks}), s.err
}

// Update is an update in place.
type Update struct {
	// Before is what the engine had. Unlike [Run.ReadState], that includes what --refresh has found.
	Before Stored
	// Inputs is what the provider was given, after transforms and IgnoreChanges. OldInputs is what it
	// was given by the last update that succeeded.
	Inputs, OldInputs Stored
}

// Updated waits for a watched resource and reports whether the engine updated it in place, which it
// does not if nothing differs, under --exclude or in a refresh. It fails as [Run.AwaitStep] does.
// Mocks leave nothing out, so there updated is always true, with the zero Update.
func (r *Run) Updated(res pulumi.Resource) (_ Update, updated bool, err error) {
	result, _ := Await(res.URN())
	if err := r.AwaitStep(res); err != nil || r.ctx.RunningWithMocks() {
		return Update{}, err == nil, err
	}
	seen, _ := Shared[steps](r).tried.Load(result.Value)
	if args, ok := seen.(*pulumi.ResourceHookArgs); ok && len(args.OldOutputs) > 0 {
		urn := resource.URN(args.URN)
		return Update{NewStored(urn, args.OldOutputs), NewStored(urn, args.NewInputs), NewStored(urn, args.OldInputs)}, true, nil
	}
	return Update{}, false, nil
}

// Changed returns the inputs of the watched resources with a logical name that the engine has set out
// to create or update.
func (r *Run) Changed(name string) []Stored {
	s := Shared[steps](r)
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.inputs[name])
}

// AwaitStep blocks until the engine is done with a resource. It returns an error if its step
// failed, or was skipped because another did. Under --continue-on-error the SDK reports neither: it
// only leaves outputs unknown, as it does for a new resource that --target leaves out.
func (r *Run) AwaitStep(res pulumi.Resource) error {
	if r.checked.has(res) {
		return nil
	}
	result, err := Await(res.URN())
	if err != nil {
		return err
	}
	if r.ctx.DryRun() || allKnown(res) {
		r.checked.add(res)
		return nil
	}
	urn, _ := result.Value.(pulumi.URN)
	if _, tried := Shared[steps](r).tried.Load(urn); tried || !r.Registered(resource.URN(urn)) {
		return fmt.Errorf("%s failed or was skipped, so this update deletes nothing: what it takes the place of may still be needed", res.PulumiResourceName())
	}
	return nil
}

// LeftOut waits for a watched resource, and reports whether it is new and the engine made no
// attempt to create it, as under --target and --exclude.
func (r *Run) LeftOut(res pulumi.Resource) bool {
	custom, ok := res.(pulumi.CustomResource)
	if !ok || r.ctx.RunningWithMocks() {
		return false
	}
	id, _ := Await(custom.ID())
	urn, err := Await(res.URN())
	_, tried := Shared[steps](r).tried.Load(urn.Value)
	return err == nil && !id.Known && !tried
}

// outputFields holds the indexes of the outputs of each resource's struct, by its type.
var outputFields sync.Map

func allKnown(res pulumi.Resource) bool {
	value := reflect.Indirect(reflect.ValueOf(res))
	indexes, listed := outputFields.Load(value.Type())
	if !listed {
		var found []int
		for field := range value.Type().Fields() {
			if field.IsExported() && !field.Anonymous && field.Type.Implements(reflect.TypeFor[pulumi.Output]()) {
				found = append(found, field.Index[0])
			}
		}
		indexes, _ = outputFields.LoadOrStore(value.Type(), found)
	}
	for _, i := range indexes.([]int) {
		if output, ok := reflect.TypeAssert[pulumi.Output](value.Field(i)); ok {
			if result, err := Await(output); err == nil && !result.Known {
				return false
			}
		}
	}
	return true
}

// Registered reports whether the engine has taken a step for a URN in this run. It is false too if
// the engine cannot be asked.
func (r *Run) Registered(urn resource.URN) bool {
	_, err := r.invoke("pulumi:pulumi:getResource", "urn", string(urn))
	return err == nil
}

// FailWith makes the program fail if the resource's step does. See [Run.AwaitStep].
func (r *Run) FailWith(res pulumi.Resource) {
	if r.ctx.DryRun() {
		return
	}
	if !r.checked.enqueue(res) {
		return
	}
	Go(r.ctx, func() error {
		for next := res; next != nil; next = r.checked.next() {
			// The SDK reports a registration that it could not make.
			if _, err := Await(next.URN()); err == nil {
				_ = Fail(r.ctx, r.AwaitStep(next))
			}
		}
		return nil
	})
}

// checked holds how far a run has got with checking the steps of its resources.
type checked struct {
	mu        sync.Mutex
	succeeded map[pulumi.Resource]bool
	// queue holds what [Run.FailWith] has yet to wait for. One goroutine works through it, and runs
	// for as long as it is not empty.
	queue []pulumi.Resource
}

func (c *checked) has(res pulumi.Resource) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.succeeded[res]
}

func (c *checked) add(res pulumi.Resource) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.succeeded == nil {
		c.succeeded = map[pulumi.Resource]bool{}
	}
	c.succeeded[res] = true
}

// enqueue reports whether the queue was empty.
func (c *checked) enqueue(res pulumi.Resource) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = append(c.queue, res)
	return len(c.queue) == 1
}

// next drops the first resource of the queue and returns the one after it, or nil.
func (c *checked) next() pulumi.Resource {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue = c.queue[1:]; len(c.queue) == 0 {
		return nil
	}
	return c.queue[0]
}
