package randomstack_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/internal/testkit/randomstack"
	"github.com/driftless-go/driftless/stacktest"
)

var histories = flag.Uint64("histories", 10, "how many seeded histories of edits to run")

const editsPerHistory = 20

// Every program has a new order, spelling, repetition and placement, so the exact counts also show that
// those mean nothing. Two identities under one name would be a duplicate URN or a missing create.
func TestAnEditTouchesOnlyWhatWasEdited(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 0))
			model := randomstack.New(r, r.IntN(30))
			deployed := stacktest.Run(t, model.Program(randomstack.RandomStyle(r)))
			deployed.Edit(t, model.Program(randomstack.RandomStyle(r))).AssertNoChanges(t)
			for range editsPerHistory {
				next, did := model.Edit(r)
				plan := deployed.Edit(t, next.Program(randomstack.RandomStyle(r)))
				plan.AssertDeployable(t)
				got := randomstack.Changes{Creates: len(plan.Creates), Updates: len(plan.Updates), Replaces: len(plan.Replaces), Deletes: len(plan.Deletes)}
				require.Equal(t, model.To(next), got, "%q gave\n%v", did, plan)
				model, deployed = next, plan.After
			}
		})
	}
}
