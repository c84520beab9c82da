package navigator_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A world is all of Nav2 that the built-in trees need.
type world struct {
	*fakenav2.Nav2
	t       testing.TB
	loop    *loop.Loop
	peer    *ros.Node
	sensors *loop.Timer
}

func newWorld(t testing.TB, peer *ros.Node) *world {
	w := &world{Nav2: fakenav2.New(peer), t: t, loop: peer.Loop(), peer: peer}
	w.ServePlanner()
	w.ServeController()
	fakenav2.Serve(w.Nav2, nav2_msgs.SpinAction(), "spin", nil, nil)
	fakenav2.Serve(w.Nav2, nav2_msgs.WaitAction(), "wait", nil, nil)
	fakenav2.Serve(w.Nav2, nav2_msgs.BackUpAction(), "backup", nil, nil)
	w.ServeCostmap("local_costmap/clear_entirely_local_costmap")
	w.ServeCostmap("global_costmap/clear_entirely_global_costmap")
	require.NoError(t, ros.Answer(peer, nav2_msgs.IsPathValidService(), "is_path_valid",
		func(*nav2_msgs.IsPathValidRequest) nav2_msgs.IsPathValidResponse {
			return nav2_msgs.IsPathValidResponse{Success: true, IsValid: true}
		}))
	w.sensors = w.Localise()
	return w
}

// settle runs all that is due now, without letting time pass.
func (w *world) settle() { w.loop.RunFor(0) }

func (w *world) arrive() {
	w.Drive.Succeed(nil)
	w.settle()
}

func (w *world) getStuck() {
	w.Drive.Abort(&nav2_msgs.FollowPathResult{ErrorCode: nav2_msgs.FollowPathResultFailedToMakeProgress, ErrorMsg: "stuck on a rug"})
	w.settle()
}

func pose(frame string, x float64) (p geometry_msgs.PoseStamped) {
	p.Header.FrameID, p.Pose.Position.X, p.Pose.Orientation.W = frame, x, 1
	return p
}
