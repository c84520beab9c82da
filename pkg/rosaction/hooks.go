package rosaction

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bt-navigator/bt_navigator/internal/diag"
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
	// returns true. An error cancels the goal and goes to OnError. While the node is
	// [bt.Node.Outdated], true means that OnTick fills the goal anew once the inputs are ready.
	OnWaitForResult func(feedback *F, goal *G) (update bool, err error)
	// OnSuccess takes the result of a goal that succeeded. The default is Success.
	OnSuccess func(result *R) bt.Status
	// OnAborted takes the result of a goal that its server aborted. The default is Failure.
	OnAborted func(result *R) bt.Status
	// OnCancelled takes the result of a goal that someone else cancelled. The default is Success.
	// Without it, another client's cancel of a goal that moves the robot ends the run.
	OnCancelled func(result *R) bt.Status
	// OnError runs when there will be no result. The default is Failure.
	OnError func(err *Error) bt.Status
	// OnHalted runs when the tree halts the RUNNING node, after its goal was given up.
	OnHalted func()
	// OnResume runs before a goal that a pause gave up is sent again, with its last feedback or nil.
	// It takes what has been done out of goal.
	OnResume func(feedback *F, goal *G)
	LifeHooks

	errorPorts *ErrorPorts // nil if the node has none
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

// A hookSet is a pointer to ActionHooks or ServiceHooks.
type hookSet[Hooks any] interface {
	*Hooks
	// bind sets each hook for which owner has a method of that name and signature.
	bind(owner any)
}

func (h *ActionHooks[G, F, R]) bind(owner any) {
	if o, ok := owner.(interface{ OnTick(*G) error }); ok {
		h.OnTick = o.OnTick
	}
	if o, ok := owner.(interface{ OnWaitForResult(*F, *G) (bool, error) }); ok {
		h.OnWaitForResult = o.OnWaitForResult
	}
	if o, ok := owner.(interface{ OnSuccess(*R) bt.Status }); ok {
		h.OnSuccess = o.OnSuccess
	}
	if o, ok := owner.(interface{ OnAborted(*R) bt.Status }); ok {
		h.OnAborted = o.OnAborted
	}
	if o, ok := owner.(interface{ OnCancelled(*R) bt.Status }); ok {
		h.OnCancelled = o.OnCancelled
	}
	if o, ok := owner.(interface{ OnError(*Error) bt.Status }); ok {
		h.OnError = o.OnError
	}
	if o, ok := owner.(interface{ OnHalted() }); ok {
		h.OnHalted = o.OnHalted
	}
	if o, ok := owner.(interface{ OnResume(*F, *G) }); ok {
		h.OnResume = o.OnResume
	}
	if o, ok := owner.(interface{ errorPorts() *ErrorPorts }); ok {
		h.errorPorts = o.errorPorts()
	}
	h.LifeHooks.bind(owner)
}

func (h *ServiceHooks[Req, Resp]) bind(owner any) {
	if o, ok := owner.(interface{ OnTick(*Req) error }); ok {
		h.OnTick = o.OnTick
	}
	if o, ok := owner.(interface{ OnResponse(*Resp) bt.Status }); ok {
		h.OnResponse = o.OnResponse
	}
	if o, ok := owner.(interface{ OnError(*Error) bt.Status }); ok {
		h.OnError = o.OnError
	}
	h.LifeHooks.bind(owner)
}

func (h *LifeHooks) bind(owner any) {
	if o, ok := owner.(interface{ Init() error }); ok {
		h.Init = o.Init
	}
	if o, ok := owner.(interface{ Reset() }); ok {
		h.Reset = o.Reset
	}
	if o, ok := owner.(interface{ Close() }); ok {
		h.Close = o.Close
	}
	if o, ok := owner.(io.Closer); ok {
		h.Close = func() { _ = o.Close() } // the tree is gone, and nobody is left to tell
	}
}

// checkMethods refuses a method that is meant as a hook and would silently never run:
// one with a hook's name and another signature, or one that only resembles a hook.
func checkMethods(hooks, owner reflect.Value) (err error) {
	var names []string
	hookTypes := map[reflect.Type]bool{}
	for _, field := range reflect.VisibleFields(hooks.Type()) {
		if field.Type.Kind() != reflect.Func {
			continue
		}
		names = append(names, field.Name)
		for argument := range field.Type.Ins() {
			hookTypes[argument], hookTypes[argument.Elem()] = true, true
		}
		if method := owner.MethodByName(field.Name); method.IsValid() && hooks.FieldByIndex(field.Index).IsNil() {
			err = errors.Join(err, fmt.Errorf("%v.%s is a %v, but that hook must be a %v", owner.Type(), field.Name, method.Type(), field.Type))
		}
	}
	hookTypes[reflect.TypeFor[bt.Status]()] = true
	for method := range owner.Type().Methods() {
		if !strings.HasPrefix(method.Name, "On") || slices.Contains(names, method.Name) {
			continue
		}
		signature := slices.AppendSeq(slices.Collect(method.Type.Ins()), method.Type.Outs())
		if closest, ok := diag.Suggest(method.Name, names); ok {
			err = errors.Join(err, fmt.Errorf("%v.%s is not a hook: did you mean %s?", owner.Type(), method.Name, closest))
		} else if len(signature) == 1 || slices.ContainsFunc(signature, func(t reflect.Type) bool { return hookTypes[t] }) {
			err = errors.Join(err, fmt.Errorf("%v.%s is not a hook, and would never be called: the hooks are %s",
				owner.Type(), method.Name, strings.Join(names, ", ")))
		}
	}
	return err
}

// checked holds the types that have passed checkMethods, since that is slow and every scenario makes a registry.
var checked sync.Map

// A methodCheck is checkMethods, or nil for none. It is passed as a value, so that only the programs that use it link it.
type methodCheck func(hooks, owner reflect.Value) error

// checkInTests is nil but in this package's tests, which so check Nav2's nodes.
var checkInTests methodCheck

// FromStruct returns the ports and hooks of a node that is written as a struct, for RegisterActionHooks or
// RegisterServiceHooks. Hooks is an ActionHooks or a ServiceHooks.
//
// Prefer RegisterAction and RegisterService, which also refuse a misspelt hook. To do so they list the struct's
// methods, so the linker keeps every exported method in the program. Nav2's nodes avoid that cost of about 5 MB.
func FromStruct[Hooks, H any, Set hookSet[Hooks]](construct func(*bt.Node) (H, error)) ([]bt.PortInfo, func(*bt.Node) (Hooks, error), error) {
	return fromStruct[Hooks, H, Set](construct, checkInTests)
}

func fromStruct[Hooks, H any, Set hookSet[Hooks]](construct func(*bt.Node) (H, error), check methodCheck) ([]bt.PortInfo, func(*bt.Node) (Hooks, error), error) {
	ports, err := bt.PortsOf[H]()
	if err != nil {
		return nil, nil, err
	}
	types := reflect.TypeFor[func(H) Hooks]()
	if _, passed := checked.Load(types); check != nil && !passed {
		sample := reflect.New(reflect.TypeFor[H]().Elem()).Interface()
		var bound Hooks
		Set(&bound).bind(sample)
		if err := check(reflect.ValueOf(bound), reflect.ValueOf(sample)); err != nil {
			return nil, nil, err
		}
		checked.Store(types, true)
	}
	return ports, func(n *bt.Node) (hooks Hooks, err error) {
		owner, err := construct(n)
		if err != nil {
			return hooks, err
		}
		if err := n.Bind(owner); err != nil {
			return hooks, err
		}
		Set(&hooks).bind(owner)
		return hooks, nil
	}, nil
}
