package rds_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/stacktest"
)

func TestEditsThatAWSOrTheProviderWouldNotMakeAreRefused(t *testing.T) {
	from := func(least float64) pulumi.RunFunc {
		return cluster(func(a *rds.ClusterArgs) { a.ServerlessCapacity = &rds.ServerlessCapacity{Min: least, Max: 4} })
	}
	replicated := func(a *rds.InstanceArgs) { a.Replicas = members("reports") }
	for want, edit := range map[string][2]pulumi.RunFunc{
		"deploy 0.5 first": {from(1), from(0)},
		"none of the database's present subnets": {cluster(), cluster(func(a *rds.ClusterArgs) {
			a.SubnetIDs = pulumi.ToStringArray([]string{"subnet-c", "subnet-d"})
		})},
		"an upgrade with Replicas cannot wait": {instance(replicated), instance(replicated, func(a *rds.InstanceArgs) {
			a.Engine, a.WaitForMaintenanceWindow = rds.PostgreSQL("16.6"), true
		})},
		"give 1000 to 5000":     {instance(), instance(func(a *rds.InstanceArgs) { a.StorageType, a.StorageGiB, a.IOPS = "io1", 100, 20000 })},
		"needs an option group": {cluster(), instance(func(a *rds.InstanceArgs) { a.Engine, a.LogExports = rds.MySQL("8.4"), []string{"audit"} })},
	} {
		plan, err := stacktest.TryEdit(t, edit[0], edit[1])
		assert.ErrorContains(t, err, want)
		assert.Empty(t, plan.Updates, want)
	}
}

func TestSubnetsThatAreAllNewAreRefusedInPreview(t *testing.T) {
	in := func(kept ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			subnet, err := ec2.NewSubnet(ctx, "new", &ec2.SubnetArgs{VpcId: vpcID})
			if err != nil {
				return err
			}
			return cluster(func(a *rds.ClusterArgs) { a.SubnetIDs = append(pulumi.ToStringArray(kept), subnet.ID()) })(ctx)
		}
	}
	deployed := stacktest.Run(t, cluster())
	_, err := deployed.TryEdit(t, in("subnet-c"), stacktest.Preview())
	assert.ErrorContains(t, err, "none of the database's present subnets")
	deployed.Edit(t, in("subnet-a"), stacktest.Preview())
}

func TestEditsThatCostSomethingUnaskedAreWarnedOf(t *testing.T) {
	warned := func(before, after clusterEdit) string {
		return strings.Join(stacktest.Edit(t, cluster(before), cluster(after)).After.Warnings, "\n")
	}
	assert.Contains(t, warned(func(a *rds.ClusterArgs) { a.BackupRetentionDays = 35 }, func(a *rds.ClusterArgs) { a.BackupRetentionDays = 7 }), "goes from 35 to 7")
	assert.Contains(t, warned(func(*rds.ClusterArgs) {}, func(a *rds.ClusterArgs) {
		a.Engine, a.AllowMajorUpgrade, a.Parameters = rds.AuroraPostgreSQL("17"), true, map[string]string{"work_mem": "8192"}
	}), "may await a reboot")
}

func TestAnEmptyKeyIsNoKey(t *testing.T) {
	stacktest.Edit(t, cluster(), cluster(func(a *rds.ClusterArgs) { a.KMSKeyARN = pulumi.String(" ") })).AssertNoChanges(t)
}

func TestNewReadersStartTogetherAndTheWriterRestartsLast(t *testing.T) {
	waitsFor := func(stack *stacktest.Stack, key string) (keys []string) {
		for _, urn := range stack.Get(rawMember, "orders-member-"+key).DependsOn {
			if _, other, ok := strings.Cut(urn, "::orders-member-"); ok {
				keys = append(keys, other)
			}
		}
		return keys
	}
	of := func(keys ...string) pulumi.RunFunc {
		return cluster(func(a *rds.ClusterArgs) { a.Instances = members(keys...) })
	}
	writer := stacktest.Outputs(rawMember, func(r stacktest.Resource) resource.PropertyMap {
		return resource.PropertyMap{"writer": resource.NewProperty(r.Name == "orders-member-a")}
	})
	created := stacktest.Run(t, of("a", "b", "c"), writer)
	assert.Equal(t, [][]string{nil, {"a"}, {"a"}}, [][]string{waitsFor(created, "a"), waitsFor(created, "b"), waitsFor(created, "c")})

	edited := created.Edit(t, of("a", "b", "c", "d")).After
	assert.Equal(t, [][]string{nil, {"b"}, nil}, [][]string{waitsFor(edited, "b"), waitsFor(edited, "c"), waitsFor(edited, "d")})
	assert.Subset(t, waitsFor(edited, "a"), []string{"b", "c"})
}

func TestASubnetThatAnInstanceIsInCannotBeDropped(t *testing.T) {
	zones := stacktest.Lookup("aws:ec2/getSubnet:getSubnet", func(args resource.PropertyMap) (resource.PropertyMap, error) {
		return resource.NewPropertyMapFromMap(map[string]any{"availabilityZone": "us-east-1" + strings.TrimPrefix(args["id"].StringValue(), "subnet-")}), nil
	})
	deployed := stacktest.Run(t, cluster(inSubnets("subnet-a", "subnet-b", "subnet-c")), zones, reporting(rawMember, map[string]any{"availabilityZone": "us-east-1a"}))
	assertStops(t, deployed, cluster(inSubnets("subnet-b", "subnet-c")), `is in us-east-1a, so AWS cannot drop ["subnet-a"]`)
	assert.Equal(t, []string{"orders-subnets"}, names(deployed.Edit(t, cluster()).Updates))
}

func TestADefaultNeverShortensRetention(t *testing.T) {
	assertStops(t, stacktest.Run(t, cluster(func(a *rds.ClusterArgs) { a.BackupRetentionDays = 35 })), cluster(), "BackupRetentionDays", "write 35 to keep them")

	for _, insights := range []func(days int) pulumi.RunFunc{
		func(days int) pulumi.RunFunc {
			return cluster(func(a *rds.ClusterArgs) { a.PerformanceInsightsDays = days })
		},
		func(days int) pulumi.RunFunc {
			return instance(func(a *rds.InstanceArgs) { a.PerformanceInsightsDays = days })
		},
	} {
		deployed := stacktest.Run(t, insights(731))
		assertStops(t, deployed, insights(0), "PerformanceInsightsDays", "write 731 to keep it")
		lowered := deployed.Edit(t, insights(7)).After
		assert.Contains(t, strings.Join(lowered.Warnings, ""), "goes from 731 to 7")
		lowered.Edit(t, insights(0)).AssertDeployable(t)
	}

	keeping := func(days int) pulumi.RunFunc {
		exporting := aCluster(func(a *rds.ClusterArgs) { a.LogExports, a.LogRetentionDays = []string{"postgresql"}, days })
		return proxied(exporting, func(a *rds.ProxyArgs) { a.LogRetentionDays = days })
	}
	stacktest.Edit(t, keeping(365), keeping(0)).AssertNoChanges(t)
}
