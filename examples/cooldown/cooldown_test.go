package cooldown_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/examples/cooldown"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestTheChildRestsAfterItEnds(t *testing.T) {
	rig := actiontest.New(t, distro.Jazzy, cooldown.Register)
	tree := rig.Load(`<Cooldown period="1m"><Sleep msec="5000"/></Cooldown>`)
	require.Equal(t, bt.Success, rig.Run(tree))

	rig.Loop.RunFor(59 * time.Second)
	require.Equal(t, bt.Failure, rig.Tick(tree))

	rig.Loop.RunFor(time.Second)
	require.Equal(t, bt.Success, rig.Run(tree))

	tree.Reset()
	require.Equal(t, bt.Running, rig.Tick(tree), "a new goal starts afresh")
}
