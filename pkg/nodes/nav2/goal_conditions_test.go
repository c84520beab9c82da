package nav2_test

import (
	"testing"

	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestGoalUpdatedIgnoresAChangeWhileTheTreeWasElsewhere(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<KeepRunningUntilFailure><Sequence>
		<ReactiveFallback><GoalUpdated/><Sync name="same"/></ReactiveFallback><Sleep msec="25"/>
	</Sequence></KeepRunningUntilFailure>`)
	set(r, nav2.KeyGoal, poseAt(1))
	r.expect("R")
	set(r, nav2.KeyGoal, poseAt(2))
	r.expect("RRRR")
	r.saw("same.tick=S", "same.tick=S")
}

func TestGoalUpdatedFiresThroughADecorator(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<ReactiveSequence><Inverter><GoalUpdated/></Inverter><Act name="wait" plan="R"/></ReactiveSequence>`)
		set(r, nav2.KeyGoal, poseAt(1))
		r.expect("R")
		set(r, nav2.KeyGoal, poseAt(2))
		r.expect("F")
	})
}

func TestGoalUpdatedCutsARecoveryShort(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<ReactiveFallback><GoalUpdated/><Act name="recovery" plan="R"/></ReactiveFallback>`)
		set(r, nav2.KeyGoal, poseAt(1))
		r.expect("RR")
		set(r, nav2.KeyGoal, poseAt(1))
		r.expect("R")
		set(r, nav2.KeyGoal, poseAt(2))
		r.expect("SR")
		set(r, nav2.KeyGoals, goalsAt(2))
		r.expect("S")
	})
}

func TestGlobalUpdatedGoal(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<GlobalUpdatedGoal goal="{target}"/>`)
	r.expect("SF")
	set(r, nav2.KeyGoal, poseAt(1))
	r.expect("F")
	set(r, "target", poseAt(1))
	r.expect("SF")
	r.newGoal("target")
	r.expect("SF")
	r.tree.Reset()
	r.expect("SF")
}

func TestTheGoalIsWatchedFromASubtree(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<root main_tree_to_execute="A">
		<BehaviorTree ID="A"><SubTree ID="B"/></BehaviorTree><BehaviorTree ID="B"><GlobalUpdatedGoal/></BehaviorTree></root>`)
	r.expect("SF")
	set(r, nav2.KeyGoal, poseAt(1))
	r.expect("SF")
}

func TestInitialPoseReceived(t *testing.T) {
	r := newRobot(t, distro.Humble, `<InitialPoseReceived/>`)
	r.expect("F")
	set(r, nav2.KeyInitialPoseReceived, true)
	r.expect("S")
	r.tree = r.Load(`<InitialPoseReceived initial_pose_received="false"/>`)
	r.fails("no initial pose")
}
