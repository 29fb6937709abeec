package network_test

import (
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

// trio is a group, a table and an ACL, each with an entry for an address.
type trio struct {
	site
	allowed, routed, denied traffic.Addresses
	via                     routetable.Target
	undeclared              traffic.Audit
	// then runs once the three exist.
	then func(ids pulumi.StringArray)
}

// trioOf returns the body of a program in which all three use one address, unless edits say otherwise.
func trioOf(address traffic.Addresses, edits ...func(*trio)) func(site) error {
	return func(at site) error {
		c := &trio{site: at, allowed: address, routed: address, denied: address, via: routetable.InternetGateway(at.igw)}
		for _, edit := range edits {
			edit(c)
		}
		subnets := pulumi.StringMap{"a": at.subnet}
		group := must(securitygroup.New(at.ctx, "web", &securitygroup.Args{
			VpcID: at.vpc.ID(), Undeclared: c.undeclared, Ingress: rules{{Ports: traffic.HTTPS, Peer: c.allowed}},
		}))
		table := must(routetable.New(at.ctx, "main", &routetable.Args{
			VpcID: at.vpc.ID(), Undeclared: c.undeclared, Subnets: subnets, Routes: routes{{To: c.routed, Via: c.via}},
		}))
		acl := must(networkacl.New(at.ctx, "edge", &networkacl.Args{
			VpcID: at.vpc.ID(), Undeclared: c.undeclared, Subnets: subnets,
			Ingress: aclRules{{Priority: 1, Action: networkacl.Deny, Ports: traffic.All, Peer: c.denied}, allow(2, traffic.All, "0.0.0.0/0")},
		}))
		at.ctx.Export("group", group.ID)
		at.ctx.Export("table", table.ID)
		at.ctx.Export("acl", acl.ID)
		if c.then != nil {
			c.then(pulumi.StringArray{group.ID, table.ID, acl.ID})
		}
		return nil
	}
}

// keyed returns a block under the key "office", as an output.
func keyed(block string) traffic.Addresses {
	return traffic.CIDRInput("office", pulumi.String(block).ToStringOutput())
}

const narrowBlock, wideBlock = "172.16.0.0/16", "172.16.0.0/12"

// In each edit one call is refused. That must be the update's only write, so that the old entry stays.
func TestContinuingOnErrorDeletesNothingOld(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	narrow, wide := traffic.CIDR(narrowBlock), traffic.CIDR(wideBlock)
	allocated := func(c *trio) traffic.Addresses {
		return traffic.CIDRInput("allocated", pulumi.Sprintf("%s/32", must(ec2.NewEip(c.ctx, "address", nil)).PublicIp))
	}
	s.Up(program(trioOf(narrow)), unchecked)
	for _, edit := range []struct {
		name, refused string
		apply         func(*trio)
	}{
		{"a wider rule", "AuthorizeSecurityGroupIngress", func(c *trio) { c.allowed = wide }},
		{"a wider route", "CreateRoute", func(c *trio) { c.routed = wide }},
		{"a route's new target", "CreateNatGateway", func(c *trio) {
			nat := must(ec2.NewNatGateway(c.ctx, "nat", &ec2.NatGatewayArgs{SubnetId: c.subnet, ConnectivityType: pulumi.String("private")}))
			c.routed, c.via = wide, routetable.NATGateway(nat.ID())
		}},
		{"a rule's new address", "AllocateAddress", func(c *trio) { c.allowed = allocated(c) }},
		{"a deny's new address", "AllocateAddress", func(c *trio) { c.denied = allocated(c) }},
		{"a wider deny", "CreateNetworkAclEntry", func(c *trio) { c.denied = wide }},
	} {
		t.Log(edit.name)
		s.TryUp(program(trioOf(narrow, edit.apply)), harness.FailOn(edit.refused), harness.Flags("--continue-on-error"), harness.NoPreview()).
			WantError(harness.InjectedFailure).WantWrites(edit.refused)
	}
	s.Up(program(trioOf(wide))).WantChanges(harness.Counts{Create: 3, Delete: 3})
}

func TestATargetedUpdateMayLeaveNewEntriesOut(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	s.Up(program(trioOf(traffic.CIDR(narrowBlock))), unchecked)
	more := program(trioOf(traffic.CIDR(narrowBlock, "192.0.2.0/24")))
	s.Up(more, harness.Flags("--target", "**::vpc"), unchecked).WantNothing()
	s.Up(more, harness.Flags("--exclude", "**:Route::**", "--exclude", "**:NetworkAclRule::**"), unchecked).WantWrites("AuthorizeSecurityGroupIngress")
	s.Up(more).WantWrites("CreateRoute", "CreateNetworkAclEntry")
}

// The edit narrows the block, so the failed update lets nothing new through, and any gap is the revert's.
func TestAKeyedChangeThatFailedElsewhereCanBeReverted(t *testing.T) {
	t.Parallel()
	s, program := newSite(t)
	failing := func(c *trio) {
		c.then = func(ids pulumi.StringArray) {
			must(ec2.NewEip(c.ctx, "last", &ec2.EipArgs{Tags: pulumi.StringMap{"after": pulumi.JSONMarshal(ids)}}))
		}
	}
	const otherBlock = "192.0.2.0/24"
	before, after := program(trioOf(keyed(wideBlock))), program(trioOf(keyed(otherBlock), failing))
	s.Up(before, unchecked)
	for _, flags := range [][]string{nil, {"--refresh"}} {
		s.TryUp(after, harness.FailOn("AllocateAddress"), harness.NoPreview()).WantError(harness.InjectedFailure)
		assertNoDuplicateSent(t, s.Up(before, harness.Flags(flags...), reverting))
	}

	// A block that overlaps the old one is routed first, so the old route outlasts the failure.
	s.TryUp(program(trioOf(keyed(narrowBlock), failing)), harness.FailOn("AllocateAddress"), harness.NoPreview()).WantError(harness.InjectedFailure)
	s.TryUp(before, leftover).WantError("first deploy it with the value that that update gave it").WantWrites()
	s.Up(program(trioOf(keyed(narrowBlock))))
	s.Up(before).WantChanges(harness.Counts{Update: 1, Replace: 2})
}

// reverting leaves out NoGap, which would compare with the program before the one that failed.
var reverting = harness.Skip(harness.NoGap)

var leftover = harness.SkipForecast("mocks do not look for what a failed update has yet to delete")
