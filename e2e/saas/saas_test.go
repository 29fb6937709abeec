// Package saas_test takes the production stack of examples/saas through the edits of a product's life.
package saas_test

import (
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/e2e/tools"
)

func TestMain(m *testing.M) { harness.MainWaiting(m) }

const services = 3

// life is the deployed example, with its present program and settings.
type life struct {
	*harness.Scenario
	t      *testing.T
	binary string
	config harness.Config
}

// unchecked leaves out the check for convergence. That is made after the first deployment and after
// the last edit, by when any drift has added up.
var unchecked = harness.Skip(harness.Converged)

// The provider sleeps through most of each update, so two stacks share out the steps.
func TestTheSaaSExampleThroughItsLife(t *testing.T) {
	t.Parallel()
	example, split := buildExample(t), buildSplit(t)
	t.Run("edits", func(t *testing.T) {
		t.Parallel()
		edit(t, newLife(t, example), split)
	})
	t.Run("destroy and deploy again", func(t *testing.T) {
		t.Parallel()
		destroyAndDeployAgain(t, newLife(t, split))
	})
}

func newLife(t *testing.T, binary string) *life {
	l := &life{Scenario: harness.New(t), t: t, binary: binary}
	zone := l.Ask(proxy.CreateHostedZone("example.com"))
	require.True(t, zone.OK(), zone.String())
	l.config = harness.Config{"image": "example/saas:1", "domain": "api.example.com", "zoneId": path.Base(zone.Text(".//HostedZone/Id")), "postgres": "16"}
	return l
}

func edit(t *testing.T, l *life, split string) {
	l.up("deploy", nil)

	r := l.up("add a zone", harness.Config{"zones": []string{"a", "b", "c", "d"}}, unchecked)
	l.wantEndedOnly(r)
	assert.Len(t, r.Writes().Named("CreateSubnet"), 3)
	assert.Len(t, r.Writes().Named("UpdateService"), services)
	assert.Empty(t, r.Writes().Named("RegisterTaskDefinition").Actions(), "no host name has changed")

	r = l.up("rotate the password", harness.Config{"passwordVersion": 1}, unchecked)
	l.wantEndedOnly(r, "RandomPassword", "SecretVersion")
	assert.Equal(t, []string{"ModifyDBCluster", "PutSecretValue", "UpdateService", "UpdateService", "UpdateService"},
		r.Writes().Named("ModifyDBCluster", "PutSecretValue", "UpdateService").Actions())

	r = l.up("move to ARM", harness.Config{"architecture": "arm64"}, unchecked)
	l.wantEndedOnly(r, "TaskDefinition")
	assert.Len(t, r.Writes().Named("UpdateService"), services)
	assert.Len(t, r.Writes().Named("RegisterTaskDefinition"), services+1)
	for _, call := range r.Writes().Named("RegisterTaskDefinition") {
		assert.Equal(t, "ARM64", call.Param("runtimePlatform.cpuArchitecture"))
	}

	// A parameter group belongs to one major version.
	r = l.up("upgrade the engine", harness.Config{"postgres": "17", "allowMajorUpgrade": true}, unchecked)
	l.wantEndedOnly(r, "ClusterParameterGroup", "ParameterGroup")
	assert.Regexp(t, `^17\.`, l.AWS("rds", "DescribeDBClusters", nil).Text(".//DBCluster/EngineVersion"))
	assert.Empty(t, r.Writes().Named("UpdateService").Actions())

	l.binary = split
	r = l.up("split into components", nil).WantNothing()
	for _, token := range []string{"aws:rds/proxy:Proxy", "aws:ecs/service:Service", "Queue"} {
		assert.Contains(t, r.State.OfType(token)[0].URN, "::saas:index:")
	}
}

func destroyAndDeployAgain(t *testing.T, l *life) {
	first := l.up("deploy", nil, unchecked, harness.NoPreview())
	l.wantEndedOnly(l.up("retire", harness.Config{"retiring": true}, unchecked, harness.NoPreview()))
	t.Logf("destroy: in %s", l.Destroy().Duration)

	// The logs and the final snapshot are still there, and no name may collide with them.
	assert.NotEmpty(t, l.AWS("logs", "DescribeLogGroups", nil).Text("logGroups.0.logGroupName"))
	assert.NotEmpty(t, l.AWS("rds", "DescribeDBClusterSnapshots", nil).Find(".//DBClusterSnapshot"))
	again := l.up("deploy again", harness.Config{"retiring": false}, unchecked, harness.NoPreview())
	again.WantChanges(first.Counts())
}

func buildExample(t *testing.T) string {
	t.Helper()
	binary, err := tools.Example("saas")
	require.NoError(t, err)
	return binary
}

// buildSplit builds the example with testdata/split.go as its main.go.
func buildSplit(t *testing.T) string {
	t.Helper()
	overlay, binary := filepath.Join(t.TempDir(), "overlay.json"), filepath.Join(t.TempDir(), "split")
	require.NoError(t, os.WriteFile(overlay, []byte(`{"Replace": {"main.go": "../../e2e/saas/testdata/split.go"}}`), 0o600))
	out, err := exec.Command("go", "build", "-C", "../../examples/saas", "-overlay", overlay, "-ldflags=-s -w", "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return binary
}

// up edits the settings and updates the stack. The harness looks for a gap after each call.
func (l *life) up(step string, edit harness.Config, opts ...harness.Option) *harness.Result {
	l.t.Helper()
	maps.Copy(l.config, edit)
	r := l.UpBinary(l.binary, append(opts, l.config)...)
	l.t.Logf("%s: %+v in %s", step, r.Counts(), r.Duration)
	return r
}

// wantEndedOnly fails the test if the update replaced or deleted a resource that has none of the types.
func (l *life) wantEndedOnly(r *harness.Result, types ...string) {
	l.t.Helper()
	for _, step := range r.Changes() {
		if (step.Op == apitype.OpReplace || step.Op == apitype.OpDelete) && !slices.ContainsFunc(types, step.Is) {
			l.t.Errorf("%s, but only these may go: [%s]", step, strings.Join(types, ", "))
		}
	}
}
