package runner_test

import (
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// BenchmarkJitter reports how late ticks at 100 Hz are while other processes keep every core busy.
func BenchmarkJitter(b *testing.B) {
	const period = 10 * time.Millisecond
	occupyCores(b)
	l := loop.New()
	bell, err := l.NewBell(func() {}) // as a real transport has
	require.NoError(b, err)
	defer bell.Close()

	var late []time.Duration
	var due time.Time
	r := runner.New(runner.Config{Loop: l, Period: period, OnPeriod: func() {
		delay := time.Since(due)
		late, due = append(late, delay), due.Add(delay.Truncate(period)+period)
	}})
	tree, err := bt.NewRegistry().LoadText(`<root BTCPP_format="4"><BehaviorTree ID="Main">
		<KeepRunningUntilFailure><AlwaysSuccess/></KeepRunningUntilFailure></BehaviorTree></root>`, bt.Options{Wake: r.Wake})
	require.NoError(b, err)
	defer tree.Close()
	due = l.Now().Add(period)
	r.Start(runner.Run{Tree: tree}, func(outcome runner.Outcome) { b.Fatal(outcome.Explain()) })
	for b.Loop() {
		before := len(late)
		l.Await(time.Minute, func() bool { return len(late) > before })
	}

	slices.Sort(late)
	for unit, percentile := range map[string]int{"median-µs": 50, "p99-µs": 99, "worst-µs": 100} {
		b.ReportMetric(float64(late[(len(late)-1)*percentile/100].Microseconds()), unit)
	}
}

func occupyCores(b *testing.B) {
	for range runtime.NumCPU() {
		hog := exec.CommandContext(b.Context(), "sh", "-c", "while :; do :; done")
		hog.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		require.NoError(b, hog.Start())
		b.Cleanup(func() { _ = hog.Wait() }) // it was killed
	}
}
