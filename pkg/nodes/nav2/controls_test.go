package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestPipelineSequenceKeepsTickingEarlierChildren(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PipelineSequence><Cond name="a" plan="RSRF"/><Act name="b" plan="R"/></PipelineSequence>`)
	r.expect("RRRF")
	r.saw("a.tick=R", "a.tick=S", "b.start=R", "a.tick=R", "b.running=R", "a.tick=F", "b.halted")
}

func TestRecoveryNodeRetriesWithinTheTick(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<RecoveryNode number_of_retries="2"><Sync name="a" plan="F"/><Sync name="b"/></RecoveryNode>`)
	r.expect("F")
	r.saw("a.tick=F", "b.tick=S", "a.tick=F", "b.tick=S", "a.tick=F")
}

func TestRecoveryNodeGivesTheTickBackWhenItsRetriesNeverWait(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<RecoveryNode number_of_retries="2500"><AlwaysFailure/><AlwaysSuccess/></RecoveryNode>`)
	r.expect("RRF")
}

func TestRecoveryNodeTakesANegativeCountAsNav2Does(t *testing.T) {
	const tree = `<RecoveryNode number_of_retries="-1"><Sync name="a" plan="FFFS"/><AlwaysSuccess/></RecoveryNode>`
	newRobot(t, distro.Humble, tree).expect("S")
	r := newRobot(t, distro.Jazzy, tree)
	r.expect("F")
	r.saw("a.tick=F", "a.tick=F")
}

func TestRecoveryNodeBlamesTheWorkWhenItsRecoveryFails(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<RecoveryNode><Sync name="work" plan="F"/><Act name="recovery" plan="RF"/></RecoveryNode>`)
	r.expect("RF")
	assert.Equal(t, "work", r.tree.Decider().Name())
}

func TestRoundRobinWrapsAroundBeforeLyrical(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<KeepRunningUntilFailure><RoundRobin><Sync name="a"/><Sync name="b"/></RoundRobin></KeepRunningUntilFailure>`)
		r.expect(map[bool]string{false: "RRR", true: "RFR"}[d == distro.Lyrical])
		r.saw("a.tick=S", "b.tick=S", "a.tick=S")
	})
}

func TestRoundRobinStartsEachGoalFromItsFirstChild(t *testing.T) {
	r := newRobot(t, distro.Humble, `<RoundRobin><Sync name="a"/><Sync name="b"/></RoundRobin>`)
	r.expect("S")
	r.tree.Reset()
	r.expect("S")
	r.saw("a.tick=S", "a.tick=S")
}

func TestNonblockingSequenceWaitsForAllAtOnce(t *testing.T) {
	r := newRobot(t, distro.Humble, `<NonblockingSequence><Cond name="a" plan="RS"/><Cond name="b"/></NonblockingSequence>`)
	r.expect("RS")
	r.saw("a.tick=R", "b.tick=S", "a.tick=S", "b.tick=S")
}

func TestPersistentSequenceSurvivesAHaltButNotANewGoal(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<PersistentSequence current_child_idx="{i}"><Sync name="a"/><Act name="b" plan="R"/></PersistentSequence>`)
	set(r, "i", 0)
	r.expect("R")
	require.NoError(t, r.tree.Halt())
	r.expect("R")
	r.saw("a.tick=S", "b.start=R", "b.halted", "b.start=R")
	r.tree.Reset()
	assert.Zero(t, get[int](r, "i"))

	set(r, "i", -1)
	r.faults("count from 0")

	set(r, "i", 0)
	r.expect("R")
	r.tree.Close()
	assert.Zero(t, get[int](r, "i"), "nor a reload")
}

func TestSingleTriggerRunsItsChildOnce(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PipelineSequence><SingleTrigger><Sync name="a"/></SingleTrigger><Cond plan="R" name="b"/></PipelineSequence>`)
	r.expect("R")
	r.fails("already run")
	r.expect("R")
	r.saw("a.tick=S", "b.tick=R", "a.tick=S", "b.tick=R")
}
