package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainWaiting(m) }

func TestTheDemoShowsTheLibraryMakingEachEdit(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []step{
		{"Deploy", "30 created"},
		{"Refresh, then up", "no changes"},
		{"Reorder the clients", "no changes"},
		{"Add a client", "1 created"},
		{"Remove a client", "1 deleted"},
		{"Respell an IPv6 block", "no changes"},
		{"Add a zone", "9 created"},
		{"Destroy", "39 deleted"},
	}, withLibrary(t, t.Logf))
}

func TestTheDemoShowsEachFaultOfRawResources(t *testing.T) {
	t.Parallel()
	outcomes := map[string]string{}
	for name, raw := range withRawResources(t) {
		outcomes[name] = raw.outcome
	}
	assert.Equal(t, map[string]string{
		"Refresh, then up":      "1 updated: RULES LOST",
		"Reorder the clients":   "FAILS: InvalidPermission.Duplicate",
		"Add a client":          "1 replaced: TRAFFIC DROPPED",
		"Remove a client":       "1 replaced: TRAFFIC DROPPED",
		"Respell an IPv6 block": "1 updated: DIFFS FOREVER",
		"Add a zone":            "FAILS: InvalidSubnet.Conflict",
	}, outcomes)
}

func TestTheThreeTierExampleConverges(t *testing.T) {
	t.Parallel()
	var outcomes []string
	for _, s := range threeTier(t, t.Logf)[1:] {
		outcomes = append(outcomes, s.outcome)
	}
	assert.Equal(t, []string{"1 created, 1 updated", "1 updated, 1 replaced", "no changes", "no changes"}, outcomes)
}
