package stacktest

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/mock"
	"github.com/driftless-go/driftless/stacktest/internal/plan"
	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/reach"
	"github.com/driftless-go/driftless/stacktest/internal/state"
	"github.com/driftless-go/driftless/traffic"
)

// Internet names every public address outside the stack's VPCs, as an end of a connection.
const Internet = reach.Internet

// AssertReaches fails the test unless from can open a connection to to on all of the ports, and gets
// its answers, whichever subnet and address either has. The failure shows the path and the hop that decides.
//
// An end is [Internet], a CIDR block outside the stack's VPCs, or the logical name of a component, a
// resource with network interfaces, a security group or a subnet. Where a name is ambiguous, put the
// type token and "::" before it. Through a load balancer, the ports are those of its listeners.
//
// Answers go to a port that the client picks, and an ACL must let that whole range through: 32768 to
// 60999 for an ECS task, 32768 to 65535 for an instance or an interface, and 1024 to 65535 for all
// others. ACLs do not apply within a subnet. A subnet with no association has the main table and the
// default ACL. An egress-only gateway serves only connections that start inside. A group can be named
// across a peering within one region. The blocks kept for documentation, such as 203.0.113.0/24, are public.
//
// An unknown name fails the test, and so does a hop that the stack does not declare.
func (s *Stack) AssertReaches(t testing.TB, from, to string, ports traffic.Ports) {
	t.Helper()
	s.assertConnection(t, "to reach", (*reach.Network).Reaches, from, to, ports)
}

// AssertCannotReach fails the test if from can open a connection to to on any of the ports, from any
// address, directly or through a load balancer. It takes the same names as [Stack.AssertReaches].
//
// An ACL stops the answers only if it lets none of the client's ports through.
//
// An unknown name fails the test. So does a hop that the stack does not declare, unless another hop stops the connection.
func (s *Stack) AssertCannotReach(t testing.TB, from, to string, ports traffic.Ports) {
	t.Helper()
	s.assertConnection(t, "not to reach", (*reach.Network).CannotReach, from, to, ports)
}

func (s *Stack) assertConnection(t testing.TB, want string, judge func(*reach.Network, string, string, reach.Set) error, from, to string, ports traffic.Ports) {
	t.Helper()
	set, err := reach.SetOf(ports)
	if err != nil {
		t.Errorf("stacktest: ports: %v", err)
	} else if err := judge(s.network(), from, to, set); err != nil {
		t.Errorf("%s", s.redact(fmt.Sprintf("stacktest: want %s %s %s on %v, but %v", quoteEnd(from), want, quoteEnd(to), ports, err)))
	}
}

func quoteEnd(name string) string {
	if name == Internet {
		return name
	}
	return fmt.Sprintf("%q", name)
}

func (s *Stack) redact(text string) string { return mock.Redactor(s.state.Settings).Replace(text) }

// A Connection is traffic that one end can send another, and get answers to.
type Connection struct {
	// From and To are logical names or [Internet]. From is a CIDR block if a rule admits only that part of the internet.
	From, To string
	// Via is the logical name of the load balancer between them, or empty.
	Via string
	// Ports holds what the client dials.
	Ports traffic.Ports
	// Doubt describes the hop that cannot be judged. It is empty if the connection is certain.
	Doubt string
	// Grant is what a policy or a setting allows anyone, such as "s3:GetObject on /*". It is empty for
	// a connection to a network interface.
	Grant string

	detail reach.Connection
}

// String describes the connection in one line.
func (c Connection) String() string {
	text := fmt.Sprintf("%s -> %s on %v", endLabel(c.detail.From), endLabel(c.detail.To), c.detail.Ports)
	if c.Via != "" {
		text += " through " + endLabel(c.detail.Via)
	}
	if c.Grant != "" {
		text += " for " + c.Grant
	}
	if c.Doubt != "" {
		text += " (perhaps: " + c.Doubt + ")"
	}
	return text
}

func endLabel(end string) string {
	if reach.IsURN(end) {
		return reach.Label(end)
	}
	return end
}

func (s *Stack) newConnections(from []reach.Connection) (list []Connection) {
	name := func(end string) string {
		if reach.IsURN(end) {
			return resource.URN(end).Name()
		}
		return end
	}
	secrets := mock.Redactor(s.state.Settings)
	for _, c := range from {
		if c.Doubt = secrets.Replace(c.Doubt); c.IsExposure() {
			c.From = secrets.Replace(c.From)
		}
		if c.Grant = secrets.Replace(c.Grant); c.SecretGrant {
			c.Grant = property.Masked
		}
		list = append(list, Connection{name(c.From), name(c.To), name(c.Via), c.Ports.Ports(), c.Doubt, c.Grant, c})
	}
	return list
}

// Exposed lists what the internet, or a part of it, can reach or may be able to: directly or through
// a load balancer. It also lists the policies and settings that admit anyone, and the open
// security groups whose members the stack does not show. It fails the test if the stack is a preview
// with unknown IDs.
//
// A policy admits anyone if it allows "*" or has a NotPrincipal, and no condition limits the caller to
// an account, organization, ARN, VPC or a block of /8 or smaller. A group's members are not shown if
// the stack has none, if the group is in a launch template that nothing in the stack uses, or if a rule
// names it by its ID. A block or a grant that comes from a secret is "[secret]".
func (s *Stack) Exposed() []Connection {
	s.t.Helper()
	return s.newConnections(s.must(s.network().Exposed()))
}

// Connections lists what [Stack.Exposed] does, the direct connections between the stack's resources,
// and those from them to the internet.
func (s *Stack) Connections() []Connection {
	s.t.Helper()
	return s.newConnections(s.must(s.network().Connections()))
}

func (s *Stack) must(list []reach.Connection, err error) []reach.Connection {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("stacktest: %v", err)
	}
	return list
}

// Opens lists the [Stack.Connections] that there are after the update and not before it.
// A rename with an alias opens and closes nothing.
func (p *Plan) Opens() []Connection {
	p.After.t.Helper()
	return p.After.newConnections(p.After.must(p.opened((*reach.Network).Connections, false)))
}

// Closes lists the [Stack.Connections] that there are before the update and not after it.
func (p *Plan) Closes() []Connection {
	p.After.t.Helper()
	return p.Before.newConnections(p.After.must(p.opened((*reach.Network).Connections, true)))
}

// deleted returns the resources that the update deletes in the cloud.
func (p *Plan) deleted() (resources []*state.Resource) {
	for _, c := range p.Deletes {
		if old := p.Before.state.Find(c.URN); old != nil && !c.Retained {
			resources = append(resources, old)
		}
	}
	return resources
}

// opened returns the connections of a list that the update adds, or that undoing it would.
func (p *Plan) opened(list func(*reach.Network) ([]reach.Connection, error), undo bool) ([]reach.Connection, error) {
	after, err := list(p.After.network())
	if err != nil {
		return nil, err
	}
	after = append(after, reach.Unblocked(p.deleted())...)
	// What an export holds encrypted is taken as unchanged here too.
	resources := p.Before.current().Resources
	for i, old := range resources {
		resources[i] = plan.Aligned(old, p.After.state.Find(old.URN), func(string) bool { return false })
	}
	before, err := list(reach.Read(resources))
	newURNs, oldURNs := map[string]string{}, map[string]string{}
	for _, r := range p.After.Resources {
		for _, alias := range r.Aliases {
			if p.Before.state.Find(r.URN) == nil && p.Before.state.Find(alias) != nil && oldURNs[r.URN] == "" {
				newURNs[alias], oldURNs[r.URN] = r.URN, alias
			}
		}
	}
	if undo {
		return reach.Added(before, after, oldURNs), err
	}
	return reach.Added(after, before, newURNs), err
}
