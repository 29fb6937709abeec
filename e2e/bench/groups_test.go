package bench_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/vpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/traffic"
)

// opening is a rule as a user lists it: a port and the blocks that may reach it.
type opening struct {
	port        int
	blocks      []string
	description string
}

func openings(n int) []opening {
	list := make([]opening, n)
	for i := range list {
		list[i] = opening{8000 + i, []string{"10.1.0.0/16"}, "service"}
	}
	return list
}

// inGroups makes a group for each 50 openings, to stay within AWS's quota.
func inGroups(list []opening, group func(ctx *pulumi.Context, name string, network pulumi.IDOutput, list []opening)) pulumi.RunFunc {
	return inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
		for i, part := range slices.Collect(slices.Chunk(list, 50)) {
			group(ctx, fmt.Sprint("web-", i), network.ID(), part)
		}
		return nil
	})
}

func asComponent(list []opening) pulumi.RunFunc {
	return inGroups(list, func(ctx *pulumi.Context, name string, network pulumi.IDOutput, list []opening) {
		args := &securitygroup.Args{VpcID: network}
		for _, o := range list {
			args.Ingress = append(args.Ingress, securitygroup.Rule{Ports: traffic.TCP(o.port), Peer: traffic.CIDR(o.blocks...), Description: o.description})
		}
		must(securitygroup.New(ctx, name, args))
	})
}

func asRawByIndex(list []opening) pulumi.RunFunc {
	return inGroups(list, func(ctx *pulumi.Context, name string, network pulumi.IDOutput, list []opening) {
		g, index := must(ec2.NewSecurityGroup(ctx, name, &ec2.SecurityGroupArgs{VpcId: network})), 0
		for _, o := range list {
			for _, block := range o.blocks {
				index++
				must(vpc.NewSecurityGroupIngressRule(ctx, fmt.Sprint(name, "-", index), &vpc.SecurityGroupIngressRuleArgs{
					SecurityGroupId: g.ID(), IpProtocol: pulumi.String("tcp"), FromPort: pulumi.Int(o.port), ToPort: pulumi.Int(o.port),
					CidrIpv4: pulumi.String(block), Description: pulumi.String(o.description),
				}))
			}
		}
	})
}

// BenchmarkChangesPerEditOfRules counts what the engine plans for each edit of a group of ten rules. Most
// of the raw plans would also fail on a duplicate.
func BenchmarkChangesPerEditOfRules(b *testing.B) {
	component, raw := harness.New(b, unchecked...), harness.New(b, unchecked...)
	component.Up(asComponent(openings(10)))
	raw.Up(asRawByIndex(openings(10)))
	for _, edit := range []struct {
		name  string
		apply func([]opening) []opening
	}{
		{"reorder", func(list []opening) []opening { slices.Reverse(list); return list }},
		{"insert-first", func(list []opening) []opening { return append([]opening{{22, list[0].blocks, "admin"}}, list...) }},
		{"remove-first", func(list []opening) []opening { return list[1:] }},
		{"add-cidr", func(list []opening) []opening { list[0].blocks = append(list[0].blocks, "10.2.0.0/16"); return list }},
		{"describe", func(list []opening) []opening { list[0].description = "edited"; return list }},
	} {
		b.Run(edit.name, func(b *testing.B) {
			edited := edit.apply(openings(10))
			countChanges(b, func() (int, int) {
				return len(component.Preview(asComponent(edited)).Changes()), len(raw.Preview(asRawByIndex(edited)).Changes())
			})
		})
	}
}

// BenchmarkPreviewOfDeployedGroups includes what mocks leave out: reading the stack's state.
// The providers are warm, so their start does not hide a difference.
func BenchmarkPreviewOfDeployedGroups(b *testing.B) {
	for _, size := range []struct{ rules, rounds int }{{10, *rounds}, {200, *slowRounds}} {
		b.Run(fmt.Sprint("rules=", size.rules), func(b *testing.B) {
			previews := func(program pulumi.RunFunc) command {
				s := harness.New(b, unchecked...)
				s.Up(program)
				return func() *harness.Result { return s.Preview(program).WantNothing() }
			}
			compare(b, size.rounds, previews(asComponent(openings(size.rules))), previews(asRawByIndex(openings(size.rules))))
		})
	}
}
