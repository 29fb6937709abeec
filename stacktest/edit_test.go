package stacktest_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

const (
	ingressType = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
	oldRuleType = "aws:ec2/securityGroupRule:SecurityGroupRule"
	routeType   = "aws:ec2/route:Route"
	aclRuleType = "aws:ec2/networkAclRule:NetworkAclRule"
	serviceType = "aws:ecs/service:Service"
	taskType    = "aws:ecs/taskDefinition:TaskDefinition"
	queueType   = "acme:index:Queue"
)

// one is a program of a single resource.
func one(typeToken, name string, inputs props, opts ...pulumi.ResourceOption) pulumi.RunFunc {
	return program(func(ctx *pulumi.Context) { add(ctx, typeToken, name, inputs, opts...) })
}

func both(programs ...pulumi.RunFunc) pulumi.RunFunc {
	return program(func(ctx *pulumi.Context) {
		for _, p := range programs {
			must(p(ctx))
		}
	})
}

var nothing = both()

func with(base, more props) props {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

// outline lists a plan's steps and problems in a few words each.
func outline(plan *stacktest.Plan) []string {
	var lines []string
	for _, group := range []struct {
		word    string
		changes []stacktest.Change
	}{
		{"create", plan.Creates}, {"import", plan.Imports}, {"update", plan.Updates},
		{"unknown", plan.Unknown}, {"replace", plan.Replaces}, {"delete", plan.Deletes},
	} {
		for _, c := range group.changes {
			line := group.word + " " + c.Name
			if c.DeleteFirst {
				line += " first"
			}
			if c.Retained {
				line += " retained"
			}
			lines = append(lines, line)
		}
	}
	for _, c := range plan.Collisions {
		lines = append(lines, "collide "+c.Name)
	}
	for _, p := range plan.Losses {
		lines = append(lines, "lose "+p.Name)
	}
	for _, p := range plan.Refusals {
		lines = append(lines, "refuse "+p.Name)
	}
	return lines
}

type editCase struct {
	before, after pulumi.RunFunc
	want          []string
}

func checkEdits(t *testing.T, cases map[string]editCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			plan := stacktest.Edit(t, c.before, c.after)
			assert.Equal(t, c.want, outline(plan), plan.String())
			plan.After.Edit(t, c.after).AssertNoChanges(t)
		})
	}
}

var (
	https    = props{"securityGroupId": "sg-1", "ipProtocol": "tcp", "fromPort": 443, "toPort": 443, "cidrIpv4": "10.0.0.0/8"}
	database = props{"engine": "aurora-mysql", "databaseName": "shop"}
)

func TestEditComparesInputsAsTheProviderDoes(t *testing.T) {
	changed := func(typeToken string, before, after props, want ...string) editCase {
		return editCase{one(typeToken, "a", before), one(typeToken, "a", after), want}
	}
	strategy := func(name string, force bool) props {
		return props{"capacityProviderStrategies": []any{props{"capacityProvider": name}}, "forceNewDeployment": force}
	}
	checkEdits(t, map[string]editCase{
		"nothing":                changed(ingressType, https, https),
		"in place":               changed(ingressType, https, with(https, props{"cidrIpv4": "10.1.0.0/16"}), "update a"),
		"kind of peer":           changed(ingressType, https, with(https, props{"cidrIpv4": nil, "cidrIpv6": "::/0"}), "replace a"),
		"secret, same value":     changed(ingressType, https, with(https, props{"cidrIpv4": pulumi.ToSecret("10.0.0.0/8")})),
		"default spelt out":      changed(serviceType, nil, props{"propagateTags": "NONE", "enableExecuteCommand": false}),
		"default switched off":   changed(vpcType, nil, props{"enableDnsSupport": false}, "update a"),
		"computed input dropped": changed(clusterType, database, props{"engine": "aurora-mysql"}),
		"computed input as live": changed(clusterType, database, with(database, props{"port": 3306})),
		"set reordered":          changed(clusterType, props{"vpcSecurityGroupIds": []any{"a", "b"}}, props{"vpcSecurityGroupIds": []any{"b", "a"}}),
		"document respelt":       changed(taskType, props{"containerDefinitions": `[{"a":1,"b":2}]`}, props{"containerDefinitions": `[ {"b":2, "a":1} ]`}),
		"address respelt":        changed(routeType, props{"destinationIpv6CidrBlock": "2001:DB8::/32"}, props{"destinationIpv6CidrBlock": "2001:db8::/32"}),
		"empty tag":              changed(vpcType, nil, props{"tags": props{"a": ""}}, "update a"),
		"strategy, forced":       changed(serviceType, strategy("FARGATE", true), strategy("FARGATE_SPOT", true), "update a"),
		"strategy, not forced":   changed(serviceType, strategy("FARGATE", false), strategy("FARGATE_SPOT", false), "replace a"),
		"explicit name":          changed(groupType, props{"name": "x"}, props{"name": "x", "description": "new"}, "replace a first"),
		"default in a block": changed("aws:rds/parameterGroup:ParameterGroup",
			props{"parameters": []any{props{"name": "a"}}}, props{"parameters": []any{props{"name": "a", "applyMethod": "immediate"}}}),
		"unread flag":   changed(serviceType, nil, props{"forceNewDeployment": false}, "update a"),
		"hidden change": changed(serviceType, nil, props{"triggers": props{"a": "b"}}),
		"database":      changed(clusterType, database, with(database, props{"databaseName": "b"}), "replace a", "lose a"),
		"other type":    changed(queueType, props{"size": 1}, props{"size": 2}, "unknown a"),
	})
}

func TestEditHonoursOptions(t *testing.T) {
	renamed := with(database, props{"databaseName": "other"})
	protect, retain := pulumi.Protect(true), pulumi.RetainOnDelete(true)
	inRegion := func(providerName, region string) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			add(ctx, groupType, "a", props{"name": "fixed"}, pulumi.Provider(provider(ctx, providerName, region)))
		})
	}
	tied := func(cidr string, option func(pulumi.Resource) pulumi.ResourceOption) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			add(ctx, groupType, "b", nil, option(add(ctx, vpcType, "a", props{"cidrBlock": cidr})))
		})
	}
	replaceWith := func(r pulumi.Resource) pulumi.ResourceOption { return pulumi.ReplaceWith([]pulumi.Resource{r}) }
	get := func(id string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error { return ctx.ReadResource(clusterType, "a", pulumi.ID(id), nil, &raw{}) }
	}
	fixed := with(database, props{"clusterIdentifier": "shop"})
	checkEdits(t, map[string]editCase{
		"ignored":             {one(clusterType, "a", database), one(clusterType, "a", renamed, pulumi.IgnoreChanges([]string{"databaseName"})), nil},
		"protected, replaced": {one(clusterType, "a", database, protect), one(clusterType, "a", renamed, protect), []string{"replace a", "lose a", "refuse a"}},
		"protection dropped":  {one(clusterType, "a", database, protect), one(clusterType, "a", renamed), []string{"replace a", "lose a"}},
		"protected, deleted":  {one(vpcType, "a", nil, protect), nothing, []string{"delete a", "refuse a"}},
		"retained":            {one(clusterType, "a", database, retain), nothing, []string{"delete a retained"}},
		"replace on changes": {
			one(queueType, "a", props{"tags": props{"k": "1"}}),
			one(queueType, "a", props{"tags": props{"k": "2"}}, pulumi.ReplaceOnChanges([]string{"tags.*"})), []string{"replace a"},
		},
		"trigger": {
			one(vpcType, "a", nil, pulumi.ReplacementTrigger(pulumi.Int(1))),
			one(vpcType, "a", nil, pulumi.ReplacementTrigger(pulumi.Int(2))), []string{"replace a"},
		},
		"deleted with":     {tied("10.0.0.0/16", pulumi.DeletedWith), nothing, []string{"delete b retained", "delete a"}},
		"replaced with":    {tied("10.0.0.0/16", replaceWith), tied("10.1.0.0/16", replaceWith), []string{"replace b", "replace a"}},
		"other provider":   {inRegion("p", "eu-west-1"), inRegion("q", "eu-west-1"), nil},
		"other region":     {inRegion("p", "eu-west-1"), inRegion("p", "eu-west-2"), []string{"replace a"}},
		"let go by a read": {one(clusterType, "a", fixed), get("shop"), nil},
		"read of another":  {one(clusterType, "a", fixed), get("other"), []string{"delete a", "lose a"}},
		"read dropped":     {get("shop"), nothing, nil},
		"imported":         {get("shop"), one(clusterType, "a", fixed, pulumi.Import(pulumi.ID("shop"))), []string{"import a"}},
		"imported, deleted": {
			one(clusterType, "a", fixed), one(clusterType, "b", fixed, pulumi.Import(pulumi.ID("shop"))),
			[]string{"import b", "delete a", "lose a"},
		},
		"imported, differs": {
			one(clusterType, "a", fixed, retain), one(clusterType, "b", renamed, pulumi.Import(pulumi.ID("shop"))),
			[]string{"import b", "delete a retained", "refuse b"},
		},
	})
}

func TestEditFollowsAliases(t *testing.T) {
	nested := func(outerType, outer string, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			inner := component(ctx, boxType, outer+"-inner", pulumi.Parent(component(ctx, outerType, outer, opts...)))
			vpc := add(ctx, vpcType, outer+"-inner-vpc", nil, pulumi.Parent(inner))
			add(ctx, groupType, "fixed", props{"vpcId": vpc.ID()}, pulumi.Parent(inner))
		})
	}
	checkEdits(t, map[string]editCase{
		"inherited": {nested(boxType, "old"), nested(boxType, "new", formerly("old")), nil},
		"of a type": {nested(boxType, "a"), nested("test:index:Crate", "a", pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String(boxType)}})), nil},
		"forgotten": {nested(boxType, "old"), nested(boxType, "new"), []string{"create new-inner-vpc", "replace fixed", "delete old-inner-vpc"}},
		"moved": {one(vpcType, "a", nil), program(func(ctx *pulumi.Context) {
			add(ctx, vpcType, "a", nil, pulumi.Parent(component(ctx, boxType, "box")), pulumi.Aliases([]pulumi.Alias{{NoParent: pulumi.Bool(true)}}))
		}), nil},
	})

	for _, rival := range []pulumi.RunFunc{one(vpcType, "old", nil), one(vpcType, "other", nil, formerly("old"))} {
		_, err := stacktest.TryEdit(t, one(vpcType, "old", nil), both(one(vpcType, "new", nil, formerly("old")), rival))
		assert.ErrorContains(t, err, "duplicate resource alias")
	}
}

func TestReplacementsCascade(t *testing.T) {
	tiers := func(cidr string) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			vpc := add(ctx, vpcType, "vpc", props{"cidrBlock": cidr})
			group := add(ctx, groupType, "group", props{"vpcId": vpc.ID()})
			add(ctx, ingressType, "rule", with(https, props{"securityGroupId": group.ID()}))
			add(ctx, clusterType, "db", props{"vpcSecurityGroupIds": pulumi.Array{group.ID()}})
		})
	}
	// The name survives the replacement, so only delete-first takes the policy along.
	role := func(path string) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			role := add(ctx, "aws:iam/role:Role", "role", props{"name": "app", "path": path})
			add(ctx, "aws:iam/rolePolicy:RolePolicy", "policy", props{"role": role.Name})
			add(ctx, vpcType, "bystander", props{"tags": pulumi.Map{"role": role.Name}})
		})
	}
	release := func(image string) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			task := add(ctx, taskType, "task", props{"family": "app", "containerDefinitions": `[{"image":"` + image + `"}]`})
			add(ctx, serviceType, "service", props{"taskDefinition": task.Arn})
		})
	}
	checkEdits(t, map[string]editCase{
		"through IDs":  {tiers("10.0.0.0/16"), tiers("10.1.0.0/16"), []string{"update db", "replace group", "replace vpc", "replace rule"}},
		"delete first": {role("/a/"), role("/b/"), []string{"replace role first", "replace policy first"}},
		"revision":     {release("a"), release("b"), []string{"update service", "replace task"}},
	})

	plan := stacktest.Edit(t, tiers("10.0.0.0/16"), tiers("10.1.0.0/16"), stacktest.Preview())
	require.Len(t, plan.Replaces, 3)
	assert.Equal(t, stacktest.Unknown, plan.Replaces[0].Fields[0].New)
	stacktest.Edit(t, tiers("10.0.0.0/16"), tiers("10.0.0.0/16"), stacktest.Preview()).AssertNoChanges(t)
	_, err := plan.After.TryEdit(t, nothing)
	assert.ErrorContains(t, err, "a preview deploys nothing")
}

func TestCollisions(t *testing.T) {
	ssh := with(https, props{"fromPort": 22, "toPort": 22})
	older := props{"securityGroupId": "sg-1", "type": "ingress", "protocol": "6", "fromPort": 443, "toPort": 443, "cidrBlocks": []any{"10.0.0.0/8"}}
	route := props{"routeTableId": "rtb-1", "destinationCidrBlock": "0.0.0.0/0"}
	entry := props{"networkAclId": "acl-1", "ruleNumber": 100, "fromPort": 80}
	const association, aclAssociation = "aws:ec2/routeTableAssociation:RouteTableAssociation", "aws:ec2/networkAclAssociation:NetworkAclAssociation"
	moved := []string{"create b", "delete a", "collide b"}
	inline := func(separate bool) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			if !separate {
				add(ctx, groupType, "group", props{"ingress": []any{older}})
				return
			}
			add(ctx, ingressType, "b", with(https, props{"securityGroupId": add(ctx, groupType, "group", props{"tags": props{"a": "b"}}).ID()}))
		})
	}
	checkEdits(t, map[string]editCase{
		"rule renamed":         {one(ingressType, "a", https), one(ingressType, "b", https), moved},
		"rule aliased":         {one(ingressType, "a", https), one(ingressType, "b", https, formerly("a")), nil},
		"rule of older type":   {one(oldRuleType, "a", older), one(ingressType, "b", https), moved},
		"rule that was inline": {inline(false), inline(true), []string{"create b", "update group", "collide b"}},
		"rule twice":           {nothing, both(one(ingressType, "a", https), one(ingressType, "b", https)), []string{"create a", "create b", "collide b"}},
		"rules by index": {
			one(ingressType, "0", https), both(one(ingressType, "0", ssh), one(ingressType, "1", https)),
			[]string{"create 1", "update 0", "collide 1"},
		},
		"rule that waits": {one(ingressType, "0", https), program(func(ctx *pulumi.Context) {
			add(ctx, ingressType, "1", https, pulumi.DependsOn([]pulumi.Resource{add(ctx, ingressType, "0", ssh)}))
		}), []string{"create 1", "update 0"}},
		"rule imported": {
			one(oldRuleType, "a", older), one(ingressType, "b", https, pulumi.Import(pulumi.ID("sgr-1"))),
			[]string{"import b", "delete a", "lose a"},
		},
		"route":      {one(routeType, "a", route), one(routeType, "b", route), moved},
		"ACL number": {one(aclRuleType, "a", entry), one(aclRuleType, "a", with(entry, props{"fromPort": 81})), []string{"replace a", "collide a"}},
		"ACL number, deleted first": {
			one(aclRuleType, "a", entry), one(aclRuleType, "a", with(entry, props{"fromPort": 81}), pulumi.DeleteBeforeReplace(true)),
			[]string{"replace a first"},
		},
		"ACL direction":   {one(aclRuleType, "a", entry), one(aclRuleType, "b", with(entry, props{"egress": true})), moved[:2]},
		"association":     {one(association, "a", props{"subnetId": "s", "routeTableId": "1"}), one(association, "b", props{"subnetId": "s", "routeTableId": "2"}), moved},
		"ACL association": {one(aclAssociation, "a", props{"subnetId": "s"}), one(aclAssociation, "b", props{"subnetId": "s"}), moved[:2]},
	})
}

func TestHistoryRemembersWhatIsLive(t *testing.T) {
	for retain, want := range map[bool][]string{false: {"create a"}, true: {"create a", "collide a"}} {
		emptied := stacktest.Edit(t, one(ingressType, "a", https, pulumi.RetainOnDelete(retain)), nothing).After
		assert.Equal(t, want, outline(emptied.Edit(t, one(ingressType, "a", https))))
	}
}

func TestEditOfConfiguration(t *testing.T) {
	vpc := one(vpcType, "a", nil)
	stack := stacktest.Run(t, vpc)
	assert.Equal(t, []string{"replace a"}, outline(stack.Edit(t, vpc, stacktest.Config(map[string]string{"aws:region": "eu-west-1"}))))
	assert.Equal(t, []string{"update a"}, outline(stack.Edit(t, vpc, stacktest.Config(map[string]string{"aws:defaultTags": `{"tags":{"a":"b"}}`}))))
	stack.Edit(t, vpc).AssertNoChanges(t)
}

func TestFailedEditDeletesNothing(t *testing.T) {
	failing := func(*pulumi.Context) error { return errors.New("refused") }
	plan, err := stacktest.TryEdit(t, network, failing)
	require.EqualError(t, err, "refused")
	assert.Empty(t, plan.Deletes)
	plan.After.Edit(t, network).AssertNoChanges(t)
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Edit(t, network, failing) }), "refused")
}

func TestSubnetsCollideOverTheirRange(t *testing.T) {
	subnet := func(name string, inputs props) pulumi.RunFunc {
		return one("aws:ec2/subnet:Subnet", name, with(props{"vpcId": "vpc-1", "cidrBlock": "10.0.0.0/24", "availabilityZone": "a"}, inputs))
	}
	stack := stacktest.Run(t, subnet("a", nil))
	assert.Len(t, stack.Edit(t, subnet("b", nil)).Collisions, 1)
	assert.Len(t, stack.Edit(t, subnet("a", props{"availabilityZone": "b"})).Collisions, 1)
	assert.Empty(t, stack.Edit(t, subnet("a", props{"cidrBlock": "10.0.1.0/24"})).Collisions)
	assert.Empty(t, stack.Edit(t, subnet("a", props{"vpcId": "vpc-2"})).Collisions)
}

func TestNoAliasIsAdvisedBetweenTypes(t *testing.T) {
	common := props{"securityGroupId": "sg-1", "fromPort": 1, "toPort": 1}
	plan := stacktest.Edit(t,
		one("aws:ec2/securityGroupRule:SecurityGroupRule", "a", with(common, props{"protocol": "6", "cidrBlocks": []any{"10.0.0.0/8"}})),
		one("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule", "a", with(common, props{"ipProtocol": "tcp", "cidrIpv4": "10.0.0.0/8"})))
	assert.Contains(t, plan.String(), "fix: an alias cannot join two types")
}

// A refresh stores an empty string for the family that a keyed destination does not have.
func TestAnEmptyAddressIsNone(t *testing.T) {
	route := func(inputs pulumi.Map) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			inputs["routeTableId"], inputs["destinationCidrBlock"] = pulumi.String("rtb-1"), pulumi.String("10.1.0.0/16")
			return ctx.RegisterResource("aws:ec2/route:Route", "peer", inputs, new(pulumi.CustomResourceState))
		}
	}
	stacktest.Edit(t, route(pulumi.Map{"destinationIpv6CidrBlock": pulumi.String("")}), route(pulumi.Map{})).AssertNoChanges(t)
}

func TestEditStartsFromTheResourcesAsATestHasLeftThem(t *testing.T) {
	stack := stacktest.Run(t, one(vpcType, "main", nil))
	stack.Resources[0].Protect = true
	assert.Len(t, stack.Edit(t, one(vpcType, "other", nil)).Refusals, 1)
	stack.Resources = nil
	assert.Len(t, stack.Edit(t, one(vpcType, "main", nil)).Creates, 1)
}
