package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

// This fails when an edit to the program or to the stack's settings would replace, lose or expose something.
func TestNothingDeployedIsLost(t *testing.T) {
	dev := stacktest.ConfigFile(t, "Pulumi.dev.yaml")
	if file := os.Getenv("PLAN_FILE"); file != "" { // .github/workflows/plan.yml posts this file.
		plan := stacktest.SnapshotMarkdown(t, os.Getenv("BASE_SNAPSHOT"), program, dev)
		assert.NoError(t, os.WriteFile(file, []byte(plan), 0o600))
	}
	stacktest.Snapshot(t, "testdata/stack.snapshot", program, dev)
}

func TestEachTierIsReachedOnlyFromTheOneBeforeIt(t *testing.T) {
	stack := stacktest.Run(t, program, stacktest.Config(map[string]string{"allowFrom": `["203.0.113.0/24"]`}))

	stack.AssertReaches(t, "203.0.113.0/24", "api", traffic.HTTP) // through the load balancer
	stack.AssertCannotReach(t, "198.51.100.0/24", "api", traffic.All)
	stack.AssertReaches(t, "api", "data", traffic.PostgreSQL)
	stack.AssertCannotReach(t, "edge", "data", traffic.All)
	stack.AssertCannotReach(t, stacktest.Internet, "data", traffic.All)
}

func TestACertificateTurnsOnHTTPS(t *testing.T) {
	stack := stacktest.Run(t, program, stacktest.Config(map[string]string{
		"allowFrom": `["203.0.113.0/24"]`, "certificateArn": "arn:aws:acm:us-east-1:123456789012:certificate/example",
	}))

	stack.AssertReaches(t, "203.0.113.0/24", "api", traffic.HTTPS)
	stack.AssertCannotReach(t, "203.0.113.0/24", "api", traffic.HTTP) // Port 80 only redirects.
}

func TestANewImageReplacesOnlyTheTaskDefinition(t *testing.T) {
	plan := stacktest.Run(t, program).Edit(t, program, stacktest.Config(map[string]string{"image": "public.ecr.aws/nginx/nginx:1.28"}))

	plan.AssertNoReplacements(t, "aws:ecs/taskDefinition:TaskDefinition")
	plan.AssertNoDataLoss(t)
	assert.Len(t, plan.Updates, 1)
}

func TestBadConfigIsNamed(t *testing.T) {
	bad := map[string]string{
		"port": "http", "maxTasks": "1", "zones": "[]", "allowFrom": `["10.0.0.1/8"]`, "certificateArn": "example.com", "retiring": "maybe",
	}
	stack, err := stacktest.Try(t, program, stacktest.Config(bad))
	for key := range bad {
		assert.ErrorContains(t, err, "config "+key)
	}
	assert.Empty(t, stack.Resources)
}
