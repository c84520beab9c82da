package warehouse_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

func TestScenarios(t *testing.T) {
	bttest.RunScenarios(t, scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}}, "*.test.yaml")
}

// This is "make warehouse", in virtual time.
func TestAShiftOnTheSimulator(t *testing.T) {
	rig := actiontest.New(t, distro.Jazzy)
	robot, err := sim.Start(rig.NewNode(sim.NodeName), sim.Config{Battery: 0.48})
	require.NoError(t, err)
	defer robot.Close()
	var charges, brushing bool
	scrubs := 0
	_, batteryErr := ros.Subscribe(rig.Peer, sensor_msgs.BatteryStateType(), "battery_status", ros.QoS{}, func(m *sensor_msgs.BatteryState) {
		charges = charges || m.Percentage > 0.9
	})
	_, brushErr := ros.Subscribe(rig.Peer, std_msgs.BoolType(), "brush", ros.QoS{}, func(m *std_msgs.Bool) {
		if brushing && !m.Data {
			scrubs++
		}
		brushing = m.Data
	})
	require.NoError(t, errors.Join(batteryErr, brushErr))

	sets := []rosaction.NodeSet{nav2.Register}
	nav, err := navigator.New(navigator.Config{Node: rig.NewNode("bt_navigator"), NodeSets: sets, NodeFiles: []string{"nodes.yaml"}})
	require.NoError(t, err)
	nav.Start(func(err error) { require.NoError(t, err) })
	rig.Loop.RunFor(time.Second)

	registry, err := navigator.Config{NodeSets: sets, NodeFiles: []string{"dispatch.yaml"}}.Registry(rig.Env)
	require.NoError(t, err)
	doc, err := btxml.ReadFile("dispatch.xml", btxml.Options{})
	require.NoError(t, err)
	dispatch, err := registry.Build(doc, bt.Options{Clock: rig.Node.Clock()})
	require.NoError(t, err)
	defer dispatch.Close()

	assert.Equal(t, bt.Success, rig.Run(dispatch))
	assert.True(t, charges)
	assert.Equal(t, 3, scrubs)
	assert.False(t, brushing)
}
