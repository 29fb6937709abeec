package stacktest_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func allowing(principal, action, objects, condition string) string {
	return fmt.Sprintf(`{"Statement": [{"Effect": "Allow", %s, "Action": %q, "Resource": "arn:aws:s3:::b/%s", "Condition": {%s}}]}`, principal, action, objects, condition)
}

func TestPublicAccessIsExposure(t *testing.T) {
	const anyone, policy, reads = `"Principal": "*"`, "s3.BucketPolicy p", "for s3:GetObject on /*"
	private, public := allowing(`"Principal": {"AWS": "123456789012"}`, "s3:GetObject", "*", ""), allowing(anyone, "s3:GetObject", "*", "")
	under := func(condition, says string) gateCase {
		return changing(policy, "policy", private, allowing(anyone, "s3:GetObject", "*", condition), says)
	}
	created := func(key string, inputs props, says string) gateCase {
		return gateCase{site{"ec2.Eip other": {}}, site{key: inputs}, says}
	}
	endpoint := func(public bool, cidrs ...any) props {
		return props{"endpointPublicAccess": public, "publicAccessCidrs": cidrs}
	}
	allUsers := props{"grants": list{props{"permission": "READ", "grantee": props{"uri": "http://acs.amazonaws.com/groups/global/AllUsers"}}}}
	blocked := site{"s3.BucketV2 b": {}, "s3.BucketPublicAccessBlock x": {
		"bucket": "@s3.BucketV2 b", "blockPublicAcls": true, "blockPublicPolicy": true, "ignorePublicAcls": true, "restrictPublicBuckets": true,
	}}
	assertGates(t, map[string]gateCase{
		"over TLS":           under(`"Bool": {"aws:SecureTransport": "true"}`, reads),
		"from any address":   under(`"IpAddress": {"aws:SourceIp": ["203.0.113.0/24", "0.0.0.0/0"]}`, reads),
		"from an office":     under(`"IpAddress": {"aws:SourceIp": "203.0.113.0/24"}`, ""),
		"but one account":    under(`"StringNotEquals": {"aws:SourceAccount": "123456789012"}`, reads),
		"if the key exists":  under(`"StringEqualsIfExists": {"aws:SourceVpc": "vpc-1"}`, reads),
		"any account's role": under(`"ArnLike": {"aws:PrincipalArn": "arn:aws:iam::*:role/a"}`, reads),
		"an account's roles": under(`"ArnLike": {"aws:PrincipalArn": "arn:aws:iam::123456789012:role/*"}`, ""),
		"an organization":    under(`"Bool": {"aws:SecureTransport": "true"}, "StringEquals": {"aws:PrincipalOrgID": "o-1"}`, ""),
		"NotPrincipal":       changing(policy, "policy", private, allowing(`"NotPrincipal": {"AWS": "123456789012"}`, "s3:GetObject", "*", ""), reads),
		"more actions":       changing(policy, "policy", public, allowing(anyone, "s3:*", "*", ""), "for s3:* on /*"),
		"more objects":       changing(policy, "policy", allowing(anyone, "s3:GetObject", "site/*", ""), public, reads),
		"less of both":       changing(policy, "policy", allowing(anyone, "s3:*", "*", ""), allowing(anyone, "s3:GetObject", "site/*", ""), ""),
		"a secret policy":    changing(policy, "policy", private, pulumi.ToSecret(public), "for [secret]"),
		"a wider ACL":        changing("s3.Bucket b", "acl", "public-read", "public-read-write", "the ACL permission WRITE"),
		"a narrower ACL":     changing("s3.Bucket b", "acl", "public-read-write", "public-read", ""),
		"a grant":            created("s3.BucketAclV2 a", props{"accessControlPolicy": allUsers}, "the ACL permission READ"),
		"a search domain":    changing("opensearch.Domain d", "accessPolicies", private, public, `opensearch.Domain "d"`),
		"one in a VPC":       created("opensearch.Domain d", props{"accessPolicies": public, "vpcOptions": props{"subnetIds": list{"subnet-1"}}}, ""),
		"a role":             changing("iam.Role r", "assumeRolePolicy", private, public, `iam.Role "r"`),
		"a function":         created("lambda.Permission p", props{"principal": "*", "action": "lambda:InvokeFunction"}, "for lambda:InvokeFunction"),
		"for one account":    created("lambda.Permission p", props{"principal": "*", "sourceAccount": "123456789012"}, ""),
		"a snapshot":         changing("rds.Snapshot s", "sharedAccounts", nil, list{"all"}, "copies in any account"),
		"a cluster":          changing("eks.Cluster k", "vpcConfig", endpoint(false), endpoint(true), "the Kubernetes API"),
		"a cluster widened":  changing("eks.Cluster k", "vpcConfig", endpoint(true, "203.0.113.0/24"), endpoint(true, "0.0.0.0/0"), "the Kubernetes API"),
		"a cluster narrowed": changing("eks.Cluster k", "vpcConfig", endpoint(true), endpoint(true, "203.0.113.0/24"), ""),
		"a block turned off": {blocked, site{"s3.BucketPublicAccessBlock x": {"blockPublicPolicy": false}}, "what blockPublicPolicy would stop"},
		"a block removed":    {blocked, site{"s3.BucketPublicAccessBlock x": nil}, `BucketPublicAccessBlock "x"`},
		"a block turned on":  {site{"s3.BucketV2 b": {}}, blocked, ""},
	})
	stacktest.Edit(t, blocked.run, nothing).AssertNoNewExposure(t)
}

func TestAnOpenGroupWithUnknownMembersIsExposure(t *testing.T) {
	const doubt = "on tcp/22 (perhaps: the stack does not show what is in "
	ssh := func(group, from string) site {
		return site{"ec2.SecurityGroup " + group: {"vpcId": "@ec2.Vpc main", "ingress": list{tcp(22, blocks(from))}}}
	}
	spare := tiers.and(ssh("spare", "10.0.0.0/8"))
	nodes := tiers.and(site{
		"ec2.LaunchTemplate nodes": {"vpcSecurityGroupIds": list{"@ec2.SecurityGroup api"}},
		"eks.NodeGroup nodes":      {"launchTemplate": props{"id": "@ec2.LaunchTemplate nodes"}},
	})
	foreign := tcp(22, with(blocks("0.0.0.0/0"), props{"type": "ingress", "securityGroupId": "sg-1"}))
	assertGates(t, map[string]gateCase{
		"no member":        {spare, ssh("spare", "0.0.0.0/0"), `the internet -> ec2.SecurityGroup "spare" ` + doubt},
		"an office":        {spare, ssh("spare", "203.0.113.0/24"), `203.0.113.0/24 -> ec2.SecurityGroup "spare" ` + doubt},
		"a private block":  {spare, ssh("spare", "172.16.0.0/12"), ""},
		"a node group":     {nodes, ssh("api", "0.0.0.0/0"), `ec2.SecurityGroup "api" ` + doubt},
		"a private member": {tiers, ssh("api", "0.0.0.0/0"), ""},
		"a foreign group":  {tiers, site{"ec2.SecurityGroupRule ssh": foreign}, `ec2.SecurityGroupRule "ssh" ` + doubt},
	})
}

func TestAServiceInFrontOfAHostCannotBeJudged(t *testing.T) {
	closed := tiers.and(site{
		"lb.LoadBalancer edge": {"internal": true},
		"ec2.Instance worker":  {"subnetId": "@ec2.Subnet app-a", "vpcSecurityGroupIds": list{"@ec2.SecurityGroup bastion"}},
		"lambda.Function hook": {"vpcConfig": props{"subnetIds": list{"@ec2.Subnet app-a"}, "securityGroupIds": list{"@ec2.SecurityGroup api"}}},
	})
	link := site{"apigatewayv2.Integration front": {"connectionType": "VPC_LINK", "integrationUri": "@lb.Listener https arn"}}
	for _, c := range []struct {
		to    string
		front site
	}{
		{"hook", site{"lambda.FunctionUrl front": {"functionName": "@lambda.Function hook name", "authorizationType": "NONE"}}},
		{"hook", site{"apigateway.Integration front": {"uri": "@lambda.Function hook invokeArn"}}},
		{"worker", site{
			"globalaccelerator.Listener ssh":        {"protocol": "TCP", "portRanges": list{props{"fromPort": 22, "toPort": 22}}},
			"globalaccelerator.EndpointGroup front": {"listenerArn": "@globalaccelerator.Listener ssh", "endpointConfigurations": list{props{"endpointId": "@ec2.Instance worker"}}},
		}},
		{"edge", link},
		{"api", link},
		{"edge", site{"apigateway.VpcLink front": {"targetArn": "@lb.LoadBalancer edge arn"}}},
		{"edge", site{"cloudfront.VpcOrigin front": {"vpcOriginEndpointConfig": props{"arn": "@lb.LoadBalancer edge arn"}}}},
	} {
		const doubt = `"front" may pass connections from the internet`
		plan := stacktest.Edit(t, closed.run, closed.and(c.front).run)
		plan.Before.AssertCannotReach(t, stacktest.Internet, c.to, traffic.All)
		plan.After.AssertCannotReach(t, stacktest.Internet, c.to, traffic.PostgreSQL)
		assert.Contains(t, failure.Of(t, func(t testing.TB) { plan.After.AssertCannotReach(t, stacktest.Internet, c.to, traffic.All) }), doubt, c.front)
		assert.Contains(t, failure.Of(t, func(t testing.TB) { plan.AssertNoNewExposure(t) }), doubt, c.front)
	}
}
