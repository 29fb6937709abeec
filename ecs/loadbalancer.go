package ecs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/routing"
	"github.com/driftless-go/driftless/securitygroup"
)

// LoadBalancer routes some of the requests that reach an Application Load Balancer to a service.
// They are routed once the tasks run. Give Via, or else ListenerARN, Group and Priority.
type LoadBalancer struct {
	// Via is what loadbalancer.New returned. Of its routes that match a request, the one with the
	// more specific host gets it, and then the one with the more specific path.
	Via Router
	// Hosts lists the host names to route, such as "api.example.com" or "*.example.com". A request
	// must match one of Hosts and one of Paths. Without Via, give at least one of the two, and at
	// most 5 values in all. Default: every host.
	Hosts []string
	// Paths lists the paths to route, such as "/api/*". Default: every path.
	Paths []string

	// ListenerARN is the ARN of a listener made elsewhere. Required without Via.
	ListenerARN pulumi.StringInput
	// Group is that load balancer's security group. The container's port is opened between it and
	// the service. Required without Via.
	Group *securitygroup.Group
	// Priority is the rule's place among the listener's, lowest first, from 1 to 25000. The
	// service also takes the priority 25000 above it. One that another deployed rule has stops the
	// preview, so to swap two, first move one to a free number. Of two services whose rules overlap,
	// move the later one to Via first. Required without Via.
	Priority int

	// GRPC says that the container speaks gRPC, which needs an HTTPS listener. An edit replaces the
	// target group. Default: HTTP/1.1.
	GRPC bool
	// Container is the container whose Port gets the requests. Default: the only one with a Port.
	Container string
	// HealthPath is what the load balancer requests every 10 seconds. Default: "/" or, with GRPC, a
	// method that no server has.
	HealthPath string
	// HealthCodes lists the statuses of a healthy answer, as in "200,204" or "200-399". Default:
	// "200-299" or, with GRPC, "0" for a HealthPath and "12" (unimplemented) without one.
	HealthCodes string
	// DrainTime is how long a task that is stopping may finish its requests, up to 1 hour. Default: 1 minute.
	DrainTime time.Duration
}

// Router is a *loadbalancer.LoadBalancer. It is an interface so that a program without one need not
// compile that package.
type Router interface{ routing.Balancer }

// TargetGroup is a target group of type "ip" that was made elsewhere: a Network Load Balancer's,
// say, or that of a service that is taken over. It must belong to a load balancer before the
// service can join it, and AllowFrom must let that load balancer in.
type TargetGroup struct {
	// ARN is the target group's ARN. Required.
	ARN pulumi.StringInput
	// Container is the container that gets the traffic. Default: the only one with a Port.
	Container string
	// Port is the container's Port or one of its ExtraPorts. Default: its Port.
	Port int
}

const (
	routeField      = "LoadBalancer"
	maxTargetGroups = 5
)

// target is a container's port in a target group.
type target struct {
	arn       pulumi.StringInput
	container string
	port      int
}

// route is a checked LoadBalancer.
type route struct {
	target
	listener                pulumi.StringInput
	group                   *securitygroup.Group
	grpc                    bool
	drainSeconds            int
	healthPath, healthCodes string

	// via and matches are set with Via, and the rest without it.
	via     *routing.Table
	matches []routing.Match
	// given is the listener as the program has it, which is equal for services that share one.
	given        pulumi.StringInput
	priority     int
	hosts, paths []string
}

var (
	healthPathFormat = pattern(`a path such as "/healthz"`, `^/[!-~]*$`, 1024, nil)
	healthCodeFormat = pattern(`statuses from 200 to 499, as in "200,204" or "200-399"`, `^[234]\d\d(-[234]\d\d|(,[234]\d\d)*)$`, 1024, sortCodes)
	grpcCodeFormat   = pattern(`gRPC statuses from 0 to 99, as in "0,12" or "0-99"`, `^\d\d?(-\d\d?|(,\d\d?)*)$`, 1024, sortCodes)
)

func sortCodes(codes string) string {
	return strings.Join(sortedSet(strings.Split(strings.ReplaceAll(codes, " ", ""), ",")), ",")
}

func newRoute(p *check.Problems, given *LoadBalancer, t *taskSpec) *route {
	if given == nil {
		return nil
	}
	r := &route{
		target:       t.target(p, routeField, given.Container, 0),
		grpc:         given.GRPC,
		drainSeconds: seconds(p, routeField+".DrainTime", cmp.Or(given.DrainTime, time.Minute), time.Second, time.Hour),
	}
	if given.Via != nil {
		r.checkVia(p, given)
	} else {
		r.checkListener(p, given)
	}
	r.checkHealth(p, given)
	return r
}

func (r *route) checkVia(p *check.Problems, given *LoadBalancer) {
	r.matches = routing.Matches(p, routeField, given.Hosts, given.Paths)
	if !check.Missing(given.ListenerARN) || given.Group != nil || given.Priority != 0 {
		p.Addf(routeField+".Via", "is set, so the load balancer chooses the listener, group and priority; remove ListenerARN, Group and Priority")
	}
	if r.via = routing.TableOf(given.Via); r.via == nil {
		p.Addf(routeField+".Via", "is nil or empty; give what loadbalancer.New returned")
		return
	}
	r.listener, r.group = r.via.Listener, r.via.Group
	if r.grpc && !r.via.HTTPS {
		p.Addf(routeField+".GRPC", "AWS routes gRPC only over HTTPS, and the load balancer has PlainHTTP; give it a certificate")
	}
	r.via.Check(p, routing.Route{Field: routeField, Matches: r.matches})
}

func (r *route) checkListener(p *check.Problems, given *LoadBalancer) {
	r.listener = p.String(routeField+".ListenerARN", given.ListenerARN, listenerARN)
	r.given, r.group = identity(given.ListenerARN, r.listener), checkGroup(p, routeField+".Group", given.Group)
	r.hosts, r.paths = routing.Hosts(p, routeField+".Hosts", given.Hosts), routing.Paths(p, routeField+".Paths", given.Paths)
	if r.priority = given.Priority; r.priority < 1 || r.priority > routing.MaxGiven {
		p.Addf(routeField+".Priority", "%d is not a priority; give 1 to %d, one that no other rule of the listener has. Lower ones are tried first", r.priority, routing.MaxGiven)
	}
	switch all := slices.Concat(r.hosts, r.paths); {
	case len(given.Hosts)+len(given.Paths) == 0:
		p.Addf(routeField, `has neither Hosts nor Paths; say which requests to route, or give Paths: []string{"/*"} for all`)
	case len(all) > routing.MaxValues || routing.Wildcards(all...) > routing.MaxWildcards:
		p.Addf(routeField, "has %d hosts and paths with %d wildcards, and a rule takes %d of each; list fewer", len(all), routing.Wildcards(all...), routing.MaxValues)
	}
}

func (r *route) checkHealth(p *check.Problems, given *LoadBalancer) {
	path := p.Optional(routeField+".HealthPath", given.HealthPath, healthPathFormat)
	usualPath, usualCodes, format := "/", "200-299", healthCodeFormat
	if r.grpc && path == "" {
		// No server has this method, and any that runs says so with status 12.
		usualPath, usualCodes, format = "/AWS.ALB/healthcheck", "12", grpcCodeFormat
	} else if r.grpc {
		usualCodes, format = "0", grpcCodeFormat
	}
	r.healthPath, r.healthCodes = cmp.Or(path, usualPath), cmp.Or(p.Optional(routeField+".HealthCodes", given.HealthCodes, format), usualCodes)
	if from, to, isRange := strings.Cut(r.healthCodes, "-"); isRange && cmp.Or(len(from)-len(to), strings.Compare(from, to)) > 0 {
		p.Addf(routeField+".HealthCodes", "the range %s runs backwards; write %s-%s", r.healthCodes, to, from)
	}
}

func checkTargetGroups(p *check.Problems, args *ServiceArgs, t *taskSpec) []target {
	most := maxTargetGroups
	if args.LoadBalancer != nil {
		most--
	}
	if len(args.TargetGroups) > most {
		p.Addf("TargetGroups", "there are %d; a service can join %d, its LoadBalancer's among them", len(args.TargetGroups), maxTargetGroups)
		return nil
	}
	var targets []target
	for i, given := range args.TargetGroups {
		field := check.Index("TargetGroups", i)
		target := t.target(p, field, given.Container, given.Port)
		target.arn = p.String(field+".ARN", given.ARN, targetGroupARN)
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// target finds the container and port that a load balancer means.
func (t *taskSpec) target(p *check.Problems, field, name string, port int) target {
	c := t.server()
	if name != "" {
		c = t.container(name)
	}
	switch {
	case len(t.containers) == 0:
	case c == nil && name == "":
		p.Addf(field+".Container", "is not set, and not exactly one container has a Port; give a Port to one of %q and name it here", t.names())
	case c == nil:
		p.Addf(field+".Container", "there is no container %s; give one of %q", check.Quote(name), t.names())
	case port == 0 && c.port == 0:
		p.Addf(field+".Container", "%s has no Port; give it the one that it listens on", check.Quote(name))
	case port != 0 && !slices.ContainsFunc(c.PortMappings, func(m portMapping) bool { return m.Port == port }):
		p.Addf(field+".Port", "%s does not listen on %d; add it to that container's ExtraPorts", check.Quote(c.Name), port)
	default:
		return target{container: c.Name, port: cmp.Or(port, c.port)}
	}
	return target{}
}
