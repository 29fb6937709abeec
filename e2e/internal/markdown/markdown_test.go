package markdown_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/e2e/internal/markdown"
)

func TestBlocks(t *testing.T) {
	blocks, prose := markdown.Blocks("Run:\n```sh\nls\n```\nSee:\n```\na\nb\n```\nEnd\n")
	assert.Equal(t, []markdown.Block{
		{Language: "sh", Code: "ls\n", Before: "Run:\n", Line: 3},
		{Code: "a\nb\n", Before: "\nSee:\n", Line: 7},
	}, blocks)
	assert.Equal(t, "Run:\n\nSee:\n\nEnd\n", prose)
}

func TestShows(t *testing.T) {
	const output = "--- FAIL: TestX (0.10s)\nResources:\n    + 12 created\n    30 unchanged\n"
	for shown, want := range map[string]bool{
		"Resources:\n+  12 created\n":          true,
		"--- FAIL: TestX\n...\n30 unchanged\n": true,
		"Resources:\n...\n+ 12 created\n...\n": true,
		"Resources:\n30 unchanged\n":           false,
		"0 unchanged\n":                        false,
		"30 unchanged\n...\nResources:\n":      false,
	} {
		assert.Equal(t, want, markdown.Shows(output, shown), shown)
	}
}
