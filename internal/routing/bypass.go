package routing

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// refuses reports whether a rule answers that the client may not have what it asks for.
func (r *rule) refuses() bool {
	status := r.route.Action.Respond.StatusCode
	return status == pulumi.String("401") || status == pulumi.String("403")
}

// checkBypass returns an error if r forwards requests that a later rule refuses. That is meant if r's
// path is a part of the refused one, or if a third rule says what the requests that they share get.
func (t *Table) checkBypass(r *rule) error {
	if r.route.Action.Forward == nil {
		return nil
	}
	rank, _ := pathShares(r.path)
	for _, other := range t.rules {
		if !other.refuses() || other.band.first <= r.band.first || !r.overlaps(other.Match) || within(r.path, other.path) {
			continue
		}
		remedy, settles := "give that route this host too, or add its path to this route if that is meant", func(path string) bool { return path == other.path }
		if otherRank, _ := pathShares(other.path); otherRank >= rank {
			remedy, settles = "add the paths that fit both to that route, or to this one if that is meant", func(path string) bool {
				// Two patterns that have a * share no end of paths, so an exact one says too little.
				return within(path, r.path) && within(path, other.path) && (hasStar(path) || !hasStar(r.path) || !hasStar(other.path))
			}
		}
		if !slices.ContainsFunc(t.rules, func(third *rule) bool { return third.host == r.host && settles(third.path) }) {
			return t.Base.Errorf(r.route.Field, "%s is more specific, and would serve requests that %s refuses; %s", r.Match, other.Match, remedy)
		}
	}
	return nil
}

func hasStar(path string) bool { return path == "" || strings.Contains(path, "*") }

// within reports whether the pattern inner is one way to fill in the wildcards of outer.
func within(inner, outer string) bool {
	// Only a wildcard of outer can stand for these.
	return outer == "" || inner != "" && intersect(strings.NewReplacer("*", "\x00", "?", "\x00").Replace(inner), outer)
}
