package stacktest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

// shop is a small stack, and the edits that a test makes to it.
type shop struct {
	box      string
	boxOpts  []pulumi.ResourceOption
	db       props
	dbOpts   []pulumi.ResourceOption
	strategy string
}

func (s shop) run(ctx *pulumi.Context) error {
	box := pulumi.Parent(component(ctx, boxType, s.box, s.boxOpts...))
	vpc := add(ctx, vpcType, s.box+"-vpc", props{"cidrBlock": "10.0.0.0/16"}, box)
	add(ctx, groupType, `a "b"`, props{"vpcId": vpc.ID(), "tags": props{"a": "b"}})
	add(ctx, clusterType, "db", with(with(database, props{"masterUsername": pulumi.ToSecret("hidden")}), s.db), append(s.dbOpts, pulumi.Protect(true))...)
	add(ctx, taskType, "task", props{"family": "app", "cpu": s.strategy})
	add(ctx, serviceType, "api", props{"capacityProviderStrategies": []any{props{"capacityProvider": "FARGATE" + s.strategy}}, "forceNewDeployment": true})
	return nil
}

func TestSnapshotFormat(t *testing.T) {
	stacktest.Snapshot(t, "testdata/tiers.snapshot", tiers.and(kept).run, stacktest.Exact())
}

func TestASnapshotInTheFirstFormatStillGuards(t *testing.T) {
	t.Setenv("STACKTEST_UPDATE", "")
	stacktest.Snapshot(t, "testdata/shop.snapshot", shop{box: "net"}.run, stacktest.Exact())
	assert.Contains(t, gate(t, "testdata/shop.snapshot", shop{box: "net", db: props{"databaseName": "store"}}.run), "this destroys the database")
	assert.Contains(t, gate(t, "testdata/shop.snapshot", both(shop{box: "net"}.run, one(vpcType, "more", nil)), stacktest.Exact()), "out of date")
}

func TestSnapshot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "shop.snapshot")
	check := func(program pulumi.RunFunc, opts ...stacktest.Option) string {
		return failure.Of(t, func(t testing.TB) { stacktest.Snapshot(t, path, program, opts...) })
	}
	accept := func(program pulumi.RunFunc) {
		t.Setenv("STACKTEST_UPDATE", "1")
		assert.Empty(t, check(program))
		t.Setenv("STACKTEST_UPDATE", "")
	}
	base, renamed := shop{box: "net"}.run, props{"databaseName": "store"}

	t.Setenv("STACKTEST_UPDATE", "")
	assert.Contains(t, check(base), "-stacktest.update")
	accept(base)
	assert.Empty(t, check(base, stacktest.Exact()))

	for name, harmless := range map[string]pulumi.RunFunc{
		"update":      shop{box: "net", db: props{"port": 5000}}.run,
		"conditional": shop{box: "net", strategy: "_SPOT"}.run,
		"alias":       shop{box: "edge", boxOpts: []pulumi.ResourceOption{formerly("net")}}.run,
		"ignored":     shop{box: "net", db: renamed, dbOpts: []pulumi.ResourceOption{pulumi.IgnoreChanges([]string{"databaseName"})}}.run,
		"addition":    both(base, one(vpcType, "more", nil)),
	} {
		assert.Empty(t, check(harmless), name)
	}
	assert.Contains(t, check(both(base, one(vpcType, "more", nil)), stacktest.Exact()), `+ create aws:ec2/vpc:Vpc "more"`)
	assert.Contains(t, check(shop{box: "edge"}.run), `- delete aws:ec2/vpc:Vpc "net-vpc"`)
	assert.Contains(t, check(base, stacktest.Config(map[string]string{"aws:region": "eu-west-1"})), `providerRegion: (none) => "eu-west-1"`)

	replacing := shop{box: "net", db: renamed}.run
	assert.Contains(t, check(replacing), `databaseName: "shop" => "store" (forces replacement)`)
	accept(replacing)
	assert.Empty(t, check(replacing))

	require.NoError(t, os.WriteFile(path, []byte("# header\n<<<<<<< HEAD\n"), 0o600))
	assert.Contains(t, check(base), "shop.snapshot:2: cannot read")
}

// accepted writes the program's snapshot and returns its path.
func accepted(t *testing.T, program pulumi.RunFunc, opts ...stacktest.Option) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "stack.snapshot")
	t.Setenv("STACKTEST_UPDATE", "1")
	stacktest.Snapshot(t, path, program, opts...)
	t.Setenv("STACKTEST_UPDATE", "")
	return path
}

func TestSnapshotSeesCausesThatAreNotInputs(t *testing.T) {
	db := func(opts ...pulumi.ResourceOption) pulumi.RunFunc { return one(clusterType, "db", database, opts...) }
	trigger := func(n int) pulumi.ResourceOption { return pulumi.ReplacementTrigger(pulumi.Int(n)) }
	from := func(id pulumi.ID) pulumi.ResourceOption { return pulumi.Import(id) }
	in := func(region string) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			add(ctx, clusterType, "db", database, pulumi.Provider(provider(ctx, "p", region)), pulumi.IgnoreChanges([]string{"*"}))
		})
	}
	for name, c := range map[string]struct {
		before, after pulumi.RunFunc
		says          string
	}{
		"trigger changed":             {db(trigger(1)), db(trigger(2)), "replacementTrigger: 1 => 2 (forces replacement)"},
		"trigger added":               {db(), db(trigger(1)), ""},
		"trigger removed":             {db(trigger(1)), db(), ""},
		"import changed":              {db(from("a")), db(from("b")), `importId: "a" => "b" (forces replacement)`},
		"import removed":              {db(from("a")), db(), ""},
		"region, with inputs ignored": {in("eu-west-1"), in("eu-west-2"), `providerRegion: "eu-west-1" => "eu-west-2"`},
		"now only read":               {db(), reading(clusterType, "db", "another"), `- delete aws:rds/cluster:Cluster "db"`},
	} {
		t.Run(name, func(t *testing.T) {
			path := accepted(t, c.before)
			said := failure.Of(t, func(t testing.TB) { stacktest.Snapshot(t, path, c.after) })
			assert.Contains(t, said, c.says)
			assert.Equal(t, c.says == "", said == "", said)
		})
	}
}
