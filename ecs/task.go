package ecs

import (
	"cmp"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/scheduler"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const taskToken = "driftless:ecs:Task"

// Task is a Fargate task that runs to its end, on a schedule or when someone starts it. Pulumi
// itself never starts it. It is a peer for security groups, databases and services.
type Task struct {
	pulumi.ResourceState
	// Access holds the task's security group and makes it a peer. Its Ports is the Port of the only
	// container that has one.
	securitygroup.Access

	// RunTaskInput is the JSON that starts one run, for `aws ecs run-task --cli-input-json`. It
	// resolves once the roles and security group rules are in place.
	RunTaskInput pulumi.StringOutput

	// TaskDefinition is the revision that the arguments describe.
	TaskDefinition *awsecs.TaskDefinition
	// LogGroup holds the containers' output. It is nil if LogGroupName is set.
	LogGroup *cloudwatch.LogGroup
	// ExecutionRole is what ECS starts the task with. It is nil if ExecutionRoleARN is set.
	ExecutionRole *iam.Role
	// TaskRole is what the containers run as. It is nil if TaskRoleARN is set.
	TaskRole *iam.Role
	// Schedule is the raw schedule. It is nil if the arguments have none.
	Schedule *scheduler.Schedule
	// ScheduleRole is what the schedule starts the task with. It is nil without one. It may run only
	// this task's revisions in this cluster, pass the task's two roles to ECS, and write to the dead-letter queue.
	ScheduleRole *iam.Role

	base     *component.Base
	workload *workload
}

// NewTask makes a task definition with all that it needs to run and, with a Schedule, what runs it.
func NewTask(ctx *pulumi.Context, name string, args *TaskArgs, opts ...pulumi.ResourceOption) (*Task, error) {
	if args == nil {
		args = &TaskArgs{}
	}
	t, p := &Task{}, check.New("ECS task", name)
	p.EmptyOutputs = engine.HandWrittenMocks(ctx)
	c, when := newWorkloadConfig(p, args.shared(), false), newSchedule(p, args)
	if args.Capacity != OnDemand && args.Capacity != Spot {
		p.Addf("Capacity", "a run is one task, which cannot be split; give ecs.OnDemand or ecs.Spot")
	}

	var err error
	if t.base, err = component.New(ctx, p, taskToken, name, opts); err != nil {
		return nil, err
	}
	d, err := state.Load(t.base.Run, loadDeployed)
	if err != nil {
		return nil, err
	}
	if err := t.base.Register(t, &t.ResourceState); err != nil {
		return nil, err
	}
	if err := t.addWorkload(&c, d); err != nil {
		return nil, err
	}
	if err := t.addSchedule(when); err != nil {
		return nil, err
	}
	outputs := t.workload.outputs()
	outputs["family"] = t.TaskDefinition.Family
	if w := t.workload; t.Schedule == nil {
		// No raw resource says where the task runs, and stacktest needs to know.
		outputs["networkConfiguration"] = pulumi.Map{"subnets": w.subnets, "securityGroups": w.groupIDs(), "assignPublicIp": pulumi.Bool(w.publicIP)}
	}
	t.base.Finish(outputs)
	return t, t.base.LockIfProtected()
}

func (t *Task) addWorkload(c *workloadConfig, d *deployed) error {
	if server := c.task.server(); server != nil {
		t.Ports = traffic.TCP(server.port)
	}
	w, err := newWorkload(t.base, c, d, groupOptions{role: "task"})
	if err != nil {
		return err
	}
	if err := w.addDefinition(nil); err != nil {
		return err
	}
	t.workload, t.Group, t.LogGroup, t.TaskDefinition = w, w.group, w.logGroup, w.definition
	t.ExecutionRole, t.TaskRole = w.executionRole.own, w.taskRole.own
	t.RunTaskInput = late.NewGate(t.base.Run, w.prerequisites...).After(w.runTaskInput())
	return nil
}

// propagateFromDefinition gives each run the task's Tags.
const propagateFromDefinition = string(PropagateTaskDefinition)

// runTaskInput returns the parameters of ECS's RunTask.
func (w *workload) runTaskInput() pulumi.StringOutput {
	return pulumi.All(w.cluster, w.definition.Arn, w.subnets, w.groupIDs()).ApplyT(func(values []any) (string, error) {
		publicIP := "DISABLED"
		if w.publicIP {
			publicIP = "ENABLED"
		}
		input := map[string]any{
			"cluster": values[0], "taskDefinition": values[1],
			"networkConfiguration": map[string]any{"awsvpcConfiguration": map[string]any{"subnets": values[2], "securityGroups": values[3], "assignPublicIp": publicIP}},
			"enableECSManagedTags": true, "enableExecuteCommand": w.exec, "propagateTags": propagateFromDefinition,
		}
		if w.capacity == Spot {
			input["capacityProviderStrategy"] = []any{map[string]any{"capacityProvider": fargateSpot, "weight": 1}}
		} else {
			input["launchType"] = fargate
		}
		return marshal(input)
	}).(pulumi.StringOutput)
}

// AllowFrom lets peer reach the task, on its own port unless others are given.
func (t *Task) AllowFrom(peer securitygroup.Peer, ports ...traffic.Ports) error {
	return cmp.Or(t, new(Task)).Access.AllowFrom(peer, ports...)
}

// AllowTo lets the task reach peer. The ports may be left out for a database or service.
func (t *Task) AllowTo(peer securitygroup.Peer, ports ...traffic.Ports) error {
	return cmp.Or(t, new(Task)).Access.AllowTo(peer, ports...)
}
