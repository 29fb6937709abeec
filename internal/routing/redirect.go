package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// unmatched stands for the text of a wildcard. No pattern has it, so only a wildcard matches it.
var unmatched = strings.NewReplacer("*", "\x00", "?", "\x00")

// nextRequest returns the request that follows a rule's redirect of another, if that is known to come to the same listener.
func (t *Table) nextRequest(r *rule, request Match) (next Match, comesBack bool) {
	to := r.route.Action.Redirect
	text := func(in pulumi.StringPtrInput) string {
		literal, _ := in.(pulumi.String)
		return string(literal)
	}
	if next = (Match{text(to.Host), text(to.Path)}); next.path == "/#{path}" {
		next.path = request.path
	}
	if next.host == "#{host}" {
		if next.host = request.host; next.host == "" || r.host != "" && Wildcards(r.host) == 0 {
			next.host = r.host
		}
		return next, true
	}
	// Any other name may lead elsewhere, even if a pattern of ours matches it.
	ours := slices.Contains(t.Names, next.host) || slices.ContainsFunc(t.rules, func(other *rule) bool { return other.host == next.host })
	protocol, port := "HTTP", "80"
	if t.HTTPS {
		protocol, port = "HTTPS", "443"
	}
	return next, ours && text(to.Protocol) == protocol && text(to.Port) == port
}

// receiver returns the most specific rule that a request may meet, or nil if there is none or a
// deployed rule from elsewhere comes before it.
func (t *Table) receiver(request Match, listener string) (first *rule) {
	for _, r := range t.rules {
		if (first == nil || r.band.first < first.band.first) && r.overlaps(request) {
			first = r
		}
	}
	if first != nil && slices.ContainsFunc(t.Priorities.deployed, func(other storedRule) bool {
		return other.Listener == listener && !other.isOfATable() && other.Priority < first.priority && other.overlaps(request)
	}) {
		return nil
	}
	return first
}

// cycle follows a rule's redirects, and returns the rules that would pass a request round for ever, or nil.
func (t *Table) cycle(r *rule, listener string) []*rule {
	var requests []Match
	var receivers []*rule
	request := Match{r.host, unmatched.Replace(cmp.Or(r.path, everyPath))}
	for r != nil && r.route.Action.Redirect.StatusCode != nil {
		var comesBack bool
		if request, comesBack = t.nextRequest(r, request); !comesBack {
			return nil
		}
		if i := slices.Index(requests, request); i >= 0 {
			return receivers[i:]
		}
		r = t.receiver(request, listener)
		requests, receivers = append(requests, request), append(receivers, r)
	}
	return nil
}
