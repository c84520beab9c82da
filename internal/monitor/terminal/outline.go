package terminal

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// quietAfter is how long a branch must have rested before it is folded to save room.
const quietAfter = 2 * time.Second

// A mark is what a node last did. A parent resets a child as soon as it ends,
// so its present status would rarely show an outcome.
type mark struct {
	status bt.Status // Idle: not yet ticked, or halted
	at     time.Time
}

// An outline draws a tree, a node to a row.
type outline struct {
	root  *bt.Node
	marks map[*bt.Node]mark
	top   int // the first row that is shown of a tree that is too tall
}

type row struct {
	node *bt.Node
	line Line
}

func newOutline(root *bt.Node) *outline { return &outline{root: root, marks: map[*bt.Node]mark{}} }

func (o *outline) changed(n *bt.Node, from, to bt.Status, now time.Time) {
	if to != bt.Idle || from == bt.Running {
		o.marks[n] = mark{to, now}
	}
}

// draw fits the tree into height rows: whole, or else with its quiet branches
// folded, and scrolled to what is running.
func (o *outline) draw(height int, now time.Time) []Line {
	rows := o.walk(nil, o.root, "", "", func(*bt.Node) bool { return false })
	if len(rows) > height {
		rows = o.walk(nil, o.root, "", "", func(n *bt.Node) bool { return o.quiet(n, now) })
	}
	o.scroll(rows, height)
	lines := make([]Line, min(len(rows), height))
	for i := range lines {
		lines[i] = rows[o.top+i].line
	}
	if len(rows) > height && height > 2 {
		if o.top > 0 {
			lines[0] = Styled(Dim, fmt.Sprintf("↑ %d more", o.top+1))
		}
		if below := len(rows) - o.top - height; below > 0 {
			lines[height-1] = Styled(Dim, fmt.Sprintf("↓ %d more", below+1))
		}
	}
	return lines
}

func (o *outline) quiet(n *bt.Node, now time.Time) bool {
	return n != o.root && n.Status() != bt.Running && now.Sub(o.marks[n].at) > quietAfter
}

// scroll moves as little as it takes to show the last running node, inside the rows that say "more".
func (o *outline) scroll(rows []row, height int) {
	for i := len(rows) - 1; i >= 0; i-- {
		if rows[i].node.Status() == bt.Running {
			o.top = min(max(o.top, i+2-height), i-1)
			break
		}
	}
	o.top = max(0, min(o.top, len(rows)-height))
}

func (o *outline) walk(rows []row, n *bt.Node, branch, indent string, folded func(*bt.Node) bool) []row {
	line := append(Styled(Dim, branch), o.label(n))
	children := n.Children()
	if len(children) > 0 && folded(n) {
		return append(rows, row{n, append(line, Span{Dim, " …"})})
	}
	rows = append(rows, row{n, line})
	for i, child := range children {
		if i < len(children)-1 {
			rows = o.walk(rows, child, indent+"├ ", indent+"│ ", folded)
		} else {
			rows = o.walk(rows, child, indent+"└ ", indent+"  ", folded)
		}
	}
	return rows
}

func (o *outline) label(n *bt.Node) Span {
	status := o.marks[n].status
	if n.Status() == bt.Running { // perhaps since before a preemption
		status = bt.Running
	}
	switch status {
	case bt.Running:
		return Span{Yellow, "● " + n.Name()}
	case bt.Success:
		return Span{Green, "✓ " + n.Name()}
	case bt.Failure:
		return Span{Red, "✗ " + n.Name()}
	default:
		return Span{Dim, "· " + n.Name()}
	}
}
