// Package logs decides how long a component's log group keeps its logs.
package logs

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/adopt"
	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/state"
)

// forever is the provider's retention for logs that never expire.
const forever = 0

const retentionInput = "retentionInDays"

func short(days int) bool { return days != forever && days < check.DefaultLogDays }

type storedGroup struct {
	state.Resource
	Name string `pulumi:"name"`
	Days int    `pulumi:"retentionInDays"`
}

// deployedGroups holds our log groups by logical name.
type deployedGroups map[string][]storedGroup

func loadGroups(s *state.State) *deployedGroups {
	groups := deployedGroups{}
	for _, group := range state.All[storedGroup](s, "aws:cloudwatch/logGroup:LogGroup") {
		if name := group.URN.Name(); state.Ours(group.URN) {
			groups[name] = append(groups[name], group)
		}
	}
	return &groups
}

// Retention turns a LogRetentionDays argument into the input of the log group that c stands for, and
// an option for it or nil. The default must never shorten a retention, as that would delete logs.
// So it applies only to a new group, and to one that keeps less by both the state and AWS.
func Retention(b *component.Base, c component.Child, days int) (pulumi.IntPtrInput, pulumi.ResourceOption) {
	if days == check.KeepLogsForever {
		return pulumi.Int(forever), nil
	} else if days != 0 {
		return pulumi.Int(days), nil
	}
	deployed, err := state.Load(b.Run, loadGroups)
	if err != nil || !allShort((*deployed)[c.Name]) { // An error has failed the program.
		return pulumi.Int(check.DefaultLogDays), pulumi.IgnoreChanges([]string{retentionInput})
	} else if b.Ctx.RunningWithMocks() { // They have nothing but the state.
		return pulumi.Int(check.DefaultLogDays), nil
	}
	longer := late.Go(b.Ctx, func() (bool, error) { return mayBeLonger(b, (*deployed)[c.Name]) })
	return pulumi.Int(check.DefaultLogDays), late.Options(longer, func(longer bool, opts *pulumi.ResourceOptions) {
		if longer {
			opts.IgnoreChanges = append(opts.IgnoreChanges, retentionInput)
		}
	})
}

func allShort(groups []storedGroup) bool {
	for _, group := range groups {
		if !short(group.Days) {
			return false
		}
	}
	return len(groups) > 0
}

// mayBeLonger asks AWS, because the state misses a console edit, and holds the value of an edit that failed.
func mayBeLonger(b *component.Base, groups []storedGroup) (bool, error) {
	for _, group := range groups {
		live, err := component.Lookup(b, cloudwatch.LookupLogGroup, &cloudwatch.LookupLogGroupArgs{Name: group.Name})
		if err != nil && !adopt.NotFound(err) {
			return false, b.Errorf("LogRetentionDays", "looking up the log group %s: %v", group.Name, err)
		} else if err != nil || !short(live.RetentionInDays) {
			return true, nil
		}
	}
	return false, nil
}
