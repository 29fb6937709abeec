package rds_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/dbaccess"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

const (
	rawProxy      = "aws:rds/proxy:Proxy"
	proxyTarget   = "aws:rds/proxyTarget:ProxyTarget"
	proxyEndpoint = "aws:rds/proxyEndpoint:ProxyEndpoint"
	proxyPool     = "aws:rds/proxyDefaultTargetGroup:ProxyDefaultTargetGroup"
	rolePolicy    = "aws:iam/rolePolicy:RolePolicy"
	rawSecret     = "aws:secretsmanager/secret:Secret"
	ingressRule   = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
	egressRule    = "aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule"

	appSecret = pulumi.String("arn:aws:secretsmanager:us-east-1:123456789012:secret:app-AbCdEf")
)

type proxyEdit = func(*rds.ProxyArgs)

func withReader(a *rds.ProxyArgs) { a.ReaderEndpoint = true }

func withAppUser(a *rds.ProxyArgs) {
	a.IAMAuthentication, a.Users, a.UsersKMSKeyARN = true, pulumi.StringMap{"app": appSecret}, keyARN
}

func aProxy(database newDatabase, edits ...proxyEdit) newDatabase {
	return func(ctx *pulumi.Context) (dbaccess.Database, error) {
		db, err := database(ctx)
		if err != nil {
			return nil, err
		}
		return rds.NewProxy(ctx, "pool", edited(&rds.ProxyArgs{Database: db.(rds.ProxyTarget)}, edits))
	}
}

func proxied(database newDatabase, edits ...proxyEdit) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		_, err := aProxy(database, edits...)(ctx)
		return err
	}
}

func TestStoredFormatOfAProxy(t *testing.T) {
	stacktest.Snapshot(t, "testdata/proxy.snapshot", proxied(aCluster(), withReader, withAppUser), stacktest.Exact())
}

func TestAProxyIsSafeByDefaultAndReachesItsDatabase(t *testing.T) {
	program := proxied(anInstance(func(a *rds.InstanceArgs) { a.Port = 6000 }))
	stack := stacktest.Run(t, program)
	raw, secret := stack.Get(rawProxy, "pool"), stack.Get(rawSecret, "orders-credentials").Output("arn")
	assert.Equal(t, []any{true, "POSTGRESQL", secret, "DISABLED"}, []any{raw.Input("requireTls"), raw.Input("engineFamily"), raw.Input("auths[0].secretArn"), raw.Input("auths[0].iamAuth")})
	assert.Equal(t, []any{"subnet-a", "subnet-b"}, raw.Input("vpcSubnetIds"))
	assert.Equal(t, "/aws/rds/proxy/"+raw.ID, stack.Get(logGroup, "pool-logs").Input("name"))
	assert.Equal(t, []string{"orders-db-ingress-tcp-6000-proxy-pool"}, stack.Names(ingressRule))
	assert.Len(t, stack.OfType(egressRule), 1)

	assert.JSONEq(t, `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "secretsmanager:GetSecretValue", "Resource": ["`+secret.(string)+`"]}]}`,
		stack.Get(rolePolicy, "pool-secrets").Input("policy").(string))
	assert.Contains(t, stack.Get("aws:iam/role:Role", "pool-role").Input("assumeRolePolicy"), `"aws:SourceAccount":"123456789012"`)
	assert.Equal(t, stack.Get(rawInstance, "orders").Output("identifier"), stack.Get(proxyTarget, "pool-target").Input("dbInstanceIdentifier"))
	assert.Empty(t, stack.Warnings)
	assert.Empty(t, stack.Lookups)
	stack.Edit(t, program).AssertNoChanges(t)
	assert.Len(t, stacktest.Run(t, program, stacktest.Preview()).Resources, len(stack.Resources))
}

func TestANewProxyIsMadeBesideItsDatabaseAndTargetsItOnceReady(t *testing.T) {
	stack := stacktest.Run(t, connecting(aProxy(aCluster()), dbaccess.Request{}))
	assert.NotContains(t, stack.Get(rawProxy, "pool").DependsOn, stack.Get(rawCluster, "orders").URN)
	assert.Contains(t, stack.Get(rawProxy, "pool").DependsOn, stack.Get(rolePolicy, "pool-secrets").URN)
	target := stack.Get(proxyTarget, "pool-target")
	assert.Subset(t, target.DependsOn, []string{stack.Get(rawMember, "orders-member-b").URN, stack.Get(secretValue, "orders-credentials").URN})
	assert.Contains(t, stack.Get(clientType, "api").DependsOn, target.URN)
}

func TestANewSubnetLeavesTheProxyAndItsClientsAlone(t *testing.T) {
	deployed := stacktest.Run(t, connecting(aProxy(aCluster(), withReader), dbaccess.Request{Reader: true}))
	grown := func(ctx *pulumi.Context) error {
		subnet := must(ec2.NewSubnet(ctx, "c", &ec2.SubnetArgs{VpcId: vpcID}))
		db := aCluster(func(a *rds.ClusterArgs) { a.SubnetIDs = append(pulumi.StringArray{subnet.ID()}, subnets...) })
		return connecting(aProxy(db, withReader), dbaccess.Request{Reader: true})(ctx)
	}
	for _, opts := range [][]stacktest.Option{{stacktest.Preview()}, nil} {
		plan := deployed.Edit(t, grown, opts...)
		plan.AssertNoReplacements(t)
		assert.Equal(t, []string{"orders-subnets"}, names(plan.Updates))
	}
}

func TestEditsThatWouldReplaceAProxyAreRefused(t *testing.T) {
	three := aCluster(inSubnets("subnet-a", "subnet-b", "subnet-c"))
	deployed := stacktest.Run(t, proxied(three))
	assertStops(t, deployed, proxied(three, func(a *rds.ProxyArgs) { a.SubnetIDs = subnets }), `the proxy is in ["subnet-c"]`, "second proxy")
	assertStops(t, deployed, proxied(three, withAppUser), "IAMAuthentication", "second proxy")

	beside := func(edit instanceEdit) pulumi.RunFunc {
		return proxied(func(ctx *pulumi.Context) (dbaccess.Database, error) {
			must(three(ctx))
			return rds.NewInstance(ctx, "other", instanceArgs(func(a *rds.InstanceArgs) {
				a.SubnetIDs = append(pulumi.StringArray{pulumi.String("subnet-c")}, subnets...)
			}, edit))
		})
	}
	for want, edit := range map[string]instanceEdit{
		"cannot change to MYSQL": func(a *rds.InstanceArgs) { a.Engine = rds.MySQL("8.4") },
		"one target at a time":   func(*rds.InstanceArgs) {},
		`cannot move to "vpc-2"`: func(a *rds.InstanceArgs) { a.VpcID = pulumi.String("vpc-2") },
	} {
		plan, err := deployed.TryEdit(t, beside(edit))
		require.ErrorContains(t, err, want)
		assert.Empty(t, append(plan.Replaces, plan.Updates...))
	}
	_, err := deployed.TryEdit(t, beside(func(*rds.InstanceArgs) {}), stacktest.Preview())
	assert.ErrorContains(t, err, "one target at a time")
}

func TestAProxyFollowsThePassword(t *testing.T) {
	deployed := stacktest.Run(t, proxied(aCluster()))
	rotated := deployed.Edit(t, proxied(aCluster(func(a *rds.ClusterArgs) { a.PasswordVersion = 1 })))
	assert.NotContains(t, strings.Join(append(names(rotated.Updates), names(rotated.Replaces)...), " "), "pool")
}

func TestThePasswordMovesToAnotherSecretOnlyWithoutAProxy(t *testing.T) {
	for _, managed := range []bool{true, false} {
		before, after := func(a *rds.ClusterArgs) { a.ManagedPassword = !managed }, func(a *rds.ClusterArgs) { a.ManagedPassword = managed }
		deployed := stacktest.Run(t, proxied(aCluster(before)))
		assertStops(t, deployed, proxied(aCluster(after)), "ManagedPassword: ", `the proxy "pool"`, "remove the proxy")

		stack := deployed.Edit(t, cluster(before)).After.Edit(t, proxied(aCluster(after))).After
		assert.Equal(t, managed, strings.Contains(stack.Get(rawProxy, "pool").Input("auths[0].secretArn").(string), ":secret:rds!"))
		if managed {
			assert.Contains(t, stack.Get(rolePolicy, "pool-secrets").Input("policy"), stack.Get(rawCluster, "orders").Output("masterUserSecrets[0].kmsKeyId"))
		}
		stack.Edit(t, proxied(aCluster(after))).AssertNoChanges(t)
	}
}

func TestARenamedProxyKeepsItsName(t *testing.T) {
	plan := stacktest.Edit(t, proxied(aCluster(), withReader), func(ctx *pulumi.Context) error {
		var app pulumi.ResourceState
		require.NoError(t, ctx.RegisterComponentResource("test:index:App", "shop", &app))
		args := &rds.ProxyArgs{Database: must(rds.NewCluster(ctx, "orders", clusterArgs())), ReaderEndpoint: true}
		_, err := rds.NewProxy(ctx, "front", args, pulumi.Parent(&app), naming.FormerlyUnder(nil, "pool"))
		return err
	})
	assert.Empty(t, append(plan.Creates, append(plan.Replaces, plan.Deletes...)...))
	assert.Equal(t, []string{"front-proxy"}, names(plan.Updates), "the group's Name tag")
}

func TestUsersGetAnEntryAndAGrantEach(t *testing.T) {
	stack := stacktest.Run(t, proxied(aCluster(), withAppUser, func(a *rds.ProxyArgs) { a.MaxConnectionsPercent = 30 }))
	raw := stack.Get(rawProxy, "pool")
	assert.Equal(t, []any{string(appSecret), "REQUIRED", "REQUIRED"}, []any{raw.Input("auths[1].secretArn"), raw.Input("auths[0].iamAuth"), raw.Input("auths[1].iamAuth")})
	var policy struct{ Statement []struct{ Resource []string } }
	require.NoError(t, json.Unmarshal([]byte(stack.Get(rolePolicy, "pool-secrets").Input("policy").(string)), &policy))
	assert.Contains(t, policy.Statement[0].Resource, string(appSecret))
	assert.Equal(t, []string{string(keyARN)}, policy.Statement[1].Resource)
	assert.Equal(t, 15.0, stack.Get(proxyPool, "pool-pool").Input("connectionPoolConfig.maxIdleConnectionsPercent"))
}

func TestAClientOfAProxy(t *testing.T) {
	onOtherPort := aCluster(func(a *rds.ClusterArgs) { a.Port = 6000 })
	stack := stacktest.Run(t, connecting(aProxy(onOtherPort, withReader), dbaccess.Request{Reader: true}))
	client := stack.Get(clientType, "api")
	assert.Equal(t, []any{stack.Get(proxyEndpoint, "pool-reader").Output("endpoint"), 5432.0, stack.Get(rawSecret, "orders-credentials").Output("arn")},
		[]any{client.Input("host"), client.Input("port"), client.Input("secret")})

	managed := aCluster(func(a *rds.ClusterArgs) { a.ManagedPassword = true })
	for asked, user := range map[string]string{"": "dbadmin", "app": "app"} {
		client = stacktest.Run(t, connecting(aProxy(managed, withAppUser), dbaccess.Request{IAMUser: asked})).Get(clientType, "api")
		assert.Regexp(t, `^arn:aws:rds-db:us-east-1:123456789012:dbuser:prx-\w+/`+user+"$", client.Input("userArn"))
		assert.Nil(t, client.Input("secret"))
	}
	for want, program := range map[string]pulumi.RunFunc{
		"every seven days":        connecting(aProxy(managed), dbaccess.Request{}),
		"set ReaderEndpoint":      connecting(aProxy(aCluster()), dbaccess.Request{Reader: true}),
		`no password for "other"`: connecting(aProxy(aCluster(), withAppUser), dbaccess.Request{IAMUser: "other"}),
		"set IAMAuthentication":   connecting(aProxy(aCluster(func(a *rds.ClusterArgs) { a.IAMAuthentication = true })), dbaccess.Request{IAMUser: "app"}),
	} {
		_, err := stacktest.Try(t, program)
		assert.ErrorContains(t, err, want)
	}
}

func TestDescriptionsReachBothSidesOfAnOpening(t *testing.T) {
	for _, database := range []newDatabase{aCluster(), anInstance(), aProxy(aCluster())} {
		stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
			db := must(database(ctx)).(interface {
				securitygroup.Peer
				AllowFrom(securitygroup.Peer, ...traffic.Ports) error
			})
			from, to := must(securitygroup.New(ctx, "from", &securitygroup.Args{VpcID: vpcID})), must(securitygroup.New(ctx, "to", &securitygroup.Args{VpcID: vpcID}))
			return errors.Join(db.AllowFrom(securitygroup.Described(from, "reports")), to.AllowTo(securitygroup.Described(db, "reports")))
		})
		described := slices.DeleteFunc(append(stack.OfType(ingressRule), stack.OfType(egressRule)...), func(r stacktest.Resource) bool { return r.Input("description") != "reports" })
		assert.Len(t, described, 4)
	}
}

func TestAClientReachesTheDatabaseOnlyThroughTheProxy(t *testing.T) {
	stack := stacktest.Run(t, func(ctx *pulumi.Context) error {
		net := must(vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}, NAT: vpc.NoNAT}))
		inVPC := func(a *rds.ClusterArgs) { a.VpcID, a.SubnetIDs = net.ID, net.Isolated.SubnetIDs }
		client := must(rds.NewCluster(ctx, "client", clusterArgs(inVPC)))
		return client.AllowTo(must(aProxy(aCluster(inVPC))(ctx)))
	})
	stack.AssertReaches(t, "client", "pool", traffic.PostgreSQL)
	stack.AssertReaches(t, "pool", "orders", traffic.PostgreSQL)
	stack.AssertCannotReach(t, "client", "orders", traffic.All)
}

func TestAProxyRunsOnItsDatabasesProvider(t *testing.T) {
	stack := stacktest.Run(t, proxied(func(ctx *pulumi.Context) (dbaccess.Database, error) {
		var provider pulumi.ProviderResourceState
		require.NoError(t, ctx.RegisterResource("pulumi:providers:aws", "eu", nil, &provider))
		return rds.NewCluster(ctx, "orders", clusterArgs(), pulumi.Provider(&provider))
	}))
	for _, r := range stack.Resources {
		if strings.HasPrefix(r.Type, "aws:") {
			assert.Contains(t, r.Provider, "::eu", r.Name)
		}
	}
}

func TestAProxyRunsOnHandWrittenMocks(t *testing.T) {
	var mocks echo
	require.NoError(t, pulumi.RunErr(connecting(aProxy(aCluster(), withReader, withAppUser), dbaccess.Request{}), pulumi.WithMocks("project", "test", &mocks)))
	_, made := mocks.inputs.Load(proxyTarget)
	assert.True(t, made)
}

func TestWhatAProxyCannotDoIsWarnedOf(t *testing.T) {
	lone := aCluster(func(a *rds.ClusterArgs) {
		a.Instances, a.ServerlessCapacity = members("a"), &rds.ServerlessCapacity{Max: 4}
	})
	warnings := strings.Join(stacktest.Run(t, proxied(lone, withReader)).Warnings, "\n")
	assert.Contains(t, warnings, "has no reader")
	assert.Contains(t, warnings, "never pause")
}

func TestOneErrorListsEveryBadFieldOfAProxy(t *testing.T) {
	stack, err := stacktest.Try(t, proxied(anInstance(), func(a *rds.ProxyArgs) {
		a.ReaderEndpoint, a.IAMAuthentication, a.PlainText, a.SubnetIDs = true, true, true, subnets[:1]
		a.MaxConnectionsPercent, a.BorrowTimeout, a.IdleTimeout, a.LogRetentionDays = 101, time.Hour, 1800, 2
		a.Users, a.UsersKMSKeyARN = pulumi.StringMap{"app": pulumi.String("hunter2")}, pulumi.String("alias/app")
	}))
	for _, field := range []string{"ReaderEndpoint", "PlainText", "SubnetIDs", "MaxConnectionsPercent", "BorrowTimeout", "IdleTimeout", "LogRetentionDays", `Users["app"]`, "UsersKMSKeyARN"} {
		require.ErrorContains(t, err, field+": ")
	}
	assert.NotContains(t, err.Error(), "hunter2")
	assert.Empty(t, stack.OfType("driftless:rds:Proxy"))

	for _, args := range []*rds.ProxyArgs{nil, {Database: (*rds.Cluster)(nil)}, {Database: &rds.Instance{}}} {
		_, err = rds.NewProxy(nil, "pool", args)
		assert.ErrorContains(t, err, "Database: is not set")
	}
	assert.Error(t, (*rds.Proxy)(nil).AllowFrom(securitygroup.Self))
	assert.Error(t, (*rds.Proxy)(nil).AllowTo(securitygroup.Self))
}

func TestAPasswordInThePlaceOfAUsersSecretGoesNowhere(t *testing.T) {
	stack, err := stacktest.Try(t, proxied(aCluster(), func(a *rds.ProxyArgs) {
		a.Users = pulumi.StringMap{"app": pulumi.ToSecret("hunter2").(pulumi.StringOutput)}
	}))
	require.ErrorContains(t, err, "Users")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.Empty(t, stack.OfType(rolePolicy))
}
