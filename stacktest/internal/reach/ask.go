package reach

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftless-go/driftless/internal/flow"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// Internet is the name of all public addresses outside the stack's VPCs.
const Internet = "the internet"

// Reaches returns nil if every packet of the set gets from every address of one end to every address
// of the other, and its answers get back. Otherwise the error shows one that does not.
func (n *Network) Reaches(from, to string, ports Set) error {
	way, err := n.between(from, to, true)
	if err != nil {
		return err
	}
	for _, failing := range []struct {
		packets Set
		verdict string
	}{
		{ports.without(way.perhaps), "is stopped"},
		{ports.without(way.sometimes), "cannot be judged"},
		{ports.without(way.always), "does not always get through"},
	} {
		if len(failing.packets) > 0 {
			return report(way, failing.packets, failing.verdict, false)
		}
	}
	return nil
}

// CannotReach returns nil if no packet of the set opens a connection from any address of one end to
// any of the other. Otherwise the error shows one that does, or may.
func (n *Network) CannotReach(from, to string, ports Set) error {
	way, err := n.between(from, to, false)
	if err != nil {
		return err
	}
	if open := ports.and(way.sometimes); len(open) > 0 {
		return report(way, open, "gets through", true)
	} else if open = ports.and(way.perhaps); len(open) > 0 {
		return report(way, open, "cannot be judged", true)
	}
	return nil
}

func report(way *path, packets Set, verdict string, passing bool) error {
	text := packets.String() + " " + verdict + ":"
	for _, l := range slices.Compact(way.explain(packets.example(), passing)) {
		if l.mark == heading {
			text += "\n    " + l.text
		} else {
			text += fmt.Sprintf("\n      %-4s  %s", l.mark, l.text)
		}
	}
	return errors.New(text)
}

func (n *Network) between(from, to string, typical bool) (*path, error) {
	if n.err != nil {
		return nil, n.err
	}
	clients, errFrom := n.resolve(from, typical)
	servers, errTo := n.resolve(to, typical)
	if err := errors.Join(errFrom, errTo); err != nil {
		return nil, err
	}
	var ways []*path
	for _, client := range clients {
		for _, server := range servers {
			if client.host == nil && server.host == nil {
				return nil, errors.New("neither end is in the stack")
			}
			ways = append(ways, n.orThroughFronts(n.anyWay(client, server), client, server))
		}
	}
	return each(ways...), nil
}

// resolve returns the ends that a name stands for. Hosts and the components that hold some come
// first, then security groups and their components, then subnets: programs often give all three one name.
func (n *Network) resolve(name string, typical bool) ([]end, error) {
	if name == Internet {
		return []end{n.theInternet(typical)}, nil
	}
	candidates := n.names[name]
	if len(candidates) == 0 && strings.Contains(name, "::") {
		candidates = slices.DeleteFunc(slices.Clone(n.resources), func(r *state.Resource) bool { return !state.HasName(r.URN, name) })
	}
	for _, hostsOf := range []func(*state.Resource) []*host{n.asHost, n.asGroup, n.asSubnet} {
		var meant []*state.Resource
		var hosts []*host
		for _, wantCustom := range []bool{true, false} {
			for _, r := range candidates {
				// A component means the same as its child of the same name.
				if found := n.within(r, hostsOf); r.Custom == wantCustom && found != nil && (r.Custom || !n.holdsAny(r, meant)) {
					meant, hosts = append(meant, r), found
				}
			}
		}
		if len(meant) > 1 {
			var urns []string
			for _, r := range meant {
				urns = append(urns, r.URN)
			}
			return nil, state.Ambiguous(name, urns)
		} else if meant != nil {
			ends := make([]end, len(hosts))
			for i, h := range hosts {
				ends[i] = h.end()
			}
			return ends, nil
		}
	}
	return n.resolveBlock(name, candidates)
}

func (n *Network) resolveBlock(name string, candidates []*state.Resource) ([]end, error) {
	block, err := flow.ParseCIDR(name)
	if err == nil && block.Bits() == 0 {
		return []end{{outside: peer{addresses: inFamily(n.internet, block.Addr().Is6())}, label: name}}, nil
	} else if err == nil {
		for _, v := range n.vpcs {
			if slices.ContainsFunc(v.blocks, block.Overlaps) {
				return nil, fmt.Errorf("%s overlaps a VPC of the stack; name what is in it, or its subnet", name)
			}
		}
		return []end{{outside: peer{addresses: []stretch{stretchOf(block)}}, label: name}}, nil
	}
	known := map[string]bool{}
	for _, h := range n.hosts {
		known[strconv.Quote(h.resource.Name)] = true
	}
	problem := fmt.Sprintf("nothing in the stack is named %q", name)
	if len(candidates) > 0 {
		problem = Label(candidates[0].URN) + " has no network interface that the stack manages"
	}
	return nil, fmt.Errorf("%s; name a security group, a subnet, a CIDR block, stacktest.Internet, or one of these: %s", problem, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}

// within returns the hosts of a resource, or of all that a component holds. A component that holds a VPC has none.
func (n *Network) within(r *state.Resource, hostsOf func(*state.Resource) []*host) (hosts []*host) {
	if hosts = hostsOf(r); r.Custom {
		return hosts
	}
	for _, inner := range n.descendants(r) {
		if shortType(inner) == "ec2.Vpc" {
			return nil
		}
		hosts = append(hosts, hostsOf(inner)...)
	}
	return hosts
}

func (n *Network) descendants(r *state.Resource) (all []*state.Resource) {
	for _, child := range n.children[r.URN] {
		all = append(append(all, child), n.descendants(child)...)
	}
	return all
}

func (n *Network) holdsAny(component *state.Resource, resources []*state.Resource) bool {
	return slices.ContainsFunc(n.descendants(component), func(r *state.Resource) bool { return slices.Contains(resources, r) })
}

func (n *Network) asHost(r *state.Resource) []*host {
	if h := n.hostOf[r]; h != nil {
		return []*host{h}
	}
	return nil
}

// asGroup returns a group's members. If the stack has none, one may be in any subnet of the VPC, public or not.
func (n *Network) asGroup(r *state.Resource) []*host {
	g := n.groups[r.ID]
	if g == nil || !strings.HasSuffix(r.Type, "SecurityGroup") {
		return nil
	} else if members := n.members[r.ID]; members != nil {
		return members
	}
	h, p := &host{resource: r, label: "a member of " + g.label}, placement{groups: []string{r.ID}, client: linuxClient}
	for id, s := range n.subnets {
		if s.vpc == g.vpc {
			p.subnets = append(p.subnets, id)
		}
	}
	for _, public := range []bool{true, false} {
		p.public = &public
		n.place(h, p)
	}
	return []*host{h}
}

// asSubnet returns an interface in the subnet that no group filters.
func (n *Network) asSubnet(r *state.Resource) []*host {
	if shortType(r) != "ec2.Subnet" || !r.IsManaged() {
		return nil
	}
	h := &host{resource: r, label: "an interface"}
	n.place(h, placement{subnets: []string{r.ID}, unfiltered: true})
	return []*host{h}
}
