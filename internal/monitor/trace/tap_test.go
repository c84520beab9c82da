package trace

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

type tapped struct {
	*monitortest.Rig
	journals []*Journal
}

func newTapped(t testing.TB) *tapped {
	r := &tapped{Rig: monitortest.New(t)}
	r.Runner.Watch(NewTap(TapConfig{Loop: r.Loop, Env: r.Env, Publish: func(j *Journal) { r.journals = append(r.journals, j) }}))
	return r
}

func (r *tapped) state(run int) (state State, closed bool) {
	events, closed := r.journals[run].Read(&Cursor{})
	for _, event := range events {
		state.Apply(event)
	}
	return state, closed
}

func TestEveryTransitionIsKeptInOrderWithItsReason(t *testing.T) {
	r := newTapped(t)
	r.Start(r.Load(`<Inverter><Fail why="blocked"/></Inverter>`))
	events, closed := r.journals[0].Read(&Cursor{})
	assert.True(t, closed)
	assert.Equal(t, []Event{
		{Changes: []Change{{1, Running, "", ""}, {2, Failure, "blocked", ""}, {2, Idle, "", ""}, {1, Success, "", ""}, {1, Idle, "", ""}}},
		{End: &End{Verdict: "succeeded"}},
	}, events)
}

func TestAJournalStaysOpenUntilTheRobotHasStopped(t *testing.T) {
	r := newTapped(t)
	r.Spin.StopTime = 1500 * time.Millisecond
	r.Start(r.Load(`<Spin spin_dist="2"/>`))
	r.Cancel()
	state, closed := r.state(0)
	assert.Equal(t, &End{Verdict: "canceled", Running: []int{1}}, state.End)
	assert.Equal(t, "cancelling", state.Goals()[0].Stage)
	assert.False(t, closed)

	r.Loop.RunFor(time.Second)
	state, closed = r.state(0)
	assert.Equal(t, Goal{
		ID: state.Goals()[0].ID, Stage: "canceled", Final: true, Server: "/spin", Node: 1,
		Request: map[string]string{"target_yaw": "2", "time_allowance": "10s"},
	}, state.Goals()[0])
	assert.True(t, closed)
}

func TestAPreemptingRunInheritsWhatIsRunning(t *testing.T) {
	r := newTapped(t)
	tree := r.Load(`<Sequence><Spin/></Sequence>`)
	r.Start(tree)
	r.Runner.Preempt(r.NextRun(tree))
	r.Loop.RunFor(time.Second)

	first, closed := r.state(0)
	assert.True(t, closed)
	assert.Equal(t, &End{Verdict: "preempted", Running: []int{2}}, first.End)
	second, _ := r.state(1)
	assert.Equal(t, Running, second.Node(2).Status)
	assert.Equal(t, first.Goals(), second.Goals())
}

func TestBlackboardsAreSummarised(t *testing.T) {
	r := newTapped(t)
	path := nav_msgs.Path{Poses: make([]geometry_msgs.PoseStamped, 100_000)}
	path.Poses[99_999].Pose.Position.X = 3
	goal := geometry_msgs.PoseStamped{Pose: geometry_msgs.Pose{Orientation: geometry_msgs.Quaternion{Z: 1, W: 1}}}
	goal.Header.FrameID = "map"
	require.NoError(t, bt.Set(r.Blackboard, "path", path))
	require.NoError(t, bt.Set(r.Blackboard, "goal", goal))
	r.Start(r.Load(`<root main_tree_to_execute="Main">
		<BehaviorTree ID="Main"><SubTree ID="Nap" length="{nap}"/></BehaviorTree>
		<BehaviorTree ID="Nap"><Sequence><Script code="own := 'x'; length := 9000"/><Sleep msec="{length}" _skipIf="false"/></Sequence></BehaviorTree>
	</root>`))
	values := func() map[Entry]string {
		state, _ := r.state(0)
		values := map[Entry]string{}
		for entry, write := range state.Entries {
			values[entry] = write.Value
		}
		return values
	}
	assert.Equal(t, map[Entry]string{
		{Key: "path"}: "100000 poses to (3.00, 0.00)", {Key: "goal"}: "(0.00, 0.00) 90° in map", {Key: "nap"}: "9000", {1, "own"}: "x",
	}, values())
	assert.Equal(t, []Port{{"msec", "input", "{length}", Entry{Key: "nap"}}, {Name: "_skipIf", Text: "false"}}, r.journals[0].Run().Tree.Nodes[3].Ports)

	assert.Contains(t, r.journals[0].Run().Tree.Nodes[0].Ports, Port{Name: "length", Text: "{nap}", Entry: Entry{Key: "nap"}})

	r.Blackboard.Unset("goal")
	require.NoError(t, bt.Set(r.Blackboard, "path", nav_msgs.Path{}))
	r.Loop.RunFor(glancePeriod)
	assert.Equal(t, map[Entry]string{{Key: "path"}: "no poses", {Key: "nap"}: "9000", {1, "own"}: "x"}, values())
}

func TestAFailingTickHasTheErrorCodeThoughItIsClearedAtOnce(t *testing.T) {
	r := newTapped(t)
	r.Start(r.Load(`<RetryUntilSuccessful num_attempts="9"><Sequence><Script code="code := 0"/><Spin error_code_id="{code}"/></Sequence></RetryUntilSuccessful>`))
	for range 5 {
		r.Spin.Last().Abort(&nav2_msgs.SpinResult{ErrorCode: 703})
		r.Loop.RunFor(30 * time.Millisecond)
	}
	events, _ := r.journals[0].Read(&Cursor{})
	var state State
	var codes []string
	for _, event := range events {
		before := state.Node(4).Failures
		if state.Apply(event); state.Node(4).Failures > before {
			codes = append(codes, state.Entries[Entry{Key: "code"}].Value)
		}
	}
	assert.Equal(t, []string{"703", "703", "703", "703", "703"}, codes)
	assert.Equal(t, "0", state.Entries[Entry{Key: "code"}].Value)
}

func TestAValueThatKeepsChangingIsToldOnceASecond(t *testing.T) {
	r := newTapped(t)
	r.Start(r.Load(`<Sequence><Script code="n := 0"/><ReactiveSequence><Script code="n += 1"/><Sleep msec="9000"/></ReactiveSequence></Sequence>`))
	var cursor Cursor
	r.journals[0].Read(&cursor)
	r.Loop.RunFor(5 * time.Second)
	events, _ := r.journals[0].Read(&cursor)
	assert.Len(t, slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return e.Writes == nil }), 5)
}

func TestAGuardHasItsValuesWhenItTurns(t *testing.T) {
	r := newTapped(t)
	battery, err := ros.NewPublisher(r.Peer, sensor_msgs.BatteryStateType(), "/battery_status", ros.QoS{})
	require.NoError(t, err)
	require.NoError(t, bt.Set(r.Blackboard, "low", 0.2))
	r.Start(r.Load(`<ReactiveFallback><IsBatteryLow min_battery="{low}"/><Spin/></ReactiveFallback>`))
	require.NoError(t, battery.Publish(&sensor_msgs.BatteryState{Percentage: 0.18, Voltage: 22}))
	r.Loop.RunFor(time.Second)
	state, _ := r.state(0)
	assert.Equal(t, "percentage = 0.18, voltage = 22, charging = false, low = 0.2", state.Node(2).Values)
}

func TestCallsAndMessagesAreKept(t *testing.T) {
	r := newTapped(t)
	require.NoError(t, ros.Answer(r.Peer, std_srvs.EmptyService(), "reinitialize", func(*std_srvs.EmptyRequest) std_srvs.EmptyResponse { return std_srvs.EmptyResponse{} }))
	node, err := r.Env.Node()
	require.NoError(t, err)
	brush, err := ros.NewPublisher(node, geometry_msgs.Vector3Type(), "brush", ros.QoS{})
	require.NoError(t, err)
	r.Start(r.Load(`<Sequence><ReinitializeGlobalLocalization service_name="reinitialize"/><Spin/></Sequence>`))
	for range 500 {
		require.NoError(t, brush.Publish(&geometry_msgs.Vector3{Z: 9}))
		r.Loop.RunFor(20 * time.Millisecond)
	}
	late := r.Loop.Now().Add(500 * time.Millisecond) // as a clean-up's message waits for a subscriber
	r.Env.Deliver("brush", time.Second, func() bool { return r.Loop.Now().After(late) }, func() { require.NoError(t, brush.Publish(&geometry_msgs.Vector3{})) })
	r.Cancel()

	state, closed := r.state(0)
	assert.True(t, closed)
	none := map[string]string{}
	assert.Equal(t, []Traffic{
		{"published", "/brush", map[string]string{"x": "0", "y": "0", "z": "0"}, 501}, {"answered", "/reinitialize", none, 1}, {"called", "/reinitialize", none, 1},
	}, state.Traffic())
	events, _ := r.journals[0].Read(&Cursor{})
	assert.Less(t, len(events), 30, "messages that repeat are counted")
}

func TestAPauseIsTold(t *testing.T) {
	r := newTapped(t)
	r.Runner.Pause()
	r.Start(r.Load(`<Spin/>`))
	state, _ := r.state(0)
	assert.True(t, state.Paused)
	r.Runner.Resume()
	state, _ = r.state(0)
	assert.False(t, state.Paused)
}

// BenchmarkTick is the cost of a scheduled tick, with and without a Tap that nobody reads.
func BenchmarkTick(b *testing.B) {
	for name, xml := range map[string]string{"3 nodes": monitortest.Flicker, "1000 nodes": monitortest.Thousand(), "restless": monitortest.Restless} {
		for tap, rig := range map[string]*monitortest.Rig{"off": monitortest.New(b), "on": newTapped(b).Rig} {
			rig.Start(rig.Load(xml))
			b.Run(name+"/"+tap, func(b *testing.B) {
				for b.Loop() {
					rig.Loop.RunFor(monitortest.Period)
				}
				require.True(b, rig.Runner.Running())
			})
		}
	}
}
