package late

import (
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
)

// Gate is a growing set of resources that something must wait for. It waits for their steps and not
// for their IDs, which are unknown in preview and would show a false change on whatever waits.
type Gate struct {
	run       *engine.Run
	mu        sync.Mutex
	resources []pulumi.Resource
}

// NewGate returns a gate that holds the resources.
func NewGate(run *engine.Run, resources ...pulumi.Resource) *Gate {
	return &Gate{run: run, resources: resources}
}

// Add adds a resource. It delays only the values that have not yet passed the gate.
func (g *Gate) Add(resource pulumi.Resource) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.resources = append(g.resources, resource)
}

// Resources returns what the gate holds now.
func (g *Gate) Resources() []pulumi.Resource {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.resources[:len(g.resources):len(g.resources)]
}

// Wait blocks until every resource exists, those that are added meanwhile too.
func (g *Gate) Wait() error {
	for done := 0; ; {
		all := g.Resources()
		if done == len(all) {
			return nil
		}
		for _, resource := range all[done:] {
			if err := g.run.AwaitStep(resource); err != nil {
				return err
			}
		}
		done = len(all)
	}
}

// After returns in once the gate's resources exist. Its users depend on those that the gate has now.
func (g *Gate) After(in pulumi.StringInput) pulumi.StringOutput {
	var out pulumi.Output
	if resources := g.Resources(); len(resources) > 0 {
		out = dependingOn(g.run, in.ToStringOutput(), resources)
	} else {
		out = check.Output(in)
	}
	return out.ApplyT(func(value string) (string, error) { return value, g.Wait() }).(pulumi.StringOutput)
}

// dependingOn returns a string's output once the resources exist, with them among its dependencies.
// ApplyT on the output itself would leave them out if its value is unknown.
func dependingOn(run *engine.Run, out pulumi.StringOutput, resources []pulumi.Resource) pulumi.Output {
	return run.Resolved().ApplyT(func(any) (pulumi.StringOutput, error) {
		if _, err := engine.Await(out); err != nil {
			return out, err
		}
		dependencies, err := made(run, resources)
		return engine.WithDependencies(out, dependencies), err
	})
}

// Made returns the resources to depend on, which leaves out new ones that --target or --exclude has
// skipped. The engine would store such a dependency, and so make the state invalid.
func Made(run *engine.Run, resources []pulumi.Resource) pulumi.ResourceArrayOutput {
	return run.Resolved().ApplyT(func(any) ([]pulumi.Resource, error) { return made(run, resources) }).(pulumi.ResourceArrayOutput)
}

func made(run *engine.Run, resources []pulumi.Resource) ([]pulumi.Resource, error) {
	list := make([]pulumi.Resource, 0, len(resources))
	for _, resource := range resources {
		if err := run.AwaitStep(resource); err != nil {
			return nil, err
		}
		if !run.LeftOut(resource) {
			list = append(list, resource)
		}
	}
	return list, nil
}
