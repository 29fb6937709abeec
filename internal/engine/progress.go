package engine

import (
	"errors"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Returned gives a channel that is closed once the program's function has returned. What it has
// left to ApplyT callbacks may still be to come.
func (r *Run) Returned() <-chan struct{} { return r.returned() }

// watchReturn polls for the stack's outputs, which the SDK registers as soon as the function returns.
// A [MockRun] calls the function itself, and so can tell without the millisecond that a sleep may take.
func watchReturn(ctx *pulumi.Context) <-chan struct{} {
	if m := mockRunOf(ctx); m != nil {
		return m.returned
	}
	const shortest, longest = 20 * time.Microsecond, 20 * time.Millisecond
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		stack := *stackField.of(ctx)
		if stack == nil {
			return // A component provider has no such function.
		}
		result, err := Await(stack.URN())
		urn, _ := result.Value.(pulumi.URN)
		finished := func() bool {
			finishedLock.of(ctx).Lock()
			defer finishedLock.of(ctx).Unlock()
			return (*finishedField.of(ctx))[urn]
		}
		for start := time.Now(); err == nil && !finished(); err = ctx.Context().Err() {
			time.Sleep(min(max(time.Since(start)/8, shortest), longest))
		}
	}()
	return returned
}

type returnWait struct{ sync.Once }

// AwaitReturn waits for [Run.Returned], or until the program stalls, as it may itself be waiting for
// the caller. All callers in a run share one wait.
func (r *Run) AwaitReturn() {
	Shared[returnWait](r).Do(func() {
		quiet := 30 * time.Second
		if r.ctx.RunningWithMocks() {
			quiet = 200 * time.Millisecond // Tests often wait for outputs, and no look-up takes time.
		}
		r.Stalls(r.Returned(), quiet)
	})
}

// Stalls waits until done is closed, and gives up with true once no registration or look-up has begun
// or finished for the time quiet. It counts short sleeps, so a busy machine that holds up the whole
// process does not use up that time.
func (r *Run) Stalls(done <-chan struct{}, quiet time.Duration) bool {
	const samples = 200
	for same, last := 0, r.addPending(0); same < samples; same++ {
		select {
		case <-done:
			return false
		case <-time.After(quiet / samples):
		}
		if pending := r.addPending(0); pending != last {
			same, last = 0, pending
		}
	}
	return true
}

// WhenIdle runs check once the program has nothing left to declare: its function has returned and
// every output has resolved. The program cannot end, and so the engine deletes nothing, until check
// has returned; it fails with check's error. No output may wait for check.
func (r *Run) WhenIdle(check func() error) error {
	if r.addPending(1) < 0 {
		return errors.New("the program has already ended; wait for every goroutine that makes a component")
	}
	go func() {
		defer r.addPending(-1)
		<-r.Returned()
		(*outputsField.of(r.ctx)).Wait()
		_ = Fail(r.ctx, check())
	}()
	return nil
}

// addPending changes the count of calls that the SDK waits for, and returns it. It is negative, and
// stays so, once the program has ended.
func (r *Run) addPending(n int) int {
	lock, pending := pendingLockField.of(r.ctx), pendingField.of(r.ctx)
	lock.Lock()
	defer lock.Unlock()
	if *pending >= 0 {
		*pending += n
		(*pendingDoneField.of(r.ctx)).Broadcast()
	}
	return *pending
}
