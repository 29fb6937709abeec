package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/servicediscovery"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
)

// Discovery gives a service a name by which others reach it. See [Container.Calls]. A caller needs
// no Discovery of its own.
type Discovery struct {
	// Namespace is what [NewNamespace] returned. Required.
	Namespace *Namespace
	// Name is one DNS label, such as "users". Required.
	Name string
	// Via says how callers find the tasks. Default: [DNS].
	Via DiscoveryMethod
}

// DiscoveryMethod is how callers find a service's tasks.
type DiscoveryMethod string

const (
	// DNS lists the tasks' addresses under NAME.DOMAIN in Cloud Map, with a TTL of 10 seconds. Anything
	// in the VPC can resolve it.
	DNS DiscoveryMethod = "dns"
	// ServiceConnect gives each task a proxy, which balances and retries what other services send to
	// NAME. A [Task] cannot call it. The proxy balances each request, or each connection on a [TCP] port.
	// It logs to the service's log group and shares the task's size, so leave it about 256 of CPU and 64 MiB.
	ServiceConnect DiscoveryMethod = "service-connect"
	// DNSAndServiceConnect is both. Services then call through Service Connect, and tasks by DNS.
	DNSAndServiceConnect DiscoveryMethod = "dns-and-service-connect"
)

const (
	discoveryField = "Discovery"
	// mainPort is what Service Connect calls a Port that has no name. It is stored format.
	mainPort = "main"
	// maxDiscoveredTasks is Cloud Map's limit for one name.
	maxDiscoveredTasks = 1000
)

// discovery is a checked Discovery.
type discovery struct {
	namespace    *Namespace
	name         string
	dns, connect bool
	// ports holds the named ports, and under "" the service's own Port if it has one.
	ports map[string]portMapping
}

var serviceLabel = pattern(`one DNS label, such as "users"`, `^`+dnsLabel+`$`, 63, strings.ToLower)

func newDiscovery(p *check.Problems, given *Discovery, t *taskSpec, scale Scale) *discovery {
	if given == nil {
		return nil
	}
	via := choose(p, discoveryField+".Via", given.Via, nil, DNS, ServiceConnect, DNSAndServiceConnect)
	name, err := serviceLabel.Canonical(given.Name)
	p.Add(discoveryField+".Name", err)
	if given.Namespace == nil || given.Namespace.Namespace == nil {
		p.Addf(discoveryField+".Namespace", "is not set; give what ecs.NewNamespace returned")
		return nil
	}
	if scale.ceiling() > maxDiscoveredTasks {
		p.Addf(discoveryField, "Cloud Map lists at most %d tasks under a name, and Scale allows %d; lower it, or use a load balancer", maxDiscoveredTasks, scale.ceiling())
	}
	d := &discovery{namespace: given.Namespace, name: name, dns: via != ServiceConnect, connect: via != DNS}
	server := t.server()
	if _, taken := namedPorts(t.mappings())[mainPort]; server != nil && len(server.PortMappings) > 0 && d.connect {
		if own := &server.PortMappings[0]; own.Name == "" && taken {
			p.Addf(discoveryField, "Service Connect calls a Port that has no name %q, and another port has that name; name port %d in Ports", mainPort, own.Port)
		} else {
			own.Name = cmp.Or(own.Name, mainPort)
		}
	}
	if d.ports = namedPorts(t.mappings()); d.connect {
		d.checkConnect(p, t)
	}
	if server != nil && len(server.PortMappings) > 0 {
		d.ports[""] = server.PortMappings[0]
	}
	return d
}

func (d *discovery) checkConnect(p *check.Problems, t *taskSpec) {
	const most = 64
	if len(d.ports) == 0 {
		p.Addf(discoveryField, "Service Connect publishes ports by name, and the containers have none; give one a Port, or Ports")
	}
	for _, port := range sortedKeys(d.ports) {
		if name := discoveryName(d.name, port); len(name) > most {
			p.Addf(discoveryField+".Name", "with its port it makes %s, and Service Connect allows %d characters; shorten one", check.Quote(name), most)
		}
	}
	t.joinNamespace(p, discoveryField+".Namespace", d.namespace)
}

// discoveryName is that of the Cloud Map service which ECS makes for a port. It is stored format.
func discoveryName(service, port string) string { return service + "-" + port }

// address is what a caller connects to. The two methods have different hosts, so that a caller
// can move from one to the other while the service offers both.
func (d *discovery) address(port int, connect bool) string {
	if connect {
		return fmt.Sprint(d.name, ":", port)
	}
	return fmt.Sprint(d.name, ".", d.namespace.domain, ":", port)
}

// connectPorts returns the names of the ports that Service Connect publishes, in order.
func (d *discovery) connectPorts() []string {
	if d == nil || !d.connect {
		return nil
	}
	return slices.DeleteFunc(sortedKeys(d.ports), func(name string) bool { return name == "" })
}

func (s *Service) claimNames(d *discovery) {
	if d == nil {
		return
	}
	names := []string{d.name}
	for _, port := range d.connectPorts() {
		names = append(names, discoveryName(d.name, port))
	}
	for _, name := range names {
		s.base.Claim(component.Claim{
			Field: discoveryField + ".Name", Name: component.Claimed{Scope: d.namespace, Name: name},
			Taken: "the service %s has the name " + name + " in the same namespace; give each its own",
		})
	}
}

// addRegistry makes the Cloud Map service in which ECS lists the tasks' addresses.
func (s *Service) addRegistry(c *config) (err error) {
	d := c.discovery
	if d == nil || !d.dns {
		return nil
	}
	// Another name is another resource, so that it is made before the old one goes.
	s.Registry, err = component.Make(s.workload.part(d.name+"."+d.namespace.domain), servicediscovery.NewService, &servicediscovery.ServiceArgs{
		Name: pulumi.String(d.name),
		DnsConfig: servicediscovery.ServiceDnsConfigArgs{
			NamespaceId:   d.namespace.Namespace.ID(),
			RoutingPolicy: pulumi.String("MULTIVALUE"),
			DnsRecords:    servicediscovery.ServiceDnsConfigDnsRecordArray{servicediscovery.ServiceDnsConfigDnsRecordArgs{Type: pulumi.String("A"), Ttl: pulumi.Int(10)}},
		},
		// This lets ECS withdraw an unhealthy task. The provider would not send an empty block.
		HealthCheckCustomConfig: servicediscovery.ServiceHealthCheckCustomConfigArgs{FailureThreshold: pulumi.Int(1)},
		// AWS refuses the delete while it lists a task, as it does for a while after the last has stopped.
		ForceDestroy: pulumi.Bool(true),
		Tags:         component.Tags(c.tags),
	})
	return err
}

// serviceConnect returns the input of a service that calls or is called through Service Connect, or nil.
func (s *Service) serviceConnect(c *config) awsecs.ServiceServiceConnectConfigurationPtrInput {
	if c.task.connect == nil {
		return nil
	}
	w := s.workload
	args := awsecs.ServiceServiceConnectConfigurationArgs{
		Enabled:   pulumi.Bool(true),
		Namespace: c.task.connect.Namespace.Arn,
		LogConfiguration: awsecs.ServiceServiceConnectConfigurationLogConfigurationArgs{
			LogDriver: pulumi.String("awslogs"),
			Options: pulumi.StringArray{w.logName, w.logARN}.ToStringArrayOutput().ApplyT(func(group []string) map[string]string {
				return toLogGroup(group[0], locate(group[1]).region, "service-connect")
			}).(pulumi.StringMapOutput),
		},
	}
	var published awsecs.ServiceServiceConnectConfigurationServiceArray
	for _, port := range c.discovery.connectPorts() {
		// Each name is spelled out, as AWS would fill in one that is left out.
		published = append(published, awsecs.ServiceServiceConnectConfigurationServiceArgs{
			PortName:      pulumi.String(port),
			DiscoveryName: pulumi.String(discoveryName(c.discovery.name, port)),
			ClientAlias: awsecs.ServiceServiceConnectConfigurationServiceClientAliasArray{awsecs.ServiceServiceConnectConfigurationServiceClientAliasArgs{
				DnsName: pulumi.String(c.discovery.name), Port: pulumi.Int(c.discovery.ports[port].Port),
			}},
		})
		args.Services = published
	}
	return args
}
