package randomstack

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

const (
	// keyedBlocks is how many of the first blocks are given as keyed inputs.
	keyedBlocks = 2
	targets     = 3
)

// Each entry lists the spellings of one value. Neighbours overlap, so that order matters in an ACL.
var (
	ports = [][]string{
		{"443", "HTTPS", " tcp/443 ", "6/443"}, {"22", "ssh"}, {"400-500", "TCP/400 - 500"}, {"udp/53", "53/UDP"},
		{"icmp", "protocol/1"}, {"icmp/8/0"}, {"esp", "protocol/50"}, {"all", "-1"},
	}
	blocks = [][]string{
		{"172.16.0.0/12", " 172.16.0.0/12"}, {"2001:db8:1::/48", "2001:DB8:0001::/48"}, {"0.0.0.0/0"},
		{"172.16.1.0/24"}, {"172.16.1.9", "172.16.1.9/32"}, {"::/0", "0:0::0/0"}, {"2001:db8::/32", "2001:0DB8:0:0::/32"},
	}
)

// shuffled returns the keys in an order that depends on r alone.
func shuffled[K comparable, V any](r *rand.Rand, m map[K]V) []K {
	texts := map[string]K{}
	for key := range m {
		texts[fmt.Sprint(key)] = key
	}
	var keys []K
	for _, text := range slices.Sorted(maps.Keys(texts)) {
		keys = append(keys, texts[text])
	}
	r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys
}

// writer turns a Stack into one of the many programs that mean it.
type writer struct {
	Stack
	*rand.Rand
	ctx   *pulumi.Context
	vpc   *ec2.Vpc
	style Style
}

// Program returns a program for the stack.
func (s Stack) Program(style Style) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		vpc, err := ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")})
		if err != nil {
			return err
		}
		var ids [subnets]pulumi.StringInput
		for i := range ids {
			subnet, err := ec2.NewSubnet(ctx, fmt.Sprint("subnet-", i), &ec2.SubnetArgs{VpcId: vpc.ID(), CidrBlock: pulumi.Sprintf("10.0.%d.0/24", i)})
			if err != nil {
				return err
			}
			ids[i] = subnet.ID()
		}
		// Each part draws from a stream of its own, because the parts may run at once.
		part := func(stream uint64) writer {
			return writer{s, rand.New(rand.NewPCG(style.Spelling, stream)), ctx, vpc, style}
		}
		return style.Placement.Run(ctx, vpc.ID(),
			part(0).groups,
			func() error { return part(1).tables(ids) },
			func() error { return part(2).acls(ids) })
	}
}

func (w writer) spell(spellings []string) string { return spellings[w.IntN(len(spellings))] }

func (w writer) ports(i int) traffic.Ports {
	// A spelling that does not parse gives a value that the component refuses.
	parsed, _ := traffic.Parse(w.spell(ports[i]))
	return parsed
}

// label gives each version of a name or key some characters that need escaping.
func label(kind string, i, version int) string {
	return fmt.Sprint(kind, "-", i, strings.Repeat(" v:", min(version, 1)), version)
}

func (w writer) block(i int) traffic.Addresses {
	if i >= keyedBlocks {
		return traffic.CIDR(w.spell(blocks[i]))
	}
	version := w.keys[subnets+i]
	block := traffic.CIDRInput(label("block", i, version), pulumi.String(w.spell(blocks[i])).ToStringOutput())
	if version > 0 {
		block = block.Formerly(label("block", i, version-1))
	}
	return block
}

// component returns the name and the options of a component.
func (w writer) component(i int) (string, []pulumi.ResourceOption) {
	var opts []pulumi.ResourceOption
	if w.style.Protect {
		opts = append(opts, pulumi.Protect(true))
	}
	if w.names[i] > 0 {
		opts = append(opts, naming.Formerly(label("part", i, w.names[i]-1)))
	}
	return label("part", i, w.names[i]), opts
}

func (w writer) subnets(ids [subnets]pulumi.StringInput, ownerOf [subnets]int, owner int) (pulumi.StringMap, map[string]string) {
	attached, former := pulumi.StringMap{}, map[string]string{}
	for i, id := range ids {
		if ownerOf[i] == owner {
			attached[label("subnet", i, w.keys[i])] = id
			if w.keys[i] > 0 {
				former[label("subnet", i, w.keys[i])] = label("subnet", i, w.keys[i]-1)
			}
		}
	}
	return attached, former
}

// twice returns 1 or, now and then, 2.
func (w writer) twice() int { return 1 + w.IntN(5)/4 }

func (w writer) groups() (err error) {
	var made [groups]*securitygroup.Group
	var later []func() error
	for i := range made {
		args := &securitygroup.Args{VpcID: w.vpc.ID()}
		for _, r := range shuffled(w.Rand, w.rules) {
			if r.group != i {
				continue
			}
			for range w.twice() {
				rule := securitygroup.Rule{Ports: w.ports(r.ports), Peer: w.peer(r, made), Description: w.rules[r]}
				switch {
				case rule.Description == "" && r.peer < len(blocks) && w.IntN(3) == 0:
					later = append(later, func() error {
						if r.egress {
							return made[i].AllowTo(rule.Peer, rule.Ports)
						}
						return made[i].AllowFrom(rule.Peer, rule.Ports)
					})
				case r.egress:
					args.Egress = append(args.Egress, rule)
				default:
					args.Ingress = append(args.Ingress, rule)
				}
			}
		}
		name, opts := w.component(i)
		if made[i], err = securitygroup.New(w.ctx, name, args, opts...); err != nil {
			return err
		}
	}
	for _, allow := range later {
		err = errors.Join(err, allow())
	}
	return err
}

// peer is a block, the group itself or an earlier group. A later group stands for a block of its own.
func (w writer) peer(r groupRule, made [groups]*securitygroup.Group) securitygroup.Peer {
	switch other := r.peer - len(blocks); {
	case other < 0:
		return w.block(r.peer)
	case other == r.group:
		return securitygroup.Self
	case other < r.group:
		return made[other]
	default:
		return traffic.CIDR(fmt.Sprintf("192.168.%d.0/24", other))
	}
}

func (w writer) tables(ids [subnets]pulumi.StringInput) error {
	gateway, err := ec2.NewInternetGateway(w.ctx, "gateway", &ec2.InternetGatewayArgs{VpcId: w.vpc.ID()})
	if err != nil {
		return err
	}
	via := []routetable.Target{routetable.InternetGateway(gateway.ID())}
	for i := 1; i < targets; i++ {
		appliance, err := ec2.NewNetworkInterface(w.ctx, fmt.Sprint("appliance-", i), &ec2.NetworkInterfaceArgs{SubnetId: ids[0]})
		if err != nil {
			return err
		}
		via = append(via, routetable.NetworkInterface(appliance.ID()))
	}
	for i := range tables {
		var later []routetable.Route
		args := &routetable.Args{VpcID: w.vpc.ID()}
		for _, r := range shuffled(w.Rand, w.routes) {
			if r.table != i {
				continue
			}
			for repeat := range w.twice() {
				route := routetable.Route{To: w.block(r.to), Via: via[w.routes[r]]}
				if w.addedLater(r.to) || repeat > 0 && w.IntN(2) == 0 {
					later = append(later, route)
				} else {
					args.Routes = append(args.Routes, route)
				}
			}
		}
		args.Subnets, args.FormerKeys = w.subnets(ids, w.tableOf, i)
		name, opts := w.component(groups + i)
		table, err := routetable.New(w.ctx, name, args, opts...)
		if err != nil {
			return err
		}
		if err := table.AddRoutes(later...); err != nil {
			return err
		}
	}
	return nil
}

// addedLater reports whether the route to a block comes from AddRoutes. Only the spelling decides that, and
// not the other routes, because under --target the engine cannot follow a route from Args to AddRoutes.
func (w writer) addedLater(block int) bool { return w.style.Spelling>>block&1 == 1 }

func (w writer) acls(ids [subnets]pulumi.StringInput) error {
	for i := range acls {
		rules := map[bool][]networkacl.Rule{}
		for _, r := range shuffled(w.Rand, w.aclRules) {
			action := networkacl.Allow
			if w.denies[r.level] {
				action = networkacl.Deny
			}
			for n := w.twice(); r.acl == i && n > 0; n-- {
				rules[r.egress] = append(rules[r.egress], networkacl.Rule{Priority: 1 + 33*r.priority, Action: action, Ports: w.ports(r.ports), Peer: w.block(r.peer)})
			}
		}
		args := &networkacl.Args{VpcID: w.vpc.ID(), Ingress: rules[false], Egress: rules[true]}
		args.Subnets, args.FormerKeys = w.subnets(ids, w.aclOf, i)
		name, opts := w.component(groups + tables + i)
		if _, err := networkacl.New(w.ctx, name, args, opts...); err != nil {
			return err
		}
	}
	return nil
}
