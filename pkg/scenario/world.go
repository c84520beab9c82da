package scenario

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/declared"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	testedName     = "bt_navigator"
	actionInfix    = "/_action/"
	sendGoalSuffix = actionInfix + "send_goal"
	cancelSuffix   = actionInfix + "cancel_goal"
)

// A world is the rest of the robot. It is the ros.Driver of the node under test,
// and answers each endpoint that the node opens with its counterpart, so a
// scenario never has to name a type, or a server that only succeeds.
type world struct {
	*Scenario
	problems *reader // what is wrong with the scenario, now that types are known
	err      error   // the first fault of the world itself
	loop     *loop.Loop
	graph    *inproc.Graph
	types    *dynamic.Library
	node     *ros.Node // for topics and clients; each server has its own, to vanish with
	robot    *robot
	history  history
	nodes    int

	servers map[string]*server
	inputs  map[string]*input        // topics that the tree hears
	outputs map[string]*dynamic.Type // of the goal, request or message that the tree sends to each name
	offered map[string]string        // the type of each service that the node under test offers

	cancelsOnly map[string]io.Closer
	patterns    map[*yaml.Node]pattern
}

func newWorld(s *Scenario, types *dynamic.Library) (w *world, err error) {
	l := loop.NewVirtual(time.Unix(1_700_000_000, 0))
	w = &world{
		Scenario: s, problems: &reader{}, loop: l, graph: inproc.NewGraph(l), types: types,
		history: history{loop: l, start: l.Now(), counts: map[deed]int{}},
		servers: map[string]*server{}, inputs: map[string]*input{}, outputs: map[string]*dynamic.Type{}, offered: map[string]string{},
		cancelsOnly: map[string]io.Closer{}, patterns: map[*yaml.Node]pattern{},
	}
	w.problems.File = s.Pos.File
	atOnce := []time.Duration{0}
	w.graph.Intercept = func(p inproc.Packet) []time.Duration {
		if name, isGoal := strings.CutSuffix(p.Name, sendGoalSuffix); isGoal && p.Kind == inproc.Request {
			if s := w.servers[relative(name)]; s != nil && !s.busy() {
				return []time.Duration{s.peek().acceptAfter}
			}
		}
		return atOnce
	}
	w.node, err = w.newNode()
	return w, err
}

func (w *world) newNode() (*ros.Node, error) {
	w.nodes++
	return ros.NewNode(ros.Config{
		Name: fmt.Sprint("world", w.nodes), Distro: w.Distro, Driver: w.graph, Loop: w.loop, Getenv: w.config.getenv, Bare: true,
	})
}

// report keeps an error, which ends the run.
func (w *world) report(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *world) String() string { return "scenario" }

func (w *world) Open(p ros.Participant) (ros.Transport, error) {
	transport, err := w.graph.Open(p)
	return tap{transport, w}, err
}

// A tap tells the world of each endpoint that the node under test opens.
type tap struct {
	ros.Transport
	world *world
}

func (t tap) Dial(service ros.Service, onServersChanged func()) (ros.RawClient, error) {
	if _, own := t.world.offered[relative(service.Name)]; !own {
		t.world.report(t.world.serve(relative(service.Name), service.Type))
	}
	return t.Transport.Dial(service, onServersChanged)
}

func (t tap) Serve(service ros.Service, onRequest func([]byte, func([]byte) error)) (io.Closer, error) {
	t.world.offered[relative(service.Name)] = service.Type
	return t.Transport.Serve(service, onRequest)
}

func (t tap) Subscribe(topic ros.Topic, delivery ros.Delivery, onMessage func([]byte)) (ros.RawSubscription, error) {
	if w := t.world; delivery == ros.Batched && w.robot != nil && !w.speaksOn(relative(topic.Name)) {
		if subscription := w.robot.onDemand(topic.Name, onMessage); subscription != nil {
			return subscription, w.feed(relative(topic.Name), topic.Type.Name)
		}
	}
	subscription, err := t.Transport.Subscribe(topic, delivery, onMessage)
	if !strings.Contains(topic.Name, actionInfix) {
		t.world.report(t.world.feed(relative(topic.Name), topic.Type.Name))
	}
	return subscription, err
}

func (t tap) Advertise(topic ros.Topic) (ros.RawPublisher, error) {
	navigatorsOwn := []string{"/behavior_tree_log", "/" + testedName + "/transition_event"}
	if !strings.Contains(topic.Name, actionInfix) && !slices.Contains(navigatorsOwn, topic.Name) {
		t.world.report(t.world.listen(relative(topic.Name), topic.Type.Name))
	}
	return t.Transport.Advertise(topic)
}

func (w *world) missingType(name string, err error) error {
	w.problems.Problems.Errorf(w.Pos, `cannot play %s: %v; list the folder of its package under "interfaces"`, name, err)
	return w.problems.err()
}

// A typeCache lets the runs of a file's scenarios share their message types, which take longer to make than a run.
type typeCache struct{ libraries sync.Map }

func (c *typeCache) library(s *Scenario) (*dynamic.Library, error) {
	key := fmt.Sprintf("%v %q %q", s.Distro, s.interfaces, s.nodeFiles)
	library, known := c.libraries.Load(key)
	if !known {
		made, err := dynamic.NewLibrary(dynamic.Config{
			Distro: s.Distro, Folders: slices.Concat(s.interfaces, declared.Interfaces(s.nodeFiles...)), Getenv: s.config.Getenv,
		})
		if err != nil {
			return nil, err
		}
		library, _ = c.libraries.LoadOrStore(key, made)
	}
	return library.(*dynamic.Library), nil
}
