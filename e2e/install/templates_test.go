package install_test

import (
	"bytes"
	"go/build"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThreeTierIsShortAndImportsNothingFromPulumiAWS(t *testing.T) {
	pkg, err := build.ImportDir(filepath.Join(root, "examples", "three-tier"), 0)
	require.NoError(t, err)
	lines := 0
	for _, name := range pkg.GoFiles {
		text, err := os.ReadFile(filepath.Join(pkg.Dir, name))
		require.NoError(t, err)
		lines += bytes.Count(text, []byte("\n"))
	}
	assert.LessOrEqual(t, lines, 110)
	for _, path := range pkg.Imports {
		assert.NotContains(t, path, "pulumi-aws")
	}
}
