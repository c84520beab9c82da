package runcheck

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// EndlessAttribute on a BehaviorTree says that it is meant to run for ever.
const EndlessAttribute = "_endless"

// checkEndless is for a tree that is still running.
func (m *Monitor) checkEndless(end End) {
	loop := m.staysIn()
	if loop == nil {
		return
	}
	m.Loop, m.KeepsAsking = loop.UID(), m.novelty.sensing
	lasted := m.config.Now().Round(time.Second)
	meant := m.first(func(w *watched) bool { return w.Status() == bt.Running && loopsOnSuccess(w.Node) })
	m.MeantToLoop = meant != nil || m.saysEndless()
	const advice = `if that is meant, add ` + EndlessAttribute + `="true" to its <BehaviorTree>`
	switch {
	case end.Unanswered, m.saysEndless():
	case m.novelty.sensing && m.novelty.failing == nil && meant == nil: // it waits for the world to change
	case m.waitsLong(end):
	case meant != nil:
		m.report(Endless, diag.SeverityWarning, meant.Node, "%s keeps the tree running for ever", Label(meant.Plan())).Advice = advice
	default:
		m.report(Endless, diag.SeverityError, loop.Node, "the tree does not end, although every server answers: %s is still running after %v%s",
			Label(loop.Plan()), lasted, m.novelty.habit()).Advice = advice
	}
}

// habit says what a tree that is going round in circles keeps doing.
func (n novelty) habit() string {
	switch {
	case n.failing != nil:
		return ", and keeps retrying " + Label(n.failing.Plan())
	case n.halting != nil:
		return ", and keeps halting " + Label(n.halting.Plan())
	}
	return ""
}

// staysIn returns the last node that has been running ever since the tree did something new.
func (m *Monitor) staysIn() (loop *watched) {
	for i := 1; i < len(m.nodes); i++ {
		if w := &m.nodes[i]; w.Status() == bt.Running && w.startedAt <= m.novelty.at {
			loop = w
		}
	}
	return loop
}

// waitsLong reports whether a single step that will end has taken up the time.
func (m *Monitor) waitsLong(end End) bool {
	_, alarmSet := m.tree.Alarm()
	return m.first(func(w *watched) bool {
		waits := end.Busy && callsServer(w.Node) || alarmSet && w.Plan().Manifest.Builtin && (w.ID() == "Sleep" || w.ID() == "Delay" || w.ID() == "Timeout")
		return waits && w.Status() == bt.Running && w.startedAt <= m.novelty.at
	}) != nil
}

func loopsOnSuccess(n *bt.Node) bool {
	return n.ID() == "KeepRunningUntilFailure" || n.ID() == "Repeat" && n.Plan().Element.Value("num_cycles") == "-1"
}

// saysEndless reports whether a tree that is running has the attribute.
func (m *Monitor) saysEndless() bool {
	return slices.ContainsFunc(m.tree.Document().Trees, func(tree *btxml.Element) bool {
		return tree.Value(EndlessAttribute) == "true" &&
			m.first(func(w *watched) bool {
				return w.Status() == bt.Running && slices.Contains(tree.Children, w.Plan().Element)
			}) != nil
	})
}
