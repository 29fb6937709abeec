package gates_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/netmodel"
	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

// An oracle asks netmodel about one packet at one filter. netmodel reports what a moment treats
// otherwise than both ends of an update do, so between a filter that passes only that packet and
// one that passes all, the network has a gap exactly if it drops the packet.
type oracle struct {
	netmodel.Network
	id func(name string) string
}

func (oracle) keeps(only, network, all netmodel.Network, subject string) bool {
	gaps := netmodel.Gaps(only, []netmodel.Moment{{Network: network}}, all)
	return !slices.ContainsFunc(gaps, func(gap string) bool { return strings.Contains(gap, subject+" dropped") })
}

// A packet is a netmodel rule for one port, without its direction and its peer.
type packet netmodel.Rule

func (p packet) rule(egress bool, peer string) netmodel.Rule {
	if p.Egress, p.Peer = egress, peer; strings.Contains(peer, ".") {
		p.Peer += "/32"
	}
	return netmodel.Rule(p)
}

// groups tries the packet with the peer's address, and with each of its groups.
func (o oracle) groups(h host, egress bool, p packet, address string, peer *host) bool {
	var rules []netmodel.Rule
	for _, id := range o.Interfaces[o.id(h.name)] {
		rules = append(rules, o.Groups[id].Rules...)
	}
	with := func(rules ...netmodel.Rule) netmodel.Network {
		return netmodel.Network{Groups: map[string]netmodel.Group{"groups": {Rules: rules}}}
	}
	peers := []string{address}
	if peer != nil {
		peers = append(peers, o.Interfaces[o.id(peer.name)]...)
	}
	return slices.ContainsFunc(peers, func(peer string) bool {
		return o.keeps(with(p.rule(egress, peer)), with(rules...), with(append(slices.Clone(rules), p.rule(egress, peer))...), "groups")
	})
}

func (o oracle) acl(subnet string, egress bool, p packet, address string) bool {
	with := func(rules ...netmodel.Rule) netmodel.Network {
		acl := netmodel.ACL{Subnets: []string{o.id(subnet)}}
		for _, rule := range rules {
			acl.Entries = append(acl.Entries, netmodel.Entry{Rule: rule, Allow: true})
		}
		return netmodel.Network{ACLs: map[string]netmodel.ACL{"probe": acl}}
	}
	all := with(netmodel.Rule{Protocol: "-1", Peer: "0.0.0.0/0"}, netmodel.Rule{Egress: true, Protocol: "-1", Peer: "0.0.0.0/0"})
	return o.keeps(with(p.rule(egress, address)), netmodel.Network{ACLs: o.ACLs}, all, "the ACL of "+o.id(subnet))
}

// leaves reports whether a packet leaves a subnet, where its routes to one kind of gateway carry nothing.
func (o oracle) leaves(subnet, address, without string) bool {
	id := o.id(subnet)
	with := func(destination string) netmodel.Network {
		return netmodel.Network{Subnets: map[string]netmodel.Subnet{id: {}}, Tables: map[string]netmodel.Table{
			"probe": {Associated: []string{id}, Routes: map[string]string{destination: "igw-0"}},
		}}
	}
	network := netmodel.Network{Subnets: o.Subnets, NATs: o.NATs, Tables: maps.Clone(o.Tables)}
	for name, table := range network.Tables {
		table.Routes = maps.Clone(table.Routes)
		for destination, target := range table.Routes {
			if strings.HasPrefix(target, without) && slices.Contains(table.Associated, id) {
				table.Routes[destination] = "nat-gone"
			}
		}
		network.Tables[name] = table
	}
	return o.keeps(with(address+"/32"), network, with("0.0.0.0/0"), " of "+id)
}

// answers returns an answer from each range of client ports that the random rules tell apart.
func (p packet) answers(anyClient bool) []packet {
	if p.Protocol == "1" {
		return []packet{{Protocol: "1"}}
	} else if anyClient {
		return []packet{{Protocol: p.Protocol, From: 40000, To: 40000}, {Protocol: p.Protocol, From: 2000, To: 2000}}
	}
	return []packet{{Protocol: p.Protocol, From: 40000, To: 40000}}
}

// between, inbound and outbound return the outcome for each choice of addresses and client ports.
func (o oracle) between(a, b host, p packet) (outcomes []bool) {
	answer := p.answers(false)[0]
	for _, from := range a.addresses {
		for _, to := range b.addresses {
			outcomes = append(outcomes, o.groups(a, true, p, to, &b) && o.groups(b, false, p, from, &a) && (a.subnet == b.subnet ||
				o.acl(a.subnet, true, p, to) && o.acl(b.subnet, false, p, from) && o.acl(b.subnet, true, answer, from) && o.acl(a.subnet, false, answer, to)))
		}
	}
	return outcomes
}

func (o oracle) inbound(from string, h host, p packet) (outcomes []bool) {
	for _, answer := range p.answers(true) {
		outcomes = append(outcomes, h.public && o.groups(h, false, p, from, nil) && o.acl(h.subnet, false, p, from) &&
			o.acl(h.subnet, true, answer, from) && o.leaves(h.subnet, from, "nat-"))
	}
	return outcomes
}

func (o oracle) outbound(h host, to string, p packet) (outcomes []bool) {
	const nat = "subnet0"
	answer := p.answers(false)[0]
	sent := o.groups(h, true, p, to, nil) && o.acl(h.subnet, true, p, to) && o.acl(h.subnet, false, answer, to)
	if !sent || !o.leaves(h.subnet, to, "igw-") {
		return []bool{sent && h.public && o.leaves(h.subnet, to, "nat-")}
	}
	for _, from := range h.addresses {
		for _, toNAT := range p.answers(true) {
			outcomes = append(outcomes, o.acl(nat, false, p, from) && o.acl(nat, true, answer, from) && o.acl(nat, true, p, to) && o.acl(nat, false, toNAT, to))
		}
	}
	return outcomes
}

var probes = map[traffic.Ports]packet{
	traffic.SSH: {Protocol: "6", From: 22, To: 22}, traffic.HTTPS: {Protocol: "6", From: 443, To: 443},
	traffic.UDP(53): {Protocol: "17", From: 53, To: 53}, traffic.ICMP(8, 0): {Protocol: "1", From: 8},
}

// agree compares both assertions with the oracle for every pair of ends, and counts the verdicts.
func agree(t *testing.T, n randomNetwork, o oracle, verdicts map[string]int) {
	stack := stacktest.Run(t, n.program)
	for ports, p := range probes {
		check := func(kind, from, to string, outcomes []bool, mayGoAround bool) {
			reaches := failure.Of(t, func(t testing.TB) { stack.AssertReaches(t, from, to, ports) })
			cannot := failure.Of(t, func(t testing.TB) { stack.AssertCannotReach(t, from, to, ports) })
			always, never := !slices.Contains(outcomes, false), !slices.Contains(outcomes, true)
			// netmodel knows no public addresses, so it cannot tell whether a host reaches another by way of the internet.
			if mayGoAround && strings.Contains(cannot, "to the internet") && never {
				return
			}
			if !mayGoAround || always {
				assert.Equal(t, always, reaches == "", "%s to %s on %v: %v\n%s%s", from, to, ports, outcomes, reaches, cannot)
			}
			assert.Equal(t, never, cannot == "", "%s to %s on %v: %v\n%s%s", from, to, ports, outcomes, reaches, cannot)
			verdicts[fmt.Sprintf("%s always=%t never=%t", kind, always, never)]++
		}
		for _, a := range n.hosts {
			for _, b := range n.hosts {
				if a.name != b.name {
					check("inside", a.name, b.name, o.between(a, b, p), b.public)
				}
			}
			for _, address := range []string{"203.0.113.5", "8.8.8.8"} {
				check("in", address, a.name, o.inbound(address, a, p), false)
				check("out", a.name, address, o.outbound(a, address, p), false)
			}
		}
	}
}

func TestReachabilityAgreesWithNetmodel(t *testing.T) {
	t.Parallel()
	verdicts := map[string]int{}
	for seed := range uint64(200) {
		n := newRandomNetwork(seed)
		agree(t, n, oracle{n.Network, func(name string) string { return name }}, verdicts)
		require.False(t, t.Failed(), "seed %d", seed)
	}
	t.Log(verdicts)
	assert.Len(t, verdicts, 9, "each kind of connection should pass always, sometimes and never")
}
