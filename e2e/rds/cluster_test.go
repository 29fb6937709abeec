package rds_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/rds"
)

func TestAClusterOnTwoSubnetsConvergesAndRefusesReplacement(t *testing.T) {
	w := newWorld(t)
	created := w.Up(w.cluster(twoMembers), unchecked)
	assert.Len(t, w.AWS("rds", "DescribeDBClusters", nil).Find(".//AvailabilityZones/*"), 3)
	w.Rounds(3)
	password := w.only(created, "CreateDBCluster").Param("MasterUserPassword")
	assert.Equal(t, password, w.credentials()["password"])
	assert.NotContains(t, created.State.Stored+created.Log, password)

	for field, edit := range map[string]clusterEdit{
		"Engine":       engine(rds.AuroraMySQL("3.08.0")),
		"VpcID":        func(a *rds.ClusterArgs) { a.VpcID = pulumi.String("vpc-0123456789abcdef0") },
		"Username":     func(a *rds.ClusterArgs) { a.Username = "app" },
		"DatabaseName": func(a *rds.ClusterArgs) { a.DatabaseName = "shop" },
		"KMSKeyARN":    func(a *rds.ClusterArgs) { a.KMSKeyARN = keyARN },
	} {
		w.TryPreview(w.cluster(twoMembers, edit)).WantError(field + ": the database")
		// Lifting the protection in the same update, with no preview, gets no further.
		w.TryUp(w.cluster(twoMembers, edit, func(a *rds.ClusterArgs) { a.Disposable = true }), harness.NoPreview()).WantError(field + ": the database").WantNothing()
	}

	// A replacement that no argument explains, such as one from a new provider, meets Protect.
	w.TryPreview(func(ctx *pulumi.Context) error {
		_, err := rds.NewCluster(ctx, "orders", w.clusterArgs(twoMembers), pulumi.Transforms([]pulumi.ResourceTransform{withZones}))
		return err
	}).WantError("marked for protection")
}

func TestRenamesMakeNoChangeButATag(t *testing.T) {
	w := newWorld(t)
	full := func(a *rds.ClusterArgs) {
		a.Instances, a.ServerlessCapacity = members(rds.Serverless, "a"), &rds.ServerlessCapacity{Max: 8}
		a.IOOptimized, a.IAMAuthentication, a.KMSKeyARN = true, true, keyARN
		a.LogExports, a.PerformanceInsightsDays, a.MonitoringInterval = []string{"postgresql"}, 7, time.Minute
		a.BackupWindow, a.MaintenanceWindow = "3:00-4:00", "Sun:05:00-Sun:06:00"
		a.Parameters, a.Tags = map[string]string{"track_io_timing": "1"}, pulumi.StringMap{"team": pulumi.String("data")}
	}
	moved := func(edits ...clusterEdit) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			var app pulumi.ResourceState
			if err := ctx.RegisterComponentResource("e2e:index:App", "shop", &app); err != nil {
				return err
			}
			args := w.clusterArgs(append([]clusterEdit{full}, edits...)...)
			args.Instances, args.FormerKeys = members(rds.Serverless, "writer"), map[string]string{"writer": "a"}
			_, err := rds.NewCluster(ctx, "sales", args, pulumi.Parent(&app), naming.FormerlyUnder(nil, "orders"))
			return err
		}
	}
	w.Up(w.cluster(full), unchecked)
	w.Refresh() // It records how AWS reports the parameter that is at its default.
	replacing := moved(func(a *rds.ClusterArgs) { a.Username = "app" })
	w.TryPreview(replacing).WantError("Username: the database")
	w.TryUp(replacing, harness.NoPreview()).WantError("Username: the database").WantNothing()
	w.Up(moved()).WantWrites("CreateTags")
}

// memberEvents lists, as "start a" and "done a", when an action was sent for each member and when
// the provider next looked at that member, which it does only once its wait is over.
func memberEvents(r *harness.Result, action string) (events []string) {
	for _, call := range r.Calls.Named(action, "DescribeDBInstances") {
		key := regexp.MustCompile(`^orders-(\w)-`).FindStringSubmatch(call.Param("DBInstanceIdentifier") + call.Param("Filters.Filter.1.Values.Value.1"))
		switch {
		case key == nil:
		case call.Mutates():
			events = append(events, "start "+key[1])
		case slices.Contains(events, "start "+key[1]) && !slices.Contains(events, "done "+key[1]):
			events = append(events, "done "+key[1])
		}
	}
	return events
}

func TestTheWriterIsMadeFirstAndRestartsLast(t *testing.T) {
	w := newWorld(t)
	with := func(class string, keys ...string) pulumi.RunFunc {
		return w.cluster(func(a *rds.ClusterArgs) { a.Instances = members(class, keys...) })
	}
	made := memberEvents(w.Up(with("db.r6g.large", "b", "c", "d"), unchecked), "CreateDBInstance")
	require.Len(t, made, 6)
	assert.Equal(t, []string{"start b", "done b"}, made[:2])
	assert.ElementsMatch(t, []string{"start c", "start d"}, made[2:4], "the readers are made together")

	restarted := memberEvents(w.Up(with("db.r7g.large", "b", "c", "d"), unchecked), "ModifyDBInstance")
	assert.Equal(t, []string{"start c", "done c", "start d", "done d", "start b", "done b"}, restarted)

	w.Up(with("db.r7g.large", "a", "c", "d")).WantWrites("CreateDBInstance", "DeleteDBInstance")
}

func TestWaitingForTheWindowIsAChoice(t *testing.T) {
	w := newWorld(t)
	waiting := func(a *rds.ClusterArgs) { a.WaitForMaintenanceWindow = true }
	w.Up(w.cluster(), unchecked)
	w.only(w.Up(w.cluster(waiting)), "ModifyDBInstance") // AWS refuses one that names no setting.
	r := w.Up(w.cluster(waiting, func(a *rds.ClusterArgs) { a.Instances = members("db.r7g.large", "a") }), harness.ExpectFault(harness.Converged))
	deferred := w.only(r, "ModifyDBInstance")
	assert.Equal(t, "false", deferred.Param("ApplyImmediately"))

	w.AWS("rds", "ModifyDBInstance", proxy.Params{
		"DBInstanceIdentifier": deferred.Param("DBInstanceIdentifier"), "DBInstanceClass": "db.r7g.large", "ApplyImmediately": true,
	})
	w.Refresh()
	w.UpAgain(unchecked).WantNothing()
}

func TestThePasswordChangesOnlyOnRequest(t *testing.T) {
	w := newWorld(t)
	w.Up(w.cluster(), unchecked)
	first := w.credentials()["password"]

	// Another release of the library or of pulumi-random might describe the password differently.
	w.Preview(func(ctx *pulumi.Context) error {
		_, err := rds.NewCluster(ctx, "orders", w.clusterArgs(), pulumi.Transforms([]pulumi.ResourceTransform{withLongerPassword}))
		return err
	}).WantNothing()

	rotated := w.cluster(func(a *rds.ClusterArgs) { a.PasswordVersion = 1 })
	w.TryUp(rotated, harness.FailOn("ModifyDBCluster")).WantError(harness.InjectedFailure)
	assert.Equal(t, first, w.only(w.Up(w.cluster(), unchecked), "ModifyDBCluster").Param("MasterUserPassword"), "AWS may have got the new one")

	r := w.Up(rotated)
	require.Equal(t, []string{"ModifyDBCluster", "PutSecretValue"}, r.Calls.Named("ModifyDBCluster", "PutSecretValue").Actions())
	assert.Equal(t, w.only(r, "ModifyDBCluster").Param("MasterUserPassword"), w.credentials()["password"])
	assert.NotEqual(t, first, w.credentials()["password"])

	// A proxy may be added in the update that moves the password, as it has no clients yet.
	managed := w.Up(w.proxiedCluster(func(a *rds.ClusterArgs) { a.ManagedPassword = true }))
	assert.Contains(t, w.Output("secret"), ":secret:rds!")
	assert.Equal(t, []string{w.Output("secret")}, w.liveSecrets())
	assert.Contains(t, w.only(managed, "PutRolePolicy").Param("PolicyDocument"), w.Output("secret"))
}

func TestADisposableClusterIsReplacedAndDestroyed(t *testing.T) {
	w := newWorld(t)
	disposable := func(a *rds.ClusterArgs) { a.Disposable, a.LogExports = true, []string{"postgresql"} }
	w.Up(w.cluster(disposable), unchecked)
	w.Up(w.cluster(disposable, func(a *rds.ClusterArgs) { a.Username = "app" }))
	assert.Equal(t, "app", w.credentials()["username"])
	assert.Equal(t, "true", w.only(w.Destroy(), "DeleteDBCluster").Param("SkipFinalSnapshot"))
}

func TestAnExportThatIsResumedKeepsItsLogGroupAndRetention(t *testing.T) {
	w := newWorld(t)
	exporting := w.cluster(func(a *rds.ClusterArgs) { a.LogExports = []string{"postgresql"} })
	forAYear := w.cluster(func(a *rds.ClusterArgs) { a.LogExports, a.LogRetentionDays = []string{"postgresql"}, 365 })
	assert.Equal(t, []string{"CreateLogGroup", "CreateDBCluster"}, w.Up(forAYear, unchecked).Calls.Named("CreateLogGroup", "CreateDBCluster").Actions())
	w.Up(w.cluster(), unchecked).WantWrites("ModifyDBCluster")
	w.subnets = append(w.subnets, w.addSubnet("c", "10.0.3.0/24"))
	w.Up(exporting).WantWrites("ModifyDBCluster", "ModifyDBSubnetGroup")

	all := w.subnets
	w.subnets = all[1:]
	w.TryUp(exporting, harness.NoPreview()).WantError("is in us-east-1a, so AWS cannot drop").WantNothing()
	w.subnets = all[:2]
	w.Up(exporting, unchecked).WantWrites("ModifyDBSubnetGroup")
}

func TestRetiringTwiceLeavesTwoSnapshots(t *testing.T) {
	w := newWorld(t)
	retiring := w.cluster(func(a *rds.ClusterArgs) { a.Retiring = true })
	w.Up(w.cluster(), unchecked)
	w.TryDestroy().WantError("protect").WantWrites()
	w.Up(retiring, unchecked).WantWrites("ModifyDBCluster")
	w.Destroy()
	w.Up(retiring, unchecked)
	w.Destroy()
	assert.Len(t, w.AWS("rds", "DescribeDBClusterSnapshots", proxy.Params{"SnapshotType": "manual"}).Find(".//DBClusterSnapshot"), 2)
}
