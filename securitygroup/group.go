// Package securitygroup makes security groups whose rules converge.
//
// Each rule is a resource of its own, named by its direction, ports and peer. So order, spelling
// and repetition change nothing, and adding a rule touches no other. A group allows nothing, in
// either direction, until a rule says so.
package securitygroup

import (
	"maps"
	"sync"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/entries"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/traffic"
)

const (
	groupToken    = "driftless:securitygroup:Group"
	existingToken = "driftless:securitygroup:Existing"
)

// Args describes a security group.
type Args struct {
	// VpcID is the group's VPC. Required. Changing it replaces the group.
	VpcID pulumi.StringInput
	// Description says what the group is for. AWS cannot edit a group's own description, so that
	// keeps its first text and the present one is in the Description tag. Default: "Managed by Driftless".
	Description string
	// Ingress lists what may come in. Default: nothing.
	Ingress []Rule
	// Egress lists what may go out. Default: nothing.
	Egress []Rule
	// Tags go on the group and on its rules. The group also gets a Name tag, unless these have one.
	// Default: none.
	Tags pulumi.StringMap
	// TakeOver is the ID of a live group to bring under this component, whether raw resources of
	// this stack or a person made it. Declared rules that exist are kept, and undeclared ones are
	// reported and left alone. Remove it once deployed. Default: make a new group.
	TakeOver string
	// Undeclared says what to do about rules that exist only in AWS. Default: traffic.Ignore, or
	// traffic.Warn while TakeOver is set.
	Undeclared traffic.Audit
}

// Rule allows traffic. It becomes one AWS rule for each of its port ranges and each of its addresses.
//
// If a rule with a literal peer is edited in the console, and the program then declares it both as it
// was and as it is, a refresh and an update keep the edited rule and make the other again.
type Rule struct {
	// Ports is what is allowed. Required.
	Ports traffic.Ports
	// Peer is the source of an ingress rule or the destination of an egress rule. Required.
	Peer Peer
	// Description is edited in place. If a rule is given several, one in Args comes before those
	// of AllowFrom and AllowTo, and then the one that sorts first is used.
	// Default: "Managed by Driftless".
	Description string
}

// Group is a security group and its rules. It is a [Peer].
type Group struct {
	pulumi.ResourceState
	isPeer

	// ID resolves once the group's rules exist, so what uses it never runs without them. Of the
	// rules added by AllowFrom and AllowTo, it waits for those whose peer is a literal address or a
	// group made before this one, on both sides. A resource that uses it may start before other
	// rules exist; give that DependsOn what [Group.RulesWith] returns.
	ID pulumi.StringOutput
	// SecurityGroup is the raw group. It is nil for a group from [NewExisting].
	SecurityGroup *ec2.SecurityGroup
	// IngressRules and EgressRules hold the raw rules by logical name. AllowFrom and AllowTo add to them.
	IngressRules map[string]*vpc.SecurityGroupIngressRule
	EgressRules  map[string]*vpc.SecurityGroupEgressRule

	base    *component.Base
	program *groups
	// main is what the rules are retained with: the raw group or, without one, the component.
	main pulumi.Resource
	// serial is the group's place in the order of construction.
	serial int
	// bareID does not wait for rules, which lets groups refer to each other.
	bareID   pulumi.StringInput
	account  func() pulumi.StringOutput
	deployed *deployed
	// gate holds the rules that ID waits for.
	gate *late.Gate
	tags pulumi.StringMap

	rules     entries.Set[match, ruleDetails]
	follower  entries.Follower[match]
	scopes    map[duplicateScope]*duplicateCheck
	withGroup map[*Group][]pulumi.Resource
}

// groups is what the groups of one program share.
type groups struct {
	// mu guards the rules of every group, so that the rules of two groups are added together.
	mu       sync.Mutex
	count    int
	existing existingGroups
}

// New makes a security group.
func New(ctx *pulumi.Context, name string, args *Args, opts ...pulumi.ResourceOption) (*Group, error) {
	if args == nil {
		args = &Args{}
	}
	p := check.New("security group", name)
	vpcID := p.String("VpcID", args.VpcID, check.VpcID)
	description := p.Optional("Description", args.Description, descriptionFormat)
	takeOver := p.Optional("TakeOver", args.TakeOver, check.GroupID)
	tags := p.Tags(args.Tags, map[string]string{"Name": name, "Description": description})
	g, err := newGroup(ctx, p, groupToken, name, args.Tags, opts)
	if err != nil {
		return nil, err
	}
	rules := g.newBatch(p)
	rules.addAll(args.Ingress, args.Egress, g.tags)
	if err := g.base.Register(g, &g.ResourceState); err != nil {
		return nil, err
	}

	adopted, err := adopt.Object[liveRules]{
		Base: g.base, Deployed: g.deployed.groups, TakeOver: takeOver, Undeclared: args.Undeclared, Tags: g.tags, Compare: g.compare,
		Read: func(id string) (liveRules, map[string]string, error) { return g.read(id, takeOver != "") },
	}.Register(func(c component.Child) (_ pulumi.CustomResource, err error) {
		// Ingress and Egress stay nil: inline rules, even an empty list, erase separate ones.
		g.SecurityGroup, err = component.Make(c, ec2.NewSecurityGroup, &ec2.SecurityGroupArgs{
			VpcId:       component.Ptr(vpcID),
			NamePrefix:  pulumi.String(naming.Prefix(naming.SecurityGroup, name)),
			Description: orDefault(description),
			Tags:        tags,
		},
			// Each of these would replace the group, which AWS cannot delete while anything uses it.
			pulumi.IgnoreChanges([]string{"description", "name", "namePrefix"}),
			// The name of a group that was taken over would make a replacement delete first.
			pulumi.DeleteBeforeReplace(false),
			// A refresh copies every rule into these, secret addresses too.
			pulumi.AdditionalSecretOutputs([]string{"ingress", "egress"}))
		g.main = g.SecurityGroup
		return g.SecurityGroup, err
	})
	if err != nil {
		return nil, err
	}
	if g.bareID = adopted.ID; adopted.Imports {
		g.follower.Existing = g.existingRule(adopted.Live)
	} else {
		g.bareID = g.refuseHalfMade().Guard(g.bareID)
	}
	if err := g.releaseOlderRules(takeOver, adopted.Live); err != nil {
		return nil, err
	}

	g.program.mu.Lock()
	defer g.program.mu.Unlock()
	return g.start(rules, component.Map(g.bareID, func(id string) string {
		g.base.Run.AwaitReturn() // However slow the program is, AllowFrom comes before what uses the group.
		return id
	}))
}

func newGroup(ctx *pulumi.Context, p *check.Problems, token, name string, tags pulumi.StringMap, opts []pulumi.ResourceOption) (*Group, error) {
	b, err := component.New(ctx, p, token, name, opts)
	if err != nil {
		return nil, err
	}
	g := &Group{
		IngressRules: map[string]*vpc.SecurityGroupIngressRule{},
		EgressRules:  map[string]*vpc.SecurityGroupEgressRule{},
		base:         b,
		program:      engine.Shared[groups](b.Run),
		gate:         late.NewGate(b.Run),
		tags:         maps.Clone(tags),
		rules:        entries.Set[match, ruleDetails]{Limit: hardLimit, Merge: mergeRules},
		scopes:       map[duplicateScope]*duplicateCheck{},
		withGroup:    map[*Group][]pulumi.Resource{},
	}
	if g.deployed, err = state.Load(b.Run, loadDeployed); err != nil {
		return nil, err
	}
	g.account = sync.OnceValue(g.findAccount)
	g.follower = entries.Follower[match]{Base: b, Deployed: &g.deployed.rules, Overlap: match.overlaps, Lock: &g.program.mu}
	return g, nil
}

// start registers the constructor's rules and the component's outputs. The group's ID follows id.
// The caller holds the lock.
func (g *Group) start(rules *batch, id pulumi.StringInput) (*Group, error) {
	g.program.count++
	g.serial, g.follower.Owner = g.program.count, g.bareID
	if err := rules.register(false); err != nil {
		return nil, err
	}
	g.ID = g.gate.After(id)
	// The bare ID, because the stored output need not wait and has no use for the dependencies.
	g.base.Finish(pulumi.Map{"id": g.bareID})
	return g, g.base.LockIfProtected()
}
