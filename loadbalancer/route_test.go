package loadbalancer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/stacktest"
)

const apiRule = "edge-route-any-[%2Fapi%2F%2A]"

func TestEachPathOfAServiceHasItsOwnPlace(t *testing.T) {
	stack := stacktest.Run(t, program(
		service("web", ecs.LoadBalancer{}), service("api", paths("/api/*", "/api/admin/status")), service("admin", paths("/api/admin/*")),
		service("docs", ecs.LoadBalancer{Hosts: []string{"docs.example.com"}})))
	for path, want := range map[string]string{"/": "web", "/api/a": "api", "/api/admin/a": "admin", "/api/admin/status": "api"} {
		assert.Equal(t, want, answer(stack, "example.com", path), path)
		assert.Equal(t, "docs", answer(stack, "docs.example.com", path), path)
	}
	assert.Subset(t, stack.Get(ruleType, apiRule).DependsOn, []string{
		stack.Get("aws:ecs/service:Service", "api").URN, stack.Get(ruleType, "edge-route-any-[%2Fapi%2Fadmin%2F%2A]").URN,
	})
	assert.Contains(t, stack.Names(ingressType), "api-service-ingress-tcp-8080-lb-edge")
	assert.Contains(t, stack.Names(egressType), "edge-lb-egress-tcp-8080-service-api")
}

func TestRandomRoutes(t *testing.T) {
	// Each list starts with the most specific, and the request beside a pattern fits those after it too.
	hosts := [][2]string{{"api-1.eu.example.com", "api-1.eu.example.com"}, {"api-*.eu.example.com", "api-2.eu.example.com"},
		{"*.eu.example.com", "a.eu.example.com"}, {"*.example.com", "a.example.com"}, {"", "example.org"}}
	paths := [][2]string{{"/api/v1/a", "/api/v1/a"}, {"/api/v1/*", "/api/v1/b"}, {"/api/*", "/api/b"}, {"/a*", "/ab"}, {"", "/b"}}
	random := rand.New(rand.NewPCG(12, 1))
	for range 20 {
		chosen := random.Perm(len(hosts) * len(paths))[:2+random.IntN(10)]
		routes := make([]edit, len(chosen))
		for i, n := range chosen {
			routes[i] = respond(hosts[n/len(paths)][0], paths[n%len(paths)][0])
		}
		stack := stacktest.Run(t, program(routes...))
		for h, host := range hosts {
			for p, path := range paths {
				want := "404"
				if fit := slices.DeleteFunc(slices.Clone(chosen), func(n int) bool { return n/len(paths) < h || n%len(paths) < p }); len(fit) > 0 {
					want = hosts[slices.Min(fit)/len(paths)][0] + " " + paths[slices.Min(fit)%len(paths)][0]
				}
				require.Equal(t, want, answer(stack, host[1], path[1]))
			}
		}
		random.Shuffle(len(routes), func(i, j int) { routes[i], routes[j] = routes[j], routes[i] })
		require.Equal(t, priorities(stack), priorities(stacktest.Run(t, program(routes...))))
		fewer := stack.Edit(t, program(routes[1:]...))
		require.Len(t, steps(fewer), 1)
		require.Len(t, steps(fewer.After.Edit(t, program(routes...))), 1)
	}
}

func TestRoutesThatShareAHashKeepTheirNumbers(t *testing.T) {
	// Their band has room for 28.
	routes := make([]edit, 29)
	for i := range routes {
		routes[i] = respond(fmt.Sprintf("*.s%d.com", i), "/api/*")
	}
	stack := stacktest.Run(t, program(routes[14:28]...))
	plan := stack.Edit(t, program(routes[:28]...))
	plan.AssertDeployable(t)
	assert.Len(t, steps(plan), 14)
	assert.Len(t, slices.Compact(slices.Sorted(maps.Values(priorities(plan.After)))), 28)
	assert.Len(t, steps(plan.After.Edit(t, program(routes[:14]...))), 14)

	reversed := slices.Clone(routes[:28])
	slices.Reverse(reversed)
	assert.Equal(t, priorities(stacktest.Run(t, program(routes[:28]...))), priorities(stacktest.Run(t, program(reversed...))))

	_, err := stacktest.Try(t, program(routes...))
	assert.ErrorContains(t, err, "no priority left")
}

func TestRoutesThatCannotBeToldApart(t *testing.T) {
	for _, pair := range [][2]ecs.LoadBalancer{
		{paths("/a", "/api/*"), paths("/api/**")},
		{{}, paths("*")},
		{paths("*.png"), paths("/*.png")},
		{paths("/api/*"), paths("/*.png")},
		{{Hosts: []string{"a-*.example.com"}}, {Hosts: []string{"*-b.Example.com"}, Paths: []string{"/*"}}},
	} {
		stack, err := stacktest.Try(t, program(service("a", pair[0]), service("b", pair[1])))
		require.ErrorContains(t, err, `of the service "a": some requests match both`)
		assert.Equal(t, []string{"a"}, stack.Names("driftless:ecs:Service"))
	}
	stacktest.Run(t, program(service("a", paths("/api/*", "/*.png")), service("b", ecs.LoadBalancer{Hosts: []string{"b.example.com"}, Paths: []string{"/api/*"}})))
}

func TestEditsOfAServicesRoute(t *testing.T) {
	web := service("web", paths("/*"))
	before := stacktest.Run(t, program(service("api", paths("/api/*", "/v1/*")), web))
	for name, c := range map[string]struct {
		edits []edit
		want  []string
	}{
		"order":         {[]edit{web, service("api", paths("/v1/*", "/api/*"))}, nil},
		"another path":  {[]edit{web, service("api", paths("/v1/*", "/v2"))}, []string{"delete ListenerRule " + apiRule, "create ListenerRule edge-route-any-[%2Fv2]"}},
		"another owner": {[]edit{service("web", paths("/*", "/api/*")), service("api", paths("/v1/*"))}, []string{"update ListenerRule " + apiRule}},
		"rename":        {[]edit{web, service("shop", paths("/api/*", "/v1/*"), naming.Formerly("api"))}, []string{"update TargetGroup shop", "update SecurityGroup shop-service"}},
		"a priority": {[]edit{web, service("api", ecs.LoadBalancer{Priority: 5, Paths: []string{"/api/*"}})}, []string{
			"update ListenerRule api-holder", "create ListenerRule api-route", "delete ListenerRule " + apiRule, "delete ListenerRule edge-route-any-[%2Fv1%2F%2A]",
		}},
	} {
		plan := before.Edit(t, program(c.edits...))
		plan.AssertDeployable(t)
		assert.ElementsMatch(t, c.want, steps(plan), name)
	}
}

func TestGivenPriorities(t *testing.T) {
	at := func(name string, priority int) edit {
		return service(name, ecs.LoadBalancer{Priority: priority, Paths: []string{"/" + name}})
	}
	before := stacktest.Run(t, program(at("a", 1), at("b", 2)))
	for _, edits := range [][]edit{{at("a", 2), at("b", 1)}, {at("a", 1), at("c", 2)}} {
		plan, err := before.TryEdit(t, program(edits...))
		require.ErrorContains(t, err, `LoadBalancer.Priority: the deployed rule "b-`)
		assert.Empty(t, plan.Updates)
		assert.Empty(t, plan.Collisions)
	}
	assert.Len(t, steps(before.Edit(t, program(at("a", 3), at("b", 2)))), 2)

	route := respond("example.com", "")
	taken := priorities(stacktest.Run(t, program(route)))["edge-route-example.com-any"]
	assert.Equal(t, taken+1, priorities(stacktest.Run(t, program(route, at("a", taken))))["edge-route-example.com-any"])
}

func TestTheWiderServiceGivesUpItsPriorityFirst(t *testing.T) {
	both := func(api, web int) pulumi.RunFunc {
		return program(service("api", ecs.LoadBalancer{Priority: api, Paths: []string{"/api/*"}}), service("web", ecs.LoadBalancer{Priority: web, Paths: []string{"/*"}}))
	}
	before := stacktest.Run(t, both(10, 20))
	for _, web := range []int{20, 0} {
		_, err := before.TryEdit(t, both(0, web))
		require.ErrorContains(t, err, `LoadBalancer.Via: the deployed rule "web-route"`)
	}
	assert.Equal(t, "api", answer(before.Edit(t, both(10, 0)).After.Edit(t, both(0, 0)).After, "", "/api/a"))
}

func TestServicesThatDependOnEachOtherDoNotWaitForEver(t *testing.T) {
	stack := stacktest.Run(t, program(respond("", ""), then(func(s *setup, edge *loadbalancer.LoadBalancer) error {
		web, err := newService(s.ctx, "web", ecs.LoadBalancer{Via: edge, Paths: []string{"/a*"}}, pulumi.DependsOn([]pulumi.Resource{edge}))
		if err != nil {
			return err
		}
		assert.Same(t, edge.Rule("", "/a*"), web.ListenerRule)
		web.ARN.ApplyT(func(string) error {
			return edge.AddRoutes(loadbalancer.Route{Paths: []string{"/late"}, To: loadbalancer.Respond(200, "late")})
		})
		_, err = newService(s.ctx, "api", ecs.LoadBalancer{Via: edge, Paths: []string{"/api/*"}}, pulumi.DependsOn([]pulumi.Resource{web}))
		return err
	})))
	assert.Equal(t, "api", answer(stack, "", "/api/a"))
	assert.Equal(t, "late", answer(stack, "", "/late"))
}

func TestBadUsesOfVia(t *testing.T) {
	for want, edits := range map[string][]edit{
		"remove ListenerARN, Group and Priority": {service("api", ecs.LoadBalancer{ListenerARN: targetGroup})},
		"only over HTTPS":                        {plain, service("api", ecs.LoadBalancer{GRPC: true})},
		"gRPC statuses":                          {service("api", ecs.LoadBalancer{GRPC: true, HealthCodes: "200"})},
		"the range 12-2 runs backwards":          {service("api", ecs.LoadBalancer{GRPC: true, HealthCodes: "12-2"})},
		"Via: is nil or empty": {then(func(s *setup, _ *loadbalancer.LoadBalancer) error {
			_, err := newService(s.ctx, "api", ecs.LoadBalancer{Via: (*loadbalancer.LoadBalancer)(nil)})
			return err
		})},
	} {
		_, err := stacktest.Try(t, program(edits...))
		assert.ErrorContains(t, err, want)
	}
}

func TestGRPC(t *testing.T) {
	const method = "/grpc.health.v1.Health/Check"
	stack := stacktest.Run(t, program(service("a", ecs.LoadBalancer{GRPC: true}), service("b", ecs.LoadBalancer{GRPC: true, Paths: []string{"/b.*"}, HealthPath: method})))
	wantInputs(t, stack.Get(groupType, "a"), map[string]any{"protocolVersion": "GRPC", "healthCheck.path": "/AWS.ALB/healthcheck", "healthCheck.matcher": "12"})
	wantInputs(t, stack.Get(groupType, "b"), map[string]any{"healthCheck.path": method, "healthCheck.matcher": "0"})
	plan := stack.Edit(t, program(service("a", ecs.LoadBalancer{})))
	plan.AssertDeployable(t)
	assert.Contains(t, steps(plan), "replace TargetGroup a")
}

func TestRedirects(t *testing.T) {
	for location, want := range map[string]string{
		"https://Example.com":          "HTTPS example.com 443 /#{path} #{query}",
		"https://example.com:8443/a?b": "HTTPS example.com 8443 /a b",
		"/docs":                        "#{protocol} #{host} #{port} /docs #{query}",
	} {
		rule := routed(stacktest.Run(t, program(route(loadbalancer.Route{Paths: []string{"/"}, To: loadbalancer.TemporaryRedirect(location)}))))[0]
		var got []string
		for _, field := range strings.Fields("protocol host port path query statusCode") {
			got = append(got, rule.Input("actions[0].redirect."+field).(string))
		}
		assert.Equal(t, want+" HTTP_302", strings.Join(got, " "))
	}
}

func TestTooManyRulesGiveAWarning(t *testing.T) {
	routes := make([]edit, 100) // The redirect of port 80 is one more.
	for i := range routes {
		routes[i] = respond(fmt.Sprintf("s%d.example.com", i), "")
	}
	assert.Empty(t, stacktest.Run(t, program(routes[1:]...)).Warnings)
	assert.Len(t, stacktest.Run(t, program(routes...)).Warnings, 1)
}
