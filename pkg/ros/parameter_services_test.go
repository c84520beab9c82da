package ros_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	rcl "github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

func set(r *rig, changes ...rcl.Parameter) []rcl.SetParametersResult {
	return call(r, rcl.SetParametersService(), "/nav/set_parameters", rcl.SetParametersRequest{Parameters: changes}).Results
}

func TestOverridesAreVisibleWithoutBeingDeclared(t *testing.T) {
	r := newRig(t, "-p", "extra:=7")
	must(ros.Declare(r.node.Parameters(), "frame", "map", "where goals are"))
	names := []string{"extra", "frame"}

	values := call(r, rcl.GetParametersService(), "/nav/get_parameters", rcl.GetParametersRequest{Names: names}).Values
	assert.Equal(t, []param.Value{param.Of(int64(7)), param.Of("map")}, values)
	types := call(r, rcl.GetParameterTypesService(), "/nav/get_parameter_types", rcl.GetParameterTypesRequest{Names: names}).Types
	assert.Equal(t, []uint8{2, 4}, types)
	descriptors := call(r, rcl.DescribeParametersService(), "/nav/describe_parameters", rcl.DescribeParametersRequest{Names: names}).Descriptors
	assert.Equal(t, []rcl.ParameterDescriptor{{Name: "extra", Type: 2, DynamicTyping: true}, {Name: "frame", Type: 4, Description: "where goals are"}}, descriptors)

	assert.Empty(t, call(r, rcl.GetParametersService(), "/nav/get_parameters", rcl.GetParametersRequest{Names: []string{"frame", "none"}}).Values)
}

func TestListParameters(t *testing.T) {
	r := newRig(t, "-p", "a.b:=1", "-p", "a.c.d:=1", "-p", "ab:=1")
	list := func(depth uint64, prefixes ...string) rcl.ListParametersResult {
		return call(r, rcl.ListParametersService(), "/nav/list_parameters", rcl.ListParametersRequest{Prefixes: prefixes, Depth: depth}).Result
	}
	assert.Equal(t, rcl.ListParametersResult{Names: []string{"a.b", "a.c.d", "ab", "use_sim_time"}, Prefixes: []string{"a", "a.c"}}, list(0))
	assert.Equal(t, []string{"ab", "use_sim_time"}, list(1).Names)
	assert.Equal(t, []string{"a.b", "a.c.d"}, list(0, "a").Names)
	assert.Equal(t, []string{"a.b", "ab"}, list(1, "a", "ab").Names)
}

func TestSetParametersJudgesEachAndAnnouncesChanges(t *testing.T) {
	r := newRig(t)
	events := record(r, rcl.ParameterEventType(), "/parameter_events", ros.QoS{})
	p := r.node.Parameters()
	must(ros.Declare(p, "speed", 0.5, ""))
	assert.Equal(t, []rcl.SetParametersResult{
		{Successful: true},
		{Reason: `parameter speed must be a number, not the string "fast"`},
		{Reason: "parameter speed cannot be deleted"},
		{Reason: "parameter sped is not declared"},
	}, set(r,
		rcl.Parameter{Name: "speed", Value: param.Of(int64(2))},
		rcl.Parameter{Name: "speed", Value: param.Of("fast")},
		rcl.Parameter{Name: "speed"},
		rcl.Parameter{Name: "sped", Value: param.Of(1.0)},
	))
	assert.Equal(t, 2.0, must(ros.Declare(p, "speed", 0.5, "")))
	assert.True(t, p.Overridden("speed"))

	require.Len(t, *events, 2)
	assert.Equal(t, "/nav", (*events)[0].Node)
	assert.Equal(t, []rcl.Parameter{{Name: "speed", Value: param.Of(0.5)}}, (*events)[0].NewParameters)
	assert.Equal(t, []rcl.Parameter{{Name: "speed", Value: param.Of(2.0)}}, (*events)[1].ChangedParameters)
}

func TestSetParametersAtomicallyChangesAllOrNone(t *testing.T) {
	r := newRig(t)
	atomically := func(changes ...rcl.Parameter) bool {
		request := rcl.SetParametersAtomicallyRequest{Parameters: changes}
		return call(r, rcl.SetParametersAtomicallyService(), "/nav/set_parameters_atomically", request).Result.Successful
	}
	simulate := rcl.Parameter{Name: "use_sim_time", Value: param.Of(true)}
	assert.False(t, atomically(simulate, rcl.Parameter{Name: "none", Value: param.Of(true)}))
	assert.False(t, r.node.Clock().Simulated())
	assert.True(t, atomically(simulate))
	assert.True(t, r.node.Clock().Simulated())
}
