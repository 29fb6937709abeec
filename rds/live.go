package rds

import (
	"strings"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/state"
)

// live is a database as AWS describes it.
type live struct {
	existing
	arn, subnetGroup, clusterGroup               string
	port                                         int
	subnetIDs, securityGroupIDs, logs, memberIDs []string
	iam, managedPassword                         bool
	// tags are a cluster's own.
	tags map[string]string
	// primary is the instance itself, and nil for a cluster.
	primary *awsrds.LookupInstanceResult
	members []*awsrds.LookupInstanceResult
}

// describe looks up the cluster or instance itself.
func (b *builder) describe(identifier string) (live, error) {
	if b.kind == clusters {
		c, err := component.Lookup(b.base, awsrds.LookupCluster, &awsrds.LookupClusterArgs{ClusterIdentifier: identifier})
		if err != nil {
			return live{}, err
		}
		return live{
			existing: existing{engine: c.Engine, version: c.EngineVersion, username: c.MasterUsername, databaseName: c.DatabaseName, key: c.KmsKeyId, backupDays: c.BackupRetentionPeriod},
			arn:      c.Arn, subnetGroup: c.DbSubnetGroupName, clusterGroup: c.DbClusterParameterGroupName, memberIDs: c.ClusterMembers,
			port: c.Port, securityGroupIDs: c.VpcSecurityGroupIds, logs: c.EnabledCloudwatchLogsExports,
			iam: c.IamDatabaseAuthenticationEnabled, managedPassword: len(c.MasterUserSecrets) > 0, tags: c.Tags,
		}, nil
	}
	i, err := b.lookUpInstance(identifier)
	if err != nil {
		return live{}, err
	}
	return live{
		existing: existing{
			engine: i.Engine, version: i.EngineVersion, username: i.MasterUsername, databaseName: i.DbName,
			key: i.KmsKeyId, storageGiB: i.AllocatedStorage, storageType: i.StorageType, backupDays: i.BackupRetentionPeriod,
		},
		arn: i.DbInstanceArn, subnetGroup: i.DbSubnetGroup, primary: i,
		port: i.Port, securityGroupIDs: i.VpcSecurityGroups, logs: i.EnabledCloudwatchLogsExports,
		managedPassword: len(i.MasterUserSecrets) > 0,
	}, nil
}

// describeAll is describe with the database's subnets, and its members or replicas.
func (b *builder) describeAll(identifier string) (live, error) {
	l, err := b.describe(identifier)
	if err != nil {
		return l, err
	}
	if l.primary != nil {
		// The look-up does not list an instance's replicas.
		all, err := component.Lookup(b.base, awsrds.GetInstances, &awsrds.GetInstancesArgs{
			Filters: []awsrds.GetInstancesFilter{{Name: "engine", Values: []string{l.engine}}},
		})
		if err != nil {
			return l, err
		}
		l.memberIDs = all.InstanceIdentifiers
	}
	for _, id := range l.memberIDs {
		m, err := b.lookUpInstance(id)
		if err != nil {
			return l, err
		}
		// Aurora's autoscaling adds and removes its own readers.
		if l.primary == nil && !strings.HasPrefix(id, "application-autoscaling-") || m.ReplicateSourceDb == identifier {
			l.members = append(l.members, m)
		}
	}
	group, err := component.Lookup(b.base, awsrds.LookupSubnetGroup, &awsrds.LookupSubnetGroupArgs{Name: l.subnetGroup})
	if err == nil {
		l.vpcID, l.subnetIDs = group.VpcId, group.SubnetIds
	}
	return l, err
}

func (b *builder) lookUpInstance(identifier string) (*awsrds.LookupInstanceResult, error) {
	return component.Lookup(b.base, awsrds.LookupInstance, &awsrds.LookupInstanceArgs{DbInstanceIdentifier: &identifier})
}

// readInstance reads a hand-made database's first instance as a resource, since no look-up tells of an instance's
// IAM login or Performance Insights. It returns the zero record if the arguments turn off neither.
func (b *builder) readInstance(l live) (storedDatabase, error) {
	switch {
	case l.primary != nil && (!b.IAMAuthentication || b.PerformanceInsightsDays == 0):
		return component.Read[storedDatabase](b.base, awsrds.GetInstance, b.TakeOver, nil, state.AsFound)
	case l.primary == nil && len(l.members) > 0 && b.PerformanceInsightsDays == 0:
		return component.Read[storedDatabase](b.base, awsrds.GetClusterInstance, l.members[0].DbInstanceIdentifier, nil, state.AsFound)
	}
	return storedDatabase{}, nil
}

// readParameters reads a group as a resource, since no look-up lists parameters. The answer leaves
// out those that are at their defaults.
func (b *builder) readParameters(token, group string, parts ...string) (_ []parameter, err error) {
	var r storedParameterGroup
	if token == clusterParameterGroupToken {
		r, err = component.Read[storedParameterGroup](b.base, awsrds.GetClusterParameterGroup, group, nil, parts...)
	} else {
		r, err = component.Read[storedParameterGroup](b.base, awsrds.GetParameterGroup, group, nil, parts...)
	}
	return r.Parameters, err
}
