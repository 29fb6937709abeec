package failure_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/driftless-go/driftless/internal/testkit/failure"
)

func TestOfKeepsEveryMessageUpToAFatalOne(t *testing.T) {
	assert.Empty(t, failure.Of(t, func(testing.TB) {}))
	assert.Equal(t, "one two", failure.Of(t, func(t testing.TB) {
		t.Errorf("one ")
		for _, report := range []func(string, ...any){t.Fatalf, t.Errorf} {
			report("%s", "two")
		}
	}))
}
