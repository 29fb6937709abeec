package bench_test

import (
	"flag"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/bench/internal/replay"
	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
)

var (
	firstRounds = flag.Int("first-rounds", 1, "how many pairs of first deployments to time")
	delayScale  = flag.Float64("delay-scale", 0.1, "the share of AWS's usual delays that a first deployment waits")
)

// BenchmarkFirstDeployment times the first deployment of an example, while AWS takes its time, and
// that of the same resources written raw.
func BenchmarkFirstDeployment(b *testing.B) {
	b.Run("aurora-4-members", func(b *testing.B) {
		compareFirst(b, "aurora", harness.Config{"members": []string{"a", "b", "c", "d"}})
	})
	b.Run("three-tier", func(b *testing.B) {
		compareFirst(b, "three-tier", harness.Config{"allowFrom": []string{"203.0.113.0/24"}})
	})
}

func compareFirst(b *testing.B, example string, config harness.Config) {
	var raw pulumi.RunFunc
	var types map[string]int
	delayed := func() harness.Option { return harness.Hooks(proxy.Delays(*delayScale)) }
	// The components go first in the first pair, and their state gives the raw program.
	compare(b, *firstRounds, func() *harness.Result {
		s := coldScenario(b)
		r := s.UpExample(example, config, delayed())
		raw, types = replay.Fresh(exportState(b, s).Resources), countByType(s.State())
		return r
	}, func() *harness.Result {
		s := coldScenario(b)
		r := s.Up(raw, delayed(), harness.SkipForecast("only the time counts"))
		require.Equal(b, types, countByType(s.State()))
		return r
	})
}
