package stacktest_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

func TestSnapshotRefusesDataThatAChangedSecretWouldDestroy(t *testing.T) {
	secret := pulumi.ToSecret("hunter22")
	bucket := func(option pulumi.ResourceOption) site {
		return site{"s3.BucketV2 b": {"bucket": secret, "options": option}}
	}
	for name, c := range map[string]struct {
		program site
		says    string
	}{
		"a name":    {bucket(nil), `BucketV2 "b", through bucket`},
		"a trigger": {site{"s3.BucketV2 b": {"options": pulumi.ReplacementTrigger(secret)}}, "through replacementTrigger"},
		"through another resource": {site{
			"rds.SubnetGroup g": {"name": secret}, "rds.Cluster db": {"engine": "aurora-postgresql", "dbSubnetGroupName": "@rds.SubnetGroup g"},
		}, `Cluster "db", through dbSubnetGroupName`},
		"a retention":      {site{"cloudwatch.LogGroup l": {"retentionInDays": pulumi.ToSecret(30)}}, "through retentionInDays"},
		"protected":        {bucket(pulumi.Protect(true)), ""},
		"retained":         {bucket(pulumi.RetainOnDelete(true)), ""},
		"ignored":          {bucket(pulumi.IgnoreChanges([]string{"bucket"})), ""},
		"updated in place": {site{"rds.Cluster db": {"engine": "aurora-postgresql", "masterPassword": secret}}, ""},
		"no data":          {site{"iam.Role r": {"name": secret}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			said := gate(t, accepted(t, c.program.run), c.program.run)
			assert.Contains(t, said, c.says)
			assert.Equal(t, c.says == "", said == "", said)
			assert.NotContains(t, said+snapshotText(t, c.program.run), "hunter22")
		})
	}
}

func TestSnapshotSeesWhatOnlyV7MayReplace(t *testing.T) {
	for version, says := range map[string]string{"6.83.4": "", "7.51.1": "effect unknown"} {
		before := site{
			"route53.Record r":  {"zoneId": "Z1", "name": "www", "type": "A", "options": pulumi.Version(version)},
			"ec2.VpcEndpoint e": {"serviceName": "sqs", "privateDnsEnabled": true, "options": pulumi.Version(version)},
		}
		for _, edit := range []site{{"route53.Record r": {"type": "CNAME"}}, {"ec2.VpcEndpoint e": {"privateDnsEnabled": false}}} {
			said := gate(t, accepted(t, before.run), before.and(edit).run)
			assert.Contains(t, said, says, edit)
			assert.Equal(t, says == "", said == "", said)
		}
	}
}

func TestAProviderThatMovesStopsBothGates(t *testing.T) {
	type config = map[string]string
	role := func(account, name string) string {
		return `{"roleArn":"arn:aws:iam::` + account + `:role/` + name + `"}`
	}
	first, db := config{"aws:assumeRole": role("111111111111", "deploy")}, one(clusterType, "db", database)
	for name, c := range map[string]struct {
		before, after config
		says          string
	}{
		"another account":   {first, config{"aws:assumeRole": role("222222222222", "deploy")}, "(provider account): 111111111111 => 222222222222"},
		"a first role":      {nil, first, "the stack loses track of the database"},
		"another profile":   {config{"aws:profile": "a"}, config{"aws:profile": "b"}, "profile a => profile b"},
		"another region":    {first, config{"aws:assumeRole": first["aws:assumeRole"], "aws:region": "eu-west-1"}, "this destroys the database"},
		"another role":      {first, config{"aws:assumeRole": role("111111111111", "admin")}, ""},
		"the setting of v7": {first, config{"aws:assumeRoles": "[" + role("999999999999", "hub") + "," + first["aws:assumeRole"] + "]"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := stacktest.Config(c.before), stacktest.Config(c.after)
			plan := stacktest.Run(t, db, before).Edit(t, db, after)
			for _, said := range []string{gate(t, accepted(t, db, before), db, after), failure.Of(t, func(t testing.TB) { plan.AssertNoDataLoss(t) })} {
				assert.Contains(t, said, c.says)
				assert.Equal(t, c.says == "", said == "", said)
			}
		})
	}
}

func TestASecretAccountIsComparedAndNeverShown(t *testing.T) {
	profile := func(name string) stacktest.Option {
		return stacktest.SecretConfig(map[string]string{"aws:profile": name})
	}
	db := one(clusterType, "db", database)
	assert.Contains(t, stacktest.Run(t, db, profile("one")).Edit(t, db, profile("two")).String(), "(provider account): [secret] => [secret]")
	assert.Contains(t, snapshotText(t, db, profile("one")), `(provider account): "[secret]"`)
	assert.Empty(t, gate(t, accepted(t, db, profile("one")), db, profile("one")))
}

func TestALoadedStackKeepsItsAccount(t *testing.T) {
	const provider = "urn:pulumi:test::project::pulumi:providers:aws::default"
	loaded := stacktest.Load(t, []byte(`{"deployment": {"resources": [
		{"urn": "`+provider+`", "type": "pulumi:providers:aws", "custom": true, "id": "p",
			"inputs": {"assumeRole": "{\"roleArn\":\"arn:aws:iam::111111111111:role/deploy\"}"}},
		{"urn": "urn:pulumi:test::project::`+vpcType+`::a", "type": "`+vpcType+`", "custom": true, "id": "vpc-1", "provider": "`+provider+`::p"}]}}`))
	loaded.Edit(t, one(vpcType, "a", nil)).AssertNoChanges(t)
	moved := stacktest.Config(map[string]string{"aws:assumeRole": `{"roleArn":"arn:aws:iam::222222222222:role/deploy"}`})
	assert.Len(t, loaded.Edit(t, one(vpcType, "a", nil), moved).Unknown, 1)
}

func TestAPolicyAttachmentIsDeletedBeforeItIsReplaced(t *testing.T) {
	attaching := func(policy string) site {
		return site{"iam.RolePolicyAttachment a": {"role": "r", "policyArn": policy}}
	}
	plan := stacktest.Edit(t, attaching("one").run, attaching("two").run)
	require.Len(t, plan.Replaces, 1)
	assert.True(t, plan.Replaces[0].DeleteFirst)
}
