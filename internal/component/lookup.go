package component

import (
	"context"
	"path"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

// Lookup calls a look-up of the SDK on the component's provider, in the region where its resources
// are. In v7 a transform can make that another than the provider's.
func Lookup[A, R any](b *Base, lookup func(*pulumi.Context, *A, ...pulumi.InvokeOption) (*R, error), args *A) (*R, error) {
	region, err := b.region()
	if err != nil {
		return nil, err
	}
	if region == "" {
		return lookup(b.Ctx, args, b.Lookup())
	}
	// The arguments of v6 have no region, so the call is made as the SDK would make it.
	inputs, result := map[string]any{"region": region}, new(R)
	for field, value := range reflect.ValueOf(args).Elem().Fields() {
		if !value.IsZero() {
			inputs[field.Tag.Get("pulumi")] = value.Interface()
		}
	}
	return result, b.Ctx.Invoke(lookupToken(reflect.TypeFor[A]()), inputs, result, b.Lookup())
}

// lookupToken turns the type ec2.LookupVpcArgs into "aws:ec2/getVpc:getVpc".
func lookupToken(args reflect.Type) string {
	name := "get" + strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(args.Name(), "Args"), "Lookup"), "Get")
	return "aws:" + path.Base(args.PkgPath()) + "/" + name + ":" + name
}

type regional struct {
	state.Resource
	Region string `pulumi:"region"`
}

// region returns the region of the component's main resource, as this run or else the state has it.
// It is "" under v6, and before that resource is first made.
func (b *Base) region() (string, error) {
	if b = b.Outer(); b.version() == nil {
		return "", nil
	}
	self, err := b.Self()
	if err != nil {
		return "", err
	}
	for _, own := range self {
		for _, inputs := range b.Run.Changed(logical.Name(own.Name())) {
			if r, err := state.Decode[regional](inputs); self.Owns(inputs.URN) && (r.Region != "" || err != nil) {
				return r.Region, err
			}
		}
	}
	deployed, err := state.Load(b.Run, loadRegions)
	if err != nil {
		return "", err
	}
	for _, own := range self {
		if r := state.Child(self, deployed.byName[logical.Name(own.Name())]); r.Exists() {
			return r.Region, nil
		}
	}
	return "", nil
}

// deployedRegions holds our resources that name their region, by logical name.
type deployedRegions struct{ byName map[string][]regional }

func loadRegions(s *state.State) *deployedRegions {
	d := &deployedRegions{map[string][]regional{}}
	for _, r := range state.All[regional](s, s.Types()...) {
		if r.Region != "" && state.Ours(r.URN) {
			d.byName[r.URN.Name()] = append(d.byName[r.URN.Name()], r)
		}
	}
	return d
}

// RegionOf waits for a resource and returns its region, which is "" under v6 or if it is unknown.
func RegionOf(resource pulumi.CustomResource) (string, error) {
	r, err := state.Of[regional](resource)
	return r.Region, err
}

// inRegionOf returns the option, or nil, that keeps a movable child in the region of main. A
// parent's transform may have set that, and does not reach a child of the stack.
func (b *Base) inRegionOf(main pulumi.Resource) pulumi.ResourceOption {
	custom, ok := main.(pulumi.CustomResource)
	if !ok || b.version() == nil || check.Missing(b.Outer().Options.Parent) || engine.HandWrittenMocks(b.Ctx) {
		return nil
	}
	return pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		region, _ := RegionOf(custom) // An error has failed the child, which takes the ID of main.
		if region == "" {
			return nil
		}
		args.Props["region"] = pulumi.String(region)
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
	}})
}
