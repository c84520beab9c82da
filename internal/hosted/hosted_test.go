package hosted_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

const (
	succeeded = action_msgs.GoalStatusStatusSucceeded
	canceled  = action_msgs.GoalStatusStatusCanceled
	aborted   = action_msgs.GoalStatusStatusAborted

	plan      = `<Plan goal="{goal}" path="{path}"/>`
	drive     = `<Drive path="{path}"/>`
	ourPlan   = `<ComputePathToPose goal="{goal}" path="{path}"/>`
	ourDrive  = `<FollowPath path="{path}"/>`
	planOnce  = "<Sequence2>" + plan + drive + "</Sequence2>"
	replanned = "<PipelineSequence><Once>" + plan + "</Once>" + drive + "</PipelineSequence>"
)

func TestHostedAndOwnNodesMix(t *testing.T) {
	for _, body := range []string{
		planOnce, replanned,
		"<Sequence2>" + ourPlan + drive + "</Sequence2>",
		"<Sequence>" + plan + "<Once>" + ourDrive + "</Once></Sequence>",
		`<Sequence2><SubTree ID="Sub" to="{goal}" way="{path}"/>` + ourDrive + "</Sequence2>",
	} {
		r := newRig(t)
		trip := r.navigate(4, r.tree(body, `<Plan goal="{to}" path="{way}"/>`))
		require.True(t, r.robot.Driving(), "%s: %s", body, trip.reason)
		assert.Equal(t, 4.0, r.robot.Destination().X)
		assert.Equal(t, []string{"/follow_path/_action/cancel_goal"}, slices.Collect(maps.Values(r.ledger)), "the watchdog knows the goal")
		r.robot.Drive.Succeed(nil)
		r.loop.RunFor(20 * ms)
		assert.Equal(t, succeeded, trip.status, body)
		assert.Zero(t, r.robot.Cancels)
		assert.Empty(t, r.ledger)
	}
}

func TestValueCrossesOnlyWhenItHasChangedAndIsRead(t *testing.T) {
	r := newRig(t)
	r.navigate(4, r.tree(`<Sequence>`+ourPlan+`<ReactiveSequence><SetBlackboard output_key="word" value="same"/><IsSet text="{word}"/>`+drive+"</ReactiveSequence></Sequence>"))
	r.loop.RunFor(time.Second)
	fetches := slices.DeleteFunc(r.events, func(e string) bool { return e[:5] != "fetch" })
	assert.Equal(t, []string{"fetch word", "fetch path"}, fetches)
}

func TestRecoveriesCountFromSubtrees(t *testing.T) {
	r := newRig(t)
	trip := r.navigate(1, r.tree(`<Sequence><Recover/><SubTree ID="Sub"/><ScriptCondition code="number_recoveries == 2"/></Sequence>`, "<Recover/>"))
	assert.Equal(t, succeeded, trip.status, trip.reason)
}

func TestPrivateValuesStayInTheHostWhileAKeyHoldsThem(t *testing.T) {
	r := newRig(t)
	trip := r.navigate(1, r.tree(`<Sequence><Make map="{first}"/><Script code="copy := first"/>`+
		`<Repeat num_cycles="100"><Make map="{first}"/></Repeat><Use map="{first}"/><SubTree ID="Sub" m="{copy}"/></Sequence>`, `<Use map="{m}"/>`))
	r.loop.RunFor(time.Second)
	assert.Equal(t, succeeded, trip.status, trip.reason)
	assert.Less(t, len(r.host.handles), 12)
}

func TestKeyWithTwoTypesIsALoadError(t *testing.T) {
	rig := actiontest.New(t, distro.Jazzy, nav2.Register, hosted.Described(manifests(library())).Offline)
	for body, want := range map[string]string{
		`<Make map="{path}"/>` + ourDrive:     "Make: the port map needs {path} to be my::Map, but it is nav_msgs::msg::Path at tree.xml:1:",
		`<Make map="{path}"/>` + drive:        "to be my::Map, but it is nav_msgs::msg::Path",
		`<Use map="{n}"/><Sleep msec="{n}"/>`: "to be my::Map, but it is unsigned int",
	} {
		_, err := rig.TryLoad("<Sequence>" + body + "</Sequence>")
		assert.ErrorContains(t, err, want)
	}
	tree := rig.Load(`<Sequence><SetBlackboard output_key="m" value="1;2"/><Plan goal="1;2;0" path="{p}"/><Use map="{m}"/></Sequence>`)
	_, err := rig.TryTick(tree)
	assert.ErrorContains(t, err, "a C++ node cannot run in virtual time: script Plan under mocks")
}

func TestLibraryWinsOverBuiltIn(t *testing.T) {
	mine := hosted.Described([]wire.Manifest{{ID: "Spin", Kind: bt.KindAction, Help: "mine"}}).Offline
	for _, sets := range [][]rosaction.NodeSet{{nav2.Register, mine}, {mine, nav2.Register}} {
		all := actiontest.New(t, distro.Jazzy, sets...).Registry.Manifests()
		assert.Equal(t, "mine", all[slices.IndexFunc(all, func(m bt.Manifest) bool { return m.ID == "Spin" })].Help)
	}
}

func TestPluginsGetTheNavigatorsParameters(t *testing.T) {
	r := newRig(t, "-p", "mine:=3", "-p", "bt_navigator_navigate_to_pose_rclcpp_node:theirs:=4", "-r", "bt_navigator:/tf:=/robot/tf")
	given := map[string]int64{}
	for _, payload := range r.started.Parameters {
		var p rcl_interfaces.Parameter
		require.NoError(t, rcl_interfaces.ParameterMsgType().Unmarshal(distro.Jazzy, payload, &p))
		given[p.Name] = p.Value.IntegerValue
	}
	assert.Subset(t, given, map[string]int64{"mine": 3, "bt_loop_duration": 10})
	assert.NotContains(t, given, "theirs", "a plugin declares that itself")
	assert.Equal(t, "/robot/tf", r.started.TF)
}

func TestGoalIsCancelledEvenBeforeItsServerHasIt(t *testing.T) {
	r := newRig(t)
	r.delayRequests("/follow_path/_action/send_goal", 300*ms)
	trip := r.navigate(4, r.tree(planOnce))
	r.cancel("navigate_to_pose")
	r.loop.RunFor(time.Second)
	require.NotNil(t, r.robot.Drive)
	assert.False(t, r.robot.Driving())
	assert.Equal(t, canceled, trip.status)
}

func TestGoalThatIsAcceptedTooLateFailsAndIsCancelled(t *testing.T) {
	r := newRig(t)
	r.delayRequests("/follow_path/_action/send_goal", 1500*ms)
	trip := r.navigate(4, r.tree(planOnce))
	r.loop.RunFor(2 * time.Second)
	require.NotNil(t, r.robot.Drive)
	assert.False(t, r.robot.Driving())
	assert.Contains(t, trip.reason, "/follow_path did not answer within 1s")
}

func TestLostServerFailsTheNode(t *testing.T) {
	r := newRig(t)
	trip := r.navigate(4, r.tree(planOnce))
	r.graph.Intercept = dropAll("/follow_path")
	require.NoError(t, r.robot.Servers["follow_path"].Close())
	r.loop.RunFor(100 * ms)
	assert.Contains(t, trip.reason, "server /follow_path was lost")
}

func TestOneMoverAtATime(t *testing.T) {
	for _, movers := range [][2]string{{"<Turn/>", drive}, {"<Turn/>", ourDrive}, {"<Spin/>", drive}} {
		r := newRig(t)
		r.robot.BrakeTime = 2 * time.Second // longer than server_timeout
		// The reactive parent starts the turn before it halts the drive.
		trip := r.navigate(4, r.tree(`<Sequence>`+plan+`<ReactiveSequence><Fallback><Inverter><TimeExpired seconds="1"/></Inverter>`+
			movers[0]+`</Fallback>`+movers[1]+"</ReactiveSequence></Sequence>"))
		r.loop.RunFor(2800 * ms)
		require.Equal(t, 1, r.robot.Cancels, trip.reason)
		assert.Empty(t, r.spins)
		r.loop.RunFor(300 * ms)
		assert.False(t, r.robot.Driving())
		assert.Len(t, r.spins, 1, movers)
	}
}

func TestOperatorsCancelEndsTheRun(t *testing.T) {
	r := newRig(t)
	trip := r.navigate(4, r.tree("<Sequence>"+planOnce+"<Turn/></Sequence>"))
	r.cancel("follow_path")
	r.loop.RunFor(100 * ms)
	assert.Contains(t, trip.reason, "another client cancelled the goal that Drive")
	assert.Empty(t, r.spins)
}

func TestGoalThatIsLeftRunningEndsWithTheRun(t *testing.T) {
	r := newRig(t)
	trip := r.navigate(4, r.tree(`<Sequence><Launch/><Sleep msec="500"/></Sequence>`))
	assert.True(t, r.robot.Driving())
	r.loop.RunFor(500 * ms)
	assert.Equal(t, succeeded, trip.status)
	assert.False(t, r.robot.Driving())
	assert.Equal(t, 1, r.count("halt Launch"), "BehaviorTree.CPP halts every node at the end")
}

func TestPreemption(t *testing.T) {
	for body, stops := range map[string]int{replanned: 0, planOnce: 1} {
		r := newRig(t)
		r.robot.PlanDelay = 50 * ms
		tree := r.tree(body)
		first := r.navigate(4, tree)
		second := r.navigate(7, tree)
		assert.Equal(t, aborted, first.status)
		assert.True(t, r.robot.Driving())
		assert.Equal(t, 7.0, r.robot.Destination().X, body)
		assert.Equal(t, stops, r.robot.Cancels, body)
		r.robot.Drive.Succeed(nil)
		r.loop.RunFor(20 * ms)
		assert.Equal(t, succeeded, second.status)
	}
}

func TestRestartDoesNotLetADecoratorUndoAnEarlyStep(t *testing.T) {
	for early, halts := range map[string]int{"<Misbehave/>": 0, "": 1} {
		r := newRig(t)
		r.faults["tick"] = func(p *plugin) { p.note("slow down") }
		tree := r.tree("<Restore><Sequence>" + early + ourPlan + ourDrive + "</Sequence></Restore>")
		r.navigate(4, tree)
		r.navigate(7, tree)
		assert.Equal(t, 7.0, r.robot.Destination().X)
		assert.Equal(t, 1-halts, r.count("slow down"))
		assert.Equal(t, halts, r.count("halt Restore"))
		r.cancel("navigate_to_pose")
		r.loop.RunFor(100 * ms)
		assert.Equal(t, halts+1, r.count("halt Restore"))
	}
}

func TestArrivalAtTheOldGoalIsNoSuccess(t *testing.T) {
	r := newRig(t)
	tree := r.tree(replanned)
	r.navigate(4, tree)
	r.robot.PlanDelay = 300 * ms
	second := r.navigate(7, tree)
	r.robot.Drive.Succeed(nil)
	r.loop.RunFor(time.Second)
	assert.Zero(t, second.status)
	assert.True(t, r.robot.Driving())
	assert.Equal(t, 7.0, r.robot.Destination().X)
}

func TestPauseStopsAndResumeSendsAgain(t *testing.T) {
	for _, body := range []string{planOnce, "<Sequence>" + ourPlan + `<IsDriven path="{path}"/></Sequence>`} {
		r := newRig(t)
		trip := r.navigate(4, r.tree(body))
		for _, service := range []string{"pause", "resume"} {
			call(r, std_srvs.TriggerService(), "bt_navigator/"+service, std_srvs.TriggerRequest{}, func(*std_srvs.TriggerResponse) {})
			r.loop.RunFor(100 * ms)
			assert.Equal(t, service == "resume", r.robot.Driving(), body)
		}
		assert.Zero(t, trip.status)
		assert.Equal(t, 1, r.robot.Plans)
	}
}

func TestViewersCanAskAboutHostedNodes(t *testing.T) {
	r := newRig(t)
	var sender *bt.Node
	r.nav.Host().WatchGoals(func(event rosaction.GoalEvent) { sender = event.Node })
	r.navigate(4, r.tree(planOnce))
	assert.Equal(t, "Drive", sender.ID())
	assert.Empty(t, sender.Witnessed())
	assert.Empty(t, sender.Parent().Witnessed())
}

func TestConstructorIsTriedAgainWhileItsServerMayYetAppear(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.robot.Servers["spin"].Close())
	tree := r.tree("<Turn/>")
	trip := r.navigate(1, tree)
	r.loop.RunFor(6 * time.Second)
	assert.Contains(t, trip.reason, "servers missing: /spin (needed by Turn)")

	r.host.crash()
	r.loop.RunFor(0)
	r.at(2500*ms, r.serveSpin) // as late as a new process may discover it
	r.navigate(1, tree)
	r.loop.RunFor(4 * time.Second)
	assert.Len(t, r.spins, 1)
}

func TestNodeThatCanDoWithoutItsServerWaitsOnlyWhileTheHostIsNew(t *testing.T) {
	for discovery, want := range map[time.Duration]string{2500 * ms: "", time.Hour: "unreachable"} {
		r := newRig(t)
		found := false
		r.at(discovery, func() { found = true })
		r.faults["constructor"] = func(p *plugin) {
			if p.sleep(time.Second); !found {
				p.step.Missing = "/arm"
			}
		}
		r.faults["tick"] = func(*plugin) {
			if !found {
				panic(thrown{what: "unreachable"})
			}
		}
		trip := r.navigate(1, r.tree("<Misbehave/>"))
		r.loop.RunFor(6 * time.Second)
		assert.Equal(t, want == "", trip.status == succeeded, trip.reason)
		assert.Contains(t, trip.reason, want)
	}
}
