package ecs

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logs"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/securitygroup"
)

// workload is all that tasks need, whatever starts them: a log group, roles, a task definition and
// a security group.
type workload struct {
	*workloadConfig
	base     *component.Base
	deployed *deployed
	// self finds the component's resources in the state. It is nil if the stack has no workloads.
	self late.Value[state.Self]

	// versions waits for the secrets. It is nil if the containers name none.
	versions late.Value[versions]

	executionRole, taskRole role
	// logGroup is nil if the program names one, which logName and logARN then stand for.
	logGroup        *cloudwatch.LogGroup
	logName, logARN pulumi.StringInput
	// anchor is a child that lasts as long as the component, and that nearly every part follows.
	anchor pulumi.Resource
	// family is that of the task definitions.
	family     pulumi.StringInput
	definition *awsecs.TaskDefinition
	group      *securitygroup.Group
	// prerequisites is what must exist before a task starts, and is no input of what starts it.
	prerequisites []pulumi.Resource
}

// role is a role of the component's own, or else one that the program gives.
type role struct {
	own       *iam.Role
	name, arn pulumi.StringInput
}

// newWorkload makes all of a workload but its definition, which [workload.addDefinition] adds.
func newWorkload(b *component.Base, c *workloadConfig, d *deployed, group groupOptions) (w *workload, err error) {
	w = &workload{workloadConfig: c, base: b, deployed: d}
	if w.executionRole, err = w.newRole(b.Child("execution"), tasksPrincipal, c.executionRoleARN); err != nil {
		return nil, err
	}
	if w.taskRole, err = w.newRole(b.Child("task"), tasksPrincipal, c.taskRoleARN); err != nil {
		return nil, err
	}
	if len(d.components) > 0 {
		w.self = late.Go(b.Ctx, w.findSelf)
	}
	if len(c.task.secrets()) > 0 {
		w.versions = late.Go(b.Ctx, w.findVersions)
	}
	if err := w.addGroup(group); err != nil {
		return nil, err
	}
	if err := w.addLogGroup(); err != nil {
		return nil, err
	}
	return w, w.addPolicies()
}

// findSelf goes by a role of the component's own where its aliases do not tell.
func (w *workload) findSelf() (state.Self, error) {
	part, own := "execution", w.executionRole.own
	if own == nil {
		part, own = "task", w.taskRole.own
	}
	self, err := w.base.Self()
	if err != nil || own == nil || state.Component(self, w.deployed.components).Exists() {
		return self, err
	}
	name, err := late.Await(own.Name)
	stored := state.Find(w.deployed.roles, func(r storedRole) bool { return name.Known && r.Name == name.Text })
	return self.Through(stored.URN, part), err
}

func (w *workload) addLogGroup() (err error) {
	if w.givenLogGroup != nil {
		// Other workloads may log there too, so the family follows the security group instead.
		w.anchor, w.family = w.group.SecurityGroup, component.Map(w.group.SecurityGroup.Name, family)
		w.logName = w.givenLogGroup
		w.logARN = render([]pulumi.StringInput{w.cluster, w.logName}, func(v values) (string, error) {
			return locate(v.of(w.cluster)).arn("logs", "log-group:"+v.of(w.logName)), nil
		})
		return nil
	}
	prefix := logGroupPrefix(w.base.Name, w.base.Ctx.Stack())
	child := w.base.Child()
	retention, keepRetention := logs.Retention(w.base, child, w.retentionDays)
	args := &cloudwatch.LogGroupArgs{
		NamePrefix:      pulumi.String(prefix),
		RetentionInDays: retention,
		KmsKeyId:        component.Ptr(w.logKey),
		// The logs of a workload that is gone expire like any others.
		SkipDestroy: pulumi.Bool(!w.disposable),
		Tags:        component.Tags(w.tags),
	}
	if d := w.deployed; w.self != nil {
		// A group that was deleted in AWS comes back under its name, which running revisions log to.
		args.Name = late.Output[pulumi.StringPtrOutput](w.self, func(self state.Self) *string { return nonEmpty(d.lostLogGroup(self)) })
		args.NamePrefix = late.Output[pulumi.StringPtrOutput](w.self, func(self state.Self) *string {
			if d.lostLogGroup(self) != "" {
				return nil
			}
			return &prefix
		})
	}
	if w.logGroup, err = component.Make(child, cloudwatch.NewLogGroup, args, keepName, keepRetention, unsent.Refuse(w.base)); err != nil {
		return err
	}
	w.anchor, w.family = w.logGroup, component.Map(w.logGroup.Name, family)
	w.logName, w.logARN = w.logGroup.Name, w.logGroup.Arn
	return nil
}

// outputs returns what a component records of its workload.
func (w *workload) outputs() pulumi.Map {
	if w.logGroup == nil {
		return pulumi.Map{}
	}
	return pulumi.Map{"logGroupName": w.logName}
}

// part is Base.Part.
func (w *workload) part(parts ...string) component.Child { return w.base.Part(w.anchor, parts...) }

func nonEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
