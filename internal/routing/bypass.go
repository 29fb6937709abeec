package routing

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// refuses reports whether a rule answers that the client may not have what it asks for.
func (r *rule) refuses() bool {
	status := r.route.Action.Respond.StatusCode
	return status == pulumi.String("401") || status == pulumi.String("403")
}

// bypassedBy returns a rule that refuses a narrow path, but comes after r, which forwards a wider path
// for a more specific host. It returns nil if there is none, or the program says what that host gets for that path.
func (t *Table) bypassedBy(r *rule) *rule {
	if r.route.Action.Forward == nil {
		return nil
	}
	rank, _ := pathShares(r.path)
	for _, other := range t.rules {
		if !other.refuses() || other.band.first <= r.band.first || !r.overlaps(other.Match) {
			continue
		}
		settles := func(third *rule) bool { return third.Match == Match{r.host, other.path} }
		if otherRank, _ := pathShares(other.path); otherRank < rank && !slices.ContainsFunc(t.rules, settles) {
			return other
		}
	}
	return nil
}
