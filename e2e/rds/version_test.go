package rds_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
)

func (w *world) raise(version string) {
	w.AWS("rds", "ModifyDBCluster", proxy.Params{"DBClusterIdentifier": w.Output("identifier"), "EngineVersion": version})
}

func TestAClusterNeverGoesBackAMinorVersion(t *testing.T) {
	w := newWorld(t)
	major := engine(rds.AuroraPostgreSQL("16"))
	assert.Equal(t, "16.4", w.only(w.Up(w.cluster(major), unchecked), "CreateDBCluster").Param("EngineVersion"))
	w.raise("16.6")
	w.UpAgain(harness.Flags("--refresh")).WantWrites()

	w.raise("16.8")
	w.Refresh()
	r := w.Up(w.cluster(func(a *rds.ClusterArgs) { a.BackupRetentionDays = 5 }))
	assert.Contains(t, warnings(r), `Write rds.AuroraPostgreSQL("16.8")`)
	assert.Empty(t, w.only(r, "ModifyDBCluster").Param("EngineVersion"))

	r = w.Up(w.cluster(engine(rds.AuroraPostgreSQL("16.10"))))
	assert.Equal(t, "16.10", w.only(r, "ModifyDBCluster").Param("EngineVersion"))
}

func TestAMajorUpgradeGoesOnlyToAValidTarget(t *testing.T) {
	w := newWorld(t)
	w.Up(w.cluster(engine(rds.AuroraPostgreSQL("16.10"))), unchecked, harness.NoPreview())
	allowed := func(a *rds.ClusterArgs) { a.AllowMajorUpgrade = true }
	w.TryPreview(w.cluster(allowed, engine(rds.AuroraPostgreSQL("17.4")))).WantError("AWS does not upgrade 16.10 to 17.4")
	r := w.Up(w.cluster(allowed, engine(rds.AuroraPostgreSQL("17"))))
	assert.Equal(t, "17.45", w.only(r, "ModifyDBCluster").Param("EngineVersion"), "the default, 17.4, is older than 16.10")
}

func TestAMajorUpgradeWithParametersIsOneUpdateInPlace(t *testing.T) {
	w := newWorld(t)
	at := func(version string, allowed bool) pulumi.RunFunc {
		return w.cluster(func(a *rds.ClusterArgs) {
			a.Engine, a.AllowMajorUpgrade = rds.AuroraMySQL(version), allowed
			a.Parameters, a.InstanceParameters = map[string]string{"time_zone": "UTC"}, map[string]string{"performance_schema": "1"}
		})
	}
	w.Up(at("2.11.5", false), unchecked)
	w.TryPreview(at("3.08.0", false)).WantError("set AllowMajorUpgrade")
	r := w.Up(at("3.08.0", true)).WantChanges(harness.Counts{Create: 2, Update: 2, Delete: 2})
	assert.Equal(t, "8.0.mysql_aurora.3.08.0", w.only(r, "ModifyDBCluster").Param("EngineVersion"))
	w.Up(at("3.08.0", false))
}

func TestParametersOfEveryKindConverge(t *testing.T) {
	w := newWorld(t)
	with := func(parameters map[string]string) pulumi.RunFunc {
		return w.cluster(func(a *rds.ClusterArgs) { a.Parameters, a.InstanceParameters = parameters, parameters })
	}
	created := w.Up(with(map[string]string{"track_io_timing": "1", "shared_buffers": "4096", "work_mem": "8192"}), unchecked)
	w.Refresh() // It records how AWS reports the value that is at its default.
	assert.Contains(t, warnings(w.UpAgain(unchecked).WantNothing()), "AWS reports track_io_timing at the engine's default")
	w.Rounds(1)

	w.AWS("rds", "ModifyDBClusterParameterGroup", proxy.Params{
		"DBClusterParameterGroupName":          w.only(created, "CreateDBClusterParameterGroup").Param("DBClusterParameterGroupName"),
		"Parameters.Parameter.1.ParameterName": "track_io_timing", "Parameters.Parameter.1.ParameterValue": "0",
		"Parameters.Parameter.1.ApplyMethod": "immediate",
	})
	w.Refresh()
	w.UpAgain(unchecked).WantWrites("ModifyDBClusterParameterGroup")

	r := w.Up(with(map[string]string{"track_io_timing": "1", "shared_buffers": "8192"}), unchecked).WantChanges(harness.Counts{Update: 2})
	assert.Contains(t, warnings(r), "InstanceParameters: the edit of shared_buffers takes effect at the next reboot")
	assert.Len(t, r.Calls.Named("ResetDBClusterParameterGroup", "ResetDBParameterGroup"), 2)
	w.Refresh()
	w.UpAgain(unchecked).WantNothing()
	w.Refresh()
	w.Rounds(1)
}
