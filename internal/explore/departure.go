package explore

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

const (
	// blink is how long a condition that changes and changes back stays changed.
	blink = 2 * time.Second
	// leastSlow is how long a slow server takes, unless the tree has a longer deadline.
	leastSlow = 15 * time.Second
	// outset is the time of a departure that holds from before the first tick.
	outset time.Duration = -1
)

// A departure is one way in which a run differs from "all goes well".
type departure struct {
	point   runcheck.Point
	text    string
	keys    *yaml.Node
	lasting bool   // the server or the conditions give no other answer from then on
	code    string // of an abort
	newGoal bool
	group   int // of the conditions that it changes, from 1
}

// A path is the departures of a run, in order of time.
type path []departure

func (p path) with(d departure) path { return append(slices.Clip(p), d) }

// keys returns what the path adds to the start. The depth is that of "at: {2s: {conditions: {Name: true}}}".
func (p path) keys() *yaml.Node {
	all := make([]*yaml.Node, len(p))
	for i, d := range p {
		all[i] = d.keys
	}
	return merged(4, all...)
}

func (p path) texts() (texts []string) {
	for _, d := range p {
		texts = append(texts, d.text)
	}
	return texts
}

// open returns the points of a run at which the next departure may be. Earlier ones belong to other paths.
func (p path) open(points []runcheck.Point) []runcheck.Point {
	if len(p) == 0 || p[len(p)-1].point.At == outset {
		points = slices.Concat([]runcheck.Point{{At: outset}}, points)
	} else if last := p[len(p)-1].point; last.Server == "" {
		points = slices.DeleteFunc(slices.Clone(points), func(q runcheck.Point) bool { return q.At <= last.At })
	} else {
		points = points[1+slices.IndexFunc(points, func(q runcheck.Point) bool { return q.Server == last.Server && q.Number == last.Number }):]
	}
	return slices.DeleteFunc(slices.Clone(points), func(q runcheck.Point) bool {
		return slices.ContainsFunc(p, func(d departure) bool { return d.lasting && d.group == 0 && d.point.Server == q.Server })
	})
}

// answers returns the departures in which a call gets an answer, once and from then on.
func answers(at runcheck.Point, verb string, answer *yaml.Node) []departure {
	once := answerOnce(at, verb, answer)
	lasting := answerOnce(at, verb, answer)
	lasting.text = fmt.Sprintf("%s %s from call %d on", at.Server, verb, at.Number)
	if at.Number == 1 {
		lasting.text = fmt.Sprintf("%s %s every time", at.Server, verb)
	}
	lasting.keys, lasting.lasting = except(at.Server, fmt.Sprint(at.Number, ".."), answer), true
	return []departure{once, lasting}
}

func answerOnce(at runcheck.Point, verb string, answer *yaml.Node) departure {
	return departure{point: at, text: fmt.Sprintf("%s %s on call %d", at.Server, verb, at.Number), keys: except(at.Server, strconv.Itoa(at.Number), answer)}
}

func except(server, calls string, answer *yaml.Node) *yaml.Node {
	return entry("except", entry(server, inline(entry(calls, answer))))
}

func aborts(at runcheck.Point, code string) []departure {
	if code == "" {
		return answers(at, "aborts", word("abort"))
	}
	both := answers(at, "aborts with "+code, entry("abort", word(code)))
	both[0].code, both[1].code = code, code
	return both
}

// otherAnswers returns all that a call can get in place of success, except aborts.
func (s *search) otherAnswers(at runcheck.Point, a scenario.Answerer) (all []departure) {
	slow := answerOnce(at, fmt.Sprint("takes ", s.slow), entry("after", word(s.slow.String())))
	if a.IsMock {
		if all = answers(at, "fails", word("failure")); a.IsAction {
			all = append(all, slow)
		}
		return all
	}
	for _, field := range slices.Sorted(maps.Keys(a.Flags)) {
		value := strconv.FormatBool(!a.Flags[field])
		all = append(all, answers(at, fmt.Sprintf("answers %s: %s", field, value), entry("succeed", entry(field, word(value))))...)
	}
	if a.IsAction {
		all = append(all, answerOnce(at, "rejects the goal", word("reject")))
	}
	vanishes := answerOnce(at, "vanishes", word("vanish"))
	vanishes.lasting = true
	return append(all, slow, vanishes)
}

// slowFor returns a time that outlasts every deadline of a tree.
func slowFor(plan []*bt.PlanNode) time.Duration {
	slow := leastSlow
	for _, n := range plan {
		if limit, err := time.ParseDuration(deadlineOf(n)); err == nil {
			slow = max(slow, limit+time.Second)
		}
	}
	return min(slow, patience/4)
}

// deadlineOf returns, as text with a unit, the time after which a node may cut another short.
func deadlineOf(n *bt.PlanNode) string {
	races := false
	for above := n.Parent; above != nil; above = above.Parent {
		races = races || above.Manifest.ID == "Parallel"
	}
	switch id := n.Manifest.ID; {
	case id == "Timeout", id == "Sleep" && races:
		return n.Element.Value("msec") + "ms"
	case id == "TimeExpired":
		return n.Element.Value("seconds") + "s"
	case id == "Wait" && races:
		return n.Element.Value("wait_duration") + "s"
	}
	return ""
}

func event(at time.Duration, what *yaml.Node) *yaml.Node {
	return entry("at", entry(at.String(), inline(what)))
}

// events returns all that can happen at a moment of a run.
func (s *search) events(at runcheck.Point, r *run) (all []departure) {
	for i, g := range s.groups {
		if at.At != outset || len(r.path) == 0 || r.path[len(r.path)-1].group <= i {
			all = append(all, g.changes(at, i+1, r.sensors)...)
		}
	}
	if at.At == outset {
		return all
	}
	goals := 1
	for _, d := range r.path {
		if d.newGoal {
			goals++
		}
	}
	if goal := s.start.newGoal(goals); goal != nil {
		all = append(all, departure{point: at, text: fmt.Sprint("a new goal comes at ", at.At), keys: event(at.At, goal), newGoal: true})
	}
	return append(all, departure{point: at, text: fmt.Sprint("the goal is canceled at ", at.At), keys: event(at.At, word("cancel"))})
}

// A group is the conditions that ask the world the same question, and so get the same answer.
type group struct {
	uids  []int
	names []string // that scenarios know them by
}

func groupsOf(trace *scenario.Trace) (groups []group) {
	index := map[string]int{}
	for _, sensor := range trace.Sensors {
		n := trace.Plan[sensor.UID-1]
		question := n.Manifest.ID
		for _, port := range n.Ports() {
			if port.Direction != bt.Output {
				question += fmt.Sprintf(" %s=%q", port.Name, port.Text)
			}
		}
		if _, known := index[question]; !known {
			index[question], groups = len(groups), append(groups, group{})
		}
		groups[index[question]].uids = append(groups[index[question]].uids, n.UID)
	}
	for i := range groups {
		groups[i].names = namesOf(trace.Plan, groups[i].uids)
	}
	return groups
}

// namesOf returns the plainest names that reach these nodes of one ID, and no others.
func namesOf(plan []*bt.PlanNode, uids []int) (names []string) {
	for _, uid := range uids {
		n := plan[uid-1]
		own := fmt.Sprint(n.Manifest.ID, "@", n.Element.Pos.Line)
		for _, candidate := range []string{n.Name, n.Manifest.ID} {
			if !slices.ContainsFunc(plan, func(other *bt.PlanNode) bool {
				return (other.Name == candidate || other.Manifest.ID == candidate) && !slices.Contains(uids, other.UID)
			}) {
				own = candidate
			}
		}
		if !slices.Contains(names, own) {
			names = append(names, own)
		}
	}
	return names
}

func (g group) set(value string) *yaml.Node {
	all := merged(1)
	for _, n := range g.names {
		all.Content = append(all.Content, name(n), word(value))
	}
	return entry("conditions", inline(all))
}

func (g group) String() string { return strings.Join(g.names, " and ") }

// answerAt is Sensor.AnswerAt for the first of the group that is still to be asked.
func (g group) answerAt(at time.Duration, sensors []*runcheck.Sensor) (holds, asked bool) {
	for _, sensor := range sensors {
		if holds, asked := sensor.AnswerAt(at); asked && slices.Contains(g.uids, sensor.UID) {
			return holds, true
		}
	}
	return false, false
}

// changes returns the departures in which the group's answer turns, for good and for a moment.
func (g group) changes(at runcheck.Point, number int, sensors []*runcheck.Sensor) []departure {
	holds, asked := g.answerAt(at.At, sensors)
	if !asked {
		return nil
	}
	turned, when, from := g.set(strconv.FormatBool(!holds)), "the start", max(at.At, 0)
	if at.At != outset {
		turned, when = event(at.At, turned), at.At.String()
	}
	back := event(from+blink, g.set(strconv.FormatBool(holds)))
	return []departure{
		{point: at, group: number, text: fmt.Sprintf("%v is %v from %s on", g, !holds, when), keys: turned, lasting: true},
		{point: at, group: number, text: fmt.Sprintf("%v is %v for %v from %s", g, !holds, blink, when), keys: merged(2, turned, back)},
	}
}
