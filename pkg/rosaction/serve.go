package rosaction

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/served"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// A Role says how a served action shares the robot.
type Role uint8

const (
	// Navigator takes turns with Nav2's navigators: one goal runs among them all.
	Navigator Role = iota + 1
	// Mission runs beside the navigators, and may send them goals. One goal runs among all missions.
	Mission
)

// ServeSpec describes an action whose goals the navigator serves by running a tree.
// Its functions are optional, run on the loop and must not block.
type ServeSpec[G, F, R any] struct {
	Name string // of the action
	Type rosidl.Action[G, F, R]
	Role Role
	// Replaces is the entry of the parameter navigators that this action stands in for, if that is not Name.
	Replaces string
	// Queue has a goal wait for the ones before it, instead of preempting them.
	Queue bool

	// Tree is the file or the ID of the tree for goals that name none.
	Tree string
	// TreeParameter names the parameter that overrides Tree. The default is "<Name>.default_bt_xml".
	TreeParameter string
	// TreeFolders, and those within them, hold the trees that goals and subtrees may name by ID.
	TreeFolders []string
	// TreeList, unless empty, names a btcpp_ros2_interfaces/srv/GetTrees service that lists the IDs in TreeFolders.
	TreeList string
	// TreeOf returns the file or the ID that a goal names, or "".
	TreeOf func(*G) string
	// OptionalServers are those that neither activation nor a goal waits for.
	OptionalServers []string
	// NavigatingServers are those of your own that move the robot by sending the navigators goals. While a
	// Mission has a goal on any other server that moves the robot, the navigators take none.
	NavigatingServers []string

	// Goal lists what each goal puts on the blackboard.
	Goal []GoalKey[G]
	// Outputs are the keys that feedback and results come from. They are cleared when the tree starts.
	Outputs []string
	// OnFeedback fills the feedback once a period, and says whether to send it. It gets back what it last filled.
	// progress measures what Nav2's navigators report, along the key path. Only the first error of a goal is logged.
	OnFeedback func(board *bt.Blackboard, progress func() *nav2_msgs.NavigateToPoseFeedback, feedback *F) (send bool, err error)
	// OnResult fills the result from the blackboard, once the tree has ended or lost its goal. After an error, the goal is no success.
	OnResult func(board *bt.Blackboard, result *R) error
	// OnEnding adds how the goal ended, once the robot has stopped. It also runs for a goal whose tree never did.
	OnEnding func(ending Ending, result *R)
}

// A GoalKey is a blackboard key that holds a part of the goal. KeyFrom makes one.
type GoalKey[G any] struct {
	Name  string
	Empty any                   // a value of the key's type
	Value func(*G) (any, error) // an error aborts the goal, and leaves a running one alone
}

// KeyFrom returns a GoalKey of type T.
func KeyFrom[G, T any](name string, value func(*G) T) GoalKey[G] {
	var empty T
	return GoalKey[G]{Name: name, Empty: empty, Value: func(goal *G) (any, error) { return value(goal), nil }}
}

// An Ending is how a served goal ended. One that neither succeeded nor was canceled is aborted.
type Ending struct {
	Succeeded, Canceled bool
	// Status is what the tree returned. It is Running if the tree was halted, and Idle if it faulted or never ran.
	Status bt.Status
	// LoadFailed says that the tree did not load, or did not find its servers.
	LoadFailed bool
	// Code is the lowest among the navigator's error keys, or else that of the node that failed.
	Code   uint16
	Reason string // empty if there is no more to say
}

// Serve has the navigator offer an action. Call it from a NodeSet.
func Serve[G, F, R any](env *Env, spec ServeSpec[G, F, R]) error {
	if err := spec.check(env); err != nil {
		return fmt.Errorf("serve %s: %w", spec.Name, err)
	}
	action := served.Action{
		Name: spec.Name, Replaces: spec.Replaces, Mission: spec.Role == Mission, Queue: spec.Queue,
		Tree: spec.Tree, TreeParameter: spec.TreeParameter, TreeFolders: spec.TreeFolders, TreeList: spec.TreeList,
		OptionalServers: spec.OptionalServers, NavigatingServers: spec.NavigatingServers, Outputs: spec.Outputs, Offer: spec.offer,
	}
	for _, key := range spec.Goal {
		action.Keys = append(action.Keys, served.Entry{Key: key.Name, Value: key.Empty})
	}
	env.served = append(env.served, action)
	return nil
}

// Served returns what node sets have given to Serve since the last Reset.
func (h *Host) Served() []served.Action { return h.served }

func (s *ServeSpec[G, F, R]) check(env *Env) error {
	switch {
	case s.Role != Navigator && s.Role != Mission:
		return errors.New("its Role must be Navigator or Mission")
	case s.Role != Mission && len(s.NavigatingServers) > 0:
		return errors.New("only a mission runs beside the navigators, so no server of a navigator can send them goals")
	case s.Tree == "" && s.TreeOf == nil:
		return errors.New("it needs a Tree, or goals that name one")
	case slices.ContainsFunc(env.served, func(other served.Action) bool { return other.Name == s.Name }):
		return errors.New("that action is already served")
	case s.TreeList != "" && len(s.TreeFolders) == 0:
		return errors.New("it has no folders of trees to list")
	case s.TreeList != "" && slices.ContainsFunc(env.served, func(other served.Action) bool { return other.TreeList == s.TreeList }):
		return fmt.Errorf("%s already lists the trees of another action", s.TreeList)
	}
	return nil
}

func (s *ServeSpec[G, F, R]) offer(node *ros.Node, handler served.Handler) (io.Closer, error) {
	return NewServer(node, s.Type, s.Name, ServerConfig[G, F, R]{
		ResultTimeout: handler.ResultTimeout,
		Accept:        func(*G) bool { return handler.Accept() },
		OnCancel:      func(*ServerGoal[G, F, R]) { handler.OnCancel() },
		OnGoal: func(g *ServerGoal[G, F, R]) {
			handler.OnGoal(&servedGoal[G, F, R]{spec: s, goal: g, feedback: s.Type.Feedback.New(), result: s.Type.Result.New()})
		},
	})
}

// A servedGoal is a served.Goal.
type servedGoal[G, F, R any] struct {
	spec     *ServeSpec[G, F, R]
	goal     *ServerGoal[G, F, R]
	feedback F
	result   R
}

func (g *servedGoal[G, F, R]) ID() rosidl.GoalID { return g.goal.ID }

func (g *servedGoal[G, F, R]) CancelRequested() bool { return g.goal.CancelRequested() }

func (g *servedGoal[G, F, R]) Read() (tree string, entries []served.Entry, err error) {
	for _, key := range g.spec.Goal {
		value, err := key.Value(g.goal.Request)
		if err != nil {
			return "", nil, fmt.Errorf("the goal gives no {%s}: %w", key.Name, err)
		}
		entries = append(entries, served.Entry{Key: key.Name, Value: value})
	}
	if g.spec.TreeOf != nil {
		tree = g.spec.TreeOf(g.goal.Request)
	}
	return tree, entries, nil
}

func (g *servedGoal[G, F, R]) Feedback(board *bt.Blackboard, progress func() *nav2_msgs.NavigateToPoseFeedback) error {
	if g.spec.OnFeedback == nil {
		return nil
	}
	send, err := g.spec.OnFeedback(board, progress, &g.feedback)
	if send {
		g.goal.Feedback(&g.feedback)
	}
	return err
}

func (g *servedGoal[G, F, R]) Conclude(board *bt.Blackboard) error {
	if g.spec.OnResult == nil {
		return nil
	}
	return g.spec.OnResult(board, &g.result)
}

func (g *servedGoal[G, F, R]) Answer(ending served.Ending) {
	if g.spec.OnEnding != nil {
		g.spec.OnEnding(Ending(ending), &g.result)
	}
	switch {
	case ending.Succeeded:
		g.goal.Succeed(&g.result)
	case ending.Canceled:
		g.goal.Canceled(&g.result)
	default:
		g.goal.Abort(&g.result)
	}
}
