package stacktest_test

import (
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

const (
	s3BucketType   = "aws:s3/bucket:Bucket"
	eksClusterType = "aws:eks/cluster:Cluster"
	remoteType     = "awsx:ec2:Vpc"
)

func TestGeneratedTypesAreJudgedFieldByField(t *testing.T) {
	changed := func(typeToken string, before, after props, want ...string) editCase {
		return editCase{one(typeToken, "a", before), one(typeToken, "a", after), want}
	}
	const instance, queue = "aws:ec2/instance:Instance", "aws:sqs/queue:Queue"
	root := func(fields props) props { return props{"rootBlockDevice": fields} }
	subnets := func(ids ...any) props { return props{"vpcConfig": props{"subnetIds": ids}} }
	remote := props{"remoteNetworkConfig": props{"remoteNodeNetworks": props{"cidrs": []any{"10.0.0.0/8"}}}}
	checkEdits(t, map[string]editCase{
		"nested, in place":       changed(instance, root(props{"volumeSize": 8}), root(props{"volumeSize": 9}), "update a"),
		"nested, replacing":      changed(instance, root(props{"kmsKeyId": "a"}), root(props{"kmsKeyId": "b"}), "replace a"),
		"object with a field":    changed(instance, nil, root(props{"encrypted": true}), "replace a"),
		"computed object":        changed(instance, root(props{"encrypted": true}), nil),
		"depends on the values":  changed(instance, props{"instanceType": "mac1.metal"}, props{"instanceType": "mac2.metal"}, "unknown a"),
		"input of no provider":   changed(instance, nil, props{"colour": "red"}, "unknown a"),
		"certain beside unsure":  changed(instance, props{"ami": "a"}, props{"ami": "b", "colour": "red"}, "replace a"),
		"set reordered":          changed(eksClusterType, subnets("a", "b"), subnets("b", "a")),
		"default spelt out":      changed(queue, nil, props{"visibilityTimeoutSeconds": 30, "fifoQueue": false}),
		"empty tag":              changed(queue, nil, props{"tags": props{"a": ""}}, "update a"),
		"tags as v6 stores them": changed(queue, props{"tags": props{"a": "b"}, "tagsAll": props{"a": "b"}}, props{"tags": props{"a": "b"}}),
		"explicit name":          changed(eksClusterType, props{"name": "x", "roleArn": "a"}, props{"name": "x", "roleArn": "b"}, "replace a first"),
		"alias of a package":     changed("aws:alb/targetGroup:TargetGroup", props{"port": 80}, props{"port": 81}, "replace a"),
		"in v6":                  changed(eksClusterType, nil, remote, "replace a"),
		"in v7":                  {one(eksClusterType, "a", nil), one(eksClusterType, "a", remote, pulumi.Version("7.30.0")), []string{"update a"}},
		"input of v7 alone":      changed("aws:lb/targetGroup:TargetGroup", nil, props{"targetControlPort": 81}, "replace a"),
		"own region":             changed(clusterType, with(database, props{"region": "eu-west-1"}), with(database, props{"region": "eu-west-2"}), "replace a", "lose a"),
		"provider's region":      changed(clusterType, database, with(database, props{"region": "us-east-1"})),
	})
}

func TestASecretInputIsOneMaskedField(t *testing.T) {
	function := func(value string) pulumi.RunFunc {
		return one("aws:lambda/function:Function", "a", props{"environment": props{"variables": props{"A": pulumi.ToSecret(value), "B": value}}})
	}
	plan := stacktest.Edit(t, function("hunter2"), function("hunter3"))
	require.Len(t, plan.Updates, 1)
	assert.Equal(t, []stacktest.Field{{Path: "environment", Old: "[secret]", New: "[secret]"}}, plan.Updates[0].Fields)
}

func TestABucketsTagIsHarmlessAndItsDeleteIsNot(t *testing.T) {
	tagged := func(value string) pulumi.RunFunc { return one(s3BucketType, "files", props{"tags": props{"a": value}}) }
	stack := stacktest.Run(t, tagged("a"), stacktest.ReplacedBy(s3BucketType, "bucket"))
	stack.Edit(t, tagged("b")).AssertNoDataLoss(t)
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stack.Edit(t, nothing).AssertNoDataLoss(t) }), "destroys the bucket's objects")
	stack.Edit(t, nothing, stacktest.HoldsNoData(s3BucketType)).AssertNoDataLoss(t)
}

func TestUsersAddToTheTypesThatHoldData(t *testing.T) {
	const instance = "aws:ec2/instance:Instance"
	assert.Empty(t, stacktest.Edit(t, one(instance, "a", nil), nothing).Losses)
	assert.Len(t, stacktest.Edit(t, one(instance, "a", nil), nothing, stacktest.HoldsData(instance, "the root volume")).Losses, 1)
}

func TestCollisionsOverBlocksPlacesAndSettings(t *testing.T) {
	subnet := func(name, vpc, block string) pulumi.RunFunc {
		return one("aws:ec2/subnet:Subnet", name, props{"vpcId": vpc, "cidrBlock": block})
	}
	renamed := func(typeToken string, inputs props, want ...string) editCase {
		return editCase{one(typeToken, "a", inputs), one(typeToken, "b", inputs), append([]string{"create b", "delete a"}, want...)}
	}
	halves := both(subnet("a", "v", "10.0.0.0/17"), subnet("b", "v", "10.0.128.0/17"))
	checkEdits(t, map[string]editCase{
		"halves become thirds": {halves, both(subnet("a", "v", "10.0.0.0/18"), subnet("b", "v", "10.0.64.0/18"), subnet("c", "v", "10.0.128.0/18")),
			[]string{"create c", "replace a", "replace b", "collide a", "collide b", "collide c"}},
		"a free block":   {halves, both(halves, subnet("c", "v", "10.1.0.0/18")), []string{"create c"}},
		"in another VPC": {halves, both(halves, subnet("c", "w", "10.0.0.0/18")), []string{"create c"}},
		"bucket policy":  renamed("aws:s3/bucketPolicy:BucketPolicy", props{"bucket": "x"}, "collide b"),
		"listener port":  renamed("aws:lb/listener:Listener", props{"loadBalancerArn": "x", "port": 80}, "collide b"),
		"domain name":    renamed("aws:cloudfront/distribution:Distribution", props{"aliases": []any{"example.com"}}, "collide b"),
		"generated name": renamed("aws:lambda/function:Function", nil),
	})
	policy := func(name string) pulumi.RunFunc {
		return one("aws:s3/bucketPolicy:BucketPolicy", name, props{"bucket": "x"})
	}
	assert.Contains(t, stacktest.Edit(t, policy("a"), policy("b")).Collisions[0].String(), "pulumi.Aliases")
}

// remoteVPC is a component of another language, with a group that uses its output.
func remoteVPC(zones int) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		var network struct {
			pulumi.ResourceState
			VpcID pulumi.StringOutput `pulumi:"vpcId"`
		}
		err := ctx.RegisterRemoteComponentResource(remoteType, "net", pulumi.Map{"zones": pulumi.Int(zones)}, &network)
		add(ctx, groupType, "web", props{"vpcId": network.VpcID})
		return err
	}
}

func TestARemoteComponentHasAnUnknownEffect(t *testing.T) {
	stack := stacktest.Run(t, remoteVPC(2), stacktest.Outputs(remoteType, func(stacktest.Resource) resource.PropertyMap {
		return resource.NewPropertyMapFromMap(props{"vpcId": "vpc-1"})
	}))
	assert.Equal(t, "vpc-1", stack.Get(groupType, "web").Input("vpcId"))
	stack.Edit(t, remoteVPC(2)).AssertNoChanges(t)
	assert.Equal(t, []string{"unknown net"}, outline(stack.Edit(t, remoteVPC(3))))
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stack.Edit(t, nothing).AssertNoDataLoss(t) }), remoteType)
}

func TestALoadedRemoteComponentKeepsItsChildren(t *testing.T) {
	const urn = "urn:pulumi:prod::shop::"
	stack := stacktest.Load(t, []byte(`{"version": 3, "deployment": {"resources": [
		{"urn": "`+urn+`awsx:ec2:Vpc::net", "type": "awsx:ec2:Vpc", "inputs": {"zones": 2}, "outputs": {"vpcId": "vpc-1"}},
		{"urn": "`+urn+`awsx:ec2:Vpc$aws:ec2/vpc:Vpc::net", "type": "aws:ec2/vpc:Vpc", "custom": true, "id": "vpc-1", "parent": "`+urn+`awsx:ec2:Vpc::net"},
		{"urn": "`+urn+`awsx:ec2:Vpc$aws:ec2/vpc:Vpc$aws:ec2/subnet:Subnet::a", "type": "aws:ec2/subnet:Subnet", "custom": true, "id": "subnet-1",
			"parent": "`+urn+`awsx:ec2:Vpc$aws:ec2/vpc:Vpc::net"},
		{"urn": "`+urn+groupType+`::web", "type": "`+groupType+`", "custom": true, "id": "sg-1", "inputs": {"vpcId": "vpc-1"}}
	]}}`))
	plan := stack.Edit(t, remoteVPC(2))
	plan.AssertNoChanges(t)
	plan.After.Edit(t, remoteVPC(2)).AssertNoChanges(t)
	assert.Equal(t, []string{"unknown net"}, outline(stack.Edit(t, remoteVPC(3))))
	assert.Len(t, stack.Edit(t, nothing).Deletes, 3)
}

func TestAnOutputThatTheMocksLackIsNoChangeInAPreview(t *testing.T) {
	chain := program(func(ctx *pulumi.Context) {
		add(ctx, queueType, "b", props{"source": add(ctx, queueType, "a", nil).Arn})
	})
	stacktest.Edit(t, chain, chain, stacktest.Preview()).AssertNoChanges(t)
}

func TestExistingResourcesAreLookedUpInTheStateAndAMissingOneSaysWhatToWrite(t *testing.T) {
	const getFunction = "aws:lambda/getFunction:getFunction"
	stack := stacktest.Run(t, both(
		one("aws:lambda/function:Function", "f", props{"name": "resize", "memorySize": 512}),
		one(vpcType, "main", props{"cidrBlock": "10.7.0.0/16", "tags": props{"Name": "main"}}),
	))
	assertAnswer(t, stack, getFunction, props{"functionName": "resize"}, props{"memorySize": 512.0, "arn": "arn:aws:lambda:us-east-1:123456789012:function:resize"})
	assertAnswer(t, stack, "aws:ec2/getVpc:getVpc", filter("tag:Name", "main"), props{"cidrBlock": "10.7.0.0/16"})
	_, err := lookUp(t, stack, getFunction, props{"functionName": "other"})
	assert.ErrorContains(t, err, `stacktest.Lookup("`+getFunction+`", func(args resource.PropertyMap)`)
}

func TestASnapshotJudgesGeneratedTypesAndRemoteComponents(t *testing.T) {
	instance := func(fields props) pulumi.RunFunc {
		return one("aws:ec2/instance:Instance", "a", props{"rootBlockDevice": fields})
	}
	for name, c := range map[string]struct {
		before, after pulumi.RunFunc
		want          string
	}{
		"in place":         {instance(props{"volumeSize": 8}), instance(props{"volumeSize": 9}), ""},
		"replacing":        {instance(props{"volumeSize": 8}), instance(props{"volumeSize": 8, "encrypted": true}), "replace"},
		"remote, same":     {remoteVPC(2), remoteVPC(2), ""},
		"remote, changed":  {remoteVPC(2), remoteVPC(3), "effect unknown"},
		"remote, left out": {remoteVPC(2), one(groupType, "web", props{"vpcId": ""}), remoteType},
	} {
		path := filepath.Join(t.TempDir(), "stack.snapshot")
		t.Setenv("STACKTEST_UPDATE", "1")
		stacktest.Snapshot(t, path, c.before)
		t.Setenv("STACKTEST_UPDATE", "0")
		said := failure.Of(t, func(t testing.TB) { stacktest.Snapshot(t, path, c.after) })
		assert.Contains(t, said, c.want, name)
		assert.Equal(t, c.want == "", said == "", "%s: %s", name, said)
	}
}
