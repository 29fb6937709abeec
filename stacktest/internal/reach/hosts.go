package reach

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A host is something with network interfaces: an instance, a service's tasks, a database, a load balancer.
type host struct {
	resource *state.Resource
	label    string
	places   []*place // at least one
	// doubt says why the places may not be the whole truth.
	doubt string
	// A clientOnly host accepts no connections. A load balancer calls an invoked one through AWS's API.
	clientOnly, invoked bool
	balancer            *balancer
	forwards            []forward
	// fronts holds the hops through services that pass on connections from the internet.
	fronts []*path
}

// A place is an interface that a host has, or may have.
type place struct {
	label    string
	subnet   *subnet
	groups   []*group
	groupIDs []string
	address  netip.Addr // if the program fixes it
	publicIP string     // if that is an Elastic IP address
	client   clientPorts

	publicIPv4, hasIPv6, publicIPv6 bool
	// behindNAT marks the interface of a NAT gateway, which a packet has reached through a route.
	behindNAT bool
}

func (at *place) isPublic(ipv6 bool) bool {
	return !ipv6 && at.publicIPv4 || ipv6 && at.publicIPv6
}

// asPeer returns the interface as others see it. It has no addresses if it lacks the IP version.
func (at *place) asPeer(ipv6 bool) peer {
	switch p := (peer{groups: at.groupIDs}); {
	case ipv6 && !at.hasIPv6:
		return p
	case !ipv6 && at.address.IsValid():
		return peer{addresses: []stretch{{at.address, at.address}}, groups: at.groupIDs}
	}
	return peer{addresses: inFamily(at.subnet.blocks, ipv6), groups: at.groupIDs}
}

// A placement is what a resource says of its interfaces.
type placement struct {
	subnets, groups []string
	// public and ipv6 are nil where the subnet decides.
	public, ipv6 *bool
	// unfiltered is set if having no groups means no filter, and not the VPC's default group.
	unfiltered bool
	// closedIPv6 is set if AWS keeps the internet from its IPv6 address.
	closedIPv6        bool
	address, publicIP string
	client            clientPorts
}

// place adds a placement's interfaces to a host.
func (n *Network) place(h *host, p placement) {
	if len(p.subnets) == 0 {
		p.subnets = []string{""}
	}
	byLabel := func(a, b string) int {
		return cmp.Or(cmp.Compare(n.subnet(a).label, n.subnet(b).label), cmp.Compare(a, b))
	}
	for _, id := range slices.Compact(slices.SortedFunc(slices.Values(p.subnets), byLabel)) {
		s := n.subnet(id)
		at := &place{label: h.label + " in " + s.label, subnet: s, groupIDs: p.groups, publicIP: p.publicIP, client: cmp.Or(p.client, anyClient)}
		at.address, _ = netip.ParseAddr(p.address)
		at.publicIPv4, at.hasIPv6 = *cmp.Or(p.public, &s.givesPublicIP), *cmp.Or(p.ipv6, &s.givesIPv6)
		at.publicIPv6 = at.hasIPv6 && !p.closedIPv6
		if len(p.groups) == 0 && !p.unfiltered {
			at.groupIDs = []string{cmp.Or(cmp.Or(n.vpcs[s.vpc], &vpc{}).ownGroup, anyGroup)}
		}
		for _, id := range at.groupIDs {
			at.groups = append(at.groups, cmp.Or(n.groups[id], &group{label: id, foreign: true}))
		}
		h.places = append(h.places, at)
	}
}

func (n *Network) readHosts() {
	r := hostReader{Network: n, keyed: map[string]map[string]*state.Resource{}, referring: map[string]map[string][]*state.Resource{}}
	for _, kind := range slices.Sorted(maps.Keys(n.byType)) {
		for _, res := range n.byType[kind] {
			h := &host{resource: res}
			placements := r.placements(kind, h)
			if len(placements) == 0 {
				continue
			}
			if h.label = Label(res.URN); res.ID == "" {
				n.ofType(kind)
			}
			n.addHost(h, placements)
		}
	}
	for _, res := range n.resources {
		if res.Type == state.TaskType && res.Outputs[state.TaskNetwork].IsObject() {
			h := &host{resource: res, label: Label(res.URN)}
			n.addHost(h, r.described("ecs.Task", tasks(state.TaskNetwork), h, outputs(res)))
		}
	}
}

func (n *Network) addHost(h *host, placements []placement) {
	for _, p := range placements {
		n.place(h, p)
	}
	n.hosts, n.hostOf[h.resource] = append(n.hosts, h), h
	for _, at := range h.places {
		for _, id := range at.groupIDs {
			if list := n.members[id]; len(list) == 0 || list[len(list)-1] != h {
				n.members[id] = append(list, h)
			}
		}
	}
}

// A hostReader finds the resources that a host refers to, or that refer to it.
type hostReader struct {
	*Network
	keyed     map[string]map[string]*state.Resource
	referring map[string]map[string][]*state.Resource
}

// called returns the inputs of the resource of a type that has the name, ARN or ID, or nil.
func (r hostReader) called(kind, name string) fields {
	if r.keyed[kind] == nil {
		r.keyed[kind] = r.byKey(kind, "name", "arn", "identifier")
	}
	if found := r.keyed[kind][name]; found != nil && name != "" {
		return inputs(found)
	}
	return nil
}

// referringTo returns the inputs of the resources of a type that have the value in an input.
func (r hostReader) referringTo(kind, input, value string) (found []fields) {
	if r.referring[kind] == nil {
		r.referring[kind] = map[string][]*state.Resource{}
		for _, res := range r.ofType(kind) {
			r.referring[kind][inputs(res).text(input)] = append(r.referring[kind][inputs(res).text(input)], res)
		}
	}
	for _, res := range r.referring[kind][value] {
		found = append(found, inputs(res))
	}
	return found
}

// undescribed places a resource of any other type that names security groups. That it has
// interfaces, and that those are public, may or may not be so.
func (r hostReader) undescribed(h *host) []placement {
	p := placement{public: new(true)}
	var walk func(key string, v resource.PropertyValue)
	walk = func(key string, v resource.PropertyValue) {
		switch v = property.Reveal(v); {
		case v.IsArray():
			for _, element := range v.ArrayValue() {
				walk(key, element)
			}
		case v.IsObject():
			for _, inner := range v.ObjectValue().StableKeys() {
				walk(strings.ToLower(string(inner)), v.ObjectValue()[inner])
			}
		case v.IsString() && strings.Contains(key, "securitygroup") && strings.HasPrefix(v.StringValue(), "sg-"):
			p.groups = append(p.groups, v.StringValue())
		case v.IsString() && strings.HasPrefix(v.StringValue(), "subnet-"):
			p.subnets = append(p.subnets, v.StringValue())
		}
	}
	if walk("", resource.NewProperty(h.resource.Inputs)); p.groups == nil {
		return nil
	}
	h.doubt = "stacktest does not know what interfaces a " + h.resource.Type + " has"
	return []placement{p}
}
