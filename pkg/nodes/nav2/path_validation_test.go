package nav2_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestIsPathValidAnswersWithinTheTick(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<IsPathValid path="{path}"/>`)
		planner := serve(r, nav2_msgs.IsPathValidService(), "is_path_valid", nav2_msgs.IsPathValidResponse{Success: true, IsValid: true})
		planner.delay = moment
		set(r, nav2.KeyPath, pathAlong())
		r.fails("empty")
		set(r, nav2.KeyPath, pathAlong(0, 1))
		r.expect("S")
		assert.Equal(t, pathAlong(0, 1), planner.requests[0].Path)
		planner.response.IsValid = false
		r.fails("blocked")
		planner.delay = time.Hour
		r.fails("is_path_valid")
	})
}

func TestValidatePath(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<ValidatePath path="{path}" layer_name="obstacles" collision_poses="{hits}"/>`)
	planner := serve(r, nav2_msgs.IsPathValidService(), "is_path_valid",
		nav2_msgs.IsPathValidResponse{Success: true, InvalidPoseIndices: []int32{-1, 1, 9}})
	set(r, nav2.KeyPath, pathAlong(0, 1, 2))
	r.fails("blocked")
	assert.Equal(t, nav2_msgs.IsPathValidRequest{
		Path: pathAlong(0, 1, 2), MaxCost: 254, LayerName: "obstacles", StopAtFirstCollision: true, MaxLookaheadDistance: -1,
	}, planner.requests[0])
	assert.Equal(t, posesAt(1), get[[]pose](r, "hits"))

	planner.response = nav2_msgs.IsPathValidResponse{IsValid: true}
	r.fails("could not check")
	planner.response.Success = true
	r.succeeds()
	assert.Empty(t, get[[]pose](r, "hits"))
}

func TestAPathCheckInAPipelineAsksAtEveryTick(t *testing.T) {
	for _, check := range []string{`<IsPathValid path="{path}"/>`, `<ValidatePath path="{path}"/>`} {
		r := newRobot(t, distro.Lyrical, `<PipelineSequence>`+check+follow+`</PipelineSequence>`)
		planner := serve(r, nav2_msgs.IsPathValidService(), "is_path_valid", nav2_msgs.IsPathValidResponse{Success: true, IsValid: true})
		controller := r.controller()
		set(r, nav2.KeyPath, pathAlong(0, 1))
		r.expect("RRR")
		assert.Len(t, planner.requests, 3)
		planner.response.IsValid = false
		r.fails("blocked")
		assert.Empty(t, controller.Live())
	}
}
