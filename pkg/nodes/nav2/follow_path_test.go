package nav2_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func following(t *testing.T, d distro.Distro, ports string) (*robot, *controller) {
	t.Helper()
	r := newRobot(t, d, `<FollowPath path="{path}" `+ports+`/>`)
	controller := r.controller()
	set(r, nav2.KeyPath, pathAlong(0, 1))
	r.runs(moment)
	return r, controller
}

func TestFollowPathUpdatesOnlyForADifferentPathOrPlugin(t *testing.T) {
	r, controller := following(t, distro.Jazzy, `controller_id="{id}" goal_checker_id="g" progress_checker_id="p"`)
	for _, path := range []nav_msgs.Path{pathAlong(0, 1), {}, pathAlong()} {
		set(r, nav2.KeyPath, path)
		r.runs(moment)
	}
	assert.Len(t, controller.Goals, 1)

	set(r, "id", "Careful")
	r.runs(moment)
	assert.Equal(t, &nav2_msgs.FollowPathGoal{Path: pathAlong(0, 1), ControllerID: "Careful", GoalCheckerID: "g", ProgressCheckerID: "p"},
		controller.Last().Request)
	set(r, nav2.KeyPath, pathAlong(0, 2))
	r.runs(moment)
	assert.Equal(t, pathAlong(0, 2), controller.Last().Request.Path)
	assert.Len(t, controller.Goals, 3)
	assert.Zero(t, controller.Cancels)
}

func TestFollowPathStopsRatherThanFollowNaN(t *testing.T) {
	r, controller := following(t, distro.Jazzy, "")
	set(r, nav2.KeyPath, pathAlong(0, math.NaN()))
	r.fails("NaN")
	assert.Len(t, controller.Goals, 1)
	assert.Equal(t, 1, controller.Cancels)
}

func TestFollowPathOutputsTrackingFeedbackUntilItEnds(t *testing.T) {
	r, controller := following(t, distro.Lyrical, `tracking_feedback="{tracking}" path_handler_id="h"`)
	assert.Equal(t, "h", controller.Last().Request.PathHandlerID)
	tracking := nav2_msgs.TrackingFeedback{PositionTrackingError: 0.5}
	controller.Last().Feedback(&nav2_msgs.FollowPathFeedback{TrackingFeedback: tracking})
	r.runs(moment)
	assert.Equal(t, tracking, get[nav2_msgs.TrackingFeedback](r, "tracking"))
	controller.Last().Succeed(nil)
	r.succeeds()
	assert.Zero(t, get[nav2_msgs.TrackingFeedback](r, "tracking"))
}

func TestFollowPathDoesNotSendAnOutdatedPathAgainForANewPlugin(t *testing.T) {
	r, _, controller := driving(t, distro.Jazzy, strings.Replace(replanning, "<FollowPath", `<FollowPath controller_id="{id}"`, 1), 100*time.Millisecond)
	r.preempt(poseAt(2))
	set(r, "id", "Careful")
	r.runs(moment)
	assert.Len(t, controller.Goals, 1)
	r.runs(200 * time.Millisecond)
	assert.Equal(t, &nav2_msgs.FollowPathGoal{Path: pathAlong(0, 2), ControllerID: "Careful"}, controller.Last().Request)
}

func TestARobotThatLeftItsBoundsMayDriveAgain(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<ReactiveSequence><IsWithinPathTrackingBounds tracking_feedback="{tracking}"/>
		<FollowPath path="{path}" tracking_feedback="{tracking}"/></ReactiveSequence>`)
	controller := r.controller()
	set(r, nav2.KeyPath, pathAlong(0, 1))
	r.runs(moment)
	controller.Last().Feedback(&nav2_msgs.FollowPathFeedback{TrackingFeedback: nav2_msgs.TrackingFeedback{PositionTrackingError: 9}})
	r.fails("further left")
	r.runs(moment)
	assert.Len(t, controller.Goals, 2)
}
