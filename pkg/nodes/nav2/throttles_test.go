package nav2_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func throttled(decorator, attributes string) string {
	return fmt.Sprintf(`<KeepRunningUntilFailure><PipelineSequence><%s %s><Sync name="a"/></%[1]s><Sleep msec="999999"/></PipelineSequence></KeepRunningUntilFailure>`,
		decorator, attributes)
}

func (r *robot) childRuns(within time.Duration) int {
	r.t.Helper()
	r.runs(within)
	return len(r.events.Take())
}

func TestRateController(t *testing.T) {
	r := newRobot(t, distro.Jazzy, throttled("RateController", `hz="2"`))
	assert.Equal(t, 1, r.childRuns(490*time.Millisecond))
	assert.Equal(t, 4, r.childRuns(2*time.Second))
}

func TestRateControllerFollowsAClockThatJumpsBack(t *testing.T) {
	registry, _ := offline(t, distro.Jazzy)
	var events bttest.Recorder
	var clock bttest.Clock
	require.NoError(t, bttest.RegisterLeaves(registry, &events))
	tree, err := registry.LoadText(`<root BTCPP_format="4"><BehaviorTree ID="Main">`+throttled("RateController", `hz="1"`)+`</BehaviorTree></root>`,
		bt.Options{Clock: &clock})
	require.NoError(t, err)
	var runs []int
	for _, step := range []time.Duration{time.Hour, -time.Minute, time.Second / 2, time.Second / 2} {
		clock.Advance(step)
		_, err := tree.Tick()
		require.NoError(t, err)
		runs = append(runs, len(events.Take()))
	}
	assert.Equal(t, []int{1, 0, 0, 1}, runs)
}

func TestDistanceController(t *testing.T) {
	r := newRobot(t, distro.Jazzy, throttled("DistanceController", `distance="1"`))
	r.fails("base_link")
	for _, step := range []struct {
		x    float64
		runs int
	}{{5, 1}, {5.9, 0}, {6, 1}, {6.5, 0}, {5, 1}} {
		r.moveTo(step.x)
		assert.Equal(t, step.runs, r.childRuns(moment), "at %v", step.x)
	}
}

func TestSpeedController(t *testing.T) {
	for speed, runs := range map[float64]int{0: 10, 0.5: 30, 2: 50} {
		r := newRobot(t, distro.Jazzy, throttled("SpeedController", `min_rate="1" max_rate="5" max_speed="1"`))
		r.odometry()(speed)
		assert.Equal(t, 2, r.childRuns(210*time.Millisecond), "the first period is the shortest")
		assert.InDelta(t, runs, r.childRuns(10*time.Second), 1, "at %v m/s", speed)
	}
}

func TestSpeedControllerRefusesARateOfZero(t *testing.T) {
	_, err := actiontest.New(t, distro.Jazzy, nav2.Register).TryLoad(`<SpeedController min_rate="0"><AlwaysSuccess/></SpeedController>`)
	assert.ErrorContains(t, err, "must be above 0")
}

func TestThrottlesThatWatchTheGoal(t *testing.T) {
	for _, decorator := range []string{"GoalUpdatedController", "SpeedController"} {
		r := newRobot(t, distro.Jazzy, throttled(decorator, ""))
		set(r, nav2.KeyGoal, poseAt(1))
		assert.Equal(t, 1, r.childRuns(moment))
		set(r, nav2.KeyGoal, poseAt(1))
		assert.Equal(t, 0, r.childRuns(moment))
		set(r, nav2.KeyGoals, goalsAt(2))
		assert.Equal(t, 1, r.childRuns(moment))
	}
}

func TestEveryThrottleReplansAtOnceOnPreemption(t *testing.T) {
	for _, decorator := range []string{`RateController hz="0.1"`, "DistanceController", "SpeedController", "GoalUpdatedController"} {
		r := newRobot(t, distro.Jazzy, `<PipelineSequence><`+decorator+`>`+plan+`</`+strings.Fields(decorator)[0]+`>`+follow+`</PipelineSequence>`)
		planner, controller := r.planner(0), r.controller()
		r.moveTo(0)
		for range 2 { // the same goal again counts
			r.preempt(poseAt(1))
			r.runs(3 * moment)
		}
		assert.Len(t, planner.Goals, 2, decorator)
		assert.Zero(t, controller.Cancels, decorator)
	}
}

func TestAPreemptedStageWaitsForTheOneBeforeIt(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PipelineSequence><RateController hz="1">`+plan+`</RateController>
		<RateController hz="1"><Sequence><Sync name="stage"/><TruncatePath input_path="{path}" output_path="{short}" distance="0"/></Sequence></RateController>
		<FollowPath path="{short}"/></PipelineSequence>`)
	r.planner(100 * time.Millisecond)
	controller := r.controller()
	for _, x := range []float64{1, 2} {
		r.preempt(poseAt(x))
		r.runs(50 * time.Millisecond)
		r.saw()
		r.runs(100 * time.Millisecond)
		r.saw("stage.tick=S")
	}
	assert.Len(t, controller.Goals, 2)
	assert.Zero(t, controller.Cancels)
}
