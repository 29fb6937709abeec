package ecs_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

const (
	scheduleType = "aws:scheduler/schedule:Schedule"
	deadLetters  = pulumi.String("arn:aws:sqs" + here + "failed")
)

func taskArgs(c ecs.Container) *ecs.TaskArgs {
	c.Image = nginx
	return &ecs.TaskArgs{ClusterARN: clusterARN, VpcID: vpcID, SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}), Containers: map[string]ecs.Container{"app": c}}
}

func nightly(name string, edit func(*ecs.TaskArgs), opts ...pulumi.ResourceOption) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		args := taskArgs(ecs.Container{})
		if args.Schedule = "cron(0 3 * * ? *)"; edit != nil {
			edit(args)
		}
		_, err := ecs.NewTask(ctx, name, args, opts...)
		return err
	}
}

func TestTheStoredFormatOfATask(t *testing.T) {
	stacktest.Snapshot(t, "testdata/task.snapshot", nightly("report", func(a *ecs.TaskArgs) { a.DeadLetterQueueARN = deadLetters }), stacktest.Exact())
}

func TestAScheduleMayStartOnlyItsOwnTask(t *testing.T) {
	stack := stacktest.Run(t, nightly("report", func(a *ecs.TaskArgs) { a.DeadLetterQueueARN = deadLetters }))
	definition, schedule := stack.Get(definitionType, "report"), stack.Get(scheduleType, "report")
	assert.JSONEq(t, fmt.Sprintf(`{"Version":"2012-10-17","Statement":[
		{"Effect":"Allow","Action":["ecs:RunTask"],"Resource":["%s:*"],"Condition":{"ArnEquals":{"ecs:cluster":[%q]}}},
		{"Effect":"Allow","Action":["ecs:TagResource"],"Resource":["arn:aws:ecs%stask/main/*"],"Condition":{"StringEquals":{"ecs:CreateAction":["RunTask"]}}},
		{"Effect":"Allow","Action":["iam:PassRole"],"Resource":[%q,%q],"Condition":{"StringEquals":{"iam:PassedToService":["ecs-tasks.amazonaws.com"]}}},
		{"Effect":"Allow","Action":["sqs:SendMessage"],"Resource":[%q]}]}`,
		definition.Output("arnWithoutRevision"), clusterARN, here, definition.Input("executionRoleArn"), definition.Input("taskRoleArn"), deadLetters,
	), stack.Get(policyType, "report-schedule").Input("policy").(string))
	assert.Contains(t, stack.Get(roleType, "report-schedule").Input("assumeRolePolicy"), `"scheduler.amazonaws.com"},"Condition":{"StringEquals":{"aws:SourceAccount":"123456789012"`)

	assert.Equal(t, definition.Output("arn"), schedule.Input("target.ecsParameters.taskDefinitionArn"))
	assert.Equal(t, map[string]any{"maximumRetryAttempts": 3.0, "maximumEventAgeInSeconds": 3600.0}, schedule.Input("target.retryPolicy"))
	assert.Subset(t, schedule.DependsOn, []string{stack.Get(policyType, "report-schedule").URN, stack.Get(policyType, "report-execution").URN})
}

func TestWhatEachEditOfATaskDoes(t *testing.T) {
	const update = "update Schedule report"
	for name, c := range map[string]struct {
		edit func(*ecs.TaskArgs)
		want []string
	}{
		"spelling": {func(a *ecs.TaskArgs) { a.Schedule, a.TimeZone, a.Retries = " CRON(0  3 * * ? *)", "UTC", 3 }, nil},
		"time":     {func(a *ecs.TaskArgs) { a.Schedule, a.TimeZone = "rate(1 day)", "Asia/Tokyo" }, []string{update}},
		"retries":  {func(a *ecs.TaskArgs) { a.Retries, a.RetryFor = ecs.NoRetries, time.Minute }, []string{update}},
		"paused":   {func(a *ecs.TaskArgs) { a.Paused = true }, []string{update}},
		"spot":     {func(a *ecs.TaskArgs) { a.Capacity = ecs.Spot }, []string{update}},
		"arm":      {func(a *ecs.TaskArgs) { a.Architecture = ecs.ARM64 }, []string{"replace TaskDefinition report", update}},
		"cluster":  {func(a *ecs.TaskArgs) { a.ClusterARN = otherCluster }, []string{"replace RolePolicy report-schedule", update}},
		"no schedule": {func(a *ecs.TaskArgs) { a.Schedule = "" }, []string{
			"delete Schedule report", "delete RolePolicy report-schedule", "delete Role report-schedule",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			plan := stacktest.Edit(t, nightly("report", nil, pulumi.Protect(true)), nightly("report", c.edit, pulumi.Protect(true)))
			assert.ElementsMatch(t, c.want, steps(plan))
			plan.AssertDeployable(t)
			plan.AssertNoDataLoss(t)
		})
	}
	stacktest.Edit(t, nightly("report", nil), nightly("digest", nil, naming.Formerly("report"))).AssertNoReplacements(t)
}

func TestATaskWithNoScheduleSaysHowToRunIt(t *testing.T) {
	var task *ecs.Task
	stack := stacktest.Run(t, func(ctx *pulumi.Context) (err error) {
		task, err = ecs.NewTask(ctx, "migrate", taskArgs(ecs.Container{}))
		return err
	})
	assert.Empty(t, stack.OfType(scheduleType))
	assert.JSONEq(t, fmt.Sprintf(`{"cluster":%q,"taskDefinition":%q,"launchType":"FARGATE",
		"networkConfiguration":{"awsvpcConfiguration":{"subnets":["subnet-a"],"securityGroups":[%q],"assignPublicIp":"DISABLED"}},
		"enableECSManagedTags":true,"enableExecuteCommand":false,"propagateTags":"TASK_DEFINITION"}`,
		clusterARN, stack.Get(definitionType, "migrate").Output("arn"), stacktest.Await[string](t, task.Group.ID),
	), stacktest.Await[string](t, task.RunTaskInput))
}

func TestBadTasks(t *testing.T) {
	for want, bad := range map[string]func(*ecs.TaskArgs){
		`Schedule: AWS would refuse "cron(0 3 * * *)"`: func(a *ecs.TaskArgs) { a.Schedule = "cron(0 3 * * *)" },
		`TimeZone: "Local" is not`:                     func(a *ecs.TaskArgs) { a.TimeZone = "Local" },
		"Capacity: a run is one task":                  func(a *ecs.TaskArgs) { a.Capacity = ecs.Mix(1, 50) },
		"Retries: 186 is out of range":                 func(a *ecs.TaskArgs) { a.Retries = 186 },
		"RetryFor: 30s is not":                         func(a *ecs.TaskArgs) { a.RetryFor = 30 * time.Second },
		"cannot use a FIFO one":                        func(a *ecs.TaskArgs) { a.DeadLetterQueueARN = deadLetters + ".fifo" },
		"Schedule: is not set, and TimeZone":           func(a *ecs.TaskArgs) { a.Schedule, a.Paused = "", true },
		`ECS task "report" has 4 problems`:             func(a *ecs.TaskArgs) { *a = ecs.TaskArgs{} },
	} {
		stack, err := stacktest.Try(t, nightly("report", bad))
		assert.ErrorContains(t, err, want)
		assert.Empty(t, stack.OfType("driftless:ecs:Task"), want)
	}
	task, err := ecs.NewTask(nil, "report", nil)
	assert.ErrorContains(t, errors.Join(err, task.AllowTo(traffic.Anywhere, traffic.HTTP)), "AllowTo: the group is nil")
}

func TestATaskHasEveryArgumentOfAServiceThatCanApply(t *testing.T) {
	var missing []string
	for field := range reflect.TypeFor[ecs.ServiceArgs]().Fields() {
		if same, ok := reflect.TypeFor[ecs.TaskArgs]().FieldByName(field.Name); !ok || same.Type != field.Type {
			missing = append(missing, field.Name)
		}
	}
	assert.ElementsMatch(t, []string{"Scale", "Releases", "LoadBalancer", "TargetGroups", "StartupGrace", "Discovery", "PropagateTags", "TakeOver"}, missing)
}
