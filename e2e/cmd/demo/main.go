// Command demo deploys examples/network on the real engine, edits it, and prints
// what each step changed beside the same step written with raw resources. Meanwhile
// it deploys and edits examples/three-tier.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"sync"
	"text/tabwriter"

	"github.com/driftless-go/driftless/e2e/harness"
)

// stderr is not the default logger, which the Pulumi SDK takes over.
var stderr = log.New(os.Stderr, "", 0)

func main() {
	stderr.Println("Deploying examples/network and examples/three-tier with the real Pulumi engine and AWS provider, against a local emulator.")
	stderr.Println("The provider waits some minutes for the database and the load balancer.")
	var (
		c              console
		parts          sync.WaitGroup
		network, tiers []step
		raw            map[string]rawOutcome
	)
	parts.Go(func() { tiers = threeTier(&c, stderr.Printf) })
	parts.Go(func() { network = withLibrary(&c, stderr.Printf) })
	parts.Go(func() { raw = withRawResources(&c) })
	parts.Wait()
	c.close()

	err := errors.Join(
		printTable(os.Stdout, "NETWORK\tDRIFTLESS\tRAW RESOURCES\tWRITTEN AS", network, raw),
		printTable(os.Stdout, "THREE-TIER\tDRIFTLESS", tiers, nil))
	if err != nil || c.failed {
		stderr.Fatal("The demo did not go as it should.")
	}
	fmt.Println("\n0 drift with Driftless: no refresh found a difference, and no update dropped traffic.")
}

func printTable(out io.Writer, heading string, steps []step, raw map[string]rawOutcome) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\n"+heading)
	for _, s := range steps {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.name, s.outcome, raw[s.name].outcome, raw[s.name].style)
	}
	return table.Flush()
}

// console is a harness.T outside a test, which several scenarios can use at once.
type console struct {
	mu       sync.Mutex
	cleanups []func()
	failed   bool
}

func (c *console) Helper() {}

func (c *console) Cleanup(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cleanups = append(c.cleanups, f)
}

func (c *console) Errorf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failed = true
	stderr.Printf(format, args...)
}

// Fatalf ends the process at once. The harness's watchdogs stop its children and remove its files.
func (c *console) Fatalf(format string, args ...any) { stderr.Fatalf(format, args...) }

// close follows the last scenario.
func (c *console) close() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	harness.Shutdown()
}
