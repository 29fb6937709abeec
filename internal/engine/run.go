package engine

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"weak"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// LowestCLI is the oldest Pulumi CLI that the library runs on. Those before 3.208 can corrupt the
// state when a component moves, and one that is not much later cannot be asked for its version.
const LowestCLI = "3.228.0"

// Run is one run of a program. It lives for as long as something holds it, as every component does.
type Run struct {
	ctx       *pulumi.Context
	supported func() error
	// returned gives a channel that is closed once the program's function has returned.
	returned func() <-chan struct{}
	resolved pulumi.Output
	values   sync.Map
	checked  checked
}

// runs holds each run weakly, so that a process that runs many programs does not keep them all.
var (
	runsMu sync.Mutex
	runs   = map[weak.Pointer[int]]weak.Pointer[Run]{}
)

// Attach returns the run that ctx belongs to. If the SDK or the CLI is unsupported it returns an
// error that says so.
func Attach(ctx *pulumi.Context) (*Run, error) {
	if err := checkSDK(); err != nil {
		return nil, err
	}
	r := runOf(ctx)
	return r, Fail(ctx, r.supported())
}

func runOf(ctx *pulumi.Context) *Run {
	// Any field of the state that all copies of a context share would do.
	key := weak.Make(pendingField.of(ctx))
	runsMu.Lock()
	defer runsMu.Unlock()
	r := runs[key].Value()
	if r == nil {
		r = &Run{ctx: ctx, supported: sync.OnceValue(func() error { return checkCLI(ctx) })}
		r.returned = sync.OnceValue(func() <-chan struct{} { return watchReturn(ctx) })
		var resolve func(any)
		r.resolved, resolve, _ = ctx.NewOutput()
		resolve("")
		runs[key] = weak.Make(r)
		runtime.AddCleanup(r, forgetRun, key)
	}
	return r
}

func forgetRun(key weak.Pointer[int]) {
	runsMu.Lock()
	defer runsMu.Unlock()
	if runs[key].Value() == nil {
		delete(runs, key)
	}
}

func checkCLI(ctx *pulumi.Context) error {
	if err := ctx.RequirePulumiVersion(">=" + LowestCLI); err != nil {
		return fmt.Errorf("the Driftless components need the Pulumi CLI %s or later; upgrade it: %w", LowestCLI, err)
	}
	return nil
}

// Context returns a context of the run.
func (r *Run) Context() *pulumi.Context { return r.ctx }

// Resolved returns an output that has resolved. The program does not end before what is derived from it has.
func (r *Run) Resolved() pulumi.Output { return r.resolved }

// Shared returns the one T of a run, starting from its zero value. T does its own locking.
func Shared[T any](r *Run) *T {
	key := reflect.TypeFor[T]()
	value, ok := r.values.Load(key)
	if !ok {
		value, _ = r.values.LoadOrStore(key, new(T))
	}
	return value.(*T)
}
