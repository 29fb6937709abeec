package stacktest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/failure"
	"github.com/driftless-go/driftless/stacktest"
)

func TestSnapshotMarkdownShowsWhatTheGateWouldFind(t *testing.T) {
	before := site{"s3.Bucket files": {}, "s3.Bucket site": {}}
	after := site{"s3.Bucket site": {"acl": "public-read"}, "ec2.Eip address": {}}
	path := accepted(t, before.run)

	plan := stacktest.SnapshotMarkdown(t, path, after.run)
	assert.Regexp(t, `^### Plan: 1 to create.* 1 to delete\n`, plan)
	assert.Regexp(t, `#### New exposure \(1\)\s+\S+diff\n\+ the internet -> s3.Bucket "site"`, plan)
	assert.Regexp(t, `#### Data loss \(1\)\s+\S+diff\n- delete \S+ "files"`, plan)
	assert.Contains(t, stacktest.SnapshotMarkdown(t, path, before.run), "### Plan: no steps\n")
}

func TestSnapshotMarkdownNeedsAFileButItMayBeEmpty(t *testing.T) {
	path, program := filepath.Join(t.TempDir(), "stack.snapshot"), site{"ec2.Eip address": {}}.run
	assert.Contains(t, failure.Of(t, func(t testing.TB) { stacktest.SnapshotMarkdown(t, path, program) }), path)

	require.NoError(t, os.WriteFile(path, nil, 0o600))
	plan := stacktest.SnapshotMarkdown(t, path, program)
	assert.Contains(t, plan, "### Plan: 1 to create\n")
	assert.Contains(t, plan, "are not judged")
}
