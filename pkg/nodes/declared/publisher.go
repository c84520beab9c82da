package declared

import (
	"errors"
	"reflect"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// matchLag is how much later a subscriber may discover us than we discover it.
// What is sent in between is lost, even on a reliable topic.
const matchLag = time.Second

func readPublisher(e *entry) registration {
	t, ok := e.readTopic("reliable")
	if !ok {
		return nil
	}
	message := e.readRecipe("message", t.typ.New())
	held := e.readHold(t)
	manifest := bt.Manifest{ID: e.id, Kind: bt.KindAction, Help: e.help("Publishes a " + t.typ.Name + "."), Ports: e.ports}
	return func(r *bt.Registry, env *rosaction.Env) error {
		return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
			filler, err := message.bind(n)
			port, portErr := topicPortOf(n, env, t, t.advertise)
			once := &publisher{node: n, filler: filler, env: env, topic: t, port: port}
			if held == nil {
				return bt.Async(once), errors.Join(err, portErr)
			}
			duration, durationErr := bt.InputOf[float64](n, durationPort)
			return bt.Async(&holder{hold: held, once: once, duration: duration}), errors.Join(err, portErr, durationErr)
		}, e.options()...)
	}
}

// An outlet is an advertised topic.
type outlet struct {
	*ros.Publisher[dynamic.Value]
	opened opening
	heard  time.Time       // when a subscriber was first seen, or zero
	queued []dynamic.Value // while halted, before anyone could hear
	holder *holder         // that published last
}

// reachesSomeone reports whether a subscriber has had the time to discover us.
func (o *outlet) reachesSomeone() bool {
	now := o.opened.node.Loop().Now()
	if o.heard.IsZero() && o.HasSubscribers() {
		o.heard = now
	}
	return !o.heard.IsZero() && now.Sub(o.heard) >= matchLag
}

// flush publishes what is queued, in order.
func (o *outlet) flush() (err error) {
	for i := range o.queued {
		err = errors.Join(err, o.Publish(&o.queued[i]))
	}
	o.queued = nil
	return err
}

func (t topic) advertise(node *ros.Node, name string) (*outlet, error) {
	p, err := ros.NewPublisher(node, t.typ, name, t.qos)
	if err != nil {
		return nil, err
	}
	return &outlet{Publisher: p, opened: opening{node, node.Loop().Now()}}, nil
}

// A publisher sends one message and succeeds. It is RUNNING only while a topic
// that was just advertised reaches nobody, since the message would be lost.
// In a halt it cannot wait, so it leaves the message to the Env.
type publisher struct {
	node   *bt.Node
	env    *rosaction.Env
	filler *filler
	topic  topic
	port   *endpoint.Port[*outlet]
}

func (p *publisher) OnStart() (bt.Status, error) {
	var message dynamic.Value
	out, err := p.port.Get()
	if err := errors.Join(err, p.filler.fill(&message)); err != nil {
		return p.node.Fail(err), nil
	}
	ready := p.mayPublish(out)
	if !ready && !p.node.Halting() {
		return bt.Running, nil
	}
	stamp(message, out.opened.node.Clock().Now())
	out.queued = append(out.queued, message)
	if !ready {
		p.env.Deliver(out.Name(), p.topic.wait, func() bool { return p.mayPublish(out) }, func() {
			if err := out.flush(); err != nil {
				out.opened.node.Logger().Warn(err.Error())
			}
		})
	} else if err := out.flush(); err != nil {
		return p.node.Fail(err), nil
	}
	return bt.Success, nil
}

func (p *publisher) mayPublish(out *outlet) bool {
	return p.topic.qos.TransientLocal || !out.opened.within(p.topic.wait) || out.reachesSomeone()
}

func (p *publisher) OnRunning() (bt.Status, error) { return p.OnStart() }

func (*publisher) OnHalted() {}

// stamp puts the time in a message's header, unless it has one already.
func stamp(message dynamic.Value, now time.Time) {
	for name, field := range message.Type().Fields() {
		if field.GoType() != reflect.TypeFor[std_msgs.Header]() {
			continue
		}
		value, _ := message.Field(name) // the type has just listed it
		if header := value.Reflect().Addr().Interface().(*std_msgs.Header); header.Stamp.Std().IsZero() {
			header.Stamp = builtin_interfaces.TimeOf(now)
		}
	}
}
