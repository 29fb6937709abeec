package loadbalancer

import (
	"cmp"
	"slices"

	"github.com/driftless-go/driftless/internal/state"
)

// deployed is the load balancers, and what belongs to them, in the stack's state.
type deployed struct {
	balancers    []storedBalancer
	groups       []storedGroup
	associations []storedAssociation
	certificates []storedCertificate
	parts        []storedPart
}

// storedPart is something that a load balancer may have or use.
type storedPart struct {
	state.Resource
	Balancer string `pulumi:"loadBalancerArn"`
	Listener string `pulumi:"listenerArn"`
	// Protects is the load balancer of a web ACL's association.
	Protects string `pulumi:"resourceArn"`
	// Certificate is a listener's default certificate, or one that is added to it.
	Certificate string `pulumi:"certificateArn"`
}

type storedBalancer struct {
	state.Resource
	Internal bool     `pulumi:"internal"`
	VPC      string   `pulumi:"vpcId"`
	Groups   []string `pulumi:"securityGroups"`
	DNSName  string   `pulumi:"dnsName"`
}

type storedGroup struct {
	state.Resource
	VPC string `pulumi:"vpcId"`
}

type storedAssociation struct {
	state.Resource
	Balancer string `pulumi:"resourceArn"`
	WebACL   string `pulumi:"webAclArn"`
}

type storedCertificate struct {
	state.Resource
	Listener    string `pulumi:"listenerArn"`
	Certificate string `pulumi:"certificateArn"`
}

func loadDeployed(s *state.State) *deployed {
	return &deployed{
		balancers:    state.All[storedBalancer](s, "aws:lb/loadBalancer:LoadBalancer", "aws:alb/loadBalancer:LoadBalancer"),
		groups:       state.All[storedGroup](s, "aws:ec2/securityGroup:SecurityGroup"),
		associations: state.All[storedAssociation](s, associationToken),
		certificates: state.All[storedCertificate](s, "aws:lb/listenerCertificate:ListenerCertificate"),
		parts: state.All[storedPart](s, associationToken, "aws:acm/certificate:Certificate",
			"aws:lb/listener:Listener", "aws:lb/listenerRule:ListenerRule", "aws:lb/listenerCertificate:ListenerCertificate", "aws:lb/targetGroup:TargetGroup",
			"aws:alb/listener:Listener", "aws:alb/listenerRule:ListenerRule", "aws:alb/listenerCertificate:ListenerCertificate", "aws:alb/targetGroup:TargetGroup"),
	}
}

// inGroup returns the component's load balancer that has a security group, or the zero record.
func (d *deployed) inGroup(id string) storedBalancer {
	return state.Find(d.balancers, func(b storedBalancer) bool { return state.Ours(b.URN) && slices.Contains(b.Groups, id) })
}

// vpcOf returns the ID of a load balancer's VPC. Mocks give that only to its group.
func (d *deployed) vpcOf(b storedBalancer) string {
	return cmp.Or(b.VPC, state.Find(d.groups, func(g storedGroup) bool { return slices.Contains(b.Groups, g.ID) }).VPC)
}

// webACLOf returns the ARN of a load balancer's web ACL, or "".
func (d *deployed) webACLOf(b storedBalancer) string {
	return state.Find(d.associations, func(a storedAssociation) bool { return a.Balancer == b.ARN }).WebACL
}
