package engine

import (
	"cmp"
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// CopyState copies the state of a component that has no children yet. The copy has the same URN,
// providers and transformations and a child list of its own, so DependsOn the original does not
// wait for the copy's children.
func CopyState(to, from *pulumi.ResourceState) {
	reflect.ValueOf(to).Elem().Set(reflect.ValueOf(from).Elem())
}

// AddChild puts a child in its parent's list, which is what DependsOn the parent waits for. The
// SDK does so from a goroutine, once the child's transforms are registered and its import ID has
// resolved, which can be too late.
func AddChild(parent, child pulumi.Resource) {
	state := stateOf(parent)
	lock, children := childrenLockField.of(state), childrenField.of(state)
	lock.Lock()
	defer lock.Unlock()
	if *children == nil {
		*children = map[pulumi.Resource]struct{}{}
	}
	(*children)[child] = struct{}{}
}

// Protected reports whether a registered resource is protected, by its own option or its parent's.
func Protected(state *pulumi.ResourceState) bool {
	protect := *protectField.of(state)
	return protect != nil && *protect
}

// Aliases returns the name of a registered resource, and the URNs that its own aliases stand for.
func Aliases(res pulumi.Resource) (name string, former []pulumi.URNOutput) {
	state := stateOf(res)
	return state.PulumiResourceName(), *aliasesField.of(state)
}

func stateOf(res pulumi.Resource) *pulumi.ResourceState {
	return cmp.Or(embedded(reflect.ValueOf(res), func(*pulumi.ResourceState) bool { return true }), new(pulumi.ResourceState))
}

// WithDependencies returns an output whose users also depend on the resources. The output must have
// resolved, as the SDK reads it without a lock.
func WithDependencies(resolved pulumi.StringOutput, resources []pulumi.Resource) pulumi.StringOutput {
	if len(resources) == 0 {
		return resolved
	}
	return pulumi.OutputWithDependencies(context.Background(), resolved, resources...).(pulumi.StringOutput)
}

// Outputs waits for a resource, and returns its outputs in the form that the state has them.
func Outputs(res pulumi.CustomResource) (Stored, error) {
	result, err := Await(pulumi.InternalGetRawOutputs(stateOf(res)))
	outputs, _ := result.Value.(resource.PropertyMap)
	urn, _ := outputs["urn"].V.(string)
	return NewStored(resource.URN(urn), outputs), err
}
