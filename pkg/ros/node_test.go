package ros_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// A rig is the node "nav" and a bare peer, in virtual time.
type rig struct {
	*testing.T
	loop       *loop.Loop
	graph      *inproc.Graph
	node, peer *ros.Node
	console    bytes.Buffer
}

func newRig(t *testing.T, rosArgs ...string) *rig {
	t.Helper()
	r := &rig{T: t, loop: loop.NewVirtual(time.Unix(1000, 0))}
	r.graph = inproc.NewGraph(r.loop)
	r.peer = must(ros.NewNode(ros.Config{Name: "peer", Distro: distro.Humble, Driver: r.graph, Loop: r.loop, Bare: true}))
	r.node = must(ros.NewNode(r.config(rosArgs...)))
	return r
}

func (r *rig) config(rosArgs ...string) ros.Config {
	args, _, err := ros.ParseArgs(append([]string{"--ros-args"}, rosArgs...))
	require.NoError(r, err)
	return ros.Config{
		Name: "nav", Distro: distro.Humble, Args: args, Driver: r.graph, Loop: r.loop,
		Log: ros.NewConsoleLog(&r.console), Random: rand.NewChaCha8([32]byte{}),
	}
}

func (r *rig) settle() { r.loop.RunFor(time.Millisecond) }

func (r *rig) logLines() int { return strings.Count(r.console.String(), "\n") }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// record collects what the peer hears on a topic.
func record[T any](r *rig, typ rosidl.Message[T], topic string, qos ros.QoS) *[]T {
	var heard []T
	must(ros.Subscribe(r.peer, typ, topic, qos, func(m *T) { heard = append(heard, *m) }))
	return &heard
}

// call returns the response to a request from the peer.
func call[Req, Resp any](r *rig, typ rosidl.Service[Req, Resp], name string, request Req) (response *Resp) {
	r.Helper()
	client := must(ros.NewClient(r.peer, typ, name, nil))
	must(client.Call(&request, func(got *Resp, err error) { response = must(got, err) }))
	r.settle()
	require.NotNil(r, response, "no reply from %s", name)
	return response
}

func TestNodeTakesItsPlaceFromTheArguments(t *testing.T) {
	r := newRig(t, "-r", "__ns:=/robot", "-r", "__node:=pilot", "-r", "~/get_parameters:=/get", "-r", "spin:=turn")
	assert.Equal(t, []string{"pilot", "/robot", "/robot/pilot"}, []string{r.node.Name(), r.node.Namespace(), r.node.FullName()})
	assert.Equal(t, "/robot/turn", must(r.node.ResolveName("spin")))
	var endpoints []string
	for _, e := range r.graph.Endpoints() {
		endpoints = append(endpoints, e.Name)
	}
	assert.ElementsMatch(t, []string{
		"/rosout", "/parameter_events", "/get", "/robot/pilot/describe_parameters", "/robot/pilot/get_parameter_types",
		"/robot/pilot/list_parameters", "/robot/pilot/set_parameters", "/robot/pilot/set_parameters_atomically",
	}, endpoints)
}

func TestARefusedNodeLeavesNothingBehind(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.node.Close())
	unnamed, misnamed, driverless := r.config(), r.config(), r.config()
	unnamed.Distro, misnamed.Name, driverless.Driver = 0, "my-node", nil
	for want, config := range map[string]ros.Config{
		"set ROS_DISTRO":       unnamed,
		"must not contain '-'": misnamed,
		"needs a Driver":       driverless,
		"-p use_sim_time: parameter use_sim_time must be true or false": r.config("-p", "use_sim_time:=1"),
	} {
		_, err := ros.NewNode(config)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, r.graph.Endpoints())
}

func TestAClosedNodeRefusesUse(t *testing.T) {
	r := newRig(t)
	publisher := must(ros.NewPublisher(r.node, std_msgs.StringType(), "a", ros.QoS{}))
	require.NoError(t, r.node.Close())
	require.NoError(t, r.node.Close())
	require.ErrorIs(t, publisher.Publish(&std_msgs.String{}), ros.ErrClosed)
	require.NoError(t, publisher.Close())
	_, err := ros.NewPublisher(r.node, std_msgs.StringType(), "a", ros.QoS{})
	assert.ErrorIs(t, err, ros.ErrClosed)
}

func TestUUIDsFollowTheSeed(t *testing.T) {
	node := newRig(t).node
	id := node.NewUUID()
	assert.Equal(t, newRig(t).node.NewUUID(), id)
	assert.NotEqual(t, id, node.NewUUID())
	assert.EqualValues(t, 4, id[6]>>4)
}
