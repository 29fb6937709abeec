package rds

import (
	"maps"

	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/secretsmanager"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
	"github.com/driftless-go/driftless/internal/unsent"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

// Database is what a [Cluster] and an [Instance] have in common. It is a [securitygroup.Peer], and
// its AllowFrom opens the database's port.
type Database struct {
	securitygroup.Access
	clientOffer

	// Endpoint is the host name for writes, without the port. It resolves once every member of a
	// cluster exists, so what uses it can connect.
	Endpoint pulumi.StringOutput
	// Port is the port that the database listens on.
	Port pulumi.IntOutput
	// Identifier is the database's name in AWS.
	Identifier pulumi.StringOutput
	// ARN is the database's ARN.
	ARN pulumi.StringOutput
	// ResourceID is the ID that IAM policies for rds-db:connect name.
	ResourceID pulumi.StringOutput
	// SecretARN is the secret that holds the credentials, as JSON with the keys username, password,
	// host, port, engine, dbname, and dbClusterIdentifier or dbInstanceIdentifier; with
	// ManagedPassword, only the first two. Without a DatabaseName, dbname is "postgres" on PostgreSQL
	// and absent otherwise. It resolves once the secret has its value.
	SecretARN pulumi.StringOutput

	// SubnetGroup is the raw subnet group.
	SubnetGroup *awsrds.SubnetGroup
	// ParameterGroup is the raw group of the instance, or of a cluster's members.
	ParameterGroup *awsrds.ParameterGroup
	// Secret is the raw secret. It is nil with ManagedPassword.
	Secret *secretsmanager.Secret

	base     *component.Base
	asTarget *target
}

// kind is what differs between the two components. Its tokens and member are stored format.
type kind struct {
	noun, token, rawToken, memberToken string
	// member stands in the logical names of members.
	member, membersField string
	maxMembers           int
	// secretKey is the identifier's key in the secret, and logPath its place in a log group's name.
	secretKey, logPath string
	// identifierKey is the raw type's input for the identifier.
	identifierKey string
	// cliNoun is the kind's name in commands of the AWS CLI.
	cliNoun string
	// engines and other advise in errors, and fallback stands in for an engine that is not set.
	engines, other string
	fallback       Engine
}

var (
	clusters = &kind{
		noun: "Aurora cluster", token: "driftless:rds:Cluster",
		rawToken: "aws:rds/cluster:Cluster", memberToken: "aws:rds/clusterInstance:ClusterInstance",
		member: "member", membersField: "Instances", maxMembers: 16,
		secretKey: "dbClusterIdentifier", logPath: "/aws/rds/cluster/", identifierKey: "clusterIdentifier", cliNoun: "cluster",
		engines: "rds.AuroraPostgreSQL(…) or rds.AuroraMySQL(…)", other: "rds.NewInstance",
		fallback: Engine{dialect: auroraPostgreSQL},
	}
	instances = &kind{
		noun: "database instance", token: "driftless:rds:Instance",
		rawToken: "aws:rds/instance:Instance", memberToken: "aws:rds/instance:Instance",
		member: "replica", membersField: "Replicas", maxMembers: 15,
		secretKey: "dbInstanceIdentifier", logPath: "/aws/rds/instance/", identifierKey: "identifier", cliNoun: "instance",
		engines: "rds.PostgreSQL(…), rds.MySQL(…) or rds.MariaDB(…)", other: "rds.NewCluster",
		fallback: Engine{dialect: postgreSQL},
	}
)

const lockToken = "driftless:rds:Lock"

// builder registers what both components have. A constructor checks its own arguments, then calls
// start, makes its database from the inputs here, and calls finish.
type builder struct {
	*config
	out  *Database
	base *component.Base

	deployed *deployed
	// self and stored are what the state has under the component's own names; see [builder.findSelf].
	self   state.Self
	stored existing
	// plan resolves once the edit is known to be safe, and every child that reaches AWS waits for it.
	// It is nil if there is nothing to compare with.
	plan late.Value[plan]

	identifier, finalSnapshot pulumi.StringOutput
	password                  pulumi.StringInput
	groupIDs                  pulumi.StringArrayInput
	clusterParameterGroup     *awsrds.ClusterParameterGroup
	optionGroup               *awsrds.OptionGroup
	monitoringARN             pulumi.StringPtrInput
	// random is the option for random IDs and passwords, or nil.
	random pulumi.ResourceOption
	// groups holds the subnet and parameter groups, and ready what must exist before a client can connect.
	groups, ready *late.Gate
	// outputs are the component's own. exact holds an entry of exactParameters for each group.
	outputs pulumi.Map
	exact   pulumi.StringArray
}

// start registers the component and what its database needs first.
func start(ctx *pulumi.Context, p *check.Problems, c *config, name string, opts []pulumi.ResourceOption, resource pulumi.ComponentResource, resourceState *pulumi.ResourceState, out *Database) (*builder, error) {
	base, err := component.New(ctx, p, c.kind.token, name, opts)
	if err != nil {
		return nil, err
	}
	b := &builder{config: c, out: out, base: base, groups: late.NewGate(base.Run), ready: late.NewGate(base.Run), outputs: pulumi.Map{}}
	if err := b.findSelf(); err != nil {
		return nil, err
	}
	b.checkPasswordForTakeOver(p)
	b.checkAuditLog(p)
	if err := base.Register(resource, resourceState); err != nil {
		return nil, err
	}
	out.base = base
	if b.random, err = randomProvider(base, resourceState); err != nil {
		return nil, err
	}
	for _, step := range []func() error{b.identify, b.addNetwork, b.addParameterGroups, b.addOptionGroup, b.addPassword, b.addMonitoringRole} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *builder) addNetwork() error {
	name, opts := b.base.Inner("db", b.TakeOver != "")
	group, err := securitygroup.New(b.base.Ctx, name, &securitygroup.Args{VpcID: b.plan.Guard(b.VpcID), Tags: b.Tags}, opts...)
	if err != nil {
		return err
	}
	b.out.Access = securitygroup.Access{Group: group, Ports: traffic.TCP(b.Port)}
	b.groupIDs = pulumi.StringArray{group.ID}
	if b.ExtraSecurityGroupIDs != nil {
		b.groupIDs = pulumi.All(group.ID, b.ExtraSecurityGroupIDs).ApplyT(func(values []any) []string {
			return append([]string{values[0].(string)}, values[1].([]string)...)
		}).(pulumi.StringArrayOutput)
	}

	c := b.base.Child("subnets")
	if b.TakeOver != "" {
		c = adopt.From(c, b.plan, func(p plan) adopt.Origin { return p.subnetGroup })
	}
	if b.TakeOver != "" && b.protected() {
		// The group moves before the database does. If the update fails between the two, the raw
		// program would make a new group, and a new group replaces a cluster.
		c = c.With(pulumi.Protect(true))
	}
	b.out.SubnetGroup, err = component.Make(c, awsrds.NewSubnetGroup, &awsrds.SubnetGroupArgs{
		NamePrefix: b.prefix(naming.DBGroup), Description: b.description(), SubnetIds: b.SubnetIDs, Tags: b.tags,
	}, keepName, unsent.Refuse(b.base))
	b.groups.Add(b.out.SubnetGroup)
	return err
}

// keepName stops a rename of the component from replacing a child.
var keepName = pulumi.IgnoreChanges([]string{"name", "namePrefix"})

func (b *builder) prefix(kind naming.Kind) pulumi.String {
	return pulumi.String(naming.Prefix(kind, b.base.Name))
}

const managedBy = "Managed by Driftless"

// description also makes the resource that takes it wait for the plan.
func (b *builder) description() pulumi.StringPtrInput {
	return component.Ptr(b.plan.Guard(pulumi.String(managedBy)))
}

// mainChild returns the database itself. ignored lists the inputs of its type that count only at
// creation, or that the component leaves as it finds them.
func (b *builder) mainChild(after []pulumi.Resource, ignored ...string) component.Child {
	ignored = append(ignored, "snapshotIdentifier", "restoreToPointInTime", "s3Import", "storageEncrypted", "domain", "domainIamRoleName", "engineLifecycleSupport")
	// A raw database may have left its identifier to the provider, and a replacement would get another.
	if b.TakeOver == "" {
		ignored = append(ignored, b.kind.identifierKey, b.kind.identifierKey+"Prefix")
	}
	if b.keepsVersion(b.stored) {
		ignored = append(ignored, "engineVersion")
	}
	c := adopt.From(b.base.Main(), b.plan, func(p plan) adopt.Origin { return p.main }).With(pulumi.DependsOn(after))
	// Nothing is ignored in a replacement, so that no engine can carry over an input such as a snapshot.
	if !b.startsOver(b.stored) {
		c = c.With(pulumi.IgnoreChanges(ignored))
	}
	if b.protected() {
		c = c.With(pulumi.Protect(true))
	}
	// A replacement has the same identifier. So that of any other database fails at its first call.
	// False is explicit too, because pulumi-aws v7 would delete first where the identifier is given.
	return c.With(pulumi.DeleteBeforeReplace(b.Disposable && b.stored.disposable))
}

// fixedInput returns an input that only a new database takes, and adds its key to ignored if the
// program has no say in it: sending anything but the live value would replace the database.
func (b *builder) fixedInput(key, given, fallback string, ignored *[]string) pulumi.StringPtrInput {
	if b.Restore.set || given == "" {
		*ignored = append(*ignored, key)
		given = fallback
	}
	if b.Restore.set {
		return nil
	}
	return optional(given)
}

func optional(text string) pulumi.StringPtrInput {
	if text == "" {
		return nil
	}
	return pulumi.String(text)
}

// optionalBool is never false, which as ManageMasterUserPassword would conflict with the password.
func optionalBool(set bool) pulumi.BoolPtrInput {
	if !set {
		return nil
	}
	return pulumi.Bool(true)
}

func optionalInt(number int) pulumi.IntPtrInput {
	if number == 0 {
		return nil
	}
	return pulumi.Int(number)
}

// memberPart returns a member, or with more parts something that belongs to one.
func (b *builder) memberPart(main pulumi.Resource, m member, more ...string) component.Child {
	c := b.base.Part(main, append([]string{b.kind.member, m.key}, more...)...)
	if m.formerKey != "" {
		c = c.With(b.base.Renamed(append([]string{b.kind.member, m.formerKey}, more...)...))
	}
	return c
}

var keepIdentifier = pulumi.IgnoreChanges([]string{"identifier", "identifierPrefix"})

// memberChild returns a member or replica, with its origin.
func (b *builder) memberChild(main pulumi.Resource, m member) component.Child {
	return adopt.From(b.memberPart(main, m), b.plan, func(p plan) adopt.Origin {
		return adopt.Found(p.members[m.key].holder, p.members[m.key].identifier)
	}).With(keepIdentifier)
}

// connection holds the outputs that both raw types have.
type connection struct {
	resource                                          pulumi.CustomResource
	host, identifier, arn, resourceID, user, database pulumi.StringOutput
	port                                              pulumi.IntOutput
	encrypted                                         pulumi.BoolPtrInput
	password                                          pulumi.StringPtrOutput
	// managedSecret lists the secret that RDS manages, if there is one.
	managedSecret pulumi.Output
	// readerHost is a cluster's, and replicas are an instance's.
	readerHost pulumi.StringInput
	replicas   map[string]endpoint
}

// finish stores the credentials and registers the component's outputs.
func (b *builder) finish(c connection) error {
	out := b.out
	out.Port, out.Identifier, out.ARN, out.ResourceID = c.port, c.identifier, c.arn, c.resourceID
	confirmed := late.Go(b.base.Ctx, func() (string, error) { return b.confirm(c.resource) })
	c.host = confirmed.Guard(c.host).ToStringOutput()
	out.Endpoint = b.ready.After(c.host)
	if b.TakeOver != "" {
		adopt.Kept(b.base, c.resource, b.TakeOver, "", "keep its provider, and use a transform to set each input that the preview marks")
	}
	if b.Restore.set || b.TakeOver != "" {
		c.encrypted.ToBoolPtrOutput().ApplyT(func(encrypted *bool) bool {
			plain := encrypted != nil && !*encrypted
			if plain {
				b.base.Warn("The database is not encrypted, as its source was not, and AWS cannot change that. To encrypt it, copy a snapshot with a KMS key and restore the copy into a second component.")
			}
			return plain
		})
	}
	secretARN, err := b.addSecret(c)
	if err != nil {
		return err
	}
	out.SecretARN = b.ready.After(secretARN)
	b.offerEndpoints(c)
	maps.Copy(b.outputs, pulumi.Map{
		"endpoint": c.host, "identifier": c.identifier, "secretArn": secretARN, "exactParameters": b.exact,
		"confirmedSettings": late.Settled(confirmed),
	})
	b.base.Finish(b.outputs)
	return b.base.Lock(lockToken, b.protected())
}
