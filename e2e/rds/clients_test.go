package rds_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/rds"
)

func TestIAMLoginAndLongInsightsAreTurnedOffInTwoSteps(t *testing.T) {
	w := newWorld(t, unchecked, harness.NoPreview())
	cluster := w.AWS("ecs", "CreateCluster", proxy.Params{"clusterName": "main", "capacityProviders": []any{"FARGATE"}}).Text("cluster.clusterArn")
	program := func(iam bool, iamUser string, insightsDays int) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			db, err := rds.NewCluster(ctx, "orders", w.clusterArgs(func(a *rds.ClusterArgs) { a.IAMAuthentication, a.PerformanceInsightsDays = iam, insightsDays }))
			if err != nil {
				return err
			}
			_, err = ecs.NewService(ctx, "api", &ecs.ServiceArgs{
				ClusterARN: pulumi.String(cluster), VpcID: pulumi.String(w.vpc), SubnetIDs: pulumi.ToStringArray(w.subnets),
				Containers: map[string]ecs.Container{"app": {
					Image: pulumi.String("nginx:1.27"), Databases: map[string]ecs.Connection{"DB": {To: db, IAMUser: iamUser}},
				}},
			})
			return err
		}
	}
	w.Up(program(true, "shop", 731))
	refused := w.TryUp(program(false, "", 0)).WantError("first deploy them without IAMUser").WantError("write 731 to keep it")
	assert.Empty(t, refused.Calls.Named("ModifyDBCluster", "ModifyDBInstance", "UpdateService", "DeleteRolePolicy"))
	w.Up(program(true, "", 7))
	off := w.Up(program(false, "", 0))
	assert.Equal(t, "false", w.only(off, "ModifyDBCluster").Param("EnableIAMDatabaseAuthentication"))
	assert.Equal(t, "false", w.only(off, "ModifyDBInstance").Param("EnablePerformanceInsights"))
}
