package ros_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
)

func TestSubscribersMayKeepMessages(t *testing.T) {
	r := newRig(t, "-r", "in:=chat")
	publisher := must(ros.NewPublisher(r.peer, std_msgs.StringType(), "chat", ros.QoS{}))
	assert.False(t, publisher.HasSubscribers())
	var kept []*std_msgs.String
	sub := must(ros.Subscribe(r.node, std_msgs.StringType(), "in", ros.QoS{}, func(m *std_msgs.String) { kept = append(kept, m) }))
	assert.True(t, publisher.HasSubscribers())
	for _, text := range []string{"a", "b"} {
		require.NoError(t, publisher.Publish(&std_msgs.String{Data: text}))
	}
	r.settle()
	require.NoError(t, publisher.Publish(&std_msgs.String{Data: "late"}))
	require.NoError(t, sub.Close())
	r.settle()
	assert.Equal(t, []*std_msgs.String{{Data: "a"}, {Data: "b"}}, kept)
}

func TestBatchedMessagesWaitForDrainWhichDoesNotNest(t *testing.T) {
	r := newRig(t)
	var heard string
	var sub *ros.Subscription
	sub = must(ros.SubscribeBatched(r.node, std_msgs.StringType(), "chat", ros.QoS{}, func(m *std_msgs.String) {
		sub.Drain()
		heard += m.Data
	}))
	publisher := must(ros.NewPublisher(r.peer, std_msgs.StringType(), "chat", ros.QoS{}))
	for _, text := range []string{"a", "b"} {
		require.NoError(t, publisher.Publish(&std_msgs.String{Data: text}))
	}
	r.settle()
	assert.Empty(t, heard)
	sub.Drain()
	assert.Equal(t, "ab", heard)
}

func TestCorruptMessagesAreDroppedWithFewWarnings(t *testing.T) {
	r := newRig(t)
	must(ros.Subscribe(r.node, std_msgs.StringType(), "chat", ros.QoS{}, func(*std_msgs.String) { t.Error("delivered") }))
	cut := std_msgs.StringType()
	cut.Encode = func(_ *std_msgs.String, e *cdr.Encoder) { e.Uint32(99) }
	publisher := must(ros.NewPublisher(r.peer, cut, "chat", ros.QoS{}))
	for range 60 {
		require.NoError(t, publisher.Publish(&std_msgs.String{}))
		r.loop.RunFor(100 * time.Millisecond)
	}
	assert.Equal(t, 2, r.logLines())
	assert.Contains(t, r.console.String(), "Dropped a message on /chat not_shown=49: not a std_msgs/msg/String of ROS 2 humble")
}

func TestATypeThatTheDistributionLacksIsRefused(t *testing.T) {
	_, err := ros.NewPublisher(newRig(t).node, nav2_msgs.WaypointStatusType(), "goals", ros.QoS{})
	assert.EqualError(t, err, "goals: ROS 2 humble has no type nav2_msgs/msg/WaypointStatus")
}
