package rds_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/traffic"
)

type proxyEdit = func(*rds.ProxyArgs)

func addProxy(ctx *pulumi.Context, db rds.ProxyTarget, edits []proxyEdit) error {
	args := &rds.ProxyArgs{Database: db}
	for _, edit := range edits {
		edit(args)
	}
	pool, err := rds.NewProxy(ctx, "pool", args)
	if err != nil {
		return err
	}
	ctx.Export("proxy", pool.Endpoint)
	ctx.Export("reader", pool.ReaderEndpoint)
	return pool.AllowFrom(traffic.CIDR("10.1.0.0/16"))
}

func (w *world) proxiedCluster(database clusterEdit, edits ...proxyEdit) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		db, err := rds.NewCluster(ctx, "orders", w.clusterArgs(database))
		if err != nil {
			return err
		}
		export(ctx, &db.Database)
		return addProxy(ctx, db, edits)
	}
}

// liveProxy returns one value of what AWS says of the account's proxy.
func (w *world) liveProxy(path string) string {
	return w.AWS("rds", "DescribeDBProxies", nil).Text(".//" + path)
}

// subnetWithoutProxies is in use1-az3.
func (w *world) subnetWithoutProxies() string { return w.addSubnet("e", "10.0.5.0/24") }

func TestAProxyConvergesOutlivesANewSubnetAndFollowsThePassword(t *testing.T) {
	w := newWorld(t)
	w.subnets = append(w.subnets, w.subnetWithoutProxies())
	full := func(a *rds.ProxyArgs) {
		a.ReaderEndpoint, a.IAMAuthentication, a.MaxConnectionsPercent, a.IdleTimeout = true, true, 30, time.Hour
		a.Users = pulumi.StringMap{"app": pulumi.String("arn:aws:secretsmanager:us-east-1:123456789012:secret:app-AbCdEf")}
		a.Tags = pulumi.StringMap{"team": pulumi.String("data")}
	}
	created := w.Up(w.proxiedCluster(twoMembers, full), unchecked, harness.WithPlan()).Writes().Actions()
	assert.Less(t, slices.Index(created, "CreateDBProxy"), slices.Index(created, "CreateDBInstance"), "the proxy does not wait for the database")
	assert.Less(t, slices.Index(created, "PutSecretValue"), slices.Index(created, "RegisterDBProxyTargets"))
	w.Rounds(3)
	hosts := []string{w.Output("proxy"), w.Output("reader")}

	w.subnets = append(w.subnets, w.addSubnet("c", "10.0.3.0/24"))
	w.Up(w.proxiedCluster(twoMembers, full), harness.Flags("--refresh")).WantWrites("ModifyDBSubnetGroup")
	w.TryUp(w.proxiedCluster(twoMembers, full, func(a *rds.ProxyArgs) { a.SubnetIDs = pulumi.ToStringArray(w.subnets[1:]) }), harness.NoPreview()).
		WantError("SubnetIDs: the proxy is in").WantNothing()

	rotated := w.Up(w.proxiedCluster(func(a *rds.ClusterArgs) { twoMembers(a); a.PasswordVersion = 1 }, full), unchecked)
	assert.Empty(t, rotated.Calls.Named("ModifyDBProxy", "PutRolePolicy"))
	assert.Contains(t, w.liveSecrets(), w.Output("secret"))
	w.wantPasswordInSecret(rotated)

	w.TryUp(w.proxiedCluster(func(a *rds.ClusterArgs) { twoMembers(a); a.ManagedPassword = true }, full), harness.NoPreview()).
		WantError("ManagedPassword: the password would move").WantWrites()

	const otherSecret = "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-GhIjKl"
	edited := w.Up(w.proxiedCluster(func(a *rds.ClusterArgs) { twoMembers(a); a.PasswordVersion = 1 }, full, func(a *rds.ProxyArgs) {
		a.Users = pulumi.StringMap{"app": pulumi.String(otherSecret)}
	}))
	order := []string{"PutRolePolicy", "ModifyDBProxy", "DeleteRolePolicy"}
	assert.Equal(t, order, edited.Calls.Named(order...).Actions())
	assert.Contains(t, w.liveSecrets(), otherSecret)
	assert.Contains(t, w.only(edited, "PutRolePolicy").Param("PolicyDocument"), otherSecret)
	assert.Equal(t, hosts, []string{w.Output("proxy"), w.Output("reader")})
}

// liveSecrets returns the ARNs of the secrets that the account's proxy reads.
func (w *world) liveSecrets() (arns []string) {
	for _, e := range w.AWS("rds", "DescribeDBProxies", nil).Find(".//SecretArn") {
		arns = append(arns, e.Text())
	}
	return arns
}

func TestControlARawProxyIsReplacedForASubnet(t *testing.T) {
	w := newWorld(t)
	raw := func(subnets ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			role, err := iam.NewRole(ctx, "role", &iam.RoleArgs{AssumeRolePolicy: pulumi.String(
				`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"rds.amazonaws.com"}}]}`)})
			if err != nil {
				return err
			}
			pool, err := awsrds.NewProxy(ctx, "pool", &awsrds.ProxyArgs{
				EngineFamily: pulumi.String("POSTGRESQL"), RoleArn: role.Arn, VpcSubnetIds: pulumi.ToStringArray(slices.Concat(w.subnets, subnets)),
				Auths: awsrds.ProxyAuthArray{awsrds.ProxyAuthArgs{
					AuthScheme: pulumi.String("SECRETS"), IamAuth: pulumi.String("DISABLED"), ClientPasswordAuthType: pulumi.String("POSTGRES_SCRAM_SHA_256"),
					SecretArn: pulumi.String("arn:aws:secretsmanager:us-east-1:123456789012:secret:app-AbCdEf"),
				}},
			})
			if err == nil {
				ctx.Export("proxy", pool.Endpoint)
			}
			return err
		}
	}
	w.Up(raw())
	host := w.Output("proxy")
	unsupported := raw(w.subnetWithoutProxies())
	w.Up(unsupported, harness.ExpectFault(harness.Converged)).WantChanges(harness.Counts{Replace: 1})
	assert.NotEqual(t, host, w.Output("proxy"))
	w.Refresh()
	w.Preview(unsupported).WantChanges(harness.Counts{Replace: 1})
}

func TestAProxyRecoversFromFailuresAndFollowsADisposableDatabase(t *testing.T) {
	w := newWorld(t)
	disposable := func(a *rds.ClusterArgs) { a.Disposable = true }
	w.Up(w.proxiedCluster(disposable), unchecked)

	for action, edit := range map[string]proxyEdit{
		"ModifyDBProxy":            func(a *rds.ProxyArgs) { a.IdleTimeout = time.Hour },
		"ModifyDBProxyTargetGroup": func(a *rds.ProxyArgs) { a.MaxConnectionsPercent = 20 },
	} {
		edited := w.proxiedCluster(disposable, edit)
		w.TryUp(edited, harness.FailOn(action), harness.NoPreview(), harness.Flags("--continue-on-error")).WantError(harness.InjectedFailure)
		assert.NotEmpty(t, w.UpAfterFailure(edited).Calls.Named(action), "the edit is sent again")
	}

	host := w.Output("proxy")
	replaced := w.Up(w.proxiedCluster(func(a *rds.ClusterArgs) { a.Disposable, a.Username = true, "app" }))
	assert.Equal(t, []string{"DeleteDBCluster", "CreateDBCluster", "RegisterDBProxyTargets"},
		replaced.Calls.Named("DeleteDBCluster", "CreateDBCluster", "RegisterDBProxyTargets", "CreateDBProxy").Actions())
	assert.Equal(t, host, w.Output("proxy"))
	w.Destroy()
	assert.Empty(t, w.liveProxy("DBProxyName"))
}

func TestAProxyThatWasNotRecordedIsImportedAndKeepsItsDatabase(t *testing.T) {
	w := newWorld(t)
	in := func(target string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) (err error) {
			all := map[string]*rds.Instance{}
			for _, name := range []string{"old", "new"} {
				if all[name], err = rds.NewInstance(ctx, name, w.instanceArgs(func(a *rds.InstanceArgs) { a.Engine = rds.MariaDB("11.4") })); err != nil {
					return err
				}
			}
			if target == "" {
				return nil
			}
			return addProxy(ctx, all[target], nil)
		}
	}
	w.Up(in(""), unchecked)
	w.TryUp(in("old"), harness.KillOn("CreateDBProxy"), harness.NoPreview())
	w.Recover()
	assert.Empty(t, w.Up(in("old")).Calls.Named("CreateDBProxy"))

	w.TryUp(in("new"), harness.NoPreview()).WantError("one target at a time").WantWrites()
	assert.Contains(t, w.liveProxy("SecretArn"), ":secret:old-")
	assert.NotEmpty(t, w.AWS("rds", "DescribeDBProxyTargets", proxy.Params{"DBProxyName": w.liveProxy("DBProxyName")}).Text(".//RdsResourceId"))
}
