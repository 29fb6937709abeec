package stacktest_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

// A gateCase is an edit, and what both Snapshot and the assertions on its plan say of it. With "" they pass.
type gateCase struct {
	before, edit site
	says         string
}

// changing is the edit of one input of a resource.
func changing(key, input string, from, to any, says string) gateCase {
	return gateCase{site{key: {input: from}}, site{key: {input: to}}, says}
}

func assertGates(t *testing.T, cases map[string]gateCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			after := c.before.and(c.edit).run
			plan := stacktest.Edit(t, c.before.run, after)
			for by, said := range map[string]string{
				"Snapshot": gate(t, accepted(t, c.before.run), after),
				"Edit": failure.Of(t, func(t testing.TB) {
					plan.AssertNoDataLoss(t)
					plan.AssertDeployable(t)
					plan.AssertNoNewExposure(t)
				}),
			} {
				assert.Contains(t, said, c.says, by)
				assert.Equal(t, c.says == "", said == "", "%s: %s", by, said)
			}
			assert.Empty(t, gate(t, accepted(t, after), after, stacktest.Exact()), "unchanged")
			plan.After.Edit(t, after).AssertNoNewExposure(t)
		})
	}
}

func TestEachExpiryRuleIsJudged(t *testing.T) {
	const config, objects, backups = "s3.BucketLifecycleConfigurationV2 rules", "shortens the retention of the objects", "shortens the retention of the backups"
	filtered := func(filter, expiration props) props {
		return props{"status": "Enabled", "filter": filter, "expiration": expiration}
	}
	rule := func(prefix string, days int) props { return filtered(props{"prefix": prefix}, props{"days": days}) }
	inline := func(prefix any, action string, value any) list {
		return list{props{"enabled": true, "prefix": prefix, action: value}}
	}
	versions := func(kept int) list {
		return list{props{"status": "Enabled", "noncurrentVersionExpiration": props{"noncurrentDays": 1, "newerNoncurrentVersions": kept}}}
	}
	backup := func(name string, days int) props {
		return props{"ruleName": name, "lifecycle": props{"deleteAfter": days}}
	}
	day, tagged := props{"days": 1}, props{"and": props{"prefix": "a/", "tags": props{"tmp": "yes"}}}
	assertGates(t, map[string]gateCase{
		"the longer of two":    changing(config, "rules", list{rule("tmp/", 1), rule("data/", 365)}, list{rule("tmp/", 1), rule("data/", 7)}, objects),
		"reordered and longer": changing(config, "rules", list{rule("tmp/", 1), rule("data/", 365)}, list{rule("data/", 400), rule("tmp/", 1)}, ""),
		"a wider prefix":       changing(config, "rules", list{rule("tmp/", 1)}, list{rule("", 1)}, objects),
		"a narrower prefix":    changing(config, "rules", list{rule("tmp/", 1)}, list{rule("tmp/a/", 1)}, ""),
		"a tag dropped":        changing(config, "rules", list{filtered(tagged, day)}, list{rule("a/", 1)}, objects),
		"a tag added":          changing(config, "rules", list{rule("a/", 1)}, list{filtered(tagged, day)}, ""),
		"a size dropped":       changing(config, "rules", list{filtered(props{"objectSizeLessThan": 9}, day)}, list{rule("", 1)}, objects),
		"a date":               changing(config, "rules", list{rule("", 9)}, list{filtered(nil, props{"date": "2020-01-01T00:00:00Z"})}, objects),
		"fewer versions":       changing(config, "rules", versions(5), versions(1), "retention of old versions"),
		"inline":               changing("s3.Bucket b", "lifecycleRules", inline("tmp/", "expiration", day), inline(nil, "expiration", day), objects),
		"inline in V2":         changing("s3.BucketV2 b", "lifecycleRules", inline("tmp/", "expirations", list{day}), inline(nil, "expirations", list{day}), objects),
		"yearly backups":       changing("backup.Plan p", "rules", list{backup("daily", 7), backup("yearly", 2555)}, list{backup("daily", 7), backup("yearly", 30)}, backups),
		"renamed and shorter":  changing("backup.Plan p", "rules", list{backup("daily", 7), backup("yearly", 2555)}, list{backup("daily", 7), backup("annual", 30)}, backups),
		"more backups":         changing("backup.Plan p", "rules", list{backup("yearly", 2555)}, list{backup("daily", 7), backup("annual", 2555)}, ""),
	})
}

func TestANewExpiryOfDeployedDataIsALoss(t *testing.T) {
	const config, objects, images = "s3.BucketLifecycleConfigurationV2 rules", "shortens the retention of the objects", "shortens the retention of the images"
	expiring := func(bucket string) site {
		return site{config: {"bucket": bucket, "rules": list{props{"status": "Enabled", "expiration": props{"days": 1}}}}}
	}
	keeping := func(count int) site {
		return site{"ecr.LifecyclePolicy old": {"repository": "@ecr.Repository app name", "policy": fmt.Sprintf(
			`{"rules": [{"rulePriority": 1, "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": %d}}]}`, count)}}
	}
	bucket, repository := site{"s3.BucketV2 b": {"bucket": "files"}}, site{"ecr.Repository app": {}}
	versioned := site{"s3.BucketV2 b": {}, "s3.BucketVersioningV2 v": {"bucket": "@s3.BucketV2 b"}}
	assertGates(t, map[string]gateCase{
		"a deployed bucket":        {bucket, expiring("@s3.BucketV2 b"), objects},
		"another stack's":          {repository, expiring("files"), objects},
		"a new bucket":             {repository, bucket.and(expiring("@s3.BucketV2 b")), ""},
		"a new bucket by its name": {repository, bucket.and(expiring("files")), ""},
		"through another setting":  {repository, versioned.and(expiring("@s3.BucketVersioningV2 v bucket")), ""},
		"only transitions":         {bucket, site{config: {"bucket": "files", "rules": list{props{"status": "Enabled", "transitions": list{props{"days": 30}}}}}}, ""},
		"a deployed repository":    {repository, keeping(1), images},
		"a new repository":         {bucket, repository.and(keeping(1)), ""},
		"fewer images":             {repository.and(keeping(9)), keeping(1), images},
	})
	stacktest.Edit(t, repository.and(keeping(1)).run, repository.and(keeping(9)).run).AssertNoDataLoss(t)
}

func TestOtherSettingsThatLoseData(t *testing.T) {
	const table = "dynamodb.Table t"
	ttl := func(attribute string) props { return props{"enabled": true, "attributeName": attribute} }
	ireland, tokyo := props{"regionName": "eu-west-1"}, props{"regionName": "ap-northeast-1"}
	assertGates(t, map[string]gateCase{
		"ttl on":            changing(table, "ttl", nil, ttl("at"), "shortens the retention of the table's items"),
		"another attribute": changing(table, "ttl", ttl("until"), ttl("at"), "shortens the retention of the table's items"),
		"ttl off":           changing(table, "ttl", ttl("at"), props{"enabled": false, "attributeName": "at"}, ""),
		"no replica":        changing(table, "replicas", list{ireland}, nil, "deletes a replica"),
		"another replica":   changing(table, "replicas", list{ireland}, list{tokyo, ireland}, ""),
		"a key disabled":    changing("kms.Key k", "isEnabled", nil, false, "disables the key"),
		"a key enabled":     changing("kms.Key k", "isEnabled", false, nil, ""),
		"not retained":      changing("s3.BucketV2 b", "options", pulumi.RetainOnDelete(true), nil, "lifts pulumi.RetainOnDelete"),
		"holds nothing":     changing("ec2.Eip e", "options", pulumi.RetainOnDelete(true), nil, ""),
		"a balancer":        changing("lb.LoadBalancer b", "enableDeletionProtection", true, nil, "lifts the protection against deletion"),
		"an alb":            changing("alb.LoadBalancer b", "enableDeletionProtection", true, false, "lifts the protection against deletion"),
		"newly protected":   changing("lb.LoadBalancer b", "enableDeletionProtection", nil, true, ""),
		"a smaller volume":  changing("ebs.Volume v", "size", 100, 50, "AWS cannot make a volume smaller"),
		"a larger volume":   changing("ebs.Volume v", "size", 50, 100, ""),
		"a smaller root":    changing("ec2.Instance i", "rootBlockDevice", props{"volumeSize": 20}, props{"volumeSize": 8}, "AWS cannot make a volume smaller"),
		"termination":       changing("ec2.Instance i", "disableApiTermination", true, false, "lifts the protection against deletion"),
	})
}

func TestNamesThatAWSHoldsEqualCollide(t *testing.T) {
	record := func(name, kind string) props { return props{"zoneId": "Z1", "name": name, "type": kind} }
	inDNS := func(namespace string) props {
		return props{"name": "users", "dnsConfig": props{"namespaceId": namespace}}
	}
	connected := props{"serviceConnectConfiguration": props{"enabled": true, "namespace": "shop", "services": list{props{"portName": "users"}}}}
	www, users := site{"route53.Record a": record("www.example.com", "A")}, site{"servicediscovery.Service a": inDNS("ns-1")}
	assertGates(t, map[string]gateCase{
		"a record respelt":  {www, site{"route53.Record b": record("WWW.example.com.", "A")}, "over record Z1 www.example.com A"},
		"another type":      {www, site{"route53.Record b": record("www.example.com", "AAAA")}, ""},
		"a second service":  {users, site{"servicediscovery.Service b": {"name": "users", "namespaceId": "ns-1"}}, "over Cloud Map service users of ns-1"},
		"a service renamed": {users, site{"servicediscovery.Service a": nil, "servicediscovery.Service b": inDNS("ns-1")}, `keep the logical name "a"`},
		"another namespace": {users, site{"servicediscovery.Service b": inDNS("ns-2")}, ""},
		"Service Connect":   {site{"ecs.Service a": connected}, site{"ecs.Service b": connected}, "over Service Connect name users of shop"},
	})
}

func TestSnapshotSeesTheSettingsOfAnotherProvider(t *testing.T) {
	on := func(host string) pulumi.RunFunc {
		return program(func(ctx *pulumi.Context) {
			var p pulumi.ProviderResourceState
			must(ctx.RegisterResource("pulumi:providers:postgresql", "p", pulumi.Map{"host": pulumi.String(host), "password": pulumi.ToSecret("hunter22")}, &p))
			add(ctx, "postgresql:index/database:Database", "shop", props{"name": "shop"}, pulumi.Provider(&p))
		})
	}
	path := accepted(t, on("a"))
	assert.Empty(t, gate(t, path, on("a"), stacktest.Exact()))
	assert.Contains(t, gate(t, path, on("b")), `effect unknown: postgresql:index/database:Database "shop"`)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(content), "hunter22")
}

func TestMakingAValueSecretChangesNothing(t *testing.T) {
	plain := site{"s3.BucketV2 b": {"bucket": "files"}, "s3.BucketVersioningV2 v": {"bucket": "@s3.BucketV2 b"}}
	secret := func(name string) site {
		return site{"s3.BucketV2 b": {"bucket": pulumi.ToSecret(name), "options": pulumi.Protect(true)}}
	}
	assertGates(t, map[string]gateCase{"the same": {plain, secret("files"), ""}, "another": {plain, secret("hunter22"), "this destroys the bucket's objects"}})
	assert.NotContains(t, gate(t, accepted(t, plain.run), plain.and(secret("hunter22")).run), "hunter22")
}
