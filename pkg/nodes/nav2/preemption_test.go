package nav2_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

const (
	plan   = `<ComputePathToPose goal="{goal}" path="{path}"/>`
	follow = `<FollowPath path="{path}"/>`

	replanning = `<PipelineSequence><RateController hz="1">` + plan + `</RateController>` + follow + `</PipelineSequence>`
)

// driving returns a robot that is following a path to x = 1.
func driving(t *testing.T, d distro.Distro, xml string, planning time.Duration) (*robot, *planServer, *controller) {
	t.Helper()
	r := newRobot(t, d, xml)
	planner, controller := r.planner(planning), r.controller()
	r.preempt(poseAt(1))
	r.runs(planning + 2*moment)
	require.Equal(t, pathAlong(0, 1), controller.Last().Request.Path)
	return r, planner, controller
}

// runsUnaided asserts that the tree keeps RUNNING and asks for no restart.
func (r *robot) runsUnaided(d time.Duration) {
	r.t.Helper()
	r.runs(d)
	require.False(r.t, r.needsRestart())
}

func TestAPreemptionReplansAtOnceWithoutStoppingTheRobot(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r, planner, controller := driving(t, d, replanning, 100*time.Millisecond)
		r.preempt(poseAt(2))
		r.expect("R")
		assert.Equal(t, poseAt(2), planner.Last().Request.Goal)
		r.runsUnaided(200 * time.Millisecond)
		assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
		assert.Len(t, controller.Goals, 2)
		assert.Zero(t, controller.Cancels)
		controller.Last().Succeed(nil)
		r.succeeds()
		assert.False(t, nav2.NeedsRestart(r.Env, r.tree, bt.Success))
	})
}

func TestNoOutcomeOfTheOldPathEndsTheNewGoal(t *testing.T) {
	for name, end := range map[string]func(*controller){
		"success": func(c *controller) { c.Last().Succeed(nil) },
		"abort":   func(c *controller) { c.Last().Abort(nil) },
	} {
		for delay := time.Duration(0); delay <= 110*time.Millisecond; delay += 10 * time.Millisecond {
			t.Run(fmt.Sprint(name, " after ", delay), func(t *testing.T) {
				r, _, controller := driving(t, distro.Jazzy, replanning, 100*time.Millisecond)
				r.preempt(poseAt(2))
				if delay > 0 {
					r.runsUnaided(delay - time.Millisecond)
				}
				if len(controller.Goals) == 1 {
					end(controller)
				}
				r.runsUnaided(300 * time.Millisecond)
				assert.Len(t, controller.Live(), 1)
				assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
			})
		}
	}
}

func TestAPlanForTheOldGoalIsDiscarded(t *testing.T) {
	for _, xml := range []string{replanning, `<Sequence>` + plan + follow + `</Sequence>`} {
		for _, arrived := range []bool{false, true} {
			r := newRobot(t, distro.Jazzy, xml)
			r.planner(100 * time.Millisecond)
			controller := r.controller()
			r.preempt(poseAt(1))
			r.runs(moment)
			if arrived {
				r.Loop.RunFor(time.Second)
			}
			r.preempt(poseAt(2))
			r.runsUnaided(300 * time.Millisecond)
			require.Len(t, controller.Goals, 1)
			assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
		}
	}
}

func TestAnOldPathIsNotSmoothedIntoANewOne(t *testing.T) {
	const smooth = `<SmoothPath unsmoothed_path="{path}" smoothed_path="{smooth}"/>`
	r := newRobot(t, distro.Jazzy, `<PipelineSequence><RateController hz="1">`+plan+`</RateController>`+smooth+`<FollowPath path="{smooth}"/></PipelineSequence>`)
	r.planner(100 * time.Millisecond)
	smoother, controller := actiontest.Serve(r.Rig, nav2_msgs.SmoothPathAction(), "smooth_path", nil), r.controller()
	finish := func() { smoother.Last().Succeed(&nav2_msgs.SmoothPathResult{Path: smoother.Last().Request.Path}) }
	r.preempt(poseAt(1))
	r.runs(200 * time.Millisecond)
	r.preempt(poseAt(2))
	finish()
	r.runsUnaided(200 * time.Millisecond)
	finish()
	r.runsUnaided(moment)
	require.Len(t, controller.Goals, 1)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
}

func TestADerivedPathIsOldUntilItIsWrittenAgain(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PipelineSequence><RateController hz="1"><Sequence>`+plan+
		`<ConcatenatePaths input_path1="{path}" output_path="{copy}"/></Sequence></RateController><FollowPath path="{copy}"/></PipelineSequence>`)
	r.planner(100 * time.Millisecond)
	controller := r.controller()
	r.preempt(poseAt(1))
	r.runs(200 * time.Millisecond)
	r.preempt(poseAt(2))
	controller.Last().Succeed(nil)
	r.runsUnaided(200 * time.Millisecond)
	require.Len(t, controller.Goals, 2)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
}

func TestATreeThatPlansOnceNeedsARestart(t *testing.T) {
	r, _, controller := driving(t, distro.Jazzy, `<Sequence>`+plan+follow+`</Sequence>`, 0)
	r.preempt(poseAt(2))
	r.expect("RR")
	require.True(t, r.needsRestart())
	r.tree.Reset()
	r.runsUnaided(4 * moment)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
}

func TestARestartIsNotPutOffForEverByABusyNeighbour(t *testing.T) {
	r, _, _ := driving(t, distro.Jazzy, `<Parallel><Act plan="R"/><Sequence>`+plan+follow+`</Sequence></Parallel>`, 0)
	r.preempt(poseAt(2))
	r.runsUnaided(4 * time.Second)
	r.runs(2 * time.Second)
	assert.True(t, r.needsRestart())
}

func TestSuccessOnTheOldPlanNeedsARestart(t *testing.T) {
	r, _, controller := driving(t, distro.Jazzy, `<Sequence>`+plan+follow+`<Sleep msec="500"/></Sequence>`, 0)
	controller.Last().Succeed(nil)
	r.runs(moment)
	r.preempt(poseAt(2))
	r.succeeds()
	assert.True(t, nav2.NeedsRestart(r.Env, r.tree, bt.Success))
	assert.False(t, nav2.NeedsRestart(r.Env, r.Load(`<AlwaysSuccess/>`), bt.Success), "another tree")
}

func TestAPlannerWhoseGoalWasDerivedFromTheOldOneNeedsARestart(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<ComputePathToPose goal="{derived}" path="{path}"/>`)
	r.planner(time.Second)
	set(r, "derived", poseAt(1))
	r.runsUnaided(moment)
	r.preempt(poseAt(2))
	r.expect("R")
	assert.True(t, r.needsRestart())
}

func TestGoalsFasterThanThePlannerStillMoveTheRobot(t *testing.T) {
	r := newRobot(t, distro.Jazzy, replanning)
	r.planner(150 * time.Millisecond)
	controller := r.controller()
	for tick := range 300 {
		if tick%10 == 0 && !nav2.PlanOverdue(r.Env, r.tree) {
			r.preempt(poseAt(float64(tick)))
		}
		r.expect("R")
		require.False(t, r.needsRestart())
	}
	assert.GreaterOrEqual(t, len(controller.Goals), 5)
	assert.Zero(t, controller.Cancels)
}

func TestALaterStageThatReadsThePathOutlastsAPreemption(t *testing.T) {
	for _, stage := range []string{
		`<ReactiveSequence><IsPathValid path="{path}"/>` + follow + `</ReactiveSequence>`,
		`<ValidatePath path="{path}"/>` + follow,
		`<GetPoseFromPath path="{path}" index="-1" pose="{end}"/>` + follow,
		`<TruncatePathLocal input_path="{path}" output_path="{local}"/><FollowPath path="{local}"/>`,
	} {
		t.Run(stage, func(t *testing.T) {
			r := newRobot(t, distro.Jazzy, `<PipelineSequence><RateController hz="1">`+plan+`</RateController>`+stage+`</PipelineSequence>`)
			serve(r, nav2_msgs.IsPathValidService(), "is_path_valid", nav2_msgs.IsPathValidResponse{IsValid: true})
			r.planner(100 * time.Millisecond)
			controller := r.controller()
			r.moveTo(0)
			for _, x := range []float64{1, 2} {
				r.preempt(poseAt(x))
				r.runsUnaided(200 * time.Millisecond)
				assert.Equal(t, pathAlong(0, x), controller.Last().Request.Path)
			}
			assert.Len(t, controller.Goals, 2)
			assert.Zero(t, controller.Cancels)
		})
	}
}

func TestAGuardChecksTheOldPathWhileTheRobotIsStillOnIt(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PipelineSequence><RateController hz="1">`+plan+`</RateController><IsPathValid path="{path}"/>`+follow+`</PipelineSequence>`)
	checker := serve(r, nav2_msgs.IsPathValidService(), "is_path_valid", nav2_msgs.IsPathValidResponse{IsValid: true})
	r.planner(100 * time.Millisecond)
	r.controller()
	r.preempt(poseAt(1))
	r.runs(200 * time.Millisecond)
	r.preempt(poseAt(2))
	checker.response.IsValid = false
	r.fails("blocked")
	assert.Equal(t, pathAlong(0, 1), checker.requests[len(checker.requests)-1].Path)
}
