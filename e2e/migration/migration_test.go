// Package migration_test follows docs/from-awsx.md with a whole stack, there and back.
package migration_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

func TestMain(m *testing.M) { harness.MainWaiting(m) }

// must keeps programs short. The harness reports a panic as the program's error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stage is how far the new program has come.
type stage int

const (
	// drafted has the IDs, and what the old program says.
	drafted stage = iota
	// completed has what the first preview asked for.
	completed
	// settled no longer has TakeOver.
	settled
	// routed gives the service a route and a target group of its own.
	routed
	// tidied has nothing of the old groups.
	tidied
)

// program is the new program. old holds the exports of the old one.
func program(old map[string]any, at stage) pulumi.RunFunc {
	id := func(name string) string { return old[name].(string) }
	takeOver := func(name string) string {
		if at >= settled {
			return ""
		}
		return id(name)
	}
	return func(ctx *pulumi.Context) error {
		netArgs := &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}, TakeOver: takeOver("vpc")}
		if at >= completed {
			tags := func(tier string) pulumi.StringMap { return pulumi.StringMap{"SubnetType": pulumi.String(tier)} }
			netArgs.Public = vpc.TierArgs{Blocks: map[string]string{"a": "10.0.32.0/20", "b": "10.0.160.0/20"}, PublicIP: true, Tags: tags("Public")}
			netArgs.Private = vpc.TierArgs{Blocks: map[string]string{"a": "10.0.0.0/19", "b": "10.0.128.0/19"}, Tags: tags("Private")}
			netArgs.Isolated.Omit, netArgs.NAT, netArgs.NoS3Endpoint, netArgs.KeepDefaultGroup = true, vpc.NATIn("a"), true, true
		}
		net := must(vpc.New(ctx, "main", netArgs))

		edgeArgs := &loadbalancer.Args{VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, PlainHTTP: true, Clients: traffic.Anywhere, TakeOver: takeOver("balancer")}
		webArgs := &ecs.ServiceArgs{
			ClusterARN: rawCluster(ctx), VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs, Scale: ecs.Fixed(2), TakeOver: takeOver("service"),
			Containers: map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27"), Port: 80}},
		}
		if at < tidied {
			front := must(securitygroup.New(ctx, "old-front", &securitygroup.Args{VpcID: net.ID, TakeOver: takeOver("front")}))
			tasksArgs := &securitygroup.Args{VpcID: net.ID, TakeOver: takeOver("tasks")}
			if at >= completed {
				tasksArgs.Tags = pulumi.StringMap{"team": pulumi.String("shop")}
				tasksArgs.Ingress = []securitygroup.Rule{{Ports: traffic.TCP(80), Peer: front, Description: "requests"}}
				tasksArgs.Egress = []securitygroup.Rule{{Ports: traffic.All, Peer: traffic.CIDR("0.0.0.0/0"), Description: "all out"}}
			}
			edgeArgs.ExtraSecurityGroupIDs = pulumi.StringArray{front.ID}
			webArgs.ExtraSecurityGroupIDs = pulumi.StringArray{must(securitygroup.New(ctx, "old-tasks", tasksArgs)).ID}
		}
		var edgeOptions []pulumi.ResourceOption
		if at >= completed {
			edgeOptions, webArgs.TaskRoleARN = append(edgeOptions, pulumi.IgnoreChanges([]string{"dropInvalidHeaderFields"})), pulumi.String(id("role"))
		}
		if at >= completed && at < tidied {
			webArgs.TargetGroups = []ecs.TargetGroup{{ARN: pulumi.String(id("targets")), Container: "app", Port: 80}}
		}
		if at >= completed && at < routed {
			edgeArgs.Routes = []loadbalancer.Route{{To: loadbalancer.Forward(pulumi.String(id("targets")))}}
		}
		edge := must(loadbalancer.New(ctx, "edge", edgeArgs, edgeOptions...))
		if at >= routed {
			webArgs.LoadBalancer = &ecs.LoadBalancer{Via: edge}
		}
		_, err := ecs.NewService(ctx, "web", webArgs)
		return err
	}
}

var (
	unchecked   = harness.Skip(harness.Converged)
	afterDrift  = harness.SkipForecast("stacktest compares inputs, and a refresh does not add the tags that it finds to those")
	removal     = regexp.MustCompile(`^(Delete|Revoke|Detach|Disassociate|Release|Deregister)`)
	stateDelete = regexp.MustCompile(`pulumi state delete --target-dependents '([^']+)'`)
)

// wantNothingRemoved allows only for the rule that AWS gives to each new group.
func wantNothingRemoved(t *testing.T, r *harness.Result) {
	t.Helper()
	var newGroups []string
	for _, call := range r.Writes() {
		newGroups = append(newGroups, call.Response.Text("groupId"))
		if group := call.Param("GroupId"); call.Action != "DeleteTags" && (group == "" || !slices.Contains(newGroups, group)) {
			assert.NotRegexp(t, removal, call.Action)
		}
	}
	assert.Zero(t, r.Counts().Replace)
}

func TestAnAwsxStackMovesInTwoPreviewsAndCanGoBack(t *testing.T) {
	// What leaves the state stays in AWS, which Exact would take for a leak.
	s := harness.New(t, harness.Skip(harness.Exact))
	s.Up(awsxStack, unchecked, harness.NoPreview())
	s.Refresh()
	old, before, after := s.State().Outputs, filepath.Join(t.TempDir(), "before.json"), filepath.Join(t.TempDir(), "after.json")
	s.Pulumi("stack", "export", "--file", before)
	running := func() string {
		arn := old["service"].(string)
		return s.AWS("ecs", "DescribeServices", proxy.Params{"cluster": strings.Split(arn, "/")[1], "services": []any{arn}}).Text("services.0.taskDefinition")
	}
	oldRevision := running()

	t.Log("the first preview asks for all that the second has")
	first := s.TryPreview(program(old, drafted)).WantError(
		`Public: vpc.TierArgs{Blocks: map[string]string{"a":"10.0.32.0/20", "b":"10.0.160.0/20"}, PublicIP: true, Tags: pulumi.StringMap{"SubnetType": pulumi.String("Public")}},`,
		`Private: vpc.TierArgs{Blocks: map[string]string{"a":"10.0.0.0/19", "b":"10.0.128.0/19"}, Tags: pulumi.StringMap{"SubnetType": pulumi.String("Private")}},`,
		"Isolated: vpc.TierArgs{Omit: true},", `NAT: vpc.NATIn("a"),`, "NoS3Endpoint: true,", "KeepDefaultGroup",
		`"team": pulumi.String("shop"),`, "now the resource tasks-0", "now the resource tasks-1",
		`pulumi.IgnoreChanges([]string{"dropInvalidHeaderFields"})`, `{To: loadbalancer.Forward(pulumi.String("`+old["targets"].(string),
		"set TaskRoleARN to", "to TargetGroups")
	var left []string
	for _, command := range stateDelete.FindAllStringSubmatch(strings.Join(first.Errors(), "\n"), -1) {
		if urn := command[1]; !slices.Contains(left, urn) {
			left = append(left, urn)
			s.Pulumi("state", "delete", "--yes", "--target-dependents", urn)
		}
	}
	for _, held := range []string{"TargetGroup::lb", "Role::web-task", "Role::web-execution", "LogGroup::web"} {
		assert.Contains(t, strings.Join(left, "\n"), held)
	}

	t.Log("the second passes, and its update removes nothing")
	r := s.Up(program(old, completed), unchecked)
	wantNothingRemoved(t, r)
	assert.Zero(t, r.Preview.Counts().Delete+r.Preview.Counts().Replace)
	assert.Empty(t, r.Calls.Named("CreateVpc", "CreateSubnet", "CreateNatGateway", "CreateRoute", "CreateLoadBalancer", "CreateListener", "CreateService").Actions())
	s.Up(program(old, settled)).WantWrites("ModifyListener")
	s.Pulumi("stack", "export", "--file", after)
	assert.NotEqual(t, oldRevision, running())

	t.Log("the way back")
	s.Pulumi("stack", "import", "--file", before)
	s.Refresh()
	wantNothingRemoved(t, s.Up(awsxStack, afterDrift))
	assert.Equal(t, old, s.State().Outputs)
	assert.Equal(t, oldRevision, running())

	t.Log("forward again, until nothing of the old stack is in use")
	s.Pulumi("stack", "import", "--file", after)
	s.Refresh()
	s.Up(program(old, settled), afterDrift, unchecked, harness.NoPreview())
	s.Up(program(old, routed), unchecked)
	assert.Len(t, s.Up(program(old, tidied)).Calls.Named("DeleteSecurityGroup"), 2)
	s.AWS("elasticloadbalancing", "DeleteTargetGroup", proxy.Params{"TargetGroupArn": old["targets"]})
}
