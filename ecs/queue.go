package ecs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/appautoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/unsent"
)

// A queue takes two policies. One tracks the backlog for each task, and stops the last task when
// that is 0. With no task it has nothing to divide by, so an alarm and a step policy start the first.

// series is one metric in CloudWatch's metric math.
type series struct {
	id, namespace, name string
	statistic           Statistic
	dimensions          map[string]string
}

// backlog is what the two policies measure.
type backlog struct {
	series []series
	// messages is the expression for the sum of all messages. The series "tasks" counts the tasks.
	messages string
}

func newBacklog(cluster, service string, queues []string) (b backlog) {
	var terms []string
	for i, queue := range sortedSet(queues) {
		// A message that a task is working on counts too, so that the task is not stopped.
		for _, kind := range []string{"Visible", "NotVisible"} {
			id := fmt.Sprint(strings.ToLower(kind), i)
			b.series = append(b.series, series{id, "AWS/SQS", "ApproximateNumberOfMessages" + kind, Maximum, map[string]string{"QueueName": queue}})
			terms = append(terms, id)
		}
	}
	// Each task reports its use of memory once a minute. RunningTaskCount would need Container Insights.
	b.series = append(b.series, series{"tasks", "AWS/ECS", "MemoryUtilization", SampleCount, map[string]string{"ClusterName": lastSegment(cluster), "ServiceName": service}})
	b.messages = "(" + strings.Join(terms, " + ") + ")"
	return b
}

// fromBacklog returns an output of what build makes of a service's backlog.
func fromBacklog[T any](s *Service, c *config, t Metric, build func(backlog) T) pulumi.Output {
	names := slices.Concat(pulumi.StringArray{c.cluster, s.Service.Name}, t.queues)
	return names.ToStringArrayOutput().ApplyT(func(names []string) T { return build(newBacklog(names[0], names[1], names[2:])) })
}

type (
	trackedQuery     = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationMetric
	trackedQueries   = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationMetricArrayOutput
	trackedStatistic = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationMetricMetricStat
	trackedMetric    = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationMetricMetricStatMetric
	trackedDimension = appautoscaling.PolicyTargetTrackingScalingPolicyConfigurationCustomizedMetricSpecificationMetricMetricStatMetricDimension
)

func (s *Service) backlogPerTask(c *config, t Metric) customArgs {
	return customArgs{Metrics: fromBacklog(s, c, t, func(b backlog) []trackedQuery {
		queries := []trackedQuery{{Id: "backlog", Expression: new(b.messages + " / tasks"), Label: new("Messages for each task"), ReturnData: new(true)}}
		for _, m := range b.series {
			metric := trackedMetric{Namespace: m.namespace, MetricName: m.name}
			for _, name := range sortedKeys(m.dimensions) {
				metric.Dimensions = append(metric.Dimensions, trackedDimension{Name: name, Value: m.dimensions[name]})
			}
			queries = append(queries, trackedQuery{Id: m.id, MetricStat: &trackedStatistic{Metric: metric, Stat: string(m.statistic)}, ReturnData: new(false)})
		}
		return queries
	}).(trackedQueries)}
}

// firstTaskPolicy is stored format.
const firstTaskPolicy = "first-task"

// addFirstTask starts a task when there are messages and no task.
func (s *Service) addFirstTask(c *config, t Metric) error {
	child := s.workload.part("queue", "start")
	policy, err := s.newScalingPolicy(child, firstTaskPolicy, &appautoscaling.PolicyArgs{
		PolicyType: pulumi.String("StepScaling"),
		StepScalingPolicyConfiguration: appautoscaling.PolicyStepScalingPolicyConfigurationArgs{
			// An exact capacity of 1 could shrink a service that has grown while the alarm lasts.
			AdjustmentType: pulumi.String("ChangeInCapacity"), MetricAggregationType: pulumi.String("Maximum"), Cooldown: pulumi.Int(300),
			StepAdjustments: appautoscaling.PolicyStepScalingPolicyConfigurationStepAdjustmentArray{
				appautoscaling.PolicyStepScalingPolicyConfigurationStepAdjustmentArgs{MetricIntervalLowerBound: pulumi.String("0"), ScalingAdjustment: pulumi.Int(1)},
			},
		},
	})
	if err != nil {
		return err
	}
	s.ScalingPolicies[firstTaskPolicy] = policy
	_, err = component.Make(child, cloudwatch.NewMetricAlarm, &cloudwatch.MetricAlarmArgs{
		AlarmDescription:   pulumi.String("Messages are waiting and no task runs. This alarm starts one."),
		MetricQueries:      fromBacklog(s, c, t, backlog.unattended).(cloudwatch.MetricAlarmMetricQueryArrayOutput),
		ComparisonOperator: pulumi.String("GreaterThanThreshold"),
		Threshold:          pulumi.Float64(0),
		// With one period, a report from the tasks that is merely late would look like no task.
		EvaluationPeriods: pulumi.Int(2),
		TreatMissingData:  pulumi.String("notBreaching"),
		AlarmActions:      pulumi.Array{policy.Arn},
		Tags:              component.Tags(c.tags),
	}, unsent.Refuse(s.base))
	return err
}

// unattended measures the messages while no task runs, and is 0 otherwise.
func (b backlog) unattended() []cloudwatch.MetricAlarmMetricQuery {
	queries := []cloudwatch.MetricAlarmMetricQuery{{
		Id: "unattended", Expression: new("IF(FILL(tasks, 0) > 0, 0, " + b.messages + ")"), Label: new("Messages with no task"), ReturnData: new(true),
	}}
	for _, m := range b.series {
		queries = append(queries, cloudwatch.MetricAlarmMetricQuery{Id: m.id, ReturnData: new(false), Metric: &cloudwatch.MetricAlarmMetricQueryMetric{
			Namespace: new(m.namespace), MetricName: m.name, Dimensions: m.dimensions, Stat: string(m.statistic), Period: 60,
		}})
	}
	return queries
}
