package ecs

import (
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/traffic"
)

// TaskArgs describes a Fargate task that runs to its end. A field that [ServiceArgs] has too means the same there.
type TaskArgs struct {
	// ClusterARN is the cluster's ARN, not its name. Required.
	ClusterARN pulumi.StringInput
	// VpcID is the VPC of the subnets. Required.
	VpcID pulumi.StringInput
	// SubnetIDs lists the 1 to 16 subnets that the task may run in. Required.
	SubnetIDs pulumi.StringArrayInput
	// Containers holds its 1 to 10 containers, by name. Required. A run ends when an essential one does.
	Containers map[string]Container

	// Schedule is when EventBridge Scheduler starts a run: "cron(0 3 * * ? *)", "rate(15 minutes)" or
	// "at(2030-01-31T09:00:00)". Default: never; see [Task.RunTaskInput].
	Schedule string
	// TimeZone is the IANA time zone of Schedule. Default: "UTC".
	TimeZone string
	// Paused keeps the schedule from starting runs. Default: false.
	Paused bool
	// Retries is how often the schedule tries again when ECS refuses to start a run, up to 185, or
	// [NoRetries]. A run that starts and then fails is not repeated. Default: 3.
	Retries int
	// RetryFor is how long after its time a run may still start, from 1 minute to 24 hours. Default: 1 hour.
	RetryFor time.Duration
	// DeadLetterQueueARN is a standard SQS queue that gets a message for each run that could not be
	// started. One under your own KMS key needs a grant for [Task.ScheduleRole]. Default: none.
	DeadLetterQueueARN pulumi.StringInput

	// CPU is the task's share of CPU, at 1024 to a vCPU. Default: the smallest that fits.
	CPU int
	// Memory is the task's memory in MiB. Default: the smallest that fits.
	Memory int
	// Architecture is the processor that the images are built for. Default: [AMD64].
	Architecture Architecture
	// StorageGiB is the scratch disk, from 20 to 200. Default: 20.
	StorageGiB int
	// Volumes holds what containers can mount, by name. Default: none.
	Volumes map[string]Volume
	// Capacity is [OnDemand] or [Spot]. A run is one task, so it cannot be a [Mix] of both. Default: OnDemand.
	Capacity Capacity

	// PublicIP gives the task a public address. It opens no port. Default: false.
	PublicIP bool
	// HTTPSTo lists where it may connect on port 443. Default, if nil: traffic.Anywhere.
	HTTPSTo []traffic.Addresses
	// ExtraSecurityGroupIDs lists up to 4 groups that it joins besides its own. Default: none.
	ExtraSecurityGroupIDs pulumi.StringArrayInput

	// Permissions lists what the containers may do in AWS. Default: nothing.
	Permissions []Statement
	// TaskRoleARN is a role for the containers that was made elsewhere. Default: a role of the task's own.
	TaskRoleARN pulumi.StringInput
	// ExecutionRoleARN is a role made elsewhere that ECS starts the task with. Default: a role of the task's own.
	ExecutionRoleARN pulumi.StringInput
	// PermissionsBoundaryARN is the boundary of the roles that the task makes. Default: none.
	PermissionsBoundaryARN pulumi.StringInput
	// Exec turns on ECS Exec. Default: false.
	Exec bool

	// LogGroupName is a log group made elsewhere for the containers' output. Default: a group of the task's own.
	LogGroupName pulumi.StringInput
	// LogRetentionDays is one of the periods that CloudWatch offers, or [KeepLogsForever].
	// Default: 30, or what a deployed log group has if that is longer.
	LogRetentionDays int
	// LogKMSKeyARN is the key that encrypts the logs. Default: CloudWatch's own.
	LogKMSKeyARN pulumi.StringInput

	// Disposable deletes the log group with the task, and deregisters each revision that is no longer
	// the latest. Default: false, so both stay.
	Disposable bool
	// Tags go on every child that takes them, and on each run. Default: none.
	Tags pulumi.StringMap
}

// NoRetries is the [TaskArgs.Retries] under which a schedule tries only once.
const NoRetries = -1

// shared returns the fields that a service has too.
func (a *TaskArgs) shared() *ServiceArgs {
	return &ServiceArgs{
		ClusterARN: a.ClusterARN, VpcID: a.VpcID, SubnetIDs: a.SubnetIDs, Containers: a.Containers,
		CPU: a.CPU, Memory: a.Memory, Architecture: a.Architecture, StorageGiB: a.StorageGiB, Volumes: a.Volumes, Capacity: a.Capacity,
		PublicIP: a.PublicIP, HTTPSTo: a.HTTPSTo, ExtraSecurityGroupIDs: a.ExtraSecurityGroupIDs,
		Permissions: a.Permissions, TaskRoleARN: a.TaskRoleARN, ExecutionRoleARN: a.ExecutionRoleARN, PermissionsBoundaryARN: a.PermissionsBoundaryARN, Exec: a.Exec,
		LogGroupName: a.LogGroupName, LogRetentionDays: a.LogRetentionDays, LogKMSKeyARN: a.LogKMSKeyARN,
		Disposable: a.Disposable, Tags: a.Tags,
	}
}
