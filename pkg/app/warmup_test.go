package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rosgraph_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// broadcast publishes a message with the present time every 100 ms, but not at once.
func broadcast[M any](i *invocation, typ rosidl.Message[M], topic string, message func(builtin_interfaces.Time) M) {
	peer, err := ros.NewNode(ros.Config{Name: "robot", Distro: distro.Jazzy, Driver: i.graph, Loop: i.loop, Bare: true})
	require.NoError(i.t, err)
	publisher, err := ros.NewPublisher(peer, typ, topic, ros.QoS{Depth: 1})
	require.NoError(i.t, err)
	var later func()
	later = func() {
		i.loop.After(100*time.Millisecond, func() {
			require.NoError(i.t, publisher.Publish(new(message(builtin_interfaces.TimeOf(i.loop.Now())))))
			later()
		})
	}
	later()
}

func TestRunOnSimulatedTimeWaitsForTheClock(t *testing.T) {
	tree := treeFile(t, `<Timeout msec="60000"><Repeat num_cycles="2"><Sleep msec="1000"/></Repeat></Timeout>`)
	run := []string{"run", tree, "--distro", "jazzy", "--ros-args", "-p", "use_sim_time:=true"}
	assert.Equal(t, executed{2, "", "bt_navigator: use_sim_time is set, but /clock gave no time in 10s\n"}, execute(t, run...))

	i := newInvocation(t)
	broadcast(i, rosgraph_msgs.ClockType(), "/clock", func(now builtin_interfaces.Time) rosgraph_msgs.Clock { return rosgraph_msgs.Clock{Clock: now} })
	assert.Equal(t, executed{0, "SUCCESS\n", ""}, i.execute(run...))
}

func TestRunWaitsBrieflyForTheRobotsPose(t *testing.T) {
	run := []string{"run", treeFile(t, `<GetCurrentPose current_pose="{pose}"/>`), "--distro", "jazzy"}
	assert.Contains(t, execute(t, run...).stdout, `unknown frame "map"`)

	i := newInvocation(t)
	broadcast(i, tf2_msgs.TFMessageType(), "/tf", func(now builtin_interfaces.Time) tf2_msgs.TFMessage {
		link := geometry_msgs.NewTransformStamped()
		link.Header.Stamp, link.Header.FrameID, link.ChildFrameID = now, "map", "base_link"
		return tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{link}}
	})
	assert.Equal(t, executed{0, "SUCCESS\n", ""}, i.execute(run...))
}
