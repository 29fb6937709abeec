package proxy

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
)

// Handler answers a request.
type Handler func(*Request) *Response

// Hook sees a request on its way to the emulator. It may edit the request, call
// next any number of times, also with other requests, and edit or replace the
// response. An account handles one call at a time, so hooks need no locks.
type Hook func(r *Request, next Handler) *Response

// On limits hook to one service and, if any are given, to some of its actions.
func On(service string, hook Hook, actions ...string) Hook {
	return func(r *Request, next Handler) *Response {
		if r.Service == service && (len(actions) == 0 || slices.Contains(actions, r.Action)) {
			return hook(r, next)
		}
		return next(r)
	}
}

// chain puts hooks in front of last. The first hook sees a request first.
func chain(hooks []Hook, last Handler) Handler {
	for _, hook := range slices.Backward(hooks) {
		next := last
		last = func(r *Request) *Response { return hook(r, next) }
	}
	return last
}

// Call is a request as the provider sent it, with the answer that it got.
type Call struct {
	*Request
	Response *Response
}

// Calls is a list of calls in the order that they took effect.
type Calls []Call

// Writes returns the calls that can change something, failed ones included.
func (c Calls) Writes() Calls {
	return slices.DeleteFunc(slices.Clone(c), func(call Call) bool { return !call.Mutates() })
}

// Named returns the calls of the given actions.
func (c Calls) Named(actions ...string) Calls {
	return slices.DeleteFunc(slices.Clone(c), func(call Call) bool { return !slices.Contains(actions, call.Action) })
}

// Actions returns the action of each call.
func (c Calls) Actions() []string {
	var actions []string
	for _, call := range c {
		actions = append(actions, call.Action)
	}
	return actions
}

// Account is one scenario's share of the emulator.
type Account struct {
	// ID is the 12-digit account ID.
	ID string
	// AccessKey selects this account when it signs a request.
	AccessKey string

	// arrived is read-locked by each call from the provider until it is recorded.
	arrived sync.RWMutex

	mu        sync.Mutex
	corrected Handler
	hooks     []Hook
	calls     Calls
}

// Do makes a call that is corrected, but neither hooked nor recorded. Hooks must
// use their next instead.
func (a *Account) Do(r *Request) *Response {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.corrected(r)
}

// Record runs work with hooks in place, and returns the calls that arrived meanwhile.
func (a *Account) Record(hooks []Hook, work func()) Calls {
	a.swap(hooks)
	work()
	// A call that has arrived and waits its turn must still meet the hooks.
	a.arrived.Lock()
	defer a.arrived.Unlock()
	return a.swap(nil)
}

func (a *Account) swap(hooks []Hook) Calls {
	a.mu.Lock()
	defer a.mu.Unlock()
	calls := a.calls
	a.hooks, a.calls = hooks, nil
	return calls
}

func (a *Account) record(r *Request) (response *Response) {
	a.arrived.RLock()
	defer a.arrived.RUnlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	defer func() {
		// A dropped connection would have the provider retry for many minutes.
		if p := recover(); p != nil {
			response = Fail(r, "HookFailure", fmt.Sprintf("a hook panicked: %v\n%s", p, debug.Stack()))
		}
		a.calls = append(a.calls, Call{Request: r.asSent(), Response: response})
	}()
	return chain(a.hooks, a.corrected)(r)
}
