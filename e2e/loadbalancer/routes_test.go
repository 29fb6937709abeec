package loadbalancer_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/netmodel"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/naming"
)

func TestRoutesChangeWithNoGap(t *testing.T) {
	w := newWorld(t)
	w.Up(w.program(plain, service("api", 10, "/api/v1/*"), service("web", 20, "/*")), unchecked)
	w.TryUp(w.program(plain, service("api", 20, "/api/v1/*"), service("web", 10, "/*"))).
		WantError("move or remove that rule in an update of its own").WantWrites()

	// The services give up their priorities, the wider one first, and a route comes between them.
	w.TryPreview(w.program(plain, service("api", 0, "/api/v1/*"), service("web", 0))).WantError("move that one to Via first")
	w.Up(w.program(plain, service("api", 10, "/api/v1/*"), service("web", 0)), unchecked)
	gone := loadbalancer.Respond(410, "gone")
	w.Up(w.program(plain, service("api", 0, "/api/v1/*"), service("web", 0), route("/api/*", gone)))
	assert.Equal(t, []string{w.Output("api"), "410", w.Output("web")}, []string{w.answer("80", "/api/v1/a"), w.answer("80", "/api/a"), w.answer("80", "/a")})

	// /api/v1/a stays with api, which the new /api/v* must not take even for a moment.
	moved := loadbalancer.Redirect("/api/v1/")
	w.Up(w.program(plain, service("api", 0, "/api/v1*", "/api/*"), service("web", 0), route("/api/v*", moved)), unchecked).
		WantChanges(harness.Counts{Create: 2, Update: 1, Delete: 1})

	// Nor when both go. The last route goes from a service to a redirect in place.
	last := func(to loadbalancer.Target) pulumi.RunFunc {
		return w.program(plain, service("api", 0, "/api/*"), service("web", 0, "/web/*"), route("/*", to))
	}
	w.Up(last(loadbalancer.Redirect("https://example.org"))).WantChanges(harness.Counts{Create: 1, Update: 1, Delete: 2})
	assert.Equal(t, w.Output("api"), w.answer("80", "/api/v1/a"))

	// After a failed edit the provider would report success without sending it.
	w.TryUp(last(gone), harness.FailWrite(1), harness.NoPreview()).WantError(harness.InjectedFailure)
	w.TryPreview(last(gone)).WantError("pulumi up --refresh")
	w.Up(last(gone), harness.Flags("--refresh"), harness.NoPreview(), unchecked).WantWrites("ModifyRule")
	w.Destroy()
}

func TestARenameAndAChangeOfProtocolKeepTheLoadBalancer(t *testing.T) {
	w := newWorld(t)
	api := service("api", 0)
	w.Up(w.program(plain, api), unchecked)
	arn := w.Output("arn")

	renamed := func(s *setup) { s.name, s.opts = "front", []pulumi.ResourceOption{naming.Formerly("edge")} }
	w.Up(w.program(plain, api, renamed), unchecked).WantChanges(harness.Counts{Update: 2})

	https := w.https
	order := []string{"CreateListener", "CreateRule", "CreateRule", "CreateRule", "DeleteRule", "DeleteRule"}
	assert.Equal(t, order, w.Up(w.program(https, api, renamed), unchecked).Writes().Named(order...).Actions())
	assert.Equal(t, w.Output("api"), w.answer("443", "/"))

	// On the way back, port 80 redirects to a port that serves until it serves itself.
	answers := map[string]bool{}
	watch := harness.Hooks(proxy.On(elb, func(r *proxy.Request, next proxy.Handler) *proxy.Response {
		response := next(r)
		now := netmodel.ReadListeners(next)
		answer := now.Answer(arn, "80", "example.com", "/")
		if strings.HasPrefix(answer, "HTTP_301 HTTPS") {
			answer = now.Answer(arn, "443", "example.com", "/")
		}
		answers[answer] = true
		return response
	}, "ModifyListener", "CreateRule", "DeleteRule", "DeleteListener"))

	// A failed change of protocol leaves the old rules, beside which its revert makes new ones.
	w.TryUp(w.program(plain, api, renamed), harness.NoPreview(), watch, harness.FailOn("DeleteRule")).WantError(harness.InjectedFailure)
	// NoGap would compare with the program before the one that failed, so watch stands in for it.
	w.Up(w.program(https, api, renamed), watch, harness.Skip(harness.Converged, harness.NoGap), harness.SkipForecast("mocks do not look for what a failed update has yet to delete"))
	assert.Contains(t, w.answer("80", "/"), "HTTP_301 HTTPS")

	w.Up(w.program(plain, api, renamed), watch)
	assert.Equal(t, map[string]bool{w.Output("api"): true}, answers)
	assert.Equal(t, []string{arn, w.Output("api"), "no listener"}, []string{w.Output("arn"), w.answer("80", "/"), w.answer("443", "/")})
}

func TestAServiceChangesToGRPCAfterAFailedAttempt(t *testing.T) {
	w := newWorld(t)
	speaking := func(grpc bool) pulumi.RunFunc {
		return w.program(w.https, func(s *setup) { s.services["api"] = ecs.LoadBalancer{GRPC: grpc} })
	}
	w.Up(speaking(false), unchecked, harness.NoPreview())
	w.TryUp(speaking(true), harness.NoPreview(), harness.FailOn("UpdateService")).WantError(harness.InjectedFailure)
	w.Up(speaking(false), unchecked, harness.NoPreview(), harness.Flags("--refresh"))
	assert.Equal(t, w.Output("api"), w.answer("443", "/"))

	order := []string{"CreateTargetGroup", "ModifyRule", "UpdateService", "ModifyRule", "DeleteTargetGroup"}
	assert.Equal(t, order, w.Up(speaking(true)).Writes().Named(order...).Actions())
	assert.Equal(t, w.Output("api"), w.answer("443", "/"))
}

func TestControlARuleThatMovesToAnotherLeavesAGap(t *testing.T) {
	w := newWorld(t)
	balancer := w.rawBalancer()
	const action = "DefaultActions.member.1."
	listener := w.AWS(elb, "CreateListener", proxy.Params{
		"LoadBalancerArn": balancer, "Protocol": "HTTP", "Port": 80, action + "Type": "fixed-response",
		action + "FixedResponseConfig.StatusCode": "404", action + "FixedResponseConfig.ContentType": "text/plain",
	}).Text(".//ListenerArn")
	numbered := func(paths ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) (err error) {
			for i := 0; i < len(paths) && err == nil; i++ {
				_, err = lb.NewListenerRule(ctx, string(rune('a'+i)), &lb.ListenerRuleArgs{
					ListenerArn: pulumi.String(listener), Priority: pulumi.Int(i + 1),
					Conditions: lb.ListenerRuleConditionArray{lb.ListenerRuleConditionArgs{PathPattern: lb.ListenerRuleConditionPathPatternArgs{Values: pulumi.ToStringArray(paths[i : i+1])}}},
					Actions: lb.ListenerRuleActionArray{lb.ListenerRuleActionArgs{
						Type: pulumi.String("fixed-response"), FixedResponse: lb.ListenerRuleActionFixedResponseArgs{ContentType: pulumi.String("text/plain"), StatusCode: pulumi.String("200")},
					}},
				})
			}
			return err
		}
	}
	w.Up(numbered("/a/*", "/b/*"), unchecked, harness.NoPreview())
	w.Up(numbered("/b/*", "/a/*"), unchecked, harness.NoPreview(), harness.ExpectFault(harness.NoGap))
}
