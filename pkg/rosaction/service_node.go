package rosaction

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// ServiceSpec describes a tree node that calls a service.
type ServiceSpec[Req, Resp any] struct {
	ID     string // its tag in a tree
	Help   string
	Type   rosidl.Service[Req, Resp]
	Server string // unless the service_name port names another; empty if the tree must
	// WithinTick makes the node a condition, which holds up the tick rather than be RUNNING. If the reply
	// takes longer than Env.Await allows, a node that guards a running one repeats its last answer meanwhile.
	WithinTick bool
	FixedName  bool // there is no service_name port
}

// Service returns a ServiceSpec. It spares naming the two types.
func Service[Req, Resp any](id, help string, service rosidl.Service[Req, Resp], server string) ServiceSpec[Req, Resp] {
	return ServiceSpec[Req, Resp]{ID: id, Help: help, Type: service, Server: server}
}

// A ServiceNode is a tree node that calls a service. It waits half a tick
// period for the reply, since a RUNNING node can make a reactive parent halt
// the robot, and is RUNNING only after that.
type ServiceNode[Request, Response any] struct {
	typ        rosidl.Service[Request, Response]
	withinTick bool
	hooks      ServiceHooks[Request, Response]
	node       *bt.Node
	link       link[*ros.Client[Request, Response]]
	call       *serviceCall[Request, Response] // nil between calls

	polling bt.Polling
	answer  bt.Status // of the last call while the node has guarded a running one, or Idle
	reason  error     // for that answer
}

type serviceCall[Req, Resp any] struct {
	client   *ros.Client[Req, Resp]
	request  Req
	deadline time.Time
	forget   func() // nil until the request is sent
	response *Resp
	err      *Error
	awaited  bool // inside the tick
}

func (c *serviceCall[Req, Resp]) ended() bool { return c.response != nil || c.err != nil }

// send sends the request once, as soon as there is a server.
func (c *serviceCall[Req, Resp]) send(onReply func()) {
	if c.forget != nil || c.ended() || !c.client.Ready() {
		return
	}
	forget, err := c.client.Call(&c.request, func(response *Resp, err error) {
		if c.response = response; err != nil {
			c.err = &Error{Cause: BadReply, Err: err}
		}
		onReply()
	})
	if c.forget = forget; err != nil {
		c.err = &Error{Cause: SendFailed, Err: err}
	}
}

func (c *serviceCall[Req, Resp]) release() { callIfSet(c.forget) }

// RegisterService is RegisterAction for a service, with the methods named in ServiceHooks.
func RegisterService[Req, Resp, H any](r *bt.Registry, env *Env, spec ServiceSpec[Req, Resp],
	construct func(*bt.Node) (H, error), options ...bt.Option,
) error {
	ports, makeHooks, err := fromStruct[ServiceHooks[Req, Resp]](construct, checkMethods)
	if err != nil {
		return fmt.Errorf("node %s: %w", spec.ID, err)
	}
	return RegisterServiceHooks(r, env, spec, ports, makeHooks, options...)
}

// RegisterServiceHooks is RegisterService for a node whose ports are known only at run time.
func RegisterServiceHooks[Req, Resp any](r *bt.Registry, env *Env, spec ServiceSpec[Req, Resp], ports []bt.PortInfo,
	makeHooks func(*bt.Node) (ServiceHooks[Req, Resp], error), options ...bt.Option,
) error {
	kind, namePort := bt.KindAction, serviceNamePort
	if spec.WithinTick {
		kind = bt.KindCondition
	}
	if spec.FixedName {
		namePort = ""
	}
	manifest := bt.Manifest{ID: spec.ID, Kind: kind, Help: spec.Help, Ports: append(linkPorts(namePort, spec.Server), ports...)}
	return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
		hooks, err := makeHooks(n)
		return bt.Async(&ServiceNode[Req, Resp]{
			typ: spec.Type, withinTick: spec.WithinTick, hooks: hooks, node: n,
			link: link[*ros.Client[Req, Resp]]{
				env: env, node: n, namePort: namePort, defaultName: spec.Server,
				dial: func(name string) (*ros.Client[Req, Resp], error) { return serviceClient(env, spec.Type, name, "") },
			},
		}), err
	}, ifAvailable(env, spec.Type.Info, options)...)
}

// serviceClient returns the Env's one client for the service at name, once remapped, plus suffix.
func serviceClient[Req, Resp any](env *Env, typ rosidl.Service[Req, Resp], name, suffix string) (*ros.Client[Req, Resp], error) {
	resolved, err := env.resolveName(name)
	if err != nil {
		return nil, err
	}
	if suffix != "" {
		name = resolved + suffix
	}
	return Shared(env, typ.Name+" "+resolved+suffix, func(node *ros.Node) (*ros.Client[Req, Resp], error) {
		return ros.NewClient(node, typ, name, nil)
	})
}

// Init finds the node's server and runs the Init hook.
func (s *ServiceNode[Request, Response]) Init() error {
	if err := s.link.init(); err != nil {
		return err
	}
	return s.hooks.init()
}

// OnStart has the OnTick hook fill a request, sends it and waits briefly.
func (s *ServiceNode[Request, Response]) OnStart() (bt.Status, error) {
	if !s.polling.Guards(s.node) || s.node.Halting() {
		if s.answer = bt.Idle; s.node.Status() != bt.Running {
			s.release()
		}
	}
	if s.call != nil {
		return s.poll(), nil
	}
	call := &serviceCall[Request, Response]{request: s.typ.Request.New()}
	err := s.link.refresh()
	if err == nil && s.hooks.OnTick != nil {
		err = s.hooks.OnTick(&call.request)
	}
	if err != nil {
		s.answer = bt.Idle
		return failWith(s.node, s.hooks.OnError, &Error{Cause: BadGoal, Err: err}), nil
	}
	s.call, call.client, call.deadline = call, s.link.client, s.now().Add(s.link.timeout)
	patience := s.link.timeout
	if !s.withinTick {
		patience = min(patience, s.link.env.Settings().LoopDuration/2)
	}
	if s.node.Halting() {
		return s.callWhileHalted(patience), nil
	}
	call.awaited = true
	s.link.env.Await(patience, func() bool { s.sendUnlessStopping(); return call.ended() })
	call.awaited = false
	return s.poll(), nil
}

// callWhileHalted makes a clean-up's call, which has only this tick. If the reply is slow, the Env
// sees the call through, and an action counts as done so that the rest of the clean-up gets its turn.
func (s *ServiceNode[Request, Response]) callWhileHalted(patience time.Duration) bt.Status {
	call, env := s.call, s.link.env
	answered := func() bool { call.send(func() {}); return call.ended() }
	if env.wait(min(patience, env.Settings().LoopDuration/2), answered); answered() {
		return s.poll()
	}
	s.call = nil
	env.Deliver(call.client.Name(), s.link.timeout, answered, call.release)
	if s.node.Kind() == bt.KindCondition {
		return bt.Running
	}
	return bt.Success
}

// OnRunning polls for the reply.
func (s *ServiceNode[Request, Response]) OnRunning() (bt.Status, error) { return s.OnStart() }

func (s *ServiceNode[Request, Response]) poll() bt.Status {
	call := s.call
	if call.ended() || !s.now().Before(call.deadline) {
		s.release()
		s.answer = s.verdict(call)
		s.reason = s.node.Reason()
		return s.answer
	}
	s.sendUnlessStopping()
	switch {
	case !s.withinTick || s.answer == bt.Idle:
		return bt.Running
	case s.answer == bt.Failure:
		return s.node.Fail(s.reason)
	default:
		return s.answer
	}
}

func (s *ServiceNode[Request, Response]) verdict(call *serviceCall[Request, Response]) bt.Status {
	switch {
	case call.err != nil:
	case call.forget == nil:
		call.err = &Error{Cause: ServerAbsent}
	case call.response == nil:
		call.err = &Error{Cause: NotAcknowledged}
	case s.hooks.OnResponse == nil:
		return bt.Success
	default:
		return s.hooks.OnResponse(call.response)
	}
	call.err.Server, call.err.Timeout = call.client.Name(), s.link.timeout
	return failWith(s.node, s.hooks.OnError, call.err)
}

// OnHalted stops waiting. A request cannot be called back.
func (s *ServiceNode[Request, Response]) OnHalted() { s.release() }

// OnPause keeps a request that was sent, so that it is not made twice. A condition asks anew, since its answer would be old.
func (s *ServiceNode[Request, Response]) OnPause() {
	if s.call != nil && (s.call.forget == nil || s.withinTick) {
		s.release()
	}
}

// Repeats makes the node ask again each time it is ticked, as Nav2's do: an old answer is no guard.
func (s *ServiceNode[Request, Response]) Repeats() {}

// SteadyFor implements bt.Steady.
func (s *ServiceNode[Request, Response]) SteadyFor() time.Duration {
	if s.call == nil {
		return 0
	}
	return s.call.deadline.Sub(s.now())
}

// Reset runs the Reset hook.
func (s *ServiceNode[Request, Response]) Reset() {
	s.release()
	callIfSet(s.hooks.Reset)
}

// Close stops waiting and runs the Close hook.
func (s *ServiceNode[Request, Response]) Close() {
	s.release()
	s.link.close()
	callIfSet(s.hooks.Close)
}

// now is the loop's time, so that a timeout runs out even while simulated time is paused.
func (s *ServiceNode[Request, Response]) now() time.Time { return s.link.env.node.Loop().Now() }

// sendUnlessStopping sends nothing new from a tick that a cancel has cut short.
func (s *ServiceNode[Request, Response]) sendUnlessStopping() {
	if call := s.call; call.forget == nil && !s.link.env.interrupted() {
		call.send(func() {
			if !call.awaited {
				s.node.Wake()
			}
		})
	}
}

func (s *ServiceNode[Request, Response]) release() {
	if s.call != nil {
		s.call.release()
	}
	s.call = nil
}
