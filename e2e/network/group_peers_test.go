package network_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

func TestGroupsThatReferToEachOther(t *testing.T) {
	t.Parallel()
	program := func(mutual bool) pulumi.RunFunc {
		return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
			web := must(securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID()}))
			api := must(securitygroup.New(ctx, "api", &securitygroup.Args{VpcID: network.ID()}))
			ctx.Export("web", web.ID)
			ctx.Export("api", api.ID)
			// Both sides ask for the same opening.
			err := errors.Join(api.AllowFrom(web, traffic.TCP(8080)), web.AllowTo(api, traffic.TCP(8080)))
			if mutual {
				err = errors.Join(err, web.AllowFrom(api, traffic.TCP(9090)))
			}
			return err
		})
	}
	s := harness.New(t)
	s.Up(program(true)).WantChanges(harness.Counts{Create: 1 + 2 + 4})
	s.Rounds(3)
	s.Up(program(false)).WantWrites("RevokeSecurityGroupIngress", "RevokeSecurityGroupEgress")
	s.Up(program(true)).WantWrites("AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress")
	s.Destroy()
}

func TestEveryKindOfPeerConverges(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	r := s.Up(inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
		offices := must(ec2.NewManagedPrefixList(ctx, "offices", &ec2.ManagedPrefixListArgs{
			AddressFamily: pulumi.String("IPv4"), MaxEntries: pulumi.Int(5),
		}))
		legacy := must(ec2.NewSecurityGroup(ctx, "legacy", &ec2.SecurityGroupArgs{VpcId: network.ID()}))
		bastion := must(securitygroup.New(ctx, "bastion", &securitygroup.Args{VpcID: network.ID()}))
		_, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID(), Ingress: rules{
			{Ports: traffic.SSH, Peer: traffic.CIDRInput("vpc", network.CidrBlock)},
			{Ports: traffic.SSH, Peer: traffic.PrefixListInput("offices", offices.ID())},
			{Ports: traffic.SSH, Peer: bastion},
			{Ports: traffic.SSH, Peer: securitygroup.Self},
			{Ports: traffic.SSH, Peer: securitygroup.GroupID("legacy", legacy.ID())},
			{Ports: traffic.SSH, Peer: securitygroup.GroupInAccount("partner", "210987654321", pulumi.String("sg-0123456789abcdef0"))},
			{Ports: traffic.HTTP, Peer: securitygroup.GroupInAccount("ours", s.Account(), legacy.ID())},
		}})
		return err
	}))
	assert.Len(t, r.Calls.Named("AuthorizeSecurityGroupIngress"), 7)
	s.Rounds(1)
	s.Destroy()
}

func TestRulesOnAnExistingGroupLeaveItsOwnAlone(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	id := s.AWS("ec2", "CreateSecurityGroup", proxy.Params{"GroupName": "shared", "GroupDescription": "shared"}).Text("groupId")
	s.AWS("ec2", "AuthorizeSecurityGroupIngress", proxy.Params{
		"GroupId": id, "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": "10.0.0.0/8",
	})
	s.Up(func(ctx *pulumi.Context) error {
		args := &securitygroup.ExistingArgs{ID: pulumi.String(id), Ingress: rules{{Ports: traffic.HTTPS, Peer: traffic.CIDR("10.0.0.0/8")}}}
		// Two parts of the program ask for the same rule.
		must(securitygroup.NewExisting(ctx, "shared", args))
		_, err := securitygroup.NewExisting(ctx, "also-shared", args)
		return err
	}).WantWrites("AuthorizeSecurityGroupIngress")
	s.Rounds(3)
	s.Destroy().WantWrites("RevokeSecurityGroupIngress")

	left := s.AWS("ec2", "DescribeSecurityGroups", proxy.Params{"GroupId.1": id}).Find(".//ipPermissions/item/fromPort")
	if assert.Len(t, left, 1) {
		assert.Equal(t, "22", left[0].Text())
	}
}

// keyedPeers opens HTTPS to literal blocks and to keyed ones, which resolve only once the VPC exists.
func keyedPeers(keyed map[string]string, literal ...string) pulumi.RunFunc {
	return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
		var list rules
		for _, block := range literal {
			list = append(list, securitygroup.Rule{Ports: traffic.HTTPS, Peer: traffic.CIDR(block)})
		}
		for _, key := range slices.Sorted(maps.Keys(keyed)) {
			late := network.ID().ApplyT(func(pulumi.ID) string { return keyed[key] }).(pulumi.StringOutput)
			list = append(list, securitygroup.Rule{Ports: traffic.HTTPS, Peer: traffic.CIDRInput(key, late)})
		}
		_, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID(), Ingress: list})
		return err
	})
}

// assertNoDuplicateSent accepts an update that succeeds and one that the library stops.
func assertNoDuplicateSent(t *testing.T, r *harness.Result) {
	t.Helper()
	for _, call := range r.Writes() {
		assert.Empty(t, call.Response.ErrorCode(), "AWS refused %s", call)
	}
}

const blockA, blockB = "10.1.0.0/16", "10.2.0.0/16"

type keys = map[string]string

func TestKeyedPeerEqualToAnotherRuleIsStopped(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	assertNoDuplicateSent(t, s.TryUp(keyedPeers(keys{"office": blockA}, blockA), harness.NoPreview()).WantError("office", "same value"))

	s.Up(keyedPeers(keys{"office": blockA, "vpn": blockB}))
	s.TryPreview(keyedPeers(keys{"office": blockA, "vpn": blockA})).WantError("office", "vpn", "same value")
	s.TryUp(keyedPeers(keys{"office": blockA, "vpn": blockA}), harness.NoPreview()).WantError("same value").WantWrites()
}

func TestKeyedPeerChangesInPlace(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(keyedPeers(keys{"office": blockA}))
	s.Up(keyedPeers(keys{"office": blockB})).WantChanges(harness.Counts{Update: 1}).WantWrites("ModifySecurityGroupRules")
}

func TestKeyedPeerNeverDuplicatesADeployedRule(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]struct{ before, after pulumi.RunFunc }{
		"literal becomes keyed": {keyedPeers(nil, blockA), keyedPeers(keys{"office": blockA})},
		"keyed becomes literal": {keyedPeers(keys{"office": blockA}), keyedPeers(nil, blockA)},
		"key is renamed":        {keyedPeers(keys{"office": blockA}), keyedPeers(keys{"london": blockA})},
		"value is handed on":    {keyedPeers(keys{"office": blockA}), keyedPeers(keys{"office": blockB, "previous": blockA})},
		"values are swapped":    {keyedPeers(keys{"office": blockA, "vpn": blockB}), keyedPeers(keys{"office": blockB, "vpn": blockA})},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			s.Up(edit.before, unchecked, harness.NoPreview())
			assertNoDuplicateSent(t, s.TryUp(edit.after, harness.NoPreview()).WantWrites())
		})
	}
}

func TestFormerlyKeepsTheRuleOfAPeerThatBecomesKeyed(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(ingress(rules{{Ports: traffic.HTTPS, Peer: traffic.CIDR(blockA)}}))
	s.Up(ingress(rules{{Ports: traffic.HTTPS, Peer: traffic.CIDRInput("office", pulumi.String(blockA)).Formerly(blockA)}})).WantNothing()
	s.Up(ingress(rules{{Ports: traffic.HTTPS, Peer: traffic.CIDRInput("london", pulumi.String(blockA)).Formerly("office")}})).WantNothing()
}

// webToAPI lets web reach api. A group that moves without an alias is a new one, under the name that the rule has.
func webToAPI(moved bool) pulumi.RunFunc {
	return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
		var parent pulumi.Resource
		if moved {
			parent = network
		}
		web := must(securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID()}))
		api := must(securitygroup.New(ctx, "api", &securitygroup.Args{VpcID: network.ID()}, pulumi.Parent(ownComponent(ctx, "App", parent))))
		return web.AllowTo(api, traffic.HTTP)
	})
}

// ownComponent makes a component such as a user would write.
func ownComponent(ctx *pulumi.Context, kind string, parent pulumi.Resource) pulumi.Resource {
	own := new(pulumi.ResourceState)
	return must(own, ctx.RegisterComponentResource("test:index:"+kind, "main", own, pulumi.Parent(parent)))
}

func TestPeersWithOneNameComeAndGoWithoutTouchingEachOther(t *testing.T) {
	t.Parallel()
	program := func(description string, parents ...string) pulumi.RunFunc {
		return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) (err error) {
			db := must(securitygroup.New(ctx, "db", &securitygroup.Args{VpcID: network.ID()}))
			for _, kind := range parents {
				api := must(securitygroup.New(ctx, "api", &securitygroup.Args{VpcID: network.ID()}, pulumi.Parent(ownComponent(ctx, kind, nil))))
				err = errors.Join(err, db.AllowFrom(securitygroup.Described(api, description), traffic.PostgreSQL))
			}
			return err
		})
	}
	s := harness.New(t)
	s.Up(program("", "Shop"), unchecked)
	s.Up(program("", "Blog", "Shop")).WantChanges(harness.Counts{Create: 3})
	s.Up(program("orders", "Shop", "Blog")).WantChanges(harness.Counts{Update: 4})
	s.Up(program("orders", "Blog")).WantChanges(harness.Counts{Delete: 3})
}

func TestARuleKeepsItsOldPeerUntilTheEndOfTheUpdate(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(webToAPI(false))
	moved := s.Up(webToAPI(true))
	// The calls before these remove the rules that AWS gives to every new group.
	egress := moved.Writes().Named("AuthorizeSecurityGroupEgress", "RevokeSecurityGroupEgress").Actions()
	assert.Equal(t, []string{"AuthorizeSecurityGroupEgress", "RevokeSecurityGroupEgress"}, egress[len(egress)-2:])
	assert.Empty(t, moved.Writes().Named("ModifySecurityGroupRules"))
}

func TestAFailedChangeOfPeerIsFinishedBeforeItIsRolledBack(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(webToAPI(false))
	keepRules := proxy.On("ec2", func(r *proxy.Request, next proxy.Handler) *proxy.Response {
		if r.Param("SecurityGroupRuleId.1") == "" {
			return next(r)
		}
		return proxy.Fail(r, "UnauthorizedOperation", "refused")
	}, "RevokeSecurityGroupIngress", "RevokeSecurityGroupEgress")
	s.TryUp(webToAPI(true), harness.Hooks(keepRules)).WantError("refused")
	s.TryUp(webToAPI(false), leftover).WantError("first deploy it with the value that that update gave it").WantWrites()
	s.Up(webToAPI(true))
	assertNoDuplicateSent(t, s.Up(webToAPI(false)))
}

// The option comes from a parent, whose transform makes the SDK drop DeletedWith.
func TestARetainedRuleKeepsItsPeerFromBeingDeleted(t *testing.T) {
	t.Parallel()
	rewrite := pulumi.Transforms([]pulumi.ResourceTransform{func(_ context.Context, r *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		return &pulumi.ResourceTransformResult{Props: r.Props, Opts: r.Opts}
	}})
	program := func(withWeb bool, ports ...int) pulumi.RunFunc {
		return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
			if !withWeb {
				return nil
			}
			web := must(securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID()}))
			if len(ports) == 0 {
				return nil
			}
			var parent pulumi.ResourceState
			must(&parent, ctx.RegisterComponentResource("test:index:App", "app", &parent, pulumi.RetainOnDelete(true), rewrite))
			return must(securitygroup.New(ctx, "api", &securitygroup.Args{VpcID: network.ID()}, pulumi.Parent(&parent))).AllowFrom(web, traffic.TCP(ports...))
		})
	}
	s := harness.New(t)
	s.Up(program(true, 22, 80), unchecked)
	assert.ElementsMatch(t, []string{"RevokeSecurityGroupIngress", "RevokeSecurityGroupEgress"}, s.Up(program(true, 80)).Writes().Actions())
	s.Up(program(true)).WantWrites("RevokeSecurityGroupEgress")
	s.TryUp(program(false)).WantError("StuckDelete")
}

func TestARuleForAnotherAccountIsEditedWithoutAModify(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	partner := func(name, description string) pulumi.RunFunc {
		return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
			theirs := map[string]pulumi.IDOutput{}
			for _, name := range []string{"first", "second"} {
				theirs[name] = must(ec2.NewSecurityGroup(ctx, name, &ec2.SecurityGroupArgs{VpcId: network.ID()})).ID()
			}
			_, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID(), Ingress: rules{
				{Ports: traffic.SSH, Peer: securitygroup.GroupInAccount("partner", "210987654321", theirs[name]), Description: description},
			}})
			return err
		})
	}
	s.Up(partner("first", "old"))
	s.Up(partner("first", "new")).WantWrites("CreateTags")
	s.Up(partner("second", "new")).WantWrites("AuthorizeSecurityGroupIngress", "RevokeSecurityGroupIngress")
}
