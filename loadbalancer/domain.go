package loadbalancer

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/acm"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/route53"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/routing"
)

// checkZone makes the records and the certificate wait until the names are known to fit the zone.
// The provider would append the zone's name to one that does not, and wait 75 minutes for ACM.
func (l *LoadBalancer) checkZone(c *config) error {
	id := c.zone
	if id == nil {
		return nil
	}
	l.fitsZone = late.Verify(l.base.Ctx, func() error {
		known, err := late.Await(id)
		if err != nil || !known.Known {
			return err
		}
		zone, err := route53.LookupZone(l.base.Ctx, &route53.LookupZoneArgs{ZoneId: &known.Text}, l.base.Lookup())
		if err != nil {
			return l.base.Errorf("Domain.ZoneID", "reading the hosted zone %s: %v", known, err)
		}
		p := l.base.Problems()
		c.checkNamesFit(p, routing.FoldHost(zone.Name), late.OrZero(zone.PrivateZone))
		return p.Err()
	})
	return nil
}

// addCertificate returns the ARN of a certificate for the names, once ACM has issued it. New names
// replace the certificate, and the old one goes after the listener has the new.
func (l *LoadBalancer) addCertificate(c *config) (_ pulumi.StringInput, err error) {
	l.Certificate, err = component.Make(l.part(certificatePart), acm.NewCertificate, &acm.CertificateArgs{
		DomainName: component.Ptr(l.fitsZone.Guard(pulumi.String(c.names[0]))),
		// With the first name too, as AWS reports them. A list that was left out would keep its old names.
		SubjectAlternativeNames: pulumi.ToStringArray(c.names),
		ValidationMethod:        pulumi.String("DNS"),
		Tags:                    component.Tags(c.tags),
	})
	if err != nil {
		return nil, err
	}
	var validated []string
	var records []pulumi.Resource
	for _, name := range c.names {
		if name = validatedAs(name); !slices.Contains(validated, name) {
			record, err := l.newValidationRecord(c, name)
			if err != nil {
				return nil, err
			}
			validated, records = append(validated, name), append(records, record)
		}
	}
	issued, err := component.Make(l.part("issued"), acm.NewCertificateValidation,
		&acm.CertificateValidationArgs{CertificateArn: l.Certificate.Arn}, pulumi.DependsOn(records))
	if err != nil {
		return nil, err
	}
	return issued.CertificateArn, nil
}

// validatedAs returns the name whose record validates this one: a wildcard shares its parent's.
func validatedAs(name string) string { return strings.TrimPrefix(name, "*.") }

func (l *LoadBalancer) newValidationRecord(c *config, name string) (*route53.Record, error) {
	type option = acm.CertificateDomainValidationOption
	field := func(pick func(option) *string) pulumi.StringOutput {
		return l.Certificate.DomainValidationOptions.ApplyT(func(options []option) string {
			for _, o := range options {
				if validatedAs(late.OrZero(o.DomainName)) == name {
					return late.OrZero(pick(o))
				}
			}
			return "" // Hand-written mocks list none. The provider refuses an empty name.
		}).(pulumi.StringOutput)
	}
	return component.Make(l.part("validation", name), route53.NewRecord, &route53.RecordArgs{
		ZoneId:  c.zone,
		Name:    component.Map(field(func(o option) *string { return o.ResourceRecordName }), func(name string) string { return strings.TrimSuffix(name, ".") }),
		Type:    pulumi.String("CNAME"),
		Ttl:     pulumi.Int(300),
		Records: pulumi.StringArray{field(func(o option) *string { return o.ResourceRecordValue })},
		// ACM asks for the same record for each certificate with this name in the account. So it may
		// exist, and a new certificate, whose record is unknown in preview, does not replace it.
		AllowOverwrite: pulumi.Bool(true),
		// It is never deleted, as ACM could then not renew those others, which may be in any stack.
	}, pulumi.IgnoreChanges([]string{"name"}), pulumi.RetainOnDelete(true))
}

// addAliases points the names at the load balancer, once it has a certificate for them. It
// overwrites no record: that would take a name from whatever has it.
func (l *LoadBalancer) addAliases(c *config) error {
	kinds := []string{"A"}
	if c.ipv6 {
		kinds = append(kinds, "AAAA")
	}
	for _, name := range c.names {
		for _, kind := range kinds {
			_, err := component.Make(l.part(kind, name), route53.NewRecord, &route53.RecordArgs{
				ZoneId: l.fitsZone.Guard(c.zone), Name: pulumi.String(name), Type: pulumi.String(kind),
				Aliases: route53.RecordAliasArray{route53.RecordAliasArgs{Name: l.DNSName, ZoneId: l.ZoneID, EvaluateTargetHealth: pulumi.Bool(false)}},
				// In a new zone the record comes first.
			}, pulumi.DependsOn(l.listeners), pulumi.DeleteBeforeReplace(false))
			if err != nil {
				return err
			}
		}
	}
	return nil
}
