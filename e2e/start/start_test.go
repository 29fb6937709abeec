// Package start_test follows docs/getting-started.md to the letter, in an empty folder.
//
// Every block of the page is a step. A go or yaml block is saved, and a diff block applied, to the
// file that the text has named last. An sh block is run. A text block is output of the last command
// before it, which must fail if the block has "FAIL", and must succeed otherwise.
package start_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/internal/markdown"
)

func TestMain(m *testing.M) { harness.Main(m) }

var (
	fileName   = regexp.MustCompile("`(\\w+\\.(?:go|yaml))`")
	otherCode  = regexp.MustCompile("(?m)^(    |\t)|```|~~~")
	goCommand  = regexp.MustCompile(`^go (mod|test) [^;&|<>]+$`)
	cliCommand = regexp.MustCompile(`^pulumi (login "file://\$PWD"|(stack|config|up|preview|refresh|destroy)( [\w:-]+)*)$`)
	folder     = regexp.MustCompile(`^(mkdir|cd) (\w+)$`)

	errUnknown = errors.New("the test does not know how to run this command")
)

// reader is someone who follows the page.
type reader struct {
	scenario *harness.Scenario
	// dir is the working directory, and binary is where the program is built.
	clone, dir, binary string
	env                []string
}

func TestGettingStarted(t *testing.T) {
	clone, err := filepath.Abs("../..")
	require.NoError(t, err)
	page, err := os.ReadFile(filepath.Join(clone, "docs", "getting-started.md"))
	require.NoError(t, err)
	blocks, prose := markdown.Blocks(string(page))
	require.NotRegexp(t, otherCode, prose, "code outside a fenced block would not be run")

	r := &reader{scenario: harness.New(t), clone: clone, dir: t.TempDir(), binary: filepath.Join(t.TempDir(), "program")}
	var file, output string
	for i, block := range blocks {
		where := fmt.Sprint("getting-started.md:", block.Line)
		for _, name := range fileName.FindAllStringSubmatch(block.Before, -1) {
			file = filepath.Join(r.dir, name[1])
		}
		switch block.Language {
		case "go", "yaml":
			require.NoError(t, os.WriteFile(file, []byte(block.Code), 0o600), where)
		case "diff":
			require.NoError(t, patch(file, block.Code), where)
		case "sh":
			commands := strings.Split(strings.TrimSpace(block.Code), "\n")
			showsFailure := i+1 < len(blocks) && blocks[i+1].Language == "text" && strings.Contains(blocks[i+1].Code, "FAIL")
			for n, command := range commands {
				output, err = r.run(command)
				if showsFailure && n == len(commands)-1 {
					require.ErrorAs(t, err, new(*exec.ExitError), "%s: %s\n%s", where, command, output)
				} else {
					require.NoError(t, err, "%s: %s\n%s", where, command, output)
				}
			}
		case "text":
			assert.True(t, markdown.Shows(output, block.Code), "%s: the command printed:\n%s", where, output)
		default:
			t.Fatalf("%s: the test does not know what to do with a %q block", where, block.Language)
		}
	}

	const versions = "go list -m github.com/pulumi/pulumi/sdk/v3 github.com/pulumi/pulumi-aws/sdk/v6"
	theirs, err := r.sh(versions)
	require.NoError(t, err, theirs)
	ours, err := (&reader{dir: clone}).sh(versions)
	require.NoError(t, err, ours)
	assert.Equal(t, ours, theirs, "the page's project has other SDKs than the library")
}

func TestAnUnknownCommandIsAnError(t *testing.T) {
	for _, command := range []string{"make demo", "pulumi new go", "pulumi up && ls", "go test . | tail", "cd ..", "export A=b"} {
		_, err := new(reader).run(command)
		assert.ErrorIs(t, err, errUnknown, command)
	}
}

func (r *reader) run(command string) (string, error) {
	switch words := strings.Fields(command); {
	case command == "export DRIFTLESS=/path/to/your/clone":
		r.env = append(r.env, "DRIFTLESS="+r.clone)
		return "", nil
	case folder.MatchString(command) && words[0] == "cd":
		r.dir = filepath.Join(r.dir, words[1])
		return "", nil
	case folder.MatchString(command), goCommand.MatchString(command):
		return r.sh(command)
	case cliCommand.MatchString(command):
		switch words[1] {
		case "login":
			words[2] = "file://" + r.dir
		case "up", "preview":
			// Pulumi's language host for Go, which the harness stands in for, would build the program.
			if out, err := r.sh("go build -ldflags='-s -w' -o '" + r.binary + "'"); err != nil {
				return out, err
			}
		}
		return r.scenario.Shell(r.dir, r.binary, words[1:]...)
	}
	return "", errUnknown
}

func (r *reader) sh(command string) (string, error) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = r.dir
	cmd.Env = append(cmd.Environ(), r.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// patch applies a diff without headers, whose old lines must be in the file once.
func patch(path, diff string) error {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if n := strings.Count(string(text), before); n != 1 {
		return fmt.Errorf("%s has these lines %d times:\n%s", path, n, before)
	}
	return os.WriteFile(path, []byte(strings.Replace(string(text), before, after, 1)), 0o600)
}
