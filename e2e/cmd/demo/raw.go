package main

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/internal/controls"
)

// style is a way to write a part of the example with raw resources.
type style struct {
	name  string
	write func(ctx *pulumi.Context, set settings) error
}

func (s style) program(set settings) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error { return s.write(ctx, set) }
}

var (
	tcp   = pulumi.String("tcp")
	https = pulumi.Int(443)
)

var inlineAndSeparate = style{"inline and separate rules", func(ctx *pulumi.Context, set settings) error {
	inline := ec2.SecurityGroupIngressArgs{Protocol: tcp, FromPort: https, ToPort: https, CidrBlocks: pulumi.ToStringArray(set.clients[:1])}
	return groupWithRules(ctx, &ec2.SecurityGroupArgs{Ingress: ec2.SecurityGroupIngressArray{inline}}, set.clients[1:])
}}

var namedByIndex = style{"rules named by index", func(ctx *pulumi.Context, set settings) error {
	return groupWithRules(ctx, &ec2.SecurityGroupArgs{}, set.clients)
}}

var oneRuleForAll = style{"one rule, many CIDRs", func(ctx *pulumi.Context, set settings) error {
	group, err := ec2.NewSecurityGroup(ctx, "lb", &ec2.SecurityGroupArgs{})
	if err != nil {
		return err
	}
	var v4, v6 pulumi.StringArray
	for _, client := range set.clients {
		if isIPv6(client) {
			v6 = append(v6, pulumi.String(client))
		} else {
			v4 = append(v4, pulumi.String(client))
		}
	}
	_, err = ec2.NewSecurityGroupRule(ctx, "clients", &ec2.SecurityGroupRuleArgs{
		SecurityGroupId: group.ID(), Type: pulumi.String("ingress"),
		Protocol: tcp, FromPort: https, ToPort: https, CidrBlocks: v4, Ipv6CidrBlocks: v6,
	})
	return err
}}

var numberedByIndex = style{"subnets numbered by index", func(ctx *pulumi.Context, set settings) error {
	network, err := ec2.NewVpc(ctx, "main", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")})
	if err != nil {
		return err
	}
	return controls.NumberedSubnets(ctx, network.ID(), set.zones)
}}

func groupWithRules(ctx *pulumi.Context, args *ec2.SecurityGroupArgs, clients []string) error {
	group, err := ec2.NewSecurityGroup(ctx, "lb", args)
	if err != nil {
		return err
	}
	for i, client := range clients {
		rule := &vpc.SecurityGroupIngressRuleArgs{SecurityGroupId: group.ID(), IpProtocol: tcp, FromPort: https, ToPort: https}
		if isIPv6(client) {
			rule.CidrIpv6 = pulumi.String(client)
		} else {
			rule.CidrIpv4 = pulumi.String(client)
		}
		if _, err := vpc.NewSecurityGroupIngressRule(ctx, fmt.Sprint("client-", i), rule); err != nil {
			return err
		}
	}
	return nil
}

func isIPv6(block string) bool { return strings.Contains(block, ":") }
