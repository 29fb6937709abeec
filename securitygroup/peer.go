package securitygroup

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/flow"
	"github.com/driftless-go/driftless/traffic"
)

// Peer is the other end of a rule: [traffic.Addresses], [Self], a [*Group], a [Reference], or
// anything that embeds [Access], as databases and services do. [Described] adds a description to any of them.
type Peer interface{ flow.Peer }

type isPeer = flow.IsPeer

// Self is the group that holds the rule: it lets the group's members reach each other.
var Self Peer = self{}

type self struct{ isPeer }

// Reference is a security group that is known only by its ID. Rules can point at it, and nothing
// is ever added to it; [NewExisting] does that.
type Reference struct {
	isPeer
	group   flow.Addresses
	account *string
}

// GroupID refers to a group in this account. The key stands for it in resource names, so choose
// one that will not change.
func GroupID(key string, id pulumi.StringInput) Reference {
	return Reference{group: flow.Keyed(flow.Group, key, id)}
}

// GroupInAccount is [GroupID] for a group that belongs to another AWS account, in a peered or shared VPC.
func GroupInAccount(key, account string, id pulumi.StringInput) Reference {
	return Reference{group: flow.Keyed(flow.Group, key, id), account: &account}
}

// Formerly says which key the reference had before, or the name of the [Group] that it replaces.
// The rules that use it are then kept.
func (r Reference) Formerly(key string) Reference {
	r.group = r.group.Formerly(key)
	return r
}

// Described is peer with a description for the rules that it is used in. AllowFrom and AllowTo put
// the text on the rules of both groups. It is edited in place.
func Described(peer Peer, description string) Peer {
	return described{inner: peer, text: description}
}

type described struct {
	isPeer
	inner Peer
	text  string
}

func (d described) access() Access { return accessOf(d.inner) }

var accountShape = regexp.MustCompile(`^\d{12}$`)

// peers is a checked Peer: its addresses, and what their rules share.
type peers struct {
	addresses []flow.Address
	ruleDetails
}

// peers checks a Peer of a rule on g and splits it. After a problem it has no addresses.
func (g *Group) peers(p *check.Problems, field string, given Peer) peers {
	if check.Missing(given) {
		p.Addf(field, "is not set; give traffic.CIDR(…), securitygroup.Self, or another group, database or service")
		return peers{}
	}
	switch given := given.(type) {
	case traffic.Addresses:
		return peers{addresses: flow.Addresses(given).Check(p, field, flow.Kind.Format)}
	case Reference:
		return given.peers(p, field)
	case described:
		peers := g.peers(p, field, given.inner)
		peers.description = cmp.Or(p.Optional(field+" description", given.text, descriptionFormat), peers.description)
		return peers
	case self:
		return g.asPeerOf(g)
	case interface{ access() Access }:
		if other := given.access().Group; other != nil && other.program == g.program {
			return other.asPeerOf(g)
		}
		p.Addf(field, "is not a group of this program; use what securitygroup.New returned, or securitygroup.GroupID")
	default:
		p.Addf(field, "a %T cannot be a peer; pass addresses and references by value", given)
	}
	return peers{}
}

func (g *Group) asPeerOf(holder *Group) peers {
	name := flow.Name{Kind: flow.Group, Key: g.base.Outer().Name, Role: g.base.Inside.Role}
	if g == holder {
		name = flow.Name{Kind: flow.Self}
	}
	return peers{[]flow.Address{{Name: name}}, ruleDetails{group: g, tags: holder.tags}}
}

func (r Reference) peers(p *check.Problems, field string) peers {
	account := ""
	if r.account != nil {
		// The console shows accounts as 1234-5678-9012.
		account = strings.NewReplacer("-", "", " ", "").Replace(strings.TrimSpace(*r.account))
		if !accountShape.MatchString(account) {
			p.Addf(field, "%s is not an AWS account; give its 12 digits", check.Quote(*r.account))
		}
	}
	return peers{r.group.Check(p, field, func(flow.Kind) check.Format { return check.GroupID }), ruleDetails{account: account}}
}

// peerValue returns the block, prefix list ID or group ID of a rule.
func peerValue(r *rule) pulumi.StringInput {
	if r.Extra.group != nil {
		return r.Extra.group.bareID
	}
	return r.Input
}

// isKeyed reports whether the rule's peer could have the same value as one with another name.
func isKeyed(r *rule) bool {
	if r.Extra.group != nil {
		return r.Kind != flow.Self && r.Extra.group.SecurityGroup == nil
	}
	return r.Key != ""
}

// precedes reports whether the rule's peer cannot depend on the ID of g.
func precedes(r *rule, g *Group) bool {
	_, literal := check.Literal(peerValue(r))
	return literal || r.Extra.group != nil && r.Extra.group.serial <= g.serial
}
