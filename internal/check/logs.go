package check

import "slices"

// KeepLogsForever is the value of a LogRetentionDays argument under which logs never expire.
const KeepLogsForever = -1

// DefaultLogDays is how long logs are kept if LogRetentionDays is not set.
const DefaultLogDays = 30

var logRetentionDays = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}

// LogRetention checks a LogRetentionDays argument of package pkg.
func (p *Problems) LogRetention(pkg string, days int) {
	if days != 0 && days != KeepLogsForever && !slices.Contains(logRetentionDays, days) {
		p.Addf("LogRetentionDays", "CloudWatch has no period of %d days; give one of %v, or %s.KeepLogsForever", days, logRetentionDays, pkg)
	}
}
