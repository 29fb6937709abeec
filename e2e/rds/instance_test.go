package rds_test

import (
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/rds"
)

func TestAReplicaIsUpgradedBeforeItsSource(t *testing.T) {
	w := newWorld(t)
	at := func(version string) pulumi.RunFunc {
		return w.instance(func(a *rds.InstanceArgs) {
			a.Engine, a.AllowMajorUpgrade = rds.MySQL(version), true
			a.Replicas, a.LogExports = members("db.t4g.small", "reports"), []string{"slowquery"}
		})
	}
	replica := w.only(w.Up(at("8.0")), "CreateDBInstanceReadReplica").Param("DBInstanceIdentifier")
	upgrades := w.Up(at("8.4")).WantChanges(harness.Counts{Create: 1, Update: 2, Delete: 1}).Calls.Named("ModifyDBInstance")
	require.Len(t, upgrades, 2)
	assert.Equal(t, replica, upgrades[0].Param("DBInstanceIdentifier"))
	w.UpAgain(unchecked).WantNothing()
}

func TestAnInstanceConvergesAfterAWSRaisesAndGrowsIt(t *testing.T) {
	w := newWorld(t)
	full := func(a *rds.InstanceArgs) {
		a.MultiAZ, a.StorageGiB, a.MaxStorageGiB, a.IAMAuthentication = true, 100, 500, true
		a.PerformanceInsightsDays, a.MonitoringInterval, a.LogExports = 7, time.Minute, []string{"postgresql"}
		a.Parameters = map[string]string{"shared_buffers": "4096", "work_mem": "8192"}
	}
	w.Up(w.instance(full))
	w.Rounds(3)

	w.AWS("rds", "ModifyDBInstance", proxy.Params{"DBInstanceIdentifier": w.Output("identifier"), "EngineVersion": "16.10", "AllocatedStorage": 150})
	w.Refresh()
	w.UpAgain(unchecked).WantNothing()
	for field, edit := range map[string]instanceEdit{
		"Engine":       func(a *rds.InstanceArgs) { a.Engine, a.LogExports = rds.MySQL("8.4"), nil },
		"VpcID":        func(a *rds.InstanceArgs) { a.VpcID = pulumi.String("vpc-0123456789abcdef0") },
		"Username":     func(a *rds.InstanceArgs) { a.Username = "app" },
		"DatabaseName": func(a *rds.InstanceArgs) { a.DatabaseName = "shop" },
		"KMSKeyARN":    func(a *rds.InstanceArgs) { a.KMSKeyARN = keyARN },
		"StorageGiB":   func(a *rds.InstanceArgs) { a.MaxStorageGiB = 0 },
	} {
		w.TryPreview(w.instance(full, edit)).WantError(field + ": the database")
	}

	r := w.Up(func(ctx *pulumi.Context) error {
		_, err := rds.NewInstance(ctx, "sales", w.instanceArgs(full, func(a *rds.InstanceArgs) { a.Class = "db.m7g.large" }), naming.Formerly("orders"))
		return err
	}).WantWrites("CreateTags", "ModifyDBInstance")
	assert.Empty(t, w.only(r, "ModifyDBInstance").Param("EngineVersion"))
}

// handMadeInstance makes the instance "legacy", and returns the arguments that keep its clients.
func (w *world) handMadeInstance(backupDays int) instanceEdit {
	group := w.handMadeNetwork()
	w.AWS("rds", "CreateDBInstance", proxy.Params{
		"DBInstanceIdentifier": "legacy", "Engine": "postgres", "EngineVersion": "16.6", "DBInstanceClass": "db.t4g.small",
		"MasterUsername": "postgres", "MasterUserPassword": presentPassword, "DBName": "shop", "AllocatedStorage": 50, "StorageType": "gp3",
		"DBSubnetGroupName": "legacy", "VpcSecurityGroupIds.VpcSecurityGroupId.1": group, "BackupRetentionPeriod": backupDays,
	})
	return func(a *rds.InstanceArgs) {
		a.Password, a.ExtraSecurityGroupIDs = pulumi.String(presentPassword), pulumi.ToStringArray([]string{group})
	}
}

func TestTakingOverAnInstanceWithoutBackupsWaitsForTheWindow(t *testing.T) {
	w := newWorld(t)
	kept, takeOver := w.handMadeInstance(0), func(a *rds.InstanceArgs) { a.TakeOver = "legacy" }
	w.TryUp(w.instance(kept, takeOver), harness.NoPreview()).WantError("turning them on restarts it").WantWrites()

	waiting := w.instance(kept, takeOver, func(a *rds.InstanceArgs) { a.WaitForMaintenanceWindow = true })
	r := w.Up(waiting, harness.ExpectFault(harness.Converged))
	wantNothingLost(t, r)
	modify := w.only(r, "ModifyDBInstance")
	assert.Equal(t, []string{"7", "false"}, []string{modify.Param("BackupRetentionPeriod"), modify.Param("ApplyImmediately")})

	w.AWS("rds", "ModifyDBInstance", proxy.Params{"DBInstanceIdentifier": "legacy", "BackupRetentionPeriod": 7, "ApplyImmediately": true})
	w.Refresh()
	w.UpAgain().WantNothing()
}

func TestAHandMadeInstanceIsTakenOver(t *testing.T) {
	w := newWorld(t)
	kept := w.handMadeInstance(1)
	takingOver := w.instance(kept, func(a *rds.InstanceArgs) { a.TakeOver = "legacy" })
	setIAM := func(on bool) {
		w.AWS("rds", "ModifyDBInstance", proxy.Params{"DBInstanceIdentifier": "legacy", "EnableIAMDatabaseAuthentication": on, "ApplyImmediately": true})
	}
	setIAM(true)
	w.TryPreview(takingOver).WantError("write IAMAuthentication: true")
	setIAM(false)

	r := w.Up(takingOver)
	wantNothingLost(t, r)
	assert.Equal(t, 2, r.Counts().Import)
	w.Up(w.instance(kept)).WantNothing()
	assert.Equal(t, "shop", w.credentials()["dbname"])
}
