package navigator

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// errNotYet means that a goal awaits a transform or a server, and is to be vetted again.
var errNotYet = errors.New("not ready yet")

// errNoPoses is only for a goal that would preempt: by itself, its tree may well find its own poses.
var errNoPoses = errors.New("a goal with no poses cannot replace the running goal")

// accepts says whether a goal is accepted at all. Before Lyrical an active
// navigator accepts every goal, and aborts those that it cannot run.
func (d *dispatcher) accepts(l *lane, goal request) bool {
	err := d.shutBy
	if err == nil && d.node.Distro() >= distro.Lyrical {
		err = d.earlyObjection(l, goal)
	}
	if err != nil {
		d.node.Logger().Warn(fmt.Sprintf("A %s goal was rejected: %v", l.action, err))
	}
	return err == nil
}

func (d *dispatcher) earlyObjection(l *lane, goal request) error {
	if err := d.checkNotBusy(l); err != nil {
		return err
	}
	// A goal stamped a moment ago is ahead of TF, and vet waits for that.
	if _, err := d.robot.locate(l.action, goal); !errors.Is(err, tf.ErrTooNew) {
		return err
	}
	return nil
}

// vet returns nil once a goal is fit to run. It leaves the running goal alone.
func (d *dispatcher) vet(m *mission) error {
	if err := m.request.check(); err != nil {
		return &refusal{causeUnknown, err}
	}
	if err := d.checkNotBusy(m.lane); err != nil {
		return err
	}
	if d.current != nil && len(m.request.goals.Goals) == 0 {
		return &refusal{causeUnknown, errNoPoses}
	}
	if err := d.locate(m); err != nil {
		return err
	}
	if err := d.loadTree(m); err != nil {
		return err
	}
	return d.checkServers(m)
}

func (d *dispatcher) checkNotBusy(l *lane) error {
	if d.current == nil || d.current.lane == l || d.runner.Stopping() || d.params.navigatorPreemption {
		return nil
	}
	return fmt.Errorf("a %s goal is running; cancel it first", d.current.lane.action)
}

func (d *dispatcher) locate(m *mission) error {
	if m.located {
		return nil
	}
	located, err := d.robot.locate(m.lane.action, m.request)
	if err != nil {
		return d.waitOrRefuse(m, &refusal{causeTF, err})
	}
	m.request, m.located = located, true
	return nil
}

func (d *dispatcher) loadTree(m *mission) (err error) {
	switch name := m.treeName(); {
	case m.tree != nil:
		return nil
	case d.current == nil || d.current.lane != m.lane:
		m.tree, err = m.lane.idleTree(name)
	case d.current.tree.name == name:
		m.tree = d.current.tree
	case d.params.treePreemption:
		m.tree, err = m.lane.load(name)
	default:
		return fmt.Errorf("the running goal uses another tree, %s; cancel it first, or set allow_tree_preemption", d.current.tree)
	}
	if err != nil {
		return &refusal{causeLoad, fmt.Errorf("the tree does not load: %w", err)}
	}
	m.deadline = d.node.Loop().Now().Add(d.params.serverWait)
	return nil
}

// checkServers holds a newly loaded tree back until its servers are found.
// One that goes missing later fails only the node that needs it.
func (d *dispatcher) checkServers(m *mission) error {
	if m.tree.connected {
		return nil
	}
	if missing := missingServers(d.env, m.tree.Tree); len(missing) > 0 {
		return d.waitOrRefuse(m, &refusal{causeLoad, missing.after(d.params.serverWait)})
	}
	m.tree.connected = true
	return nil
}

func (d *dispatcher) waitOrRefuse(m *mission, refusal error) error {
	if d.node.Loop().Now().Before(m.deadline) {
		return errNotYet
	}
	return refusal
}
