package ecs_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/stacktest"
)

func TestWhatEachEditDoes(t *testing.T) {
	const revision, update = "replace TaskDefinition api", "update Service api"
	for name, c := range map[string]struct {
		edit edit
		want []string
	}{
		"image":       {func(s *setup) { s.app.Image = pulumi.String("nginx:1.28") }, []string{revision, update}},
		"size":        {func(s *setup) { s.CPU = 1024 }, []string{revision, update}},
		"arm":         {func(s *setup) { s.Architecture = ecs.ARM64 }, []string{revision, update}},
		"propagation": {func(s *setup) { s.PropagateTags = ecs.PropagateService }, []string{update}},
		"spot":        {func(s *setup) { s.Capacity = ecs.Spot }, []string{update}},
		"mix":         {func(s *setup) { s.Capacity = ecs.Mix(2, 75) }, []string{update}},
		"subnets":     {func(s *setup) { s.SubnetIDs = pulumi.StringArray{pulumi.String("subnet-c")} }, []string{update}},
		"pipeline":    {func(s *setup) { s.Releases = ecs.ReleasedByPipeline }, nil},
		"bounds":      {func(s *setup) { s.Scale = ecs.Autoscale(3, 20) }, []string{"update Target api"}},
		"fixed":       {func(s *setup) { s.Scale = ecs.Fixed(3) }, []string{update, "delete Target api", "delete Policy api-cpu"}},
		"retention":   {func(s *setup) { s.LogRetentionDays = ecs.KeepLogsForever }, []string{"update LogGroup api"}},
		"health":      {func(s *setup) { s.LoadBalancer.HealthPath = "/up" }, []string{"update TargetGroup api"}},
		"paths":       {func(s *setup) { s.LoadBalancer.Paths = []string{"/v2/*"} }, []string{"update ListenerRule api-route"}},
		"pipeline's image": {func(s *setup) {
			s.Releases, s.app.Image = ecs.ReleasedByPipeline, pulumi.String("nginx:1.28")
		}, []string{revision}},
		"secret": {func(s *setup) {
			s.app.Secrets = map[string]ecs.Secret{"A": ecs.SecretsManager(secretARN)}
		}, []string{revision, update, "replace RolePolicy api-execution"}},
		"port": {func(s *setup) { s.app.Port = 8080 }, []string{
			revision, update,
			"create SecurityGroupIngressRule api-service-ingress-tcp-8080-group-lb", "create SecurityGroupEgressRule lb-egress-tcp-8080-service-api",
			"delete SecurityGroupIngressRule api-service-ingress-tcp-80-group-lb", "delete SecurityGroupEgressRule lb-egress-tcp-80-service-api",
		}},
		"load balancer": {func(s *setup) {
			s.LoadBalancer.ListenerARN = pulumi.String(strings.Replace(string(listenerARN), "edge", "next", 1))
		}, []string{update, "replace TargetGroup api", "replace ListenerRule api-holder", "replace ListenerRule api-route"}},
	} {
		t.Run(name, func(t *testing.T) {
			protect := func(s *setup) { s.opts = append(s.opts, pulumi.Protect(true)) }
			plan := stacktest.Edit(t, program(balanced, autoscaled, protect), program(balanced, autoscaled, protect, c.edit))
			assert.ElementsMatch(t, c.want, steps(plan))
			plan.AssertDeployable(t)
			plan.AssertNoDataLoss(t)
		})
	}
}

func TestSpellingChangesNothing(t *testing.T) {
	read := ecs.Statement{Actions: []string{"s3:GetObject", "s3:ListBucket"}, Resources: pulumi.ToStringArray([]string{"arn:aws:s3:::a", "arn:aws:s3:::b"})}
	send := ecs.Statement{Actions: []string{"sqs:SendMessage"}, Resources: pulumi.ToStringArray([]string{"*"})}
	stacktest.Edit(t, program(balanced, autoscaled, func(s *setup) {
		s.Architecture, s.PropagateTags, s.Permissions = ecs.ARM64, ecs.PropagateTaskDefinition, []ecs.Statement{read, send}
		s.app.HealthCheck = &ecs.HealthCheck{Command: []string{"curl -f localhost"}}
		s.app.Secrets = map[string]ecs.Secret{"A": ecs.Parameter(pulumi.String("/a/b"))}
	}), program(balanced, func(s *setup) {
		read := ecs.Statement{Actions: []string{"s3:ListBucket", "s3:GetObject "}, Resources: pulumi.StringArray{read.Resources[1], read.Resources[0]}}
		s.Architecture, s.PropagateTags, s.Permissions = "aarch64", "task definition", []ecs.Statement{send, read, send}
		s.app.HealthCheck = &ecs.HealthCheck{Command: []string{"cmd-shell", "curl -f localhost"}, Interval: 30 * time.Second, Retries: 3}
		s.app.Secrets = map[string]ecs.Secret{"A": ecs.Parameter(pulumi.String("arn:aws:ssm" + here + "parameter/a/b"))}
		s.SubnetIDs = pulumi.ToStringArray([]string{"SUBNET-B", " subnet-a", "subnet-b"}).ToStringArrayOutput()
		s.ClusterARN, s.CPU, s.Memory, s.StorageGiB, s.Capacity = output(" "+clusterARN), 256, 512, 20, ecs.Mix(3, 0)
		s.Scale = ecs.Autoscale(2, 10, ecs.CPUPercent(60), ecs.CPUPercent(60))
		s.LoadBalancer.Hosts = []string{" API.example.com.", "api.example.com"}
	})).AssertNoChanges(t)
}

func TestMixUsesTheSmallestWeights(t *testing.T) {
	service := stacktest.Run(t, program(func(s *setup) { s.Capacity = ecs.Mix(2, 75) })).Get(serviceType, "api")
	assert.Equal(t, []any{
		map[string]any{"capacityProvider": "FARGATE", "base": 2.0, "weight": 1.0},
		map[string]any{"capacityProvider": "FARGATE_SPOT", "base": 0.0, "weight": 3.0},
	}, service.Input("capacityProviderStrategies"))
}

func TestAMoveToAnotherClusterIsRefused(t *testing.T) {
	plan, err := stacktest.TryEdit(t, program(autoscaled), program(autoscaled, func(s *setup) { s.ClusterARN = otherCluster }))
	assert.ErrorContains(t, err, "ClusterARN: this would replace the service")
	assert.Empty(t, plan.Replaces)
}

func wrap(s *setup, name string, opts ...pulumi.ResourceOption) {
	parent := &pulumi.ResourceState{}
	must(0, s.ctx.RegisterComponentResource("acme:index:Shop", name, parent, opts...))
	s.opts = append(s.opts, pulumi.Parent(parent))
}

func TestRenamesChangeOnlyTags(t *testing.T) {
	named := func(name string, opts ...pulumi.ResourceOption) edit {
		return func(s *setup) { s.name, s.opts = name, append(s.opts, opts...) }
	}
	for name, c := range map[string][2]edit{
		"plain":       {named("api"), named("web", naming.Formerly("api"))},
		"odd to odd":  {named("my.api"), named("my.web", naming.Formerly("my.api"))},
		"odd to good": {named("my.api"), named("web", naming.Formerly("my.api"))},
		"moved":       {named("api"), func(s *setup) { wrap(s, "shop"); named("web", naming.FormerlyUnder(nil, "api"))(s) }},
		"odd parent": {
			func(s *setup) { wrap(s, "my.shop"); s.name = "my.shop-api" },
			func(s *setup) { wrap(s, "store", naming.Formerly("my.shop")); s.name = "store-api" },
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan := stacktest.Edit(t, program(complete, c[0]), program(complete, c[1]))
			assert.Len(t, steps(plan), len(plan.Updates), plan.String())
			for _, change := range plan.Updates {
				for _, field := range change.Fields {
					assert.Equal(t, "tags.Name", field.Path, change.Name)
				}
			}
			next := plan.After.Edit(t, program(complete, c[1], func(s *setup) { s.app.Image = pulumi.String("nginx:1.28") }))
			assert.Len(t, steps(next), 2)
			assert.Equal(t, plan.Before.OfType(definitionType)[0].Input("family"), next.After.OfType(definitionType)[0].Input("family"))
		})
	}
}

func TestRenamingAClusterChangesNothing(t *testing.T) {
	in := func(name string, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return program(func(s *setup) { s.ClusterARN = must(ecs.NewCluster(s.ctx, name, nil, opts...)).Arn })
	}
	stacktest.Edit(t, in("my.main"), in("prod", naming.Formerly("my.main"))).AssertNoChanges(t)
}

func rawService(change func(*awsecs.ServiceArgs)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		args := &awsecs.ServiceArgs{
			Name: pulumi.String("legacy"), Cluster: clusterARN, LaunchType: pulumi.String("FARGATE"), DesiredCount: pulumi.Int(1),
			TaskDefinition: pulumi.String("legacy:1"),
		}
		change(args)
		_, err := awsecs.NewService(ctx, "old", args)
		return err
	}
}

func takeOver(s *setup) { s.TakeOver = "arn:aws:ecs" + here + "service/main/legacy" }

func TestTakingOverKeepsTheService(t *testing.T) {
	plan := stacktest.Edit(t, rawService(func(*awsecs.ServiceArgs) {}), program(takeOver))
	assert.Contains(t, steps(plan), "update Service api")
	assert.Empty(t, plan.Deletes)
	plan.AssertNoReplacements(t)

	after := plan.After.Edit(t, program())
	after.AssertNoChanges(t)

	_, err := after.After.TryEdit(t, program(func(s *setup) { s.Capacity = ecs.Spot }))
	assert.ErrorContains(t, err, "Capacity: this would replace the service")
}

func TestTakingOverRefusesToDeleteTheExecutionRoleAndLogGroup(t *testing.T) {
	_, err := stacktest.TryEdit(t, func(ctx *pulumi.Context) error {
		role := must(iam.NewRole(ctx, "pulls", &iam.RoleArgs{AssumeRolePolicy: pulumi.String("{}")}))
		logs := must(cloudwatch.NewLogGroup(ctx, "output", nil))
		definition := must(awsecs.NewTaskDefinition(ctx, "old", &awsecs.TaskDefinitionArgs{
			Family: pulumi.String("legacy"), ExecutionRoleArn: role.Arn,
			ContainerDefinitions: pulumi.Sprintf(`[{"name": "app", "logConfiguration": {"options": {"awslogs-group": %q}}}]`, logs.Name),
		}))
		return rawService(func(a *awsecs.ServiceArgs) { a.TaskDefinition = definition.Arn })(ctx)
	}, program(takeOver))
	assert.ErrorContains(t, err, "Role::pulls'")
	assert.ErrorContains(t, err, "LogGroup::output'")
}

func TestTakingOverTellsRegionsApart(t *testing.T) {
	twin := func(ctx *pulumi.Context) error {
		_, err := awsecs.NewService(ctx, "a-twin", &awsecs.ServiceArgs{
			Name: pulumi.String("legacy"), Cluster: pulumi.String("arn:aws:ecs:eu-west-1:123456789012:cluster/main"),
		}, pulumi.Provider(must(aws.NewProvider(ctx, "europe", &aws.ProviderArgs{Region: pulumi.String("eu-west-1")}))))
		return err
	}
	plan := stacktest.Edit(t, func(ctx *pulumi.Context) error {
		return errors.Join(twin(ctx), rawService(func(*awsecs.ServiceArgs) {})(ctx))
	}, program(takeOver, func(s *setup) { must(0, twin(s.ctx)) }))
	assert.Empty(t, plan.Deletes)
	plan.AssertNoReplacements(t)
}

func TestTakingOverRefusesToTakeAnythingAway(t *testing.T) {
	busy := rawService(func(a *awsecs.ServiceArgs) {
		a.DesiredCount, a.EnableExecuteCommand, a.PropagateTags = pulumi.Int(4), pulumi.Bool(true), pulumi.String("SERVICE")
		a.Tags, a.HealthCheckGracePeriodSeconds = pulumi.StringMap{"team": pulumi.String("hunter2")}, pulumi.Int(300)
		a.NetworkConfiguration = awsecs.ServiceNetworkConfigurationArgs{
			Subnets: pulumi.ToStringArray([]string{"subnet-a"}), SecurityGroups: pulumi.ToStringArray([]string{"sg-1"}), AssignPublicIp: pulumi.Bool(true),
		}
		a.LoadBalancers = awsecs.ServiceLoadBalancerArray{awsecs.ServiceLoadBalancerArgs{TargetGroupArn: groupARN, ContainerName: pulumi.String("app"), ContainerPort: pulumi.Int(80)}}
		a.ServiceRegistries = awsecs.ServiceServiceRegistriesArgs{RegistryArn: pulumi.String("arn:aws:servicediscovery" + here + "service/srv-1")}
		a.ServiceConnectConfiguration = awsecs.ServiceServiceConnectConfigurationArgs{Enabled: pulumi.Bool(true)}
	})
	_, err := stacktest.TryEdit(t, busy, program(takeOver, func(s *setup) { s.Capacity = ecs.Spot }))
	for _, want := range []string{
		`pulumi.String("sg-1")`, string(groupARN), "set PublicIP", "from 4 tasks to 1", "to use Spot", "serviceRegistries", "serviceConnectConfiguration",
		`the tags ["team"]`, "set Exec", `set PropagateTags to "SERVICE"`, "300 * time.Second",
	} {
		assert.ErrorContains(t, err, want)
	}
	assert.NotContains(t, err.Error(), "hunter2", "a tag's value may be a secret")
	stacktest.Edit(t, busy, program(takeOver, autoscaled, func(s *setup) {
		s.ExtraSecurityGroupIDs, s.TargetGroups, s.PublicIP = pulumi.ToStringArray([]string{"sg-1"}), []ecs.TargetGroup{{ARN: groupARN}}, true
		s.Exec, s.PropagateTags, s.StartupGrace, s.Tags = true, ecs.PropagateService, 5*time.Minute, pulumi.StringMap{"team": pulumi.String("shop")}
		s.opts = append(s.opts, pulumi.IgnoreChanges([]string{"serviceRegistries", "serviceConnectConfiguration"}))
	})).AssertNoReplacements(t)

	_, err = stacktest.TryEdit(t, program(), program(takeOver))
	assert.ErrorContains(t, err, "already has the service api-")
	_, err = stacktest.TryEdit(t, busy, program(takeOver, func(s *setup) { s.ClusterARN = otherCluster }))
	assert.ErrorContains(t, err, "in another cluster")
	_, err = stacktest.TryEdit(t, rawService(func(a *awsecs.ServiceArgs) { a.LaunchType = pulumi.String("EC2") }), program(takeOver))
	assert.ErrorContains(t, err, "does not run on Fargate")
	_, err = stacktest.TryEdit(t, rawService(func(a *awsecs.ServiceArgs) {
		a.DeploymentController = awsecs.ServiceDeploymentControllerArgs{Type: pulumi.String("CODE_DEPLOY")}
	}), program(takeOver))
	assert.ErrorContains(t, err, "deployed by CODE_DEPLOY")
}

func TestTakingOverFromAnotherComponentIsCheckedToo(t *testing.T) {
	deployed := stacktest.Run(t, program(balanced))
	_, err := deployed.TryEdit(t, program(func(s *setup) { s.name, s.TakeOver = "web", deployed.Get(serviceType, "api").ID }))
	assert.ErrorContains(t, err, "would leave a target group that gets requests")
}

func TestManyKeysOfOneSecretKeepTheOldPolicyThroughARelease(t *testing.T) {
	reading := func(arn pulumi.String) edit {
		return func(s *setup) {
			secret := ecs.SecretsManager(output(arn))
			s.app.Secrets = map[string]ecs.Secret{}
			for i := range 40 {
				s.app.Secrets[fmt.Sprint("V", i)] = secret.Key(fmt.Sprint("key", i))
			}
		}
	}
	plan := stacktest.Edit(t, program(reading(secretARN)), program(reading(secretARN+"-XyZ789")))
	assert.Contains(t, steps(plan), "replace RolePolicy api-execution")
}

func TestOnlyAGivenRetentionDeletesLogs(t *testing.T) {
	keeping := func(days int) pulumi.RunFunc { return program(func(s *setup) { s.LogRetentionDays = days }) }
	for _, c := range []struct{ was, is, want int }{{ecs.KeepLogsForever, 0, 0}, {90, 0, 90}, {7, 0, 30}, {90, 30, 30}} {
		after := stacktest.Edit(t, keeping(c.was), keeping(c.is)).After
		assert.EqualValues(t, c.want, after.OfType("aws:cloudwatch/logGroup:LogGroup")[0].Input("retentionInDays"), "%+v", c)
	}
}

func TestALoadBalancerGetsOnlyAPortThatThePipelinesRevisionHas(t *testing.T) {
	pipeline := func(s *setup) { s.Releases = ecs.ReleasedByPipeline }
	running := func(ports string) stacktest.Option {
		return stacktest.Lookup("aws:ecs/getTaskDefinition:getTaskDefinition", func(resource.PropertyMap) (resource.PropertyMap, error) {
			return resource.PropertyMap{"containerDefinitions": resource.NewProperty(`[{"name": "app", "portMappings": [` + ports + `]}]`)}, nil
		})
	}
	deployed, moved := stacktest.Run(t, program(balanced, pipeline)), program(balanced, pipeline, func(s *setup) { s.app.Port = 8080 })

	_, err := deployed.TryEdit(t, moved, running(`{"containerPort": 80}`), stacktest.Preview())
	assert.ErrorContains(t, err, `has no port 8080 in a container "app"`)
	deployed.Edit(t, moved, running(`{"containerPort": 80}, {"containerPort": 8080}`))
}
