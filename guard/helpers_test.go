package guard_test

import (
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/guard"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a program's context and a VPC whose ID is unknown in preview.
type site struct {
	*pulumi.Context
	vpc *ec2.Vpc
}

func unguarded(body func(site)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		body(site{ctx, must(ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")}))})
		return nil
	}
}

func guarded(body func(site)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		if err := guard.Install(ctx); err != nil {
			return err
		}
		return unguarded(body)(ctx)
	}
}

var modes = map[string][]stacktest.Option{"update": nil, "preview": {stacktest.Preview()}}

// refuses checks that in an update and in a preview the program fails the check,
// and that the resource named "bad" is never registered.
func refuses(t *testing.T, name string, check guard.Check, says string, body func(site)) {
	t.Helper()
	for mode, opts := range modes {
		t.Run(name+"/"+mode, func(t *testing.T) {
			stack, err := stacktest.Try(t, guarded(body), opts...)
			require.ErrorContains(t, err, "guard."+string(check))
			assert.ErrorContains(t, err, `"bad"`)
			assert.ErrorContains(t, err, says)
			assert.NotContains(t, err.Error(), "\x00")
			for _, r := range stack.Resources {
				assert.NotEqual(t, "bad", r.Name)
			}
		})
	}
}

// passes checks that the guard leaves the program exactly as it is.
func passes(t *testing.T, name string, body func(site)) {
	t.Helper()
	for mode, opts := range modes {
		t.Run(name+"/"+mode, func(t *testing.T) {
			want, got := stacktest.Run(t, unguarded(body), opts...).Resources, stacktest.Run(t, guarded(body), opts...).Resources
			require.Len(t, got, len(want))
			for i, r := range want {
				assert.Equal(t,
					[]any{r.URN, r.Inputs, r.DependsOn, r.IgnoreChanges, r.Protect},
					[]any{got[i].URN, got[i].Inputs, got[i].DependsOn, got[i].IgnoreChanges, got[i].Protect})
			}
		})
	}
}

func (s site) inlineGroup(name string, opts ...pulumi.ResourceOption) *ec2.SecurityGroup {
	return must(ec2.NewSecurityGroup(s.Context, name, &ec2.SecurityGroupArgs{
		VpcId: s.vpc.ID(),
		Ingress: ec2.SecurityGroupIngressArray{ec2.SecurityGroupIngressArgs{
			Protocol: pulumi.String("tcp"), FromPort: pulumi.Int(22), ToPort: pulumi.Int(22),
			CidrBlocks: pulumi.StringArray{s.vpc.CidrBlock},
		}},
	}, opts...))
}

func (s site) component(name string, peer securitygroup.Peer, opts ...pulumi.ResourceOption) *securitygroup.Group {
	return must(securitygroup.New(s.Context, name, &securitygroup.Args{
		VpcID: s.vpc.ID(), Ingress: []securitygroup.Rule{{Ports: traffic.TCP(443), Peer: peer}},
	}, opts...))
}

var private = traffic.CIDR("10.0.0.0/8")

func https(group pulumi.StringInput) *vpc.SecurityGroupIngressRuleArgs {
	return &vpc.SecurityGroupIngressRuleArgs{
		SecurityGroupId: group, IpProtocol: pulumi.String("tcp"), FromPort: pulumi.Int(443), ToPort: pulumi.Int(443),
		CidrIpv4: pulumi.String("10.0.0.0/8"),
	}
}

func (s site) ingress(name string, args *vpc.SecurityGroupIngressRuleArgs, opts ...pulumi.ResourceOption) *vpc.SecurityGroupIngressRule {
	return must(vpc.NewSecurityGroupIngressRule(s.Context, name, args, opts...))
}

// later returns a value that is known in preview, but only as an output.
func (s site) later(value string) pulumi.StringOutput {
	return s.vpc.CidrBlock.ApplyT(func(string) string { return value }).(pulumi.StringOutput)
}
