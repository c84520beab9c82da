package runcheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// An input is a key that a node reads.
type input struct {
	bt.Access
	writers []*watched
}

// traceKeys finds the writers of each input, and the nodes that the goal flows to.
func (m *Monitor) traceKeys() {
	accesses := make([][]bt.Access, len(m.nodes))
	writers := map[bt.KeyID][]*watched{}
	for _, p := range m.Plan {
		accesses[p.UID] = p.Accesses()
		for _, a := range accesses[p.UID] {
			if a.Write {
				writers[a.Key] = append(writers[a.Key], &m.nodes[p.UID])
			}
		}
	}
	for _, p := range m.Plan {
		for _, a := range accesses[p.UID] {
			if a.Read && !a.Write && !a.IsDefault && !p.Manifest.Builtin && p.Manifest.Port(a.Attribute) != nil {
				m.nodes[p.UID].inputs = append(m.nodes[p.UID].inputs, input{a, writers[a.Key]})
			}
		}
	}
	ofGoal := map[bt.KeyID]bool{{Name: m.config.GoalKey}: true}
	for grew := true; grew; {
		grew = false
		for _, p := range m.Plan {
			w := &m.nodes[p.UID]
			if w.servesGoal || !slices.ContainsFunc(accesses[p.UID], func(a bt.Access) bool { return a.Read && ofGoal[a.Key] }) {
				continue
			}
			w.servesGoal, grew = true, true
			for _, a := range accesses[p.UID] {
				ofGoal[a.Key] = ofGoal[a.Key] || a.Write
			}
		}
	}
}

// checkInputs looks at the keys of a node that has started for the first time.
//
// A condition may ask about a key that is written later, as in "is there a path yet?". An action that goes ahead without
// a value gets a warning, since it falls back on a default. One that fails for lack of it is left to checkReason.
func (m *Monitor) checkInputs(w *watched, status bt.Status) {
	for _, in := range w.inputs {
		_, set := w.Blackboard().View(in.Name)
		switch {
		case len(in.writers) == 0 && in.Attribute == "error_code": // the navigator's own start at 0, and so are set
			m.report(UnsetInput, diag.SeverityWarning, w.Node, "%s asks about {%s}, which no node writes", Label(w.Plan()), in.Name).Advice =
				fmt.Sprintf(`the action that it is about needs error_code_id="{%s}"`, in.Name)
		case set, w.mocked && len(in.writers) == 0: // the real node's program may write it
		case status == bt.Failure && errors.Is(w.Reason(), bt.ErrUnset):
		case len(in.writers) == 0:
			m.report(UnsetInput, diag.SeverityWarning, w.Node, "%s goes ahead without {%s}, which nothing writes", Label(w.Plan()), in.Name)
		case acts(w.Node):
			m.report(UnsetInput, diag.SeverityWarning, w.Node, "%s goes ahead without {%s}, which nothing has written yet", Label(w.Plan()), in.Name)
		}
	}
}

// checkPaths is for a drive that has been sent. An empty path is as good as none: the navigator's {path} starts out
// as one, and a planner that fails leaves one.
func (m *Monitor) checkPaths(w *watched) {
	for _, in := range w.inputs {
		entry, _ := w.Blackboard().View(in.Name)
		if path, isPath := entry.Value.(nav_msgs.Path); !isPath || len(path.Poses) > 0 {
			continue
		}
		if i := slices.IndexFunc(in.writers, func(writer *watched) bool { return writer.lastResult == bt.Failure }); i >= 0 {
			m.report(UnsetInput, diag.SeverityWarning, w.Node, "%s goes ahead with an empty {%s}, although %s (line %d) has failed",
				Label(w.Plan()), in.Name, Label(in.writers[i].Plan()), in.writers[i].Pos().Line)
		} else if !slices.ContainsFunc(in.writers, func(writer *watched) bool { return writer.lastResult == bt.Success }) {
			m.report(UnsetInput, diag.SeverityError, w.Node, "%s reads {%s} before anything has written it", Label(w.Plan()), in.Name)
		}
	}
}

func (m *Monitor) checkReason(w *watched, result bt.Status) {
	reason := w.Reason()
	if result != bt.Failure || reason == nil || !errors.Is(reason, bt.ErrUnset) {
		return
	}
	if w.asksAhead() {
		return
	}
	fault := m.report(UnsetInput, diag.SeverityError, w.Node, "%s fails for lack of an input: %v", Label(w.Plan()), reason)
	for _, in := range w.inputs {
		switch _, set := w.Blackboard().View(in.Name); {
		case set || len(in.writers) > 0:
		case in.Key.Scope != nil:
			fault.Advice = fmt.Sprintf("a subtree has keys of its own, and its <SubTree> does not pass {%s} in", in.Name)
		default:
			fault.Advice = fmt.Sprintf(`no node writes {%s}; if it comes from outside the tree, give it under "blackboard" in a --scenario`, in.Name)
		}
	}
}

// asksAhead reports whether a node's failure for lack of a key is an answer that the tree has a use for, as in
// "follow the path if it is valid, or else plan one". It is if a condition asks, or if a Fallback then goes on to the writer.
func (w *watched) asksAhead() (asks bool) {
	for _, in := range w.inputs {
		if _, set := w.Blackboard().View(in.Name); set {
			continue
		}
		asks = slices.ContainsFunc(in.writers, func(writer *watched) bool { return w.Kind() == bt.KindCondition || fallsBackOn(w.Node, writer.Node) })
		if !asks {
			return false
		}
	}
	return asks
}

func fallsBackOn(n, later *bt.Node) bool {
	if later.UID() <= n.UID() {
		return false
	}
	for later.UID() > n.UID() { // up to the first ancestor that they share
		later = later.Parent()
	}
	return strings.HasSuffix(later.ID(), "Fallback") || later.ID() == "RecoveryNode"
}
