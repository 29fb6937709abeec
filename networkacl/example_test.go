package networkacl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)

func ExampleNew() {
	stack := stacktest.Run(new(testing.T), func(ctx *pulumi.Context) error {
		in := []networkacl.Rule{
			{Priority: 10, Action: networkacl.Deny, Ports: traffic.All, Peer: traffic.CIDR("203.0.113.0/24")},
			{Priority: 20, Action: networkacl.Allow, Ports: traffic.HTTPS, Peer: traffic.CIDR("0.0.0.0/0")},
		}
		_, err := networkacl.New(ctx, "edge", &networkacl.Args{
			VpcID:   pulumi.String("vpc-0123456789abcdef0"),
			Ingress: in,
			Egress:  networkacl.Replies(20, in),
		})
		return err
	})
	fmt.Println(strings.Join(stack.Names("aws:ec2/networkAclRule:NetworkAclRule"), "\n"))
	// Output:
	// edge-egress-priority-20-allow-tcp-1024-65535-0.0.0.0_0
	// edge-ingress-priority-10-deny-all-203.0.113.0_24
	// edge-ingress-priority-20-allow-tcp-443-0.0.0.0_0
}
