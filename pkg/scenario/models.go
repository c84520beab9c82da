package scenario

import (
	"errors"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func (r *reader) models(n *yaml.Node, c Config) []btxml.Model {
	before, files := len(r.Problems), c.files()
	files.FS = nil // which has only trees
	models, err := btxml.ReadModels(r.path(n), files)
	if err != nil && len(r.Problems) == before {
		r.Errorf(n, "%v", err)
	}
	return models
}

func (s *Scenario) hasModelOf(id string) bool {
	return slices.ContainsFunc(s.models, func(m btxml.Model) bool { return m.ID == id })
}

// newStandIn mocks a node of which there is only a model. It succeeds at once, or runs its child.
func (t *trial) newStandIn(n *bt.Node) (bt.Behavior, error) {
	usual := answer{verb: success}
	switch len(n.Children()) {
	case 0:
	case 1:
		usual.verb = child
	default:
		return bt.Behavior{}, errors.New("a model does not say how a control node runs its children, so it needs an implementation or a mock")
	}
	if t.mocks[n.ID()] == nil {
		t.mocks[n.ID()] = &playback{answers: []answer{usual}, exceptions: t.exceptionsOf(n.ID())}
	}
	return t.newMock(n.ID(), n)
}

// makeUpOutputs writes what a node that has not really run might have, so that the tree can go on.
func (t *trial) makeUpOutputs(n *bt.Node) {
	for _, port := range n.Plan().Ports() {
		if !port.IsKey || port.Direction == bt.Input {
			continue
		}
		value, leadsToGoal := t.madeUp(t.typeOf(port))
		i := slices.IndexFunc(n.Ports(), func(state bt.PortState) bool { return state.Name == port.Name })
		if out, err := bt.OutputOf[any](n, port.Name); err == nil && (leadsToGoal || !n.Ports()[i].Set) {
			out.Set(value)
		}
	}
}

// typeOf returns the type that some port gives the key of this one, since a model often does not. It may be nil.
func (t *trial) typeOf(port bt.PlanPort) reflect.Type {
	for _, n := range t.treeNodes() {
		for _, other := range n.Plan().Ports() {
			if other.IsKey && other.Key == port.Key && other.GoType().Kind() != reflect.Interface {
				return other.GoType()
			}
		}
	}
	return nil
}

// madeUp returns the goal for a pose, the way there for a path, 1 or true for a plain value, and else a zero.
func (t *trial) madeUp(typ reflect.Type) (value any, leadsToGoal bool) {
	if typ == nil {
		return "1", false
	}
	poses := []pose{t.robot.pose}
	if g := t.latestGoal(); g != nil && len(g.poses) > 0 {
		poses = g.poses
	}
	goals, zero := t.robot.goals(poses), reflect.Zero(typ)
	switch zero.Interface().(type) {
	case geometry_msgs.PoseStamped:
		return goals.Goals[len(poses)-1], true
	case nav_msgs.Goals:
		return goals, true
	case nav_msgs.Path:
		return t.robot.plan(false, geometry_msgs.PoseStamped{}, goals.Goals...), true
	case bool:
		return true, false
	}
	if zero.CanInt() || zero.CanUint() || zero.CanFloat() {
		return reflect.ValueOf(1).Convert(typ).Interface(), false
	}
	return zero.Interface(), false
}
