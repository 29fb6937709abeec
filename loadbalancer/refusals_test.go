package loadbalancer_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/stacktest"
)

func TestRedirectsMayNotGoRoundForEver(t *testing.T) {
	redirect := func(hosts, path, location string) edit {
		return route(loadbalancer.Route{Hosts: strings.Fields(hosts), Paths: strings.Fields(path), To: loadbalancer.Redirect(location)})
	}
	for name, edits := range map[string][]edit{
		"one of its hosts":     {redirect("example.com www.example.com", "", "https://example.com")},
		"its path":             {redirect("", "/docs", "/docs?new=1")},
		"its pattern":          {redirect("", "/docs*", "/docs/")},
		"a name of Domain":     {redirect("", "", "https://example.com"), domain("example.com")},
		"some paths are taken": {redirect("example.com", "", "https://example.com"), respond("example.com", "/api/*")},
		"plain HTTP":           {redirect("example.com", "", "http://example.com"), plain},
	} {
		_, err := stacktest.Try(t, program(edits...), stacktest.Preview())
		assert.ErrorContains(t, err, "matches the location that it redirects to", name)
	}
	for name, edits := range map[string][]edit{
		"two paths":   {redirect("", "/a", "/b"), redirect("", "/b", "/a")},
		"three paths": {redirect("", "/a", "/b/1"), redirect("", "/b/*", "/c"), redirect("", "/c", "/a")},
		"two hosts":   {redirect("example.com", "", "https://www.example.com"), redirect("www.example.com", "", "https://example.com")},
		"on one host": {redirect("", "/a", "/b"), redirect("example.com", "/b", "/a")},
	} {
		_, err := stacktest.Try(t, program(edits...), stacktest.Preview())
		assert.ErrorContains(t, err, "which leads back to it", name)
	}
	for name, edits := range map[string][]edit{
		"a chain":            {redirect("", "/a", "/b"), redirect("", "/b", "/c")},
		"on different hosts": {redirect("", "/a", "/b"), redirect("example.com", "/b", "/c"), redirect("example.org", "/c", "/a")},
		"a narrower route":   {redirect("", "/docs*", "/docs/"), service("docs", paths("/docs/*"))},
		"a narrower host":    {redirect("", "/a/*", "https://example.com"), domain("example.com"), respond("example.com", "/a*")},
		"another site":       {redirect("", "", "https://example.org"), domain("example.com")},
		"another port":       {redirect("example.com", "", "https://example.com:8443")},
		"to HTTPS":           {redirect("example.com", "", "https://example.com"), plain},
	} {
		_, err := stacktest.Try(t, program(edits...))
		assert.NoError(t, err, name)
	}
}

func TestACertificateOfAnotherRegionIsRefused(t *testing.T) {
	const west = pulumi.String("arn:aws:acm:us-west-2:123456789012:certificate/1")
	for field, change := range map[string]edit{
		"CertificateARN":               func(s *setup) { s.CertificateARN = west },
		`ExtraCertificateARNs["west"]`: func(s *setup) { s.ExtraCertificateARNs = pulumi.StringMap{"west": west.ToStringOutput()} },
	} {
		_, err := stacktest.Try(t, program(change), stacktest.Preview())
		assert.ErrorContains(t, err, field)
		assert.ErrorContains(t, err, "give a certificate of us-east-1")
	}
}

func TestTheDefaultCertificateMayNotBecomeAnExtraOne(t *testing.T) {
	with := func(first, extra pulumi.String) pulumi.RunFunc {
		return program(func(s *setup) { s.CertificateARN, s.ExtraCertificateARNs = first, pulumi.StringMap{"old": extra} })
	}
	before := stacktest.Run(t, program())
	plan, err := before.TryEdit(t, with(certificate+"2", certificate))
	assert.ErrorContains(t, err, "add another certificate for the same names")
	assert.Empty(t, plan.Updates)
	before.Edit(t, with(certificate, certificate+"3")).After.Edit(t, with(certificate+"2", certificate+"3")).AssertDeployable(t)
}

func TestARouteDoesNotLiftAnothersRefusal(t *testing.T) {
	forbid := func(path string, hosts ...string) edit {
		return route(loadbalancer.Route{Hosts: hosts, Paths: []string{path}, To: loadbalancer.Respond(403, "")})
	}
	api := func(paths ...string) edit {
		return service("api", ecs.LoadBalancer{Hosts: []string{"example.com"}, Paths: paths})
	}
	_, err := stacktest.Try(t, program(forbid("/v1/admin/*"), api("/v1/*")), stacktest.Preview())
	assert.ErrorContains(t, err, "give that route this host too")
	for _, edits := range [][]edit{
		{forbid("/v1/*/admin", "example.com"), api("/v1/customers/*")},
		{forbid("/admin*"), api("*/export.csv")},
		{forbid("/*.php"), api("/static/*", "/static/index.php")},
	} {
		_, err = stacktest.Try(t, program(edits...))
		assert.ErrorContains(t, err, "add the paths that fit both")
	}
	for name, edits := range map[string][]edit{
		"refused for that host too": {forbid("/v1/admin/*"), forbid("/v1/admin/*", "example.com"), api("/v1/*")},
		"served on purpose":         {forbid("/v1/admin/*"), api("/v1/*", "/v1/admin/*")},
		"all else is refused":       {forbid("/*"), api()},
		"shared paths are refused":  {forbid("/*.php"), forbid("/static/*.php", "example.com"), api("/static/*")},
		"shared paths are served":   {forbid("/*.php"), api("/static/*", "/static/*.php")},
		"a narrower path":           {forbid("/v1/*"), api("/v1/public/*")},
	} {
		_, err := stacktest.Try(t, program(edits...))
		assert.NoError(t, err, name)
	}
}

func TestPathsInOneStringAreRefused(t *testing.T) {
	_, err := stacktest.Try(t, program(service("api", ecs.LoadBalancer{Paths: []string{"/v1/*,/v2/*"}})))
	assert.ErrorContains(t, err, "give each as an element of its own")
}

func TestANameThatReturnsUsesItsValidationRecordAgain(t *testing.T) {
	stacktest.Edit(t, program(domain("example.com")), program(plain)).After.Edit(t, program(domain("example.com"))).AssertDeployable(t)
}
