package typedesc_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/typedesc"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	wire "github.com/bt-navigator/bt_navigator/msgs/type_description_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// ask returns the answer of a node with those arguments, or nil if it gives none.
func ask(t *testing.T, d distro.Distro, request wire.GetTypeDescriptionRequest, words ...string) (answer *wire.GetTypeDescriptionResponse) {
	t.Helper()
	l := loop.NewVirtual(time.Unix(1000, 0))
	args, _, err := ros.ParseArgs(words)
	require.NoError(t, err)
	node, err := ros.NewNode(ros.Config{Name: "n", Distro: d, Args: args, Driver: inproc.NewGraph(l), Loop: l})
	require.NoError(t, err)
	require.NoError(t, typedesc.Serve(node))
	client, err := ros.NewClient(node, wire.GetTypeDescriptionService(), "/n/get_type_description", nil)
	require.NoError(t, err)
	_, err = client.Call(&request, func(response *wire.GetTypeDescriptionResponse, err error) {
		require.NoError(t, err)
		answer = response
	})
	require.NoError(t, err)
	l.RunFor(time.Second)
	return answer
}

func TestATypeIsDescribedByItsHashAlone(t *testing.T) {
	answer := ask(t, distro.Jazzy, wire.GetTypeDescriptionRequest{TypeHash: std_msgs.HeaderType().Hash(distro.Jazzy), IncludeTypeSources: true})
	require.True(t, answer.Successful, answer.FailureReason)
	assert.Equal(t, wire.IndividualTypeDescription{TypeName: "std_msgs/msg/Header", Fields: []wire.Field{
		{Name: "stamp", Type: wire.FieldType{TypeID: 1, NestedTypeName: "builtin_interfaces/msg/Time"}},
		{Name: "frame_id", Type: wire.FieldType{TypeID: 17}},
	}}, answer.TypeDescription.TypeDescription)
	require.Len(t, answer.TypeDescription.ReferencedTypeDescriptions, 1)
	assert.Equal(t, wire.TypeSource{TypeName: "builtin_interfaces/msg/Time", Encoding: "msg", RawFileContents: "int32 sec\nuint32 nanosec\n"}, answer.TypeSources[1])
}

func TestATypeThatAnActionImpliesIsDescribedAsItsDistributionHasIt(t *testing.T) {
	feedback := nav2_msgs.NavigateThroughPosesAction().FeedbackMessage()
	for _, d := range []distro.Distro{distro.Jazzy, distro.Kilted, distro.Lyrical} {
		answer := ask(t, d, wire.GetTypeDescriptionRequest{TypeName: feedback.Name, TypeHash: feedback.Hash(d), IncludeTypeSources: true})
		require.True(t, answer.Successful, answer.FailureReason)
		assert.Equal(t, wire.TypeSource{TypeName: feedback.Name, Encoding: "implicit"}, answer.TypeSources[0])
	}
	answer := ask(t, distro.Jazzy, wire.GetTypeDescriptionRequest{TypeName: feedback.Name, TypeHash: feedback.Hash(distro.Kilted)})
	assert.False(t, answer.Successful)
	assert.Contains(t, answer.FailureReason, "has no type")
}

func TestTheServiceCanBeSwitchedOff(t *testing.T) {
	assert.Nil(t, ask(t, distro.Jazzy, wire.GetTypeDescriptionRequest{}, "--ros-args", "-p", "start_type_description_service:=false"))
}
