package ecs

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

func (s *Service) addService(c *config) (err error) {
	args := &awsecs.ServiceArgs{
		Cluster:                    component.Ptr(c.cluster),
		TaskDefinition:             s.TaskDefinition.Arn,
		DesiredCount:               pulumi.Int(c.scale.least),
		NetworkConfiguration:       awsecs.ServiceNetworkConfigurationArgs{Subnets: c.subnets, SecurityGroups: s.workload.groupIDs(), AssignPublicIp: pulumi.Bool(c.publicIP)},
		LoadBalancers:              c.loadBalancers(),
		CapacityProviderStrategies: c.capacity.input(),
		// Without it the provider replaces the service to change its strategy.
		ForceNewDeployment:              pulumi.Bool(true),
		WaitForSteadyState:              pulumi.Bool(true),
		DeploymentMinimumHealthyPercent: pulumi.Int(100),
		DeploymentMaximumPercent:        pulumi.Int(200),
		DeploymentCircuitBreaker:        awsecs.ServiceDeploymentCircuitBreakerArgs{Enable: pulumi.Bool(true), Rollback: pulumi.Bool(true)},
		// The provider's default is not AWS's.
		AvailabilityZoneRebalancing: pulumi.String("ENABLED"),
		// Removing it would send nothing, so AWS would keep the old value.
		PropagateTags:        pulumi.String(c.propagation),
		EnableEcsManagedTags: pulumi.Bool(true),
		EnableExecuteCommand: pulumi.Bool(c.exec),
		Tags:                 component.Tags(c.tags),
	}
	if args.ServiceConnectConfiguration = s.serviceConnect(c); s.Registry != nil {
		args.ServiceRegistries = awsecs.ServiceServiceRegistriesArgs{RegistryArn: s.Registry.Arn}
	}
	if c.graceSeconds > 0 {
		args.HealthCheckGracePeriodSeconds = pulumi.Int(c.graceSeconds)
	}
	// A service that was taken over has a fixed name, which would otherwise make a replacement delete first.
	child := autoNamed(s.base).With(pulumi.DependsOn(s.workload.prerequisites), pulumi.DeleteBeforeReplace(false), pulumi.IgnoreChanges(c.ownedOutside()))
	var existing late.Value[carried]
	if s.workload.self != nil || c.takeOver != "" {
		existing = late.Go(s.base.Ctx, func() (carried, error) { return s.findExisting(c) })
		s.carryInto(args, c, existing)
		child = adopt.From(child, existing, func(k carried) adopt.Origin { return k.origin })
	}
	if c.takeOver != "" || slices.ContainsFunc(s.deployed.services, func(r storedService) bool { return r.Triggers.TakenOver != "" }) {
		// It keeps its name until it is replaced, and then gets one that is not in use.
		child = child.With(late.Options(existing, func(k carried, opts *pulumi.ResourceOptions) {
			if k.takenOver {
				opts.IgnoreChanges = append(opts.IgnoreChanges, "name")
			}
		}))
	}
	if s.Service, err = component.Make(child, awsecs.NewService, args); err != nil {
		return err
	}
	s.released = late.Go(s.base.Ctx, func() (string, error) { return s.confirmRelease(c, existing) })

	var arn pulumi.StringInput = s.Service.ID()
	s.outputs["arn"], s.outputs["confirmedSettings"], s.outputs["secretVersions"] = arn, late.Settled(s.released), s.releasedVersions(existing)
	// What an update could not take back stays listed for the next.
	s.outputs["ownedOutside"] = s.released.Guard(pulumi.String(strings.Join(c.ownedOutside(), ",")))
	if c.takeOver != "" {
		arn = adopt.Kept(s.base, s.Service, c.takeOver, c.takeOver, "see which input the preview blames, and give the value that the service has now").Guard(arn)
	}
	s.ARN, s.Name = s.released.Guard(arn).ToStringOutput(), s.released.Guard(s.Service.Name).ToStringOutput()
	return nil
}

// findExisting works out what to carry over from the component's service, or the one to take over.
func (s *Service) findExisting(c *config) (carried, error) {
	self, err := s.workload.self.Wait()
	if err != nil {
		return carried{}, err
	}
	cluster, err := late.Await(c.cluster)
	if err != nil {
		return carried{}, err
	}
	d := s.deployed
	service := d.serviceOf(self)
	if err := s.checkTakeOver(c, cluster.Text, service); err != nil {
		return carried{}, err
	}
	if !service.Exists() {
		return s.takeOver(c, cluster.Text)
	}
	k, replacedBy := c.carryOver(s.base.Name, cluster.Text, state.Component(self, d.components), service)
	if replacedBy != "" {
		return k, s.base.Errorf(replacedBy, "this would replace the service %s, and the provider ends the old tasks without waiting for the new ones to be healthy; "+
			"add a second service with the new value, and remove this one in a later update", service.Name)
	}
	live := sync.OnceValues(func() (running, error) { return s.lookUp(service.Cluster, service.Name) })
	if err := s.checkPipelinePorts(c, service, live); err != nil {
		return k, err
	}
	k.unproven = state.Component(self, d.components).ARN == "" && d.awaitsRoute(self)
	// What the program goes on ignoring, as for a raw scaling target, is not taken back.
	k.takesBack = slices.DeleteFunc(k.takesBack, func(input string) bool { return slices.Contains(s.base.Options.IgnoreChanges, input) })
	if k.name = service.Name; k.versions == nil {
		k.versions = d.versions
	}
	// Any update may be a replacement, by --replace. A preview has no use for what is running.
	if len(k.takesBack) == 0 && (len(c.ownedOutside()) == 0 || s.base.Ctx.DryRun()) {
		return k, nil
	}
	k.running, err = live()
	if adopt.NotFound(err) {
		return carried{origin: k.origin, takenOver: k.takenOver}, nil
	} else if err != nil {
		return k, s.base.Errorf("Scale and Releases", "reading the live count and revision of %s: %v", service.Name, err)
	}
	return k, nil
}

func (s *Service) lookUp(cluster, name string) (running, error) {
	live, err := component.Lookup(s.base, awsecs.LookupService, &awsecs.LookupServiceArgs{ClusterArn: cluster, ServiceName: name})
	if err != nil {
		return running{}, err
	}
	return running{live.DesiredCount, live.TaskDefinition}, nil
}

// carryInto puts what is carried over into the service's inputs.
func (s *Service) carryInto(args *awsecs.ServiceArgs, c *config, existing late.Value[carried]) {
	// keep returns what is carried over, or else the program's value. Either way it depends on the latter.
	keep := func(given pulumi.StringInput, pick func(carried) string) pulumi.StringOutput {
		return given.ToStringOutput().ApplyT(func(value string) (string, error) {
			k, err := existing.Wait()
			return cmp.Or(pick(k), value), err
		}).(pulumi.StringOutput)
	}
	args.Cluster = keep(c.cluster, func(k carried) string { return k.cluster })
	if c.pipeline {
		args.TaskDefinition = keep(s.TaskDefinition.Arn, func(k carried) string { return k.revision })
	}
	args.DesiredCount = late.Output[pulumi.IntOutput](existing, func(k carried) int { return min(max(k.count, c.scale.least), c.scale.most) })
	args.Triggers = late.Output[pulumi.StringMapOutput](existing, s.triggers)
	args.LaunchType = late.Output[pulumi.StringPtrOutput](existing, func(k carried) *string {
		if k.launchType {
			return new(fargate)
		}
		return nil
	})
	args.CapacityProviderStrategies = late.Output[awsecs.ServiceCapacityProviderStrategyArrayOutput](existing, func(k carried) []awsecs.ServiceCapacityProviderStrategy {
		if k.launchType {
			return nil
		}
		return c.capacity.strategy()
	})
}
