package component

import (
	"cmp"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/late"
	"github.com/driftless-go/driftless/internal/logical"
	"github.com/driftless-go/driftless/internal/state"
)

// forever is the provider's retention for logs that never expire.
const forever = 0

type storedLogGroup struct {
	state.Resource
	Days int `pulumi:"retentionInDays"`
}

// longLivedLogs holds our log groups that keep their logs for longer than the default, by logical name.
type longLivedLogs struct{ byName map[string][]storedLogGroup }

func loadLongLivedLogs(s *state.State) *longLivedLogs {
	d := &longLivedLogs{map[string][]storedLogGroup{}}
	for _, group := range state.All[storedLogGroup](s, "aws:cloudwatch/logGroup:LogGroup") {
		if state.Ours(group.URN) && (group.Days == forever || group.Days > check.DefaultLogDays) {
			d.byName[group.URN.Name()] = append(d.byName[group.URN.Name()], group)
		}
	}
	return d
}

// LogRetention turns a LogRetentionDays argument into the input of the log group whose name has these
// parts. The default never shortens a deployed group's retention, as that would delete logs.
func (b *Base) LogRetention(days int, parts ...string) pulumi.IntPtrInput {
	if days == check.KeepLogsForever {
		return pulumi.Int(forever)
	}
	deployed, err := state.Load(b.Run, loadLongLivedLogs)
	if days != 0 || err != nil || len(deployed.byName) == 0 { // An error has failed the program.
		return pulumi.Int(cmp.Or(days, check.DefaultLogDays))
	}
	return late.Output[pulumi.IntOutput](late.Go(b.Ctx, b.Self), func(self state.Self) int {
		for _, own := range self {
			if group := state.Child(self, deployed.byName[logical.Name(own.Name(), parts...)], parts...); group.Exists() {
				return group.Days
			}
		}
		return check.DefaultLogDays
	})
}
