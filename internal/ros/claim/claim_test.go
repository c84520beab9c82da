package claim_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/claim"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const action = "/navigate_to_pose"

type result = rosidl.GetResultResponse[nav2_msgs.NavigateToPoseResult]

type rig struct {
	t     *testing.T
	loop  *loop.Loop
	graph *inproc.Graph
}

func newRig(t *testing.T) *rig {
	l := loop.NewVirtual(time.Unix(1000, 0))
	return &rig{t, l, inproc.NewGraph(l)}
}

func (r *rig) node(name string) *ros.Node {
	node, err := ros.NewNode(ros.Config{Name: name, Distro: distro.Jazzy, Driver: r.graph, Loop: r.loop, Bare: true})
	require.NoError(r.t, err)
	return node
}

func (r *rig) serve(node *ros.Node, action string) io.Closer {
	server, err := ros.Serve(node, nav2_msgs.NavigateToPoseAction().GetResult(), action+"/_action/get_result",
		func(_ *rosidl.GetResultRequest, reply func(*result)) { reply(&result{}) })
	require.NoError(r.t, err)
	return server
}

// A navigator serves its action from the moment that it has the claim.
type navigator struct {
	*claim.Claim
	rig    *rig
	node   *ros.Node
	action string
	server io.Closer
	lost   error
}

func (r *rig) navigator(name, action string) *navigator {
	n := &navigator{rig: r, node: r.node(name), action: action}
	var err error
	n.Claim, err = claim.New(n.node, action, func(err error) { n.lost = err })
	require.NoError(r.t, err)
	r.loop.RunFor(time.Millisecond)
	return n
}

func (n *navigator) take() error {
	pending := errors.New("Take did not end")
	outcome := pending
	n.Take(func(err error) {
		require.Same(n.rig.t, pending, outcome, "Take ended twice")
		if outcome = err; err == nil {
			n.server = n.rig.serve(n.node, n.action)
		}
	})
	n.rig.loop.RunFor(2 * time.Second)
	return outcome
}

func TestTheSecondIsRefusedAndNamesTheFirst(t *testing.T) {
	r := newRig(t)
	first, second := r.navigator("first", action), r.navigator("second", action)
	require.NoError(t, first.take())

	err := second.take()

	require.ErrorIs(t, err, claim.ErrTaken)
	assert.ErrorContains(t, err, fmt.Sprintf("/first, process %d on ", os.Getpid()))
	assert.NoError(t, first.lost)
}

func TestNav2sOwnNavigatorCounts(t *testing.T) {
	r := newRig(t)
	r.serve(r.node("nav2"), action)
	assert.ErrorContains(t, r.navigator("ours", action).take(), "perhaps Nav2's own, which serves /navigate_to_pose")
}

func TestAnotherRobotsNavigatorDoesNotCount(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.navigator("first", "/north"+action).take())
	assert.NoError(t, r.navigator("second", "/south"+action).take())
}

func TestADeadNavigatorDoesNotCount(t *testing.T) {
	r := newRig(t)
	first, second := r.navigator("first", action), r.navigator("second", action)
	require.NoError(t, first.take())
	require.True(t, r.graph.Kill("/first"))

	assert.NoError(t, second.take())
	assert.NoError(t, second.lost)
}

func TestAReleasedClaimCanBeTakenByAnyone(t *testing.T) {
	r := newRig(t)
	first := r.navigator("first", action)
	for range 2 {
		require.NoError(t, first.take())
		require.NoError(t, first.server.Close())
		first.Release()
	}
	second := r.navigator("second", action)
	assert.NoError(t, errors.Join(second.take(), second.lost, first.lost))
}

func TestTheLaterOfTwoThatMissedEachOtherLoses(t *testing.T) {
	r := newRig(t)
	r.graph.Discovery = func(_, _ inproc.Endpoint) time.Duration { return time.Minute }
	first, second := r.navigator("same_name", action), r.navigator("same_name", action)
	require.NoError(t, errors.Join(first.take(), second.take()))

	r.loop.RunFor(time.Minute)

	assert.NoError(t, first.lost)
	assert.ErrorIs(t, second.lost, claim.ErrTaken)
}

func TestOneOfTwoThatStartAtOnceLoses(t *testing.T) {
	r := newRig(t)
	a, b := r.navigator("a", action), r.navigator("b", action)
	a.Take(func(err error) { assert.NoError(t, err) })
	b.Take(func(err error) { assert.NoError(t, err) })
	r.loop.RunFor(time.Second)
	assert.NotEqual(t, a.lost == nil, b.lost == nil)
}

func TestOneThatWasTakenForDeadSpeaksUp(t *testing.T) {
	r := newRig(t)
	first, second := r.navigator("first", action), r.navigator("second", action)
	require.NoError(t, first.take())
	r.graph.Intercept = func(inproc.Packet) []time.Duration { return []time.Duration{5 * time.Second} }
	require.NoError(t, second.take())

	r.loop.RunFor(time.Minute)

	assert.NoError(t, first.lost)
	assert.ErrorIs(t, second.lost, claim.ErrTaken)
}
