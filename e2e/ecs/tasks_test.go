package ecs_test

import (
	"encoding/json"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/naming"
)

// task makes a task with one container, and exports how to run it.
func (w *world) task(ctx *pulumi.Context, name string, app ecs.Container, edit func(*ecs.TaskArgs), opts ...pulumi.ResourceOption) error {
	args := &ecs.TaskArgs{
		ClusterARN: pulumi.String(w.cluster), VpcID: pulumi.String(w.vpc), SubnetIDs: pulumi.StringArray{pulumi.String(w.subnet)},
		Containers: map[string]ecs.Container{"app": app},
	}
	if edit != nil {
		edit(args)
	}
	task, err := ecs.NewTask(ctx, name, args, opts...)
	if err == nil {
		ctx.Export("run", task.RunTaskInput)
	}
	return err
}

// runTask does what `aws ecs run-task --cli-input-json` does, and returns the revision that started.
func (w *world) runTask() string {
	var input proxy.Params
	require.NoError(w.t, json.Unmarshal([]byte(w.Output("run")), &input))
	return w.AWS("ecs", "RunTask", input).Text("tasks.0.taskDefinitionArn")
}

func TestAScheduledTaskThroughItsLife(t *testing.T) {
	w := newWorld(t)
	report := func(name, image string, edit func(*ecs.TaskArgs), opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			return w.task(ctx, name, ecs.Container{Image: pulumi.String(image)}, func(a *ecs.TaskArgs) {
				if a.Schedule, a.Disposable = "cron(0 3 * * ? *)", true; edit != nil {
					edit(a)
				}
			}, opts...)
		}
	}
	first := w.Up(report("report", "report:1", nil), unchecked)
	assert.Empty(t, first.Calls.Named("RunTask"))
	assert.Contains(t, first.Writes()[len(first.Writes())-1].Action, "POST /schedules/report-", "the schedule comes last")
	w.runTask()
	w.Rounds(3)

	everything := func(a *ecs.TaskArgs) {
		a.Schedule, a.TimeZone, a.Paused, a.Retries, a.Capacity, a.Exec = "rate(2 hours)", "Asia/Tokyo", true, ecs.NoRetries, ecs.Spot, true
		a.DeadLetterQueueARN, a.PublicIP = pulumi.String("arn:aws:sqs:us-east-1:"+w.Account()+":failed"), true
	}
	edited := w.Up(report("report", "report:2", everything)).Writes()
	for _, call := range edited {
		if call.Service == "scheduler" {
			assert.Equal(t, []string{"0", "DISABLED"}, []string{call.Param("Target.RetryPolicy.MaximumRetryAttempts"), call.Param("State")})
			assert.Regexp(t, `:2$`, call.Param("Target.EcsParameters.TaskDefinitionArn"))
		}
	}
	assert.ElementsMatch(t, []string{"DeregisterTaskDefinition", "DeleteRolePolicy"}, edited[len(edited)-2:].Actions(), "the old ones go once the schedule has moved on")

	renamed := w.Up(report("digest", "report:2", nil, naming.Formerly("report")))
	assert.Empty(t, renamed.Writes().Named("CreateRole", "CreateLogGroup", "CreateSecurityGroup"))

	w.Destroy()
	assert.Empty(t, w.AWS("logs", "DescribeLogGroups", nil).JSON["logGroups"])
	for _, revision := range append(first.Writes(), append(edited, renamed.Writes()...)...).Named("RegisterTaskDefinition") {
		arn := revision.Response.Text("taskDefinition.taskDefinitionArn")
		assert.NotContains(t, w.AWS("ecs", "ListTaskDefinitions", proxy.Params{"status": "ACTIVE"}).String(), arn)
	}
}

// The steps are those of "Database migrations" in docs/tasks.md.
func TestAMigrationRunsBeforeTheRelease(t *testing.T) {
	w := newWorld(t)
	images := func(migration, service string) pulumi.RunFunc {
		return w.program(image(service), func(s *setup) {
			s.err = w.task(s.ctx, "migrate", ecs.Container{Image: pulumi.String(migration), Command: pulumi.ToStringArray([]string{"migrate"})}, nil)
		})
	}
	w.Up(images("shop:1", "shop:1"), unchecked)
	running := w.live("taskDefinition")

	registered := w.Up(images("shop:2", "shop:1"), unchecked).WantWrites("RegisterTaskDefinition").Writes()[0]
	assert.Equal(t, registered.Response.Text("taskDefinition.taskDefinitionArn"), w.runTask())
	assert.Equal(t, "shop:2", registered.Param("containerDefinitions.0.image"))
	assert.Equal(t, running, w.live("taskDefinition"))

	w.Up(images("shop:2", "shop:2")).WantChanges(harness.Counts{Replace: 1, Update: 1}).WantWrites("RegisterTaskDefinition", "UpdateService")
}
