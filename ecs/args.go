package ecs

import (
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/traffic"
)

// ServiceArgs describes a Fargate service.
type ServiceArgs struct {
	// ClusterARN is the cluster's ARN, not its name. Required. A deployed service cannot move to
	// another. The cluster needs the Fargate capacity providers, which [NewCluster] adds.
	ClusterARN pulumi.StringInput
	// VpcID is the VPC of the subnets. Required.
	VpcID pulumi.StringInput
	// SubnetIDs lists the 1 to 16 subnets that tasks run in. Required.
	SubnetIDs pulumi.StringArrayInput
	// Containers holds the 1 to 10 containers of each task, by name. Required.
	Containers map[string]Container

	// CPU is each task's share of CPU, at 1024 to a vCPU. Default: the smallest that Fargate offers
	// with Memory and that fits the containers.
	CPU int
	// Memory is each task's memory in MiB. Default: the smallest that Fargate offers with CPU and
	// that fits the containers. If only some containers have a size, the others are left 512 MiB
	// and 256 of CPU. Removing a CPU and Memory that left them less deploys nothing by itself: the
	// larger size comes with the next revision.
	Memory int
	// Architecture is the processor that the images are built for. Default: [AMD64].
	Architecture Architecture
	// StorageGiB is each task's scratch disk, from 20 to 200. Default: 20.
	StorageGiB int
	// Volumes holds what containers can mount, by name. Default: none.
	Volumes map[string]Volume

	// Scale says who owns the number of tasks: [Fixed] or [Autoscale]. Default: Fixed(1).
	Scale Scale
	// Capacity is [OnDemand], [Spot] or a [Mix]. Default: OnDemand.
	Capacity Capacity
	// Releases says who decides which revision runs. Default: [ReleasedByPulumi].
	Releases Releases

	// LoadBalancer routes requests from a listener to the tasks. Default: none.
	LoadBalancer *LoadBalancer
	// TargetGroups lists target groups made elsewhere that the tasks join. Default: none.
	TargetGroups []TargetGroup
	// StartupGrace is how long ECS ignores a new task's failed load-balancer health checks.
	// Default: 1 minute with a load balancer or target group.
	StartupGrace time.Duration

	// Discovery gives the service a name by which other services and tasks reach it. Default: none.
	Discovery *Discovery

	// PublicIP gives each task a public address, which a subnet with no NAT gateway or endpoints
	// needs for pulling images. It opens no port. Default: false.
	PublicIP bool
	// HTTPSTo lists where tasks may connect on port 443, as they must for images, logs and secrets.
	// AllowTo opens anything else. Default, if nil: traffic.Anywhere. An empty list allows nothing.
	HTTPSTo []traffic.Addresses
	// ExtraSecurityGroupIDs lists up to 4 groups that tasks join besides the service's own. Default: none.
	ExtraSecurityGroupIDs pulumi.StringArrayInput

	// Permissions lists what the containers may do in AWS. Default: nothing.
	//
	// A changed policy is made beside the old one, which goes once the deployment has succeeded, so a
	// rollback keeps its permissions. Above 32 secrets, actions and ARNs two might not fit IAM's 10,240
	// characters, and it is edited in place; the keys of one secret count once. Each failed deployment
	// leaves its copy until one succeeds. If they reach the limit, delete those "driftless-" policies in IAM.
	Permissions []Statement
	// TaskRoleARN is a role for the containers that was made elsewhere. Permissions are added to
	// it as an inline policy. Setting it deletes the service's own role, so with a pipeline first deploy
	// a revision that has the other. Default: a role of the service's own.
	TaskRoleARN pulumi.StringInput
	// ExecutionRoleARN is a role made elsewhere that ECS starts tasks with. What the containers'
	// images, logs and secrets need is added to it as an inline policy. Default: a role of the service's own.
	ExecutionRoleARN pulumi.StringInput
	// PermissionsBoundaryARN is the boundary of the roles that the service makes. Default: none.
	PermissionsBoundaryARN pulumi.StringInput
	// Exec turns on ECS Exec, which lets people with the IAM permission open a shell in a
	// container. Default: false.
	Exec bool

	// LogGroupName is a log group made elsewhere for the containers' output. Its retention and key
	// stay as they are. Default: a group of the service's own.
	LogGroupName pulumi.StringInput
	// LogRetentionDays is one of the periods that CloudWatch offers, or [KeepLogsForever].
	// Default: 30, or what a deployed log group has if that is longer.
	LogRetentionDays int
	// LogKMSKeyARN is the key that encrypts the logs. Default: CloudWatch's own.
	LogKMSKeyARN pulumi.StringInput

	// Disposable is for development stacks. It deletes the log group with the service, and
	// deregisters each revision that is no longer the latest, unless a pipeline releases it.
	// Revisions from before it was set stay, as does the log group of Container Insights.
	// Default: false, so both stay.
	Disposable bool

	// PropagateTags says whose tags new tasks get. An edit is one deployment. Default: [PropagateNone].
	PropagateTags Propagation
	// Tags go on every child that takes them, but for the scaling target. Default: none.
	Tags pulumi.StringMap
	// TakeOver is the ARN of a live Fargate service to bring under this component, whether a raw
	// resource of this stack or a person made it. The service keeps its name and is updated in
	// place. Arguments that would replace it or cut it off stop the preview. Remove it once
	// deployed. Default: make a new service.
	//
	// If the service's groups, roles or log group have left the program, as the children of a removed
	// component do, the preview stops and gives the command that leaves them in AWS. Until the next
	// update the stack holds a read-only copy of the service as it was found, which a refresh reports
	// as changed.
	TakeOver string
}

// KeepLogsForever is the [ServiceArgs.LogRetentionDays] under which logs never expire.
const KeepLogsForever = check.KeepLogsForever

// Architecture is a processor architecture. Docker's and uname's spellings work too.
type Architecture string

// The architectures that Fargate offers.
const (
	AMD64 Architecture = "X86_64"
	ARM64 Architecture = "ARM64"
)

// Propagation is the source of a task's tags.
type Propagation string

// The sources of a task's tags.
const (
	PropagateNone           Propagation = "NONE"
	PropagateService        Propagation = "SERVICE"
	PropagateTaskDefinition Propagation = "TASK_DEFINITION"
)

// Releases is the owner of the revision that a service runs.
type Releases string

const (
	// ReleasedByPulumi runs the revision that the arguments describe.
	ReleasedByPulumi Releases = "pulumi"
	// ReleasedByPipeline runs that revision at first, and then whichever an outside pipeline
	// releases. An edit to the containers registers a revision in TaskDefinition.Family for the
	// pipeline to build on, and does not release it.
	ReleasedByPipeline Releases = "pipeline"
)
