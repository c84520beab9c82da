package declared_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func TestANewPublisherWaitsForASubscriber(t *testing.T) {
	rig := newRig(t)
	tree := rig.Load(`<Say text="hello"/>`)
	require.Equal(t, bt.Running, rig.TickFor(tree, 500*time.Millisecond))

	var heard []string
	_, err := ros.Subscribe(rig.Peer, std_msgs.StringType(), "speech", ros.QoS{}, func(m *std_msgs.String) { heard = append(heard, m.Data) })
	require.NoError(t, err)
	require.Equal(t, bt.Running, rig.TickFor(tree, 900*time.Millisecond), "the subscriber may not know of us yet")
	assert.Equal(t, bt.Success, rig.TickFor(tree, 200*time.Millisecond))
	assert.Equal(t, []string{"hello"}, heard)
}

func TestAPublisherThatNobodyHearsWaitsOnlyOnce(t *testing.T) {
	rig := newRig(t)
	assert.Equal(t, bt.Success, rig.TickFor(rig.Load(`<Say text="a"/>`), 4*time.Second))
	assert.Equal(t, bt.Success, rig.Tick(rig.Load(`<Say text="b"/>`)))
}

func TestALatchedMessageIsStampedAndKept(t *testing.T) {
	rig := newRig(t)
	sent := rig.Node.Clock().Now()
	require.Equal(t, bt.Success, rig.Tick(rig.Load(`<MarkHome x="4"/>`)))

	var got geometry_msgs.PoseStamped
	_, err := ros.Subscribe(rig.Peer, geometry_msgs.PoseStampedType(), "home", ros.QoS{TransientLocal: true},
		func(m *geometry_msgs.PoseStamped) { got = *m })
	require.NoError(t, err)
	rig.Loop.RunFor(time.Second)
	assert.Equal(t, "map", got.Header.FrameID)
	assert.WithinDuration(t, sent, got.Header.Stamp.Std(), 0)
	assert.Equal(t, geometry_msgs.Pose{Position: geometry_msgs.Point{X: 4}, Orientation: geometry_msgs.NewQuaternion()}, got.Pose)
}

func TestAMessageFromAHaltIsDeliveredBeforeTheResult(t *testing.T) {
	rig := newRig(t)
	var heard []string
	_, err := ros.Subscribe(rig.Peer, std_msgs.StringType(), "speech", ros.QoS{Depth: 5}, func(m *std_msgs.String) { heard = append(heard, m.Data) })
	require.NoError(t, err)
	tree := rig.Load(`<TryCatch catch_on_halt="true">
		<Sleep msec="60000"/>
		<Sequence><Say text="brush off"/><Say text="lamp off"/></Sequence>
	</TryCatch>`)
	require.Equal(t, bt.Running, rig.Tick(tree))

	require.NoError(t, tree.Halt())
	var heardByThen []string
	rig.Host.WhenSettled(func(error) { heardByThen = heard })
	rig.Loop.RunFor(2 * time.Second)
	assert.Equal(t, []string{"brush off", "lamp off"}, heardByThen)
}
