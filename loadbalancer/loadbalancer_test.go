package loadbalancer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/route53"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func TestStoredFormat(t *testing.T) {
	stacktest.Snapshot(t, "testdata/loadbalancer.snapshot", program(complete, service("api", paths("/api/*"))), stacktest.Exact())
}

func wantInputs(t *testing.T, r stacktest.Resource, want map[string]any) {
	t.Helper()
	for path, value := range want {
		assert.Equal(t, value, r.Input(path), "%s of %s", path, r.Name)
	}
}

func TestDefaults(t *testing.T) {
	stack := stacktest.Run(t, program())
	wantInputs(t, stack.Get(balancerType, "edge"), map[string]any{
		"internal": true, "dropInvalidHeaderFields": true, "idleTimeout": 60.0, "ipAddressType": "ipv4", "name": nil, "accessLogs": nil,
	})
	wantInputs(t, stack.Get(listenerType, "edge-https"), map[string]any{
		"port": 443.0, "sslPolicy": loadbalancer.DefaultTLSPolicy, "certificateArn": string(certificate), "defaultActions[0].fixedResponse.statusCode": "404",
	})
	wantInputs(t, stack.Get(listenerType, "edge-http"), map[string]any{
		"port": 80.0, "defaultActions[0].redirect.protocol": "HTTPS", "defaultActions[0].redirect.port": "443",
	})
	assert.Empty(t, append(stack.Names(ingressType), stack.Names(egressType)...))
}

func TestPlainHTTPOpensOnlyPort80(t *testing.T) {
	stack := stacktest.Run(t, program(plain, func(s *setup) { s.Clients = traffic.CIDR("10.0.0.0/8") }))
	assert.Equal(t, []string{"edge-http"}, stack.Names(listenerType))
	assert.Equal(t, "404", stack.Get(listenerType, "edge-http").Input("defaultActions[0].fixedResponse.statusCode"))
	assert.Equal(t, []string{"edge-lb-ingress-tcp-80-10.0.0.0_8"}, stack.Names(ingressType))
}

func TestItIsAPeer(t *testing.T) {
	var web *securitygroup.Group
	stack := stacktest.Run(t, program(plain, func(s *setup) {
		web, _ = securitygroup.New(s.ctx, "web", &securitygroup.Args{VpcID: vpcID})
		s.Clients = web
	}, then(func(_ *setup, edge *loadbalancer.LoadBalancer) error { return web.AllowFrom(edge, traffic.TCP(9000)) })))
	assert.Equal(t, []string{"edge-lb-ingress-tcp-80-group-web", "web-ingress-tcp-9000-lb-edge"}, stack.Names(ingressType))
	assert.Equal(t, []string{"edge-lb-egress-tcp-9000-group-web", "web-egress-tcp-80-lb-edge"}, stack.Names(egressType))
}

func TestDomain(t *testing.T) {
	stack := stacktest.Run(t, program(domain("*.example.com", "Example.com.", "a.shop.example.com")))
	assert.ElementsMatch(t, []string{
		"edge-A-[%2A.example.com]", "edge-A-example.com", "edge-A-a.shop.example.com", "edge-validation-example.com", "edge-validation-a.shop.example.com",
	}, stack.Names(recordType))
	assert.Regexp(t, `^_\w+\.a\.shop\.example\.com$`, stack.Get(recordType, "edge-validation-a.shop.example.com").Input("name"))
	https, issued := stack.Get(listenerType, "edge-https"), stack.Get("aws:acm/certificateValidation:CertificateValidation", "edge-issued")
	assert.Contains(t, issued.DependsOn, stack.Get(recordType, "edge-validation-example.com").URN)
	assert.Equal(t, stack.Get("aws:acm/certificate:Certificate", "edge-certificate").ID, https.Input("certificateArn"))
	assert.Contains(t, stack.Get(recordType, "edge-A-example.com").DependsOn, https.URN)

	own := stacktest.Run(t, program(domain("example.com"), func(s *setup) { s.CertificateARN = certificate }))
	assert.Equal(t, []string{"edge-A-example.com"}, own.Names(recordType))
}

func TestAValidationRecordOutlastsItsName(t *testing.T) {
	deletes := stacktest.Edit(t, program(domain("example.com", "shop.example.com")), program(domain("example.com"))).Deletes
	retained := map[string]bool{}
	for _, record := range deletes {
		retained[record.Name] = record.Retained
	}
	assert.Equal(t, map[string]bool{"edge-validation-shop.example.com": true, "edge-A-shop.example.com": false}, retained)
}

func TestNamesMustFitTheZone(t *testing.T) {
	for want, args := range map[string]*route53.ZoneArgs{
		`"myexample.com" is not in the hosted zone "example.com"`: {Name: pulumi.String("example.com")},
		"the zone is private": {Name: pulumi.String("com"), Vpcs: route53.ZoneVpcArray{route53.ZoneVpcArgs{VpcId: vpcID}}},
	} {
		stack, err := stacktest.Try(t, program(domain("example.com", "myexample.com"), func(s *setup) {
			zone, _ := route53.NewZone(s.ctx, "zone", args)
			s.Domain.ZoneID = zone.ZoneId
		}))
		require.ErrorContains(t, err, want)
		assert.Empty(t, append(stack.Names(recordType), stack.Names("aws:acm/certificate:Certificate")...))
	}
}

func TestProtectLeavesRoutesAndNamesFreeToChange(t *testing.T) {
	protect := pulumi.Protect(true)
	protected := func(s *setup) { s.opts = append(s.opts, protect) }
	before := stacktest.Run(t, program(protected, domain("example.com"), service("api", paths("/a"), protect)))
	assert.True(t, before.Get(balancerType, "edge").Protect)
	assert.Contains(t, before.Get("driftless:index:Lock", "api-lock").DependsOn, before.Get(ruleType, "edge-route-any-[%2Fa]").URN)
	before.Edit(t, program(protected, domain("example.org"), service("api", paths("/b"), protect))).AssertDeployable(t)
}

func TestARetainedServiceKeepsItsRoute(t *testing.T) {
	api := func(list ...string) edit { return service("api", paths(list...), pulumi.RetainOnDelete(true)) }
	before := stacktest.Run(t, program(api("/a", "/b")))
	assert.Equal(t, before.Get("aws:cloudwatch/logGroup:LogGroup", "api").URN, before.Get(ruleType, "edge-route-any-[%2Fa]").DeletedWith)
	assert.Equal(t, []string{"delete ListenerRule edge-route-any-[%2Fb]"}, steps(before.Edit(t, program(api("/a")))))
}

func TestEdits(t *testing.T) {
	const update = "update LoadBalancer edge"
	for name, c := range map[string]struct {
		edit edit
		want []string
	}{
		"spelling": {func(s *setup) {
			domain("*.EXAMPLE.com", "example.com.", "example.com")(s)
			s.SubnetIDs, s.IdleTimeout, s.TLSPolicy = pulumi.StringArray{subnets[1], subnets[0]}, time.Minute, loadbalancer.DefaultTLSPolicy
			s.Routes = append(s.Routes, s.Routes[0])
		}, nil},
		"a zone":      {func(s *setup) { s.SubnetIDs = pulumi.StringArray{subnets[0], subnets[1], pulumi.String("subnet-c")} }, []string{update}},
		"timeout":     {func(s *setup) { s.IdleTimeout = time.Hour }, []string{update}},
		"no logs":     {func(s *setup) { s.AccessLogs = nil }, []string{update}},
		"policy":      {func(s *setup) { s.TLSPolicy = "ELBSecurityPolicy-TLS13-1-3-2021-06" }, []string{"update Listener edge-https"}},
		"no firewall": {func(s *setup) { s.WebACLARN = nil }, []string{"delete WebAclAssociation edge-waf"}},
		"a name": {domain("example.com", "*.example.com", "example.org"), []string{
			"replace Certificate edge-certificate", "create Record edge-validation-example.org", "replace CertificateValidation edge-issued",
			"update Listener edge-https", "create Record edge-A-example.org", "create Record edge-AAAA-example.org",
		}},
		"rename": {func(s *setup) { s.name, s.opts = "front", []pulumi.ResourceOption{naming.Formerly("edge")} },
			[]string{"update LoadBalancer front", "update SecurityGroup front-lb"}},
	} {
		t.Run(name, func(t *testing.T) {
			plan := stacktest.Edit(t, program(complete), program(complete, c.edit))
			plan.AssertDeployable(t)
			assert.ElementsMatch(t, c.want, steps(plan))
		})
	}
}

func TestGoingFromHTTPToHTTPSAndBackKeepsTheLoadBalancer(t *testing.T) {
	api := service("api", paths("/api/*"))
	for _, plan := range []*stacktest.Plan{stacktest.Edit(t, program(plain, api), program(api)), stacktest.Edit(t, program(api), program(plain, api))} {
		plan.AssertDeployable(t)
		plan.AssertNoReplacements(t, ruleType)
	}
}

func TestRefusedEdits(t *testing.T) {
	for want, change := range map[string]edit{
		"Public: changing it to false": func(s *setup) { s.Public = false },
		"VpcID: the load balancer cannot leave": func(s *setup) {
			other, _ := ec2.NewVpc(s.ctx, "other", nil)
			s.VpcID = other.ID()
		},
		"WebACLARN: the provider cannot swap":      func(s *setup) { s.WebACLARN = webACL + "2" },
		`is deployed as "edge-certificate-legacy"`: func(s *setup) { s.ExtraCertificateARNs = pulumi.StringMap{"old": certificate} },
	} {
		for _, opts := range [][]stacktest.Option{nil, {stacktest.Preview()}} {
			plan, err := stacktest.TryEdit(t, program(complete), program(complete, change), opts...)
			require.ErrorContains(t, err, want)
			if opts == nil {
				assert.Empty(t, append(plan.Replaces, plan.Updates...), want)
			}
		}
	}
	_, err := stacktest.TryEdit(t, program(), program(func(s *setup) { s.IdleTimeout = time.Hour }), stacktest.Preview(), stacktest.ReplacedBy(balancerType, "idleTimeout"))
	assert.ErrorContains(t, err, "would replace the load balancer")
}

func TestARenamedParentDoesNotHideARefusedEdit(t *testing.T) {
	under := func(name string, opts ...pulumi.ResourceOption) edit {
		return func(s *setup) {
			parent := &pulumi.ResourceState{}
			assert.NoError(t, s.ctx.RegisterComponentResource("shop:index:Site", name, parent, opts...))
			s.name, s.opts = name+"-edge", []pulumi.ResourceOption{pulumi.Parent(parent)}
		}
	}
	_, err := stacktest.TryEdit(t, program(under("a")), program(under("b", naming.Formerly("a")), func(s *setup) { s.Public = true }))
	assert.ErrorContains(t, err, "Public: changing it to true")
}

func TestBadArguments(t *testing.T) {
	to := func(target loadbalancer.Target) edit { return route(loadbalancer.Route{To: target}) }
	for want, change := range map[string]edit{
		"VpcID: is not set":                func(s *setup) { s.VpcID = nil },
		"at least two zones":               func(s *setup) { s.SubnetIDs = subnets[:1] },
		"or set PlainHTTP":                 func(s *setup) { s.CertificateARN = pulumi.String("") },
		"would do nothing":                 func(s *setup) { s.PlainHTTP = true },
		"certificate in ACM or IAM":        func(s *setup) { s.CertificateARN = webACL },
		"is also CertificateARN":           func(s *setup) { s.ExtraCertificateARNs = pulumi.StringMap{"a": certificate} },
		"TLSPolicy":                        func(s *setup) { s.TLSPolicy = "TLS13" },
		"IdleTimeout: 60ns":                func(s *setup) { s.IdleTimeout = 60 },
		"Clients":                          func(s *setup) { s.Clients = traffic.CIDR("10.0.0.5/16") },
		"regional web ACL":                 func(s *setup) { s.WebACLARN = pulumi.String(strings.Replace(string(webACL), "regional", "global", 1)) },
		"AccessLogs.Bucket":                func(s *setup) { s.AccessLogs = &loadbalancer.AccessLogs{Bucket: pulumi.String("arn:aws:s3:::logs")} },
		"which AWS adds itself":            func(s *setup) { s.AccessLogs = &loadbalancer.AccessLogs{Prefix: "AWSLogs"} },
		"Domain.Names: is empty":           domain(),
		"Domain.Names[1]":                  domain("example.com", "a.*.example.com"),
		"one name of at most 64":           domain(strings.Repeat("a", 60) + ".example.com"),
		"Routes[0].To: is not set":         to(loadbalancer.Target{}),
		"a target group's ARN":             to(loadbalancer.Forward(nil)),
		"301 is not a status":              to(loadbalancer.Respond(301, "")),
		"the body has 1025":                to(loadbalancer.Respond(200, strings.Repeat("a", 1025))),
		"not a place to redirect to":       to(loadbalancer.Redirect("example.com")),
		"not redirect from HTTPS to HTTP":  to(loadbalancer.Redirect("http://example.com")),
		"Routes[0].Hosts[0]":               respond("https://example.com", ""),
		"Routes[0].Paths[0]":               respond("", "api"),
		"has 6 wildcards":                  respond("*.example.com", "/*/*/*/*/*"),
		"Routes[1]: \"/a\" on every host ": func(s *setup) { respond("", "/a")(s); respond("", "/b /a")(s) },
	} {
		stack, err := stacktest.Try(t, program(change))
		require.ErrorContains(t, err, want)
		assert.Empty(t, stack.OfType("driftless:loadbalancer:LoadBalancer"), want)
	}
	_, err := stacktest.Try(t, program(func(s *setup) { s.CertificateARN = webACL.ToStringOutput() }))
	assert.ErrorContains(t, err, "CertificateARN")
}

func TestNilValuesGiveErrors(t *testing.T) {
	_, err := loadbalancer.New(nil, "edge", nil)
	require.ErrorContains(t, err, "has 3 problems")
	for _, edge := range []*loadbalancer.LoadBalancer{nil, {}} {
		assert.Error(t, edge.AddRoutes())
		assert.Error(t, edge.AllowFrom(traffic.Anywhere))
		assert.Error(t, edge.AllowTo(traffic.Anywhere, traffic.HTTP))
		assert.Nil(t, edge.Rule("", ""))
	}
}

// echo is the mocks of Pulumi's testing guide.
type echo struct{}

func (echo) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name + "_id", args.Inputs, nil
}

func (echo) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) { return args.Args, nil }

func TestItRunsUnderPlainMocks(t *testing.T) {
	assert.NoError(t, pulumi.RunErr(program(complete), pulumi.WithMocks("project", "stack", echo{})))
}
