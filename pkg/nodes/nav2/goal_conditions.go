package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errGoalUnchanged = errors.New("the goal has not changed")

func (c catalog) goalConditions() error {
	return errors.Join(
		bt.RegisterCondition(c.registry, "GoalUpdated", "Succeeds once for each change of the goal while its parent keeps asking it.",
			func(n *bt.Node) (*goalUpdated, error) { return &goalUpdated{goalWatch: newGoalWatch(n), node: n}, nil }),
		bt.RegisterCondition(c.registry, "GlobalUpdatedGoal", "Succeeds once for each new goal, wherever the tree was when it came.",
			func(n *bt.Node) (*globalUpdatedGoal, error) {
				return &globalUpdatedGoal{goalWatch: newGoalWatch(n), node: n}, nil
			}),
		bt.RegisterCondition(c.registry, "InitialPoseReceived", "Succeeds if its port, or else the entry initial_pose_received, is true.",
			func(n *bt.Node) (*initialPoseReceived, error) {
				return &initialPoseReceived{node: n, entry: newNavigatorEntry[bool](n, KeyInitialPoseReceived)}, nil
			}),
	)
}

// A navigatorEntry is what a node reads when its port is left out: the entry of
// that name in its own subtree, or else the navigator's.
type navigatorEntry[T any] struct{ local, root source[T] }

func newNavigatorEntry[T any](n *bt.Node, key string) navigatorEntry[T] {
	return navigatorEntry[T]{local: bt.KeyOf[T](n.Blackboard(), key), root: bt.KeyOf[T](rootOf(n).Blackboard(), key)}
}

func (e navigatorEntry[T]) unless(port *bt.In[T]) source[T] {
	if port.Connected() {
		return port
	}
	if _, err := e.local.Get(); errors.Is(err, bt.ErrUnset) {
		return e.root
	}
	return e.local
}

// goalWatch gives a node the ports goal and goals, and notices a change in any field of either.
type goalWatch struct {
	Goal  bt.In[geometry_msgs.PoseStamped] `port:"goal" help:"goal to watch, instead of the entry goal"`
	Goals bt.In[nav_msgs.Goals]            `port:"goals" help:"goals to watch, instead of the entry goals"`

	goalEntry  navigatorEntry[geometry_msgs.PoseStamped]
	goalsEntry navigatorEntry[nav_msgs.Goals]
	goal       watch[geometry_msgs.PoseStamped, *geometry_msgs.PoseStamped]
	goals      watch[nav_msgs.Goals, *nav_msgs.Goals]
}

func newGoalWatch(n *bt.Node) goalWatch {
	return goalWatch{
		goalEntry:  newNavigatorEntry[geometry_msgs.PoseStamped](n, KeyGoal),
		goalsEntry: newNavigatorEntry[nav_msgs.Goals](n, KeyGoals),
	}
}

// goalChanged reports whether the goal differs from what it was at the last call.
func (w *goalWatch) goalChanged() (bool, error) {
	one, oneErr := w.goal.refresh(w.goalEntry.unless(&w.Goal))
	many, manyErr := w.goals.refresh(w.goalsEntry.unless(&w.Goals))
	return one || many, cmp.Or(oneErr, manyErr)
}

type goalUpdated struct {
	goalWatch
	node    *bt.Node
	polling bt.Polling
}

func (g *goalUpdated) Tick() (bt.Status, error) {
	wasWatching := g.polling.Continues(g.node)
	changed, err := g.goalChanged()
	if err != nil {
		return bt.Failure, err
	}
	return verdict(g.node, changed && wasWatching, errGoalUnchanged)
}

// globalUpdatedGoal takes the same goal sent again as new, because its path is outdated.
type globalUpdatedGoal struct {
	goalWatch
	node       *bt.Node
	generation uint32
	ticked     bool
}

func (g *globalUpdatedGoal) Tick() (bt.Status, error) {
	changed, err := g.goalChanged()
	if err != nil {
		return bt.Failure, err
	}
	changed = changed || !g.ticked || g.generation != g.node.Generation()
	g.ticked, g.generation = true, g.node.Generation()
	return verdict(g.node, changed, errGoalUnchanged)
}

func (g *globalUpdatedGoal) Reset() { g.ticked = false }

var errNoInitialPose = errors.New("no initial pose has been received")

type initialPoseReceived struct {
	Received bt.In[bool] `port:"initial_pose_received" help:"whether it has been"`

	node  *bt.Node
	entry navigatorEntry[bool]
}

func (i *initialPoseReceived) Tick() (bt.Status, error) {
	received, err := i.entry.unless(&i.Received).Get()
	if err != nil {
		return unreadable(i.node, err)
	}
	return verdict(i.node, received, errNoInitialPose)
}
