package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftless-go/driftless/internal/check"
)

// maxTasks is AWS's limit for one service.
const maxTasks = 5000

// Scale says who owns the number of tasks. The zero value is Fixed(1).
type Scale struct {
	set, auto   bool
	least, most int
	targets     []Metric
	windows     []window
}

// Fixed runs exactly this many tasks. A count changed outside Pulumi is put back by the next
// refresh and update. Fixed(0) stops the service without removing it.
func Fixed(tasks int) Scale { return Scale{set: true, least: tasks, most: tasks} }

// Autoscale lets AWS choose the count, within the bounds, and Pulumi leaves it alone. The service
// grows when any target is exceeded and shrinks when none is. With no targets it keeps CPU at 60%.
// A minimum of 0 needs something that starts the first task: [QueueBacklog], [Track] or [Scale.During].
func Autoscale(minimum, maximum int, targets ...Metric) Scale {
	return Scale{set: true, auto: true, least: minimum, most: maximum, targets: slices.Clone(targets)}
}

// Window is a time during which [Autoscale] has other bounds. It is two scheduled actions: one sets
// its bounds at Start, and one sets Autoscale's own at End.
type Window struct {
	// Start is when the bounds come into force, such as "cron(0 8 ? * MON-FRI *)" or
	// "at(2030-01-31T09:00:00)". Required.
	Start string
	// End is when Autoscale's own bounds return, unless another window has the same Start. Required.
	End string
	// TimeZone is the IANA time zone of Start and End. Default: "UTC".
	TimeZone string
	// Min is the least number of tasks. Default: 0.
	Min int
	// Max is the greatest number of tasks. Default: 0, which stops the service.
	Max int
}

type window struct {
	name string
	Window
}

// During adds a window to [Autoscale]. The name stands for it in resource names. Refresh and update
// leave the bounds that it has set alone.
func (s Scale) During(name string, w Window) Scale {
	s.windows = append(slices.Clip(s.windows), window{name, w})
	return s
}

func (s Scale) checked(p *check.Problems, balanced bool) Scale {
	if !s.auto && len(s.windows) > 0 {
		p.Addf("Scale", "During changes the bounds of autoscaling; call it on ecs.Autoscale, which may have equal bounds")
	}
	switch {
	case !s.set:
		return Fixed(1)
	case !s.auto:
		p.Within("Scale", s.least, 0, maxTasks)
		return s
	case s.least > s.most:
		p.Addf("Scale", "the minimum %d is above the maximum %d; write ecs.Autoscale(%[2]d, %[1]d)", s.least, s.most)
	default:
		p.Within("Scale (minimum)", s.least, 0, maxTasks)
		p.Within("Scale (maximum)", s.most, 1, maxTasks)
	}
	s.targets, s.windows = checkMetrics(p, s.targets, balanced), checkWindows(p, s.windows)
	s.checkTimes(p)
	starts := slices.ContainsFunc(s.targets, func(t Metric) bool { return t.metric.aws == "" }) || slices.ContainsFunc(s.windows, func(w window) bool { return w.Min > 0 })
	if s.least == 0 && !starts {
		p.Addf("Scale", "the minimum is 0, but with no task there is no load to measure, so the service would never grow; "+
			"give at least 1, add ecs.QueueBacklog, ecs.Track or During, or give ecs.Fixed(0) to stop it")
	}
	return s
}

var windowName = pattern("a name of letters, digits, hyphens and underscores", `^[\w-]+$`, 200, nil)

func checkWindows(p *check.Problems, given []window) (windows []window) {
	for _, w := range given {
		field := windowField(w.name)
		var err error
		w.name, err = windowName.Canonical(w.name)
		p.Add(field, err)
		w.Start, w.End = moment(p, field+".Start", w.Start), moment(p, field+".End", w.End)
		w.TimeZone = cmp.Or(p.Optional(field+".TimeZone", w.TimeZone, timeZoneFormat), "UTC")
		p.Within(field+".Max", w.Max, p.Within(field+".Min", w.Min, 0, maxTasks), maxTasks)
		switch {
		case slices.Contains(windows, w):
			continue
		case slices.ContainsFunc(windows, func(other window) bool { return other.name == w.name }):
			p.Addf(field, "is there twice; give each window its own name")
		case w.Start != "" && (w.Start == w.End || slices.ContainsFunc(windows, func(other window) bool { return other.startsAt(w.Start, w.TimeZone) })):
			p.Addf(field+".Start", "is also its End or another window's Start, and AWS would apply the two in any order; move one")
		}
		windows = append(windows, w)
	}
	slices.SortFunc(windows, func(a, b window) int { return strings.Compare(a.name, b.name) })
	return windows
}

func moment(p *check.Problems, field, given string) string {
	expression, err := expressionFormat.Canonical(given)
	if p.Add(field, err); strings.HasPrefix(expression, "rate") {
		p.Addf(field, "%s names no time of day; give cron(…) or at(…)", check.Quote(expression))
	}
	return expression
}

func (w window) startsAt(expression, timeZone string) bool {
	return w.Start == expression && w.TimeZone == timeZone
}

// bounds is the range of a scaling target.
type bounds struct {
	Least int `pulumi:"minCapacity"`
	Most  int `pulumi:"maxCapacity"`
}

// String is stored format.
func (b bounds) String() string { return fmt.Sprintf("%d to %d", b.Least, b.Most) }

func (s Scale) bounds() bounds { return bounds{s.least, s.most} }

// action is one scheduled change of the bounds.
type action struct {
	// window and edge, which is "start" or "end", are stored format.
	window, edge   string
	when, timeZone string
	bounds
}

func (s Scale) actions() (actions []action) {
	for _, w := range s.windows {
		actions = append(actions, action{w.name, "start", w.Start, w.TimeZone, bounds{w.Min, w.Max}})
		if !slices.ContainsFunc(s.windows, func(next window) bool { return next.startsAt(w.End, w.TimeZone) }) {
			actions = append(actions, action{w.name, "end", w.End, w.TimeZone, s.bounds()})
		}
	}
	return actions
}

// reachesZero reports whether the service may have no task at a time when it may also have some.
func (s Scale) reachesZero() bool {
	return s.least == 0 || slices.ContainsFunc(s.windows, func(w window) bool { return w.Min == 0 && w.Max > 0 })
}

// ceiling is the most tasks that the service can ever have.
func (s Scale) ceiling() int {
	most := s.most
	for _, w := range s.windows {
		most = max(most, w.Max)
	}
	return most
}
