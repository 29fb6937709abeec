package harness_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/e2e/tools"
)

// groups makes a security group of each name. The one called "kept" is protected.
func groups(names ...string) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		for _, name := range names {
			if _, err := ec2.NewSecurityGroup(ctx, name, nil, pulumi.Protect(name == "kept")); err != nil {
				return err
			}
		}
		return nil
	}
}

// twoFaced runs one program in a preview and another in an update.
func twoFaced(preview, update pulumi.RunFunc) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		if ctx.DryRun() {
			return preview(ctx)
		}
		return update(ctx)
	}
}

func refuse(*pulumi.Context) error { return errors.New("not today") }

// readState reads the stack's own state, and returns each resource's type and outputs by URN.
func readState(ctx *pulumi.Context) (map[string]any, error) {
	var result struct {
		Outputs map[string]any `pulumi:"outputs"`
	}
	err := ctx.Invoke("pulumi:pulumi:readStackResourceOutputs", map[string]any{"stackName": ctx.Stack()}, &result)
	return result.Outputs, err
}

func TestAFailedPreviewStopsTheUpdate(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked)
	program := twoFaced(refuse, groups("a"))
	r := s.TryUp(program).WantError("not today").WantWrites()
	assert.True(t, r.Preview.Failed)
	assert.Empty(t, r.State.Resources)
	assert.Nil(t, s.Up(program, harness.NoPreview()).WantChanges(harness.Counts{Create: 1}).Preview)
}

func TestPreviewedFindsEachSurprise(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked, harness.ExpectFault(harness.Previewed))
	assert.Contains(t, s.TryUp(twoFaced(groups(), refuse)).Faults[0].Detail, "refused before any change")
	assert.Contains(t, s.Up(twoFaced(groups(), tagged("a"))).Faults[0].Detail, `says "no change" and the update "create"`)
	assert.Contains(t, s.Up(twoFaced(tagged("b"), tagged("a"))).Faults[0].Detail, `says "update" and the update "no change"`)
	renamed := group(ec2.SecurityGroupArgs{Description: pulumi.String("other")})
	assert.Contains(t, s.Up(twoFaced(tagged("b"), renamed)).Faults[0].Detail, `says "update" and the update "replace"`)
}

func TestAnUnknownInputExcusesAnUnneededChange(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked)
	s.Up(tagged("a"))
	r := s.Up(func(ctx *pulumi.Context) error {
		other, err := ec2.NewSecurityGroup(ctx, "other", nil)
		if err != nil {
			return err
		}
		team := other.ID().ApplyT(func(pulumi.ID) string { return "a" }).(pulumi.StringOutput)
		return group(ec2.SecurityGroupArgs{Tags: pulumi.StringMap{"team": team}})(ctx)
	})
	r.WantChanges(harness.Counts{Create: 1}).Preview.WantChanges(harness.Counts{Create: 1, Update: 1})
}

func TestAPlanBindsTheUpdate(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked, harness.WithPlan())
	s.Up(groups("a")).WantChanges(harness.Counts{Create: 1})
	s.TryUp(twoFaced(groups("a"), groups("a", "b")), harness.ExpectFault(harness.Previewed)).WantError("not allowed by the plan").WantWrites()
}

func TestAPlanHoldsNoGeneratedNameBesideAnUnknownPrefix(t *testing.T) {
	t.Parallel()
	harness.New(t, unchecked).Up(func(ctx *pulumi.Context) error {
		other, err := ec2.NewSecurityGroup(ctx, "other", nil)
		if err != nil {
			return err
		}
		return group(ec2.SecurityGroupArgs{NamePrefix: pulumi.Sprintf("for-%s", other.ID())})(ctx)
	}, harness.WithPlan()).WantChanges(harness.Counts{Create: 2})
}

func TestConvergedShowsTheProgramARefreshedCopy(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Up(tagged("a"), unchecked)
	id := string(s.State().OfType("SecurityGroup")[0].ID)
	s.AWS("ec2", "CreateTags", proxy.Params{"ResourceId.1": id, "Tag.1.Key": "team", "Tag.1.Value": "console"})

	var lastSeen atomic.Value
	s.Up(func(ctx *pulumi.Context) error {
		state, err := readState(ctx)
		lastSeen.Store(fmt.Sprint(state))
		return errors.Join(err, tagged("a")(ctx))
	}, harness.ExpectFault(harness.Converged), harness.SkipForecast("the last run of the program must be the check's"))
	assert.Contains(t, lastSeen.Load(), "console")
	assert.NotContains(t, s.State().Stored, "console")
	assert.True(t, s.TryRefresh(harness.Flags("--expect-no-changes")).Failed)
}

func TestFailStateReadActsOnTheUpdateAlone(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked, harness.SkipForecast("the program reads its state from the engine"))
	program := func(ctx *pulumi.Context) error {
		_, err := readState(ctx)
		return err
	}
	s.Up(program)
	assert.False(t, s.TryUp(program, harness.FailStateRead()).WantError("429").Preview.Failed)
	s.Up(program)
}

func TestAKilledCLILeavesALockAndAPendingCreate(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked)
	r := s.TryUp(groups("a"), harness.KillOn("CreateSecurityGroup")).WantWrites("CreateSecurityGroup")
	assert.True(t, r.Killed)
	assert.Len(t, r.State.Pending, 1)
	assert.Contains(t, s.TryRefresh().Log, "locked")
	assert.Empty(t, s.Recover().State.Pending)
	s.UpAgain(harness.KillAfter(99)).WantChanges(harness.Counts{Create: 1})

	r = s.TryUp(groups("a", "b"), harness.KillAfter(2)).WantWrites("CreateSecurityGroup", "RevokeSecurityGroupEgress")
	assert.True(t, r.Killed)
}

func TestFlagsReachTheCommandsThatTakeThem(t *testing.T) {
	t.Parallel()
	s := harness.New(t, harness.Flags("--continue-on-error", "--exclude-protected", "--run-program"))
	s.Up(groups("kept", "a", "b"), harness.Flags("--exclude", "**::b")).
		WantChanges(harness.Counts{Create: 2}).Preview.WantChanges(harness.Counts{Create: 2})
	s.Refresh().WantWrites()
	assert.Len(t, s.Destroy().State.OfType("SecurityGroup"), 1)
}

func TestTargetCannotFollowADependencyThatIsDropped(t *testing.T) {
	t.Parallel()
	inOrder := func(first, second string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			before, err := ec2.NewSecurityGroup(ctx, first, nil)
			if err == nil {
				_, err = ec2.NewSecurityGroup(ctx, second, nil, pulumi.DependsOn([]pulumi.Resource{before}))
			}
			return errors.Join(err, groups("other")(ctx))
		}
	}
	s := harness.New(t)
	s.Up(inOrder("a", "b"))
	s.TryUp(inOrder("b", "a"), harness.Flags("--target", "**::other")).WantError("Duplicate resource URN").WantWrites()
	s.Up(inOrder("b", "a")).WantNothing()
}

func TestResourcesMoveToAnotherStack(t *testing.T) {
	t.Parallel()
	s := harness.New(t, unchecked)
	other := s.OtherStack("other")
	moved := s.Up(groups("a", "b")).State.OfType("SecurityGroup")[0].URN
	s.Pulumi("state", "move", "--yes", "--dest", "other", string(moved))
	other.Up(groups(moved.Name())).WantNothing()
	s.Destroy().WantWrites("DeleteSecurityGroup")
}

func TestTheCLIReportsAnotherVersion(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	program := func(ctx *pulumi.Context) error { return ctx.RequirePulumiVersion(">=3.208.0") }
	s.Preview(program)
	s.TryPreview(program, harness.ReportedCLIVersion("3.125.0")).WantError("3.125.0")
}

func TestResourceHooksRunAfterTheProgramEnds(t *testing.T) {
	t.Parallel()
	var deletes atomic.Int32
	program := func(names ...string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			hook, err := ctx.RegisterResourceHook("count", func(*pulumi.ResourceHookArgs) error {
				deletes.Add(1)
				return nil
			}, nil)
			for _, name := range names {
				if err == nil {
					_, err = ec2.NewSecurityGroup(ctx, name, nil, pulumi.ResourceHooks(&pulumi.ResourceHookBinding{BeforeDelete: []*pulumi.ResourceHook{hook}}))
				}
			}
			return err
		}
	}
	s := harness.New(t, unchecked, harness.SkipForecast("hooks do not run on mocks"))
	s.Up(program("a", "b"))
	s.Up(program("a")).WantWrites("DeleteSecurityGroup")
	assert.EqualValues(t, 1, deletes.Load())
	s.Destroy(harness.Flags("--run-program"))
	assert.EqualValues(t, 2, deletes.Load())
}

func TestABinaryIsPreviewed(t *testing.T) {
	t.Parallel()
	binary, err := tools.Example("network")
	require.NoError(t, err)
	assert.NotZero(t, harness.New(t).PreviewBinary(binary).Counts().Create)
}
