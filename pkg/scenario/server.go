package scenario

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// A server is an action or service server that follows a script.
type server struct {
	playback
	world  *world
	name   string
	node   *ros.Node
	listen func() error  // offers it on node
	action *actionServer // nil for a service
	reply  *dynamic.Type
	gone   bool // for good
}

// serve makes the server for a client, unless it is there.
func (w *world) serve(name, typeName string) error {
	if action, cancels := strings.CutSuffix(name, cancelSuffix); cancels {
		return w.serveCancels(action)
	}
	name, isAction := strings.CutSuffix(name, sendGoalSuffix)
	if w.servers[name] != nil || strings.Contains(name, actionInfix) {
		return nil
	}
	if standIn := w.cancelsOnly[name]; standIn != nil {
		w.report(standIn.Close())
	}
	s := &server{world: w, name: name}
	var check func(answer)
	if isAction {
		typ, err := w.types.Action(strings.TrimSuffix(typeName, "_SendGoal"))
		if err != nil {
			return w.missingType(name, err)
		}
		s.action, s.reply = &actionServer{server: s, typ: typ}, typ.Result.New().Type()
		w.outputs[name], s.listen, check = typ.Goal.New().Type(), s.action.listen, s.action.check
	} else {
		typ, err := w.types.Service(typeName)
		if err != nil {
			return w.missingType(name, err)
		}
		typ.Request.Decode = decodingRepeatsOnce(typ.Request.Decode)
		service := serviceServer{s, typ}
		s.reply = typ.Response.New().Type()
		w.outputs[name], s.listen, check = typ.Request.New().Type(), service.listen, service.check
	}
	w.servers[name] = s
	s.readScripts(check)
	return s.start()
}

// serveCancels stands in for an action that the tree may only ever cancel, and so never shows the type of.
func (w *world) serveCancels(action string) (err error) {
	if w.servers[action] == nil && w.cancelsOnly[action] == nil {
		w.cancelsOnly[action], err = ros.Serve(w.node, action_msgs.CancelGoalService(), action+cancelSuffix,
			func(_ *action_msgs.CancelGoalRequest, reply func(*action_msgs.CancelGoalResponse)) {
				reply(&action_msgs.CancelGoalResponse{})
			})
	}
	return err
}

// readScripts checks all that the scenario has for the server, and takes up the script that holds now.
func (s *server) readScripts(check func(answer)) {
	s.exceptions = s.world.exceptionsOf(s.name)
	for _, e := range s.exceptions {
		check(e.answer)
	}
	for _, e := range s.world.events {
		for _, script := range e.servers {
			if script.Name != s.name {
				continue
			}
			for _, a := range script.answers {
				check(a)
			}
			if e.at <= s.world.history.now() {
				s.play(script)
			}
		}
	}
}

func (s *server) start() (err error) {
	if s.node, err = s.world.newNode(); err != nil {
		return err
	}
	return s.listen()
}

// busy reports whether a goal is running that a new one would update.
func (s *server) busy() bool { return s.action != nil && s.action.job != nil }

// vanish ends the server as a crash does: for that long, or with nil for good.
func (s *server) vanish(away *time.Duration) {
	w := s.world
	if !w.graph.Kill(s.node.FullName()) {
		return
	}
	w.history.note("%s vanishes", s.name)
	if s.gone = away == nil; !s.gone {
		w.loop.After(*away, func() {
			w.history.note("%s is back", s.name)
			w.report(s.start())
		})
	}
}

// fill writes what a scenario gives, if anything, over a message. It reads the
// YAML anew each time, so that no limit on one reading can end a long run.
func (w *world) fill(message dynamic.Value, fields *yaml.Node) dynamic.Value {
	if !yamlnode.IsNull(fields) {
		problems := message.SetYAMLWith(w.Pos.File, fields, w.fillPose)
		w.problems.Problems = append(w.problems.Problems, problems...)
	}
	return message
}

// fillPose takes [x, y] or [x, y, yaw] for a PoseStamped.
func (w *world) fillPose(field dynamic.Value, n *yaml.Node) bool {
	stamped, isPose := field.Reflect().Addr().Interface().(*geometry_msgs.PoseStamped)
	if isPose = isPose && isKind(n, yaml.SequenceNode); isPose {
		*stamped = w.problems.pose(n).stamped(w.robot.header())
	}
	return isPose
}

// decodingRepeatsOnce is for a guard that asks about the same long path on every tick. Nothing changes a request.
func decodingRepeatsOnce(decode func(*dynamic.Value, *cdr.Decoder)) func(*dynamic.Value, *cdr.Decoder) {
	var payload []byte
	var request dynamic.Value
	return func(into *dynamic.Value, d *cdr.Decoder) {
		if request.Type() == nil || !bytes.Equal(d.Unread(), payload) {
			payload, request = append(payload[:0], d.Unread()...), dynamic.Value{}
			decode(&request, d)
		}
		*into = request
	}
}

type serviceServer struct {
	*server
	typ rosidl.Service[dynamic.Value, dynamic.Value]
}

func (s serviceServer) check(a answer) {
	if a.verb == abort || a.verb == reject || a.verb == cancel || len(a.feedback) > 0 || cmp.Or(a.acceptAfter, a.stopAfter) != 0 {
		s.world.problems.Errorf(a.source, `%s is a service, which can only succeed, hang or vanish; `+
			`to refuse, give its response, as in "succeed: {success: false}"`, s.name)
		return
	}
	s.world.fill(s.typ.Response.New(), a.fields)
}

func (s serviceServer) listen() error {
	_, err := ros.Serve(s.node, s.typ, s.name, s.onRequest)
	return err
}

func (s serviceServer) onRequest(request *dynamic.Value, reply func(*dynamic.Value)) {
	w, a := s.world, s.next()
	call := w.history.call(deed{endpoint: s.name}, *request)
	var after time.Duration
	if a.after != nil {
		after = *a.after
	}
	switch a.verb {
	case vanish:
		away := a.away
		w.loop.After(after, func() { s.vanish(away) })
	case succeed:
		response := s.typ.Response.New()
		w.robot.fillSuccess(*request, response)
		w.fill(response, a.fields)
		w.loop.After(after, func() {
			w.history.end(call, "answered")
			reply(&response)
		})
	}
}
