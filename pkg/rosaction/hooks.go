package rosaction

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// ActionHooks are what is particular to one kind of ActionNode. All are
// optional, run on the ticking goroutine, and must not block. RegisterAction
// takes them from the methods of the same names.
//
// A hook that returns a Status may return Running to start over: OnTick runs
// again on the next tick, and a new goal is sent.
type ActionHooks[G, F, R any] struct {
	// OnTick fills the goal from the ports, before it is sent. An error sends
	// nothing and goes to OnError, except for ErrNotYet.
	OnTick func(goal *G) error
	// OnWaitForResult runs on each later tick that has no result, with the newest
	// unseen feedback or nil. To replace the running goal, it edits goal and
	// returns true. An error cancels the goal and goes to OnError.
	OnWaitForResult func(feedback *F, goal *G) (update bool, err error)
	// OnSuccess takes the result of a goal that succeeded. The default is Success.
	OnSuccess func(result *R) bt.Status
	// OnAborted takes the result of a goal that its server aborted. The default is Failure.
	OnAborted func(result *R) bt.Status
	// OnCancelled takes the result of a goal that someone else cancelled. The default is Success.
	OnCancelled func(result *R) bt.Status
	// OnError runs when there will be no result. The default is Failure.
	OnError func(err *Error) bt.Status
	// OnHalted runs when the tree halts the RUNNING node, after its goal was given up.
	OnHalted func()
	LifeHooks
}

// ServiceHooks are to a ServiceNode what ActionHooks are to an ActionNode.
type ServiceHooks[Req, Resp any] struct {
	// OnTick fills the request from the ports. An error sends nothing and goes to OnError.
	OnTick func(request *Req) error
	// OnResponse takes the reply. The default is Success.
	OnResponse func(response *Resp) bt.Status
	// OnError runs when there will be no reply. The default is Failure.
	OnError func(err *Error) bt.Status
	LifeHooks
}

// LifeHooks are the engine's optional hooks, passed on.
type LifeHooks struct {
	Init  func() error // at load, once the ports are bound
	Reset func()       // between navigation goals
	Close func()       // when the tree is discarded
}

func (h LifeHooks) init() error {
	if h.Init == nil {
		return nil
	}
	return h.Init()
}

func callIfSet(hook func()) {
	if hook != nil {
		hook()
	}
}

// hooksOf sets each function field of Hooks from owner's method of that name.
// A method with a hook's name but another signature is an error, since it
// would otherwise silently never run.
func hooksOf[Hooks, Owner any](owner Owner) (hooks Hooks, err error) {
	fields, methods := reflect.ValueOf(&hooks).Elem(), reflect.ValueOf(owner)
	for _, field := range reflect.VisibleFields(fields.Type()) {
		method := methods.MethodByName(field.Name)
		switch {
		case !method.IsValid():
		case method.Type() == field.Type:
			fields.FieldByIndex(field.Index).Set(method)
		default:
			err = errors.Join(err, fmt.Errorf("%T.%s is a %v, but that hook must be a %v", owner, field.Name, method.Type(), field.Type))
		}
	}
	if h, ok := any(&hooks).(interface{ bindDirectly(owner any) }); ok {
		h.bindDirectly(owner)
	}
	return hooks, err
}

// bindDirectly spares the hook that runs on every tick a call through reflection, which allocates.
func (h *ActionHooks[G, F, R]) bindDirectly(owner any) {
	if o, ok := owner.(interface{ OnWaitForResult(*F, *G) (bool, error) }); ok {
		h.OnWaitForResult = o.OnWaitForResult
	}
}

// fromStruct describes a node that is written as a struct: its ports, and a way to make its hooks.
func fromStruct[Hooks, H any](construct func(*bt.Node) (H, error)) ([]bt.PortInfo, func(*bt.Node) (Hooks, error), error) {
	ports, err := bt.PortsOf[H]()
	if err != nil {
		return nil, nil, err
	}
	sample := reflect.New(reflect.TypeFor[H]().Elem()).Interface()
	if _, err := hooksOf[Hooks](sample); err != nil {
		return nil, nil, err
	}
	return ports, func(n *bt.Node) (hooks Hooks, err error) {
		owner, err := construct(n)
		if err != nil {
			return hooks, err
		}
		if err := n.Bind(owner); err != nil {
			return hooks, err
		}
		return hooksOf[Hooks](owner)
	}, nil
}
