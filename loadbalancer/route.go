package loadbalancer

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/routing"
)

// Route says what to do with the requests that have one of its hosts and one of its paths. In both,
// * stands for any text and ? for one character. Of the routes that match a request, the one with
// the more specific host gets it, and then the one with the more specific path.
//
// A rule's priority is a hash of its host and path, within a range for its specificity. A range holds
// at least 120 rules for an exact host or for every host, 28 for a host with a wildcard, and a quarter
// of that for path patterns of 32 characters or more. Host patterns of eight labels or more are all
// equally specific.
type Route struct {
	// Hosts lists host names, such as "api.example.com" or "*.example.com". Default: every host.
	Hosts []string
	// Paths lists paths, such as "/api/*". Default: every path.
	Paths []string
	// To is what [Forward], [Redirect], [TemporaryRedirect] or [Respond] returned. Required.
	To Target
}

// Target is what a route does with a request.
type Target struct {
	action func(p *check.Problems, field string) routing.Action
}

// Forward sends requests to a target group made elsewhere. AllowTo must let the load balancer reach
// its targets.
func Forward(targetGroup pulumi.StringInput) Target {
	return Target{func(p *check.Problems, field string) routing.Action {
		return routing.Action{Forward: p.String(field, targetGroup, targetGroupARN)}
	}}
}

// Redirect answers with status 301. The location is a URL such as "https://example.com", or a path
// such as "/docs". The request's path and query are kept unless it has its own.
//
// Redirects that lead back to themselves are refused, unless a narrower route or a deployed rule takes
// a location on the way. One with a host counts only if a route or Domain has that exact name.
func Redirect(location string) Target { return redirect(location, http.StatusMovedPermanently) }

// TemporaryRedirect is [Redirect] with status 302, which browsers do not remember.
func TemporaryRedirect(location string) Target { return redirect(location, http.StatusFound) }

func redirect(location string, status int) Target {
	return Target{func(p *check.Problems, field string) routing.Action {
		args, err := parseLocation(location)
		p.Add(field, err)
		args.StatusCode = pulumi.String("HTTP_" + strconv.Itoa(status))
		return routing.Action{Redirect: args}
	}}
}

func parseLocation(location string) (args lb.ListenerRuleActionRedirectArgs, err error) {
	const maxPart, maxPort = 128, 65535
	bad := fmt.Errorf(`%s is not a place to redirect to; give a URL such as "https://example.com" or a path such as "/docs", with no fragment and at most %d characters in each part`, check.Quote(location), maxPart)
	u, err := url.Parse(strings.TrimSpace(location))
	if err != nil {
		return args, bad
	}
	if u.User != nil {
		return args, errors.New("the location has a user name or password, which AWS cannot redirect to; leave that out")
	}
	// These stand for the parts of the request.
	protocol, host, port := "#{protocol}", "#{host}", "#{port}"
	path, query := cmp.Or(u.EscapedPath(), "/#{path}"), cmp.Or(u.RawQuery, "#{query}")
	if u.Scheme != "" || u.Host != "" || u.Path == "" {
		usual := map[string]string{"http": strconv.Itoa(httpPort), "https": strconv.Itoa(httpsPort)}[u.Scheme]
		number, _ := strconv.Atoi(cmp.Or(u.Port(), usual))
		protocol, host, port = strings.ToUpper(u.Scheme), routing.FoldHost(u.Hostname()), strconv.Itoa(number)
		if usual == "" || number < 1 || number > maxPort || host != strings.TrimPrefix(host, "*") || !domainName.MatchString(host) {
			return args, bad
		}
	}
	if path[0] != '/' || strings.Contains(location, "#") || max(len(host), len(path), len(query)) > maxPart {
		return args, bad
	}
	return lb.ListenerRuleActionRedirectArgs{
		Protocol: pulumi.String(protocol), Host: pulumi.String(host), Port: pulumi.String(port), Path: pulumi.String(path), Query: pulumi.String(query),
	}, nil
}

// Respond answers with a status of 2xx, 4xx or 5xx, and plain text of up to 1024 bytes.
func Respond(status int, body string) Target {
	return Target{func(p *check.Problems, field string) routing.Action {
		const maxBody = 1024
		if class := status / 100; class != 2 && class != 4 && class != 5 {
			p.Addf(field, "%d is not a status that AWS answers with; give 2xx, 4xx or 5xx, or use Redirect", status)
		}
		if len(body) > maxBody {
			p.Addf(field, "the body has %d bytes; shorten it to %d", len(body), maxBody)
		}
		args := lb.ListenerRuleActionFixedResponseArgs{ContentType: pulumi.String(plainText), StatusCode: pulumi.String(strconv.Itoa(status))}
		if body != "" {
			args.MessageBody = pulumi.String(body)
		}
		return routing.Action{Respond: args}
	}}
}

func checkRoutes(p *check.Problems, field string, https bool, given []Route) []routing.Route {
	routes := make([]routing.Route, len(given))
	for i, route := range given {
		at := check.Index(field, i)
		routes[i] = routing.Route{Field: at, Matches: routing.Matches(p, at, route.Hosts, route.Paths)}
		if route.To.action == nil {
			p.Addf(at+".To", "is not set; give loadbalancer.Forward, Redirect, TemporaryRedirect or Respond")
			continue
		}
		routes[i].Action = route.To.action(p, at+".To")
		if https && routes[i].Action.Redirect.Protocol == pulumi.String("HTTP") {
			p.Addf(at+".To", `AWS does not redirect from HTTPS to HTTP; give a location that starts with "https://"`)
		}
	}
	return routes
}

// AddRoutes adds routes to those of Args. After an error it has added none. It is safe to call from
// several goroutines. Rules wait until the program has returned, so a route that is added inside
// ApplyT gets its place in the order, but a wider rule may be made before it.
func (l *LoadBalancer) AddRoutes(routes ...Route) error {
	table := routing.TableOf(l)
	if table == nil {
		return errors.New("AddRoutes: the load balancer is nil or empty; use what loadbalancer.New returned")
	}
	p := l.base.Problems()
	return table.Add(p, checkRoutes(p, "AddRoutes", table.HTTPS, routes)...)
}

// Rule returns the raw rule for one host and one path of a route, a service's too, or nil if there
// is none. "" stands for every host or path.
func (l *LoadBalancer) Rule(host, path string) *lb.ListenerRule {
	table := routing.TableOf(l)
	if table == nil {
		return nil
	}
	return table.Rule(routing.NewMatch(host, path))
}
