package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

// sameTick allows for version 1, which ends an event in the middle of a tick when that cancels a goal.
const sameTick = 2 * time.Millisecond

// An account is what one pass over a recording finds. It does not grow with the number of events.
type account struct {
	run   trace.Run
	state trace.State
	ended time.Duration
	gap   time.Duration  // up to which events are missing, if any are
	sent  map[string]int // goals, by server

	nodes   []nodeAccount // by uid
	turns   []turn        // of the latest tick
	detours map[int]*detour
	// onFailure, if set, hears of each failure of an action.
	onFailure func(change trace.Change, times int)
}

type nodeAccount struct {
	isParent   bool
	result     trace.Status  // the latest
	resultAt   time.Duration // when it gave that
	began      time.Duration // to run, the last time
	failures   occasions
	failedWith string // the latest values
}

// occasions are the times at which something happened.
type occasions struct {
	count       int
	first, last time.Duration
}

func (o *occasions) add(at time.Duration, times int) {
	if o.count == 0 {
		o.first = at
	}
	o.count, o.last = o.count+times, at
}

// A turn is a leaf that answers at once, and has just changed its answer.
type turn struct {
	trace.Change
	at, asked time.Duration // now, and when it gave the other answer
}

// A detour is a guard that has interrupted running leaves. It keeps the latest time that it did.
type detour struct {
	turn
	halted    []int
	occasions occasions
}

func micros(count int64) time.Duration { return time.Duration(count) * time.Microsecond }

func newAccount(run trace.Run) *account {
	a := &account{run: run, sent: map[string]int{}, nodes: make([]nodeAccount, len(run.Tree.Nodes)+1), detours: map[int]*detour{}}
	for _, n := range run.Tree.Nodes {
		a.nodes[n.Parent].isParent = true
	}
	a.state.OnChange = a.changed
	return a
}

// readAccount calls prepare, unless that is nil, before the first event.
func readAccount(path string, prepare func(*account)) (*account, error) {
	file, _, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := newReader(path, file)
	if err != nil {
		return nil, err
	}
	a := newAccount(r.run)
	if prepare != nil {
		prepare(a)
	}
	for event := range r.events {
		a.apply(event)
	}
	return a, r.err
}

func (a *account) apply(event trace.Event) {
	if a.state.End == nil {
		a.ended = micros(event.Micros)
	}
	if event.Snapshot != nil && event.Snapshot.Gap {
		a.gap = micros(event.Micros)
	}
	for _, goal := range event.Goals {
		if goal.Stage == "sent" {
			a.sent[goal.Server]++
		}
	}
	if event.End != nil { // what the end of a run halts is no detour
		a.turns = nil
	}
	a.state.Apply(event)
}

func (a *account) changed(change trace.Change, us int64, times int) {
	node, at := &a.nodes[change.Node], micros(us)
	wasRunning := a.state.Node(change.Node).Status == trace.Running
	if len(a.turns) > 0 && at-a.turns[0].at > sameTick {
		a.turns = a.turns[:0]
	}
	switch change.To {
	case trace.Running:
		node.began = at
	case trace.Idle:
		if wasRunning && !node.isParent {
			a.halted(change.Node, times)
		}
	default:
		if !wasRunning && !node.isParent && node.result != "" && node.result != change.To && len(a.turns) < maxTurns {
			a.turns = append(a.turns, turn{change, at, node.resultAt})
		}
		node.result, node.resultAt = change.To, at
	}
	if change.To == trace.Failure {
		node.failures.add(at, times)
		node.failedWith = cmp.Or(change.Values, node.failedWith)
		if a.onFailure != nil && a.node(change.Node).Kind == "Action" {
			a.onFailure(change, times)
		}
	}
}

// maxTurns bounds the search for a guard.
const maxTurns = 64

// halted blames the first leaf that turned in this tick, and was being asked while the halted one ran.
func (a *account) halted(uid, times int) {
	i := slices.IndexFunc(a.turns, func(t turn) bool { return t.asked >= a.nodes[uid].began })
	if i < 0 {
		return
	}
	guard := a.turns[i]
	d := cmp.Or(a.detours[guard.Node], &detour{})
	if d.occasions.count == 0 || d.at != guard.at {
		d.turn, d.halted = guard, nil
		d.occasions.add(guard.at, times)
	}
	d.halted, a.detours[guard.Node] = append(d.halted, uid), d
}

func (a *account) node(uid int) trace.Node { return a.run.Tree.Nodes[uid-1] }

// describe is definition, and names the subtrees around a node if the tree has that line more than once.
func (a *account) describe(uid int) string {
	n, text := a.node(uid), a.definition(uid)
	if !slices.ContainsFunc(a.run.Tree.Nodes, func(o trace.Node) bool {
		return o.UID != uid && o.File == n.File && o.Line == n.Line && o.Name == n.Name
	}) {
		return text
	}
	var calls []string
	for above := n.Parent; above != 0; above = a.node(above).Parent {
		if call := a.node(above); call.Kind == "SubTree" {
			calls = append(calls, call.Name)
		}
	}
	if slices.Reverse(calls); len(calls) > 0 {
		text += " in " + strings.Join(calls, "/")
	}
	return text
}

// definition names a node by its place in its file.
func (a *account) definition(uid int) string {
	n := a.node(uid)
	if n.Name == n.Type {
		return fmt.Sprintf("%s (%s:%d)", n.Type, n.File, n.Line)
	}
	return fmt.Sprintf("%s %q (%s:%d)", n.Type, n.Name, n.File, n.Line)
}
