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

func TestOnlyTheApplicationReachesTheDatabase(t *testing.T) {
	stack := stacktest.Run(t, program)

	stack.AssertReaches(t, "app", "orders", traffic.PostgreSQL)
	stack.AssertCannotReach(t, stacktest.Internet, "orders", traffic.All)
	stack.AssertCannotReach(t, "orders", stacktest.Internet, traffic.All)
}

func TestAddingAMemberTouchesNoOther(t *testing.T) {
	plan := stacktest.Run(t, program).Edit(t, program, setting("members", `["a", "b", "c"]`))

	assert.Len(t, plan.Creates, 1)
	assert.Empty(t, plan.Updates)
	plan.AssertNoReplacements(t)
	plan.AssertNoDataLoss(t)
}

func TestAMajorUpgradeDoesNotHappenByAccident(t *testing.T) {
	_, err := stacktest.Run(t, program).TryEdit(t, program, setting("version", "17"), stacktest.Preview())

	assert.ErrorContains(t, err, "AllowMajorUpgrade")
}

func TestBadConfigIsNamed(t *testing.T) {
	for key, value := range map[string]string{"lifecycle": "temporary", "members": "two", "version": "latest", "class": "big"} {
		stack, err := stacktest.Try(t, program, setting(key, value))
		assert.ErrorContains(t, err, key)
		assert.ErrorContains(t, err, "config ")
		assert.Empty(t, stack.OfType("aws:rds/cluster:Cluster"))
	}
}
