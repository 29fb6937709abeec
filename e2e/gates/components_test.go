// Package gates_test checks the gates of stacktest against the components, netmodel and the real engine.
package gates_test

import (
	"cmp"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
	"github.com/driftless-go/driftless/vpc"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A shop is a stack of the components, and the edits that tests make to it.
type shop struct {
	// service is the service's name, which was "api" at first.
	service  string
	database func(*rds.ClusterArgs)
}

func (s shop) run(ctx *pulumi.Context) error {
	net := must(vpc.New(ctx, "main", &vpc.Args{CIDR: "10.0.0.0/16", Zones: []string{"a", "b"}}))
	edge := must(loadbalancer.New(ctx, "edge", &loadbalancer.Args{
		VpcID: net.ID, SubnetIDs: net.Public.SubnetIDs, Public: true, Clients: traffic.Anywhere,
		CertificateARN: pulumi.String("arn:aws:acm:us-east-1:123456789012:certificate/12345678-1234-1234-1234-123456789012"),
	}))
	cluster := must(ecs.NewCluster(ctx, "apps", nil))
	containers := map[string]ecs.Container{"app": {Image: pulumi.String("nginx:1.28"), Port: 8080}}
	var renamed []pulumi.ResourceOption
	if s.service != "" {
		renamed = append(renamed, naming.Formerly("api"))
	}
	api := must(ecs.NewService(ctx, cmp.Or(s.service, "api"), &ecs.ServiceArgs{
		ClusterARN: cluster.Arn, VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs, Containers: containers,
		LoadBalancer: &ecs.LoadBalancer{Via: edge, Paths: []string{"/api/*"}}, Scale: ecs.Autoscale(2, 4),
	}, renamed...))
	args := &rds.ClusterArgs{
		Engine: rds.AuroraPostgreSQL("16"), VpcID: net.ID, SubnetIDs: net.Isolated.SubnetIDs,
		Instances: map[string]rds.Member{"a": {Class: "db.r6g.large"}},
	}
	if s.database != nil {
		s.database(args)
	}
	db := must(rds.NewCluster(ctx, "orders", args))
	for name, schedule := range map[string]string{"report": "cron(0 3 * * ? *)", "migrate": ""} {
		must(0, db.AllowFrom(must(ecs.NewTask(ctx, name, &ecs.TaskArgs{
			ClusterARN: cluster.Arn, VpcID: net.ID, SubnetIDs: net.Private.SubnetIDs, Containers: containers, Schedule: schedule,
		}))))
	}
	must(0, must(rds.NewProxy(ctx, "pool", &rds.ProxyArgs{Database: db})).AllowFrom(api))
	return db.AllowFrom(api)
}

func TestComponentsAreNamedByTheirLogicalNames(t *testing.T) {
	stack := stacktest.Run(t, shop{}.run)
	stack.AssertReaches(t, stacktest.Internet, "edge", traffic.TCP(80, 443))
	stack.AssertReaches(t, stacktest.Internet, "api", traffic.HTTPS)
	stack.AssertCannotReach(t, stacktest.Internet, "api", traffic.TCP(80, 8080))
	stack.AssertReaches(t, "edge", "api", traffic.TCP(8080))
	stack.AssertReaches(t, "api", stacktest.Internet, traffic.HTTPS)
	stack.AssertReaches(t, "api", "orders", traffic.PostgreSQL)
	stack.AssertCannotReach(t, "edge", "orders", traffic.All)
	stack.AssertCannotReach(t, stacktest.Internet, "orders", traffic.All)
	stack.AssertCannotReach(t, "orders", stacktest.Internet, traffic.All)

	stack.AssertReaches(t, "api", "pool", traffic.PostgreSQL)
	stack.AssertReaches(t, "pool", "orders", traffic.PostgreSQL)
	stack.AssertCannotReach(t, "report", "pool", traffic.All)
	stack.AssertCannotReach(t, stacktest.Internet, "pool", traffic.All)
	for _, task := range []string{"report", "migrate"} {
		stack.AssertReaches(t, task, "orders", traffic.PostgreSQL)
		stack.AssertCannotReach(t, "api", task, traffic.All)
		stack.AssertCannotReach(t, stacktest.Internet, task, traffic.All)
		stack.AssertReaches(t, task, stacktest.Internet, traffic.HTTPS) // only from their own subnets
	}

	var exposed []string
	for _, c := range stack.Exposed() {
		exposed = append(exposed, c.String())
	}
	assert.Equal(t, []string{
		`the internet -> ecs.Service "api" on tcp/443 through lb.LoadBalancer "edge"`,
		`the internet -> lb.LoadBalancer "edge" on tcp/80,tcp/443`,
	}, exposed)
}
