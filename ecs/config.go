package ecs

import (
	"cmp"
	"maps"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/flow"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const defaultStartupGrace, maxStartupGrace = time.Minute, 24 * time.Hour

var (
	subnetCount = check.Count{Least: 1, Most: 16, Why: "ECS requires"}
	groupCount  = check.Count{Most: 4, Why: "a task can be in 5 groups and one is the service's own"}
)

// config is ServiceArgs checked, with defaults filled in and values in canonical form. It shares
// no map or slice with the caller. An optional input that is not set is nil.
type config struct {
	workloadConfig

	scale    Scale
	pipeline bool

	route        *route
	targetGroups []target
	graceSeconds int
	discovery    *discovery

	propagation Propagation
	takeOver    string
}

// workloadConfig is the part of a config that describes the tasks, whatever starts them.
type workloadConfig struct {
	task     *taskSpec
	exec     bool
	capacity Capacity

	cluster, vpc    pulumi.StringInput
	subnets, groups pulumi.StringArrayInput
	publicIP        bool
	egress          []securitygroup.Rule

	permissions                             []Statement
	taskRoleARN, executionRoleARN, boundary pulumi.StringInput

	retentionDays         int
	givenLogGroup, logKey pulumi.StringInput

	// disposable lets the log group be deleted, and keepRevisions stops a revision from being deregistered.
	disposable, keepRevisions bool
	tags                      pulumi.StringMap
}

func newWorkloadConfig(p *check.Problems, args *ServiceArgs, inService bool) workloadConfig {
	c := workloadConfig{
		cluster:  p.String("ClusterARN", args.ClusterARN, clusterARN),
		vpc:      p.String("VpcID", args.VpcID, check.VpcID),
		subnets:  p.Set("SubnetIDs", args.SubnetIDs, check.SubnetID, subnetCount),
		groups:   p.Set("ExtraSecurityGroupIDs", args.ExtraSecurityGroupIDs, check.GroupID, groupCount),
		publicIP: args.PublicIP,
		egress:   httpsEgress(p, args.HTTPSTo),

		task:     newTaskSpec(p, args, inService),
		exec:     args.Exec,
		capacity: args.Capacity.checked(p),

		permissions:      checkStatements(p, args.Permissions),
		taskRoleARN:      p.OptionalString("TaskRoleARN", args.TaskRoleARN, roleARN),
		executionRoleARN: p.OptionalString("ExecutionRoleARN", args.ExecutionRoleARN, roleARN),
		boundary:         p.OptionalString("PermissionsBoundaryARN", args.PermissionsBoundaryARN, policyARN),

		givenLogGroup: p.OptionalString("LogGroupName", args.LogGroupName, logGroupName),
		retentionDays: args.LogRetentionDays,
		logKey:        p.OptionalString("LogKMSKeyARN", args.LogKMSKeyARN, keyARN),

		disposable:    args.Disposable,
		keepRevisions: !args.Disposable,
		tags:          checkTags(p, args.Tags),
	}
	p.LogRetention("ecs", args.LogRetentionDays)
	if c.givenLogGroup != nil && (args.LogRetentionDays != 0 || c.logKey != nil) {
		p.Addf("LogGroupName", "names a group that is managed elsewhere; set its retention and key there, and remove LogRetentionDays and LogKMSKeyARN")
	}
	return c
}

func newConfig(p *check.Problems, args *ServiceArgs) *config {
	c := &config{
		workloadConfig: newWorkloadConfig(p, args, true),

		scale:    args.Scale.checked(p, args.LoadBalancer != nil),
		pipeline: choose(p, "Releases", args.Releases, nil, ReleasedByPulumi, ReleasedByPipeline) == ReleasedByPipeline,

		propagation: choose(p, "PropagateTags", args.PropagateTags, nil, PropagateNone, PropagateService, PropagateTaskDefinition),
		takeOver:    p.Optional("TakeOver", args.TakeOver, serviceARN),
	}
	// Under a pipeline the service may go on running any revision, and a deregistered one cannot be deployed again.
	c.keepRevisions = c.keepRevisions || c.pipeline
	c.discovery = newDiscovery(p, args.Discovery, c.task, c.scale)
	c.route = newRoute(p, args.LoadBalancer, c.task)
	c.targetGroups = checkTargetGroups(p, args, c.task)
	if c.route != nil || len(c.targetGroups) > 0 {
		c.graceSeconds = seconds(p, "StartupGrace", cmp.Or(args.StartupGrace, defaultStartupGrace), time.Second, maxStartupGrace)
	} else if args.StartupGrace != 0 {
		p.Addf("StartupGrace", "%v applies only to a load balancer's health checks; for a container's, set HealthCheck.StartPeriod", args.StartupGrace)
	}
	return c
}

func httpsEgress(p *check.Problems, destinations []traffic.Addresses) []securitygroup.Rule {
	if destinations == nil {
		return []securitygroup.Rule{{Ports: traffic.HTTPS, Peer: traffic.Anywhere}}
	}
	rules := make([]securitygroup.Rule, len(destinations))
	for i, to := range destinations {
		flow.Addresses(to).Check(p, check.Index("HTTPSTo", i), flow.Kind.Format)
		rules[i] = securitygroup.Rule{Ports: traffic.HTTPS, Peer: to}
	}
	return rules
}

func checkTags(p *check.Problems, tags pulumi.StringMap) pulumi.StringMap {
	if len(tags) == 0 {
		return nil
	}
	p.GroupedTags("ECS", tags)
	return maps.Clone(tags)
}
