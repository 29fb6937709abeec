package network_test

import (
	"regexp"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/securitygroup"
)

func TestAGroupThatKeptItsDefaultEgressStopsEveryUpdate(t *testing.T) {
	t.Parallel()
	s := harness.New(t, harness.SkipForecast("mocks do not know that a create failed halfway"))
	program := inVPC(func(ctx *pulumi.Context, network *ec2.Vpc) error {
		_, err := securitygroup.New(ctx, "web", &securitygroup.Args{VpcID: network.ID()})
		return err
	})
	s.TryUp(program, harness.FailOn("RevokeSecurityGroupEgress")).WantError(harness.InjectedFailure)
	s.TryUp(program, harness.NoPreview()).WantError("allows everything out")
	s.Refresh()
	refused := s.TryUp(program).WantError("allows everything out")

	advice := regexp.MustCompile(`--group-id (\S+) --security-group-rule-ids (sgr-\w+)`).FindStringSubmatch(refused.Log)
	require.NotNil(t, advice)
	s.AWS("ec2", "RevokeSecurityGroupEgress", proxy.Params{"GroupId": advice[1], "SecurityGroupRuleId.1": advice[2]})
	s.Refresh()
	s.Up(program)
}
