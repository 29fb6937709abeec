package securitygroup

import (
	"errors"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/flow"
	"github.com/driftless-go/driftless/traffic"
)

// AllowFrom lets peer reach the group on the ports. It adds ingress rules here and, if the peer is
// a group, database or service, the matching egress rules there. A rule that exists is not added
// again. Wrap the peer in [Described] to give the rules a description. It is safe to call from
// several goroutines.
func (g *Group) AllowFrom(peer Peer, ports ...traffic.Ports) error {
	return g.access().AllowFrom(peer, ports...)
}

// AllowTo lets the group reach peer: it is [Group.AllowFrom] in the other direction. The ports may
// be left out for a database or service, which knows its own.
func (g *Group) AllowTo(peer Peer, ports ...traffic.Ports) error {
	return g.access().AllowTo(peer, ports...)
}

// RulesWith returns the rules, on both sides, between the group and a peer that has a group, such as
// a database or service. Pass them to pulumi.DependsOn for something that needs rules which
// [Group.ID] does not wait for.
func (g *Group) RulesWith(peer Peer) []pulumi.Resource {
	other := accessOf(peer).Group
	if other == g {
		return g.ownRulesWith(g)
	}
	return append(g.ownRulesWith(other), other.ownRulesWith(g)...)
}

func (g *Group) ownRulesWith(other *Group) []pulumi.Resource {
	if g == nil || g.program == nil {
		return nil
	}
	g.program.mu.Lock()
	defer g.program.mu.Unlock()
	return slices.Clone(g.withGroup[other])
}

func (g *Group) access() Access { return Access{Group: g} }

// Access is a group together with the ports that its members listen on. Databases and services
// embed it; a component of your own that does so is a [Peer] and has the same two methods.
type Access struct {
	isPeer
	// Group is the security group of the members.
	Group *Group
	// Ports is what AllowFrom opens when it is given none. Default: ports must be given.
	Ports traffic.Ports
}

func (a Access) access() Access { return a }

// AllowFrom is [Group.AllowFrom], on the members' own ports unless others are given.
func (a Access) AllowFrom(peer Peer, ports ...traffic.Ports) error {
	return a.Group.allow("AllowFrom", ingress, egress, peer, ports, a.Ports)
}

// AllowTo is [Group.AllowTo].
func (a Access) AllowTo(peer Peer, ports ...traffic.Ports) error {
	return a.Group.allow("AllowTo", egress, ingress, peer, ports, accessOf(peer).Ports)
}

// accessOf returns the zero Access for a peer that has no group of its own.
func accessOf(peer Peer) Access {
	if has, ok := peer.(interface{ access() Access }); ok && !check.Missing(peer) {
		return has.access()
	}
	return Access{}
}

func (g *Group) allow(method string, here, there flow.Direction, peer Peer, ports []traffic.Ports, usual traffic.Ports) error {
	if g == nil || g.program == nil {
		return errors.New(method + ": the group is nil or empty; use what its constructor returned")
	}
	p := check.New("security group", g.base.Name)
	var ranges []flow.Range
	if len(ports) == 0 && usual == (traffic.Ports{}) {
		p.Addf(method+" ports", "none are given, and what is to be reached has no port of its own; give ports such as traffic.TCP(443)")
	} else if len(ports) == 0 {
		ranges = checkPorts(p, method+" ports", usual)
	}
	for i, given := range ports {
		ranges = append(ranges, checkPorts(p, check.Index(method+" ports", i), given)...)
	}
	peers := g.peers(p, method+" peer", peer)
	peers.tags = g.tags

	g.program.mu.Lock()
	defer g.program.mu.Unlock()
	ours := g.newBatch(p)
	ours.add(method, here, ranges, peers)
	ours.CheckFormer()
	var theirs *batch
	if other := peers.group; other == g {
		ours.add(method, there, ranges, peers)
	} else if other != nil {
		theirs = other.newBatch(p)
		us := g.asPeerOf(other)
		us.description = peers.description
		theirs.add(method+" (the peer's side)", there, ranges, us)
	}
	if err := p.Err(); err != nil {
		return g.base.Refuse(err)
	}
	if err := ours.register(true); err != nil || theirs == nil {
		return err
	}
	return theirs.register(true)
}
