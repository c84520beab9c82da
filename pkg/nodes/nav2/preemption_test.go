package nav2_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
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

func TestAPreemptionReplansAtOnceWithoutStoppingTheRobot(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r, planner, controller := driving(t, d, replanning, 100*time.Millisecond)
		r.preempt(poseAt(2))
		r.expect("R")
		assert.Equal(t, poseAt(2), planner.Last().Request.Goal)
		r.runs(200 * time.Millisecond)
		assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
		assert.Len(t, controller.Goals, 2)
		assert.Zero(t, controller.Cancels)
		controller.Last().Succeed(nil)
		r.succeeds()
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
					r.runs(delay - time.Millisecond)
				}
				if len(controller.Goals) == 1 {
					end(controller)
				}
				r.runs(300 * time.Millisecond)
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
			r.runs(300 * time.Millisecond)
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
	r.runs(200 * time.Millisecond)
	finish()
	r.runs(moment)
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
	r.runs(200 * time.Millisecond)
	require.Len(t, controller.Goals, 2)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
}

func TestATreeThatPlansOnceStopsAtOnceAndPlansAgain(t *testing.T) {
	for _, xml := range []string{
		`<Sequence>` + plan + follow + `</Sequence>`,
		`<Parallel><Act plan="R"/><Sequence>` + plan + follow + `</Sequence></Parallel>`,
		`<Sequence><SetBlackboard output_key="copy" value="{goal}"/>` + strings.Replace(replanning, "{goal}", "{copy}", 1) + `</Sequence>`,
	} {
		r, _, controller := driving(t, distro.Jazzy, xml, 100*time.Millisecond)
		r.preempt(poseAt(2))
		r.expect("R")
		assert.Equal(t, 1, controller.Cancels)
		r.runs(200 * time.Millisecond)
		assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
	}
}

func TestAnArrivalAtTheOldGoalIsNoSuccess(t *testing.T) {
	r, _, controller := driving(t, distro.Jazzy, `<Sequence>`+plan+follow+`<Sleep msec="500"/></Sequence>`, 0)
	controller.Last().Succeed(nil)
	r.runs(moment)
	r.preempt(poseAt(2))
	r.runs(time.Second)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
}

func TestTheRobotDrivesOnAfterAFirstPlanOrACheckOfTheGoal(t *testing.T) {
	for _, before := range []string{plan, `<Inverter><GoalReached goal="{goal}"/></Inverter>`} {
		r := newRobot(t, distro.Jazzy, `<Sequence>`+before+replanning+`</Sequence>`)
		r.planner(100 * time.Millisecond)
		controller := r.controller()
		r.moveTo(0)
		for _, x := range []float64{1, 2} {
			r.preempt(poseAt(x))
			r.runs(300 * time.Millisecond)
			assert.Equal(t, pathAlong(0, x), controller.Last().Request.Path)
		}
		assert.Zero(t, controller.Cancels, before)
	}
}

func TestAFailedPlanDoesNotReplaceTheOldPath(t *testing.T) {
	r, planner, controller := driving(t, distro.Jazzy,
		strings.Replace(replanning, plan, `<RetryUntilSuccessful num_attempts="2">`+plan+`</RetryUntilSuccessful>`, 1), 100*time.Millisecond)
	r.preempt(poseAt(2))
	r.runs(moment)
	planner.Last().Abort(nil)
	r.runs(200 * time.Millisecond)
	require.Len(t, controller.Goals, 2)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
	assert.Zero(t, controller.Cancels)
}

func TestGoalsFasterThanThePlannerStillMoveTheRobot(t *testing.T) {
	r := newRobot(t, distro.Jazzy, replanning)
	r.planner(150 * time.Millisecond)
	controller := r.controller()
	for tick := range 300 {
		if tick%10 == 0 && !r.tree.PlanOverdue() {
			r.preempt(poseAt(float64(tick)))
		}
		r.expect("R")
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
				r.runs(200 * time.Millisecond)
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
	controller := r.controller()
	r.preempt(poseAt(1))
	r.runs(200 * time.Millisecond)
	r.preempt(poseAt(2))
	checker.response.IsValid = false
	r.runs(moment)
	assert.Equal(t, 1, controller.Cancels, "the robot stops, but the old path does not fail the new goal")
	assert.Equal(t, pathAlong(0, 1), checker.requests[len(checker.requests)-1].Path)
}
