package vpc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/vpc"
)

// randomArgs returns any valid VPC on a block, with its zones in any order and spelling.
func randomArgs(random *rand.Rand, block string, ipv6 bool) vpc.Args {
	args := vpc.Args{CIDR: block, IPv6: ipv6, Tiers: tiers{}, NoS3Endpoint: random.IntN(2) == 0}
	for _, i := range random.Perm(6)[:1+random.IntN(4)] {
		letter := string(rune('a' + i))
		args.Zones = append(args.Zones, []string{letter, strings.ToUpper(letter), "us-east-1" + letter, fmt.Sprint("use1-az", i+1)}[random.IntN(4)])
	}
	args.Public, args.Private.Omit, args.Isolated.Omit = vpc.TierArgs{Omit: random.IntN(5) == 0, SharedTable: random.IntN(2) == 0}, random.IntN(5) == 0, random.IntN(3) == 0
	for _, slot := range random.Perm(8)[:random.IntN(3)] {
		args.Tiers[fmt.Sprint("tier", slot)] = vpc.TierArgs{Slot: slot + 1, Kind: vpc.Kind(random.IntN(4))}
	}
	if args.NAT = []vpc.NAT{vpc.NATPerZone, vpc.NATIn(args.Zones[0]), vpc.NoNAT}[random.IntN(3)]; args.Public.Omit {
		args.NAT = vpc.NoNAT
	}
	return args
}

func TestNoHistoryOfEditsReplacesAnythingOrMovesABlock(t *testing.T) {
	for bits := 16; bits <= 20; bits++ {
		random, block := rand.New(rand.NewPCG(uint64(bits), 0)), fmt.Sprint("172.20.0.0/", bits)
		stack, blockOf := stacktest.Run(t, program(randomArgs(random, block, false))), map[string]any{}
		for step := range 8 {
			args := randomArgs(random, block, step > 3)
			plan := safeEdit(t, stack, program(args))
			if step != 4 {
				assert.Empty(t, names(plan.Updates, subnetType), "%+v", args)
			}
			assert.Empty(t, slices.Concat(names(plan.Updates, natType), names(plan.Updates, addressType)))
			stack = plan.After
			for _, subnet := range stack.OfType(subnetType) {
				if was, seen := blockOf[subnet.Name]; seen {
					require.Equal(t, was, subnet.Input("cidrBlock"), subnet.Name)
				}
				blockOf[subnet.Name] = subnet.Input("cidrBlock")
			}
			slices.Reverse(args.Zones)
			args.Zones = append(args.Zones, args.Zones[0])
			stack.Edit(t, program(args), stacktest.Preview()).AssertNoChanges(t)
		}
	}
}

func TestAChangeOfNATTouchesOnlyGatewaysAndPrivateRoutes(t *testing.T) {
	gateways := map[vpc.NAT][]string{vpc.NATPerZone: {"main-nat-a", "main-nat-b"}, vpc.NATIn("a"): {"main-nat-a"}, vpc.NATIn("B"): {"main-nat-b"}, vpc.NoNAT: nil}
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
	}
	for from, had := range gateways {
		stack := stacktest.Run(t, program(vpc.Args{NAT: from}))
		for to, has := range gateways {
			plan := safeEdit(t, stack, program(vpc.Args{NAT: to}))
			for _, token := range []string{natType, addressType} {
				assert.ElementsMatch(t, without(has, had), names(plan.Creates, token))
				assert.ElementsMatch(t, without(had, has), names(plan.Deletes, token))
			}
			assert.Equal(t, names(plan.Updates, ""), names(plan.Updates, routeType))
			for _, name := range names(slices.Concat(plan.Creates, plan.Updates, plan.Deletes), "") {
				assert.Regexp(t, `^main-(nat-.|private\..-route-0.0.0.0_0)$`, name)
			}
		}
	}
}

func TestARouteMovesOnlyOnceTheNewGatewayHasAWayOut(t *testing.T) {
	var associated atomic.Bool
	var moved atomic.Int32
	slowAssociation := stacktest.Outputs(associationType, func(r stacktest.Resource) resource.PropertyMap {
		if strings.Contains(r.Name, "main-public-c") {
			time.Sleep(50 * time.Millisecond)
			associated.Store(true)
		}
		return nil
	})
	watchRoutes := stacktest.Outputs(routeType, func(r stacktest.Resource) resource.PropertyMap {
		if r.Input("natGatewayId") != nil && associated.Load() {
			moved.Add(1)
		}
		return nil
	})
	stacktest.Run(t, program(vpc.Args{})).Edit(t, program(vpc.Args{Zones: []string{"a", "b", "c"}, NAT: vpc.NATIn("c")}), slowAssociation, watchRoutes)
	assert.EqualValues(t, 3, moved.Load())
}

func TestEditsThatAreRefused(t *testing.T) {
	own := func(zone string) vpc.Args {
		return vpc.Args{NAT: vpc.NATIn(zone), NATAddresses: pulumi.StringMap{zone: pulumi.String("eipalloc-1")}}
	}
	slot := func(name string, n int) vpc.Args { return vpc.Args{Tiers: tiers{name: {Slot: n}}} }
	late := pulumi.String("eipalloc-1").ToStringOutput()
	for want, edit := range map[string][2]vpc.Args{
		"the VPC is deployed as 10.0.0.0/16, and 10.1.0.0/16 would replace it": {{}, {CIDR: "10.1.0.0/16"}},
		"is deployed as 10.0.192.0/24, and 10.0.200.0/24 would replace it":     {slot("x", 1), slot("x", 2)},
		"10.0.192.0/23 overlaps 10.0.192.0/24 of main-x-a":                     {slot("x", 1), {Tiers: tiers{"y": {Slot: 2, Blocks: blocks{"a": "10.0.192.0/23"}}}}},
		"IPv6: cannot be turned off":                                           {{IPv6: true}, {}},
		"has a block that it must keep":                                        {{IPv6: true}, {IPv6: true, Public: vpc.TierArgs{IPv6Blocks: blocks{"a": "2001:db8::/64"}}}},
		"the gateway main-nat-a has this address until the new one is in use":  {own("a"), own("b")},
		"get a route to the internet that they lack":                           {slot("db", 1), {Tiers: tiers{"dmz": {Slot: 1, Kind: vpc.Public}}}},
		"2001:db8::/64 is not inside the VPC's":                                {{IPv6: true}, {IPv6: true, Tiers: tiers{"x": {Slot: 1, IPv6Blocks: blocks{"a": "2001:db8::/64"}}}}},
		"Amazon has yet to choose":                                             {{}, {IPv6: true, Public: vpc.TierArgs{IPv6Blocks: blocks{"a": "2001:db8::/64"}}}},
		"zone a has the same address":                                          {{}, {NATAddresses: pulumi.StringMap{"a": late, "b": late}}},
	} {
		stack := stacktest.Run(t, program(edit[0]))
		for _, opts := range [][]stacktest.Option{nil, {stacktest.Preview()}} {
			_, err := stack.TryEdit(t, program(edit[1]), opts...)
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestAChangeOfRegionIsRefused(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{}))
	_, err := stack.TryEdit(t, program(vpc.Args{}), stacktest.Preview(), stacktest.Config(map[string]string{"aws:region": "us-west-2"}))
	assert.ErrorContains(t, err, "the region us-west-2 would replace it")
}

func TestAFullServiceNameIsSentAsItIs(t *testing.T) {
	full := []string{"com.amazonaws.iam", "cn.com.amazonaws.cn-north-1.ecr.api"}
	stack := stacktest.Run(t, program(vpc.Args{Endpoints: full}), stacktest.Config(map[string]string{"aws:region": "cn-north-1"}))
	for _, name := range full {
		assert.True(t, slices.ContainsFunc(stack.OfType(endpointType), func(r stacktest.Resource) bool { return r.Input("serviceName") == name }), name)
	}
}

func TestAddresses(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{}))
	with := func(id string) pulumi.RunFunc {
		return program(vpc.Args{NATAddresses: pulumi.StringMap{"a": pulumi.String(id)}})
	}
	_, err := stack.TryEdit(t, with(stack.Get(addressType, "main-nat-a").ID))
	assert.ErrorContains(t, err, "a VPC component allocated this address")

	_, err = stack.TryEdit(t, with("eipalloc-1"), stacktest.Lookup("aws:ec2/getNatGateway:getNatGateway", func(resource.PropertyMap) (resource.PropertyMap, error) {
		return resource.PropertyMap{"state": resource.NewProperty("failed")}, nil
	}))
	assert.ErrorContains(t, err, "is failed, so no route moves to it")

	plan := stack.Edit(t, with("eipalloc-1"))
	plan.AssertDeployable(t)
	require.Empty(t, plan.Replaces)
	assert.Equal(t, []string{"main-nat-a-next", "main-nat-a"}, append(names(plan.Creates, ""), names(plan.Deletes, natType)...))
	settled := plan.After.Edit(t, with("eipalloc-1"))
	settled.AssertNoChanges(t)
	assert.Equal(t, []string{"main-nat-a", "main-nat-b"}, settled.After.Names(natType))
	asOutput := pulumi.StringMap{"a": pulumi.String("eipalloc-1").ToStringOutput()}
	plan.After.Edit(t, program(vpc.Args{NATAddresses: asOutput})).AssertNoChanges(t)
}

func TestASubnetInUseIsNotRemoved(t *testing.T) {
	used := func(ctx *pulumi.Context, net *vpc.VPC) error {
		// A subnet of the user's under the component is none of its business.
		own := must(ec2.NewSubnet(ctx, "edge", &ec2.SubnetArgs{VpcId: net.ID, CidrBlock: pulumi.String("10.0.250.0/24")}, pulumi.Parent(net)))
		must(ec2.NewNetworkInterface(ctx, "edge", &ec2.NetworkInterfaceArgs{SubnetId: own.ID()}))
		if id := net.Isolated.ByZone["b"]; id != nil {
			must(ec2.NewNetworkInterface(ctx, "user", &ec2.NetworkInterfaceArgs{SubnetId: id}))
		}
		return nil
	}
	stack := stacktest.Run(t, program(vpc.Args{}, used))
	for field, args := range map[string]vpc.Args{"Zones": {Zones: []string{"a"}}, "Tiers": {Isolated: omitted}} {
		_, err := stack.TryEdit(t, program(args, used), stacktest.Preview())
		assertError(t, err, field+": the subnet main-isolated-b", stack.Get("aws:ec2/networkInterface:NetworkInterface", "user").ID)
	}
	assert.Len(t, names(safeEdit(t, stack, program(vpc.Args{Zones: []string{"b"}}, used)).Deletes, subnetType), 3)
}

func TestARenamedTierKeepsItsSubnets(t *testing.T) {
	for _, kind := range []vpc.Kind{vpc.Isolated, vpc.Private, vpc.Public} {
		called := func(name string) pulumi.RunFunc { return program(vpc.Args{Tiers: tiers{name: {Slot: 1, Kind: kind}}}) }
		plan := safeEdit(t, stacktest.Run(t, called("x")), called("y"))
		assert.Empty(t, slices.Concat(names(plan.Creates, subnetType), names(plan.Deletes, subnetType), names(plan.Deletes, associationType)))
	}
}

func TestARenameChangesOnlyNameTags(t *testing.T) {
	stack := stacktest.Run(t, program(everything, admitWeb))
	renamed := func(args vpc.Args) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			var parent pulumi.ResourceState
			require.NoError(t, ctx.RegisterComponentResource("acme:index:Shop", "shop", &parent))
			return admitWeb(ctx, must(vpc.New(ctx, "core", withDefaults(args), pulumi.Parent(&parent), naming.FormerlyUnder(nil, "main"))))
		}
	}
	plan := safeEdit(t, stack, renamed(everything))
	assert.Empty(t, slices.Concat(plan.Creates, plan.Deletes))
	for _, update := range plan.Updates {
		for _, field := range update.Fields {
			assert.Equal(t, "tags.Name", field.Path, update.Name)
		}
	}
	moved := everything
	moved.CIDR = "10.1.0.0/16"
	_, err := stack.TryEdit(t, renamed(moved))
	assert.ErrorContains(t, err, "the VPC is deployed as 10.0.0.0/16")
}

func TestProtectLeavesRoutesFreeAndGuardsSubnets(t *testing.T) {
	protected := func(args vpc.Args) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := vpc.New(ctx, "main", withDefaults(args), pulumi.Protect(true))
			return err
		}
	}
	stack := stacktest.Run(t, protected(everything))
	fewer := everything
	fewer.Endpoints, fewer.FlowLogs = []string{"logs"}, nil
	safeEdit(t, stack, protected(fewer)).AssertNoDataLoss(t)
	fewer.Isolated = omitted
	assert.NotEmpty(t, stack.Edit(t, protected(fewer)).Refusals)
}

func TestFlowLogsMoveToABucketAndKeepTheirLogs(t *testing.T) {
	plan := stacktest.Edit(t, program(vpc.Args{FlowLogs: &vpc.FlowLogs{}}),
		program(vpc.Args{FlowLogs: &vpc.FlowLogs{BucketARN: pulumi.String("arn:aws:s3:::logs/vpc/"), RejectedOnly: true}}))
	plan.AssertNoDataLoss(t)
	logs := plan.After.Get("aws:ec2/flowLog:FlowLog", "main-flowlogs")
	assert.Equal(t, []any{"s3", "REJECT"}, []any{logs.Input("logDestinationType"), logs.Input("trafficType")})
	assert.Empty(t, plan.After.OfType("aws:iam/role:Role"))
}

func TestTheFlowLogsRoleTrustsOnlyItsOwnAccount(t *testing.T) {
	role := stacktest.Run(t, program(vpc.Args{FlowLogs: &vpc.FlowLogs{}})).Get("aws:iam/role:Role", "main-flowlogs")
	assert.Contains(t, role.Input("assumeRolePolicy"), `"aws:SourceAccount":"123456789012"`)
}

func TestTheDefaultNeverShortensTheRetentionOfFlowLogs(t *testing.T) {
	before, after := vpc.FlowLogs{LogRetentionDays: vpc.KeepLogsForever}, vpc.FlowLogs{}
	stacktest.Edit(t, program(vpc.Args{FlowLogs: &before}), program(vpc.Args{FlowLogs: &after})).AssertNoChanges(t)
}
