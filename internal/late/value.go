// Package late holds what is known only once outputs have resolved: the results of background
// work, and gates that make a value wait for resources.
package late

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/engine"
)

// Value is the result of background work. Work hands over all that it found in its result, and
// writes no field that others read. A nil Value is the zero T, known at once.
type Value[T any] func() (T, error)

// Check is work whose only result is whether it passed.
type Check = Value[struct{}]

// Go starts work, which may wait for outputs. Its error fails the program, whether or not anything
// waits for the value.
func Go[T any](ctx *pulumi.Context, work func() (T, error)) Value[T] {
	var result T
	var err error
	done := make(chan struct{})
	engine.Go(ctx, func() error {
		defer close(done)
		result, err = work()
		return engine.Fail(ctx, err)
	})
	return func() (T, error) {
		<-done
		return result, err
	}
}

// Verify is [Go] for a check.
func Verify(ctx *pulumi.Context, check func() error) Check {
	return Go(ctx, func() (struct{}, error) { return struct{}{}, check() })
}

// Wait blocks until the work is done. On the program's own goroutine that delays all that follows.
func (v Value[T]) Wait() (result T, err error) {
	if v == nil {
		return result, nil
	}
	return v()
}

// Err is [Value.Wait] for the error alone.
func (v Value[T]) Err() error {
	_, err := v.Wait()
	return err
}

// Guard returns in once the work has succeeded, so a resource that takes it waits for the work.
// An input that is unknown in preview does not wait.
func (v Value[T]) Guard(in pulumi.StringInput) pulumi.StringInput {
	if v == nil {
		return in
	}
	return check.Output(in).ApplyT(func(value string) (string, error) { return value, v.Err() }).(pulumi.StringOutput)
}

// start is what an output is derived from if it needs no other.
var start = pulumi.String("").ToStringOutput()

// Output returns an output, of the type O, of what pick takes from the value.
func Output[O pulumi.Output, T, U any](v Value[T], pick func(T) U) O {
	return start.ApplyT(func(string) (picked U, err error) {
		result, err := v.Wait()
		if err != nil {
			return picked, err
		}
		return pick(result), nil
	}).(O)
}

// Options returns an option that lets edit change a resource's options once the value is known. It
// costs a round trip to the engine, so it is for the few options that take no input.
func Options[T any](v Value[T], edit func(T, *pulumi.ResourceOptions)) pulumi.ResourceOption {
	return pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		// An error has failed the program already.
		if result, err := v.Wait(); err == nil {
			edit(result, &args.Opts)
		}
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
	}})
}

// Settled returns an output of a text that work gives once it can tell. "" is unknown, so that a
// saved plan allows any value.
func Settled(v Value[string]) pulumi.StringOutput {
	return Output[pulumi.StringOutput](v, func(text string) pulumi.StringOutput {
		if text == "" {
			return Unknown()
		}
		return pulumi.String(text).ToStringOutput()
	})
}
