package securitygroup

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/entries"
	"github.com/driftless-go/driftless/internal/flow"
)

// duplicateScope identifies the rules of a group that differ only in the value of their peer.
type duplicateScope struct {
	match
	kind flow.Kind
}

func scopeOf(r *rule) duplicateScope {
	if r.Kind == flow.Self {
		return duplicateScope{r.Match, flow.Group}
	}
	return duplicateScope{r.Match, r.Kind}
}

type duplicateCheck struct {
	entries.Distinct
	// mayWaitForID is set once a member's value might depend on the group's ID, which then cannot
	// wait for the rules that are checked against it.
	mayWaitForID bool
	// keyed is set once a member is, and so the rules wait for each other's values.
	keyed bool
}

// register makes the batch's rules. later says that the constructor has returned. The caller holds the lock.
func (b *batch) register(later bool) error {
	g := b.group
	if count := b.Commit(defaultQuota); count > 0 {
		g.base.Warn(fmt.Sprintf("security group %s has %d rules in one direction and IP family, over AWS's default quota of %d; raise the quota \"Inbound or outbound rules per security group\", with room for the rules that an edit adds before it removes any",
			check.Quote(g.base.Name), count, defaultQuota))
	}
	groupIDs, edited := b.checkedIDs(later), entries.EditedInAWS(&g.follower, b.Batch)
	for _, r := range b.Added {
		scope, c := g.scopes[scopeOf(r)], r.Child(g.base, g.main)
		if edited[r] {
			c = r.Child(g.base, g.main, "restored")
		}
		if later {
			c = c.Detached()
		}
		args := g.ruleArgs(r, later)
		if g.mayCrossAccounts(r) {
			c = g.acrossAccounts(c, r, args)
		}
		args.SecurityGroupId = g.program.existing.guard(g, r, groupIDs[scopeOf(r)])
		resource, err := g.makeRule(g.follow(c, r, !scope.mayWaitForID), r, args)
		if err != nil {
			return err
		}
		if !scope.mayWaitForID {
			g.gate.Add(resource)
		}
		if other := r.Extra.group; other != nil {
			g.withGroup[other] = append(g.withGroup[other], resource)
			other.base.Keep(resource)
			// The newer of two groups waits for the rules of both, unless this one awaits a check.
			if other.serial > g.serial && !scope.keyed && b.precondition == nil {
				other.gate.Add(resource)
			}
		}
	}
	return nil
}

func (g *Group) makeRule(c component.Child, r *rule, args *vpc.SecurityGroupIngressRuleArgs) (_ pulumi.Resource, err error) {
	if r.Match.direction == ingress {
		g.IngressRules[c.Name], err = component.Make(c, vpc.NewSecurityGroupIngressRule, args)
		return g.IngressRules[c.Name], err
	}
	g.EgressRules[c.Name], err = component.Make(c, vpc.NewSecurityGroupEgressRule, (*vpc.SecurityGroupEgressRuleArgs)(args))
	return g.EgressRules[c.Name], err
}

// checkedIDs returns the group's ID for each scope in the batch, resolving only once the keyed
// peers in it are known not to repeat another rule.
func (b *batch) checkedIDs(later bool) map[duplicateScope]pulumi.StringInput {
	g := b.group
	ids := map[duplicateScope]pulumi.StringInput{}
	for _, r := range slices.Concat(b.Added, b.Repeats) {
		key := scopeOf(r)
		if g.scopes[key] == nil {
			g.scopes[key] = &duplicateCheck{}
		}
		scope := g.scopes[key]
		scope.Add(r.String(), peerValue(r), isKeyed(r))
		scope.keyed = scope.keyed || isKeyed(r)
		scope.mayWaitForID = scope.mayWaitForID || later && (b.precondition != nil || !precedes(r, g))
		ids[key] = nil
	}
	for key := range ids {
		ids[key] = g.scopes[key].Check(g.base, key.direction.Field()+" "+key.ports.String()).Guard(b.precondition.Guard(g.bareID))
	}
	return ids
}

// follow gives a rule the aliases and the origin that keep it through renames and take-overs.
func (g *Group) follow(c component.Child, r *rule, early bool) component.Child {
	w := entries.Wanted[match]{Field: r.Match.direction.Field(), Name: c.Name, Match: r.Match, Value: peerValue(r), Keyed: isKeyed(r), Early: early}
	ready := func(step entries.Step[match]) error { return g.awaitHeirs(w.Field, step) }
	if other := r.Extra.group; other != nil && r.Kind == flow.Group {
		for _, former := range other.base.Outer().Former {
			was := r.ID()
			if was.Peer.Key, _ = check.Literal(former); g.deployedForAnother(was, other) {
				continue // That rule belongs to a group with which the peer shared its former name.
			}
			c = c.With(g.base.RenamedFrom(former, func(key string) []string {
				was := r.ID()
				was.Peer.Key = key
				return was.Parts()
			}))
		}
		if !w.Keyed {
			// Changed in place, the rule would point at the peer's new group before the members have moved to it.
			c = c.With(pulumi.ReplaceOnChanges([]string{"referencedSecurityGroupId"}))
			w.Keyed, w.Alone = true, true
			ready = func(step entries.Step[match]) error {
				return g.follower.RefuseLeftover(w.Field, step, func() (bool, error) {
					live, _, err := g.read(step.Identity.Owner, false)
					return live[step.Identity] != nil, err
				})
			}
		}
	}
	g.follower.Declare(c.Name)
	return g.follower.From(c, g.follower.Follow(w), ready)
}

// awaitHeirs delays a rule that changes in place until the rules that take on its old value exist.
func (g *Group) awaitHeirs(field string, step entries.Step[match]) error {
	for _, heir := range step.Heirs {
		if heir.Name == step.Name {
			continue
		}
		if heir.GivesUp != nil {
			return g.base.Errorf(field, "%s gives up a value that %s takes on, and as both change in place there could be a gap; give one of them a new key, or change them in separate updates", step.Name, heir.Name)
		}
		g.program.mu.Lock()
		var resource pulumi.Resource = g.IngressRules[heir.Name]
		if heir.Identity.Match.direction == egress {
			resource = g.EgressRules[heir.Name]
		}
		g.program.mu.Unlock()
		if err := g.base.Run.AwaitStep(resource); err != nil {
			return err
		}
	}
	return nil
}

func (g *Group) ruleArgs(r *rule, later bool) *vpc.SecurityGroupIngressRuleArgs {
	args := &vpc.SecurityGroupIngressRuleArgs{Description: orDefault(r.Extra.description), Tags: component.Tags(r.Extra.tags)}
	if g.SecurityGroup == nil {
		merged := g.merged(r)
		args.Description, args.Tags = descriptionOf(merged), tagsOf(merged)
	} else if later {
		args.Description = descriptionOf(g.merged(r))
	}
	if ports := r.Match.ports; ports.HasPorts() || ports.IsICMP() {
		args.IpProtocol = pulumi.String(ports.ProtocolName())
		args.FromPort, args.ToPort = pulumi.Int(ports.From), pulumi.Int(ports.To)
	} else {
		// AWS ignores ports on other protocols and reads back -1, so any that were sent would diff for ever.
		args.IpProtocol = pulumi.String(strconv.Itoa(ports.Protocol))
	}
	switch r.Kind {
	case flow.CIDR:
		args.CidrIpv4, args.CidrIpv6 = r.Families()
	case flow.PrefixList:
		args.PrefixListId = component.Ptr(r.Input)
	default:
		args.ReferencedSecurityGroupId = component.Ptr(peerValue(r))
	}
	return args
}
