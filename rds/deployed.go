package rds

import (
	"cmp"
	"slices"

	"github.com/driftless-go/driftless/internal/state"
)

// deployed is the databases, and what belongs to them, in the stack's state.
type deployed struct {
	components []storedComponent
	// databases holds clusters, instances and replicas by type token, and members too.
	databases       map[string][]storedDatabase
	parameterGroups map[string][]storedParameterGroup
	optionGroups    []storedOptionGroup
	subnetGroups    []storedNamed
	logGroups       []storedNamed
	securityGroups  []storedSecurityGroup
	ids             []storedID
	passwords       []storedPassword
	secretValues    []storedSecretValue
	proxies         []storedProxy
}

// storedComponent is a component's outputs, which are stored format. It has none under mocks, nor
// after a first update that failed.
type storedComponent struct {
	state.Resource
	// Confirmed is the digest of the settings that AWS was last seen to have.
	Confirmed string `pulumi:"confirmedSettings"`
	// Applied lists the parameters that AWS has accepted for a cluster's group, and AppliedToInstances those for the other.
	Applied            []string `pulumi:"appliedParameters"`
	AppliedToInstances []string `pulumi:"appliedInstanceParameters"`
	// Exact lists the parameter groups that AWS reads back exactly as they were sent.
	Exact []string `pulumi:"exactParameters"`
}

// storedDatabase has the outputs of a cluster and of an instance, of which each has its own names.
type storedDatabase struct {
	state.Resource
	Engine string `pulumi:"engine"`
	// AskedVersion may be only the major version, or one that awaits the maintenance window.
	AskedVersion  string   `pulumi:"engineVersion"`
	Version       string   `pulumi:"engineVersionActual"`
	Key           string   `pulumi:"kmsKeyId"`
	Port          int      `pulumi:"port"`
	StorageGiB    int      `pulumi:"allocatedStorage"`
	StorageType   string   `pulumi:"storageType"`
	Groups        []string `pulumi:"vpcSecurityGroupIds"`
	IAM           bool     `pulumi:"iamDatabaseAuthenticationEnabled"`
	Protected     bool     `pulumi:"deletionProtection"`
	SkipsSnapshot bool     `pulumi:"skipFinalSnapshot"`
	Class         string   `pulumi:"instanceClass"`
	MultiAZ       bool     `pulumi:"multiAz"`
	BackupDays    int      `pulumi:"backupRetentionPeriod"`
	Logs          []string `pulumi:"enabledCloudwatchLogsExports"`
	Immediate     bool     `pulumi:"applyImmediately"`
	Writer        bool     `pulumi:"writer"`
	Options       string   `pulumi:"optionGroupName"`
	Support       string   `pulumi:"engineLifecycleSupport"`
	Authority     string   `pulumi:"caCertIdentifier"`
	SubnetGroup   string   `pulumi:"dbSubnetGroupName"`
	ResourceID    string   `pulumi:"resourceId"`
	Source        string   `pulumi:"replicateSourceDb"`
	Insights      bool     `pulumi:"performanceInsightsEnabled"`
	InsightsDays  int      `pulumi:"performanceInsightsRetentionPeriod"`
	Capacity      struct {
		Least float64 `pulumi:"minCapacity"`
	} `pulumi:"serverlessv2ScalingConfiguration"`
	ManagedSecrets []struct {
		ARN string `pulumi:"secretArn"`
	} `pulumi:"masterUserSecrets"`

	InstanceIdentifier string `pulumi:"identifier"`
	InstanceUser       string `pulumi:"username"`
	InstanceDatabase   string `pulumi:"dbName"`
	InstancePassword   string `pulumi:"password"`
	ClusterIdentifier  string `pulumi:"clusterIdentifier"`
	ClusterResourceID  string `pulumi:"clusterResourceId"`
	ClusterUser        string `pulumi:"masterUsername"`
	ClusterDatabase    string `pulumi:"databaseName"`
	ClusterPassword    string `pulumi:"masterPassword"`
}

func (r storedDatabase) identifier() string { return cmp.Or(r.InstanceIdentifier, r.ClusterIdentifier) }

type storedNamed struct {
	state.Resource
	Name string `pulumi:"name"`
	// Subnets are those of a subnet group.
	Subnets []string `pulumi:"subnetIds"`
}

type storedParameterGroup struct {
	state.Resource
	Name       string      `pulumi:"name"`
	Parameters []parameter `pulumi:"parameters"`
}

type storedOptionGroup struct {
	state.Resource
	Major   string `pulumi:"majorEngineVersion"`
	Options []struct {
		Name     string `pulumi:"optionName"`
		Settings []struct {
			Name string `pulumi:"name"`
		} `pulumi:"optionSettings"`
	} `pulumi:"options"`
}

type storedSecurityGroup struct {
	state.Resource
	VpcID string `pulumi:"vpcId"`
}

type storedID struct {
	state.Resource
	Hex     string            `pulumi:"hex"`
	Prefix  string            `pulumi:"prefix"`
	Keepers map[string]string `pulumi:"keepers"`
}

type storedPassword struct {
	state.Resource
	Keepers map[string]string `pulumi:"keepers"`
	Result  string            `pulumi:"result"`
}

type storedSecretValue struct {
	state.Resource
	JSON string `pulumi:"secretString"`
}

func loadDeployed(s *state.State) *deployed {
	d := &deployed{
		components:      state.All[storedComponent](s, clusters.token, instances.token),
		databases:       map[string][]storedDatabase{},
		parameterGroups: map[string][]storedParameterGroup{},
		optionGroups:    state.All[storedOptionGroup](s, "aws:rds/optionGroup:OptionGroup"),
		subnetGroups:    state.All[storedNamed](s, "aws:rds/subnetGroup:SubnetGroup"),
		logGroups:       state.All[storedNamed](s, "aws:cloudwatch/logGroup:LogGroup"),
		securityGroups:  state.All[storedSecurityGroup](s, "aws:ec2/securityGroup:SecurityGroup"),
		ids:             state.All[storedID](s, "random:index/randomId:RandomId"),
		passwords:       state.All[storedPassword](s, "random:index/randomPassword:RandomPassword"),
		secretValues:    state.All[storedSecretValue](s, "aws:secretsmanager/secretVersion:SecretVersion"),
		proxies:         state.All[storedProxy](s, "aws:rds/proxy:Proxy"),
	}
	for _, token := range []string{clusters.rawToken, clusters.memberToken, instances.rawToken} {
		d.databases[token] = state.All[storedDatabase](s, token)
	}
	for _, token := range []string{parameterGroupToken, clusterParameterGroupToken} {
		d.parameterGroups[token] = state.All[storedParameterGroup](s, token)
	}
	return d
}

// database returns our cluster, instance or member with an identifier.
func (d *deployed) database(token, identifier string) storedDatabase {
	return state.Find(d.databases[token], func(r storedDatabase) bool { return r.identifier() == identifier && state.Ours(r.URN) })
}

// withMembers returns the cluster or instance with an identifier and an ARN, and its members or replicas.
func (d *deployed) withMembers(identifier, arn string) (found []storedDatabase) {
	for _, list := range d.databases {
		for _, r := range list {
			if identifier != "" && slices.Contains([]string{r.InstanceIdentifier, r.ClusterIdentifier, r.Source}, identifier) && locationOf(r.ARN) == locationOf(arn) {
				found = append(found, r)
			}
		}
	}
	return found
}

// insightsDays returns the longest that one of the databases keeps the history of Performance Insights.
func insightsDays(databases ...storedDatabase) (days int) {
	for _, r := range databases {
		if r.Insights {
			days = max(days, r.InsightsDays)
		}
	}
	return days
}

// holder returns the resource that manages the cluster, instance or member with an ARN.
func (d *deployed) holder(token, arn string) storedDatabase {
	return state.Find(d.databases[token], func(r storedDatabase) bool { return r.ARN == arn && arn != "" })
}

func (d *deployed) parameterGroup(token, name string) storedParameterGroup {
	return state.Find(d.parameterGroups[token], func(r storedParameterGroup) bool { return r.Name == name })
}

// vpcOf returns the VPC of the security groups, or "" if the state has none of them.
func (d *deployed) vpcOf(groups []string) string {
	return state.Find(d.securityGroups, func(g storedSecurityGroup) bool { return slices.Contains(groups, g.ID) }).VpcID
}

// proxyReading returns a proxy that logs in with a secret, or the zero record.
func (d *deployed) proxyReading(secretARN string) storedProxy {
	return state.Find(d.proxies, func(r storedProxy) bool {
		return secretARN != "" && slices.ContainsFunc(r.Auths, func(a proxyAuth) bool { return a.SecretARN == secretARN })
	})
}

func named(records []storedNamed, name string) storedNamed {
	return state.Find(records, func(r storedNamed) bool { return r.Name == name })
}

// existing returns what an edit of a database in the state is judged against.
func (d *deployed) existing(r storedDatabase) existing {
	return existing{
		identifier: r.identifier(), support: r.Support,
		engine: r.Engine, username: cmp.Or(r.InstanceUser, r.ClusterUser), databaseName: cmp.Or(r.InstanceDatabase, r.ClusterDatabase), key: r.Key,
		vpcID:   d.vpcOf(r.Groups),
		version: cmp.Or(r.Version, r.AskedVersion), askedVersion: r.AskedVersion,
		storageGiB: r.StorageGiB, storageType: r.StorageType, disposable: r.SkipsSnapshot && !r.Protected,
		backupDays: r.BackupDays, insightsDays: insightsDays(d.withMembers(r.identifier(), r.ARN)...),
		leastCapacity: r.Capacity.Least, subnets: named(d.subnetGroups, r.SubnetGroup).Subnets,
	}
}
