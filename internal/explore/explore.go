// Package explore looks for a tree's faults by running it, in the real navigator, through all that can go wrong around it.
//
// It starts from the run in which all goes well. Each run shows the points at which it could have gone otherwise, and each
// departure at such a point makes a new run. Runs with fewer departures come first, so what is found is as simple as can be.
// Every run is an ordinary scenario, which is why a finding can be written down as a test.
package explore

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// Options say what to explore, and how far.
type Options struct {
	Config scenario.Config
	// Tree and TreeID, unless empty, replace those of the scenario.
	Tree, TreeID string
	// Scenario, unless empty, is a file to start from: its top, and its first scenario with ScenarioName in its name.
	Scenario, ScenarioName string
	// Models are files whose nodes are mocked unless they have an implementation.
	Models              []string
	Departures, MaxRuns int
	// Twin, if set, reads the tree in another way. The search then looks only for a run in which the two differ.
	Twin *scenario.Config
	// Progress, if set, is told how many of the runs with some number of departures are done. Calls do not overlap.
	Progress func(departures, done, all int)
}

// ErrTwin is matched by an error that only the twin has.
var ErrTwin = errors.New("the new tree does not load")

// A Report is what a search found and covered.
type Report struct {
	Distro   distro.Distro
	Findings []*Finding // errors first
	Runs     int
	// Departures is the most for which every run was made. Omitted counts the runs that MaxRuns left out with one more.
	Departures, Omitted int
	// Waiting are the nodes in which some run was given up while it waited for the world, which is no fault.
	Waiting []*bt.PlanNode
	// Assumed lists what conditions must say for all to go well.
	Assumed   []string
	Mocked    []string
	Unreached []*bt.PlanNode
	// NeverTrue and NeverFalse are the conditions that always gave the other answer.
	NeverTrue, NeverFalse []*bt.PlanNode
	Ladders               []Ladder
}

// A search is one exploration.
type search struct {
	Options
	Report
	start      *start
	base, twin *scenario.Scenario
	limits     scenario.Limits

	plan    []*bt.PlanNode
	usual   []runcheck.Results // as plan, when all goes well
	reached []runcheck.Results
	groups  []group
	slow    time.Duration
	classes map[sender][][]string // error codes that the tree does not tell apart
	endless map[loopKind]bool     // whether a run that stays in it is still there when patience ends
	askers  map[int][]path        // the first runs that reached each condition
}

// Explore makes a search. The same options give the same report, on any number of cores.
func Explore(ctx context.Context, o Options) (_ *Report, err error) {
	s := &search{Options: o, classes: map[sender][][]string{}, endless: map[loopKind]bool{}, askers: map[int][]path{}}
	if s.start, err = newStart(o); err != nil {
		return nil, err
	}
	if err := s.start.addGoal(o.Config); err != nil {
		return nil, err
	}
	first, err := s.allGoesWell()
	if err != nil {
		return nil, err
	}
	for level := []*run{first}; s.Report.Departures < o.Departures && s.Omitted == 0; {
		if level, err = s.depart(ctx, level); err != nil {
			return nil, err
		}
		if s.Omitted == 0 {
			s.Report.Departures++
		}
	}
	// In a tree that cannot even run, most guards are idle.
	if s.twin == nil && !slices.ContainsFunc(s.Findings, func(f *Finding) bool { return f.IsError() && len(f.run.path) == 0 }) {
		err = s.findIdleGuards(ctx)
	}
	s.conclude()
	return &s.Report, err
}

func (s *search) load() (first *scenario.Result, err error) {
	if s.base, err = s.start.load(s.Config); err != nil {
		return nil, err
	}
	first = s.base.Trace(scenario.Limits{Lull: firstLull, Changes: manyChanges})
	return first, first.Invalid
}

// allGoesWell settles the start, and makes the first run.
func (s *search) allGoesWell() (*run, error) {
	first, err := s.load()
	if err != nil {
		return nil, err
	}
	s.plan, s.groups, s.slow = first.Trace.Plan, groupsOf(first.Trace), slowFor(first.Trace.Plan)
	if first, err = s.satisfyGuards(first); err != nil {
		return nil, err
	}
	s.Mocked = first.Trace.Mocks
	s.Distro, s.usual, s.reached = first.Distro, first.Trace.Reached, make([]runcheck.Results, len(s.plan))
	s.start.setUp = merged(1, s.start.setUp, entry("distro", word(s.Distro.String())))
	s.limits = scenario.Limits{Lull: max(s.slow+leastSlow/3, 2*first.Trace.LongestLull), Changes: someChanges}
	if s.Twin != nil {
		if s.twin, err = s.start.load(*s.Twin); err != nil {
			return nil, err
		}
	}
	runs, err := s.play(context.Background(), []path{nil}, func(int) {})
	if err != nil {
		return nil, err
	}
	if r := runs[0]; r.result == "failure" && !slices.ContainsFunc(s.Findings, (*Finding).IsError) && s.twin == nil {
		s.note(r, runcheck.Fault{Kind: runcheck.NoSuccess, Diagnostic: diag.Diagnostic{
			Pos: s.plan[0].Element.Pos, Severity: diag.SeverityWarning, Message: "the tree fails although all goes well",
		}})
	}
	return runs[0], nil
}

// satisfyGuards turns conditions, one at a time, while that gets further with a tree that fails or calls nothing.
// Topics are silent unless a scenario says otherwise, and to a guard such as "the battery is full" silence is bad news.
func (s *search) satisfyGuards(best *scenario.Result) (_ *scenario.Result, err error) {
	stuck := func(t *scenario.Trace) bool { return t.Result == "failure" || len(t.Answerers) == 0 }
	progress := func(t *scenario.Trace) []int {
		if !stuck(t) {
			return []int{math.MaxInt}
		}
		return []int{len(t.Answerers), len(slices.DeleteFunc(slices.Clone(t.Reached), func(r runcheck.Results) bool { return r == 0 }))}
	}
	for improved := true; improved && stuck(best.Trace); {
		improved = false
		for _, g := range s.groups {
			holds, asked := g.answerAt(outset, best.Trace.Sensors)
			if !asked || !stuck(best.Trace) || valueOf(valueOf(s.start.setUp, "conditions"), g.names[0]) != nil {
				continue
			}
			turned := g.set(strconv.FormatBool(!holds))
			tried, err := trace(s.base, turned, scenario.Limits{Lull: time.Minute, Changes: someChanges})
			if err != nil {
				return nil, err
			}
			if slices.Compare(progress(tried.Trace), progress(best.Trace)) > 0 {
				s.start.setUp, improved = merged(2, s.start.setUp, turned), true
				s.Assumed = append(s.Assumed, g.String()+" is "+strconv.FormatBool(!holds))
				if best, err = s.load(); err != nil {
					return nil, err
				}
			}
		}
	}
	return best, nil
}

// conclude says what the runs left untried. An element of a subtree counts once, however often that is called.
func (s *search) conclude() {
	results := map[diag.Pos]runcheck.Results{}
	for i, n := range s.plan {
		results[n.Element.Pos] |= s.reached[i]
	}
	for _, n := range s.plan {
		switch had, first := results[n.Element.Pos]; {
		case !first:
		case had == 0:
			s.Unreached = append(s.Unreached, n)
		case n.Manifest.Kind != bt.KindCondition:
		case !had.Has(bt.Success):
			s.NeverTrue = append(s.NeverTrue, n)
		case !had.Has(bt.Failure):
			s.NeverFalse = append(s.NeverFalse, n)
		}
		delete(results, n.Element.Pos)
	}
	slices.SortStableFunc(s.Findings, func(a, b *Finding) int { return int(a.Severity) - int(b.Severity) })
}
