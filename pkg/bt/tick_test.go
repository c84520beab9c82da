package bt_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestOnStartThatFinishesNeverCallsOnRunning(t *testing.T) {
	f := newFixture(t).load(`<Act name="a" plan="SF"/>`)
	f.tick(bt.Success, "a.start=S")
	f.tick(bt.Failure, "a.start=F")
	f.halt()
}

func TestReactiveSequenceHaltsItsActionWhenTheConditionTurnsFalse(t *testing.T) {
	f := newFixture(t).load(`<ReactiveSequence><Cond name="c" plan="SSF"/><Act name="a" plan="R"/></ReactiveSequence>`)
	f.tick(bt.Running, "c.tick=S", "a.start=R")
	f.tick(bt.Running, "c.tick=S", "a.running=R")
	f.tick(bt.Failure, "c.tick=F", "a.halted")
	f.halt()
}

func TestFaultsNameTheNodeAndLeaveTheHaltToTheCaller(t *testing.T) {
	cause := errors.New("no map")
	for want, tick := range map[string]func(*bt.Node) (bt.Status, error){
		"it returned IDLE":                      returning(bt.Idle, nil),
		"it returned Status(9)":                 returning(9, nil),
		"a synchronous action returned RUNNING": returning(bt.Running, nil),
		"no map":                                returning(bt.Success, cause),
		"panic: oops":                           func(*bt.Node) (bt.Status, error) { panic("oops") },
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			f.action("Bad", stub{tick: tick})
			f.load(`<Parallel><Act name="drive" plan="R"/><SubTree ID="Sub"/></Parallel>`, subtree("Sub", "\n<Bad/>"))
			fault := f.fault()
			require.EqualError(t, fault, "tree.xml:4:1: Sub::3/Bad::4: "+want)
			assert.Equal(t, want == "no map", errors.Is(fault, cause))
			assert.Equal(t, want == "panic: oops", fault.Stack != nil)
			f.halt("drive.halted")
			assert.Same(t, fault.Node, f.fault().Node, "the tree can be ticked again")
		})
	}
}

func TestAStatefulActionReturningIdleIsAFault(t *testing.T) {
	f := newFixture(t)
	f.stateful("Bad", stub{tick: returning(bt.Idle, nil)})
	assert.ErrorContains(t, f.load(`<Bad/>`).fault(), "it returned IDLE")
}

func TestSkippedIsAFaultInFormat3(t *testing.T) {
	f := newFixture(t)
	f.options.Format = bt.Format3
	assert.ErrorContains(t, f.load(`<Sync plan="K"/>`).fault(), "it returned SKIPPED")
}

func TestAnActionThatStartsAndFaultsIsStillHalted(t *testing.T) {
	f, halted := newFixture(t), 0
	f.stateful("Drive", stub{tick: returning(bt.Running, errors.New("late")), halted: func() { halted++ }})
	require.ErrorContains(t, f.load(`<Switch2 variable="x" case_1="x"><Drive/><Sync/><Sync/></Switch2>`).fault(), "late")
	f.halt()
	assert.Equal(t, 1, halted)
}

func TestHaltReachesEveryNodeWhateverGoesWrong(t *testing.T) {
	f := newFixture(t)
	f.stateful("Bad", stub{tick: returning(bt.Running, nil), halted: func() { panic("oops") }})
	for body, want := range map[string]string{
		`<Bad/>`: "panic: oops",
		`<Delay delay_msec="9" _onHalted="x=1"><Sync/></Delay>`: "there is no variable x",
	} {
		f.load(`<Parallel>` + body + `<Act name="drive" plan="R"/></Parallel>`)
		f.tick(bt.Running, "drive.start=R")
		require.ErrorContains(t, f.tree.Halt(), want)
		assert.Equal(t, []string{"drive.halted"}, f.events.Take())
		for _, n := range f.tree.Nodes() {
			assert.Equal(t, bt.Idle, n.Status())
		}
	}
}

func TestAFaultInHaltingStartsNothingElse(t *testing.T) {
	f := newFixture(t)
	f.stateful("Bad", stub{tick: returning(bt.Running, nil), halted: func() { panic("oops") }})
	f.load(`<WhileDoElse><Cond name="c" plan="SF"/><Bad/><Act name="drive" plan="R"/></WhileDoElse>`)
	f.tick(bt.Running, "c.tick=S")
	_, err := f.tree.Tick()
	require.ErrorContains(t, err, "Bad::3: panic: oops")
	assert.Equal(t, []string{"c.tick=F"}, f.events.Take())
}

func TestARefusedWriteIsTheNodesFault(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, bt.Set(f.blackboard, "result", true))
	assert.ErrorContains(t, f.load(`<ProbeDefaults/>`).fault(), "port out: {result} is of type bool and cannot take int")
}

func TestALoopThatNeverWaitsGivesTheTickBack(t *testing.T) {
	const retry, repeat = `<RetryUntilSuccessful num_attempts="-1">`, `<Repeat num_cycles="2000000000">`
	for _, format := range []bt.Format{bt.Format3, bt.Format4} {
		f, woken := newFixture(t), false
		f.options.Format, f.options.Wake, f.events.CountOnly = format, func() { woken = true }, true
		f.load(retry + `<Inverter>` + repeat + repeat + `<Sync/></Repeat></Repeat></Inverter></RetryUntilSuccessful>`)
		f.tick(bt.Running)
		assert.True(t, woken)
		assert.LessOrEqual(t, f.events.Count(), 1000)
		f.load(retry + `<AlwaysFailure/></RetryUntilSuccessful>`).tick(bt.Running)
	}
}

func TestALongLoopInFormat3CountsEveryRound(t *testing.T) {
	f := newFixture(t)
	f.options.Format, f.events.CountOnly = bt.Format3, true
	f.load(`<Repeat num_cycles="2500"><Sync/></Repeat>`)
	f.tick(bt.Running)
	f.tick(bt.Running)
	f.tick(bt.Success)
	assert.Equal(t, 2500, f.events.Count())
}
