package loadbalancer_test

import (
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/acm"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/route53"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
)

func TestEditsAreInPlaceOrRefused(t *testing.T) {
	w := newWorld(t)
	acl := w.AWS("wafv2", "CreateWebACL", proxy.Params{
		"Name": "edge", "Scope": "REGIONAL", "DefaultAction": map[string]any{"Allow": map[string]any{}},
		"VisibilityConfig": map[string]any{"SampledRequestsEnabled": false, "CloudWatchMetricsEnabled": false, "MetricName": "edge"},
	}).Text("Summary.ARN")
	logs := func(s *setup) { s.AccessLogs = &loadbalancer.AccessLogs{Bucket: pulumi.String("logs")} }
	firewall := func(s *setup) { s.WebACLARN = pulumi.String(acl) }
	first := w.Up(w.program(plain, logs, firewall))
	assert.Equal(t, []string{"AssociateWebACL", "CreateListener"}, first.Writes().Named("AssociateWebACL", "CreateListener").Actions())
	assert.Len(t, first.State.OfType("aws"), 1, "the association has the provider of the rest")

	for want, change := range map[string]edit{
		"Public: changing it to true": func(s *setup) { s.Public = true },
		"cannot leave its VPC": func(s *setup) {
			var other *ec2.Vpc
			if other, s.err = ec2.NewVpc(s.ctx, "other", &ec2.VpcArgs{CidrBlock: pulumi.String("10.1.0.0/16")}); s.err == nil {
				s.VpcID = other.ID()
			}
		},
	} {
		w.TryPreview(w.program(plain, logs, firewall, change)).WantError(want)
	}
	w.TryPreview(w.program(plain, logs, firewall), harness.Flags("--replace=**LoadBalancer$aws:lb/loadBalancer:LoadBalancer::edge")).WantError("would replace the load balancer")

	w.Up(w.program(plain, func(s *setup) { s.SubnetIDs, s.IdleTimeout, s.IPv6 = pulumi.ToStringArray(w.subnets), time.Hour, true })).
		WantChanges(harness.Counts{Update: 1, Delete: 1}).WantWrites("SetSubnets", "SetIpAddressType", "ModifyLoadBalancerAttributes", "DisassociateWebACL")
	attributes := w.AWS(elb, "DescribeLoadBalancerAttributes", proxy.Params{"LoadBalancerArn": w.Output("arn")})
	assert.Equal(t, "false", attributes.Text(".//member[Key='access_logs.s3.enabled']/Value"))
}

func TestNewNamesKeepAValidCertificate(t *testing.T) {
	w := newWorld(t)
	domain := func(names ...string) edit {
		return func(s *setup) {
			zone, err := route53.NewZone(s.ctx, "zone", &route53.ZoneArgs{Name: pulumi.String("example.com")})
			if s.err = err; err != nil {
				return
			}
			s.Domain = &loadbalancer.Domain{ZoneID: zone.ZoneId, Names: names}
			s.services["rpc"] = ecs.LoadBalancer{GRPC: true}
			// The record for example.com validates this one too.
			extra, err := acm.NewCertificate(s.ctx, "extra", &acm.CertificateArgs{DomainName: pulumi.String("*.example.com"), ValidationMethod: pulumi.String("DNS")})
			if s.err = err; err == nil {
				s.ExtraCertificateARNs = pulumi.StringMap{"extra": extra.Arn}
			}
		}
	}
	first := w.Up(w.program(domain("example.com", "*.example.com", "old.example.com")))
	group := first.Calls.Named("CreateTargetGroup")[0]
	assert.Equal(t, []string{"GRPC", "12"}, []string{group.Param("ProtocolVersion"), group.Param("Matcher.GrpcCode")})
	assert.Equal(t, w.Output("rpc"), w.answer("443", "/shop.Orders/List"))
	assert.Contains(t, w.answer("80", "/"), "HTTP_301 HTTPS")

	w.TryPreview(w.program(domain("example.org"))).WantError("is not in the hosted zone")

	// The proxy refuses a certificate that is not issued, and the deletion of one in use.
	r := w.Up(w.program(domain("example.com", "new.example.com"))).WantChanges(harness.Counts{Create: 2, Update: 1, Replace: 2, Delete: 3})
	order := []string{"RequestCertificate", "ModifyListener", "DeleteCertificate"}
	assert.Equal(t, order, r.Writes().Named(order...).Actions())
	// Of the three records that leave the stack, the one that other certificates may share stays in the zone.
	var changes int
	for _, call := range r.Writes() {
		if call.Service == "route53" {
			changes++
		}
	}
	assert.Equal(t, 2+2, changes, "two records are made, and two aliases deleted")
}
