package soak_test

import (
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
)

// engineLimits are the ways in which the engine stops a preview of raw resources too, by the flag that causes each.
var engineLimits = map[string]*regexp.Regexp{
	// The third is a subnet that leaves a protected table or ACL, whose lock no longer depends on it.
	"--target": regexp.MustCompile(`not specified in --target list|could not be found in the stack|Duplicate resource URN '[^']*Association::`),
	// The second is an excluded create that another resource depends on.
	"--exclude": regexp.MustCompile(`specified in --exclude list|failed to verify snapshot: .* refers to missing dependency|could not be found in the stack`),
	// The CLI panics on a component with an alias.
	"--run-program": regexp.MustCompile(`An assertion has failed: URN .* had not been marked as seen`),
}

// engineLimit returns the flag for which the engine has stopped the preview, or "".
func engineLimit(r *harness.Result, cmd command) string {
	for flag, message := range engineLimits {
		if r.Preview != nil && r.Preview.Failed && strings.Contains(cmd.text, flag) && message.MatchString(r.Log) {
			return flag
		}
	}
	return ""
}

// reach deploys a version, and recovers with only what a user has: another up, a refresh,
// and the step that an error names. It fails the test if those are not enough.
func (h *history[M]) reach(wanted M, cmd command) {
	versions, followed := []M{wanted}, map[string]bool{}
	for len(versions) > 0 {
		r := h.up(versions[0], cmd)
		message := strings.Join(r.Errors(), "\n")
		if message != "" {
			h.logf("  error: %.300q", message)
		}
		remedy, instead := h.subject.remedy(message, h.latest, versions[0])
		switch {
		case h.pending != nil && interrupted(r):
			h.latest = versions[0]
			if h.afterInterruption(r) {
				versions = []M{h.subject.revert(h.deployed, h.latest)}
			}
			cmd = command{}
			clear(followed)
		case cmd.partial && !r.Failed:
			cmd = command{}
		case !r.Failed:
			h.completed(r, versions[0], cmd)
			versions, cmd = versions[1:], command{}
		case engineLimit(r, cmd) != "":
			h.count("remedy", "a plain up, since the engine cannot do this edit with "+engineLimit(r, cmd))
			cmd = command{}
		case remedy != "" && !followed[remedy]:
			h.count("remedy", remedy)
			h.wantRefusedInPreview(r, cmd)
			followed[remedy], h.eventful = true, true
			versions = append(instead, versions[1:]...)
		case h.behind && !cmd.refreshes && strings.Contains(message, "pulumi refresh"):
			h.count("remedy", "refresh, as the error says")
			h.refresh()
		case h.behind && !cmd.refreshes:
			h.count("remedy", "refresh, which the error does not name")
			h.refresh()
			cmd = command{}
		default:
			h.t.Fatalf("the update fails, and nothing that a user could do is left to try:\n%s", r.Log)
		}
	}
}

// wantRefusedInPreview fails the test if an update that was previewed got as far as AWS.
func (h *history[M]) wantRefusedInPreview(r *harness.Result, cmd command) {
	if cmd.text != unpreviewed.text {
		require.Empty(h.t, r.Writes().Actions(), "a refusal comes in preview")
	} else if len(r.Writes()) > 0 {
		h.behind, h.gapAllowed = true, true // The remedy first undoes what the update did.
	}
}

// afterInterruption does what comes before the next up, and reports whether that is a revert.
func (h *history[M]) afterInterruption(r *harness.Result) (revert bool) {
	struck := h.pending
	h.pending, h.behind, h.eventful = nil, true, true
	// Both ends of a revert are the old program, so all that the failed update did would count as a gap.
	h.gapAllowed = h.gapAllowed || struck.revert
	h.count("disturbance", struck.name+map[bool]string{false: ", then finished", true: ", then reverted"}[struck.revert])
	if r.Killed {
		h.recoverFrom(r)
		h.behind, h.drifted, h.killed = false, false, true
	} else if struck.refresh {
		h.refresh()
	}
	return struck.revert
}

func (h *history[M]) completed(r *harness.Result, version M, cmd command) {
	var previous *M
	if !h.eventful {
		previous = &h.deployed
	}
	h.subject.checkUpdate(r, previous, version)
	h.stopIfFailed()
	h.deployed, h.latest, h.gapAllowed, h.killed = version, version, false, false
	if cmd.refreshes {
		h.behind, h.drifted = false, false
	}
}
