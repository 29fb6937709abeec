package main

import (
	"fmt"
	"strings"

	"github.com/driftless-go/driftless/e2e/harness"
)

const (
	example = "network"

	office, vpn, partner = "203.0.113.0/24", "198.51.100.0/24", "192.0.2.0/24"
	lab, labInFull       = "2001:db8::/32", "2001:0DB8:0000::/32"
)

// settings is the part of the example's configuration that the demo edits.
type settings struct{ clients, zones []string }

func (s settings) config() harness.Config {
	return harness.Config{"allowFrom": s.clients, "zones": s.zones}
}

var twoZones, threeZones = []string{"a", "b"}, []string{"a", "b", "c"}

// edits are made one after another to the example's settings, which start as those of the first.
// Each is also made to raw resources, written in a common style that it trips up.
var edits = []struct {
	name    string
	refresh bool
	to      settings
	raw     style
}{
	{"Refresh, then up", true, settings{[]string{office, vpn, lab}, twoZones}, inlineAndSeparate},
	{"Reorder the clients", false, settings{[]string{vpn, office, lab}, twoZones}, namedByIndex},
	{"Add a client", false, settings{[]string{partner, vpn, office, lab}, twoZones}, oneRuleForAll},
	{"Remove a client", false, settings{[]string{partner, office, lab}, twoZones}, oneRuleForAll},
	{"Respell an IPv6 block", false, settings{[]string{partner, office, labInFull}, twoZones}, namedByIndex},
	{"Add a zone", false, settings{[]string{partner, office, labInFull}, threeZones}, numberedByIndex},
}

// A step is one line of a table.
type step struct{ name, outcome string }

// withLibrary deploys the example, makes the edits and destroys it. A fault fails t.
func withLibrary(t harness.T, progress func(format string, args ...any)) []step {
	s := harness.New(t)
	steps := []step{{"Deploy", outcome(s.UpExample(example, edits[0].to.config()))}}
	for _, edit := range edits {
		progress("  network: %s", edit.name)
		if edit.refresh {
			s.Refresh().WantNothing()
		}
		steps = append(steps, step{edit.name, outcome(s.UpExample(example, edit.to.config()))})
	}
	return append(steps, step{"Destroy", outcome(s.Destroy())})
}

// withRawResources makes the edits to raw resources. It returns the outcome of each, and its style, by the edit's name.
func withRawResources(t harness.T) map[string]rawOutcome {
	s, before := harness.New(t, harness.ReportOnly()), edits[0].to
	outcomes := map[string]rawOutcome{}
	for _, edit := range edits {
		s.Up(edit.raw.program(before), harness.NoPreview(), harness.Skip(harness.Converged)) // This only sets the scene.
		if edit.refresh {
			s.Refresh()
		}
		outcomes[edit.name], before = rawOutcome{outcome(s.TryUp(edit.raw.program(edit.to))), edit.raw.name}, edit.to
		// Each edit starts afresh, clear of the damage that the last one did.
		s.Destroy(harness.Flags("--refresh"))
	}
	return outcomes
}

type rawOutcome struct{ outcome, style string }

// outcome says in a few words what a step did.
func outcome(r *harness.Result) string {
	if r.Failed {
		for _, call := range r.Writes() {
			if code := call.Response.ErrorCode(); code != "" {
				return "FAILS: " + code
			}
		}
		return "FAILS"
	}
	n := r.Counts()
	var parts []string
	for _, change := range []struct {
		count int
		verb  string
	}{{n.Create, "created"}, {n.Update, "updated"}, {n.Replace, "replaced"}, {n.Delete, "deleted"}} {
		if change.count > 0 {
			parts = append(parts, fmt.Sprint(change.count, " ", change.verb))
		}
	}
	if len(parts) == 0 {
		parts = []string{"no changes"}
	}
	return strings.Join(parts, ", ") + worstFault(r.Faults)
}

func worstFault(faults []harness.Fault) string {
	for _, kind := range []struct {
		check harness.Check
		text  string
	}{{harness.Exact, ": RULES LOST"}, {harness.NoGap, ": TRAFFIC DROPPED"}, {harness.Converged, ": DIFFS FOREVER"}} {
		for _, fault := range faults {
			if fault.Check == kind.check {
				return kind.text
			}
		}
	}
	return ""
}
