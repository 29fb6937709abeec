package ecs

import (
	"encoding/json"
	"slices"

	"github.com/driftless-go/driftless/internal/routing"
	"github.com/driftless-go/driftless/internal/state"
)

const rawServiceToken = "aws:ecs/service:Service"

// deployed is the services and tasks, and what belongs to them, in the stack's state.
type deployed struct {
	components []storedComponent
	services   []storedService
	roles      []storedRole
	logGroups  []storedLogGroup
	// groups holds security groups and target groups.
	groups                     []storedNamed
	targets, policies, actions []storedScaling
	rules                      []storedRule
	// rawTargets says that a scaling target is not a service's own.
	rawTargets  bool
	definitions []storedDefinition
	namespaces  []storedNamespace
	registries  []storedRegistry
	// inPlacePolicies holds our role policies that an edit may not replace.
	inPlacePolicies []storedPolicy
	// versions holds the stack's own secrets.
	versions versions
}

// storedComponent is a component's outputs, which are stored format. It has none under mocks, nor
// after a first update that failed. Its ARN is the service's.
type storedComponent struct {
	state.Resource
	LogGroup string `pulumi:"logGroupName"`
	// OwnedOutside lists the inputs that the last update left to autoscaling or a pipeline.
	OwnedOutside string `pulumi:"ownedOutside"`
	// Confirmed is the digest of the settings that AWS was last seen to have.
	Confirmed string `pulumi:"confirmedSettings"`
	// Versions holds those of the secrets that the tasks were started with.
	Versions map[string]string `pulumi:"secretVersions"`
	// Bounds is what the program last gave the scaling target.
	Bounds string `pulumi:"scalingBounds"`
}

type storedService struct {
	state.Resource
	Name     string         `pulumi:"name"`
	Cluster  string         `pulumi:"cluster"`
	Count    int            `pulumi:"desiredCount"`
	Revision string         `pulumi:"taskDefinition"`
	Strategy []strategyItem `pulumi:"capacityProviderStrategies"`
	Network  struct {
		Subnets  []string `pulumi:"subnets"`
		Groups   []string `pulumi:"securityGroups"`
		PublicIP bool     `pulumi:"assignPublicIp"`
	} `pulumi:"networkConfiguration"`
	Balancers []struct {
		TargetGroup string `pulumi:"targetGroupArn"`
		Container   string `pulumi:"containerName"`
		Port        int    `pulumi:"containerPort"`
	} `pulumi:"loadBalancers"`
	Registry struct {
		ARN string `pulumi:"registryArn"`
	} `pulumi:"serviceRegistries"`
	// The provider never sends triggers to AWS, and v6 never reads Service Connect back, so only the state has these.
	Triggers struct {
		TakenOver string `pulumi:"driftless:takenOver"`
		Secrets   string `pulumi:"driftless:secrets"`
	} `pulumi:"triggers"`
	Connect storedConnect `pulumi:"serviceConnectConfiguration"`
}

// The triggers that mark a service which was taken over, and that follow its secrets. They are stored format.
const takenOverKey, secretsKey = "driftless:takenOver", "driftless:secrets"

type storedSecretValue struct {
	state.Resource
	Version string `pulumi:"versionId"`
}

type storedRule struct {
	state.Resource
	Actions []struct {
		TargetGroup string `pulumi:"targetGroupArn"`
	} `pulumi:"actions"`
}

type storedDefinition struct {
	state.Resource
	CPU        string `pulumi:"cpu"`
	Memory     string `pulumi:"memory"`
	Containers string `pulumi:"containerDefinitions"`
}

func (d storedDefinition) containers() (containers []definition) {
	_ = json.Unmarshal([]byte(d.Containers), &containers) // It fills in what it can.
	return containers
}

type storedPolicy struct {
	state.Resource
	Document string `pulumi:"policy"`
}

type strategyItem struct {
	Provider string `pulumi:"capacityProvider"`
	Base     int    `pulumi:"base"`
	Weight   int    `pulumi:"weight"`
}

type storedNamed struct {
	state.Resource
	Name string `pulumi:"name"`
}

type (
	storedRole     = storedNamed
	storedLogGroup = storedNamed
)

// storedScaling is a scaling target, a policy or a scheduled action.
type storedScaling struct {
	state.Resource
	bounds
	Name     string `pulumi:"name"`
	Service  string `pulumi:"resourceId"`
	Tracking struct {
		Predefined struct {
			Metric string `pulumi:"predefinedMetricType"`
		} `pulumi:"predefinedMetricSpecification"`
	} `pulumi:"targetTrackingScalingPolicyConfiguration"`
}

func loadDeployed(s *state.State) *deployed {
	stored := versions{}
	for _, value := range state.All[storedSecretValue](s, "aws:secretsmanager/secretVersion:SecretVersion") {
		stored[state.Digest(value.ARN)] = value.Version
	}
	d := &deployed{
		inPlacePolicies: slices.DeleteFunc(state.All[storedPolicy](s, "aws:iam/rolePolicy:RolePolicy"), func(p storedPolicy) bool {
			return !state.Ours(p.URN) || !mayEditInPlace(p.Document)
		}),
		versions:    stored,
		components:  state.All[storedComponent](s, serviceToken, taskToken),
		services:    state.All[storedService](s, rawServiceToken),
		roles:       state.All[storedRole](s, "aws:iam/role:Role"),
		logGroups:   state.All[storedLogGroup](s, "aws:cloudwatch/logGroup:LogGroup"),
		groups:      state.All[storedNamed](s, "aws:ec2/securityGroup:SecurityGroup", "aws:lb/targetGroup:TargetGroup", "aws:alb/targetGroup:TargetGroup"),
		targets:     state.All[storedScaling](s, scalingTargetToken),
		policies:    state.All[storedScaling](s, scalingPolicyToken),
		actions:     state.All[storedScaling](s, "aws:appautoscaling/scheduledAction:ScheduledAction"),
		rules:       state.All[storedRule](s, "aws:lb/listenerRule:ListenerRule"),
		definitions: state.All[storedDefinition](s, "aws:ecs/taskDefinition:TaskDefinition"),
		namespaces:  state.All[storedNamespace](s, "aws:servicediscovery/privateDnsNamespace:PrivateDnsNamespace"),
		registries:  state.All[storedRegistry](s, "aws:servicediscovery/service:Service"),
	}
	d.rawTargets = slices.ContainsFunc(d.targets, func(t storedScaling) bool {
		return !slices.ContainsFunc(d.components, func(c storedComponent) bool { return state.Self{c.URN}.Owns(t.URN) })
	})
	return d
}

// lostLogGroup returns the name of the component's log group if a refresh has found it gone, or else "".
func (d *deployed) lostLogGroup(self state.Self) string {
	name := state.Component(self, d.components).LogGroup
	if slices.ContainsFunc(d.logGroups, func(g storedLogGroup) bool { return g.Name == name }) {
		return ""
	}
	return name
}

// awaitsRoute reports whether the component's holder is the only rule that leads to its target group.
func (d *deployed) awaitsRoute(self state.Self) bool {
	holder := state.Child(self, d.rules, routing.HolderPart)
	return len(holder.Actions) > 0 && !slices.ContainsFunc(d.rules, func(r storedRule) bool {
		return r.URN != holder.URN && slices.Contains(r.Actions, holder.Actions[0])
	})
}

// serviceOf returns the component's raw service, or the zero record.
func (d *deployed) serviceOf(self state.Self) storedService {
	if service := d.serviceAt(state.Component(self, d.components).ARN); service.Exists() {
		return service
	}
	return state.Find(d.services, func(s storedService) bool { return self.OwnsAs(s.URN, autoNameable) })
}

// serviceAt returns the service that the state manages under an ARN, or the zero record. The state
// does not always hold IDs, so it goes by cluster and name.
func (d *deployed) serviceAt(arn string) storedService {
	return state.Find(d.services, func(s storedService) bool { return isARNOf(arn, s.Cluster, s.Name) && sameAccountAndRegion(arn, s.ID) })
}

// isARNOf reports whether arn is that of a service in a cluster. The older form of ARN leaves the cluster out.
func isARNOf(arn, cluster, service string) bool {
	path := locate(arn).resource
	return sameAccountAndRegion(arn, cluster) && (path == scalingID(cluster, service) || path == "service/"+service)
}

// sameAccountAndRegion also says yes if other is no ARN, and so does not tell.
func sameAccountAndRegion(arn, other string) bool {
	a, b := locate(arn), locate(other)
	return b.region == "" || a.region == b.region && a.account == b.account
}
