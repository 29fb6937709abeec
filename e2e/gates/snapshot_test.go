package gates_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/stacktest"
)

func TestSnapshotJudgesEditsOfComponents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stack.snapshot")
	t.Setenv("STACKTEST_UPDATE", "1")
	stacktest.Snapshot(t, path, shop{}.run)
	t.Setenv("STACKTEST_UPDATE", "")
	for name, c := range map[string]struct {
		edit shop
		says string
	}{
		"an autoscaled service is renamed": {shop{service: "store"}, ""},
		"a new password":                   {shop{database: func(a *rds.ClusterArgs) { a.PasswordVersion = 1 }}, ""},
		"disposable":                       {shop{database: func(a *rds.ClusterArgs) { a.Disposable = true }}, "lifts the protection"},
	} {
		said := failure.Of(t, func(t testing.TB) { stacktest.Snapshot(t, path, c.edit.run) })
		assert.Contains(t, said, c.says, name)
		assert.Equal(t, c.says == "", said == "", "%s: %s", name, said)
	}
}
