package loadbalancer

import (
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/securitygroup"
)

// Args describes a load balancer. It needs a Domain, a CertificateARN or PlainHTTP.
type Args struct {
	// VpcID is the VPC of the subnets. Required. It cannot change.
	VpcID pulumi.StringInput
	// SubnetIDs lists one subnet in each of at least two zones. Required.
	SubnetIDs pulumi.StringArrayInput
	// Public gives the load balancer public addresses, and needs public subnets. It cannot change.
	// Default: internal.
	Public bool
	// IPv6 gives it IPv6 addresses too, and needs subnets that have them. Default: IPv4 only.
	IPv6 bool
	// Clients is who may connect, such as traffic.Anywhere. AllowFrom adds more. Default: nobody.
	Clients securitygroup.Peer
	// ExtraSecurityGroupIDs lists up to four groups that it is in besides its own. Default: none.
	ExtraSecurityGroupIDs pulumi.StringArrayInput

	// Domain points names at the load balancer and, unless CertificateARN or PlainHTTP is set, makes
	// a certificate for them. Default: no names.
	Domain *Domain
	// CertificateARN is an issued certificate of IAM, or of ACM in the same region. Default: the one made for Domain.
	CertificateARN pulumi.StringInput
	// ExtraCertificateARNs holds certificates for more names. A key stands for its certificate in
	// resource names, and cannot change. Default: none.
	ExtraCertificateARNs pulumi.StringMap
	// TLSPolicy is the name of one of AWS's security policies. Default: [DefaultTLSPolicy].
	TLSPolicy string
	// PlainHTTP serves requests on port 80, unencrypted. Default: port 443 serves them, and port 80
	// redirects to it.
	PlainHTTP bool

	// Routes lists redirects, fixed responses and target groups. A service adds its own route, and
	// AddRoutes adds more. Default: none, so every request gets a 404.
	Routes []Route

	// IdleTimeout is how long a connection may be silent, up to 4000 seconds. Default: 1 minute.
	IdleTimeout time.Duration
	// AccessLogs says where to write a line for each request. Default: nowhere.
	AccessLogs *AccessLogs
	// WebACLARN is a regional web ACL of AWS WAF. It can be added and removed, but not swapped for
	// another in one update. Default: none.
	WebACLARN pulumi.StringInput
	// Tags go on all that takes tags. The load balancer also gets a Name tag, unless these have one.
	// Default: none.
	Tags pulumi.StringMap
	// TakeOver is the ARN of a live Application Load Balancer to bring under this component with its
	// listeners, whether resources of this stack or a person made it. It keeps its DNS name. Remove it
	// once deployed. Default: make a new load balancer.
	//
	// The listeners keep their default actions while it is set, and then get the 404 and the redirect.
	// A listener cannot be taken over if it asks for client certificates, if its default action
	// authenticates or splits requests, or if it serves requests on port 80 beside HTTPS. A rule that
	// was made by hand must not have a route's priority, nor 45,999 on port 80.
	TakeOver string
}

// Domain is the names of a load balancer in a hosted zone of Route 53.
//
// The record that validates a name stays in the zone when the name is removed, because every
// certificate of the account for that name or its wildcard renews through it. A zone that is to be
// deleted with its stack therefore needs ForceDestroy.
type Domain struct {
	// ZoneID is the hosted zone's ID. ACM can validate a certificate only in a public zone. Required.
	ZoneID pulumi.StringInput
	// Names lists full names in the zone, such as "example.com" or "*.example.com". Required.
	Names []string
}

// AccessLogs is a place in S3.
type AccessLogs struct {
	// Bucket is the name of a bucket in the same region, whose policy lets Elastic Load Balancing
	// write. Take it from the policy's Bucket output, so that the policy comes first. Required.
	Bucket pulumi.StringInput
	// Prefix starts the key of each object. Default: none.
	Prefix string
}

// DefaultTLSPolicy accepts TLS 1.3, and TLS 1.2 with ciphers that have forward secrecy and
// authenticated encryption.
const DefaultTLSPolicy = "ELBSecurityPolicy-TLS13-1-2-Res-2021-06"
