package stacktest

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/stacktest/internal/mock"
)

// Run deploys the program to an empty stack on mocks. It fails the test if the
// program fails.
func Run(t testing.TB, program pulumi.RunFunc, opts ...Option) *Stack {
	t.Helper()
	stack, err := Try(t, program, opts...)
	if err != nil {
		t.Fatalf("stacktest: the program failed: %v", err)
	}
	return stack
}

// Try is [Run] for a program that may fail. It returns the program's error,
// and a stack that holds whatever was registered all the same.
func Try(t testing.TB, program pulumi.RunFunc, opts ...Option) (*Stack, error) {
	t.Helper()
	result, err := mock.Run(configure(mock.Defaults, opts), program)
	return newStack(t, result), err
}

// Edit deploys before to an empty stack, and returns what deploying after over
// it would do. It fails the test if either program fails.
//
// The second program runs against the state of the first: what is kept keeps its
// ID and outputs, and what is replaced gets new ones, so replacements cascade.
// The options apply to both programs, but [Preview] only to the second.
func Edit(t testing.TB, before, after pulumi.RunFunc, opts ...Option) *Plan {
	t.Helper()
	return deployed(t, before, opts).Edit(t, after, opts...)
}

// TryEdit is [Edit] for a second program that may fail. See [Stack.TryEdit].
func TryEdit(t testing.TB, before, after pulumi.RunFunc, opts ...Option) (*Plan, error) {
	t.Helper()
	return deployed(t, before, opts).TryEdit(t, after, opts...)
}

func deployed(t testing.TB, program pulumi.RunFunc, opts []Option) *Stack {
	t.Helper()
	return Run(t, program, append(opts[:len(opts):len(opts)], func(s *settings) { s.Preview = false })...)
}

// Edit returns what deploying the program over s would do, and leaves s as it
// is. The options are added to those that s was run with, so a [Config] here is
// an edit of the configuration. It fails the test if the program fails.
func (s *Stack) Edit(t testing.TB, program pulumi.RunFunc, opts ...Option) *Plan {
	t.Helper()
	p, err := s.TryEdit(t, program, opts...)
	if err != nil {
		t.Fatalf("stacktest: the edited program failed: %v", err)
	}
	return p
}

// TryEdit is [Stack.Edit] for a program that may fail. It returns the program's
// error, or the engine's for aliases that conflict. The plan then holds the steps
// taken up to the failure and, as on the engine, no deletes.
func (s *Stack) TryEdit(t testing.TB, program pulumi.RunFunc, opts ...Option) (*Plan, error) {
	t.Helper()
	if s.state.Settings.Preview {
		return &Plan{Before: s, After: s}, errors.New("a preview deploys nothing, so there is no stack to edit")
	}
	after, steps, err := mock.Edit(s.current(), configure(s.state.Settings, opts), program)
	return newPlan(steps, s, newStack(t, after)), err
}

// Load reads a deployed stack from the output of `pulumi stack export`, so that
// [Stack.Edit] can plan a program against it. The project, the stack and the default
// provider's region and account are the export's. It fails the test if the export
// cannot be read.
//
// A secret that the export holds encrypted is taken as unchanged, unless the program
// drops it, or makes it from a resource that is new or gets a new secret. Assets and
// archives are compared by their content, and remote ones by their address. Stack
// references and resources that are only read answer as they did in the last update.
func Load(t testing.TB, export []byte, opts ...Option) *Stack {
	t.Helper()
	loaded, err := mock.Load(export)
	if err != nil {
		t.Fatalf("stacktest: %v", err)
	}
	loaded.Settings = configure(loaded.Settings, opts)
	return newStack(t, loaded)
}

// Await returns the value of an output, also after [Run] has returned. It
// follows pointers, reveals secrets, and gives an ID or a URN as a string if T
// is string. It fails the test if the output is unknown or holds an error.
func Await[T any](t testing.TB, output pulumi.Output) T {
	t.Helper()
	var zero T
	if output == nil || reflect.ValueOf(output).IsZero() {
		t.Fatalf("stacktest: the output was never set")
		return zero
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute) // an output that nothing resolves fails, and does not hang
	defer cancel()
	result, known, err := engine.MockAwait(ctx, output)
	switch {
	case err != nil:
		t.Fatalf("stacktest: the output failed: %v", err)
	case !known:
		t.Fatalf("stacktest: the output is unknown: it comes from a resource that a preview does not create")
	case result == nil:
		return zero
	}

	want := reflect.TypeFor[T]()
	for v := reflect.ValueOf(result); v.IsValid(); v = v.Elem() {
		if value, ok := v.Interface().(T); ok {
			return value
		}
		if v.Kind() == want.Kind() && v.CanConvert(want) {
			value, _ := reflect.TypeAssert[T](v.Convert(want))
			return value
		}
		if v.Kind() != reflect.Pointer {
			t.Fatalf("stacktest: the output holds a %T, not a %v", result, want)
		}
	}
	return zero
}
