package rds_test

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func TestDefaultsAreSafe(t *testing.T) {
	for token, program := range map[string]pulumi.RunFunc{rawCluster: cluster(), rawInstance: instance()} {
		stack := stacktest.Run(t, program)
		db := stack.Get(token, "orders")
		assert.True(t, db.Protect)
		for input, want := range map[string]any{
			"storageEncrypted": true, "deletionProtection": true, "skipFinalSnapshot": false, "deleteAutomatedBackups": false,
			"backupRetentionPeriod": 7.0, "applyImmediately": true, "availabilityZones": nil, "availabilityZone": nil,
			"manageMasterUserPassword": nil,
		} {
			assert.Equal(t, want, db.Input(input), input)
		}
		assert.Regexp(t, `^orders-[0-9a-f]{12}-final$`, db.Input("finalSnapshotIdentifier"))
		for _, i := range append(stack.OfType(rawMember), stack.OfType(rawInstance)...) {
			assert.Equal(t, false, i.Input("publiclyAccessible"))
		}
		assert.Empty(t, stack.OfType("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"))
		assert.Empty(t, stack.Warnings)
		assert.Empty(t, stack.Lookups)
		stack.Edit(t, program).AssertNoChanges(t)
	}
}

func everything(ctx *pulumi.Context) error {
	if err := cluster(func(a *rds.ClusterArgs) {
		a.LogExports, a.MonitoringInterval, a.KMSKeyARN, a.DatabaseName = []string{"postgresql"}, time.Minute, keyARN, "shop"
	})(ctx); err != nil {
		return err
	}
	return namedInstance("Reports DB", instanceArgs(func(a *rds.InstanceArgs) {
		a.Engine, a.Replicas, a.LogExports = rds.MySQL("8.4"), members("eu-1"), []string{"error"}
	}))(ctx)
}

func TestStoredFormat(t *testing.T) {
	stacktest.Snapshot(t, "testdata/stack.snapshot", everything, stacktest.Exact())
}

func TestPreviewShowsEveryChild(t *testing.T) {
	assert.Len(t, stacktest.Run(t, everything, stacktest.Preview()).Resources, len(stacktest.Run(t, everything).Resources))
}

func TestAnyNameGivesValidIdentifiers(t *testing.T) {
	const shape = `^[a-z](-?[a-z0-9])*$`
	for _, name := range []string{"Orders_DB", "9 lives", "--", "数据库", "default", strings.Repeat("long-", 60)} {
		stack := stacktest.Run(t, namedCluster(name, clusterArgs(func(a *rds.ClusterArgs) { a.Instances = members("A/1", "-") })))
		db := stack.Get(rawCluster, name)
		identifiers := []any{db.Output("clusterIdentifier")}
		for _, m := range stack.OfType(rawMember) {
			identifiers = append(identifiers, m.Output("identifier"))
		}
		for _, identifier := range identifiers {
			assert.Regexp(t, shape, identifier)
			assert.LessOrEqual(t, len(identifier.(string)), 63)
		}
		assert.Regexp(t, shape, db.Input("finalSnapshotIdentifier"))
		assert.Regexp(t, shape, db.Input("dbSubnetGroupName"))
	}
}

func TestAllowFromKnowsThePort(t *testing.T) {
	for port, edit := range map[string]clusterEdit{
		"5432": engine(rds.AuroraPostgreSQL("16")), "3306": engine(rds.AuroraMySQL("3.08.0")), "6000": func(a *rds.ClusterArgs) { a.Port = 6000 },
	} {
		stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
			web, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: vpcID})
			require.NoError(t, err)
			db, err := rds.NewCluster(ctx, "orders", clusterArgs(edit))
			require.NoError(t, err)
			require.NoError(t, web.AllowTo(db))
			return db.AllowFrom(web)
		})
		assert.Equal(t, []string{"orders-db-ingress-tcp-" + port + "-group-web"}, stack.Names("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"))
		assert.Len(t, stack.OfType("aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule"), 1)
	}
}

func TestARetainedDatabaseStillClosesAPort(t *testing.T) {
	allowing := func(blocks ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			db, err := rds.NewCluster(ctx, "orders", clusterArgs(), pulumi.RetainOnDelete(true))
			require.NoError(t, err)
			return db.AllowFrom(traffic.CIDR(blocks...))
		}
	}
	plan := stacktest.Edit(t, allowing("10.1.0.0/16", "10.2.0.0/16"), allowing("10.1.0.0/16"))
	require.Len(t, plan.Deletes, 1)
	assert.False(t, plan.Deletes[0].Retained)
}

func TestMembersAreIndependentAndRestartInTurn(t *testing.T) {
	with := func(keys ...string) pulumi.RunFunc {
		return cluster(func(a *rds.ClusterArgs) { a.Instances = members(keys...) })
	}
	plan := stacktest.Edit(t, with("a", "c", "d"), with("b", "c", "d"))
	assert.Equal(t, []string{"orders-member-b"}, names(plan.Creates))
	assert.Equal(t, []string{"orders-member-a"}, names(plan.Deletes))
	assert.Empty(t, plan.Updates)
	plan.AssertDeployable(t)
	chain := plan.After.OfType(rawMember)
	assert.Contains(t, chain[1].DependsOn, chain[0].URN)
	assert.Contains(t, chain[2].DependsOn, chain[1].URN)
}

func TestWhatUsesTheOutputsWaitsForMembersAndSecret(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		db, err := rds.NewCluster(ctx, "orders", clusterArgs())
		require.NoError(t, err)
		for name, out := range map[string]pulumi.StringOutput{"endpoint": db.Endpoint, "secret": db.SecretARN} {
			require.NoError(t, ctx.RegisterResource("test:index:Client", name, pulumi.Map{"value": out}, new(pulumi.CustomResourceState)))
		}
		return nil
	})
	assert.Contains(t, stack.Get("test:index:Client", "endpoint").DependsOn, stack.Get(rawMember, "orders-member-b").URN)
	client := stack.Get("test:index:Client", "secret")
	assert.Contains(t, client.DependsOn, stack.Get(secretValue, "orders-credentials").URN)
	assert.False(t, client.Inputs["value"].IsSecret(), "the ARN is no secret")
}

func TestSecretHasTheUsualShape(t *testing.T) {
	stack := stacktest.Run(t, cluster(func(a *rds.ClusterArgs) { a.DatabaseName, a.Password = "shop", pulumi.String(`back\slash<&>`) }))
	db, version := stack.Get(rawCluster, "orders"), stack.Get(secretValue, "orders-credentials")
	var got map[string]any
	require.NoError(t, json.Unmarshal([]byte(version.Input("secretString").(string)), &got))
	assert.Equal(t, map[string]any{
		"engine": "postgres", "host": db.Output("endpoint"), "port": 5432.0, "username": "dbadmin", "password": `back\slash<&>`,
		"dbname": "shop", "dbClusterIdentifier": db.ID,
	}, got)
	assert.True(t, version.Inputs["secretString"].IsSecret())
	assert.True(t, db.Inputs["masterPassword"].IsSecret())
	assert.Empty(t, stack.OfType(password))
}

func TestPasswordVersionRotates(t *testing.T) {
	plan := stacktest.Edit(t, cluster(), cluster(func(a *rds.ClusterArgs) { a.PasswordVersion = 1 }))
	before, after := plan.Before.Get(rawCluster, "orders").Input("masterPassword"), plan.After.Get(rawCluster, "orders").Input("masterPassword")
	assert.Regexp(t, `^[A-Za-z0-9]{30}$`, after)
	assert.NotEqual(t, before, after)
	assert.Contains(t, plan.After.Get(secretValue, "orders-credentials").Input("secretString"), after)
	plan.AssertDeployable(t)
}

func TestRevertingAFailedRotationKeepsThePassword(t *testing.T) {
	deployed := stacktest.Run(t, cluster())
	failed, err := deployed.TryEdit(t, cluster(func(a *rds.ClusterArgs) {
		a.PasswordVersion, a.ExtraSecurityGroupIDs = 1, pulumi.StringArray{pulumi.String("").ToStringOutput()}
	}))
	require.ErrorContains(t, err, "ExtraSecurityGroupIDs")
	reverted := failed.After.Edit(t, cluster()).After
	assert.Equal(t, deployed.Get(rawCluster, "orders").Input("masterPassword"), reverted.Get(rawCluster, "orders").Input("masterPassword"))
}

func TestManagedPasswordStaysOutOfTheState(t *testing.T) {
	var db *rds.Cluster
	stack := stacktest.Run(t, func(ctx *pulumi.Context) (err error) {
		db, err = rds.NewCluster(ctx, "orders", clusterArgs(func(a *rds.ClusterArgs) { a.ManagedPassword = true }))
		return err
	})
	assert.Contains(t, stacktest.Await[string](t, db.SecretARN), ":secret:rds!")
	assert.Nil(t, stack.Get(rawCluster, "orders").Input("masterPassword"))
	assert.Empty(t, append(stack.OfType(password), stack.OfType(secretValue)...))
}

func TestLogGroupsComeFirstAndOutliveTheExport(t *testing.T) {
	exporting := cluster(func(a *rds.ClusterArgs) { a.LogExports = []string{" PostgreSQL", "postgresql"} })
	stack := stacktest.Run(t, exporting)
	db, group := stack.Get(rawCluster, "orders"), stack.Get(logGroup, "orders-logs-postgresql")
	assert.Equal(t, "/aws/rds/cluster/"+db.ID+"/postgresql", group.Input("name"))
	assert.Equal(t, 30.0, group.Input("retentionInDays"))
	assert.Contains(t, db.DependsOn, group.URN)

	stopped := stack.Edit(t, cluster())
	stopped.AssertNoDataLoss(t)
	resumed := stopped.After.Edit(t, exporting)
	resumed.AssertDeployable(t)
	assert.Equal(t, []string{group.Name}, names(resumed.Imports))
}

func TestRestoreTakesNamesFromItsSource(t *testing.T) {
	restored := func(a *rds.ClusterArgs) {
		a.Restore = rds.PointInTime(pulumi.String("Old"), time.Date(2026, 5, 1, 12, 0, 0, 0, time.FixedZone("CEST", 7200)))
	}
	stack := stacktest.Run(t, cluster(restored), reporting(rawCluster, map[string]any{"masterUsername": "legacy", "storageEncrypted": false}))
	assert.Contains(t, strings.Join(stack.Warnings, ""), "is not encrypted")
	db := stack.Get(rawCluster, "orders")
	assert.Equal(t, map[string]any{"sourceClusterIdentifier": "old", "restoreToTime": "2026-05-01T10:00:00Z"}, db.Input("restoreToPointInTime"))
	assert.Nil(t, db.Input("masterUsername"))
	assert.Contains(t, stack.Get(secretValue, "orders-credentials").Input("secretString"), `"username":"legacy"`)
	stack.Edit(t, cluster()).AssertNoChanges(t)

	plan := stack.Edit(t, cluster(restored, func(a *rds.ClusterArgs) { a.Username = "app" }))
	plan.AssertNoChanges(t)
	assert.Contains(t, strings.Join(plan.After.Warnings, ""), `the database has "legacy"`)
}

func TestReplicasAreUpgradedInTheOrderThatAWSWants(t *testing.T) {
	at := func(e rds.Engine) pulumi.RunFunc {
		return instance(func(a *rds.InstanceArgs) { a.Engine, a.Replicas, a.AllowMajorUpgrade = e, members("r"), true })
	}
	plan := stacktest.Edit(t, at(rds.MySQL("8.0")), at(rds.MySQL("8.4")))
	plan.AssertNoReplacements(t)
	replica := plan.After.Get(rawInstance, "orders-replica-r")
	assert.Equal(t, "8.4", replica.Input("engineVersion"))
	assert.Contains(t, plan.After.Get(rawInstance, "orders").DependsOn, replica.URN)
	plan.After.Edit(t, at(rds.MySQL("8.4"))).AssertNoChanges(t)

	after := stacktest.Edit(t, at(rds.PostgreSQL("16")), at(rds.PostgreSQL("17"))).After
	assert.Contains(t, after.Get(rawInstance, "orders-replica-r").DependsOn, after.Get(rawInstance, "orders").URN)
}

func TestARestoredInstanceSendsNothingThatItInherits(t *testing.T) {
	for input, source := range map[string]rds.RestoreSource{
		"snapshotIdentifier":                              rds.Snapshot(pulumi.String("old")),
		"restoreToPointInTime.sourceDbInstanceIdentifier": rds.PointInTime(pulumi.String("old"), time.Time{}),
	} {
		db := stacktest.Run(t, instance(func(a *rds.InstanceArgs) {
			a.Restore, a.Username, a.DatabaseName, a.KMSKeyARN = source, "app", "shop", keyARN
		})).Get(rawInstance, "orders")
		assert.Equal(t, "old", db.Input(input))
		for _, inherited := range []string{"username", "dbName", "kmsKeyId", "allocatedStorage"} {
			assert.Nil(t, db.Input(inherited), inherited)
		}
	}
}

func TestTheLockIsDeletedBeforeAnyPart(t *testing.T) {
	stack := stacktest.Run(t, cluster())
	lock := stack.Get("driftless:rds:Lock", "orders-lock")
	assert.True(t, lock.Protect)
	assert.Subset(t, lock.DependsOn, []string{stack.Get(rawMember, "orders-member-b").URN, stack.Get(secretValue, "orders-credentials").URN})
}

// echo is the mock that people write: it computes nothing, and knows no earlier state.
type echo struct{ inputs sync.Map }

func (e *echo) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	e.inputs.Store(args.TypeToken, args.Inputs)
	return args.Name + "_id", args.Inputs, nil
}

func (*echo) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) { return args.Args, nil }

func TestHandWrittenMocksAreEnough(t *testing.T) {
	var mocks echo
	require.NoError(t, pulumi.RunErr(everything, pulumi.WithMocks("project", "test", &mocks)))
	inputs, _ := mocks.inputs.Load(rawCluster)
	assert.Regexp(t, `^orders-\w+$`, inputs.(resource.PropertyMap)["clusterIdentifier"].StringValue())
}
