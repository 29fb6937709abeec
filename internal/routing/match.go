// Package routing holds the listener rules that packages loadbalancer and ecs share: what a rule
// matches, which priority it gets, and the order in which rules are made.
package routing

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
)

// AWS's limits for one rule.
const (
	MaxValues    = 5
	MaxWildcards = 5
	maxPattern   = 128
)

const everyPath = "/*"

var (
	hostShape = regexp.MustCompile(`^[a-z0-9*?.-]+\.[a-z*?][a-z0-9*?-]*$`)
	pathShape = regexp.MustCompile(`^[/*][\w.$/~"'@:+&*?%=,;!()-]*$`)
	stars     = regexp.MustCompile(`\*+`)
)

// Hosts returns the host patterns of a field in lower case, sorted and without repeats.
func Hosts(p *check.Problems, field string, given []string) []string {
	return patterns(p, field, given, `a host name with no scheme or port, such as "api.example.com"`, hostShape, FoldHost)
}

// Paths is [Hosts] for path patterns, in which case matters.
func Paths(p *check.Problems, field string, given []string) []string {
	return patterns(p, field, given, `a path such as "/api/*"`, pathShape, strings.TrimSpace)
}

// FoldHost returns the one spelling of a host name.
func FoldHost(host string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(host)), ".")
}

func patterns(p *check.Problems, field string, given []string, want string, shape *regexp.Regexp, fold func(string) string) []string {
	var list []string
	for i, value := range given {
		switch text := fold(value); {
		case len(text) > maxPattern:
			p.Addf(check.Index(field, i), "%s is not what this takes; give at most %d characters", check.Quote(value), maxPattern)
		case strings.Contains(text, ",/"):
			p.Addf(check.Index(field, i), "%s is a list in one string; give each as an element of its own", check.Quote(value))
		case !shape.MatchString(text):
			p.Addf(check.Index(field, i), "%s is not what this takes; give %s", check.Quote(value), want)
		default:
			list = append(list, text)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Wildcards counts the wildcards in patterns.
func Wildcards(patterns ...string) int {
	joined := strings.Join(patterns, "")
	return strings.Count(joined, "*") + strings.Count(joined, "?")
}

// Conditions returns the conditions of a rule for requests with one of the hosts and one of the paths.
func Conditions(hosts, paths []string) lb.ListenerRuleConditionArray {
	var conditions lb.ListenerRuleConditionArray
	if len(hosts) > 0 {
		conditions = append(conditions, lb.ListenerRuleConditionArgs{HostHeader: lb.ListenerRuleConditionHostHeaderArgs{Values: pulumi.ToStringArray(hosts)}})
	}
	if len(paths) > 0 {
		conditions = append(conditions, lb.ListenerRuleConditionArgs{PathPattern: lb.ListenerRuleConditionPathPatternArgs{Values: pulumi.ToStringArray(paths)}})
	}
	return conditions
}

// Match is the requests that one rule gets. An empty host or path stands for every one.
type Match struct{ host, path string }

// NewMatch returns the match for a host and a path, either of which may be empty, in canonical form.
func NewMatch(host, path string) Match {
	path = stars.ReplaceAllString(strings.TrimSpace(path), "*")
	// Every path starts with a slash, so *.png and /*.png are the same.
	if rest, ok := strings.CutPrefix(path, "*"); ok && strings.IndexAny(rest, "/?") != 0 && len(path) < maxPattern {
		path = "/" + path
	}
	if path == everyPath {
		path = ""
	}
	return Match{stars.ReplaceAllString(FoldHost(host), "*"), path}
}

// Matches checks the fields Hosts and Paths of a route, and returns a match for each host with
// each path. They are separate rules, because each has its own place in the order.
func Matches(p *check.Problems, field string, givenHosts, givenPaths []string) []Match {
	hosts, paths := Hosts(p, field+".Hosts", givenHosts), Paths(p, field+".Paths", givenPaths)
	if len(givenHosts) == 0 {
		hosts = []string{""}
	}
	if len(givenPaths) == 0 {
		paths = []string{""}
	}
	var matches []Match
	for _, host := range hosts {
		for _, path := range paths {
			m := NewMatch(host, path)
			if n := Wildcards(m.host, m.path); n > MaxWildcards {
				p.Addf(field, "%s has %d wildcards, and a rule takes %d; use fewer", m, n, MaxWildcards)
			}
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, Match.compare)
	return slices.Compact(matches)
}

func (m Match) compare(other Match) int {
	return cmp.Or(strings.Compare(m.host, other.host), strings.Compare(m.path, other.path))
}

// String describes the match in an error.
func (m Match) String() string {
	if m.host == "" {
		return fmt.Sprintf("%q on every host", cmp.Or(m.path, everyPath))
	}
	return fmt.Sprintf("%q on %q", cmp.Or(m.path, everyPath), m.host)
}

// parts ends the logical name of the match's rule. It is stored format.
func (m Match) parts() []string {
	return []string{"route", cmp.Or(m.host, "any"), cmp.Or(m.path, "any")}
}

// key is what the priority of the match's rule is a hash of. It is stored format.
func (m Match) key() string { return m.host + " " + m.path }

func (m Match) conditions() lb.ListenerRuleConditionArray {
	if m == (Match{}) {
		m.path = everyPath // A rule needs a condition.
	}
	return Conditions(strings.Fields(m.host), strings.Fields(m.path))
}

// overlaps reports whether some request has both matches.
func (m Match) overlaps(other Match) bool {
	return intersect(m.host, other.host) && intersect(m.path, other.path)
}

// intersect reports whether some text fits both patterns, in which * is any text and ? any character.
func intersect(a, b string) bool {
	if a == "" || b == "" || a == b {
		return true
	}
	// Most pairs differ before either has a wildcard.
	for i := 0; i < min(len(a), len(b)) && a[i] != '*' && b[i] != '*'; i++ {
		if a[i] != b[i] && a[i] != '?' && b[i] != '?' {
			return false
		}
	}
	// row[j] says whether a[i:] and b[j:] intersect, and below[j] the same of a[i+1:].
	row, below := make([]bool, len(b)+1), make([]bool, len(b)+1)
	for i := len(a); i >= 0; i-- {
		row, below = below, row
		for j := len(b); j >= 0; j-- {
			inA, inB := i < len(a), j < len(b)
			switch {
			case inA && a[i] == '*' || inB && b[j] == '*':
				row[j] = inA && below[j] || inB && row[j+1]
			case inA && inB:
				row[j] = (a[i] == b[j] || a[i] == '?' || b[j] == '?') && below[j+1]
			default:
				row[j] = !inA && !inB
			}
		}
	}
	return row[0]
}
