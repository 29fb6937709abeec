package failure_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/internal/testkit/failure"
)

func TestOfKeepsEveryMessageUpToAFatalOne(t *testing.T) {
	assert.Empty(t, failure.Of(t, func(testing.TB) {}))
	assert.Equal(t, "one 2", failure.Of(t, func(t testing.TB) {
		t.Errorf("one ")
		t.Fatalf("%d", 2)
		t.Errorf("three")
	}))
}
