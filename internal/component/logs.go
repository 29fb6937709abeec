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

// deployedLogs says of our log groups, by logical name, whether they keep logs for longer than the default.
type deployedLogs struct {
	longer    map[string]bool
	anyLonger bool
}

func loadLogs(s *state.State) *deployedLogs {
	d := &deployedLogs{longer: map[string]bool{}}
	for _, group := range state.All[storedLogGroup](s, "aws:cloudwatch/logGroup:LogGroup") {
		if name := group.URN.Name(); state.Ours(group.URN) {
			d.longer[name] = d.longer[name] || group.Days == forever || group.Days > check.DefaultLogDays
			d.anyLonger = d.anyLonger || d.longer[name]
		}
	}
	return d
}

// LogRetention turns a LogRetentionDays argument into the input of the log group that c stands for,
// and an option for it or nil. The default never shortens a deployed group's retention, as that would
// delete logs. A name that the state lacks may be a rename of any group, which only the engine can follow.
func (c Child) LogRetention(days int) (pulumi.IntPtrInput, pulumi.ResourceOption) {
	if days == check.KeepLogsForever {
		return pulumi.Int(forever), nil
	} else if days != 0 {
		return pulumi.Int(days), nil
	}
	var keep pulumi.ResourceOption
	if deployed, err := state.Load(c.base.Run, loadLogs); err == nil { // An error has failed the program.
		if longer, named := deployed.longer[c.Name]; longer || !named && deployed.anyLonger {
			keep = pulumi.IgnoreChanges([]string{"retentionInDays"})
		}
	}
	return pulumi.Int(check.DefaultLogDays), keep
}
