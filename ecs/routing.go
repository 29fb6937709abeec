package ecs

import (
	"maps"
	"strconv"

	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/routing"
	"github.com/driftless-go/driftless/internal/unsent"
)

// nobody is the network address of a block kept for documentation. No request comes from it, and
// a client cannot claim to, as it could with a header.
const nobody = "192.0.2.0/32"

const priorityField = routeField + ".Priority"

// claimPriority refuses a rule that would collide with another service's.
func (s *Service) claimPriority(r *route) {
	if r != nil && r.given != nil {
		priority := strconv.Itoa(r.priority)
		s.base.Claim(component.Claim{
			Field: priorityField, Name: component.Claimed{Scope: r.given, Name: priority},
			Taken: "the service %s has " + priority + " on the same listener; give each its own",
		})
	}
}

// addTargetGroup makes the group and ties it to the load balancer. ECS refuses a group that no rule
// uses, and the real rule would send requests to it while it is empty, so a rule that matches
// nothing holds it.
func (s *Service) addTargetGroup(c *config) (err error) {
	r := c.route
	if r == nil {
		return nil
	}
	tags := pulumi.StringMap{"Name": pulumi.String(autoNameable(s.base.Name))}
	maps.Copy(tags, c.tags)
	prefix := component.Map(r.listener, targetGroupPrefix)
	var version pulumi.StringPtrInput
	if r.grpc {
		// The provider takes a version that is left out for no change, so the prefix must differ too.
		version, prefix = pulumi.String("GRPC"), component.Map(prefix, func(usual string) string { return "g" + usual[1:] })
	}
	s.TargetGroup, err = component.Make(s.workload.part(), lb.NewTargetGroup, &lb.TargetGroupArgs{
		NamePrefix:      component.Ptr(prefix),
		VpcId:           component.Ptr(c.vpc),
		TargetType:      pulumi.String("ip"),
		Protocol:        pulumi.String("HTTP"),
		ProtocolVersion: version,
		// ECS registers each task with its own port. Following the container's would replace the group.
		Port:                pulumi.Int(80),
		DeregistrationDelay: pulumi.Int(r.drainSeconds),
		HealthCheck: lb.TargetGroupHealthCheckArgs{
			Path: pulumi.String(r.healthPath), Matcher: pulumi.String(r.healthCodes), Port: pulumi.String("traffic-port"),
			Interval: pulumi.Int(10), Timeout: pulumi.Int(5), HealthyThreshold: pulumi.Int(2), UnhealthyThreshold: pulumi.Int(3),
		},
		// Leaving the block out would keep whatever a transform once set.
		Stickiness: lb.TargetGroupStickinessArgs{Type: pulumi.String("lb_cookie"), Enabled: pulumi.Bool(false)},
		Tags:       tags,
	}, unsent.Refuse(s.base))
	if err != nil {
		return err
	}
	r.arn = s.TargetGroup.Arn
	return s.addHolder(c)
}

func (s *Service) addHolder(c *config) error {
	r := c.route
	priorities, err := routing.LoadPriorities(s.base)
	if err != nil {
		return err
	}
	var priority pulumi.IntPtrInput = pulumi.Int(r.priority + routing.MaxGiven)
	var fits, free late.Check
	if r.via != nil {
		priority = priorities.Holder(s.base, s.workload.self, routeField, r.listener)
		fits = priorities.GiveUp(s.base, s.workload.self, routeField+".Via", r.listener, r.matches)
	} else {
		fits = priorities.Give(s.base, s.workload.self, priorityField, r.listener, r.priority)
		free = priorities.MoveHolder(s.base, s.workload.self, priorityField, r.listener, r.priority)
	}
	holder, err := s.newRule(c, routing.HolderPart, priority, free.Guard(fits.Guard(r.arn)), lb.ListenerRuleConditionArray{lb.ListenerRuleConditionArgs{
		SourceIp: lb.ListenerRuleConditionSourceIpArgs{Values: pulumi.StringArray{pulumi.String(nobody)}},
	}})
	s.workload.prerequisites = append(s.workload.prerequisites, holder)
	return err
}

// addRoute sends requests to the target group, once the tasks in it run.
func (s *Service) addRoute(c *config) (err error) {
	r := c.route
	if r == nil {
		return nil
	}
	group, afterService := s.released.Guard(r.arn), pulumi.DependsOn([]pulumi.Resource{s.Service})
	if r.via == nil {
		s.ListenerRule, err = s.newRule(c, routing.RoutePart, pulumi.Int(r.priority), group, routing.Conditions(r.hosts, r.paths), afterService)
		return err
	}
	opts := []pulumi.ResourceOption{afterService, s.base.RetainedWith(s.workload.anchor)}
	err = r.via.Add(s.base.Problems(), routing.Route{Field: routeField, Matches: r.matches, Action: routing.Action{Forward: group}, Service: s.base, Options: opts})
	s.ListenerRule = r.via.Rule(r.matches[0])
	return err
}

func (s *Service) newRule(c *config, part string, priority pulumi.IntPtrInput, group pulumi.StringInput, conditions lb.ListenerRuleConditionArray, more ...pulumi.ResourceOption) (*lb.ListenerRule, error) {
	return component.Make(s.workload.part(part).With(unsent.Refuse(s.base)), lb.NewListenerRule, &lb.ListenerRuleArgs{
		ListenerArn: c.route.listener,
		Priority:    priority,
		Conditions:  conditions,
		Actions:     routing.Action{Forward: group}.Input(),
		Tags:        component.Tags(c.tags),
	}, more...)
}

// targets returns a new list of every target group that the tasks join.
func (c *config) targets() (all []target) {
	if c.route != nil {
		all = append(all, c.route.target)
	}
	return append(all, c.targetGroups...)
}

// loadBalancers returns the targets as the service takes them, or nil.
func (c *config) loadBalancers() awsecs.ServiceLoadBalancerArrayInput {
	targets := c.targets()
	if len(targets) == 0 {
		return nil
	}
	list := make(awsecs.ServiceLoadBalancerArray, len(targets))
	for i, t := range targets {
		list[i] = awsecs.ServiceLoadBalancerArgs{TargetGroupArn: component.Ptr(t.arn), ContainerName: pulumi.String(t.container), ContainerPort: pulumi.Int(t.port)}
	}
	return list
}
