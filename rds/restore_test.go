package rds_test

import (
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/stacktest"
)

func TestARestoreNeverAsksForLessThanItsSnapshotsVersion(t *testing.T) {
	monday, found := rds.Snapshot(pulumi.String("monday")), map[string]any{"engineVersion": "16.6"}
	lookups := []stacktest.Option{answer("aws:rds/getClusterSnapshot:getClusterSnapshot", found), answer("aws:rds/getSnapshot:getSnapshot", found)}
	for declared, want := range map[string]string{"16": "16.6", "16.4": "16.6", "16.8": "16.8"} {
		for token, program := range map[string]pulumi.RunFunc{
			rawCluster:  cluster(func(a *rds.ClusterArgs) { a.Engine, a.Restore = rds.AuroraPostgreSQL(declared), monday }),
			rawInstance: instance(func(a *rds.InstanceArgs) { a.Engine, a.Restore = rds.PostgreSQL(declared), monday }),
		} {
			stack := stacktest.Run(t, program, lookups...)
			assert.Equal(t, want, stack.Get(token, "orders").Input("engineVersion"), declared)
			stack.Edit(t, program).AssertNoChanges(t)
		}
	}

	stack, err := stacktest.Try(t, cluster(func(a *rds.ClusterArgs) { a.Engine, a.Restore = rds.AuroraPostgreSQL("15"), monday }), lookups...)
	assert.ErrorContains(t, err, `write rds.AuroraPostgreSQL("16.6")`)
	assert.Empty(t, stack.OfType(rawCluster))
}

func TestADisposableDatabaseThatWasRestoredIsReplacedByAnEmptyOne(t *testing.T) {
	for _, source := range []rds.RestoreSource{rds.Snapshot(pulumi.String("monday")), rds.PointInTime(pulumi.String("old"), time.Time{})} {
		deployed := stacktest.Run(t, cluster(disposable, func(a *rds.ClusterArgs) { a.Restore = source }))
		deployed.Edit(t, cluster(disposable)).AssertNoChanges(t)

		plan := deployed.Edit(t, cluster(disposable, func(a *rds.ClusterArgs) { a.DatabaseName = "shop" }))
		plan.AssertDeployable(t)
		db := plan.After.Get(rawCluster, "orders")
		assert.Nil(t, db.Input("snapshotIdentifier"))
		assert.Nil(t, db.Input("restoreToPointInTime"))
		assert.Equal(t, "dbadmin", db.Input("masterUsername"))
	}
}

func TestARestoreThatWouldMissAnArgumentIsRefused(t *testing.T) {
	monday, now := rds.Snapshot(pulumi.String("monday")), rds.PointInTime(pulumi.String("old"), time.Time{})
	source := map[string]any{"engineVersion": "16.4", "backupRetentionPeriod": 14}
	lookups := []stacktest.Option{answer("aws:rds/getCluster:getCluster", source), answer("aws:rds/getInstance:getInstance", source)}
	for want, program := range map[string]pulumi.RunFunc{
		"IAMAuthentication: the provider does not send it": cluster(func(a *rds.ClusterArgs) { a.Restore, a.IAMAuthentication = monday, true }),
		`write rds.AuroraPostgreSQL("16.4"), and edit`:     cluster(func(a *rds.ClusterArgs) { a.Restore, a.Engine = now, rds.AuroraPostgreSQL("16.6") }),
		"keeps its source's; write 14":                     instance(func(a *rds.InstanceArgs) { a.Restore = now }),
	} {
		stack, err := stacktest.Try(t, program, lookups...)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, append(stack.OfType(rawCluster), stack.OfType(rawInstance)...))
	}
	stacktest.Run(t, instance(func(a *rds.InstanceArgs) { a.Restore, a.BackupRetentionDays = now, 14 }), lookups...)
	stacktest.Run(t, cluster(func(a *rds.ClusterArgs) { a.Restore, a.Engine = now, rds.AuroraPostgreSQL("16") }), lookups...)
}

func TestARestoreThatATransformMovesToAnotherRegionIsRefused(t *testing.T) {
	program := cluster(func(a *rds.ClusterArgs) { a.Restore = rds.Snapshot(pulumi.String("monday")) })
	stack, err := stacktest.Try(t, program, reporting(subnetGroup, map[string]any{"region": "eu-west-1"}))
	assert.ErrorContains(t, err, "would be in eu-west-1, and its source would be looked up in us-east-1")
	assert.Empty(t, stack.OfType(rawCluster))
	stacktest.Run(t, program, reporting(subnetGroup, map[string]any{"region": "us-east-1"}))
}
