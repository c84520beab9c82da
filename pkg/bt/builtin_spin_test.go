package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// spinner ticks a tree as its owner would: again at once for as long as it asks.
type spinner struct {
	*fixture
	woken bool
}

func newSpinner(t *testing.T, format bt.Format) *spinner {
	s := &spinner{fixture: newFixture(t)}
	s.options.Format, s.options.Wake, s.events.CountOnly = format, func() { s.woken = true }, true
	return s
}

// period returns the status at which the tree stopped asking for ticks, and how many events came until then.
func (s *spinner) period() (status bt.Status, events int) {
	s.t.Helper()
	before := s.events.Count()
	for range 100_000 {
		s.woken = false
		status, err := s.tree.Tick()
		require.NoError(s.t, err)
		if status != bt.Running || !s.woken {
			return status, s.events.Count() - before
		}
	}
	require.FailNow(s.t, "the tree never stops asking for ticks")
	return
}

func (s *spinner) expect(status bt.Status, events int) {
	s.t.Helper()
	gotStatus, gotEvents := s.period()
	assert.Equal(s.t, status, gotStatus)
	assert.Equal(s.t, events, gotEvents)
}

func inBothFormats(t *testing.T, test func(s *spinner)) {
	t.Run("format 3", func(t *testing.T) { test(newSpinner(t, bt.Format3)) })
	t.Run("format 4", func(t *testing.T) { test(newSpinner(t, bt.Format4)) })
}

func TestAPollingLoopLooksOnceATickAndSeesTheChange(t *testing.T) {
	inBothFormats(t, func(s *spinner) {
		require.NoError(s.t, s.blackboard.SetText("door", "F"))
		s.load(`<RetryUntilSuccessful num_attempts="-1"><Cond plan="{door}"/></RetryUntilSuccessful>`)
		s.expect(bt.Running, 1001)
		s.expect(bt.Running, 1)
		require.NoError(s.t, s.blackboard.SetText("door", "S"))
		s.expect(bt.Success, 1)

		require.NoError(s.t, s.blackboard.SetText("door", "F"))
		s.expect(bt.Running, 1)
		s.tree.Reset()
		s.expect(bt.Running, 1001)
	})
}

func TestWritingTheSameValueIsNoChange(t *testing.T) {
	inBothFormats(t, func(s *spinner) {
		addPorts[pose](s.fixture, "CopyPose")
		require.NoError(s.t, bt.Set(s.blackboard, "pose", pose{X: 1, Trail: []int{2}}))
		s.load(`<Repeat num_cycles="-1"><Sequence><ProbeInt in="1" out="{n}"/><CopyPose in="{pose}" out="{copy}"/></Sequence></Repeat>`)
		s.period()
		s.expect(bt.Running, 1)
		require.NoError(s.t, bt.Set(s.blackboard, "pose", pose{X: 1, Trail: []int{3}}))
		s.expect(bt.Running, 2)
	})
}

func TestTheWakeUpsOfItsBodyDoNotKeepALoopSpinning(t *testing.T) {
	s := newSpinner(t, bt.Format4)
	s.load(`<Repeat num_cycles="-1"><SequenceWithMemory><Cond/><Repeat num_cycles="2"><Cond/></Repeat></SequenceWithMemory></Repeat>`)
	s.period()
	s.expect(bt.Running, 3)
}

func TestAnEndlessLoopThatCountsIsNotHeldUp(t *testing.T) {
	s := newSpinner(t, bt.Format4)
	require.NoError(t, bt.Set(s.blackboard, "n", int32(0)))
	s.load(`<RetryUntilSuccessful num_attempts="-1"><Sequence><Count n="{n}"/><ScriptCondition code="n == 5000"/></Sequence></RetryUntilSuccessful>`)
	s.expect(bt.Success, 5000)
}

func TestAFiniteLoopIsNotHeldUp(t *testing.T) {
	inBothFormats(t, func(s *spinner) {
		s.load(`<RetryUntilSuccessful num_attempts="5000"><Cond plan="F"/></RetryUntilSuccessful>`)
		s.expect(bt.Failure, 5000)
	})
}

func TestARoundThatWaitedIsAlwaysFollowedAtOnce(t *testing.T) {
	inBothFormats(t, func(s *spinner) {
		require.NoError(s.t, s.blackboard.SetText("plan", "S"))
		s.load(`<Repeat num_cycles="-1"><Act plan="{plan}"/></Repeat>`)
		s.expect(bt.Running, 1001)
		require.NoError(s.t, s.blackboard.SetText("plan", "SR"))
		s.expect(bt.Running, 1)
		s.expect(bt.Running, 2)
		s.expect(bt.Running, 2)
	})
}
