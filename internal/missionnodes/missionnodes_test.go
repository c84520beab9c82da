package missionnodes_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/bt-navigator/bt_navigator/internal/missionnodes"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

type rig struct {
	*actiontest.Rig
	t       *testing.T
	speed   float64   // the parameter of the node peer
	history []float64 // of speed
}

func newRig(t *testing.T) *rig {
	r := &rig{Rig: actiontest.New(t, distro.Jazzy, missionnodes.Register, nav2.Register), t: t, speed: 0.5}
	require.NoError(t, ros.Answer(r.Peer, rcl_interfaces.GetParametersService(), "peer/get_parameters",
		func(*rcl_interfaces.GetParametersRequest) rcl_interfaces.GetParametersResponse {
			return rcl_interfaces.GetParametersResponse{Values: []param.Value{param.Of(r.speed)}}
		}))
	require.NoError(t, ros.Answer(r.Peer, rcl_interfaces.SetParametersService(), "peer/set_parameters",
		func(request *rcl_interfaces.SetParametersRequest) rcl_interfaces.SetParametersResponse {
			result := rcl_interfaces.SetParametersResult{Reason: "too fast"}
			if speed := request.Parameters[0].Value.DoubleValue; speed < 9 {
				r.speed, r.history, result.Successful = speed, append(r.history, speed), true
			}
			return rcl_interfaces.SetParametersResponse{Results: []rcl_interfaces.SetParametersResult{result}}
		}))
	return r
}

func (r *rig) set(key string, value bool) { require.NoError(r.t, bt.Set(r.Blackboard, key, value)) }

// halt returns when the goal's result would be given.
func (r *rig) halt(tree *bt.Tree) {
	require.NoError(r.t, tree.Halt())
	settled := false
	r.Host.WhenSettled(func(error) { settled = true })
	require.True(r.t, r.Loop.Await(time.Minute, func() bool { return settled }))
}

func with(value, child string) string {
	return `<WithParameter node="peer" parameter="speed" value="` + value + `">` + child + `</WithParameter>`
}

const (
	forEver = `<Sleep msec="600000"/>`
	setTo3  = `<SetParameter node="peer" parameter="speed" value="3"/>`
)

func TestAParameterIsRestoredHoweverTheChildEnds(t *testing.T) {
	for _, c := range []struct {
		tree    string
		status  bt.Status
		history []float64
	}{
		{setTo3, bt.Success, []float64{3}},
		{with("1", "<AlwaysSuccess/>"), bt.Success, []float64{1, 0.5}},
		{with("1", "<AlwaysFailure/>"), bt.Failure, []float64{1, 0.5}},
		{with("1", forEver), bt.Running, []float64{1, 0.5}},
		{with("1", with("2", forEver)), bt.Running, []float64{1, 2, 1, 0.5}},
		{with("1", setTo3), bt.Success, []float64{1, 3, 3}},
		{with("slow", forEver), bt.Failure, nil},
		{`<TryCatch catch_on_halt="true">` + forEver + setTo3 + `</TryCatch>`, bt.Running, []float64{3}},
	} {
		r := newRig(t)
		tree := r.Load(c.tree)
		assert.Equal(t, c.status, r.TickFor(tree, time.Second), c.tree)
		r.halt(tree)
		assert.Equal(t, c.history, r.history, c.tree)
	}
}

func TestBranchesThatTakeTurnsRestoreTheOriginal(t *testing.T) {
	r := newRig(t)
	r.Graph.Intercept = func(inproc.Packet) []time.Duration { return []time.Duration{15 * time.Millisecond} }
	tree := r.Load(`<ReactiveFallback><ReactiveSequence><ScriptCondition code="first"/>` + with("1", forEver) + `</ReactiveSequence>` +
		with("2", forEver) + `</ReactiveFallback>`)
	for turn := range 20 {
		r.set("first", turn%2 == 1)
		r.TickFor(tree, time.Duration(turn)*10*time.Millisecond)
	}
	assert.Equal(t, 1.0, r.speed)
	r.halt(tree)
	assert.Equal(t, 0.5, r.speed)
}

func TestARefusedParameterKeepsTheChildFromStarting(t *testing.T) {
	r := newRig(t)
	tree := r.Load(with("10", forEver))
	require.Equal(t, bt.Failure, r.TickFor(tree, time.Second))
	assert.EqualError(t, tree.Decider().Reason(), "speed cannot be set: /peer/set_parameters refused it: too fast")
}

func TestAMissingParameterServerIsNamed(t *testing.T) {
	r := newRig(t)
	tree := r.Load(`<SetParameter node="nobody" parameter="a" value="1"/>`)
	require.Len(t, r.Host.MissingServers(tree), 1)
	require.Equal(t, bt.Failure, r.Run(tree))
	assert.EqualError(t, tree.Decider().Reason(), "a cannot be set: server /nobody/get_parameters is not available")
}

func TestWaitUntil(t *testing.T) {
	r := newRig(t)
	tree := r.Load(`<WaitUntil msec="2000"><ScriptCondition name="door" code="open"/></WaitUntil>`)
	r.set("open", false)
	assert.Equal(t, bt.Running, r.TickFor(tree, 1900*time.Millisecond))
	assert.Equal(t, bt.Failure, r.TickFor(tree, 200*time.Millisecond))
	assert.ErrorContains(t, tree.Decider().Reason(), "door did not succeed within 2s")
	assert.Equal(t, bt.Running, r.TickFor(tree, 1900*time.Millisecond))
	r.set("open", true)
	assert.Equal(t, bt.Success, r.Tick(tree))
}

func TestForEachPoseStartsOverAfterAFailureOrForAnotherList(t *testing.T) {
	r := newRig(t)
	tree := r.Load(`<ForEachPose poses="{stops}" index="{i}"><Sleep msec="1000" _failureIf="fail"/></ForEachPose>`)
	indexAfter := func(d time.Duration) int {
		r.TickFor(tree, d)
		i, err := bt.Get[int](r.Blackboard, "i")
		require.NoError(t, err)
		require.NoError(t, tree.Halt())
		return i
	}
	r.set("fail", false)
	require.NoError(t, tree.SetText("stops", "1;0;0; 2;0;0; 3;0;0"))
	assert.Equal(t, 1, indexAfter(1500*time.Millisecond))
	assert.Equal(t, 1, indexAfter(0))
	require.NoError(t, tree.SetText("stops", "1;0;0; 2;0;0"))
	assert.Equal(t, 0, indexAfter(0))
	assert.Equal(t, 1, indexAfter(1500*time.Millisecond))
	r.set("fail", true)
	assert.Equal(t, 1, indexAfter(0))
	assert.Equal(t, 0, indexAfter(0))
}

func TestLogFillsInKeysAndDoesNotRepeatItselfAsAGuard(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	registry, board := bt.NewRegistry(), bt.NewBlackboard()
	require.NoError(t, missionnodes.Register(registry, rosaction.NewHost(rosaction.HostConfig{Log: zap.New(core)}).Env))
	require.NoError(t, bt.Set(board, "job", "{count}"))
	require.NoError(t, bt.Set(board, "count", 2))
	load := func(body string) (*bt.Tree, error) {
		return registry.LoadText(`<root BTCPP_format="4"><BehaviorTree ID="T">`+body+`</BehaviorTree></root>`, bt.Options{Blackboard: board})
	}
	tree, err := load(`<ReactiveSequence><Log level="warn" message="{job} of {count}, {none}"/><Log message="{count}"/>` + forEver + `</ReactiveSequence>`)
	require.NoError(t, err)
	for range 3 {
		_, err = tree.Tick()
		require.NoError(t, err)
	}
	var lines []string
	for _, entry := range logs.All() {
		lines = append(lines, entry.Level.String()+" "+entry.Message)
	}
	assert.Equal(t, []string{"warn {count} of 2, {none}", "info 2"}, lines)

	_, err = load(`<Log level="fatal" message="a"/>`)
	assert.ErrorContains(t, err, `"fatal" is not debug, info, warn or error`)
}
