package ecs_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
)

// wantRoutedLast checks that the rule which gets requests came after the service joined the group.
func (w *world) wantRoutedLast(r *harness.Result, join string) {
	w.t.Helper()
	w.wantOrder(r, "CreateTargetGroup", "CreateRule", join, "CreateRule")
	if rules := r.Calls.Named("CreateRule"); len(rules) == 2 {
		assert.Equal(w.t, "source-ip", rules[0].Param("Conditions.member.1.Field"))
		assert.Equal(w.t, "10", rules[1].Param("Priority"))
	}
}

func TestRequestsNeverGoToAnEmptyGroup(t *testing.T) {
	w := newWorld(t)
	w.wantRoutedLast(w.Up(w.program(balanced)), "CreateService")

	port := func(s *setup) { s.app.Port = 8080 }
	r := w.Up(w.program(balanced, port)).WantWrites("RegisterTaskDefinition", "UpdateService",
		"AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress", "RevokeSecurityGroupIngress", "RevokeSecurityGroupEgress")
	for _, side := range []string{"Ingress", "Egress"} {
		w.wantOrder(r, "AuthorizeSecurityGroup"+side, "UpdateService", "RevokeSecurityGroup"+side)
	}
	assert.Equal(t, "8080", w.live("loadBalancers.0.containerPort"))

	w.Up(w.program(balanced, port, func(s *setup) {
		s.LoadBalancer.Priority, s.LoadBalancer.Hosts, s.LoadBalancer.HealthPath = 11, nil, "/up"
	})).WantChanges(harness.Counts{Update: 3})
	w.Destroy()
}

func TestALiveServiceGainsMovesAndLosesALoadBalancer(t *testing.T) {
	w := newWorld(t)
	w.Up(w.program(), unchecked)
	arn := w.Output("arn")
	w.wantRoutedLast(w.Up(w.program(balanced)), "UpdateService")

	other := w.newListener("next")
	w.wantRoutedLast(w.Up(w.program(balanced, func(s *setup) { s.LoadBalancer.ListenerARN = pulumi.String(other) })), "UpdateService")

	w.wantOrder(w.Up(w.program()), "UpdateService", "DeleteRule", "DeleteRule", "DeleteTargetGroup")
	assert.Equal(t, arn, w.Output("arn"))
}

func TestAnUpdateThatFailsHalfwayIsFinishedByTheNext(t *testing.T) {
	w := newWorld(t, unchecked)
	release := func(port int) pulumi.RunFunc {
		return w.program(balanced, func(s *setup) {
			s.app.Port, s.app.Secrets = port, map[string]ecs.Secret{"A": ecs.Parameter(pulumi.String(strings.Repeat("p", port%10+1)))}
		})
	}
	w.Up(release(80))
	// Each attempt gets one call further, so every call is refused once.
	var done []string
	for n := 1; ; n = 2 {
		r := w.TryUp(release(8081), harness.FailWrite(n), harness.Flags("--parallel=1"), harness.NoPreview())
		for _, call := range r.Writes() {
			if call.Response.OK() {
				done = append(done, call.Action)
			}
		}
		if !r.Failed {
			break
		}
		r.WantError(harness.InjectedFailure)
		if writes := r.Writes(); writes[len(writes)-1].Action == "UpdateService" && !writes[len(writes)-1].Response.OK() {
			// The provider has recorded what it planned, and does not send it again.
			w.TryUp(release(8081), harness.NoPreview(), harness.SkipForecast("mocks do not know that the update failed")).
				WantError("an earlier update failed").WantWrites()
			w.Refresh()
		}
		if len(done) > 8 {
			t.Fatalf("the update repeats itself: %v", done)
		}
	}
	assert.Len(t, done, 8, "no call is made twice: %v", done)
	assert.Equal(t, "8081", w.live("loadBalancers.0.containerPort"))
	w.Rounds(1)
}

func TestAFirstDeploymentThatNeverFinishedIsAwaitedBeforeItGetsRequests(t *testing.T) {
	w := newWorld(t)
	var waited atomic.Bool
	stuck := harness.Hooks(proxy.On("ecs", func(r *proxy.Request, next proxy.Handler) *proxy.Response {
		if r.Action == "DescribeServices" && !waited.Swap(true) {
			return proxy.Fail(r, harness.InjectedFailure, "the wait fails")
		}
		response := next(r)
		if service, ok := response.JSON["service"].(map[string]any); ok {
			// The adapter records a half-made service, as the official plugin does, only under an ID that it can import.
			service["serviceArn"] = "main/" + r.Param("serviceName")
		}
		return response
	}, "CreateService", "DescribeServices"))
	failed := w.TryUp(w.program(balanced), stuck, harness.NoPreview()).WantError("the wait fails")
	w.wantOrder(failed, "CreateRule", "CreateService")
	require.NotEmpty(t, failed.State.OfType("aws:ecs/service:Service"), "the service is recorded")

	// The fix is not in the service, so the provider would have nothing to wait for.
	fixed := w.program(balanced, func(s *setup) { s.LoadBalancer.HealthPath = "/up" })
	w.wantOrder(w.Up(fixed), "ModifyTargetGroup", "UpdateService", "CreateRule")
}
