package groot

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/beevik/etree"
	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const withSubtree = `<root BTCPP_format="4" main_tree_to_execute="Main">
	<BehaviorTree ID="Main">
		<Sequence name="&lt;top>">
			<SubTree ID="Try" out="{count}"/>
			<Sleep msec="60000" _skipIf="false"/>
		</Sequence>
	</BehaviorTree>
	<BehaviorTree ID="Try"><Inverter><Fail why="no" _onFailure="out := 3; own := 'x'"/></Inverter></BehaviorTree>
</root>`

// A session is a Publisher and a client of it.
type session struct {
	*monitortest.Rig
	t         *testing.T
	publisher *Publisher
	client    *zmq4.Conn
}

func newSession(t *testing.T) *session {
	s := &session{Rig: monitortest.New(t), t: t}
	var err error
	s.publisher, err = Listen(Config{Host: "127.0.0.1", Port: monitortest.FreePorts(t, 2), Navigator: "navigate_to_pose", Loop: s.Loop})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.publisher.Close()) })
	s.Runner.Watch(s.publisher)
	s.client = s.connect(s.publisher.requests, zmq4.Req)
	return s
}

func (s *session) dial(to *socket) net.Conn {
	conn, err := net.Dial("tcp", to.listener.Addr().String())
	require.NoError(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func (s *session) connect(to *socket, kind zmq4.SocketType) *zmq4.Conn {
	conn, err := zmq4.Open(s.dial(to), null.Security(), kind, nil, false, nil)
	require.NoError(s.t, err)
	return conn
}

// exchange runs what is posted to the loop until the reply comes. No time passes on the loop.
func (s *session) exchange(request ...string) (reply []string) {
	message := frames{{}}
	for _, part := range request {
		message = append(message, []byte(part))
	}
	require.NoError(s.t, s.client.SendMsg(zmq4.NewMsgFrom(message...)))
	var received zmq4.Msg
	waiting, replied := context.WithCancel(s.t.Context())
	go func() {
		received, _ = s.client.RecvMsg()
		replied()
	}()
	for waiting.Err() == nil {
		s.Loop.RunFor(0)
		pause(waiting, time.Millisecond)
	}
	require.NotEmpty(s.t, received.Frames)
	require.Empty(s.t, received.Frames[0], "the envelope")
	for _, frame := range received.Frames[1:] {
		reply = append(reply, string(frame))
	}
	return reply
}

func headerOf(kind string) string { return "\x02" + kind + "\x01\x02\x03\x04" }

// ask checks the reply's header, and returns the tree's ID and the other parts.
func (s *session) ask(kind string, arguments ...string) (treeID string, body []string) {
	reply := s.exchange(append([]string{headerOf(kind)}, arguments...)...)
	require.Len(s.t, reply[0], 22, reply)
	require.Equal(s.t, headerOf(kind), reply[0][:6])
	return reply[0][6:], reply[1:]
}

func (s *session) body(kind string, arguments ...string) string {
	_, body := s.ask(kind, arguments...)
	require.Len(s.t, body, 1)
	return body[0]
}

func TestFullTree(t *testing.T) {
	s := newSession(t)
	s.publisher.TreeLoaded("navigate_to_pose", s.Load(withSubtree))
	xml := s.body("T")
	assert.Contains(t, xml, `<root BTCPP_format="4">
    <BehaviorTree ID="Main" _fullpath="">
        <Sequence name="&lt;top>" _uid="1">
            <SubTree ID="Try" _fullpath="Try::2" _uid="2" out="{count}"/>
            <Sleep name="Sleep" _uid="5" msec="60000" _skipIf="false"/>
        </Sequence>
    </BehaviorTree>
    <BehaviorTree ID="Try" _fullpath="Try::2">
        <Inverter name="Inverter" _uid="3">
            <Fail name="Fail" _uid="4" why="no" _onFailure="out := 3; own := 'x'"/>
        </Inverter>
    </BehaviorTree>
    <TreeNodesModel>`)
	doc := etree.NewDocument()
	require.NoError(t, doc.ReadFromString(xml))
	for _, model := range []string{"Action[@ID='Fail']/input_port[@name='why']", "Decorator[@ID='Inverter']", "Control[@ID='Sequence']", "SubTree[@ID='SubTree']"} {
		assert.NotNil(t, doc.FindElement("root/TreeNodesModel/"+model), model)
	}
}

func TestStatusesComeSubtreeBySubtree(t *testing.T) {
	s := newSession(t)
	s.Start(s.Load(withSubtree))
	assert.Equal(t, []byte{1, 0, 1, 2, 0, 2, 5, 0, 1, 3, 0, 12, 4, 0, 13}, []byte(s.body("S")))
	s.Cancel()
	assert.Equal(t, []byte{1, 0, 11, 2, 0, 12, 5, 0, 11, 3, 0, 12, 4, 0, 13}, []byte(s.body("S")))
}

func TestBlackboards(t *testing.T) {
	s := newSession(t)
	require.NoError(t, bt.Set(s.Blackboard, "path", nav_msgs.Path{Poses: make([]geometry_msgs.PoseStamped, 100_000)}))
	require.NoError(t, bt.Set(s.Blackboard, "ready", true))
	require.NoError(t, bt.Set(s.Blackboard, "speeds", []float64{0.5}))
	s.Start(s.Load(withSubtree))

	var blackboards map[string]object
	require.NoError(t, msgpack.Unmarshal([]byte(s.body("B", "Main;Try::2;Absent")), &blackboards))
	path, _ := blackboards["Main"]["path"].(object)
	assert.Equal(t, "[100000 items]", path["poses"])
	assert.Contains(t, path["__type"], "Path")
	assert.Contains(t, path["header"], "frame_id")
	delete(blackboards["Main"], "path")
	assert.Equal(t, map[string]object{
		"Main":   {"count": int8(3), "ready": int8(1), "speeds": []any{0.5}},
		"Try::2": {"own": "x"},
	}, blackboards)
	assert.Equal(t, "\xc0", s.body("B", ""), "null")
}

func TestTransitionsAreRecordedOnRequest(t *testing.T) {
	s := newSession(t)
	s.Start(s.Load(monitortest.Flicker))
	assert.Empty(t, s.body("t"))
	assert.Equal(t, strconv.FormatInt(s.Loop.Now().UnixMicro(), 10), s.body("r", "start"))
	s.Loop.RunFor(monitortest.Period)
	assert.Equal(t, []byte{0x10, 0x27, 0, 0, 0, 0, 2, 0, 3, 0x10, 0x27, 0, 0, 0, 0, 2, 0, 0}, []byte(s.body("t")))

	s.Loop.RunFor(time.Minute)
	_, body := s.ask("r", "stop")
	assert.Empty(t, body)
	assert.Len(t, s.body("t"), 9000)
}

func TestTheTreeIDChangesOnlyWithTheTree(t *testing.T) {
	s := newSession(t)
	tree := s.Load(`<AlwaysSuccess/>`)
	idAfter := func(run runner.Run) string {
		s.Runner.Start(run, func(runner.Outcome) {})
		s.Loop.RunFor(time.Second)
		id, _ := s.ask("S")
		return id
	}
	first := idAfter(s.NextRun(tree))
	assert.Equal(t, first, idAfter(s.NextRun(tree)))
	assert.Equal(t, first, idAfter(runner.Run{Tree: s.Load(`<AlwaysFailure/>`), Navigator: "navigate_through_poses"}))
	assert.NotEqual(t, first, idAfter(s.NextRun(s.Load(`<AlwaysFailure/>`))))
}

func TestRefusals(t *testing.T) {
	s := newSession(t)
	assert.Equal(t, []string{"error", "no tree is loaded yet"}, s.exchange(headerOf("T")))
	s.Start(s.Load(withSubtree))
	for _, kind := range []string{"I", "R", "U"} {
		assert.Equal(t, []string{"error", errReadOnly.Error()}, s.exchange(headerOf(kind), `{"uid":5}`))
	}
	assert.Equal(t, []string{"error", "wrong request header"}, s.exchange("\x02T"))
	assert.Equal(t, []string{"error", "must be 2 parts message"}, s.exchange(headerOf("B")))
	assert.Equal(t, []string{"error", "Request not recognized"}, s.exchange(headerOf("?")))
	assert.Equal(t, "[]", s.body("D"))
	for _, kind := range []string{"A", "X"} {
		_, body := s.ask(kind)
		assert.Empty(t, body)
	}
}

func TestOtherClientsCannotGetInTheWay(t *testing.T) {
	s := newSession(t)
	s.Start(s.Load(monitortest.Thousand()))
	s.dial(s.publisher.requests) // never says a word
	s.connect(s.publisher.events, zmq4.Sub)
	deaf := s.connect(s.publisher.requests, zmq4.Dealer)
	for range 200 {
		require.NoError(t, deaf.SendMsg(zmq4.NewMsgFrom(nil, []byte(headerOf("T")))))
	}

	greedy := s.connect(s.publisher.requests, zmq4.Req)
	_, err := greedy.Write(binary.BigEndian.AppendUint64([]byte{2}, 1<<40))
	require.NoError(t, err)
	_, err = greedy.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF, "a frame of a terabyte ends the connection")

	s.Loop.RunFor(time.Second)
	s.client = s.connect(s.publisher.requests, zmq4.Req)
	assert.Len(t, s.body("S"), 3000)
}
