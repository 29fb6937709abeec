package component

import (
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/stacktest"
)

const thingType, childType = "driftless:test:Thing", "test:index:Child"

type thing struct {
	pulumi.ResourceState
	base *Base
}

func register(t *testing.T, ctx *pulumi.Context, name string, opts ...pulumi.ResourceOption) *thing {
	t.Helper()
	var c thing
	var err error
	c.base, err = New(ctx, check.New("thing", name), thingType, name, opts)
	require.NoError(t, err)
	require.NoError(t, c.base.Register(&c, &c.ResourceState))
	return &c
}

func newChild(ctx *pulumi.Context, name string, args pulumi.Map, opts ...pulumi.ResourceOption) (*pulumi.CustomResourceState, error) {
	var r pulumi.CustomResourceState
	return &r, ctx.RegisterResource(childType, name, args, &r, opts...)
}

func makeChild(t *testing.T, c Child) pulumi.Resource {
	t.Helper()
	r, err := Make(c, newChild, nil)
	require.NoError(t, err)
	return r
}

func TestDependsOnWaitsForASlowChildAndSkipsADetachedOne(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		c := register(t, ctx, "a")
		found, resolve, _ := ctx.NewOutput()
		time.AfterFunc(20*time.Millisecond, func() { resolve("") })
		makeChild(t, c.base.Child("first").With(pulumi.Import(found.ApplyT(func(any) pulumi.ID { return "" }).(pulumi.IDOutput))))
		stacktest.Await[string](t, makeChild(t, c.base.Child("later").Detached()).URN())
		_, err := newChild(ctx, "user", nil, pulumi.DependsOn([]pulumi.Resource{c}))
		return err
	})
	assert.Equal(t, stack.Get(childType, "a-first").Parent, stack.Get(childType, "a-later").Parent)
	assert.Equal(t, []string{stack.Get(childType, "a-first").URN}, stack.Get(childType, "user").DependsOn)
}

func TestDependsOnAParentWaitsForAComponentThatIsSlowToRegister(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		parent := &thing{}
		require.NoError(t, ctx.RegisterComponentResource("test:index:Parent", "parent", parent))
		c := &thing{}
		var err error
		c.base, err = New(ctx, check.New("thing", "a"), thingType, "a", []pulumi.ResourceOption{pulumi.Parent(parent)})
		require.NoError(t, err)
		// The SDK waits for an import ID before it tells the parent of a child.
		found, resolve, _ := ctx.NewOutput()
		time.AfterFunc(20*time.Millisecond, func() { resolve("") })
		c.base.given = append(c.base.given, pulumi.Import(found.ApplyT(func(any) pulumi.ID { return "" }).(pulumi.IDOutput)))
		require.NoError(t, c.base.Register(c, &c.ResourceState))
		makeChild(t, c.base.Child("first"))
		_, err = newChild(ctx, "user", nil, pulumi.DependsOn([]pulumi.Resource{parent}))
		return err
	})
	assert.Equal(t, []string{stack.Get(childType, "a-first").URN}, stack.Get(childType, "user").DependsOn)
}

func TestALockKeepsEveryPartAndOutlastsProtect(t *testing.T) {
	program := func(protect bool) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			c := register(t, ctx, "a", pulumi.Parent(register(t, ctx, "parent", pulumi.Protect(protect))))
			makeChild(t, c.base.Part(nil, "rule"))
			err := c.base.LockIfProtected()
			time.Sleep(20 * time.Millisecond) // A slow look-up.
			makeChild(t, c.base.Part(nil, "later").Detached())
			return err
		}
	}
	assert.Empty(t, stacktest.Run(t, program(false)).OfType(lockToken))

	stack := stacktest.Run(t, program(true))
	lock := stack.Get(lockToken, "a-lock")
	assert.True(t, lock.Protect)
	assert.ElementsMatch(t, []string{stack.Get(childType, "a-rule").URN, stack.Get(childType, "a-later").URN}, lock.DependsOn)
	assert.False(t, stack.Edit(t, program(false)).After.Get(lockToken, "a-lock").Protect)
}

func TestSelfHoldsTheURNThatEachAliasGives(t *testing.T) {
	const prefix = "urn:pulumi:test::project::"
	stacktest.Run(t, func(ctx *pulumi.Context) error {
		self, err := register(t, ctx, "a", pulumi.Parent(register(t, ctx, "parent")), naming.Formerly("b"), naming.FormerlyUnder(nil, "c"),
			pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(prefix + "my:Old::d")}})).base.Self()
		const nested = prefix + thingType + "$" + thingType
		assert.Equal(t, state.Self{nested + "::a", nested + "::b", prefix + thingType + "::c", prefix + "my:Old::d"}, self)
		return err
	})
}

func TestAutonamingThatDeletesFirstIsRefused(t *testing.T) {
	for setting, want := range map[string]bool{
		``:                                 false,
		`{"mode": "default"}`:              false,
		`{"mode": "verbatim"}`:             true,
		`{"mode": "disabled"}`:             true,
		`{"pattern": "${name}-${stack}"}`:  true,
		`{"pattern": "${name}-${hex(6)}"}`: false,
		`{"providers": {"gcp": {"mode": "verbatim"}}}`:                    false,
		`{"providers": {"aws": {"mode": "verbatim"}}}`:                    true,
		`{"mode": "verbatim", "providers": {"aws": {"mode": "default"}}}`: false,
	} {
		_, err := stacktest.Try(t, func(ctx *pulumi.Context) error {
			p := check.New("thing", "a")
			_, err := New(ctx, p, thingType, "a", nil)
			require.NoError(t, err)
			return p.Err()
		}, stacktest.Config(map[string]string{autonamingKey: setting}))
		assert.Equal(t, want, err != nil, setting)
	}
}
