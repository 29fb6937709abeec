package ecs

import (
	"math"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// Metric is a measure of load, with the level at which [Autoscale] keeps it.
type Metric struct {
	metric metric
	value  float64
	queues []pulumi.StringInput
	custom *CloudWatchMetric
}

// CPUPercent aims at this average use of the tasks' CPU.
func CPUPercent(percent int) Metric { return Metric{metric: cpuMetric, value: float64(percent)} }

// MemoryPercent aims at this average use of the tasks' memory.
func MemoryPercent(percent int) Metric { return Metric{metric: memoryMetric, value: float64(percent)} }

// RequestsPerMinute aims at this many requests to each task from the service's [LoadBalancer].
func RequestsPerMinute(requests int) Metric {
	return Metric{metric: requestMetric, value: float64(requests)}
}

// QueueBacklog aims at this many messages, waiting or in progress, for each task. It takes the name
// of an SQS queue. With a minimum of 0, the first message starts a task, and the last task stops
// once the queue is empty. Up to 4 queues can be given, with the same number, and are added up.
// It needs no Container Insights, and grants nothing: give the SQS actions in Permissions.
func QueueBacklog(queueName pulumi.StringInput, messagesPerTask int) Metric {
	return Metric{metric: queueMetric, value: float64(messagesPerTask), queues: []pulumi.StringInput{queueName}}
}

// Track aims at this value of any CloudWatch metric. The metric must fall in proportion as tasks
// are added. With a minimum of 0 it must also be published while no task runs.
func Track(m CloudWatchMetric, value float64) Metric { return Metric{value: value, custom: &m} }

// CloudWatchMetric identifies a metric for [Track].
type CloudWatchMetric struct {
	// Namespace is the metric's, such as "Shop". Required.
	Namespace string
	// Name is the metric's, such as "BusyWorkers". Required. A service can track each name of a namespace once.
	Name string
	// Dimensions holds up to 30, exactly those that the metric is published with. Default: none.
	Dimensions pulumi.StringMap
	// Statistic says how the values of one minute are combined. Default: [Average].
	Statistic Statistic
}

// Statistic is a way to combine the values of a metric.
type Statistic string

// The statistics that autoscaling can track.
const (
	Average     Statistic = "Average"
	Minimum     Statistic = "Minimum"
	Maximum     Statistic = "Maximum"
	Sum         Statistic = "Sum"
	SampleCount Statistic = "SampleCount"
)

// metric is what a policy tracks. Its name is stored format. aws is set if AWS has it predefined.
type metric struct {
	name, aws string
	most      int
}

var (
	cpuMetric     = metric{"cpu", "ECSServiceAverageCPUUtilization", 100}
	memoryMetric  = metric{"memory", "ECSServiceAverageMemoryUtilization", 100}
	requestMetric = metric{"requests", "ALBRequestCountPerTarget", 1_000_000_000}
	queueMetric   = metric{"queue", "", 1_000_000_000}

	queueName  = pattern("an SQS queue's name, such as queue.Name, and not its URL or ARN", `^[\w-]+(\.fifo)?$`, 80, nil)
	metricText = pattern("a text of printable ASCII characters", `^[ -~]+$`, 255, nil)
	// dimensionValue has no check on outputs, which hand-written mocks may leave empty.
	dimensionValue = check.Format{Want: metricText.Want, Canonical: pattern(metricText.Want, `^[ -~]+$`, 1024, nil).Canonical, Resolved: anyText.Canonical}
)

// maxQueues is what fits the 10 metrics of an alarm, at two for each queue and one for the tasks.
const maxQueues, maxDimensions = 4, 30

// checkMetrics returns one target for each metric.
func checkMetrics(p *check.Problems, given []Metric, balanced bool) (targets []Metric) {
	if len(given) == 0 {
		return []Metric{CPUPercent(60)}
	}
	for _, t := range given {
		t = t.checked(p, balanced)
		switch i := slices.IndexFunc(targets, func(other Metric) bool { return other.metric == t.metric }); {
		case t.metric == metric{}:
		case i < 0:
			targets = append(targets, t)
		case targets[i].value != t.value:
			p.Addf("Scale", "%s has two targets, %v and %v; keep one", t.metric.name, targets[i].value, t.value)
		case !reflect.DeepEqual(targets[i].custom, t.custom):
			p.Addf("Scale", "%s is tracked twice, with different dimensions or statistics; keep one", t.metric.name)
		case t.queues != nil && !slices.Contains(targets[i].queues, t.queues[0]):
			if targets[i].queues = append(targets[i].queues, t.queues[0]); len(targets[i].queues) == maxQueues+1 {
				p.Addf("Scale", "CloudWatch can add up at most %d queues; give fewer", maxQueues)
			}
		}
	}
	return targets
}

func (t Metric) checked(p *check.Problems, balanced bool) Metric {
	switch {
	case t.custom != nil:
		t.custom = t.custom.checked(p, "Scale (Track)")
		if t.metric.name = t.custom.Namespace + "/" + t.custom.Name; !(t.value > 0) || t.value > math.Ldexp(1, 360) {
			p.Addf("Scale (Track)", "%v is no level to aim at; give a number above 0", t.value)
		}
		return t
	case t.metric == metric{}:
		p.Addf("Scale", "a target is empty; give ecs.CPUPercent, ecs.MemoryPercent, ecs.RequestsPerMinute, ecs.QueueBacklog or ecs.Track")
		return t
	case t.metric == requestMetric && !balanced:
		p.Addf("Scale", "RequestsPerMinute counts what a load balancer sends; set LoadBalancer, or track CPU or memory")
	case t.metric == queueMetric:
		t.queues = []pulumi.StringInput{p.String("Scale (queue)", t.queues[0], queueName)}
	}
	p.Within("Scale ("+t.metric.name+")", int(t.value), 1, t.metric.most)
	return t
}

func (m CloudWatchMetric) checked(p *check.Problems, field string) *CloudWatchMetric {
	text := func(field, given string) string {
		value, err := metricText.Canonical(given)
		p.Add(field, err)
		return value
	}
	dimensions := pulumi.StringMap{}
	for _, name := range sortedKeys(m.Dimensions) {
		field := check.Key(field+".Dimensions", name)
		dimensions[text(field, name)] = p.String(field, m.Dimensions[name], dimensionValue)
	}
	p.Within(field+".Dimensions (how many)", len(m.Dimensions), 0, maxDimensions)
	return &CloudWatchMetric{
		text(field+".Namespace", m.Namespace), text(field+".Name", m.Name), dimensions,
		choose(p, field+".Statistic", m.Statistic, nil, Average, Minimum, Maximum, Sum, SampleCount),
	}
}
