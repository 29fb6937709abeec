package harness

import (
	"os"
	"slices"
	"strconv"
	"testing"
)

// MainWaiting is Main for a package whose scenarios mostly wait while the provider sleeps. It runs
// twice as many at once.
func MainWaiting(m *testing.M) {
	// A -parallel from the command line comes later, and so still wins.
	os.Args = slices.Insert(os.Args, 1, "-test.parallel="+strconv.Itoa(2*capacity()))
	Main(m)
}
