package stacktest_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

func TestAssertions(t *testing.T) {
	assertions := map[string]func(*stacktest.Plan, testing.TB){
		"changes":      (*stacktest.Plan).AssertNoChanges,
		"collisions":   (*stacktest.Plan).AssertNoCollisions,
		"deployable":   (*stacktest.Plan).AssertDeployable,
		"replacements": func(p *stacktest.Plan, t testing.TB) { p.AssertNoReplacements(t, "excepted") },
		"data":         func(p *stacktest.Plan, t testing.TB) { p.AssertNoDataLoss(t, "excepted") },
	}
	renamed := with(database, props{"databaseName": "other"})
	for name, c := range map[string]editCase{
		"none":             {network, network, nil},
		"create":           {nothing, network, []string{"changes"}},
		"database":         {one(clusterType, "a", database), one(clusterType, "a", renamed), []string{"changes", "replacements", "data"}},
		"exception":        {one(clusterType, "excepted", database), one(clusterType, "excepted", renamed), []string{"changes"}},
		"collision":        {one(ingressType, "a", https), one(ingressType, "b", https), []string{"changes", "collisions", "deployable"}},
		"protected":        {one(vpcType, "a", nil, pulumi.Protect(true)), nothing, []string{"changes", "deployable"}},
		"unknown":          {one(queueType, "a", nil), one(queueType, "a", props{"size": 0}), []string{"changes", "replacements", "data"}},
		"unknown, deleted": {one(queueType, "a", nil), nothing, []string{"changes", "data"}},
	} {
		plan := stacktest.Edit(t, c.before, c.after)
		var failed []string
		for assertion, check := range assertions {
			if failure.Of(t, func(t testing.TB) { check(plan, t) }) != "" {
				failed = append(failed, assertion)
			}
		}
		assert.ElementsMatch(t, c.want, failed, name)
	}
}

func TestFailureReadsLikeAPreview(t *testing.T) {
	plan := stacktest.Edit(t,
		one(clusterType, "orders", with(database, props{"masterPassword": pulumi.ToSecret("first"), "tags": props{"team": "a"}})),
		one(clusterType, "orders", with(database, props{"masterPassword": "second", "databaseName": "store"})))
	assert.Equal(t, `stacktest: want no data loss, but found:
+- replace aws:rds/cluster:Cluster "orders"
    databaseName: "shop" => "store" (forces replacement)
    masterPassword: [secret] => [secret]
    tags.team: "a" => (none)
    this destroys the database
    fix: restore the old value, or move the data to a second resource first`,
		failure.Of(t, func(t testing.TB) { plan.AssertNoDataLoss(t) }))
}

func TestCollisionNamesBothSidesAndNoSecret(t *testing.T) {
	said := stacktest.Edit(t, one(ingressType, "a", https), one(ingressType, "b", https)).String()
	assert.Contains(t, said, `SecurityGroupIngressRule "a" over ingress rule tcp 443..443 10.0.0.0/8 of sg-1`)
	assert.Contains(t, said, `fix: keep the logical name "a"`)

	hidden := with(https, props{"cidrIpv4": pulumi.ToSecret("10.0.0.0/8")})
	plan := stacktest.Edit(t, one(ingressType, "a", hidden), one(ingressType, "b", https))
	assert.Len(t, plan.Collisions, 1)
	assert.NotContains(t, plan.String(), "10.0.0.0")
}

func TestReplacedByDescribesAType(t *testing.T) {
	stack := stacktest.Run(t, one(queueType, "a", props{"fifo": false}), stacktest.ReplacedBy(queueType, "fifo"))
	assert.Equal(t, []string{"replace a"}, outline(stack.Edit(t, one(queueType, "a", props{"fifo": true}))))
	assert.Equal(t, []string{"update a"}, outline(stack.Edit(t, one(queueType, "a", props{"fifo": false, "size": 2}))))
}
