package runcheck

import (
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// closeEnough, in metres, lets a tree stop its drive by itself, as one with GoalReached does.
const closeEnough = 1.0

// goalState is what the tree has done about its latest goal.
type goalState struct {
	isNew   bool
	actedOn bool
	isNear  bool      // by a condition of the tree's own, which has its own idea of close enough
	arrived bool      // so the tree may go elsewhere afterwards
	drive   *watched  // the last to start, of those that drive to the goal
	result  bt.Status // of that; Idle if it has none
}

func (w *watched) drivesToGoal() bool { return w.servesGoal && w.Plan().Manifest.MovesRobot() }

// NewGoal says that another goal has taken the place of the tree's.
func (m *Monitor) NewGoal() {
	m.goal = goalState{isNew: true}
	m.state.live.news++
	m.Stir()
}

func (g *goalState) started(w *watched) {
	g.actedOn = g.actedOn || w.servesGoal && callsServer(w.Node)
	if w.drivesToGoal() {
		g.drive, g.result, g.isNear = w, bt.Idle, false
	}
}

func (m *Monitor) noteEnd(w *watched, result bt.Status) {
	switch g := &m.goal; {
	case w.servesGoal && w.Kind() == bt.KindCondition && (w.mocked || slices.Contains([]string{"GoalReached", "ArePosesNear", "IsGoalNearby"}, w.ID())):
		g.isNear = result == bt.Success
	case w.mocked && w.servesGoal && acts(w.Node) && !w.writesKeys():
		g.arrived = g.arrived || result == bt.Success // for all that is known, the real node drives there
	case w.drivesToGoal() && !w.wasCanceled:
		g.drive, g.result = w, result
		g.arrived = g.arrived || m.config.FromGoal() <= closeEnough
	}
}

func (w *watched) writesKeys() bool {
	return slices.ContainsFunc(w.Plan().Accesses(), func(a bt.Access) bool { return a.Write && !strings.HasPrefix(a.Attribute, "error_") })
}

func (m *Monitor) first(is func(*watched) bool) *watched {
	for i := 1; i < len(m.nodes); i++ {
		if is(&m.nodes[i]) {
			return &m.nodes[i]
		}
	}
	return nil
}

func (m *Monitor) checkGoal(end End) {
	user := m.first(func(w *watched) bool { return w.servesGoal && callsServer(w.Node) })
	fromGoal := m.config.FromGoal()
	if user == nil || m.goal.arrived || m.goal.isNear || fromGoal <= closeEnough || end.Result == "canceled" {
		return
	}
	g, drive := m.goal, m.first((*watched).drivesToGoal)
	switch {
	case g.isNew && !g.actedOn && !m.heldByWorld(end):
		m.report(IgnoredGoal, diag.SeverityError, user.Node, "a new goal never reaches %s", Label(user.Plan()))
	case end.Result != "success":
	case drive == nil:
		m.report(FalseSuccess, diag.SeverityWarning, m.nodes[1].Node, "the tree succeeds %.1f m from its goal, and has no node that drives there", fromGoal)
	case g.result == bt.Success && end.FromEarlierGoal <= closeEnough:
		m.report(IgnoredGoal, diag.SeverityError, g.drive.Node, "%s drives to the old goal, and the tree succeeds for the new one", Label(g.drive.Plan()))
	case g.result != bt.Success:
		outcome := "never ran"
		if g.drive != nil {
			drive, outcome = g.drive, map[bt.Status]string{bt.Idle: "was stopped", bt.Failure: "failed"}[g.result]
		}
		m.report(FalseSuccess, diag.SeverityError, drive.Node, "the tree succeeds %.1f m from its goal, although %s %s",
			fromGoal, Label(drive.Plan()), outcome)
	}
}

// heldByWorld reports whether the tree had no chance to go on: a guard stopped it, a server failed it, or it is waiting for one.
func (m *Monitor) heldByWorld(end End) bool {
	if end.Result == "" {
		return end.Unanswered || end.Busy || m.novelty.sensing
	}
	if end.Decider == nil {
		return false
	}
	if callsServer(end.Decider) && !m.nodes[end.Decider.UID()].servesGoal {
		return true
	}
	return len(m.Sensors) > 0 && end.Decider.Kind() != bt.KindAction
}
