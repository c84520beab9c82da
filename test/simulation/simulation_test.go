package simulation_test

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/test/simulation"
)

var (
	firstSeed = flag.Uint64("from", 1, "the first seed")
	seedCount = flag.Uint64("seeds", 2000, "how many seeds to play")
)

// A failure is a seed that breaks an invariant.
type failure struct {
	seed uint64
	*simulation.Violation
}

// playSeeds plays the seeds on every core, and returns the lowest that fails, if any does.
func playSeeds(from, count uint64) (first *failure, tally simulation.Tally) {
	var (
		next    atomic.Uint64
		failed  atomic.Bool
		mu      sync.Mutex
		players sync.WaitGroup
	)
	tally = simulation.Tally{}
	for range runtime.GOMAXPROCS(0) {
		players.Go(func() {
			for !failed.Load() {
				seed := from + next.Add(1) - 1
				if seed >= from+count {
					return
				}
				report := simulation.Run(seed)
				mu.Lock()
				tally.Add(report.Tally)
				if report.Violation != nil && (first == nil || seed < first.seed) {
					first = &failure{seed, report.Violation}
					failed.Store(true)
				}
				mu.Unlock()
			}
		})
	}
	players.Wait()
	return first, tally
}

func TestSeeds(t *testing.T) {
	defer goleak.VerifyNone(t)
	defer debug.SetGCPercent(debug.SetGCPercent(1000)) // a seed leaves a megabyte of garbage, and keeps nothing

	failed, tally := playSeeds(*firstSeed, *seedCount)

	if failed != nil {
		fmt.Print(simulation.Trace(failed.seed).Trace)
		t.Fatalf("seed %d breaks the invariant that %v\nTo see it again: go test ./test/simulation -run TestSeeds -from %[1]d -seeds 1",
			failed.seed, failed.Violation)
	}
	for _, situation := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%9d %s", tally[situation], situation)
	}
	if *seedCount >= 1000 {
		requireEverySituation(t, tally)
	}
}

// requireEverySituation keeps the seeds from passing because the storm has grown tame.
func requireEverySituation(t *testing.T, tally simulation.Tally) {
	for _, situation := range []simulation.Situation{
		simulation.MissionAccepted, simulation.GoalReceived, simulation.GoalPreempted, simulation.GoalStranded,
		simulation.CancelTooEarly, simulation.PacketLost, simulation.ServerRestarted, simulation.ServerCutOff,
		simulation.ClockJumped, simulation.CleanedUp, simulation.OverlapAsked, simulation.CancelledByOther,
		simulation.RouteSucceeded, simulation.TripPreempted, simulation.OldWorkFailed, simulation.DroveOn,
		simulation.TripStopped, simulation.ControllerGone, simulation.ServerMissing, simulation.CalledItself,
	} {
		require.Positive(t, tally[situation], situation)
	}
}

func TestASeedAlwaysTellsTheSameStory(t *testing.T) {
	var before string
	for seed := range uint64(40) {
		traced := simulation.Trace(seed)

		require.Equal(t, traced, simulation.Trace(seed), "seed %d", seed)
		require.Equal(t, traced.Tally, simulation.Run(seed).Tally, "tracing changes seed %d", seed)
		require.NotEqual(t, before, traced.Trace)
		before = traced.Trace
	}
}

func BenchmarkSeed(b *testing.B) {
	for seed := uint64(1); b.Loop(); seed++ {
		simulation.Run(seed)
	}
}
