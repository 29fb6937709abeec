// Package ecs makes Fargate services that update in place and leave autoscaling alone, and tasks
// that run to their end.
//
// A service owns its task definition, log group, roles and security group. It allows nothing in,
// only HTTPS out, and no AWS call that its arguments do not name. An update waits until ECS has
// finished the deployment, and fails if ECS rolled it back.
package ecs

import (
	"cmp"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/appautoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/servicediscovery"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/engine"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const serviceToken = "driftless:ecs:Service"

// Service is a Fargate service. It is a peer for security groups and databases.
type Service struct {
	pulumi.ResourceState
	// Access holds the service's security group and makes it a peer. Its Ports is
	// the load-balanced container's Port, or else that of the only container that has one.
	securitygroup.Access

	// ARN and Name resolve once the release is running.
	ARN, Name pulumi.StringOutput

	// Service is the raw service.
	Service *awsecs.Service
	// TaskDefinition is the revision that the arguments describe.
	TaskDefinition *awsecs.TaskDefinition
	// LogGroup holds the containers' output. It stays in AWS when the service goes, unless that is
	// Disposable. It is nil if LogGroupName is set. If it is deleted in the console, refresh and up
	// make it again under its name, with no deployment.
	LogGroup *cloudwatch.LogGroup
	// ExecutionRole is what ECS starts tasks with. It is nil if ExecutionRoleARN is set. It may use the
	// log group, and the ECR repositories, secrets and keys that containers name. A repository with a
	// "/" in its name may be a pull-through cache, so it may also create that one and import into it.
	// Only ECS, acting for your account, can assume this role or TaskRole.
	ExecutionRole *iam.Role
	// TaskRole is what the containers run as. It is nil if TaskRoleARN is set.
	TaskRole *iam.Role
	// TargetGroup and ListenerRule are nil without a LoadBalancer. With Via, ListenerRule is the rule
	// of the host and the path that sort first.
	TargetGroup  *lb.TargetGroup
	ListenerRule *lb.ListenerRule
	// ScalingTarget is nil without Autoscale. Raw scheduled actions can be added to it. Once the last
	// of those is removed, the next refresh and up set Autoscale's bounds again.
	ScalingTarget *appautoscaling.Target
	// ScalingPolicies holds a policy for each target, under "cpu", "memory", "requests", "queue" or
	// NAMESPACE/NAME. The one that starts a queue's first task is under "first-task".
	ScalingPolicies map[string]*appautoscaling.Policy
	// Registry is the Cloud Map service that lists the tasks in DNS. It is nil without that kind of Discovery.
	Registry *servicediscovery.Service

	base      *component.Base
	workload  *workload
	deployed  *deployed
	discovery *discovery
	// outputs is what the component records in the state.
	outputs pulumi.Map
	// released resolves once the service runs what it was given, to the digest of its settings.
	released late.Value[string]
}

// NewService makes a Fargate service. Its names in AWS are generated, so that two stacks can share an
// account, and survive a rename; the family is like "api-prod-3f9a1c22".
//
// pulumi.Protect guards the service, log group, roles and security group, and blocks no deployment.
// pulumi.Transforms reaches inputs that have no argument, such as deployment alarms.
func NewService(ctx *pulumi.Context, name string, args *ServiceArgs, opts ...pulumi.ResourceOption) (*Service, error) {
	if args == nil {
		args = &ServiceArgs{}
	}
	s, p := &Service{}, check.New("ECS service", name)
	p.EmptyOutputs = engine.HandWrittenMocks(ctx)
	c := newConfig(p, args)

	var err error
	if s.base, err = component.New(ctx, p, serviceToken, name, opts); err != nil {
		return nil, err
	}
	if s.deployed, err = state.Load(s.base.Run, loadDeployed); err != nil {
		return nil, err
	}
	s.discovery = c.discovery
	s.claimPriority(c.route)
	s.claimNames(c.discovery)
	if err := s.base.Register(s, &s.ResourceState); err != nil {
		return nil, err
	}
	for _, add := range []func(*config) error{s.addWorkload, s.addTargetGroup, s.addRegistry, s.addService, s.addRoute, s.addScaling} {
		if err := add(c); err != nil {
			return nil, err
		}
	}
	s.base.Finish(s.outputs)
	return s, s.base.LockIfProtected()
}

func (s *Service) addWorkload(c *config) (err error) {
	var balancer *securitygroup.Group
	if c.route != nil {
		balancer, s.Ports = c.route.group, traffic.TCP(c.route.port)
	} else if server := c.task.server(); server != nil {
		s.Ports = traffic.TCP(server.port)
	}
	w, err := newWorkload(s.base, &c.workloadConfig, s.deployed, groupOptions{"service", c.takeOver != "", balancer, s.Ports})
	if err != nil {
		return err
	}
	s.workload = w
	if err := w.addDefinition(s.checkDiscovery(c)); err != nil {
		return err
	}
	s.Group, s.LogGroup, s.TaskDefinition = w.group, w.logGroup, w.definition
	s.ExecutionRole, s.TaskRole, s.outputs = w.executionRole.own, w.taskRole.own, w.outputs()
	return nil
}

// AllowFrom lets peer reach the tasks, on the service's own port unless others are given.
func (s *Service) AllowFrom(peer securitygroup.Peer, ports ...traffic.Ports) error {
	return cmp.Or(s, new(Service)).Access.AllowFrom(peer, ports...)
}

// AllowTo lets the tasks reach peer. The ports may be left out for a database or service.
func (s *Service) AllowTo(peer securitygroup.Peer, ports ...traffic.Ports) error {
	return cmp.Or(s, new(Service)).Access.AllowTo(peer, ports...)
}
