package waypoints_test

import (
	"testing"

	"github.com/bt-navigator/bt_navigator/examples/waypoints"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

func TestScenarios(t *testing.T) {
	bttest.RunScenarios(t, scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register, waypoints.Register}}, "*.test.yaml")
}
