package ecs_test

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/naming"
)

func named(name string) edit { return func(s *setup) { s.name = name } }

func under(name string, opts ...pulumi.ResourceOption) edit {
	return func(s *setup) {
		parent := &pulumi.ResourceState{}
		s.err = s.ctx.RegisterComponentResource("acme:index:Shop", name, parent, slices.Concat(s.opts, opts)...)
		s.opts = append(s.opts, pulumi.Parent(parent))
	}
}

func TestRenamesChangeOnlyTags(t *testing.T) {
	w := newWorld(t)
	program := func(edits ...edit) pulumi.RunFunc {
		return w.program(append(edits, balanced, scale(ecs.Autoscale(2, 4)), func(s *setup) { s.Exec = true })...)
	}
	w.Up(program(), unchecked)
	arn, revision := w.Output("arn"), w.Output("revision")
	for _, edits := range [][]edit{
		{named("My API.v2"), with(naming.Formerly("api"))},
		{under("my.shop"), named("my.shop-api"), with(naming.FormerlyUnder(nil, "My API.v2"))},
		{under("store", naming.Formerly("my.shop")), named("store-api")},
	} {
		w.wantOnly(w.Up(program(edits...)), "CreateTags", "AddTags")
		assert.Equal(t, arn, w.Output("arn"))
	}
	w.Up(program(under("store"), named("store-api"), image("nginx:1.28"))).WantWrites("RegisterTaskDefinition", "UpdateService")
	assert.Equal(t, revision[:len(revision)-1]+"2", w.Output("revision"), "the family has stayed")
}

func TestALongRetentionOutlastsItsArgumentAndARenameTwoLevelsUp(t *testing.T) {
	w := newWorld(t)
	w.Up(w.program(under("shop"), under("shop-web"), named("shop-web-api"), func(s *setup) { s.LogRetentionDays = ecs.KeepLogsForever }), unchecked)
	renamed := w.program(under("store", naming.Formerly("shop")), under("store-web"), named("store-web-api"))
	w.wantOnly(w.Up(renamed), "CreateTags")
}

func TestARenameWithAReplacement(t *testing.T) {
	w := newWorld(t)
	auto := scale(ecs.Autoscale(2, 4))
	w.Up(w.program(auto), unchecked)
	r := w.Up(w.program(auto, named("web"), with(naming.Formerly("api")), image("nginx:1.28")), replacing("*"))
	w.wantOrder(r, "CreateService", "DeleteService")
	w.wantOrder(r, "DeregisterScalableTarget", "RegisterScalableTarget")
	assert.Equal(t, []string{w.scalingID() + " cpu"}, w.policies())
	assert.Empty(t, r.Writes().Named("CreateLogGroup", "CreateRole", "CreateSecurityGroup"))
}

func TestRenamingAClusterChangesNothing(t *testing.T) {
	t.Parallel()
	cluster := func(name string, args *ecs.ClusterArgs, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := ecs.NewCluster(ctx, name, args, opts...)
			return err
		}
	}
	s := harness.New(t)
	s.Up(cluster("My Cluster", nil))
	s.Up(cluster("main", nil, naming.Formerly("My Cluster"))).WantNothing()
	s.Up(cluster("main", &ecs.ClusterArgs{Insights: ecs.InsightsEnhanced})).WantChanges(harness.Counts{Update: 1})
}
