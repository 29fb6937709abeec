package rds_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/stacktest"
)

func answer(token string, result map[string]any) stacktest.Option {
	return stacktest.Lookup(token, func(resource.PropertyMap) (resource.PropertyMap, error) {
		return resource.NewPropertyMapFromMap(result), nil
	})
}

// handMade answers look-ups as for a cluster with the members one and two, and these differences from clusterArgs.
func handMade(differences map[string]any) []stacktest.Option {
	live := map[string]any{
		"arn": "arn:legacy", "engine": "aurora-postgresql", "engineVersion": "16.4", "masterUsername": "postgres", "port": 5432,
		"dbSubnetGroupName": "legacy", "dbClusterParameterGroupName": "default.aurora-postgresql16",
		"clusterMembers": []any{"two", "one", "application-autoscaling-1"},
	}
	maps.Copy(live, differences)
	return []stacktest.Option{
		answer("aws:rds/getCluster:getCluster", live),
		answer("aws:rds/getSubnetGroup:getSubnetGroup", map[string]any{"vpcId": string(vpcID), "subnetIds": []any{"subnet-a", "subnet-b"}}),
		stacktest.Lookup("aws:rds/getInstance:getInstance", func(args resource.PropertyMap) (resource.PropertyMap, error) {
			return resource.PropertyMap{"dbInstanceIdentifier": args["dbInstanceIdentifier"], "dbInstanceClass": resource.NewProperty("db.r6g.large")}, nil
		}),
	}
}

func takingOver(a *rds.ClusterArgs) {
	a.TakeOver, a.Password = " Legacy", pulumi.String("the-present-one")
}

func TestTakeOverImportsTheClusterAndItsMembers(t *testing.T) {
	stack := stacktest.Run(t, cluster(takingOver, func(a *rds.ClusterArgs) {
		a.Instances, a.FormerKeys = members("a", "b", "c"), map[string]string{"a": "two"}
	}), handMade(nil)...)
	assert.Equal(t, "legacy", stack.Get(rawCluster, "orders").ImportID)
	assert.Equal(t, "legacy", stack.Get(subnetGroup, "orders-subnets").ImportID)
	for key, want := range map[string]string{"a": "two", "b": "one", "c": ""} {
		assert.Equal(t, want, stack.Get(rawMember, "orders-member-"+key).ImportID)
	}
	assert.Empty(t, stack.Warnings)
}

func TestTakeOverReportsAnUndeclaredMember(t *testing.T) {
	stack := stacktest.Run(t, cluster(takingOver, func(a *rds.ClusterArgs) { a.Instances = members("two") }), handMade(nil)...)
	assert.Contains(t, strings.Join(stack.Warnings, ""), `add "one": {Class: "db.r6g.large"}`)
}

func TestTakeOverStopsAtAHarmfulDifference(t *testing.T) {
	for want, difference := range map[string]map[string]any{
		"Engine: the database has":                              {"engine": "aurora-mysql"},
		`rds.AuroraPostgreSQL("16.2")`:                          {"engineVersion": "16.2"},
		"write Port: 6000":                                      {"port": 6000},
		"write BackupRetentionDays: 30":                         {"backupRetentionPeriod": 30},
		"write IAMAuthentication: true":                         {"iamDatabaseAuthenticationEnabled": true},
		"write ManagedPassword: true":                           {"masterUserSecrets": []any{map[string]any{"secretArn": "arn"}}},
		`LogExports: []string{"postgresql"}`:                    {"enabledCloudwatchLogsExports": []any{"postgresql"}},
		`ExtraSecurityGroupIDs: the live database has ["sg-1"]`: {"vpcSecurityGroupIds": []any{"sg-1"}},
		`subnet group "default"`:                                {"dbSubnetGroupName": "default"},
		`Tags: the live database has ["backup"]`:                {"tags": map[string]any{"backup": "daily", "aws:cloudformation:stack-name": "old"}},
		`add {"jit": "0"}`:                                      {"dbClusterParameterGroupName": "tuned"},
	} {
		tuned := reporting(clusterGroup, map[string]any{"parameters": []any{map[string]any{"name": "jit", "value": "0"}}})
		stack, err := stacktest.Try(t, cluster(takingOver), append(handMade(difference), tuned)...)
		assert.ErrorContains(t, err, want)
		for _, r := range stack.Resources {
			assert.True(t, !r.Custom || r.External, "%s was registered", r.Name)
		}
	}
}

func TestTakeOverKeepsTheHistoryOfPerformanceInsights(t *testing.T) {
	insights := reporting(rawMember, map[string]any{"performanceInsightsEnabled": true, "performanceInsightsRetentionPeriod": 731})
	_, err := stacktest.Try(t, cluster(takingOver), append(handMade(nil), insights)...)
	assert.ErrorContains(t, err, "write 731 to keep it")
}

func TestTakeOverDoesNotGuessBetweenClasses(t *testing.T) {
	_, err := stacktest.Try(t, cluster(takingOver, func(a *rds.ClusterArgs) { a.Instances["b"] = rds.Member{Class: "db.r7g.large"} }), handMade(nil)...)
	assert.ErrorContains(t, err, `add "b": "two" to FormerKeys`)
}

func TestTakeOverNeverSwapsOneDatabaseForAnother(t *testing.T) {
	assertStops(t, stacktest.Run(t, cluster(disposable), handMade(nil)...), cluster(disposable, takingOver), "this component stands for the database")
}

func TestAnInstanceIsTakenOverWithItsReplica(t *testing.T) {
	live := append(handMade(nil),
		answer("aws:rds/getInstances:getInstances", map[string]any{"instanceIdentifiers": []any{"legacy", "unrelated", "legacy-ro"}}),
		stacktest.Lookup("aws:rds/getInstance:getInstance", func(args resource.PropertyMap) (resource.PropertyMap, error) {
			identifier := args["dbInstanceIdentifier"].StringValue()
			return resource.NewPropertyMapFromMap(map[string]any{
				"dbInstanceIdentifier": identifier, "replicateSourceDb": map[string]string{"legacy-ro": "legacy"}[identifier],
				"engine": "postgres", "engineVersion": "16.4", "port": 5432, "storageType": "gp3", "multiAz": true, "backupRetentionPeriod": 7,
				"dbInstanceClass": map[string]string{"legacy": "db.m7g.large", "legacy-ro": "db.r6g.large"}[identifier], "dbSubnetGroup": "legacy",
			}), nil
		}))
	program := func(takeOver string, multiAZ bool) pulumi.RunFunc {
		return instance(func(a *rds.InstanceArgs) {
			a.TakeOver, a.MultiAZ, a.Password = takeOver, multiAZ, pulumi.String("the-present-one")
			a.Replicas, a.LogExports = members("ro"), []string{"postgresql"}
		})
	}
	_, err := stacktest.Try(t, program("legacy", false), live...)
	assert.ErrorContains(t, err, "write MultiAZ: true")

	_, err = stacktest.Try(t, program("legacy-ro", true), live...)
	assert.ErrorContains(t, err, `is a replica of "legacy"`)
	assert.ErrorContains(t, err, `write Class: "db.r6g.large"`)

	_, err = stacktest.Try(t, program("legacy", true), append(live, reporting(rawInstance, map[string]any{"iamDatabaseAuthenticationEnabled": true}))...)
	assert.ErrorContains(t, err, "write IAMAuthentication: true")

	stack := stacktest.Run(t, program("legacy", true), live...)
	assert.Equal(t, "legacy-ro", stack.Get(rawInstance, "orders-replica-ro").ImportID)
	assert.Equal(t, "/aws/rds/instance/legacy-ro/postgresql", stack.Get(logGroup, "orders-replica-ro-logs-postgresql").Input("name"))
	stack.Edit(t, program("", true)).AssertNoChanges(t)
}

func TestTakeOverRestartsNoMember(t *testing.T) {
	_, err := stacktest.Try(t, cluster(takingOver, func(a *rds.ClusterArgs) {
		a.Instances = map[string]rds.Member{"one": {Class: "db.r6g.large"}, "two": {Class: "db.t4g.medium"}}
	}), handMade(nil)...)
	assert.ErrorContains(t, err, `write Instances["two"].Class: "db.r6g.large"`)
}

func TestTakeOverAcceptsDeclaredTags(t *testing.T) {
	tagged := handMade(map[string]any{"tags": map[string]any{"backup": "daily"}})
	stack := stacktest.Run(t, cluster(takingOver, func(a *rds.ClusterArgs) { a.Tags = pulumi.StringMap{"backup": pulumi.String("daily")} }), tagged...)
	assert.Equal(t, "daily", stack.Get(rawCluster, "orders").Input("tags.backup"))
}

// rawStack deploys the cluster "legacy" as raw resources, with nothing to protect it.
func rawStack(t *testing.T, edit func(*awsrds.ClusterArgs)) *stacktest.Stack {
	return stacktest.Run(t, func(ctx *pulumi.Context) error {
		group, err := awsrds.NewSubnetGroup(ctx, "subnets", &awsrds.SubnetGroupArgs{Name: pulumi.String("legacy"), SubnetIds: subnets})
		if err != nil {
			return err
		}
		args := &awsrds.ClusterArgs{
			ClusterIdentifierPrefix: pulumi.String("l"), Engine: pulumi.String("aurora-postgresql"), EngineVersion: pulumi.String("16.4"),
			DbSubnetGroupName: group.Name, SkipFinalSnapshot: pulumi.Bool(true),
		}
		edit(args)
		_, err = awsrds.NewCluster(ctx, "db", args)
		return err
	}, append(handMade(nil), reporting(rawCluster, map[string]any{"arn": "arn:legacy", "id": "legacy", "clusterIdentifier": "legacy"}))...)
}

func TestTakeOverNeverReplacesARawDatabase(t *testing.T) {
	deployed := rawStack(t, func(a *awsrds.ClusterArgs) { a.EngineMode = pulumi.String("parallelquery") })
	for _, program := range []pulumi.RunFunc{cluster(takingOver), cluster(takingOver, disposable)} {
		_, err := deployed.TryEdit(t, program, stacktest.Preview())
		assert.ErrorContains(t, err, "legacy would have to be replaced")

		plan, _ := deployed.TryEdit(t, program)
		db := plan.After.Get(rawCluster, "orders")
		assert.Equal(t, "legacy", db.Input("clusterIdentifier"), "without a preview, AWS refuses the second one")
		assert.False(t, db.DeleteBeforeReplace)
	}
}

func TestTakeOverLeavesGlobalWriteForwarding(t *testing.T) {
	plan := rawStack(t, func(a *awsrds.ClusterArgs) { a.EnableGlobalWriteForwarding = pulumi.Bool(true) }).Edit(t, cluster(takingOver))
	plan.AssertNoReplacements(t)
	assert.Equal(t, true, plan.After.Get(rawCluster, "orders").Input("enableGlobalWriteForwarding"))
}

func TestATakeOverThatFailedIsNotRevertedByAccident(t *testing.T) {
	failed, err := rawStack(t, func(*awsrds.ClusterArgs) {}).TryEdit(t, cluster(takingOver, func(a *rds.ClusterArgs) {
		a.Restore = rds.Snapshot(pulumi.String("?").ToStringOutput()) // Only the cluster takes this.
	}))
	assert.ErrorContains(t, err, "Restore")
	assert.True(t, failed.After.Get(subnetGroup, "orders-subnets").Protect, "the raw program would make a new group, which replaces its cluster")
}

func TestTakeOverTakesNothingFromAnotherComponent(t *testing.T) {
	first := namedCluster("sales", clusterArgs(func(a *rds.ClusterArgs) { a.PlainText = true }))
	both := func(ctx *pulumi.Context) error { return errors.Join(first(ctx), cluster(takingOver)(ctx)) }
	deployed := stacktest.Run(t, first)

	_, err := deployed.TryEdit(t, both, handMade(map[string]any{"dbSubnetGroupName": deployed.Get(subnetGroup, "sales-subnets").ID})...)
	assert.ErrorContains(t, err, "belongs to sales-subnets")

	plan := deployed.Edit(t, both, handMade(map[string]any{"dbClusterParameterGroupName": deployed.Get(clusterGroup, "sales-parameters-16").ID})...)
	assert.Contains(t, names(plan.Creates), "orders-parameters-16")
	assert.Len(t, plan.After.OfType(clusterGroup), 2)
}
