package network_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/traffic"
)

func TestAnAddressEditedInTheConsoleCanBeDeclaredBesideTheOldOne(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]struct{ before, both pulumi.RunFunc }{
		"literal":            {keyedPeers(nil, blockA), keyedPeers(nil, blockA, blockB)},
		"keyed":              {keyedPeers(keys{"office": blockA}), keyedPeers(keys{"office": blockA, "vpn": blockB})},
		"keyed, and literal": {keyedPeers(keys{"office": blockA}), keyedPeers(keys{"office": blockA}, blockB)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			rule := s.Up(edit.before, unchecked, harness.NoPreview()).State.OfType("SecurityGroupIngressRule")[0]
			const field = "SecurityGroupRule.1.SecurityGroupRule."
			s.AWS("ec2", "ModifySecurityGroupRules", proxy.Params{
				"GroupId": rule.Inputs["securityGroupId"], "SecurityGroupRule.1.SecurityGroupRuleId": rule.ID,
				field + "IpProtocol": "tcp", field + "FromPort": 443, field + "ToPort": 443, field + "CidrIpv4": blockB,
			})
			s.Refresh()
			if name == "literal" {
				assertNoDuplicateSent(t, s.Up(edit.both))
				return
			}
			// The key would change in place before the other rule could be made.
			s.TryUp(edit.both).WantError("deploy the former program first").WantWrites()
			s.Up(edit.before, unchecked, harness.NoPreview())
			assertNoDuplicateSent(t, s.Up(edit.both))
		})
	}
}

func TestAKeyedPeersOldValueCanGoToAnotherRuleWithoutAGap(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(ingress(rules{{Ports: traffic.HTTPS, Peer: keyed(blockA)}}), unchecked)
	morePorts := rules{{Ports: traffic.HTTPS, Peer: keyed(blockB)}, {Ports: traffic.TCPRange(443, 444), Peer: traffic.CIDR(blockA)}}
	widerBlock := rules{{Ports: traffic.HTTPS, Peer: keyed("10.9.0.0/16")}, morePorts[1], {Ports: traffic.HTTPS, Peer: traffic.CIDR("10.2.0.0/15")}}
	for _, list := range []rules{morePorts, widerBlock} {
		r := s.Up(ingress(list), unchecked).WantChanges(harness.Counts{Create: 1, Update: 1})
		assertOrder(t, r, "AuthorizeSecurityGroupIngress", "ModifySecurityGroupRules")
	}
}
