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

func TestClientsReachTheServiceOnlyThroughTheLoadBalancer(t *testing.T) {
	stack := stacktest.Run(t, program, setting("allowFrom", `["203.0.113.0/24"]`), setting("port", "8080"))

	stack.AssertReaches(t, "203.0.113.0/24", "web", traffic.HTTP)
	stack.AssertCannotReach(t, stacktest.Internet, "web", traffic.TCP(8080))
	stack.AssertCannotReach(t, "198.51.100.0/24", "web", traffic.All)
}

func TestANewImageReplacesOnlyTheTaskDefinition(t *testing.T) {
	plan := stacktest.Run(t, program).Edit(t, program, setting("image", "public.ecr.aws/nginx/nginx:1.28"))

	plan.AssertNoReplacements(t, "aws:ecs/taskDefinition:TaskDefinition")
	plan.AssertDeployable(t)
	assert.Len(t, plan.Updates, 1)
}

func TestBadConfigIsNamed(t *testing.T) {
	bad := map[string]string{"port": "0", "minTasks": "9", "maxTasks": "many", "allowFrom": `["203.0.113.9/24"]`}
	stack, err := stacktest.Try(t, program, stacktest.Config(bad))
	for key := range bad {
		assert.ErrorContains(t, err, "config "+key)
	}
	assert.Empty(t, stack.Resources)
}
