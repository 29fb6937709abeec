package stacktest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

// kept gives the database of tiers its safeguards.
var kept = site{"rds.Instance orders": {"backupRetentionPeriod": 35, "deletionProtection": true, "options": pulumi.Protect(true)}}

var sshForAll = site{"ec2.SecurityGroup bastion": {"ingress": list{tcp(22, blocks("0.0.0.0/0"))}}}

// gate returns what Snapshot fails with, or "".
func gate(t *testing.T, path string, program pulumi.RunFunc, opts ...stacktest.Option) string {
	return failure.Of(t, func(t testing.TB) { stacktest.Snapshot(t, path, program, opts...) })
}

func TestSnapshotIsAGate(t *testing.T) {
	base := tiers.and(kept)
	path := accepted(t, base.run)
	rule := "vpc.SecurityGroupIngressRule api-to-orders"
	for name, c := range map[string]struct {
		edit site
		says string
	}{
		"more backups":      {site{"rds.Instance orders": {"backupRetentionPeriod": 36, "tags": props{"a": "b"}}}, ""},
		"fewer backups":     {site{"rds.Instance orders": {"backupRetentionPeriod": 1}}, "this shortens the retention of the backups"},
		"no protection":     {site{"rds.Instance orders": {"deletionProtection": nil}}, "this lifts the protection against deletion"},
		"no Protect":        {site{"rds.Instance orders": {"options": nil}}, "this lifts pulumi.Protect from the database"},
		"deleted":           {site{"rds.Instance orders": nil}, "the engine refuses to delete it"},
		"replaced":          {site{"rds.Instance orders": {"engine": "mysql"}}, "this destroys the database"},
		"a cascade":         {site{"ec2.Vpc main": {"cidrBlock": "10.0.0.0/15"}}, `vpcId: "${Vpc main id}" => "${Vpc main (replaced) id}" (forces replacement)`},
		"a second rule":     {site{rule + "-2": base[rule]}, `collides with aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule "api-to-orders" over ingress rule tcp 5432`},
		"a rule renamed":    {site{rule: nil, rule + "-2": base[rule]}, `keep the logical name "api-to-orders"`},
		"with an alias":     {site{rule: nil, rule + "-2": with(base[rule], props{"options": formerly("api-to-orders")})}, ""},
		"wider exposure":    {sshForAll, `! expose the internet -> ec2.Instance "bastion" on tcp/22`},
		"narrower exposure": {site{"ec2.SecurityGroup bastion": {"ingress": list{tcp(22, blocks("203.0.113.8/29"))}}}, ""},
		"a new host":        {site{"ec2.Instance second": base["ec2.Instance bastion"]}, `203.0.113.0/24 -> ec2.Instance "second"`},
		"a host renamed":    {site{"ec2.Instance bastion": nil, "ec2.Instance jump": with(base["ec2.Instance bastion"], props{"options": formerly("bastion")})}, ""},
	} {
		said := gate(t, path, base.and(c.edit).run)
		assert.Contains(t, said, c.says, name)
		assert.Equal(t, c.says == "", said == "", "%s: %s", name, said)
	}
}

func TestSnapshotSeesAChangeOfAnUnknownType(t *testing.T) {
	store := func(size int, content string) pulumi.RunFunc {
		return one("acme:index:Store", "files", props{"size": size, "seed": pulumi.NewStringAsset(content)})
	}
	path := accepted(t, store(1, "a"))
	assert.Empty(t, gate(t, path, store(1, "a"), stacktest.Exact()))
	assert.Contains(t, gate(t, path, store(2, "a")), "effect unknown")
	assert.Contains(t, gate(t, path, store(1, "b")), `seed: "asset sha256:`)
}

func TestAcceptingOneChangeDoesNotAcceptTheOthers(t *testing.T) {
	path := accepted(t, tiers.and(kept).run)
	edited := tiers.and(kept, sshForAll, site{"rds.Instance orders": {"backupRetentionPeriod": 1}}).run
	assert.Contains(t, gate(t, path, edited), "-stacktest.accept='orders,bastion'")

	t.Setenv("STACKTEST_ACCEPT", "bastion")
	said := gate(t, path, edited)
	assert.Contains(t, said, "shortens the retention")
	assert.NotContains(t, said, "! expose")
	t.Setenv("STACKTEST_ACCEPT", "")
	assert.Contains(t, gate(t, path, edited), "shortens the retention")

	t.Setenv("STACKTEST_ACCEPT", "bastion, aws:rds/instance:Instance::orders")
	assert.Empty(t, gate(t, path, edited))
	t.Setenv("STACKTEST_ACCEPT", "")
	assert.Empty(t, gate(t, path, edited, stacktest.Exact()))
}

// savedOnWindows returns the content as PowerShell and Notepad would save it.
func savedOnWindows(t *testing.T, content []byte) [][]byte {
	content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(content)
	require.NoError(t, err)
	return [][]byte{wide, append([]byte("\xef\xbb\xbf"), content...), bytes.TrimSpace(content)}
}

func TestASnapshotSavedOnWindowsIsTheSame(t *testing.T) {
	content, err := os.ReadFile(accepted(t, tiers.run))
	require.NoError(t, err)
	for _, saved := range savedOnWindows(t, content) {
		path := filepath.Join(t.TempDir(), "stack.snapshot")
		require.NoError(t, os.WriteFile(path, saved, 0o600))
		assert.Empty(t, gate(t, path, tiers.run, stacktest.Exact()))
	}
}

func TestAnAmbiguousExceptionIsAnError(t *testing.T) {
	logs := site{"cloudwatch.LogGroup orders": {}}
	for name, after := range map[string]site{"both go": tiers.and(site{"rds.Instance orders": nil}), "the other goes": tiers.and(logs, site{"rds.Instance orders": nil})} {
		plan := stacktest.Edit(t, tiers.and(logs).run, after.run)
		said := failure.Of(t, func(t testing.TB) { plan.AssertNoDataLoss(t, "orders") })
		assert.Contains(t, said, "this destroys the database", name)
		assert.Contains(t, said, "the name \"orders\" is ambiguous; write one of these:\n    \"aws:cloudwatch/logGroup:LogGroup::orders\"\n    \"aws:rds/instance:Instance::orders\"", name)
		assert.Contains(t, failure.Of(t, func(t testing.TB) { plan.AssertNoDataLoss(t, "aws:cloudwatch/logGroup:LogGroup::orders") }), "this destroys the database", name)
		plan.AssertNoDataLoss(t, "aws:cloudwatch/logGroup:LogGroup", "aws:rds/instance:Instance::orders")
	}
	// The group "orders" holds no data, so the name can mean only the database.
	stacktest.Edit(t, tiers.run, tiers.and(site{"rds.Instance orders": nil}).run).AssertNoDataLoss(t, "orders")
}

func TestAssertNoNewExposure(t *testing.T) {
	plan := stacktest.Edit(t, tiers.run, tiers.and(sshForAll).run)
	assert.Contains(t, failure.Of(t, func(t testing.TB) { plan.AssertNoNewExposure(t) }), `the internet -> ec2.Instance "bastion" on tcp/22`)
	plan.AssertNoNewExposure(t, "bastion")
	plan.After.Edit(t, tiers.run).AssertNoNewExposure(t)
}

func TestMarkdownHasTheRiskyStepsFirst(t *testing.T) {
	plan := stacktest.Edit(t, tiers.and(kept).run, tiers.and(kept, sshForAll, site{
		"rds.Instance orders": {"backupRetentionPeriod": 1, "password": pulumi.ToSecret("hunter22")},
		"ec2.Route out":       nil, "ec2.Eip ```": {},
	}).run)
	want, err := os.ReadFile("testdata/plan.md")
	require.NoError(t, err)
	assert.Equal(t, string(want), plan.Markdown())
	assert.Equal(t, "### Plan: no steps\n", stacktest.Edit(t, tiers.run, tiers.run).Markdown())
	assert.Contains(t, stacktest.Edit(t, nothing, tiers.run, stacktest.Preview()).Markdown(), "cannot be judged")
}

func TestMermaid(t *testing.T) {
	assert.Equal(t, `flowchart LR
    n0["ec2.Instance #quot;bastion#quot;"]
    n1["ecs.Service #quot;api#quot;"]
    n2["lb.LoadBalancer #quot;edge#quot;"]
    n3["rds.Instance #quot;orders#quot;"]
    n4(["the internet"])
    n5(["203.0.113.0/24"])
    n1 -->|"all"| n4
    n5 -->|"tcp/22"| n0
    n2 -->|"tcp/8080"| n1
    n4 -->|"tcp/443"| n2
    n1 -->|"tcp/5432"| n3
`, stacktest.Run(t, tiers.run).Mermaid())
	assert.Contains(t, stacktest.Run(t, tiers.and(site{"rds.SubnetGroup data": {"subnetIds": list{"subnet-1"}}}).run).Mermaid(), `n1 -.->|"tcp/5432"| n3`)
}

func TestABucketIsGuardedWhateverIsSaidOfItsInputs(t *testing.T) {
	files := site{"s3.Bucket files": {}}
	tagged := files.and(site{"s3.Bucket files": {"tags": props{"team": "shop"}}})
	described := stacktest.ReplacedBy("aws:s3/bucket:Bucket", "bucket")
	stacktest.Edit(t, files.run, tagged.run).AssertNoDataLoss(t)
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.Edit(t, files.run, nothing, described).AssertNoDataLoss(t) }), "this destroys the bucket's objects")

	path := accepted(t, files.run)
	assert.Empty(t, gate(t, path, tagged.run))
	assert.Contains(t, gate(t, path, files.and(site{"s3.Bucket files": {"bucket": "named"}}).run), "this destroys the bucket's objects")
	assert.Contains(t, gate(t, path, nothing, described), "this destroys the bucket's objects")
}

func TestSnapshotSeesOverlappingBlocksAndSingleSettings(t *testing.T) {
	policy := props{"bucket": "@s3.Bucket files", "policy": "{}"}
	base := tiers.and(site{"s3.Bucket files": {}, "s3.BucketPolicy first": policy})
	path := accepted(t, base.run)
	assert.Contains(t, gate(t, path, base.and(site{"ec2.Subnet more": {"vpcId": "@ec2.Vpc main", "cidrBlock": "10.0.3.128/25"}}).run), `collides with aws:ec2/subnet:Subnet "data"`)
	assert.Contains(t, gate(t, path, base.and(site{"s3.BucketPolicy second": policy}).run), `collides with aws:s3/bucketPolicy:BucketPolicy "first"`)
}
