package runner_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const ms = time.Millisecond

// A rig runs a tree around one Work node, whose ticks the test scripts.
type rig struct {
	*runner.Runner
	loop  *loop.Loop
	start time.Time
	tree  *bt.Tree
	logs  *observer.ObservedLogs

	onTick   func(n *bt.Node) (bt.Status, error) // nil: RUNNING
	onHalt   func()
	ticks    []time.Duration
	periods  int
	events   []string
	outcomes []runner.Outcome
}

type work struct {
	rig  *rig
	node *bt.Node
}

func (w *work) OnStart() (bt.Status, error) { return w.OnRunning() }

func (w *work) OnRunning() (bt.Status, error) {
	w.rig.ticks = append(w.rig.ticks, w.rig.loop.Now().Sub(w.rig.start))
	if w.rig.onTick == nil {
		return bt.Running, nil
	}
	return w.rig.onTick(w.node)
}

func (w *work) OnHalted() {
	w.rig.events = append(w.rig.events, "halted")
	if w.rig.onHalt != nil {
		w.rig.onHalt()
	}
}

func (r *rig) RunStarted(run runner.Run) { r.events = append(r.events, "started "+run.Goal) }
func (r *rig) Ticked()                   { r.events = append(r.events, "ticked") }
func (r *rig) RunEnded(o runner.Outcome) { r.events = append(r.events, o.Verdict.String()) }

func start(t *testing.T, body string) *rig {
	t.Helper()
	core, logs := observer.New(zap.WarnLevel)
	r := &rig{start: time.Unix(1000, 0), logs: logs}
	r.loop = loop.NewVirtual(r.start)
	r.Runner = runner.New(runner.Config{
		Loop: r.loop, Period: 10 * ms, Log: zap.New(core),
		OnPeriod: func() { r.periods++ },
	})
	r.Watch(r)
	registry := bt.NewRegistry()
	require.NoError(t, bt.RegisterStateful(registry, "Work", "", func(n *bt.Node) (*work, error) { return &work{r, n}, nil }))
	var err error
	r.tree, err = registry.LoadText(`<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`,
		bt.Options{Clock: r.loop, Wake: r.Wake, TimeNodes: r.loop})
	require.NoError(t, err)
	r.Start(runner.Run{Tree: r.tree, Goal: "first"}, func(o runner.Outcome) { r.outcomes = append(r.outcomes, o) })
	return r
}

func (r *rig) outcome(t *testing.T) runner.Outcome {
	t.Helper()
	r.loop.RunFor(time.Second)
	require.Len(t, r.outcomes, 1)
	assert.False(t, r.Running())
	return r.outcomes[0]
}

func TestSlowTicksDoNotShiftTheSchedule(t *testing.T) {
	r := start(t, `<Work/>`)
	delays := []time.Duration{3 * ms, 25 * ms}
	r.onTick = func(*bt.Node) (bt.Status, error) {
		if len(delays) > 0 {
			r.loop.RunFor(delays[0])
			delays = delays[1:]
		}
		return bt.Running, nil
	}
	r.loop.RunFor(50 * ms)
	assert.Equal(t, []time.Duration{0, 10 * ms, 35 * ms, 40 * ms, 50 * ms}, r.ticks)
}

func TestWakeUpsTickAtOnceAndAreNoPeriods(t *testing.T) {
	r := start(t, `<Work/>`)
	r.loop.After(4*ms, func() { r.Wake(); r.Wake() })
	r.loop.RunFor(20 * ms)
	assert.Equal(t, []time.Duration{0, 4 * ms, 10 * ms, 20 * ms}, r.ticks)
	assert.Equal(t, 2, r.periods)
}

func TestTimedNodesEndOnTimeAndInOrderBetweenPeriods(t *testing.T) {
	r := start(t, `<Sequence><Timeout msec="5"><Sleep msec="3"/></Timeout><Timeout msec="11"><Work/></Timeout></Sequence>`)
	r.loop.RunFor(14 * ms)
	assert.Equal(t, []time.Duration{3 * ms, 10 * ms}, r.ticks)
	assert.Contains(t, r.events, "halted")
	assert.Equal(t, 1, r.periods)
}

func TestEndlessWakeUpsAreCapped(t *testing.T) {
	for cost, want := range map[time.Duration]int{0: 64, ms: 5} {
		r := start(t, `<Work/>`)
		r.onTick = func(n *bt.Node) (bt.Status, error) {
			r.loop.RunFor(cost)
			n.Wake()
			return bt.Running, nil
		}
		r.loop.RunFor(9 * ms)
		assert.Len(t, r.ticks, want, "ticks of %v", cost)
		r.loop.RunFor(ms)
		assert.Equal(t, 10*ms, r.ticks[want])
	}
}

func TestStopComesBeforeADueTickAndNothingTicksAfter(t *testing.T) {
	r := start(t, `<Work/>`)
	r.loop.After(10*ms, func() {
		r.Stop(runner.Canceled, nil)
		r.Stop(runner.Aborted, nil)
	})
	r.loop.After(15*ms, r.Wake)
	assert.Equal(t, "canceled", r.outcome(t).String())
	assert.Equal(t, []string{"started first", "ticked", "halted", "canceled"}, r.events)
}

func TestStopDuringATickOutranksItsStatus(t *testing.T) {
	r := start(t, `<Work/>`)
	r.loop.After(ms, func() { r.Stop(runner.Aborted, errors.New("deactivated")) })
	r.onTick = func(*bt.Node) (bt.Status, error) {
		r.loop.Await(time.Minute, r.Stopping)
		return bt.Failure, nil
	}
	assert.Equal(t, "aborted: deactivated", r.outcome(t).String())
}

func TestPreemptionKeepsTheTreeRunning(t *testing.T) {
	r := start(t, `<Work/>`)
	r.loop.RunFor(3 * ms)
	r.onTick = func(*bt.Node) (bt.Status, error) { return bt.Success, nil }
	r.Preempt(runner.Run{Tree: r.tree, Goal: "second"})
	assert.Equal(t, runner.Succeeded, r.outcome(t).Verdict)
	assert.Equal(t, []string{"started first", "ticked", "preempted", "started second", "ticked", "succeeded"}, r.events)
	assert.Equal(t, []time.Duration{0, 3 * ms}, r.ticks)
}

func TestFailureNamesTheDecidingNode(t *testing.T) {
	r := start(t, `<Sequence><AlwaysSuccess/><Work name="dock"/></Sequence>`)
	r.onTick = func(n *bt.Node) (bt.Status, error) { return n.Fail(errors.New("no charger")), nil }
	outcome := r.outcome(t)
	assert.Equal(t, "dock", outcome.Node.Name())
	assert.Regexp(t, `^failed: Work "dock" \(.*1:74\) failed: no charger$`, outcome.String())
}

func TestFailureWithoutAReason(t *testing.T) {
	assert.Regexp(t, `^AlwaysFailure \(.*\) returned FAILURE$`, start(t, `<AlwaysFailure/>`).outcome(t).Explain())
	assert.Equal(t, "failed: the whole tree was skipped", start(t, `<Work _skipIf="true"/>`).outcome(t).String())
}

func TestFaultHaltsTheTree(t *testing.T) {
	r := start(t, `<Parallel><Work/><Work name="broken"/></Parallel>`)
	r.onTick = func(n *bt.Node) (bt.Status, error) {
		if n.Name() == "broken" {
			panic("out of range")
		}
		return bt.Running, nil
	}
	outcome := r.outcome(t)
	assert.Equal(t, runner.Faulted, outcome.Verdict)
	assert.Equal(t, "broken", outcome.Node.Name())
	assert.Contains(t, outcome.Explain(), "out of range")
	assert.Contains(t, r.events, "halted")
	assert.Equal(t, 1, r.logs.FilterMessageSnippet("runner_test.go").Len(), "the stack is logged")
}

func TestFaultWhileHaltingIsReported(t *testing.T) {
	r := start(t, `<Work/>`)
	r.onHalt = func() { panic("brake stuck") }
	r.loop.After(ms, func() { r.Stop(runner.Canceled, nil) })
	assert.Regexp(t, "^faulted: .*brake stuck", r.outcome(t).String())
}

func TestOverrunsAreOneWarningPerInterval(t *testing.T) {
	r := start(t, `<Sequence><AlwaysSuccess/><Work name="slow"/></Sequence>`)
	r.onTick = func(*bt.Node) (bt.Status, error) {
		r.loop.RunFor(time.Second)
		return bt.Running, nil
	}
	r.loop.RunFor(15 * time.Second)
	warnings := r.logs.All()
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0].Message, `A tick took 1s, longer than the period of 10ms; the slowest node was Work "slow"`)
	assert.Contains(t, warnings[1].Message, "9 more overruns")
}
