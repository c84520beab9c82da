package app

import (
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

type spinGoal = rosaction.ServerGoal[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]

// serveSpin starts a server that takes half a second to stop, and returns its node.
func serveSpin(t *testing.T, i *invocation, name string, onGoal func(*spinGoal)) *ros.Node {
	node, err := ros.NewNode(ros.Config{Name: "behaviors", Distro: distro.Jazzy, Driver: i.graph, Loop: i.loop, Bare: true})
	require.NoError(t, err)
	_, err = rosaction.NewServer(node, nav2_msgs.SpinAction(), name, rosaction.ServerConfig[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]{
		OnGoal:   onGoal,
		OnCancel: func(g *spinGoal) { i.loop.After(500*time.Millisecond, func() { g.Canceled(nil) }) },
	})
	require.NoError(t, err)
	return node
}

// A closablePipe discards what is written, until its reader goes.
type closablePipe struct{ closed atomic.Bool }

func (p *closablePipe) Write(data []byte) (int, error) {
	if p.closed.Load() {
		return 0, syscall.EPIPE
	}
	return len(data), nil
}

// spinUntil runs a command that spins the robot, and calls mishap once it does.
func spinUntil(t *testing.T, i *invocation, command string, mishap func(peer *ros.Node)) executed {
	var goal *spinGoal
	var peer *ros.Node
	peer = serveSpin(t, i, "spin", func(g *spinGoal) {
		goal = g
		i.loop.After(time.Second, func() { mishap(peer) })
	})
	file := treeFile(t, "<Spin/>")
	args := []string{"run", file, "--distro", "humble"}
	if command == "navigate" {
		i.env["ROS_DISTRO"] = "humble"
		args = strings.Fields("--ros-args -p autostart_node:=true -p default_nav_to_pose_bt_xml:=" + file + " -p default_nav_through_poses_bt_xml:=" + file)
		i.loop.After(2*time.Second, func() { click(t, peer) })
	}
	got := i.execute(args...)
	require.NotNil(t, goal, got.stderr)
	assert.True(t, goal.CancelRequested() && !goal.Active(), "the robot has stopped by the time of the exit")
	return got
}

func click(t *testing.T, peer *ros.Node) {
	publisher, err := ros.NewPublisher(peer, geometry_msgs.PoseStampedType(), "goal_pose", ros.QoS{Depth: 1})
	require.NoError(t, err)
	require.NoError(t, publisher.Publish(&geometry_msgs.PoseStamped{}))
}

func TestSignalStopsTheRobotBeforeTheExit(t *testing.T) {
	for command, want := range map[string]int{"navigate": 0, "run": 130} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT} {
			i := newInvocation(t)
			got := spinUntil(t, i, command, func(*ros.Node) { require.NoError(t, syscall.Kill(syscall.Getpid(), signal)) })
			assert.Equal(t, want, got.status, "%s on %v", command, signal)
		}
	}
}

func TestAutostartThatCanNeverWorkEndsTheProcess(t *testing.T) {
	got := execute(t, "--distro", "jazzy", "--ros-args", "-p", "autostart_node:=true", "-p", "default_nav_to_pose_bt_xml:="+treeFile(t, "<Spinn/>"))
	assert.Equal(t, 2, got.status)
	assert.Regexp(t, `autostart_node cannot activate the navigator: .*\n.*tree.xml:2:1: .*Spinn`, got.stderr)
}

func TestPanicOnTheLoopStopsTheRobotBeforeTheExit(t *testing.T) {
	for _, command := range []string{"navigate", "run"} {
		got := spinUntil(t, newInvocation(t), command, func(*ros.Node) { panic("in a callback") })
		assert.Equal(t, 2, got.status)
		assert.Contains(t, got.stderr, "Stopping after a panic: in a callback")
	}
}

// A brokenWatcher panics at every tick once it is broken, and at the end of the run.
type brokenWatcher struct {
	tickCounter
	broken bool
}

func (w *brokenWatcher) Ticked() {
	if w.broken {
		panic("in a watcher")
	}
}

func (w *brokenWatcher) RunEnded(runner.Outcome) { w.Ticked() }

func TestPanickingWatcherStopsTheRobotBeforeTheExit(t *testing.T) {
	for _, command := range []string{"navigate", "run"} {
		i, watcher := newInvocation(t), &brokenWatcher{}
		i.watch(watcher)
		assert.Equal(t, 2, spinUntil(t, i, command, func(*ros.Node) { watcher.broken = true }).status)
	}
}

func TestClosedOutputStopsTheRobotBeforeTheExit(t *testing.T) {
	i, pipe := newInvocation(t), &closablePipe{}
	i.stderr = pipe
	got := spinUntil(t, i, "navigate", func(peer *ros.Node) {
		pipe.closed.Store(true)
		click(t, peer) // so that there is something to log
	})
	assert.Zero(t, got.status)
}

// A stalledPipe takes nothing until it is closed, like a frozen ssh session.
type stalledPipe chan struct{}

func (p stalledPipe) Write(data []byte) (int, error) {
	<-p
	return len(data), nil
}

func TestStalledOutputDoesNotKeepTheRobotMoving(t *testing.T) {
	i, pipe := newInvocation(t), make(stalledPipe)
	i.stderr = pipe
	got := spinUntil(t, i, "navigate", func(*ros.Node) {
		close(pipe) // the loop got this far with every line of the log unread
		require.NoError(t, syscall.Kill(syscall.Getpid(), syscall.SIGTERM))
	})
	assert.Zero(t, got.status)
}
