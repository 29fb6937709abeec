package stacktest

import (
	"cmp"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/stacktest/internal/snapshot"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

var (
	updateFlag = flag.Bool("stacktest.update", false, "accept all that stacktest.Snapshot finds, and rewrite its files")
	acceptFlag = flag.String("stacktest.accept", "", "accept what stacktest.Snapshot finds against these resources, separated by commas")
)

const howToWrite = "run the test with -stacktest.update or STACKTEST_UPDATE=1, and commit the file"

// Snapshot compares the program with a committed file, and needs nothing else. It fails the test if
// deploying the program over that stack would replace or delete a resource, lose data, collide, make
// a change of unknown effect, or let the internet reach something new. Other changes are only logged,
// unless [Exact] is given.
//
// The test flag -stacktest.accept=NAMES, or STACKTEST_ACCEPT in the environment, accepts the findings
// against the named resources, and writes the file if there are no others. -stacktest.update, or
// STACKTEST_UPDATE=1, writes the file whatever is found.
//
// The file lists each resource with the inputs that can replace it, guard its data or make it collide,
// and with what the internet reaches of it. Of a type that stacktest does not know it has every input,
// assets by their hash, and the settings of an explicit provider. A changed region, account, replacement
// trigger or import ID fails the test, and so does a resource that is now only read. The lock of a
// protected component stands for nothing in AWS, and is left out. A file without the line "format 2"
// is from an earlier release, and guards only against replacements and deletes until it is written again.
//
// Secrets are never written, so a changed one cannot be seen. The test therefore fails while a change
// of a secret could replace something that holds data and has neither pulumi.Protect nor
// pulumi.RetainOnDelete, or while a retention period or a protection flag is a secret. Making a plain
// value secret is no change, but the reverse is one.
func Snapshot(t testing.TB, path string, program pulumi.RunFunc, opts ...Option) {
	t.Helper()
	run := deployed(t, program, opts)
	stack := run.forSnapshot()
	accepted, err := acceptedNames()
	if err != nil {
		t.Fatalf("stacktest: the names to accept: %v", err)
	}
	byEnvironment, _ := strconv.ParseBool(os.Getenv("STACKTEST_UPDATE"))
	acceptsAll, current := (*updateFlag || byEnvironment) && accepted == nil, stack.Text()

	content, err := os.ReadFile(filepath.Clean(path))
	recorded := snapshot.Normalise(content)
	changes, unreadable := stack.Since(recorded)
	switch {
	case acceptsAll && (err != nil || unreadable != nil):
		writeSnapshot(t, path, current)
		return
	case errors.Is(err, fs.ErrNotExist):
		t.Fatalf("stacktest: there is no snapshot %s yet: %s", path, howToWrite)
	case err != nil:
		t.Fatalf("stacktest: %v", err)
	case unreadable != nil:
		t.Fatalf("stacktest: %s:%v; to write it anew, %s", path, unreadable, howToWrite)
	}
	if !changes.IsFormat1 && !acceptsAll {
		failIfUnguarded(t, stack, current)
	}
	if recorded == current {
		return
	}

	found, harmless := run.sortChanges(changes)
	left := excuse(found, accepted, func(string) []string { return nil })
	switch {
	case acceptsAll || accepted != nil && len(left) == 0:
		if writeSnapshot(t, path, current); len(found) > 0 {
			t.Logf("stacktest: %s now accepts:\n%s", path, strings.Join(excuse(found, nil, nil), "\n"))
		}
	case len(left) > 0:
		t.Errorf("stacktest: compared with %s, the program would:\n%s\n"+
			"fix: restore the old value, or add naming.Formerly or an alias for a rename; to accept, name each of these that is meant, and commit the file:\n    -stacktest.accept=%s\n"+
			"(or STACKTEST_ACCEPT in the environment; -stacktest.update or STACKTEST_UPDATE=1 accepts them all)",
			path, strings.Join(left, "\n"), acceptArgument(found))
	case changes.IsFormat1 && len(harmless) == 0:
		t.Logf("stacktest: %s is in an earlier format, which does not guard retention, protection or exposure; to guard them, %s", path, howToWrite)
	case run.state.Settings.Exact:
		t.Errorf("stacktest: %s is out of date:\n%s\nfix: %s", path, cmp.Or(strings.Join(harmless, "\n"), otherValues), howToWrite)
	default:
		t.Logf("stacktest: %s does not guard these changes yet:\n%s\nto record them, %s", path, cmp.Or(strings.Join(harmless, "\n"), otherValues), howToWrite)
	}
}

func (s *Stack) forSnapshot() snapshot.Stack {
	s.t.Helper()
	stack := snapshot.Stack{Stack: s.state}
	for _, c := range s.Exposed() {
		stack.Exposed = append(stack.Exposed, c.detail)
	}
	return stack
}

func failIfUnguarded(t testing.TB, stack snapshot.Stack, text string) {
	t.Helper()
	losses, err := stack.Unguarded(text)
	if err != nil {
		t.Fatalf("stacktest: reading the program's own snapshot: line %v", err)
	}
	var found []string
	for _, loss := range losses {
		found = append(found, fmt.Sprintf("%s, %s\n    fix: %s", state.Label(loss.URN), loss.Reason, loss.Remedy))
	}
	fail(t, "a snapshot cannot show that a secret has changed, so want no data that depends on one", found)
}

const otherValues = "~ values that harm nothing"

func writeSnapshot(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatalf("stacktest: %v", err)
	}
}

// sortChanges separates what must be accepted from the rest.
func (s *Stack) sortChanges(changes *snapshot.Changes) (found []finding, harmless []string) {
	risks, others := newPlan(changes.Plan, nil, s).risks()
	for _, r := range risks {
		found = append(found, finding{r.URN, r.String()})
	}
	for _, c := range s.newConnections(changes.Exposed) {
		found = append(found, finding{c.detail.To, "! expose " + c.String()})
	}
	for _, step := range changes.Others {
		others = append(others, newChange(step))
	}
	return found, texts(others)
}

// acceptedNames reads a line of CSV, so that a name with a comma can be quoted.
func acceptedNames() ([]string, error) {
	list := cmp.Or(*acceptFlag, os.Getenv("STACKTEST_ACCEPT"))
	if list == "" {
		return nil, nil
	}
	reader := csv.NewReader(strings.NewReader(list))
	reader.TrimLeadingSpace = true
	return reader.Read()
}

// acceptArgument returns the shortest names that accept the findings, quoted for a shell.
func acceptArgument(found []finding) string {
	var names []string
	for _, f := range found {
		for _, name := range []string{resource.URN(f.urn).Name(), state.TypedName(f.urn), f.urn} {
			if !slices.ContainsFunc(found, func(other finding) bool { return other.urn != f.urn && fits(other.urn, name) }) {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
				break
			}
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{names}) // A builder takes every write.
	return fmt.Sprintf("'%s'", strings.ReplaceAll(strings.TrimSpace(line.String()), "'", `'\''`))
}
