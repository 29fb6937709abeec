package rds_test

import (
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
)

// oldCluster makes the cluster "old" and its snapshot "monday", in a later version than programs declare.
func (w *world) oldCluster() {
	w.AWS("rds", "CreateDBCluster", proxy.Params{
		"DBClusterIdentifier": "old", "Engine": "aurora-postgresql", "EngineVersion": "16.6", "StorageEncrypted": true,
		"MasterUsername": "legacy", "MasterUserPassword": presentPassword, "DatabaseName": "shop",
	})
	w.AWS("rds", "CreateDBClusterSnapshot", proxy.Params{"DBClusterIdentifier": "old", "DBClusterSnapshotIdentifier": "monday"})
}

func TestRestoreCountsOnlyAtCreation(t *testing.T) {
	w := newWorld(t)
	w.oldCluster()
	from := func(source rds.RestoreSource) pulumi.RunFunc {
		return w.cluster(func(a *rds.ClusterArgs) { a.Restore = source })
	}
	withIAM := w.cluster(func(a *rds.ClusterArgs) { a.Restore, a.IAMAuthentication = rds.Snapshot(pulumi.String("monday")), true })
	w.TryPreview(withIAM).WantError("IAMAuthentication: the provider does not send it")
	w.TryPreview(func(ctx *pulumi.Context) error {
		moved := pulumi.Transforms([]pulumi.ResourceTransform{setting("aws:rds/subnetGroup:SubnetGroup", "region", pulumi.String("eu-west-1"))})
		args := w.clusterArgs(func(a *rds.ClusterArgs) { a.Restore = rds.Snapshot(pulumi.String("monday")) })
		_, err := rds.NewCluster(ctx, "orders", args, pulumi.Version("7.51.1"), moved)
		return err
	}).WantError("would be in eu-west-1")

	r := w.Up(from(rds.Snapshot(pulumi.String("monday"))))
	assert.Equal(t, "monday", w.only(r, "RestoreDBClusterFromSnapshot").Param("SnapshotIdentifier"))
	assert.Equal(t, "16.6", w.only(r, "RestoreDBClusterFromSnapshot").Param("EngineVersion"), "the program says 16.4")
	assert.Subset(t, w.credentials(), map[string]any{
		"username": "legacy", "dbname": "shop", "password": w.only(r, "ModifyDBCluster").Param("MasterUserPassword"),
	})
	for _, source := range []rds.RestoreSource{rds.Snapshot(pulumi.String("tuesday")), rds.PointInTime(pulumi.String("old"), time.Time{}), {}} {
		w.Up(from(source), unchecked).WantNothing()
	}
	assert.Equal(t, "true", w.only(w.Up(withIAM), "ModifyDBCluster").Param("EnableIAMDatabaseAuthentication"))
}

func TestAClusterIsRestoredToAPointInTime(t *testing.T) {
	w := newWorld(t)
	w.oldCluster()
	r := w.Up(w.cluster(func(a *rds.ClusterArgs) {
		a.Disposable, a.Restore = true, rds.PointInTime(pulumi.String("old"), time.Time{})
	}))
	assert.Equal(t, "old", w.only(r, "RestoreDBClusterToPointInTime").Param("SourceDBClusterIdentifier"))
	assert.Equal(t, "legacy", w.credentials()["username"])

	r = w.Up(w.cluster(func(a *rds.ClusterArgs) { a.Disposable, a.Username = true, "app" }))
	assert.Equal(t, "app", w.only(r, "CreateDBCluster").Param("MasterUsername"), "its replacement is empty")
}

func TestAnInstanceIsRestored(t *testing.T) {
	t.Parallel()
	for action, source := range map[string]rds.RestoreSource{
		"RestoreDBInstanceFromDBSnapshot": rds.Snapshot(pulumi.String("monday")),
		"RestoreDBInstanceToPointInTime":  rds.PointInTime(pulumi.String("old"), time.Time{}),
	} {
		t.Run(action, func(t *testing.T) {
			w := newWorld(t)
			w.AWS("rds", "CreateDBInstance", proxy.Params{
				"DBInstanceIdentifier": "old", "Engine": "postgres", "EngineVersion": "16.6", "DBInstanceClass": "db.t4g.small",
				"MasterUsername": "legacy", "MasterUserPassword": presentPassword, "DBName": "shop",
				"AllocatedStorage": 50, "StorageType": "gp3", "StorageEncrypted": true, "BackupRetentionPeriod": 7,
			})
			w.AWS("rds", "CreateDBSnapshot", proxy.Params{"DBInstanceIdentifier": "old", "DBSnapshotIdentifier": "monday"})
			earlier := func(a *rds.InstanceArgs) { a.Engine = rds.PostgreSQL("16.4") }
			r := w.Up(w.instance(earlier, func(a *rds.InstanceArgs) { a.Restore = source }))
			w.only(r, action)
			assert.Subset(t, w.credentials(), map[string]any{
				"username": "legacy", "dbname": "shop", "password": w.only(r, "ModifyDBInstance").Param("MasterUserPassword"),
			})
			w.Up(w.instance(earlier), unchecked).WantNothing()
		})
	}
}
