// Package failure lets a test check what an assertion fails with.
package failure

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// Of runs test, and returns what it fails with, or "". That does not fail t.
func Of(t testing.TB, test func(testing.TB)) string {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r.said.String()
}

type recorder struct {
	testing.TB
	said strings.Builder
}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.said, format, args...) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}
