package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func setting(key, value string) stacktest.Option {
	return stacktest.Config(map[string]string{key: value})
}

// This fails when an edit to the program or to the stack's settings would replace, lose or expose something.
func TestNothingDeployedIsLost(t *testing.T) {
	stacktest.Snapshot(t, "testdata/stack.snapshot", program, stacktest.ConfigFile(t, "Pulumi.dev.yaml"))
}

func TestOnlyTheLoadBalancerReachesTheServers(t *testing.T) {
	stack := stacktest.Run(t, program, setting("allowFrom", `["203.0.113.0/24"]`))

	stack.AssertReaches(t, "lb", "web", traffic.TCP(8080))
	stack.AssertCannotReach(t, stacktest.Internet, "web", traffic.All)
	stack.AssertCannotReach(t, "198.51.100.0/24", "lb", traffic.All)
}

func TestNobodyOutsideIsLetInByDefault(t *testing.T) {
	assert.Empty(t, stacktest.Run(t, program).Exposed())
}

func TestAddingAZoneTouchesNoOther(t *testing.T) {
	plan := stacktest.Run(t, program).Edit(t, program, setting("zones", `["a", "b", "c"]`))

	plan.AssertNoReplacements(t)
	plan.AssertNoCollisions(t)
	assert.Empty(t, plan.Deletes)
	assert.Len(t, plan.After.OfType("aws:ec2/subnet:Subnet"), 6)
}

func TestBadConfigIsNamed(t *testing.T) {
	bad := map[string]string{"ports": "all/443", "allowFrom": `["203.0.113.9/24"]`, "zones": "two"}
	stack, err := stacktest.Try(t, program, stacktest.Config(bad))
	for key := range bad {
		assert.ErrorContains(t, err, "config "+key)
	}
	assert.Empty(t, stack.Resources)
}
