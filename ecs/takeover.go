package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// liveService is a service as it is found in AWS.
type liveService struct {
	storedService
	LaunchType   string            `pulumi:"launchType"`
	Tags         map[string]string `pulumi:"tags"`
	Propagation  string            `pulumi:"propagateTags"`
	Exec         bool              `pulumi:"enableExecuteCommand"`
	GraceSeconds int               `pulumi:"healthCheckGracePeriodSeconds"`
	Controller   struct {
		Type string `pulumi:"type"`
	} `pulumi:"deploymentController"`
	Alarms struct {
		Enabled bool `pulumi:"enable"`
	} `pulumi:"alarms"`
	Volume struct {
		Name string `pulumi:"name"`
	} `pulumi:"volumeConfiguration"`
	Lattice []struct{} `pulumi:"vpcLatticeConfigurations"`

	// taskRole is that of the running revision. It is set only if the arguments give none.
	taskRole string
	// lostTags are the keys of the tags that the program does not give.
	lostTags []string
}

const spotNeedsReplacement = "the service has a launch type, and would have to be replaced to use Spot; take it over on demand, or make a new service beside it"

// checkTakeOver refuses what no update with TakeOver may do. own is the component's service.
func (s *Service) checkTakeOver(c *config, cluster string, own storedService) error {
	switch {
	case c.takeOver == "":
	case !isARNOf(c.takeOver, cluster, lastSegment(c.takeOver)) || cluster == "":
		return s.base.Errorf("TakeOver and ClusterARN", "%s is in another cluster, and moving it would replace it; give the cluster that it is in now", c.takeOver)
	case own.Exists() && own.URN != s.deployed.serviceAt(c.takeOver).URN:
		return s.base.Errorf("TakeOver", "this component already has the service %s, which would be deleted; take over %s with a new component", own.Name, c.takeOver)
	}
	return nil
}

// takeOver reads the service to take over, if there is one, and compares it with the arguments.
// Once it is the component's, the same differences are the user's edits.
func (s *Service) takeOver(c *config, cluster string) (carried, error) {
	if c.takeOver == "" {
		return carried{}, nil
	}
	b, name, held := s.base, lastSegment(c.takeOver), s.deployed.serviceAt(c.takeOver)
	// Reading a service that does not exist would keep the provider trying for minutes.
	if _, err := s.lookUp(cluster, name); err != nil {
		return carried{}, b.Errorf("TakeOver", "cannot read %s; check the ARN, and the provider's account and region, which a transform cannot stand in for: %v", c.takeOver, err)
	}
	live, err := component.Read[liveService](b, awsecs.GetService, readID(cluster, name), maySecret, state.AsFound)
	if err != nil {
		return carried{}, err
	}
	live.Connect.Enabled = live.Connect.Enabled || held.Connect.Enabled
	revision, err := component.Lookup(b, awsecs.LookupTaskDefinition, &awsecs.LookupTaskDefinitionArgs{TaskDefinition: live.Revision})
	if err != nil {
		return carried{}, b.Errorf("TakeOver and TaskRoleARN", "reading %s from AWS: %v", live.Revision, err)
	}
	if c.taskRoleARN == nil && len(c.permissions) == 0 {
		live.taskRole = revision.TaskRoleArn
	}
	live.lostTags = adopt.LostTags(b, live.Tags, c.tags)
	if err := cmp.Or(adopt.WarnOfProtection(b, held.URN), b.Run.WhenIdle(func() error { return s.refuseDeletingWhatItUses(live, revision) })); err != nil {
		return carried{}, err
	}
	var w late.Waiter
	var groups, targetGroups []string
	if c.groups != nil {
		groups = late.Get[[]string](&w, c.groups.ToStringArrayOutput())
	}
	for _, target := range c.targetGroups {
		targetGroups = append(targetGroups, late.Get[string](&w, target.arn.ToStringOutput()))
	}
	p := b.Problems()
	c.compareCapacity(p, live)
	c.compareNetwork(p, live, groups, targetGroups)
	c.compareSettings(p, live, b.Options.IgnoreChanges)
	return carried{
		origin: adopt.Found(held.URN, readID(cluster, name)), name: name, takenOver: true, cluster: bareCluster(held), launchType: len(live.Strategy) == 0,
		running: running{live.Count, live.Revision},
	}, cmp.Or(w.Err, p.Err())
}

// refuseDeletingWhatItUses stops a take-over that removes from the program a role, log group,
// security group or target group of the running service. It is for a program that has declared everything.
func (s *Service) refuseDeletingWhatItUses(live liveService, revision *awsecs.LookupTaskDefinitionResult) error {
	used := append([]string{revision.TaskRoleArn, revision.ExecutionRoleArn}, live.Network.Groups...)
	for _, balancer := range live.Balancers {
		used = append(used, balancer.TargetGroup)
	}
	for _, container := range (storedDefinition{Containers: revision.ContainerDefinitions}).containers() {
		used = append(used, container.Logs.Options["awslogs-group"])
	}
	var doomed []string
	for _, r := range slices.Concat(s.deployed.roles, s.deployed.logGroups, s.deployed.groups) {
		inUse := slices.ContainsFunc(used, func(text string) bool { return text != "" && (text == r.ARN || text == r.ID || text == r.Name) })
		if inUse && !state.Ours(r.URN) && !adopt.IsTakenOver(s.base.Run, r.ID) && !s.base.Run.Registered(r.URN) {
			doomed = append(doomed, fmt.Sprintf("\n    pulumi state delete --target-dependents '%s' # %s%s", r.URN, r.Name, holderOf(r.URN)))
		}
	}
	if len(doomed) == 0 {
		return nil
	}
	return s.base.Errorf("TakeOver", "the running service uses resources that have left the program, so Pulumi would delete them; "+
		"keep them in the program under the same names, or leave them in AWS with:%s\n"+
		"The service goes on using those that TaskRoleARN, ExecutionRoleARN, LogGroupName, ExtraSecurityGroupIDs and TargetGroups name", strings.Join(doomed, ""))
}

// holderOf says what kind of component a resource is under, or returns "".
func holderOf(urn resource.URN) string {
	parents := strings.Split(string(urn.QualifiedType()), resource.URNTypeDelimiter)
	if len(parents) < 2 {
		return ""
	}
	return ", a child of " + parents[len(parents)-2]
}

func (c *config) compareCapacity(p *check.Problems, live liveService) {
	onFargate := live.LaunchType == fargate
	if len(live.Strategy) > 0 {
		onFargate = live.Strategy[0].Provider == fargate || live.Strategy[0].Provider == fargateSpot
	}
	switch {
	case !onFargate:
		p.Addf("TakeOver and Capacity", "the service does not run on Fargate, and would have to be replaced; make a new service beside it instead")
	case cmp.Or(live.Controller.Type, "ECS") != "ECS":
		p.Addf("TakeOver and Releases", "the service is deployed by %s, and would have to be replaced; make a new service beside it instead", live.Controller.Type)
	case len(live.Strategy) == 0 && c.capacity != OnDemand:
		p.Addf("TakeOver and Capacity", spotNeedsReplacement)
	}
	if live.Count > c.scale.most {
		p.Addf("TakeOver and Scale", "the service would shrink from %d tasks to %d; give a Scale that allows %[1]d, and lower it in a later update", live.Count, c.scale.most)
	}
}

// compareNetwork refuses to cut the tasks off. groups and targetGroups are those that the arguments list.
func (c *config) compareNetwork(p *check.Problems, live liveService, groups, targetGroups []string) {
	for _, id := range live.Network.Groups {
		if !slices.Contains(groups, id) {
			p.Addf("TakeOver and ExtraSecurityGroupIDs", "the tasks would leave the group %s and lose what it allows; add pulumi.String(%[1]q) to ExtraSecurityGroupIDs, and remove it in a later update", id)
		}
	}
	for _, b := range live.Balancers {
		if b.TargetGroup != "" && !slices.Contains(targetGroups, b.TargetGroup) {
			p.Addf("TakeOver and TargetGroups", "the tasks would leave a target group that gets requests; add {ARN: pulumi.String(%q), Container: %q, Port: %d} to TargetGroups", b.TargetGroup, b.Container, b.Port)
		}
	}
	if live.Network.PublicIP && !c.publicIP {
		p.Addf("TakeOver and PublicIP", "the tasks would lose their public addresses, and perhaps their way out; set PublicIP, and remove it in a later update")
	}
}

// compareSettings refuses to let a default take the place of what the service has, and to turn off
// what the component has no argument for. ignored is the component's IgnoreChanges.
func (c *config) compareSettings(p *check.Problems, live liveService, ignored []string) {
	if live.taskRole != "" {
		p.Addf("TakeOver and TaskRoleARN", "the containers would lose what their role allows; set TaskRoleARN to pulumi.String(%q), or list what they need in Permissions", live.taskRole)
	}
	// The values are left out: the stack may hold them as secrets.
	if len(live.lostTags) > 0 && !slices.Contains(ignored, "tags") {
		p.Addf("TakeOver and Tags", "the service would lose the tags %q; add them to Tags, and remove any that you do not want in a later update", live.lostTags)
	}
	if cmp.Or(Propagation(live.Propagation), PropagateNone) != PropagateNone && c.propagation == PropagateNone {
		p.Addf("TakeOver and PropagateTags", "new tasks would lose their tags; set PropagateTags to %q, and remove it in a later update", live.Propagation)
	}
	if live.Exec && !c.exec {
		p.Addf("TakeOver and Exec", "ECS Exec would be turned off; set Exec, and remove it in a later update")
	}
	if grace := min(live.GraceSeconds, int(maxStartupGrace.Seconds())); len(live.Balancers) > 0 && grace > cmp.Or(c.graceSeconds, int(defaultStartupGrace.Seconds())) {
		p.Addf("TakeOver and StartupGrace", "tasks would have less time to start; set StartupGrace to %d * time.Second, and lower it in a later update", grace)
	}
	used := map[string]bool{
		"alarms": live.Alarms.Enabled, "serviceRegistries": live.Registry.ARN != "", "volumeConfiguration": live.Volume.Name != "",
		"vpcLatticeConfigurations": len(live.Lattice) > 0, "serviceConnectConfiguration": live.Connect.Enabled,
	}
	for _, input := range sortedKeys(used) {
		if used[input] && !slices.Contains(ignored, input) {
			p.Addf("TakeOver and options", "the service would lose its %s, which a take-over does not carry over; keep it with pulumi.IgnoreChanges([]string{%[1]q})", input)
		}
	}
}
