package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func TestFailureReportsItsCodeAndDecidingNode(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		goal := r.navigate(10, r.tree("once.xml", planOnce))
		r.getStuck()
		assert.Equal(t, aborted, goal.status)
		assert.Equal(t, 1, r.logged("FollowPath (once.xml:3:"))
		if d > distro.Humble {
			assert.Equal(t, nav2_msgs.FollowPathResultFailedToMakeProgress, goal.result.ErrorCode)
			assert.Regexp(t, `^FollowPath \(once.xml:3:\d+\) failed: .*105`, goal.result.ErrorMsg)
		}
	})
}

func TestLowestCodeWinsWithItsMessage(t *testing.T) {
	r := active(t, distro.Kilted)
	goal := r.navigate(10, r.tree("tree.xml", "<Fallback>"+planOnce+plan+"</Fallback>"))
	r.PlanError = nav2_msgs.ComputePathToPoseResultNoValidPath
	r.getStuck()
	r.loop.RunFor(50 * ms)
	assert.Equal(t, nav2_msgs.FollowPathResultFailedToMakeProgress, goal.result.ErrorCode)
	assert.Regexp(t, "^stuck on a rug; ComputePathToPose .* the door is shut$", goal.result.ErrorMsg)
}

func TestWhichKeysAreErrorCodes(t *testing.T) {
	for _, test := range []struct {
		d              distro.Distro
		parameter, key string
		want           uint16
	}{
		{distro.Jazzy, "error_code_names:=[mine]", "mine", 105},
		{distro.Jazzy, "error_code_names:=[mine]", "follow_path_error_code", 0},
		{distro.Kilted, "error_code_name_prefixes:=[mine]", "mine_error_code", 105},
		{distro.Kilted, "error_code_name_prefixes:=[route]", "compute_route_error_code", 105},
	} {
		r := active(t, test.d, test.parameter)
		goal := r.navigate(10, r.tree("tree.xml", "<Sequence>"+plan+`<FollowPath path="{path}" error_code_id="{`+test.key+`}"/></Sequence>`))
		r.getStuck()
		assert.Equal(t, aborted, goal.status, test)
		assert.Equal(t, test.want, goal.result.ErrorCode, test)
	}
}

func TestSuccessCarriesNoErrorCode(t *testing.T) {
	r := active(t, distro.Kilted)
	goal := r.navigate(10, r.tree("tree.xml", "<ForceSuccess>"+planOnce+"</ForceSuccess>"))
	r.getStuck()
	assert.Equal(t, succeeded, goal.status)
	assert.Zero(t, goal.result)
}

func TestRobotThatWillNotStopIsNoSuccess(t *testing.T) {
	r := active(t, distro.Kilted)
	r.BrakeTime = time.Hour
	goal := r.navigate(10, r.tree("tree.xml", `<ForceSuccess><Timeout msec="100">`+planOnce+"</Timeout></ForceSuccess>"))
	r.loop.RunFor(3200 * ms)
	assert.Equal(t, aborted, goal.status)
	assert.Equal(t, nav2_msgs.NavigateToPoseResultUnknown, goal.result.ErrorCode)
	assert.Contains(t, goal.result.ErrorMsg, "follow_path")
}

type explode struct{}

func (*explode) Tick() (bt.Status, error) { panic("boom") }

func registerExplode(r *bt.Registry, _ *rosaction.Env) error {
	return bt.RegisterAction(r, "Explode", "", func(*bt.Node) (*explode, error) { return &explode{}, nil })
}

func TestPanicInANodeStopsTheRobotAndTheNextGoalWorks(t *testing.T) {
	r := newRig(t, distro.Kilted)
	r.config.NodeSets = append(r.config.NodeSets, registerExplode)
	require.NoError(t, r.start())
	goal := r.navigate(10, r.tree("tree.xml", "<Parallel>"+planOnce+`<Delay delay_msec="50"><Explode/></Delay></Parallel>`))
	r.loop.RunFor(100 * ms)
	assert.Equal(t, aborted, goal.status)
	assert.Equal(t, nav2_msgs.NavigateToPoseResultUnknown, goal.result.ErrorCode)
	assert.Contains(t, goal.result.ErrorMsg, "boom")
	assert.False(t, r.Driving())

	goal = r.navigate(10, "")
	r.arrive()
	assert.Equal(t, succeeded, goal.status)
}

func statusesOf(waypoints []nav2_msgs.WaypointStatus) (statuses []uint8) {
	for _, w := range waypoints {
		statuses = append(statuses, w.WaypointStatus)
	}
	return statuses
}

func TestWaypointStatuses(t *testing.T) {
	const pending, completed, failed = nav2_msgs.WaypointStatusPending, nav2_msgs.WaypointStatusCompleted, nav2_msgs.WaypointStatusFailed
	r := active(t, distro.Kilted)
	goal := r.navigateThrough("", 0, 5, 10) // the robot stands on the first
	r.loop.RunFor(50 * ms)
	assert.Equal(t, []uint8{completed, pending, pending}, statusesOf(goal.latest().WaypointStatuses))

	next := r.navigateThrough("", 7, 8)
	assert.Equal(t, []uint8{completed, failed, failed}, statusesOf(goal.result.WaypointStatuses))
	r.loop.RunFor(50 * ms)
	r.arrive()
	assert.Equal(t, []uint8{completed, completed}, statusesOf(next.result.WaypointStatuses))
	assert.Equal(t, nav2_msgs.WaypointStatus{WaypointStatus: completed, WaypointIndex: 1, WaypointPose: pose("map", 8)}, next.result.WaypointStatuses[1])

	refused := r.navigateThrough("missing.xml", 1)
	assert.Equal(t, nav2_msgs.NavigateThroughPosesResultFailedToLoadBehaviorTree, refused.result.ErrorCode)
	assert.Equal(t, []uint8{failed}, statusesOf(refused.result.WaypointStatuses))
}

func TestAnOldControllerErrorNeitherHidesThePlannersNorSetsOffRecoveries(t *testing.T) {
	r := active(t, distro.Jazzy)
	goal := r.navigate(10, "")
	r.getStuck()
	r.loop.RunFor(100 * ms)
	require.True(t, r.Driving())
	r.PlanError = nav2_msgs.ComputePathToPoseResultGoalOccupied
	r.loop.RunFor(2 * time.Second)
	assert.Equal(t, aborted, goal.status)
	assert.EqualValues(t, 206, goal.result.ErrorCode)
	assert.EqualValues(t, 1, goal.latest().NumberOfRecoveries)
}

// An update that has given no feedback yet looks like a stranded goal, and must not be taken for one in silence.
func TestSlowStopJustAfterAReplanIsNoSuccess(t *testing.T) {
	const driveBriefly = `<ForceSuccess><Timeout msec="1030"><PipelineSequence><RateController hz="1">` +
		plan + `</RateController>` + follow + `</PipelineSequence></Timeout></ForceSuccess>`
	for _, next := range []string{"", "<Spin/>"} {
		r := active(t, distro.Jazzy)
		r.BrakeTime = 6 * time.Second
		goal := r.navigate(10, r.tree("tree.xml", "<Sequence>"+driveBriefly+next+"</Sequence>"))
		for range 19 {
			r.loop.RunFor(50 * ms)
			r.Drive.Feedback(new(nav2_msgs.FollowPathFeedback))
		}
		r.loop.RunFor(4 * time.Second)

		require.True(t, r.Driving())
		assert.Equal(t, aborted, goal.status, next)
	}
}
