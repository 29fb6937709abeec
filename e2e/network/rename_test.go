package network_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

// tier is one of each network component, with names that start with prefix.
type tier struct {
	prefix string
	// former is the prefix that the components had, and parent the name of a component around them.
	former, parent, formerParent string
	// moved says that they were not under the parent before.
	moved bool
	// left says that they were under the parent before, and are no longer.
	left bool
	// key names the subnet and the keyed block, and formerKey says what it was.
	key, formerKey string
	// vpc chooses which of two VPCs they are in, which replaces them all.
	vpc int
	// port is what they allow, and detour sends the route through an appliance.
	port   int
	detour bool
}

func (c tier) options(parent pulumi.Resource, suffix string) pulumi.ResourceOption {
	if c.left {
		return naming.FormerlyUnder(parent, c.former+suffix)
	}
	opts := []pulumi.ResourceOption{pulumi.Parent(parent)}
	if c.moved {
		opts = append(opts, naming.FormerlyUnder(nil, c.former+suffix))
	} else if c.former != "" {
		opts = append(opts, naming.Formerly(c.former+suffix))
	}
	return pulumi.Composite(opts...)
}

func (c tier) program(ctx *pulumi.Context) error {
	var networks [2]*ec2.Vpc
	var subnets, gateways [2]pulumi.IDOutput
	for i := range networks {
		networks[i] = must(ec2.NewVpc(ctx, fmt.Sprint("vpc-", i), &ec2.VpcArgs{CidrBlock: pulumi.String(vpcCIDR)}))
		subnets[i] = subnet(ctx, networks[i], i)
		gateways[i] = must(ec2.NewInternetGateway(ctx, fmt.Sprint("igw-", i), &ec2.InternetGatewayArgs{VpcId: networks[i].ID()})).ID()
	}
	appliance := must(ec2.NewNetworkInterface(ctx, "appliance", &ec2.NetworkInterfaceArgs{SubnetId: subnets[0]}))
	var parent pulumi.Resource
	if c.parent != "" {
		parent = &pulumi.ResourceState{}
		if err := ctx.RegisterComponentResource("test:index:Tier", c.parent, parent, naming.Formerly(c.formerParent)); err != nil {
			return err
		}
	}

	vpcID, ports, key := networks[c.vpc].ID(), traffic.TCPRange(80, 80+c.port), "key"+c.key
	block, attached := traffic.CIDRInput(key, pulumi.String("172.16.0.0/12").ToStringOutput()), pulumi.StringMap{key: subnets[c.vpc]}
	var formerKeys map[string]string
	if c.formerKey != c.key {
		block, formerKeys = block.Formerly("key"+c.formerKey), map[string]string{key: "key" + c.formerKey}
	}
	via := routetable.InternetGateway(gateways[c.vpc])
	if c.detour {
		via = routetable.NetworkInterface(appliance.ID())
	}

	lb := must(securitygroup.New(ctx, c.prefix+"-lb", &securitygroup.Args{
		VpcID: vpcID, Ingress: []securitygroup.Rule{{Ports: ports, Peer: block}},
	}, c.options(parent, "-lb")))
	web := must(securitygroup.New(ctx, c.prefix+"-web", &securitygroup.Args{VpcID: vpcID}, c.options(parent, "-web")))
	must(routetable.New(ctx, c.prefix+"-routes", &routetable.Args{
		VpcID: vpcID, Routes: routes{{To: block, Via: via}}, Subnets: attached, FormerKeys: formerKeys,
	}, c.options(parent, "-routes")))
	must(networkacl.New(ctx, c.prefix+"-acl", &networkacl.Args{
		VpcID: vpcID, Subnets: attached, FormerKeys: formerKeys,
		Ingress: aclRules{deny(1, traffic.TCP(80+c.port), "172.16.1.0/24"), {Priority: 2, Action: networkacl.Allow, Ports: ports, Peer: block}},
	}, c.options(parent, "-acl")))
	return web.AllowFrom(lb, traffic.TCP(8080))
}

var fourNameTags = []string{"CreateTags", "CreateTags", "CreateTags", "CreateTags"}

func TestRenamesAndMovesChangeOnlyTags(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	first := s.Up(tier{prefix: "a"}.program)
	first.WantChanges(first.Preview.Counts()) // No child waits for a value before it is registered.
	s.Up(tier{prefix: "b", former: "a"}.program).WantWrites(fourNameTags...).Preview.WantChanges(harness.Counts{Update: 4})
	s.Up(tier{prefix: "b", former: "b", parent: "b", moved: true}.program).WantNothing()
	s.Up(tier{prefix: "c", parent: "c", formerParent: "b"}.program).WantWrites(fourNameTags...)
	s.Up(tier{prefix: "c", parent: "c", key: "2"}.program).WantNothing()
	s.Up(tier{prefix: "c", parent: "c", key: "3", formerKey: "3"}.program).WantNothing() // A key renamed without saying so.
	s.Rounds(1)
}

// The harness checks for pending operations, and the engine checks the state's integrity on import.
func TestARenameWithAReplacingEditLeavesAValidState(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(tier{prefix: "a"}.program)
	r := s.Up(tier{prefix: "b", former: "a", parent: "b", moved: true, vpc: 1, key: "2"}.program)
	for _, token := range []string{"SecurityGroup", "RouteTable", "NetworkAcl"} {
		assert.Len(t, r.State.OfType(token), len(r.Writes().Named("Create"+token)), token)
		assert.Len(t, r.State.OfType(token), len(r.Writes().Named("Delete"+token)), token)
	}
	exported := t.TempDir() + "/state.json"
	s.Pulumi("stack", "export", "--file", exported)
	s.Pulumi("stack", "import", "--file", exported)
	s.Rounds(1)
}

// The update renames everything, edits a group rule and two ACL rules, and retargets a route.
func TestAnUpdateThatFailsAtAnyCallDropsNothingAndResumes(t *testing.T) {
	t.Parallel()
	const writes = 11
	before, after := tier{prefix: "a"}.program, tier{prefix: "b", former: "a", port: 1, detour: true}.program
	for n := 1; n <= writes+1; n++ {
		t.Run(fmt.Sprint("call ", n), func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			s.Up(before, unchecked, harness.NoPreview())
			failed := s.TryUp(after, harness.FailWrite(n), harness.NoPreview())
			if n > writes {
				require.False(t, failed.Failed, "the update has more calls than are tried")
				return
			}
			failed.WantError(harness.InjectedFailure)
			s.Refresh() // The provider records what it planned, and would not send a failed update again.
			resumed := s.Up(after)
			assert.Len(t, append(failed.Writes(), resumed.Writes()...), writes+1, "only the failed call is repeated")
		})
	}
}

func TestARenameThatFailedIsUndoneByAnother(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(tier{prefix: "a"}.program)
	s.TryUp(tier{prefix: "b", former: "a"}.program, harness.FailWrite(2), harness.Flags("--parallel=1")).WantError(harness.InjectedFailure)
	s.Up(tier{prefix: "a", former: "b"}.program).WantWrites("CreateTags", "CreateTags") // The state has the failed one as done.
}

// The children that a failed update did not reach have their new parent and their old names.
func TestAMoveThatFailedIsUndoneByAnother(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(tier{prefix: "a"}.program, unchecked)
	s.TryUp(tier{prefix: "b", former: "a", parent: "b", moved: true}.program, harness.FailWrite(1), harness.Flags("--parallel=1")).WantError(harness.InjectedFailure)
	s.Up(tier{prefix: "a", former: "b", parent: "b", left: true}.program, harness.NoPreview()).WantWrites("CreateTags")
}

func TestAParentsRenameThatFailedIsFinished(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(tier{prefix: "a", parent: "a"}.program, unchecked)
	renamed := tier{prefix: "b", parent: "b", formerParent: "a"}.program
	s.TryUp(renamed, harness.FailWrite(1), harness.Flags("--parallel=1")).WantError(harness.InjectedFailure)
	s.Refresh()
	s.Up(renamed).WantWrites(fourNameTags...)
}
