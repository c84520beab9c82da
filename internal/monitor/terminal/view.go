// Package terminal shows a running tree in a terminal, redrawn in place.
// On any other output it prints a line for each event.
package terminal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const framePeriod = 100 * time.Millisecond

// A Panel returns what to show beside the tree, in at most that much room.
type Panel func(columns, rows int) []Line

// A View is the runner.Watcher that draws on a Screen.
type View struct {
	screen *Screen
	loop   *loop.Loop
	panel  Panel
	redraw *loop.Timer

	title       string
	started     time.Time
	outline     *outline
	journal     journal
	lastFailure string
	unobserve   func()
}

// NewView returns a View for the trees that run on l. The panel may be nil.
func NewView(screen *Screen, l *loop.Loop, panel Panel) *View {
	v := &View{screen: screen, loop: l, panel: panel}
	v.redraw = l.NewTask(func() { v.show(Span{Yellow, "running"}) })
	return v
}

// RunStarted implements runner.Watcher.
func (v *View) RunStarted(run runner.Run) {
	v.title, v.started, v.lastFailure = strings.TrimSpace(run.Navigator+" "+run.Goal), v.loop.Now(), ""
	if v.screen.Live() {
		v.outline = newOutline(run.Tree.Root())
		v.unobserve = run.Tree.Observe(v.mark)
		return
	}
	v.journal = journal{print: v.Print, told: map[*bt.Node]bt.Status{}}
	v.unobserve = run.Tree.Observe(func(n *bt.Node, from, to bt.Status) { v.journal.changed(n, from, to, v.loop.Now()) })
	v.Print("Started " + v.title)
}

// Ticked implements runner.Watcher.
func (v *View) Ticked() {
	switch {
	case !v.screen.Live():
		v.journal.ticked(v.loop.Now())
	case !v.redraw.Armed():
		v.redraw.Reset(framePeriod)
	}
}

// RunEnded implements runner.Watcher.
func (v *View) RunEnded(outcome runner.Outcome) {
	v.unobserve()
	v.redraw.Stop()
	if !v.screen.Live() {
		v.Print("Ended: " + outcome.String())
		return
	}
	style := Red
	if outcome.Verdict == runner.Succeeded {
		style = Green
	}
	v.show(Span{style, outcome.Verdict.String()})
}

// Print writes a line, with the time since the run started.
func (v *View) Print(text string) {
	fmt.Fprintf(v.screen, "%7s  %s\n", v.clock(), diag.Printable(text))
}

func (v *View) clock() string { return fmt.Sprintf("%.1f s", v.loop.Now().Sub(v.started).Seconds()) }

func (v *View) mark(n *bt.Node, from, to bt.Status) {
	v.outline.changed(n, from, to, v.loop.Now())
	if from == bt.Running && to == bt.Failure && len(n.Children()) == 0 {
		v.lastFailure = "At " + v.clock() + ", " + describe(n, to)
	}
}

func (v *View) show(state Span) {
	v.screen.show(func(columns, rows int) []Line {
		footer := wrap(v.lastFailure, columns)
		height := max(1, rows-1-len(footer))
		body := v.outline.draw(height, v.loop.Now())
		if v.panel != nil {
			body = beside(body, v.panel(columns/2, height), columns)
		}
		header := Line{state, {Plain, "  " + v.clock() + "  "}, {Bold, v.title}}
		return slices.Concat([]Line{header}, body, footer)
	})
}

// wrap spreads text over two rows, parting it between words if it can.
func wrap(text string, columns int) []Line {
	text = diag.Printable(text)
	first := Styled(Dim, text).fit(columns)[0].Text
	if space := strings.LastIndexByte(first, ' '); first != text && space > 0 {
		first = first[:space+1]
	}
	return []Line{Styled(Dim, first), Styled(Dim, text[len(first):])}
}

// beside puts the panel to the right of the tree, which is cut to make room.
func beside(tree, panel []Line, columns int) []Line {
	const widestTree = 56
	treeWidth := min(columns-1, widestTree)
	for _, line := range panel {
		treeWidth = max(0, min(treeWidth, columns-1-line.width()))
	}
	lines := make([]Line, max(len(tree), len(panel)))
	copy(lines, tree)
	for i := range lines {
		lines[i] = lines[i].fit(treeWidth).fit(treeWidth + 1)
		if i < len(panel) {
			lines[i] = append(lines[i], panel[i]...)
		}
	}
	return lines
}
