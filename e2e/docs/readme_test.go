package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/internal/markdown"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// firstBlock returns the README's first block of code in a language.
func firstBlock(t *testing.T, language string) string {
	t.Helper()
	blocks, _ := markdown.Blocks(read(t, "../../README.md"))
	i := slices.IndexFunc(blocks, func(b markdown.Block) bool { return b.Language == language })
	require.GreaterOrEqual(t, i, 0, "the README has no %s block", language)
	return blocks[i].Code
}

func TestTheREADMEShowsTheQuickstart(t *testing.T) {
	assert.Equal(t, read(t, "../../examples/quickstart/main.go"), firstBlock(t, "go"))
}

func TestTheFirstCommandPrintsWhatTheREADMEShows(t *testing.T) {
	cmd := exec.Command("sh", "-e", "-c", firstBlock(t, "sh"))
	cmd.Dir = "../.."
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.True(t, markdown.Shows(string(out), firstBlock(t, "text")), "it printed:\n%s", out)
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	readme := read(t, "../../README.md")
	for path := range pages(t) {
		if filepath.Base(filepath.Dir(path)) == "docs" {
			assert.True(t, strings.Contains(readme, "(docs/"+filepath.Base(path)+")"), "it has no link to %s", path)
		}
	}
}
