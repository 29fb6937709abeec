package ecs

import (
	"slices"

	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
)

// checkPipelinePorts refuses to send a load balancer's requests to a port that the running revision
// lacks. A pipeline owns that revision, so the update would not change it, and ECS would refuse halfway.
func (s *Service) checkPipelinePorts(c *config, service storedService, live late.Value[running]) error {
	added := slices.DeleteFunc(c.targets(), service.isTarget)
	if !c.pipeline || len(added) == 0 {
		return nil
	}
	containers, err := s.runningContainers(live)
	if err != nil && !adopt.NotFound(err) {
		return s.base.Errorf("Releases", "reading the live revision of %s: %v", service.Name, err)
	}
	for _, t := range added {
		if len(containers) > 0 && !slices.ContainsFunc(containers, t.isServedBy) {
			return s.base.Errorf("Releases", "the revision that the pipeline runs has no port %d in a container %q; "+
				"have the pipeline deploy that port first, or use ecs.ReleasedByPulumi for this update", t.port, t.container)
		}
	}
	return nil
}

func (s *Service) runningContainers(service late.Value[running]) ([]definition, error) {
	live, err := service.Wait()
	if err != nil {
		return nil, err
	}
	revision, err := component.Lookup(s.base, awsecs.LookupTaskDefinition, &awsecs.LookupTaskDefinitionArgs{TaskDefinition: live.revision})
	if err != nil {
		return nil, err
	}
	return storedDefinition{Containers: revision.ContainerDefinitions}.containers(), nil
}

// isTarget reports whether the service is deployed with a load balancer on the target's container and port.
func (s storedService) isTarget(t target) bool {
	for _, b := range s.Balancers {
		if b.Container == t.container && b.Port == t.port {
			return true
		}
	}
	return false
}

func (t target) isServedBy(d definition) bool {
	return d.Name == t.container && slices.ContainsFunc(d.PortMappings, func(m portMapping) bool { return m.Port == t.port })
}
