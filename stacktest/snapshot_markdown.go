package stacktest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/stacktest/internal/snapshot"
)

// SnapshotMarkdown is [Plan.Markdown] for deploying the program over the stack in a file that
// [Snapshot] wrote. It judges nothing and writes nothing, and fails the test only if the program
// fails or the file cannot be read. For a pull request give it the base branch's file, so that
// the plan also shows the changes that the pull request has accepted.
//
// The plan has what the file can tell: creates, replacements, deletes, losses, collisions and new
// exposure. It leaves out most updates in place, and the connections inside the stack.
func SnapshotMarkdown(t testing.TB, path string, program pulumi.RunFunc, opts ...Option) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		t.Fatalf("stacktest: %v", err)
	}
	run := deployed(t, program, opts)
	stack := run.forSnapshot()
	changes, err := stack.Since(snapshot.Normalise(content))
	if err != nil {
		t.Fatalf("stacktest: %s:%v", path, err)
	}

	// The file holds no network to compare, so the plan's own list of connections stays empty.
	heading, steps, _ := strings.Cut(newPlan(changes.Plan, run, run).Markdown(), "\n")
	var exposures []string
	for _, c := range run.newConnections(changes.Exposed) {
		exposures = append(exposures, "+ "+c.String())
	}
	if len(exposures) > 0 {
		steps = fmt.Sprintf("\n#### New exposure (%d)\n\n%s", len(exposures), codeBlock(exposures)) + steps
	}
	if changes.IsFormat1 {
		steps += "\nThe snapshot is empty or in an earlier format, so new exposure, retention and protection are not judged.\n"
	}
	return heading + "\n" + steps + "\nThis plan was made from a snapshot, so it leaves out most updates in place.\n"
}
