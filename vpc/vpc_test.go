package vpc_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/guard"
	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

var everything = vpc.Args{
	Zones: []string{"a", "c"}, IPv6: true, Endpoints: []string{"ecr.api", "dynamodb"}, FlowLogs: &vpc.FlowLogs{},
	Public: vpc.TierArgs{SharedTable: true}, Tiers: tiers{"build-farm": {Slot: 2, Kind: vpc.Private}},
	NATAddresses: pulumi.StringMap{"c": pulumi.String("eipalloc-0c")},
}

func admitWeb(ctx *pulumi.Context, net *vpc.VPC) error {
	return must(securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: net.ID})).AllowTo(net.Endpoints)
}

func TestStoredFormat(t *testing.T) {
	stacktest.Snapshot(t, "testdata/vpc.snapshot", program(everything, admitWeb), stacktest.Exact())
}

func TestDefaults(t *testing.T) {
	var net *vpc.VPC
	stack := stacktest.Run(t, program(vpc.Args{Zones: []string{"b", "a"}}, func(_ *pulumi.Context, v *vpc.VPC) error { net = v; return nil }))
	assert.Len(t, stack.OfType(subnetType), 6)
	for _, subnet := range stack.OfType(subnetType) {
		assert.Equal(t, false, subnet.Input("mapPublicIpOnLaunch"))
		assert.Equal(t, subnet.Name, subnet.Input("tags.Name"))
	}
	assert.Equal(t, []string{"main-private.a-route-0.0.0.0_0", "main-private.b-route-0.0.0.0_0", "main-public.a-route-0.0.0.0_0", "main-public.b-route-0.0.0.0_0"}, stack.Names(routeType))
	for i, zone := range []string{"a", "b"} {
		gateway := stack.Get(natType, "main-nat-"+zone)
		assert.Equal(t, stack.Get(subnetType, "main-public-"+zone).ID, gateway.Input("subnetId"))
		assert.Equal(t, gateway.ID, stack.Get(routeType, "main-private."+zone+"-route-0.0.0.0_0").Input("natGatewayId"))
		assert.Equal(t, stack.Get(subnetType, "main-private-"+zone).ID, stacktest.Await[string](t, net.Private.SubnetIDs[i].ToStringOutput()))
	}
	assert.Equal(t, []any{}, stack.Get(groupType, "main-default").Input("egress"))
	assert.Equal(t, "com.amazonaws.us-east-1.s3", stack.Get(endpointType, "main-endpoint-s3").Input("serviceName"))
	assert.Len(t, stack.OfType("aws:ec2/vpcEndpointRouteTableAssociation:VpcEndpointRouteTableAssociation"), 6)
	assert.Equal(t, traffic.CIDR("10.0.160.0/22", "10.0.164.0/22").String(), net.Isolated.Addresses.String())
}

func TestOnlyIsolatedSubnetsNeedNoGateway(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{
		CIDR: "10.0.0.0/24", Public: omitted, Private: omitted, IPv6: true, Isolated: vpc.TierArgs{Blocks: blocks{"A": "10.0.0.0/25", "use1-az2": "10.0.0.128/25"}},
	}, func(_ *pulumi.Context, net *vpc.VPC) error {
		assert.Empty(t, net.Public.SubnetIDs)
		assert.ErrorContains(t, net.Private.AddRoutes(), "left out")
		return nil
	}))
	assert.Equal(t, "10.0.0.128/25", stack.Get(subnetType, "main-isolated-b").Input("cidrBlock"))
	for _, r := range stack.Resources {
		assert.NotRegexp(t, "Gateway$|:Route$", r.Type)
	}
}

func TestTagsOfATierGoOverThoseOfTheVPC(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{
		Tags:   pulumi.StringMap{"Name": pulumi.String("shop"), "team": pulumi.String("all")},
		Public: vpc.TierArgs{Tags: pulumi.StringMap{"kubernetes.io/role/elb": pulumi.String("1"), "team": pulumi.String("edge")}},
	}))
	assert.Equal(t, map[string]any{"Name": "shop", "team": "all"}, stack.Get(vpcType, "main").Input("tags"))
	assert.Equal(t, map[string]any{"Name": "main-public-a", "team": "edge", "kubernetes.io/role/elb": "1"}, stack.Get(subnetType, "main-public-a").Input("tags"))
	assert.Equal(t, map[string]any{"Name": "main-private-a", "team": "all"}, stack.Get(subnetType, "main-private-a").Input("tags"))
}

func TestEndpointsAdmitTheVPCUnlessClosed(t *testing.T) {
	const ingress = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
	args := vpc.Args{Endpoints: []string{"logs", " com.amazonaws.us-east-1.LOGS", "com.amazonaws.vpce.us-east-1.vpce-svc-0a"}, EndpointTier: "isolated"}
	stack := stacktest.Run(t, program(args))
	assert.Equal(t, []string{"main-endpoints-ingress-tcp-443-10.0.0.0_16"}, stack.Names(ingress))
	assert.Len(t, stack.OfType(endpointType), 3)
	logs := stack.Get(endpointType, "main-endpoint-logs")
	assert.Equal(t, true, logs.Input("privateDnsEnabled"))
	assert.Equal(t, []any{stack.Get(subnetType, "main-isolated-a").ID, stack.Get(subnetType, "main-isolated-b").ID}, logs.Input("subnetIds"))

	args.ClosedEndpoints = true
	assert.Equal(t, []string{"main-endpoints-ingress-tcp-443-group-web"}, stacktest.Run(t, program(args, admitWeb)).Names(ingress))
}

func TestWhatTakesPrivateSubnetsWaitsForAWayOut(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{NAT: vpc.NATIn("b"), Endpoints: []string{"logs"}}, func(ctx *pulumi.Context, net *vpc.VPC) error {
		_, err := ec2.NewNetworkInterface(ctx, "user", &ec2.NetworkInterfaceArgs{SubnetId: net.Private.ByZone["a"]})
		return err
	}))
	assert.Subset(t, stack.Get("aws:ec2/networkInterface:NetworkInterface", "user").DependsOn, []string{
		stack.Get(associationType, "driftless-routetable-subnet-[main-private-a]").URN,
		stack.Get(associationType, "driftless-routetable-subnet-[main-public-b]").URN,
		stack.Get(endpointType, "main-endpoint-logs").URN,
	})
}

func TestRoutesOfATierMayDependOnTheVPCAndOnItsSubnets(t *testing.T) {
	routed := func(ctx *pulumi.Context, net *vpc.VPC) error {
		peering := must(ec2.NewVpcPeeringConnection(ctx, "peer", &ec2.VpcPeeringConnectionArgs{VpcId: net.ID, PeerVpcId: pulumi.String("vpc-1")}, pulumi.DependsOn([]pulumi.Resource{net})))
		transit := net.Private.SubnetIDs.ToStringArrayOutput().ApplyT(func([]string) string { return "tgw-1" }).(pulumi.StringOutput)
		return errors.Join(
			net.Public.AddRoutes(routetable.Route{To: traffic.CIDR("10.1.0.0/16"), Via: routetable.PeeringConnection(peering.ID())}),
			net.Private.AddRoutes(routetable.Route{To: traffic.CIDR("172.16.0.0/12"), Via: routetable.TransitGateway(transit)}))
	}
	stack := stacktest.Run(t, program(vpc.Args{}, routed))
	assert.Len(t, stack.OfType(routeType), 8)
	assert.Contains(t, stack.Get("aws:ec2/vpcPeeringConnection:VpcPeeringConnection", "peer").DependsOn, stack.Get(routeType, "main-private.a-route-0.0.0.0_0").URN)
	plan := safeEdit(t, stack, program(vpc.Args{NAT: vpc.NATIn("b")}, routed))
	assert.Equal(t, []string{"main-private.a-route-0.0.0.0_0"}, names(plan.Updates, ""))
}

func TestVPCsOfOneNameUnderDifferentParents(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		for _, token := range []string{"acme:index:Shop", "acme:index:Office"} {
			var parent pulumi.ResourceState
			require.NoError(t, ctx.RegisterComponentResource(token, "x", &parent))
			must(vpc.New(ctx, "main", withDefaults(vpc.Args{}), pulumi.Parent(&parent)))
		}
		must(vpc.New(ctx, "other", withDefaults(vpc.Args{})))
		return program(vpc.Args{})(ctx)
	})
	assert.Len(t, stack.OfType(associationType), 24)
}

func TestTheProviderAndTransformsReachEveryChildOnce(t *testing.T) {
	for name, option := range map[string]func(pulumi.ProviderResource) pulumi.ResourceOption{
		"Provider":  func(p pulumi.ProviderResource) pulumi.ResourceOption { return pulumi.Provider(p) },
		"Providers": func(p pulumi.ProviderResource) pulumi.ResourceOption { return pulumi.Providers(p) },
	} {
		var mu sync.Mutex
		seen := map[string]int{}
		count := func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			mu.Lock()
			defer mu.Unlock()
			seen[args.Type+args.Name]++
			return nil
		}
		stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
			provider := must(aws.NewProvider(ctx, "tokyo", &aws.ProviderArgs{Region: pulumi.String("ap-northeast-1")}))
			_, err := vpc.New(ctx, "main", withDefaults(vpc.Args{Zones: []string{"a", "apne1-az4"}, Endpoints: []string{"logs"}}), option(provider), pulumi.Transforms([]pulumi.ResourceTransform{count}))
			return err
		})
		assert.Equal(t, "ap-northeast-1d", stack.Get(subnetType, "main-private-d").Input("availabilityZone"), name)
		for _, r := range stack.Resources {
			if r.Custom && r.Name != "tokyo" {
				assert.Contains(t, r.Provider, "tokyo", r.Name)
				assert.Equal(t, 1, seen[r.Type+r.Name], r.Name)
			}
		}
	}
}

func TestTheGuardRefusesOnlyARuleOnTheEmptiedGroup(t *testing.T) {
	guarded := func(args vpc.Args, then func(*pulumi.Context, *vpc.VPC) error) error {
		_, err := stacktest.Try(t, func(ctx *pulumi.Context) error { return errors.Join(guard.Install(ctx), program(args, then)(ctx)) })
		return err
	}
	openDefault := func(ctx *pulumi.Context, net *vpc.VPC) error {
		_, err := ec2.NewSecurityGroupRule(ctx, "out", &ec2.SecurityGroupRuleArgs{
			SecurityGroupId: net.Vpc.DefaultSecurityGroupId, Type: pulumi.String("egress"), Protocol: pulumi.String("tcp"),
			FromPort: pulumi.Int(443), ToPort: pulumi.Int(443), Self: pulumi.Bool(true),
		})
		return err
	}
	assert.NoError(t, guarded(everything, admitWeb))
	assert.ErrorContains(t, guarded(vpc.Args{}, openDefault), "main-default")
	assert.NoError(t, guarded(vpc.Args{KeepDefaultGroup: true}, openDefault))
}

// plainMocks are those of Pulumi's testing guide.
type plainMocks struct{ zones sync.Map }

func (m *plainMocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	if args.TypeToken == subnetType {
		m.zones.Store(args.Name, args.Inputs["availabilityZone"].StringValue())
	}
	return args.Name + "_id", args.Inputs, nil
}

func (*plainMocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return args.Args, nil
}

func TestRunsUnderPlainMocks(t *testing.T) {
	var mocks plainMocks
	args := everything
	args.Zones = []string{"a", "eu-west-1c"}
	require.NoError(t, pulumi.RunErr(program(args, admitWeb), pulumi.WithMocks("project", "stack", &mocks)))
	zone, _ := mocks.zones.Load("main-private-a")
	assert.Equal(t, "eu-west-1a", zone)
	assert.ErrorContains(t, pulumi.RunErr(program(vpc.Args{Zones: []string{"use1-az1"}}), pulumi.WithMocks("project", "stack", &mocks)), "listed no zones")
}

func TestASnapshotFromBeforeEndpointsWereDescribedStillPasses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.snapshot")
	require.NoError(t, os.WriteFile(path, []byte(`resource aws:ec2/vpcEndpoint:VpcEndpoint "s3"`+"\n"), 0o600))
	stacktest.Snapshot(t, path, func(ctx *pulumi.Context) error {
		_, err := ec2.NewVpcEndpoint(ctx, "s3", &ec2.VpcEndpointArgs{VpcId: pulumi.String("vpc-1"), ServiceName: pulumi.String("s3")})
		return err
	})
}

func TestEachTierCanHaveAnACL(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{Zones: []string{"a"}}, func(ctx *pulumi.Context, net *vpc.VPC) error {
		must(networkacl.New(ctx, "app", &networkacl.Args{VpcID: net.ID, Subnets: net.Private.ByName}))
		must(networkacl.New(ctx, "data", &networkacl.Args{VpcID: net.ID, Subnets: net.Isolated.ByName}))
		return nil
	}))
	assert.Equal(t, []string{"driftless-networkacl-subnet-[isolated-a]", "driftless-networkacl-subnet-[private-a]"},
		stack.Names("aws:ec2/networkAclAssociation:NetworkAclAssociation"))
}

func TestIPv6AloneDoesNotReachTheWholeInternet(t *testing.T) {
	stack := stacktest.Run(t, program(vpc.Args{IPv6: true, NAT: vpc.NoNAT}))
	stack.AssertReaches(t, "main-private-a", "2001:4860::/32", traffic.HTTPS)
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stack.AssertReaches(t, "main-private-a", stacktest.Internet, traffic.HTTPS) }), "STOP")
}
