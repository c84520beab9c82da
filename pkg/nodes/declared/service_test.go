package declared_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func TestTheSuccessFieldDecidesAService(t *testing.T) {
	rig := newRig(t)
	_, err := ros.Serve(rig.Peer, std_srvs.SetBoolService(), "lamp", func(r *std_srvs.SetBoolRequest, reply func(*std_srvs.SetBoolResponse)) {
		reply(&std_srvs.SetBoolResponse{Success: r.Data, Message: "stuck on"})
	})
	require.NoError(t, err)

	tree := rig.Load(`<SetLamp lit="false" message="{said}"/>`)
	require.Equal(t, bt.Failure, rig.Run(tree))
	assert.EqualError(t, tree.Decider().Reason(), "success is false: stuck on")
	assert.Equal(t, "stuck on", get[string](t, rig, "said"))

	assert.Equal(t, bt.Success, rig.Run(rig.Load(`<SetLamp lit="true" success="{ok}"/>`)))
	assert.True(t, get[bool](t, rig, "ok"))

	assert.Equal(t, bt.Failure, rig.Run(rig.Load(`<SetLamp lit="true" success="{ok}" service_name="absent"/>`)))
	assert.False(t, get[bool](t, rig, "ok"))
}
