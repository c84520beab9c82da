package navigator

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// errNoPoses is only for a goal that would preempt: by itself, its tree may well find its own poses.
var errNoPoses = errors.New("a goal with no poses cannot replace the running goal")

// errNoClock refuses a goal whose timers would stand still: it would never replan, time out or recover.
var errNoClock = errors.New("use_sim_time is set, but /clock has given no time yet: start the simulator, or unset use_sim_time")

// accepts says whether a goal is accepted at all. Before Lyrical an active
// navigator accepts every goal, and aborts those that it cannot run.
func (c *configured) accepts(n *navigator, goal request) bool {
	err := c.executor.ShutBy()
	if err == nil && c.node.Distro() >= distro.Lyrical {
		err = c.earlyObjection(n, goal)
	}
	if err != nil {
		c.noteRejected(runner.Run{Navigator: n.action, Goal: goal.String()}, err)
	}
	return err == nil
}

func (c *configured) noteRejected(run runner.Run, reason error) {
	c.node.Logger().Warn(fmt.Sprintf("A %s goal was rejected: %v", run.Navigator, reason))
	c.executor.NoteRejected(run, reason)
}

func (c *configured) earlyObjection(n *navigator, goal request) error {
	if !c.node.Clock().Started() {
		return errNoClock
	}
	running := navigationOf(c.executor.Running())
	if err := c.checkNotBusy(n, running); err != nil {
		return err
	}
	// A goal stamped a moment ago is ahead of TF, and Validate waits for that.
	if _, err := c.robot.locate(n.action, goal, running != nil); !errors.Is(err, tf.ErrTooNew) {
		return err
	}
	return nil
}

func (c *configured) checkNotBusy(n *navigator, running *navigationGoal) error {
	if c.missions != nil {
		if err := c.missions.env.Driver(); err != nil {
			return err
		}
	}
	if running == nil || running.navigator == n || c.params.navigatorPreemption {
		return nil
	}
	return fmt.Errorf("a %s goal is running; cancel it first", running.navigator.action)
}

func (g *navigationGoal) Validate(other executor.Goal) (*executor.Tree, error) {
	running := navigationOf(other)
	if err := g.request.check(); err != nil {
		return nil, &refusal{causeUnknown, err}
	}
	if !g.node.Clock().Started() {
		return nil, &refusal{causeUnknown, errNoClock}
	}
	if err := g.checkNotBusy(g.navigator, running); err != nil {
		return nil, err
	}
	if running != nil && len(g.request.goals.Goals) == 0 {
		return nil, &refusal{causeUnknown, errNoPoses}
	}
	if err := g.locate(running != nil); err != nil {
		return nil, err
	}
	tree, err := g.chooseTree(running)
	if err != nil {
		return nil, err
	}
	hold(&g.tree, tree)
	return tree.Tree, nil
}

func (g *navigationGoal) locate(preempts bool) error {
	if g.located {
		return nil
	}
	located, err := g.robot.locate(g.navigator.action, g.request, preempts)
	switch {
	case err == nil:
		g.request, g.located = located, true
		return nil
	case g.node.Loop().Now().Sub(g.arrived) < g.params.settings.TransformTolerance:
		return executor.ErrNotYet
	}
	return &refusal{causeTF, err}
}

func (g *navigationGoal) chooseTree(running *navigationGoal) (tree *loadedTree, err error) {
	if g.wanted == nil {
		g.wanted = g.navigator.want(cmp.Or(g.request.tree, g.navigator.defaultTree))
	}
	switch busy := running != nil && running.navigator == g.navigator; {
	case busy && g.navigator.is(running.tree, g.wanted):
		return running.tree, nil
	case busy && !g.params.treePreemption:
		return nil, fmt.Errorf("the running goal uses another tree, %s; cancel it first, or set allow_tree_preemption", running.tree)
	case g.tree != nil:
		return g.tree, nil
	case busy:
		tree, err = g.navigator.load(g.wanted)
	default:
		tree, err = g.navigator.idleTree(g.wanted)
	}
	if err != nil {
		return nil, &refusal{causeLoad, fmt.Errorf("the tree does not load: %w", err)}
	}
	return tree, nil
}
