package securitygroup_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func ExampleNew() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		lb, err := securitygroup.New(ctx, "lb", &securitygroup.Args{
			VpcID:   pulumi.String("vpc-0123456789abcdef0"),
			Ingress: []securitygroup.Rule{{Ports: traffic.HTTPS, Peer: traffic.CIDR("203.0.113.0/24")}},
		})
		if err != nil {
			return err
		}
		web, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: pulumi.String("vpc-0123456789abcdef0")})
		if err != nil {
			return err
		}
		return web.AllowFrom(lb, traffic.TCP(8080))
	})
	fmt.Println(stack.Names("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"))
	fmt.Println(stack.Names("aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule"))
	// Output:
	// [lb-ingress-tcp-443-203.0.113.0_24 web-ingress-tcp-8080-group-lb]
	// [lb-egress-tcp-8080-group-web]
}

// A rule on a group that another stack owns.
func ExampleNewExisting() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		web, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: pulumi.String("vpc-0123456789abcdef0")})
		if err != nil {
			return err
		}
		cache, err := securitygroup.NewExisting(ctx, "cache", &securitygroup.ExistingArgs{ID: pulumi.String("sg-0123456789abcdef0")})
		if err != nil {
			return err
		}
		return cache.AllowFrom(web, traffic.Redis)
	})
	fmt.Println(stack.Names("aws:ec2/securityGroup:SecurityGroup"))
	for _, rule := range stack.OfType("aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule") {
		fmt.Println(rule.Input("securityGroupId"), rule.Input("fromPort"))
	}
	// Output:
	// [web]
	// sg-0123456789abcdef0 6379
}
