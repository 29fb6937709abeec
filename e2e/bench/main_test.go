// Package bench_test compares components with raw resources on the real engine. Run it with
// -benchtime 1x: the flags below say how often each command is repeated.
package bench_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/e2e/harness"
)

var (
	rounds      = flag.Int("rounds", 7, "how many pairs of commands to time")
	slowRounds  = flag.Int("slow-rounds", 3, "the same, for commands that take several seconds")
	largeRounds = flag.Int("large-rounds", 1, "the same, for the large stack")
	others      = flag.Int("others", 5000, "how many other resources the large stack has")
)

func TestMain(m *testing.M) { harness.Main(m) }

// unchecked leaves out the commands and checks that are not timed.
var unchecked = []harness.Option{harness.NoPreview(), harness.Skip(harness.Converged, harness.Exact, harness.NoGap)}

// coldScenario starts the providers for each command, so that its time is what a user waits.
func coldScenario(b *testing.B) *harness.Scenario {
	return harness.New(b, append([]harness.Option{harness.ColdProviders()}, unchecked...)...)
}

// command runs the Pulumi command that is timed.
type command func() *harness.Result

// compare runs n pairs of commands, and reports the median time of each and the median ratio of the pairs.
func compare(b *testing.B, n int, component, raw command) {
	commands := [2]command{component, raw}
	var millis [2][]float64
	var ratios []float64
	for b.Loop() {
		for range n {
			// Taking turns to go first cancels the effect of one command on the next.
			pair := len(ratios)
			for _, i := range [2]int{pair % 2, 1 - pair%2} {
				millis[i] = append(millis[i], commands[i]().Duration.Seconds()*1000)
			}
			ratios = append(ratios, millis[0][pair]/millis[1][pair])
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(millis[0]), "ms")
	b.ReportMetric(median(millis[1]), "raw-ms")
	b.ReportMetric(median(ratios), "time-ratio")
}

// countChanges reports how many changes an edit takes, with the components and raw.
func countChanges(b *testing.B, count func() (component, raw int)) {
	var component, raw int
	for b.Loop() {
		component, raw = count()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(component), "changes")
	b.ReportMetric(float64(raw), "raw-changes")
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// inVPC returns a program that makes a VPC and then runs body.
func inVPC(body func(*pulumi.Context, *ec2.Vpc) error) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		return body(ctx, must(ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")})))
	}
}

// must keeps programs short. The harness reports a panic as the program's error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
