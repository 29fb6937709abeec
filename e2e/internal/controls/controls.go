// Package controls holds raw resources, written in a common style with a known fault, that both a
// scenario and the demo deploy.
package controls

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
)

// NumberedSubnets makes a public and a private subnet in each zone of a VPC at 10.0.0.0/16, and
// numbers their blocks in order. A new zone therefore asks for blocks that are in use.
func NumberedSubnets(ctx *pulumi.Context, vpcID pulumi.StringInput, zones []string) error {
	for i, tier := range []string{"public", "private"} {
		for j, zone := range zones {
			if _, err := ec2.NewSubnet(ctx, tier+"-"+zone, &ec2.SubnetArgs{
				VpcId: vpcID, AvailabilityZone: pulumi.String(harness.Region + zone), CidrBlock: pulumi.Sprintf("10.0.%d.0/24", i*len(zones)+j),
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
