package ecs

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/appautoscaling"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
)

const scalingNamespace, scalingDimension = "ecs", "ecs:service:DesiredCount"

// scalingID is what Application Auto Scaling calls a service.
func scalingID(cluster, service string) string {
	return "service/" + lastSegment(cluster) + "/" + service
}

// addScaling makes the target, its policies and its scheduled actions. Each takes its identity from
// the outputs of the one before, so that they follow a service that is replaced.
func (s *Service) addScaling(c *config) (err error) {
	existing := s.findScaling(c)
	if err := s.refuseLosingTarget(existing); err != nil {
		return err
	}
	if s.mayGiveUpTarget(c) {
		return s.handOverScaling(existing)
	} else if !c.scale.auto {
		return nil
	}
	if err := s.addScalingTarget(c, existing); err != nil {
		return err
	}
	s.ScalingPolicies = make(map[string]*appautoscaling.Policy, len(c.scale.targets))
	for _, t := range c.scale.targets {
		if s.ScalingPolicies[t.metric.name], err = s.newTrackingPolicy(c, t, existing); err != nil {
			return err
		}
		if t.metric == queueMetric && c.scale.reachesZero() {
			if err := s.addFirstTask(c, t); err != nil {
				return err
			}
		}
	}
	return s.addScheduledActions(c)
}

func (s *Service) addScalingTarget(c *config, existing late.Value[existingScaling]) (err error) {
	// Creating a target overwrites its twin, so deleting the old one afterwards would remove both.
	child := s.workload.part().With(pulumi.DeleteBeforeReplace(true))
	child = adopt.From(child, existing, func(e existingScaling) adopt.Origin { return adopt.Origin{URN: e.target().URN} })
	if existing != nil && len(s.deployed.actions) > 0 {
		child = child.With(late.Options(existing, func(e existingScaling, opts *pulumi.ResourceOptions) {
			if e.keepsBounds(c.scale) {
				opts.IgnoreChanges = append(opts.IgnoreChanges, "minCapacity", "maxCapacity")
			}
		}))
	}
	serviceName := s.Service.Name
	// It has no tags: AWS refuses them for a target that exists, as one that is taken over may.
	s.ScalingTarget, err = component.Make(child, appautoscaling.NewTarget, &appautoscaling.TargetArgs{
		ResourceId: render([]pulumi.StringInput{c.cluster, serviceName}, func(v values) (string, error) {
			return scalingID(v.of(c.cluster), v.of(serviceName)), nil
		}),
		ServiceNamespace:  pulumi.String(scalingNamespace),
		ScalableDimension: pulumi.String(scalingDimension),
		MinCapacity:       pulumi.Int(c.scale.least),
		MaxCapacity:       pulumi.Int(c.scale.most),
	}, unsent.Refuse(s.base))
	if err == nil {
		s.outputs["scalingBounds"] = s.appliedBounds(c, existing)
	}
	return err
}

type (
	trackingArgs = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationArgs
	customArgs   = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationArgs
)

func (s *Service) newTrackingPolicy(c *config, t Metric, existing late.Value[existingScaling]) (*appautoscaling.Policy, error) {
	tracking := trackingArgs{TargetValue: pulumi.Float64(t.value), ScaleOutCooldown: pulumi.Int(60), ScaleInCooldown: pulumi.Int(300)}
	switch {
	case t.custom != nil:
		tracking.CustomizedMetricSpecification = t.custom.args()
	case t.metric == queueMetric:
		tracking.CustomizedMetricSpecification = s.backlogPerTask(c, t)
	default:
		tracking.PredefinedMetricSpecification = s.predefinedMetric(c, t.metric)
	}
	name := naming.Physical(naming.ECS, t.metric.name)
	child := adopt.From(s.workload.part(t.metric.name), existing, func(e existingScaling) adopt.Origin {
		return adopt.Origin{URN: e.policy(name, t.metric.aws).URN}
	})
	return s.newScalingPolicy(child, name, &appautoscaling.PolicyArgs{
		PolicyType: pulumi.String("TargetTrackingScaling"), TargetTrackingScalingPolicyConfiguration: tracking,
	})
}

func (s *Service) newScalingPolicy(child component.Child, name string, args *appautoscaling.PolicyArgs) (*appautoscaling.Policy, error) {
	// A fixed name makes a replacement delete first, as it must: AWS allows one policy per metric.
	args.Name = pulumi.String(name)
	args.ResourceId, args.ServiceNamespace, args.ScalableDimension = s.ScalingTarget.ResourceId, s.ScalingTarget.ServiceNamespace, s.ScalingTarget.ScalableDimension
	// A policy that is taken over keeps its name.
	return component.Make(child, appautoscaling.NewPolicy, args, pulumi.IgnoreChanges([]string{"name"}))
}

func (s *Service) predefinedMetric(c *config, m metric) appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationPredefinedMetricSpecificationArgs {
	args := appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationPredefinedMetricSpecificationArgs{PredefinedMetricType: pulumi.String(m.aws)}
	if m == requestMetric {
		listener, group := c.route.listener, s.TargetGroup.ArnSuffix
		args.ResourceLabel = component.Ptr(render([]pulumi.StringInput{listener, group}, func(v values) (string, error) {
			return balancerOf(v.of(listener)) + "/" + v.of(group), nil
		}))
	}
	return args
}

func (m *CloudWatchMetric) args() customArgs {
	args := customArgs{Namespace: pulumi.String(m.Namespace), MetricName: pulumi.String(m.Name), Statistic: pulumi.String(m.Statistic)}
	var dimensions appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationDimensionArray
	for _, name := range sortedKeys(m.Dimensions) {
		dimensions = append(dimensions, appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationDimensionArgs{
			Name: pulumi.String(name), Value: m.Dimensions[name],
		})
		args.Dimensions = dimensions
	}
	return args
}

// addScheduledActions makes them one after another, as AWS refuses concurrent changes to those of one target.
func (s *Service) addScheduledActions(c *config) error {
	var previous []pulumi.Resource
	for _, a := range c.scale.actions() {
		made, err := component.Make(s.workload.part(a.window, a.edge), appautoscaling.NewScheduledAction, &appautoscaling.ScheduledActionArgs{
			Name:                 pulumi.String(a.window + "-" + a.edge),
			ResourceId:           s.ScalingTarget.ResourceId,
			ServiceNamespace:     s.ScalingTarget.ServiceNamespace,
			ScalableDimension:    s.ScalingTarget.ScalableDimension,
			Schedule:             pulumi.String(a.when),
			Timezone:             pulumi.String(a.timeZone),
			ScalableTargetAction: appautoscaling.ScheduledActionScalableTargetActionArgs{MinCapacity: pulumi.Int(a.Least), MaxCapacity: pulumi.Int(a.Most)},
		}, pulumi.DependsOn(previous), unsent.Refuse(s.base))
		if err != nil {
			return err
		}
		previous = []pulumi.Resource{made}
	}
	return nil
}
