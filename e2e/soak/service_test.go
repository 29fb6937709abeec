package soak_test

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/internal/testkit/randomstack"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const (
	elb = "elasticloadbalancing"
	// Autoscaling's range holds every fixed count, so that no edit moves the count into it.
	minTasks, maxTasks = 1, 20
)

// serviceVersion is one program of a service. An empty bucket, client or path leaves that part out.
type serviceVersion struct {
	image, port, renames int
	// tasks is the fixed count, or 0 for autoscaling.
	tasks                int
	bucket, client, path string
	pipeline             bool
}

// service is the subject of one Fargate service. Its network, cluster and load balancer are outside the stack.
type service struct {
	*session
	vpc, cluster, listener, balancerGroup string
	subnets                               []string
	// count and revision are what autoscaling and a pipeline last set, for as long as they own them.
	count, revision string
}

func newService(s *session) subject[serviceVersion] {
	e := &service{session: s}
	e.vpc, e.subnets = s.newVPC()
	e.balancerGroup = s.AWS("ec2", "CreateSecurityGroup", proxy.Params{"VpcId": e.vpc, "GroupName": "lb", "GroupDescription": "lb"}).Text(".//groupId")
	e.cluster = s.AWS("ecs", "CreateCluster", proxy.Params{"clusterName": "main", "capacityProviders": []any{"FARGATE", "FARGATE_SPOT"}}).Text("cluster.clusterArn")
	balancer := s.AWS(elb, "CreateLoadBalancer", proxy.Params{"Name": "edge", "Subnets.member.1": e.subnets[0]}).Text(".//LoadBalancerArn")
	const action = "DefaultActions.member.1."
	e.listener = s.AWS(elb, "CreateListener", proxy.Params{
		"LoadBalancerArn": balancer, "Protocol": "HTTP", "Port": 80, action + "Type": "fixed-response",
		action + "FixedResponseConfig.StatusCode": "404", action + "FixedResponseConfig.ContentType": "text/plain",
	}).Text(".//ListenerArn")
	return e
}

func (*service) traits() traits {
	return traits{lasting: []string{"Service", "LogGroup", "Role", "SecurityGroup"}, replaceable: []string{"Service", "TaskDefinition"}}
}

func (e *service) first() serviceVersion {
	return serviceVersion{image: 1, port: 80, tasks: pick(e.session, 0, 2), path: pick(e.session, "", "/v1/*"), pipeline: e.oneIn(4)}
}

func (e *service) edit(v serviceVersion) (serviceVersion, []string) {
	var did []string
	for range 1 + e.rand.IntN(3) {
		var field string
		var value any
		switch e.rand.IntN(10) {
		case 0, 1:
			v.image++
			field, value = "image", v.image
		case 2, 3, 4:
			v.tasks = other(e.session, v.tasks, 0, 0, 0, 2, 3)
			field, value = "tasks", v.tasks
		case 5:
			v.bucket = other(e.session, v.bucket, "", "assets", "reports")
			field, value = "bucket", v.bucket
		case 6:
			v.client, v.port = other(e.session, v.client, "", "10.0.0.0/16", "10.0.1.0/24"), pick(e.session, 80, 8080)
			field, value = "client and port", fmt.Sprint(v.client, " ", v.port)
		case 7, 8:
			v.path = other(e.session, v.path, "", "/v1/*", "/v2/*")
			field, value = "load balancer path", v.path
		default:
			v.pipeline = !v.pipeline
			field, value = "pipeline", v.pipeline
		}
		did = append(did, fmt.Sprint(field, " ", value))
	}
	if e.oneIn(8) {
		v.renames++
		did = append(did, "rename")
	}
	return v, did
}

func (*service) revert(deployed, failed serviceVersion) serviceVersion {
	deployed.renames = failed.renames
	return deployed
}

func (*service) retire(v serviceVersion) serviceVersion { return v }

func (v serviceVersion) imageName() string { return fmt.Sprint("shop/api:", v.image) }

func (e *service) program(v serviceVersion, style randomstack.Style) pulumi.RunFunc {
	// An update that takes back the count or the revision may have changed it, even if it fails.
	if v.tasks != 0 {
		e.count = ""
	}
	if !v.pipeline {
		e.revision = ""
	}
	return func(ctx *pulumi.Context) error {
		return style.Placement.Run(ctx, pulumi.String(e.vpc), func() error { return e.declare(ctx, v, style.Protect) })
	}
}

func (e *service) declare(ctx *pulumi.Context, v serviceVersion, protect bool) error {
	args := &ecs.ServiceArgs{
		ClusterARN: pulumi.String(e.cluster), VpcID: pulumi.String(e.vpc), SubnetIDs: pulumi.ToStringArray(e.subnets),
		Containers: map[string]ecs.Container{"app": {Image: pulumi.String(v.imageName()), Port: v.port}},
		Scale:      ecs.Autoscale(minTasks, maxTasks),
	}
	if v.tasks != 0 {
		args.Scale = ecs.Fixed(v.tasks)
	}
	if v.pipeline {
		args.Releases = ecs.ReleasedByPipeline
	}
	if v.bucket != "" {
		args.Permissions = []ecs.Statement{{Actions: []string{"s3:GetObject"}, Resources: pulumi.ToStringArray([]string{"arn:aws:s3:::" + v.bucket + "/*"})}}
	}
	if v.path != "" {
		group, err := securitygroup.NewExisting(ctx, "lb", &securitygroup.ExistingArgs{ID: pulumi.String(e.balancerGroup)})
		if err != nil {
			return err
		}
		args.LoadBalancer = &ecs.LoadBalancer{ListenerARN: pulumi.String(e.listener), Group: group, Priority: 10, Paths: []string{v.path}}
	}
	name, opts := renamed("api", v.renames)
	if protect {
		opts = append(opts, pulumi.Protect(true))
	}
	api, err := ecs.NewService(ctx, name, args, opts...)
	if err != nil || v.client == "" {
		return err
	}
	return api.AllowFrom(traffic.CIDR(v.client))
}

// remedy knows one, since a service's other refusals ask for a refresh.
func (*service) remedy(message string, _, wanted serviceVersion) (string, []serviceVersion) {
	if !strings.Contains(message, "use ecs.ReleasedByPulumi for this update") {
		return "", nil
	}
	byPulumi := wanted
	byPulumi.pipeline = false
	return "release a new port with Pulumi", []serviceVersion{byPulumi, wanted}
}

func (e *service) name() any { return e.managed("Service")[0].Outputs["name"] }

func (e *service) change(field string, value any) {
	e.AWS("ecs", "UpdateService", proxy.Params{"cluster": e.cluster, "service": e.name(), field: value})
}

func (e *service) consoleEdits(v serviceVersion) []consoleEdit {
	count := consoleEdit{name: "count changed", allowed: v.tasks == 0, make: func() {
		tasks := 5 + e.rand.IntN(maxTasks-5)
		e.change("desiredCount", tasks)
		e.count = strconv.Itoa(tasks)
	}}
	if count.allowed {
		count.name = "count moved by autoscaling"
	}
	release := consoleEdit{name: "revision changed", allowed: v.pipeline, make: func() {
		e.revision = e.AWS("ecs", "RegisterTaskDefinition", proxy.Params{
			"family": "built", "networkMode": "awsvpc", "requiresCompatibilities": []any{"FARGATE"}, "cpu": "256", "memory": "512",
			"containerDefinitions": []any{map[string]any{"name": "app", "image": "built", "portMappings": []any{map[string]any{"containerPort": v.port}}}},
		}).Text("taskDefinition.taskDefinitionArn")
		e.change("taskDefinition", e.revision)
	}}
	if release.allowed {
		release.name = "revision released by a pipeline"
	}
	return append(e.ruleEdits(), count, count, release)
}

func (e *service) live() *proxy.Response {
	return e.AWS("ecs", "DescribeServices", proxy.Params{"cluster": e.cluster, "services": []any{e.name()}})
}

func (e *service) checkUpdate(*harness.Result, *serviceVersion, serviceVersion) {
	live := e.live()
	assert.Equal(e.t, "ACTIVE", live.Text("services.0.status"))
	if e.count != "" {
		assert.Equal(e.t, e.count, live.Text("services.0.desiredCount"), "autoscaling's count stays")
	}
	if e.revision != "" {
		assert.Equal(e.t, e.revision, live.Text("services.0.taskDefinition"), "the pipeline's revision stays")
	}
}

func (e *service) checkSettings(v serviceVersion) {
	live := e.live()
	if v.tasks != 0 {
		assert.Equal(e.t, strconv.Itoa(v.tasks), live.Text("services.0.desiredCount"), "the fixed count")
	}
	if !v.pipeline {
		definition := e.AWS("ecs", "DescribeTaskDefinition", proxy.Params{"taskDefinition": live.Text("services.0.taskDefinition")})
		assert.Equal(e.t, v.imageName(), definition.Text("taskDefinition.containerDefinitions.0.image"), "the running image")
	}
	policies := e.AWS("application-autoscaling", "DescribeScalingPolicies", proxy.Params{"ServiceNamespace": "ecs"})
	scaled := policies.Text("ScalingPolicies.0.ResourceId")
	assert.Equal(e.t, v.tasks == 0, strings.HasSuffix(scaled, fmt.Sprint("/", e.name())), "whether a policy scales the service: %s", policies)

	rules := e.AWS(elb, "DescribeRules", proxy.Params{"ListenerArn": e.listener})
	const rule = ".//Rules/member[Priority='10']"
	assert.Equal(e.t, v.path, rules.Text(rule+"//PathPatternConfig/Values/member"), "the routed path")
	assert.Equal(e.t, rules.Text(rule+"//TargetGroupArn"), live.Text("services.0.loadBalancers.0.targetGroupArn"), "requests go to the service's target group")
	assert.Equal(e.t, strings.Fields(v.bucket), e.readableBuckets(), "the buckets in the roles' policies")
}

var bucketARN = regexp.MustCompile(`arn:aws:s3:::(\w+)`)

func (e *service) readableBuckets() []string {
	buckets := []string{}
	for _, role := range e.managed("Role") {
		for _, name := range e.AWS("iam", "ListRolePolicies", proxy.Params{"RoleName": role.ID}).Find(".//PolicyNames/member") {
			policy := e.AWS("iam", "GetRolePolicy", proxy.Params{"RoleName": role.ID, "PolicyName": name.Text()})
			document, err := url.QueryUnescape(policy.Text(".//PolicyDocument"))
			assert.NoError(e.t, err)
			for _, match := range bucketARN.FindAllStringSubmatch(document, -1) {
				buckets = append(buckets, match[1])
			}
		}
	}
	return buckets
}
