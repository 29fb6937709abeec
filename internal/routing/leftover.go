package routing

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// liveRule leaves out the rest of the look-up's answer, which has another shape in each major version of the provider.
type liveRule struct {
	ARN string `pulumi:"arn"`
}

func lookUpRule(ctx *pulumi.Context, args *lb.LookupListenerRuleArgs, opts ...pulumi.InvokeOption) (*liveRule, error) {
	found := &liveRule{}
	return found, ctx.Invoke("aws:lb/getListenerRule:getListenerRule", args, found, opts...)
}

// isLeftOver reports whether a deployed rule moves to a listener on which AWS has a rule with the
// priority. That is what a failed move leaves: the engine deletes the old rule last, and the state
// does not show it.
func isLeftOver(b *component.Base, field string, was storedRule, listener string, priority int) (bool, error) {
	if !was.Exists() || listener == "" || was.Listener == listener || priority == 0 || b.Ctx.RunningWithMocks() {
		return false, nil // Mocks keep no old halves, and may not know the look-up.
	}
	found, err := component.Lookup(b, lookUpRule, &lb.LookupListenerRuleArgs{ListenerArn: &listener, Priority: &priority})
	if err != nil && !adopt.NotFound(err) {
		return false, b.Errorf(field, "cannot tell whether the priority %d is free; allow elasticloadbalancing:DescribeRules: %v", priority, err)
	}
	return err == nil && found.ARN != "", nil
}

// firstFree returns the priority or, if a failed move has left a rule there, the first that next
// gives and that is free. So such a move can be reverted, and the engine then deletes what it left.
func firstFree(b *component.Base, field string, was storedRule, listener string, priority int, next func() int) (int, error) {
	for ; ; priority = next() {
		if taken, err := isLeftOver(b, field, was, listener, priority); err != nil || !taken {
			return priority, err
		}
	}
}

// Holder returns the priority for the holder of a service that is given none: the one that it has,
// or else a free one. A holder is the rule that matches nothing, and ties a target group to a listener.
func (p *Priorities) Holder(b *component.Base, self late.Value[state.Self], field string, listener pulumi.StringInput) pulumi.IntPtrInput {
	next := func() int {
		p.mu.Lock()
		defer p.mu.Unlock()
		return holders.take(b.Name, p.used)
	}
	free := next()
	return late.Output[pulumi.IntOutput](func() (int, error) {
		own, err := self.Wait()
		was := state.Child(own, p.deployed, HolderPart)
		if err != nil || !was.Exists() {
			return free, err
		}
		if holders.has(was.Priority) {
			free = was.Priority
		}
		arn, err := late.Await(listener)
		if err == nil {
			free, err = firstFree(b, field, was, arn.Text, free, next)
		}
		return free, engine.Fail(b.Ctx, err)
	}, func(priority int) int { return priority })
}

// MoveHolder returns a check that fails if a service with a given priority moves to a listener on
// which that of its holder is taken. A holder is the first of its rules to be made, and the last to go.
func (p *Priorities) MoveHolder(b *component.Base, self late.Value[state.Self], field string, listener pulumi.StringInput, given int) late.Check {
	if self == nil || len(p.deployed) == 0 {
		return nil
	}
	return late.Verify(b.Ctx, func() error {
		own, err := self.Wait()
		w := late.Waiter{Err: err}
		arn, was := late.Get[string](&w, listener.ToStringOutput()), state.Child(own, p.deployed, HolderPart)
		if w.Err != nil {
			return w.Err
		}
		taken, err := isLeftOver(b, field, was, arn, given+MaxGiven)
		if !taken {
			return err
		}
		return b.Errorf(field, "%s would move to a listener on which a rule has its priority, %d, as after a failed move to another listener; "+
			"give the service a Priority next to %d. Pulumi deletes what a failed move has left at the end of that update", was.URN.Name(), given+MaxGiven, given)
	})
}
