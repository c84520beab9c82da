package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rosgraph_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// pauseClock gives simulated time one reading, and no more.
func (r *rig) pauseClock() {
	clock := must(ros.NewPublisher(r.peer, rosgraph_msgs.ClockType(), "/clock", ros.QoS{Depth: 1}))
	require.NoError(r.t, clock.Publish(&rosgraph_msgs.Clock{Clock: builtin_interfaces.TimeOf(r.loop.Now())}))
	r.settle()
}

// secondNavigator starts another navigator on the rig's robot. failure is set if its autostart gives up.
func (r *rig) secondNavigator(args ...string) (nav *navigator.Navigator, failure *error) {
	parsed, _, err := ros.ParseArgs(append([]string{"--ros-args"}, args...))
	require.NoError(r.t, err)
	config, failure := r.config, new(error)
	config.Node = must(ros.NewNode(ros.Config{Name: "second", Distro: r.node.Distro(), Args: parsed, Driver: r.graph, Loop: r.loop}))
	config.OnAutostartFailed = func(err error) { *failure = err }
	return must(navigator.New(config)), failure
}

func TestASecondNavigatorNamesTheFirstAndLeavesItAlone(t *testing.T) {
	r := active(t, distro.Jazzy)
	goal := r.navigate(10, "")
	second, _ := r.secondNavigator()
	r.loop.RunFor(100 * ms)

	assert.ErrorContains(t, r.await(second.Start), `this robot already has a navigator, "/bt_navigator, process `)

	assert.Equal(t, lifecycle.Unconfigured, second.Lifecycle().State())
	r.arrive()
	assert.Equal(t, succeeded, goal.status)
}

func TestAStandbyTakesOverFromANavigatorThatIsDeadOrCleanedUp(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"dead": func(r *rig) { require.True(t, r.graph.Kill("/bt_navigator")) },
		"cleaned up": func(r *rig) {
			require.NoError(t, r.trigger(lifecycle.Deactivate))
			require.NoError(t, r.trigger(lifecycle.Cleanup))
		},
	} {
		r := active(t, distro.Jazzy)
		second, _ := r.secondNavigator()
		r.loop.RunFor(time.Second)
		end(r)
		require.NoError(t, r.await(second.Start), name)

		goal := r.navigate(10, "")
		r.loop.RunFor(100 * ms)
		r.arrive()
		assert.Equal(t, succeeded, goal.status, name)
	}
}

func TestASecondNavigatorWithdrawsHoweverLateItFindsTheFirst(t *testing.T) {
	for _, servers := range []time.Duration{0, time.Hour} { // so that it is active by then, or still activating
		r := active(t, distro.Jazzy)
		r.graph.Discovery = func(observer, found inproc.Endpoint) time.Duration {
			if observer.Node == "/robot" || found.Node == "/robot" {
				return servers
			}
			return 5 * time.Second
		}
		second, failure := r.secondNavigator("-p", "autostart_node:=true")
		r.loop.RunFor(4 * time.Second)
		require.NotEqual(t, lifecycle.Unconfigured, second.Lifecycle().State())

		r.loop.RunFor(5 * time.Second)

		assert.Equal(t, lifecycle.Unconfigured, second.Lifecycle().State())
		assert.ErrorContains(t, *failure, "/bt_navigator, process ")
		assert.Equal(t, lifecycle.Active, r.nav.Lifecycle().State())
	}
}

func TestAutostartGivesUpOnlyOnWhatCanNeverWork(t *testing.T) {
	for arg, want := range map[string]string{
		"default_nav_to_pose_bt_xml:=missing.xml": "missing.xml",
		"plugin_lib_names:=[libmine]":             "libmine",
		"default_nav_to_pose_bt_xml:=waits.xml":   "",
	} {
		r := newRig(t, distro.Jazzy, "autostart_node:=true", arg)
		r.tree("waits.xml", `<Spin server_name="not_there_yet"/>`)
		var failure error
		r.config.OnAutostartFailed = func(err error) { failure = err }
		must(navigator.New(r.config))
		r.loop.RunFor(time.Minute)
		if want == "" {
			assert.NoError(t, failure)
		} else {
			assert.ErrorContains(t, failure, want)
		}
	}
}

func TestGoalsAreRefusedUntilSimulatedTimeStarts(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d, "use_sim_time:=true")
		want := aborted
		if d >= distro.Lyrical {
			want = rejected
		}
		assert.Equal(t, want, r.navigate(10, "").status)
		assert.Equal(t, 1, r.logged("use_sim_time is set, but /clock has given no time yet"))
		assert.Empty(t, r.Plans)

		r.pauseClock()
		goal := r.navigate(10, "")
		r.loop.RunFor(100 * ms)
		r.arrive()
		assert.Equal(t, succeeded, goal.status)
	})
}

func TestAGoalThatComesDuringAutostartWaitsForIt(t *testing.T) {
	for _, serverComes := range []bool{true, false} {
		r := newRig(t, distro.Jazzy, "autostart_node:=true", "default_nav_through_poses_bt_xml:=waits.xml")
		r.tree("waits.xml", `<Spin server_name="late"/>`)
		must(navigator.New(r.config))
		r.loop.RunFor(1100 * ms)

		goal := r.navigate(10, "")

		require.Empty(t, r.Plans)
		if !serverComes {
			r.loop.RunFor(2 * time.Second)
			assert.Equal(t, aborted, goal.status)
			continue
		}
		must(rosaction.NewServer(r.peer, nav2_msgs.SpinAction(), "late",
			rosaction.ServerConfig[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]{}))
		r.loop.RunFor(200 * ms)
		r.arrive()
		assert.Equal(t, succeeded, goal.status)
	}
}
