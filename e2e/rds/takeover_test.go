package rds_test

import (
	"fmt"
	"slices"
	"testing"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
)

const presentPassword = "the-present-password"

var twoZones = []string{harness.Region + "a", harness.Region + "b"}

// rawCluster is the program that people write: two zones, and members named by index.
func (w *world) rawCluster(members int, parameters awsrds.ClusterParameterGroupParameterArray) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		clients, err := w.rawGroup(ctx)
		if err != nil {
			return err
		}
		subnets, err := awsrds.NewSubnetGroup(ctx, "subnets", &awsrds.SubnetGroupArgs{SubnetIds: pulumi.ToStringArray(w.subnets)})
		if err != nil {
			return err
		}
		group, err := awsrds.NewClusterParameterGroup(ctx, "tuning", &awsrds.ClusterParameterGroupArgs{
			Family: pulumi.String("aurora-postgresql16"), Parameters: parameters,
		})
		if err != nil {
			return err
		}
		cluster, err := awsrds.NewCluster(ctx, "db", &awsrds.ClusterArgs{
			ClusterIdentifierPrefix: pulumi.String("legacy-"),

			Engine: pulumi.String("aurora-postgresql"), EngineVersion: pulumi.String("16.4"), AvailabilityZones: pulumi.ToStringArray(twoZones),
			MasterUsername: pulumi.String("postgres"), MasterPassword: pulumi.String(presentPassword), SkipFinalSnapshot: pulumi.Bool(true),
			DbSubnetGroupName: subnets.Name, DbClusterParameterGroupName: group.Name, VpcSecurityGroupIds: pulumi.StringArray{clients.ID()},
		})
		for i := 0; err == nil && i < members; i++ {
			_, err = awsrds.NewClusterInstance(ctx, fmt.Sprint("db-", i), &awsrds.ClusterInstanceArgs{
				ClusterIdentifier: cluster.ID(), Engine: cluster.Engine, InstanceClass: pulumi.String("db.r6g.large"),
			})
		}
		if err == nil {
			ctx.Export("identifier", cluster.ID())
		}
		return err
	}
}

func rawParameter(name, value string) awsrds.ClusterParameterGroupParameterArray {
	return awsrds.ClusterParameterGroupParameterArray{awsrds.ClusterParameterGroupParameterArgs{
		Name: pulumi.String(name), Value: pulumi.String(value), ApplyMethod: pulumi.String("immediate"),
	}}
}

func TestControlARawTwoZoneClusterPlansItsOwnReplacement(t *testing.T) {
	w := newWorld(t)
	raw := w.rawCluster(0, rawParameter("track_io_timing", "1"))
	w.Up(raw, unchecked)
	w.Refresh()
	changes := w.Preview(raw).WantChanges(harness.Counts{Replace: 1, Update: 1}).Changes()
	assert.True(t, slices.ContainsFunc(changes, func(s harness.Step) bool { return slices.Contains(s.Replaces, "availabilityZones") }), changes)
	assert.True(t, slices.ContainsFunc(changes, func(s harness.Step) bool { return s.Is("ClusterParameterGroup") }), "a default value diffs")
}

// wantNothingLost fails the test if an update deleted, revoked, replaced or created a database.
func wantNothingLost(t *testing.T, r *harness.Result) {
	t.Helper()
	assert.Zero(t, r.Counts().Delete+r.Counts().Replace, r.Changes())
	for _, call := range r.Writes() {
		// The provider revokes the default egress of the component's new group.
		if call.Action != "RevokeSecurityGroupEgress" {
			assert.NotRegexp(t, `^(Delete|Revoke|Reset|CreateDB(Cluster|Instance)$)`, call.Action)
		}
	}
}

func TestTheRawTwoZoneClusterIsTakenOver(t *testing.T) {
	w := newWorld(t)
	w.Up(w.rawCluster(2, rawParameter("work_mem", "8192")), unchecked)
	identifier := w.Output("identifier")
	program := func(edits ...clusterEdit) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			clients, err := w.rawGroup(ctx)
			if err != nil {
				return err
			}
			return w.cluster(append([]clusterEdit{twoMembers, func(a *rds.ClusterArgs) {
				a.TakeOver, a.Password = identifier, pulumi.String(presentPassword)
				a.ExtraSecurityGroupIDs, a.Parameters = pulumi.StringArray{clients.ID()}, map[string]string{"work_mem": "8192"}
			}}, edits...)...)(ctx)
		}
	}
	w.TryUp(program(func(a *rds.ClusterArgs) {
		a.Username, a.ExtraSecurityGroupIDs, a.Parameters, a.Instances = "app", nil, nil, members("db.r6g.large", "a")
	}), harness.NoPreview()).WantError("Username:", "ExtraSecurityGroupIDs:", `add {"work_mem": "8192"}`, "Pulumi would delete it").WantNothing()

	replacing := func(ctx *pulumi.Context) error {
		if err := ctx.RegisterResourceTransform(withOtherZone); err != nil {
			return err
		}
		return program()(ctx)
	}
	w.TryPreview(replacing).WantError("would have to be replaced")

	wantNothingLost(t, w.Preview(program()))
	wantNothingLost(t, w.Up(program(), unchecked))
	assert.Equal(t, identifier, w.Output("identifier"))
	w.Rounds(3)
	w.Up(program(func(a *rds.ClusterArgs) { a.TakeOver = "" })).WantNothing()
}

// handMadeNetwork makes the subnet group "legacy", and returns a security group.
func (w *world) handMadeNetwork() string {
	w.AWS("rds", "CreateDBSubnetGroup", proxy.Params{
		"DBSubnetGroupName": "legacy", "DBSubnetGroupDescription": "by hand",
		"SubnetIds.SubnetIdentifier.1": w.subnets[0], "SubnetIds.SubnetIdentifier.2": w.subnets[1],
	})
	return w.AWS("ec2", "CreateSecurityGroup", proxy.Params{"GroupName": "legacy", "GroupDescription": "by hand", "VpcId": w.vpc}).Text("groupId")
}

func TestAHandMadeClusterIsTakenOverAlsoAfterAFailure(t *testing.T) {
	w := newWorld(t)
	group := w.handMadeNetwork()
	w.AWS("rds", "CreateDBClusterParameterGroup", proxy.Params{
		"DBClusterParameterGroupName": "tuned", "DBParameterGroupFamily": "aurora-postgresql16", "Description": "by hand",
	})
	w.AWS("rds", "ModifyDBClusterParameterGroup", proxy.Params{
		"DBClusterParameterGroupName": "tuned", "Parameters.Parameter.1.ParameterName": "work_mem",
		"Parameters.Parameter.1.ParameterValue": "8192", "Parameters.Parameter.1.ApplyMethod": "immediate",
	})
	w.AWS("rds", "CreateDBCluster", proxy.Params{
		"DBClusterIdentifier": "legacy", "Engine": "aurora-postgresql", "EngineVersion": "16.6", "DBClusterParameterGroupName": "tuned",
		"MasterUsername": "postgres", "MasterUserPassword": presentPassword, "EnableCloudwatchLogsExports.member.1": "postgresql",
		"DBSubnetGroupName": "legacy", "VpcSecurityGroupIds.VpcSecurityGroupId.1": group, "Tags.Tag.1.Key": "backup", "Tags.Tag.1.Value": "daily",
	})
	w.AWS("rds", "CreateDBInstance", proxy.Params{
		"DBInstanceIdentifier": "legacy-instance-1", "DBClusterIdentifier": "legacy", "Engine": "aurora-postgresql", "DBInstanceClass": "db.r6g.large",
	})
	w.AWS("logs", "CreateLogGroup", proxy.Params{"logGroupName": "/aws/rds/cluster/legacy/postgresql"})
	kept := func(a *rds.ClusterArgs) {
		a.Engine, a.Password, a.ExtraSecurityGroupIDs = rds.AuroraPostgreSQL("16.6"), pulumi.String(presentPassword), pulumi.ToStringArray([]string{group})
		a.Parameters, a.LogExports, a.LogRetentionDays = map[string]string{"work_mem": "8192"}, []string{"postgresql"}, rds.KeepLogsForever
		a.Tags = pulumi.StringMap{"backup": pulumi.String("daily")}
	}
	takeOver := func(a *rds.ClusterArgs) { a.TakeOver = "legacy" }
	w.TryUp(w.cluster(kept, takeOver, func(a *rds.ClusterArgs) { a.Parameters, a.Tags = nil, nil }), harness.NoPreview()).
		WantError(`add {"work_mem": "8192"}`, `has ["backup"]`).WantWrites()
	assert.Equal(t, 4, w.Preview(w.cluster(kept, takeOver)).Counts().Import)

	wantNothingLost(t, w.TryUp(w.cluster(kept, takeOver), harness.FailOn("ModifyDBCluster")).WantError(harness.InjectedFailure))
	wantNothingLost(t, w.UpAfterFailure(w.cluster(kept, takeOver)))
	w.Up(w.cluster(kept)).WantNothing()
}
