package securitygroup

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// RulesBetween is [Group.RulesWith] for the rules of both the group and a peer,
// which may be a database or service. A peer that has no group gives none.
func (g *Group) RulesBetween(peer Peer) []pulumi.Resource {
	other := accessOf(peer).Group
	if other == g {
		return g.RulesWith(g)
	}
	return append(g.RulesWith(other), other.RulesWith(g)...)
}
