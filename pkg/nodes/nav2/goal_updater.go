package nav2

import (
	"cmp"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func (c catalog) goalUpdater() error {
	return bt.RegisterDecorator(c.registry, "GoalUpdater", "Replaces the goal with a newer one from a topic, then ticks its child.",
		func(n *bt.Node) (*goalUpdater, error) {
			return &goalUpdater{node: n, env: c.env, distro: c.distro}, nil
		})
}

type goalUpdater struct {
	Goal         bt.In[geometry_msgs.PoseStamped]  `port:"input_goal" help:"the original goal"`
	Goals        bt.In[nav_msgs.Goals]             `port:"input_goals" help:"the original goals"`
	UpdatedGoal  bt.Out[geometry_msgs.PoseStamped] `port:"output_goal" help:"that, or a newer one from the topic named by the parameter goal_updater_topic"`
	UpdatedGoals bt.Out[nav_msgs.Goals]            `port:"output_goals" help:"those, or newer ones from the topic named by the parameter goals_updater_topic"`

	node   *bt.Node
	env    *rosaction.Env
	distro distro.Distro
	goal   *update[geometry_msgs.PoseStamped]
	goals  *update[nav_msgs.Goals]
}

func (g *goalUpdater) Init() (err error) {
	g.goal, err = updatesOf(g.env, geometry_msgs.PoseStampedType(), "goal_updater_topic", "goal_update")
	if err != nil || !nav_msgs.GoalsType().Distros.Has(g.distro) {
		g.goals = new(update[nav_msgs.Goals])
		return err
	}
	g.goals, err = updatesOf(g.env, nav_msgs.GoalsType(), "goals_updater_topic", "goals_update")
	return err
}

// An update is the newest message on a topic of goal updates. It does not outlive a goal, or it would redirect a later one.
type update[T any] latest[T]

func (u *update[T]) GoalEnded() {
	var none T
	u.message = none
}

func updatesOf[T any](env *rosaction.Env, typ rosidl.Message[T], parameter, fallback string) (*update[T], error) {
	topic, err := declare(env, parameter, fallback, "topic that GoalUpdater listens to")
	if err != nil {
		return nil, err
	}
	return rosaction.Shared(env, topic, func(node *ros.Node) (u *update[T], err error) {
		u = new(update[T])
		u.Subscription, err = ros.Subscribe(node, typ, topic, fromAnyPublisher(10), func(message *T) { u.message = *message })
		return u, err
	})
}

func (g *goalUpdater) Tick() (bt.Status, error) {
	var (
		goal              geometry_msgs.PoseStamped
		goals             nav_msgs.Goals
		hasGoal, hasGoals bool
	)
	if err := cmp.Or(given(&g.Goal, &goal, &hasGoal), given(&g.Goals, &goals, &hasGoals)); err != nil {
		return bt.Failure, err
	}
	if newer := &g.goal.message; g.supersedes(newer.Header, goal.Header) {
		goal, hasGoal = *newer, true
	}
	if newer := &g.goals.message; len(newer.Goals) > 0 && g.supersedes(newer.Header, goals.Header) {
		goals, hasGoals = *newer, true
	}
	if hasGoal {
		g.UpdatedGoal.Set(goal)
	}
	if hasGoals {
		g.UpdatedGoals.Set(goals)
	}
	return onlyChild(g.node).Tick()
}

func (g *goalUpdater) supersedes(update, original std_msgs.Header) bool {
	if update.Stamp == (builtin_interfaces.Time{}) {
		return false
	}
	if update.Stamp == original.Stamp {
		return g.distro >= distro.Kilted
	}
	return update.Stamp.Std().After(original.Stamp.Std())
}

func (g *goalUpdater) Halt() { g.node.ResetChildren() }
