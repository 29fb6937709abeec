package reach

import (
	"cmp"
	"net/netip"
	"slices"
)

// An end is one end of a connection: a host, or addresses outside the stack's VPCs.
type end struct {
	host    *host
	outside peer
	label   string
}

func (h *host) end() end { return end{host: h, label: h.label} }

func (n *Network) theInternet(typical bool) end {
	e := end{outside: peer{addresses: n.internet}, label: Internet}
	if typical {
		e.outside.ignoredFrom = narrowBits
	}
	return e
}

func family(ipv6 bool) string {
	if ipv6 {
		return ", over IPv6"
	}
	return ""
}

// forEach splits a peer as finely as an interface's rules and routes do, and joins the paths of the parts.
func (n *Network) forEach(at *place, d direction, p peer, follow func(peer) *path) *path {
	var by []edges
	for _, g := range at.groups {
		by = append(by, g.rules[d].edges)
	}
	if a := at.subnet.acl; a != nil {
		by = append(by, a.entries[in].edges, a.entries[out].edges)
	}
	if t := at.subnet.table; t != nil {
		by = append(by, t.routes.edges)
	}
	parts := p.split(by)
	paths := make([]*path, len(parts))
	for i, part := range parts {
		paths[i] = follow(part)
	}
	all := each(paths...)
	if len(parts) == 1 || len(n.secret) > 0 { // An address could give a secret block away.
		return all
	}
	// Where the address matters, the explanation says which it took.
	for i, only := range paths {
		explain := only.explain
		only.explain = func(p packet, passing bool) []line {
			if byOpenness(p)(slices.MinFunc(paths, byOpenness(p)), slices.MaxFunc(paths, byOpenness(p))) == 0 {
				return explain(p, passing)
			}
			where := "where the " + [...]string{"client", "server"}[d] + " has an address such as " + parts[i].addresses[0].first.String()
			return append([]line{{heading, where}}, explain(p, passing)...)
		}
	}
	return all
}

// leaving is the client's half of a connection. Within one subnet there is no ACL or route to cross.
func (n *Network) leaving(from *place, to peer, crosses bool, route func(peer) *path) *path {
	return n.forEach(from, out, to, func(p peer) *path {
		if !crosses {
			return chain(throughGroups(from.groups, out, p))
		}
		return chain(throughGroups(from.groups, out, p), throughACL(from.subnet, out, p, ""), route(p), answersThroughACL(from.subnet, in, p, from.client))
	})
}

// arriving is the server's half. routeBack is nil if the answers need no route.
func (n *Network) arriving(to *place, from peer, client clientPorts, crosses bool, routeBack func(peer) *path) *path {
	return n.forEach(to, in, from, func(p peer) *path {
		if !crosses {
			return chain(throughGroups(to.groups, in, p))
		}
		var back *path
		if routeBack != nil {
			back = routeBack(p)
		}
		return chain(throughACL(to.subnet, in, p, ""), throughGroups(to.groups, in, p), answersThroughACL(to.subnet, out, p, client), back)
	})
}

// inside joins two interfaces by their private addresses. seen is the client that the server sees
// in place of from, behind a network load balancer, or nil.
func (n *Network) inside(from, to *place, seen *end) *path {
	var ways []*path
	for _, ipv6 := range []bool{false, true} {
		client, server := from.asPeer(ipv6), to.asPeer(ipv6)
		if len(client.addresses) == 0 || len(server.addresses) == 0 {
			continue
		}
		if a, b := from.subnet.region, to.subnet.region; a != b && a != "" && b != "" {
			client.groups, server.groups = nil, nil // A rule cannot name a group in another region.
		}
		crosses, routeBack := from.subnet != to.subnet, func(p peer) *path { return n.routeBetween(to.subnet, from.subnet, p, "the answers") }
		request := n.leaving(from, server, crosses, func(p peer) *path { return n.routeBetween(from.subnet, to.subnet, p, "it") })
		if original := seen.addresses(ipv6); len(original) > 0 {
			client.addresses, client.ignoredFrom, routeBack = original, seen.outside.ignoredFrom, nil
		}
		way := chain(request, n.arriving(to, client, from.client, crosses, routeBack))
		ways = append(ways, titled(way, "from ", from.label, " to ", to.label, family(ipv6)))
	}
	if ways == nil {
		return stop(from.label, " and ", to.label, " have no IP version in common")
	}
	return either(ways...)
}

// addresses returns those that an end, which may be nil, has in one IP version.
func (e *end) addresses(ipv6 bool) (all []stretch) {
	if e == nil {
		return nil
	} else if e.host == nil {
		return inFamily(e.outside.addresses, ipv6)
	}
	for _, at := range e.host.places {
		all = append(all, at.asPeer(ipv6).addresses...)
	}
	return all
}

// acrossEdge joins an interface and addresses outside the stack's VPCs.
func (n *Network) acrossEdge(at *place, other end, isClient bool) *path {
	var ways []*path
	for _, ipv6 := range []bool{false, true} {
		p := peer{addresses: other.addresses(ipv6), ignoredFrom: other.outside.ignoredFrom}
		if len(p.addresses) == 0 || len(at.asPeer(ipv6).addresses) == 0 {
			continue
		}
		route := func(p peer) *path { return n.routeOutside(at, p, isClient) }
		switch {
		case isClient:
			way := titled(n.leaving(at, p, true, route), "from ", at.label, " to ", other.label, family(ipv6))
			if ways != nil {
				way = onlySometimes(way) // Much of the internet has no IPv6 address.
			}
			ways = append(ways, way)
		case !at.isPublic(ipv6) && len(subtract(p.addresses, public)) == 0:
			ways = append(ways, titled(stop("it has no public address"), "from ", other.label, " to ", at.label, family(ipv6)))
		default:
			ways = append(ways, titled(n.arriving(at, p, anyClient, true, route), "from ", other.label, " to ", at.label, family(ipv6)))
		}
	}
	if ways == nil {
		return stop(at.label, " and ", other.label, " have no IP version in common")
	}
	return either(ways...)
}

func (h *host) eachPlace(follow func(*place) *path) *path {
	paths := make([]*path, len(h.places))
	for i, at := range h.places {
		paths[i] = follow(at)
	}
	if h.doubt != "" {
		return chain(each(paths...), doubt(h.doubt))
	}
	return each(paths...)
}

// direct is a connection with no load balancer between its ends, of which at least one is a host. Two
// hosts use their private addresses.
func (n *Network) direct(from, to end, seen *end) *path {
	switch {
	case to.host == nil:
		return from.host.eachPlace(func(at *place) *path { return n.acrossEdge(at, to, true) })
	case to.host.clientOnly:
		return stop(to.label, " accepts no connections")
	case from.host == nil:
		return chain(to.host.eachPlace(func(at *place) *path { return n.acrossEdge(at, from, false) }), to.host.listening())
	}
	return chain(from.host.eachPlace(func(client *place) *path {
		return to.host.eachPlace(func(server *place) *path { return n.inside(client, server, seen) })
	}), to.host.listening())
}

// dial is a direct connection to a host, or one that leaves for the internet and comes back to its public address.
func (n *Network) dial(from end, to *host) *path {
	straight := n.direct(from, to.end(), nil)
	if from.host == nil || !slices.ContainsFunc(to.places, func(at *place) bool { return at.publicIPv4 }) {
		return straight
	}
	around := from.host.eachPlace(func(at *place) *path {
		return chain(n.acrossEdge(at, n.theInternet(true), true), n.direct(n.publicAddress(at), to.end(), nil))
	})
	if to.balancer == nil {
		return either(straight, around)
	}
	return either(around, onlySometimes(titled(straight, "only for a client that knows a private address of ", to.label, ", whose DNS name gives public ones")))
}

// publicAddress returns the end that the internet sees when an interface is the client.
func (n *Network) publicAddress(at *place) end {
	r, _ := n.routeFrom(at.subnet, peer{addresses: inFamily(n.internet, false), ignoredFrom: narrowBits}, "")
	seen := n.theInternet(true)
	if address, err := netip.ParseAddr(cmp.Or(n.publicIPs[r.target], at.publicIP)); err == nil {
		seen.outside = peer{addresses: []stretch{{address, address}}}
	}
	seen.label = "the public address of " + at.label
	return seen
}

// anyWay is every way in which one end can reach another. through holds the load balancers that lead on from to.
func (n *Network) anyWay(from, to end, through ...*host) *path {
	if to.host == nil {
		return n.direct(from, to, nil)
	}
	ways := []*path{n.dial(from, to.host)}
	for _, f := range to.host.forwards {
		if f.balancer == nil || f.balancer != from.host && !slices.Contains(through, f.balancer) {
			ways = append(ways, n.forwarded(from, f, to.host, through))
		}
	}
	return either(ways...)
}
