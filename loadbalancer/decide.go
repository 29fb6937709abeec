package loadbalancer

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

const makeAnother = "add a second load balancer under another name, move the clients to it, and then remove this one"

// refuseEdits returns an error if the arguments differ from a deployed load balancer in what cannot change.
func (l *LoadBalancer) refuseEdits(c *config, was storedBalancer) error {
	if !was.Exists() {
		return nil
	}
	p := l.base.Problems()
	if c.public == was.Internal {
		p.Addf("Public", "changing it to %t would replace the load balancer, and so its name %s; %s", c.public, was.DNSName, makeAnother)
	}
	if moves, err := differs(c.vpc, l.deployed.vpcOf(was)); err != nil {
		return err
	} else if moves {
		p.Addf("VpcID", "the load balancer cannot leave its VPC without losing its name %s; %s", was.DNSName, makeAnother)
	}
	if swaps, err := differs(c.webACL, l.deployed.webACLOf(was)); err != nil {
		return err
	} else if swaps {
		p.Addf("WebACLARN", "the provider cannot swap one web ACL for another without a time when there is none; edit the rules of the present ACL, or remove WebACLARN in one update and set it in the next")
	}
	return p.Err()
}

// differs reports whether an input takes the place of a deployed value. One that is unknown in
// preview belongs to something new.
func differs(in pulumi.StringInput, deployed string) (bool, error) {
	if in == nil || deployed == "" {
		return false, nil
	}
	value, err := late.Await(in)
	return value.Text != deployed, err
}

// refuseReplacement stops the preview of a replacement that no argument asks for, which shows as an unknown ID.
func (l *LoadBalancer) refuseReplacement(found late.Value[storedBalancer]) error {
	was, err := found.Wait()
	if err != nil || !was.Exists() {
		return err
	}
	id, err := late.Await(l.LoadBalancer.ID())
	if err != nil || id.Known {
		return err
	}
	return l.base.Errorf("options", "a new provider, a transform or --replace would replace the load balancer, and so its name %s; undo that, or %s. If it is gone from AWS, run pulumi refresh", was.DNSName, makeAnother)
}

// checkNamesFit compares the names with their hosted zone. Mocks may give that no name.
func (c *config) checkNamesFit(p *check.Problems, zone string, private bool) {
	for _, name := range c.names {
		if zone != "" && !strings.HasSuffix("."+name, "."+zone) {
			p.Addf("Domain.Names", "%s is not in the hosted zone %s; give a name that ends in the zone's", check.Quote(name), check.Quote(zone))
		}
	}
	if private && c.makesCertificate() {
		p.Addf("Domain.ZoneID", "the zone is private, so ACM cannot validate a certificate in it; give a public zone, or a CertificateARN")
	}
}

// refuseNewKey stops a certificate from moving to another key. Adding it again would do nothing, and
// deleting its old resource would then take it off the listener.
func (l *LoadBalancer) refuseNewKey(extra check.Keyed) error {
	listener, err := late.Await(l.Listener.Arn)
	if err != nil {
		return err
	}
	arn, err := late.Await(extra.Value)
	holder := state.Find(l.deployed.certificates, func(c storedCertificate) bool {
		return c.Listener == listener.Text && c.Certificate == arn.Text && !strings.HasSuffix(c.URN.Name(), logical.Name("", certificatePart, extra.Key))
	})
	if err != nil || !holder.Exists() {
		return err
	}
	return l.base.Errorf(check.Key("ExtraCertificateARNs", extra.Key), "this certificate is deployed as %s, and deleting that would take it off the listener; keep the key that it has", check.Quote(holder.URN.Name()))
}

// refuseDemotion stops the default certificate from becoming an extra one. The listener changes
// first, and would be without it until it was added again.
func (l *LoadBalancer) refuseDemotion(c *config) error {
	var w late.Waiter
	balancer := late.Get[string](&w, l.ARN)
	was := state.Find(l.deployed.parts, func(r storedPart) bool { return r.Balancer == balancer && r.Certificate != "" && state.Ours(r.URN) })
	if balancer == "" || !was.Exists() {
		return w.Err
	}
	for _, extra := range c.certificates {
		if late.Get[string](&w, extra.Value.ToStringOutput()) == was.Certificate &&
			!slices.ContainsFunc(l.deployed.certificates, func(r storedCertificate) bool { return r.Listener == was.ARN && r.Certificate == was.Certificate }) {
			return l.base.Errorf(check.Key("ExtraCertificateARNs", extra.Key), "this is the listener's default certificate, and would be off it for a time; "+
				"add another certificate for the same names here, and change the default in a later update")
		}
	}
	return w.Err
}
