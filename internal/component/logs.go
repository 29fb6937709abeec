package component

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/state"
)

// forever is the provider's retention for logs that never expire.
const forever = 0

type storedLogGroup struct {
	state.Resource
	Days int `pulumi:"retentionInDays"`
}

// shortLived says of our log groups, by logical name, whether all of that name keep logs for less than the default.
type shortLived map[string]bool

func loadShortLived(s *state.State) *shortLived {
	groups := shortLived{}
	for _, group := range state.All[storedLogGroup](s, "aws:cloudwatch/logGroup:LogGroup") {
		name := group.URN.Name()
		if short, seen := groups[name]; state.Ours(group.URN) && (short || !seen) {
			groups[name] = group.Days != forever && group.Days < check.DefaultLogDays
		}
	}
	return &groups
}

// LogRetention turns a LogRetentionDays argument into the input of the log group that c stands for,
// and an option for it or nil. The default must never shorten a retention, as that would delete logs. So it
// applies to a new group and to one known to keep less, but not to one that is renamed, imported or edited in the console.
func (c Child) LogRetention(days int) (pulumi.IntPtrInput, pulumi.ResourceOption) {
	if days == check.KeepLogsForever {
		return pulumi.Int(forever), nil
	} else if days != 0 {
		return pulumi.Int(days), nil
	}
	if short, err := state.Load(c.base.Run, loadShortLived); err == nil && (*short)[c.Name] { // An error has failed the program.
		return pulumi.Int(check.DefaultLogDays), nil
	}
	return pulumi.Int(check.DefaultLogDays), pulumi.IgnoreChanges([]string{"retentionInDays"})
}
