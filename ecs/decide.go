package ecs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftless-go/driftless/internal/adopt"
)

// The inputs of the raw service that autoscaling or a pipeline can own.
const (
	countInput    = "desiredCount"
	revisionInput = "taskDefinition"
)

// ownedOutside lists the inputs of the service that something other than Pulumi changes.
func (c *config) ownedOutside() []string {
	var inputs []string
	if c.scale.auto {
		inputs = append(inputs, countInput)
	}
	if c.pipeline {
		inputs = append(inputs, revisionInput)
	}
	return inputs
}

// running is a service's count and revision.
type running struct {
	count    int
	revision string
}

// carried is what an update carries over from the service that exists. The zero value carries nothing.
type carried struct {
	origin adopt.Origin
	// name is that of the deployed service.
	name      string
	takenOver bool
	// cluster is the cluster's name, if a service that was taken over has that and not the ARN. The
	// provider would replace the service to go from one to the other.
	cluster string
	// launchType is set for a service that was made without a capacity strategy. The provider
	// would replace it to give it one.
	launchType bool
	// running is what AWS has. IgnoreChanges keeps it in an update, but a replacement starts from
	// the program's inputs.
	running

	// takesBack lists the inputs that were owned outside until this update.
	takesBack []string
	// confirmed is the digest of the settings that AWS was last seen to have, or "".
	confirmed string
	// versions holds those of the secrets that the tasks have, and lastTrigger what stands for them.
	versions    versions
	lastTrigger string
	// unproven says that the first deployment never finished, and no request is routed to it yet.
	unproven bool
}

// carryOver decides what the component called name keeps of its deployed service, but for what is
// running. cluster is the ARN that the program gives, or "" if that is unknown. It also
// returns the argument that would replace the service, or "".
func (c *config) carryOver(name, cluster string, record storedComponent, service storedService) (k carried, replacedBy string) {
	k = carried{confirmed: record.Confirmed, versions: record.Versions, lastTrigger: service.Triggers.Secrets}
	// Pulumi follows a renamed parent only into children whose names start with the parent's.
	if service.URN.Name() != autoNameable(name) {
		k.origin.URN = service.URN
	}
	takenOver := service.Triggers.TakenOver != ""
	hasLaunchType := takenOver && len(service.Strategy) == 0
	switch {
	case cluster != service.Cluster && lastSegment(cluster) != service.Cluster:
		return k, "ClusterARN"
	case hasLaunchType && c.capacity != OnDemand:
		return k, "Capacity"
	}
	if takenOver {
		k.takenOver, k.cluster, k.launchType = true, bareCluster(service), hasLaunchType
	}
	for input := range strings.SplitSeq(record.OwnedOutside, ",") {
		if input != "" && !slices.Contains(c.ownedOutside(), input) {
			k.takesBack = append(k.takesBack, input)
		}
	}
	return k, ""
}

// bareCluster returns the name of a service's cluster, or "" if the state has its ARN.
func bareCluster(service storedService) string {
	if strings.HasPrefix(service.Cluster, "arn:") {
		return ""
	}
	return service.Cluster
}

// notTakenBack returns the argument that the update takes back and could not set, and why, or two
// empty texts. The provider sends only what differs from what the engine had, which may be behind AWS.
func (k carried) notTakenBack(wanted, engineHad running) (field, why string) {
	switch {
	case slices.Contains(k.takesBack, countInput) && engineHad.count == wanted.count && k.count != wanted.count:
		return "Scale", fmt.Sprintf("autoscaling has moved the service to %d tasks", k.count)
	case slices.Contains(k.takesBack, revisionInput) && engineHad.revision == wanted.revision && lastSegment(k.revision) != lastSegment(wanted.revision):
		return "Releases", "a pipeline has released " + lastSegment(k.revision)
	}
	return "", ""
}

// differingSettings names the arguments in which two services differ, of those that a rollback
// restores besides the revision.
func differingSettings(a, b storedService) []string {
	first, second := rolledBackSettings(a), rolledBackSettings(b)
	return slices.DeleteFunc(sortedSet(append(sortedKeys(first), sortedKeys(second)...)), func(field string) bool { return slices.Equal(first[field], second[field]) })
}

func rolledBackSettings(s storedService) map[string][]string {
	var targets, capacity []string
	for _, balancer := range s.Balancers {
		targets = append(targets, fmt.Sprint(balancer))
	}
	for _, item := range s.Strategy {
		capacity = append(capacity, fmt.Sprint(item))
	}
	settings := map[string][]string{
		"LoadBalancer or TargetGroups": sortedSet(targets),
		"Capacity":                     sortedSet(capacity),
		"SubnetIDs":                    sortedSet(s.Network.Subnets),
		"ExtraSecurityGroupIDs":        sortedSet(s.Network.Groups),
		"PublicIP":                     {fmt.Sprint(s.Network.PublicIP)},
	}
	// The digest of the settings is stored, so this is left out when there is none.
	if s.Registry.ARN != "" {
		settings[discoveryField] = []string{s.Registry.ARN}
	}
	return settings
}
