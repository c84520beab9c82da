package dockrange_test

import (
	"testing"

	"github.com/bt-navigator/bt_navigator/examples/dockrange"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

func TestScenarios(t *testing.T) {
	bttest.RunScenarios(t, scenario.Config{NodeSets: []rosaction.NodeSet{dockrange.Register}}, "*.test.yaml")
}
