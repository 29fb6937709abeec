package vpc_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/vpc"
)

func TestFailedEditsKeepTheWayToS3AndTheAddress(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	args := vpc.Args{CIDR: vpcCIDR, Zones: []string{"a"}, Isolated: vpc.TierArgs{Omit: true}}
	network := func(ctx *pulumi.Context) error {
		net, err := vpc.New(ctx, "main", &args)
		if err == nil {
			ctx.Export("address", net.NATGateways["a"].AllocationId)
		}
		return err
	}
	s.Up(network, unchecked, harness.NoPreview())
	address := s.Output("address")

	t.Log("a subnet stays on its table until the new one has the S3 endpoint")
	args.Public.SharedTable = true
	failed := s.TryUp(network, harness.NoPreview(), harness.FailOn("ModifyVpcEndpoint"), harness.Flags("--continue-on-error")).WantError(harness.InjectedFailure)
	assert.Empty(t, failed.Calls.Named("ReplaceRouteTableAssociation"))
	s.Up(network, unchecked).WantWrites("ModifyVpcEndpoint", "ReplaceRouteTableAssociation", "ModifyVpcEndpoint", "DeleteRoute", "DeleteRouteTable")

	t.Log("a failed change of address is reverted in one update, which keeps the gateway")
	args.NATAddresses = pulumi.StringMap{"a": pulumi.String(s.AWS("ec2", "AllocateAddress", proxy.Params{"Domain": "vpc"}).Text(".//allocationId"))}
	s.TryUp(network, harness.NoPreview(), harness.FailOn("ReplaceRoute")).WantError(harness.InjectedFailure)
	args.NATAddresses = nil
	reverted := s.Up(network, harness.Flags("--refresh"))
	assert.Equal(t, []string{"DeleteNatGateway"}, reverted.Writes().Named("CreateNatGateway", "DeleteNatGateway", "ReleaseAddress").Actions())
	assert.Equal(t, address, s.Output("address"))
}
