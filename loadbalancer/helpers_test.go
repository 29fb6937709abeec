package loadbalancer_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

const (
	balancerType = "aws:lb/loadBalancer:LoadBalancer"
	listenerType = "aws:lb/listener:Listener"
	ruleType     = "aws:lb/listenerRule:ListenerRule"
	groupType    = "aws:lb/targetGroup:TargetGroup"
	recordType   = "aws:route53/record:Record"
	ingressType  = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
	egressType   = "aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule"

	here        = ":us-east-1:123456789012:"
	vpcID       = pulumi.String("vpc-0123456789abcdef0")
	certificate = pulumi.String("arn:aws:acm" + here + "certificate/1")
	webACL      = pulumi.String("arn:aws:wafv2" + here + "regional/webacl/edge/1")
	targetGroup = pulumi.String("arn:aws:elasticloadbalancing" + here + "targetgroup/old/73e2d6bc24d8a067")
)

var subnets = pulumi.ToStringArray([]string{"subnet-a", "subnet-b"})

// setup is a call of New, and what follows it, that edits can change.
type setup struct {
	*loadbalancer.Args
	ctx  *pulumi.Context
	name string
	opts []pulumi.ResourceOption
	then []func(*loadbalancer.LoadBalancer) error
}

type edit = func(*setup)

func program(edits ...edit) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		s := &setup{ctx: ctx, name: "edge", Args: &loadbalancer.Args{VpcID: vpcID, SubnetIDs: subnets, CertificateARN: certificate}}
		for _, e := range edits {
			e(s)
		}
		edge, err := loadbalancer.New(ctx, s.name, s.Args, s.opts...)
		for _, next := range s.then {
			if err == nil {
				err = next(edge)
			}
		}
		return err
	}
}

func then(next func(*setup, *loadbalancer.LoadBalancer) error) edit {
	return func(s *setup) {
		s.then = append(s.then, func(edge *loadbalancer.LoadBalancer) error { return next(s, edge) })
	}
}

func newService(ctx *pulumi.Context, name string, route ecs.LoadBalancer, opts ...pulumi.ResourceOption) (*ecs.Service, error) {
	return ecs.NewService(ctx, name, &ecs.ServiceArgs{
		ClusterARN: pulumi.String("arn:aws:ecs" + here + "cluster/main"), VpcID: vpcID, SubnetIDs: subnets, LoadBalancer: &route,
		Containers: map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.27"), Port: 8080}},
	}, opts...)
}

// service adds a service, with Via unless the route has a priority.
func service(name string, route ecs.LoadBalancer, opts ...pulumi.ResourceOption) edit {
	return then(func(s *setup, edge *loadbalancer.LoadBalancer) error {
		route := route
		if route.Priority == 0 {
			route.Via = edge
		} else {
			route.ListenerARN, route.Group = edge.Listener.Arn, edge.Group
		}
		_, err := newService(s.ctx, name, route, opts...)
		return err
	})
}

func paths(list ...string) ecs.LoadBalancer { return ecs.LoadBalancer{Paths: list} }

// respond adds a route that answers with its own host and path.
func respond(host, path string) edit {
	return route(loadbalancer.Route{Hosts: strings.Fields(host), Paths: strings.Fields(path), To: loadbalancer.Respond(200, host+" "+path)})
}

func route(r loadbalancer.Route) edit { return func(s *setup) { s.Routes = append(s.Routes, r) } }

func domain(names ...string) edit {
	return func(s *setup) {
		s.CertificateARN, s.Domain = nil, &loadbalancer.Domain{ZoneID: pulumi.String("Z0123456789"), Names: names}
	}
}

func plain(s *setup) { s.CertificateARN, s.PlainHTTP = nil, true }

// complete uses every kind of child.
func complete(s *setup) {
	s.Public, s.IPv6, s.Clients, s.WebACLARN = true, true, traffic.Anywhere, webACL
	s.ExtraCertificateARNs = pulumi.StringMap{"legacy": certificate}
	s.AccessLogs = &loadbalancer.AccessLogs{Bucket: pulumi.String("logs"), Prefix: "edge"}
	domain("example.com", "*.example.com")(s)
	route(loadbalancer.Route{Hosts: []string{"www.example.com"}, To: loadbalancer.Redirect("https://example.com")})(s)
	route(loadbalancer.Route{Paths: []string{"/old/*"}, To: loadbalancer.Forward(targetGroup)})(s)
}

// steps lists a plan's changes as "verb Type name".
func steps(plan *stacktest.Plan) []string {
	var list []string
	for verb, changes := range map[string][]stacktest.Change{
		"create": plan.Creates, "update": plan.Updates, "replace": plan.Replaces, "delete": plan.Deletes, "change": plan.Unknown,
	} {
		for _, c := range changes {
			list = append(list, verb+" "+c.Type[strings.LastIndex(c.Type, ":")+1:]+" "+c.Name)
		}
	}
	return list
}

func priority(rule stacktest.Resource) int { return int(rule.Input("priority").(float64)) }

func priorities(stack *stacktest.Stack) map[string]int {
	byName := map[string]int{}
	for _, rule := range routed(stack) {
		byName[rule.Name] = priority(rule)
	}
	return byName
}

// routed returns the rules of the listener that has the routes.
func routed(stack *stacktest.Stack) []stacktest.Resource {
	return slices.DeleteFunc(stack.OfType(ruleType), func(rule stacktest.Resource) bool { return rule.Name == "edge-redirect" })
}

// answer tries the stack's rules as AWS does, and returns the service or the body that a request gets.
func answer(stack *stacktest.Stack, host, path string) string {
	rules := routed(stack)
	slices.SortFunc(rules, func(a, b stacktest.Resource) int { return cmp.Compare(priority(a), priority(b)) })
	for _, rule := range rules {
		fits := rule.Input("conditions[0].sourceIp") == nil
		for field, text := range map[string]string{"hostHeader": host, "pathPattern": path} {
			if pattern, ok := cmp.Or(rule.Input("conditions[0]."+field+".values[0]"), rule.Input("conditions[1]."+field+".values[0]")).(string); ok {
				fits = fits && regexp.MustCompile("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$").MatchString(text)
			}
		}
		if !fits {
			continue
		}
		for _, group := range stack.OfType(groupType) {
			if group.ID == rule.Input("actions[0].targetGroupArn") {
				return group.Name
			}
		}
		return rule.Input("actions[0].fixedResponse.messageBody").(string)
	}
	return "404"
}
