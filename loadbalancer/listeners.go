package loadbalancer

import (
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/routing"
	"github.com/driftless-go/driftless/internal/unsent"
)

const (
	httpPort, httpsPort = 80, 443
	plainText           = "text/plain"
	certificatePart     = "certificate"
)

var (
	notFound = lb.ListenerDefaultActionArray{lb.ListenerDefaultActionArgs{
		Type:          pulumi.String("fixed-response"),
		FixedResponse: lb.ListenerDefaultActionFixedResponseArgs{ContentType: pulumi.String(plainText), StatusCode: pulumi.String("404")},
	}}
	toHTTPS = lb.ListenerDefaultActionArray{lb.ListenerDefaultActionArgs{
		Type: pulumi.String("redirect"),
		Redirect: lb.ListenerDefaultActionRedirectArgs{
			Protocol: pulumi.String("HTTPS"), Port: pulumi.String(strconv.Itoa(httpsPort)), StatusCode: pulumi.String("HTTP_301"),
		},
	}}
)

// addListeners names each listener by its port, which is what AWS allows once, and not by its job.
func (l *LoadBalancer) addListeners(c *config) (err error) {
	plain := &lb.ListenerArgs{Port: pulumi.Int(httpPort), Protocol: pulumi.String("HTTP"), DefaultActions: notFound}
	if !c.https {
		l.Listener, err = l.newListener(c, "http", plain)
		return err
	}
	certificate := l.inRegion("CertificateARN", c.certificate)
	if c.makesCertificate() {
		if certificate, err = l.addCertificate(c); err != nil {
			return err
		}
	}
	if len(c.certificates) > 0 && len(l.deployed.balancers) > 0 {
		certificate = late.Verify(l.base.Ctx, func() error { return l.refuseDemotion(c) }).Guard(certificate)
	}
	l.Listener, err = l.newListener(c, "https", &lb.ListenerArgs{
		Port: pulumi.Int(httpsPort), Protocol: pulumi.String("HTTPS"), DefaultActions: notFound,
		CertificateArn: component.Ptr(certificate), SslPolicy: pulumi.String(c.tlsPolicy),
	})
	if err != nil {
		return err
	}
	plain.DefaultActions = toHTTPS
	redirecting, err := l.newListener(c, "http", plain)
	if err != nil || c.takeOver != "" {
		return err
	}
	// This rule repeats the default action. On a change to PlainHTTP that action becomes the 404 before
	// the routes are made, while the rule is deleted after them, so requests are redirected until then.
	_, err = component.Make(l.part("redirect"), lb.NewListenerRule, &lb.ListenerRuleArgs{
		ListenerArn: redirecting.Arn, Priority: pulumi.Int(routing.AfterRoutes), Conditions: routing.Conditions(nil, []string{"/*"}),
		Actions: routing.Action{Redirect: lb.ListenerRuleActionRedirectArgs{
			Protocol: pulumi.String("HTTPS"), Port: pulumi.String(strconv.Itoa(httpsPort)), StatusCode: pulumi.String("HTTP_301"),
		}}.Input(),
		Tags: component.Tags(c.tags),
	})
	return err
}

// inRegion returns a certificate's ARN, or nil, once that is known not to be of another region.
func (l *LoadBalancer) inRegion(field string, certificate pulumi.StringInput) pulumi.StringInput {
	if certificate == nil {
		return nil
	}
	return late.Verify(l.base.Ctx, func() error {
		arn, err := late.Await(certificate)
		_, rest, inACM := strings.Cut(arn.Text, ":acm:")
		if err != nil || !inACM {
			return err
		}
		if _, err := late.Await(l.ARN); err != nil { // The look-up follows the load balancer's region.
			return err
		}
		own, err := component.Lookup(l.base, aws.GetRegion, &aws.GetRegionArgs{})
		if err != nil {
			return l.base.Errorf(field, "cannot read the provider's region: %v", err)
		}
		// Hand-written mocks, and a provider whose settings are unknown in preview, give no name.
		if own.Name != "" && !strings.HasPrefix(rest, own.Name+":") {
			return l.base.Errorf(field, "%s is of another region than the load balancer; give a certificate of %s", arn, own.Name)
		}
		return nil
	}).Guard(certificate)
}

// newListener makes a listener after those that there are, so that a redirect leads somewhere.
func (l *LoadBalancer) newListener(c *config, part string, args *lb.ListenerArgs) (*lb.Listener, error) {
	args.LoadBalancerArn, args.Tags = l.ARN, component.Tags(c.tags)
	child := l.takeListener(l.part(part), int(args.Port.(pulumi.Int)))
	listener, err := component.Make(child, lb.NewListener, args, unsent.Refuse(l.base), pulumi.DependsOn(l.firewall), pulumi.DependsOn(l.listeners))
	l.listeners = append(l.listeners, listener)
	return listener, err
}

func (l *LoadBalancer) addExtraCertificates(c *config) error {
	for _, extra := range c.certificates {
		var keepsKey late.Check
		if len(l.deployed.certificates) > 0 {
			keepsKey = late.Verify(l.base.Ctx, func() error { return l.refuseNewKey(extra) })
		}
		added, err := component.Make(l.part(certificatePart, extra.Key), lb.NewListenerCertificate, &lb.ListenerCertificateArgs{
			ListenerArn: l.Listener.Arn, CertificateArn: keepsKey.Guard(l.inRegion(check.Key("ExtraCertificateARNs", extra.Key), extra.Value)),
		})
		if err != nil {
			return err
		}
		l.listeners = append(l.listeners, added)
	}
	return nil
}
