package navigator_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// treeLog returns, for each message, its events as text.
func (r *rig) treeLog() *[][]string {
	var messages [][]string
	must(ros.Subscribe(r.peer, nav2_msgs.BehaviorTreeLogType(), "behavior_tree_log", ros.QoS{Depth: 10}, func(m *nav2_msgs.BehaviorTreeLog) {
		var events []string
		for _, e := range m.EventLog {
			events = append(events, fmt.Sprintf("%d %s %s>%s", e.UID, e.NodeName, e.PreviousStatus, e.CurrentStatus))
		}
		messages = append(messages, events)
	}))
	return &messages
}

const napTree = `<Sequence><AlwaysSuccess _skipIf="true"/><Sleep name="nap" msec="1000"/></Sequence>`

func TestTreeLogHasEachChangeOfTheGoalItsHaltIncluded(t *testing.T) {
	r := active(t, distro.Jazzy)
	messages := r.treeLog()
	goal := r.navigate(1, r.tree("tree.xml", napTree))
	r.loop.RunFor(100 * ms)
	goal.cancel()
	assert.Equal(t, [][]string{
		{"1 Sequence IDLE>RUNNING", "3 nap IDLE>RUNNING"},
		{"3 nap RUNNING>IDLE", "1 Sequence RUNNING>IDLE"},
	}, *messages)
}

func TestTreeLogCanLeaveOutIdle(t *testing.T) {
	r := active(t, distro.Lyrical, "bt_log_idle_transitions:=false")
	messages := r.treeLog()
	r.navigate(1, r.tree("tree.xml", napTree))
	r.loop.RunFor(1100 * ms)
	assert.Equal(t, [][]string{
		{"1 Sequence IDLE>RUNNING", "3 nap IDLE>RUNNING"},
		{"3 nap RUNNING>SUCCESS", "1 Sequence RUNNING>SUCCESS"},
	}, *messages)
}

func TestTreeLogHasEachChangeSinceASubscriberCame(t *testing.T) {
	r := active(t, distro.Jazzy)
	goal := r.navigate(1, r.tree("tree.xml", napTree))
	r.loop.RunFor(105 * ms)
	messages := r.treeLog()
	goal.cancel()
	assert.Equal(t, [][]string{{"3 nap RUNNING>IDLE", "1 Sequence RUNNING>IDLE"}}, *messages)
}
