package rds_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/rds"
)

func TestAServerlessMinimumOfOneGoesToZeroInTwoSteps(t *testing.T) {
	w := newWorld(t)
	from := func(least float64) pulumi.RunFunc {
		return w.cluster(func(a *rds.ClusterArgs) { a.ServerlessCapacity = &rds.ServerlessCapacity{Min: least, Max: 4} })
	}
	w.Up(from(1), unchecked)
	w.TryUp(from(0)).WantError("deploy 0.5 first")
	w.Up(from(0.5), unchecked)
	assert.Equal(t, "0", w.only(w.Up(from(0)), "ModifyDBCluster").Param("ServerlessV2ScalingConfiguration.MinCapacity"))
}

func TestAServiceIsReleasedOnceItsSecretHasANewPassword(t *testing.T) {
	w := newWorld(t)
	cluster := w.AWS("ecs", "CreateCluster", proxy.Params{"clusterName": "main", "capacityProviders": []any{"FARGATE"}}).Text("cluster.clusterArn")
	version := func(n int) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			db, err := rds.NewInstance(ctx, "orders", w.instanceArgs(func(a *rds.InstanceArgs) { a.PasswordVersion = n }))
			if err != nil {
				return err
			}
			_, err = ecs.NewService(ctx, "api", &ecs.ServiceArgs{
				ClusterARN: pulumi.String(cluster), VpcID: pulumi.String(w.vpc), SubnetIDs: pulumi.ToStringArray(w.subnets),
				Containers: map[string]ecs.Container{"app": {
					Image: pulumi.String("nginx:1.27"), Secrets: map[string]ecs.Secret{"PASSWORD": ecs.SecretsManager(db.SecretARN).Key("password")},
				}},
			})
			return err
		}
	}
	w.Up(version(0), unchecked)
	failed := w.TryUp(version(1), harness.FailOn("UpdateService")).WantError(harness.InjectedFailure)
	assert.Equal(t, []string{"ModifyDBInstance", "PutSecretValue", "UpdateService"}, failed.Writes().Named("ModifyDBInstance", "PutSecretValue", "UpdateService").Actions())
	retried := w.Up(version(1), harness.SkipForecast("mocks do not know that the update failed"))
	assert.Equal(t, "true", w.only(retried, "UpdateService").Param("forceNewDeployment"))
}

// switchedOver plays a blue/green switchover once done is set: the first resource ID has the
// identifier with "-old1", and the identifier has another resource ID.
func switchedOver(done *atomic.Bool) proxy.Hook {
	const filter, green = "Filters.Filter.1.Values.Value.1", "db-GREEN"
	var blue atomic.Value
	return proxy.On("rds", func(r *proxy.Request, next proxy.Handler) *proxy.Response {
		asksForBlue := r.Param(filter) == blue.Load()
		if r.Param(filter) == green {
			r.Query.Set(filter, blue.Load().(string))
		}
		response := next(r)
		for _, instance := range response.Find(".//DBInstance") {
			switch {
			case !done.Load():
				blue.Store(proxy.Text(instance, "DbiResourceId"))
			case asksForBlue:
				proxy.SetText(instance, "DBInstanceIdentifier", proxy.Text(instance, "DBInstanceIdentifier")+"-old1")
				proxy.SetText(proxy.Child(instance, "Endpoint"), "Address", "retired.example.com")
			default:
				proxy.SetText(instance, "DbiResourceId", green)
			}
		}
		return response
	}, "DescribeDBInstances")
}

func TestAfterASwitchoverTheErrorSaysHowToFollowTheNewInstance(t *testing.T) {
	var done atomic.Bool
	w := newWorld(t, harness.Hooks(switchedOver(&done)))
	w.Up(w.instance(), unchecked)
	host := w.Output("endpoint")

	done.Store(true)
	w.Refresh()
	refused := w.TryUp(w.instance()).WantError("blue/green switchover").WantWrites()

	ids := regexp.MustCompile(`sed s/(\S+)/(\S+)/g`).FindStringSubmatch(refused.Log)
	require.NotNil(t, ids)
	file := filepath.Join(t.TempDir(), "state.json")
	w.Pulumi("stack", "export", "--file", file)
	exported, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, []byte(strings.ReplaceAll(string(exported), ids[1], ids[2])), 0o600))
	w.Pulumi("stack", "import", "--file", file)
	w.Refresh()
	w.Up(w.instance()).WantNothing()
	assert.Equal(t, host, w.credentials()["host"])
}

func TestDatabasesAndAProxyOnV6PreviewOnV7WithNoReplacement(t *testing.T) {
	w := newWorld(t)
	on := func(opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			db, err := rds.NewCluster(ctx, "orders", w.clusterArgs(twoMembers, func(a *rds.ClusterArgs) { a.MonitoringInterval = time.Minute }), opts...)
			if err != nil {
				return err
			}
			_, err = rds.NewInstance(ctx, "billing", w.instanceArgs(func(a *rds.InstanceArgs) {
				a.Engine, a.Replicas, a.Options = rds.MySQL("8.4"), members("db.t4g.small", "reports"), map[string]rds.OptionSettings{rds.AuditPlugin: nil}
			}), opts...)
			return errors.Join(err, addProxy(ctx, db, []proxyEdit{func(a *rds.ProxyArgs) { a.ReaderEndpoint = true }}))
		}
	}
	w.Up(on(), unchecked)
	r := w.Preview(on(pulumi.Version("7.51.1")))
	assert.Equal(t, harness.Counts{Update: r.Counts().Update}, r.Counts(), r.Changes())
	assert.True(t, slices.ContainsFunc(r.Steps, func(s harness.Step) bool { return s.Name == "default_7_51_1" }), "the preview ran on v7")
}
