package bond_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/bond"
	bondmsgs "github.com/bt-navigator/bt_navigator/msgs/bond"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A rig is a node in a namespace whose simulated clock is paused, and what its manager hears.
type rig struct {
	graph *inproc.Graph
	node  *ros.Node
	heard []bondmsgs.Status
}

func newRig(t *testing.T) *rig {
	t.Helper()
	l := loop.NewVirtual(time.Unix(1000, 0))
	r := &rig{graph: inproc.NewGraph(l)}
	args, _, err := ros.ParseArgs([]string{"--ros-args", "-r", "__ns:=/robot", "-p", "use_sim_time:=true"})
	require.NoError(t, err)
	r.node, err = ros.NewNode(ros.Config{Name: "nav", Distro: distro.Jazzy, Args: args, Driver: r.graph, Loop: l, Bare: true})
	require.NoError(t, err)
	_, err = ros.Subscribe(r.node, bondmsgs.StatusType(), "/robot/bond", ros.QoS{}, func(s *bondmsgs.Status) { r.heard = append(r.heard, *s) })
	require.NoError(t, err)
	return r
}

func (r *rig) start(t *testing.T, period time.Duration) *bond.Bond {
	t.Helper()
	b, err := bond.Start(r.node, bond.Config{HeartbeatPeriod: period})
	require.NoError(t, err)
	return b
}

func TestHeartbeatKeepsItsPeriodWithNoManager(t *testing.T) {
	r := newRig(t)
	r.start(t, 250*time.Millisecond)
	r.node.Loop().RunFor(time.Minute)
	require.Len(t, r.heard, 241)
	last := r.heard[240]
	assert.Regexp(t, `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`, last.InstanceID)
	assert.Equal(t, bondmsgs.Status{
		Header: last.Header, ID: "nav", InstanceID: r.heard[0].InstanceID, Active: true, HeartbeatTimeout: 4, HeartbeatPeriod: 0.25,
	}, last)
}

func TestBreakIsSaidOnceAndLeavesNothing(t *testing.T) {
	r := newRig(t)
	before := r.graph.Endpoints()
	b := r.start(t, time.Second)
	b.Break()
	b.Break()
	r.start(t, time.Second).Break()
	r.node.Loop().RunFor(time.Minute)
	require.Len(t, r.heard, 4)
	for i, status := range r.heard {
		assert.Equal(t, i%2 == 0, status.Active)
	}
	assert.NotEqual(t, r.heard[0].InstanceID, r.heard[2].InstanceID)
	assert.Equal(t, before, r.graph.Endpoints())
}

func TestAPeriodOfZeroDisablesTheBond(t *testing.T) {
	r := newRig(t)
	r.start(t, 0).Break()
	r.node.Loop().RunFor(time.Minute)
	assert.Empty(t, r.heard)
}
