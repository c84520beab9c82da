package explore

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// A run that does nothing new for a while is cut short, which keeps a tree that loops quick to explore. Whether such a loop
// really goes on is asked once, of the first run that stays in it: if that ends after all, none that stays there is cut.
const (
	patience    = time.Hour // after which a tree is taken never to end
	firstLull   = 10 * time.Minute
	someChanges = 50_000 // of status; they bound a loop that takes no time
	manyChanges = 1_000_000
)

// A run is what the search keeps of one.
type run struct {
	path      path
	open      []runcheck.Point
	answerers map[string]scenario.Answerer
	sensors   []*runcheck.Sensor
	steps     []runcheck.Step
	reached   []runcheck.Results
	faults    []runcheck.Fault
	shape     uint64
	result    string
	took      time.Duration
	ending    []string // of its timeline
	faulted   bool
	loop      loopKind // zero if it ended, or is meant to loop
}

// A loopKind is the node that a run stayed in, and whether that was a fault.
type loopKind struct {
	uid    int
	faulty bool
	heldUp bool // it may stay only because a condition has changed for good
}

func derive(base *scenario.Scenario, keys *yaml.Node) (*scenario.Scenario, error) {
	return base.With(merged(1, entry("expect", word("success")), keys))
}

func trace(base *scenario.Scenario, keys *yaml.Node, limits scenario.Limits) (*scenario.Result, error) {
	derived, err := derive(base, keys)
	if err != nil {
		return nil, err
	}
	result := derived.Trace(limits)
	return result, result.Invalid
}

func (s *search) playOne(p path, limits scenario.Limits) (*run, error) {
	const shownLines = 4
	result, err := trace(s.base, p.keys(), limits)
	if err != nil {
		return nil, err
	}
	t := result.Trace
	r := &run{
		path: p, reached: t.Reached, faults: t.Faults, shape: t.Shape, result: t.Result, took: result.RobotTime,
		ending: slices.Clone(result.Timeline[max(len(result.Timeline)-shownLines, 0):]),
	}
	r.faulted = slices.ContainsFunc(t.Faults, func(f runcheck.Fault) bool { return f.Kind == runcheck.NodeFault })
	heldUp := t.KeepsAsking && slices.ContainsFunc(p, func(d departure) bool { return d.lasting && d.group != 0 })
	faulty := slices.ContainsFunc(t.Faults, func(f runcheck.Fault) bool { return f.Kind == runcheck.Endless && f.Severity == diag.SeverityError })
	if t.Result == "running" && !t.MeantToLoop {
		r.loop = loopKind{t.Loop, faulty, heldUp}
	}
	if len(p) < s.Options.Departures {
		r.open, r.answerers, r.sensors = p.open(t.Points), t.Answerers, t.Sensors
	}
	if len(p) == 1 {
		r.steps = t.Steps
	}
	if s.twin != nil {
		r.faults, err = s.compare(p, t, limits)
	}
	return r, err
}

// compare returns the first thing that the twin does otherwise.
func (s *search) compare(p path, own *scenario.Trace, limits scenario.Limits) ([]runcheck.Fault, error) {
	result, err := trace(s.twin, p.keys(), limits)
	if err != nil {
		return nil, fmt.Errorf("%w:\n%w", ErrTwin, err)
	}
	a, b := own.Conduct, result.Trace.Conduct
	if own.Result == "running" && result.Trace.Result == "running" { // they need not have been cut at the same point
		common := min(len(a), len(b)) - 1
		a, b = a[:common], b[:common]
	}
	for i := range max(len(a), len(b)) {
		if was, is := itemOr(a, i), itemOr(b, i); was != is {
			return []runcheck.Fault{{Kind: runcheck.Difference, Diagnostic: diag.Diagnostic{
				Pos: diag.Pos{File: s.Tree}, Message: fmt.Sprintf("step %d was %s, and is now %s", i+1, was, is),
			}}}, nil
		}
	}
	return nil, nil
}

func itemOr(conduct []string, i int) string {
	if i < len(conduct) {
		return conduct[i]
	}
	return "nothing more"
}

// play makes runs on every core, and takes in what they show in the order of their paths.
func (s *search) play(ctx context.Context, paths []path, progress func(done int)) ([]*run, error) {
	runs := make([]*run, len(paths))
	err := inParallel(ctx, len(paths), progress, func(i int) (err error) {
		runs[i], err = s.playOne(paths[i], s.limits)
		return err
	})
	if err == nil {
		err = s.finishSlowRuns(ctx, runs)
	}
	if err != nil {
		return nil, err
	}
	for _, r := range runs {
		s.takeIn(r)
	}
	return runs, nil
}

// finishSlowRuns plays again, with all patience, the runs that were cut short and may yet end.
func (s *search) finishSlowRuns(ctx context.Context, runs []*run) error {
	replay := func(indices []int) error {
		return inParallel(ctx, len(indices), func(int) {}, func(i int) (err error) {
			runs[indices[i]], err = s.playOne(runs[indices[i]].path, scenario.Limits{Changes: manyChanges})
			return err
		})
	}
	var firsts, others []int
	var kinds []loopKind
	for i, r := range runs {
		if _, asked := s.endless[r.loop]; r.loop != (loopKind{}) && !asked && !slices.Contains(kinds, r.loop) {
			firsts, kinds = append(firsts, i), append(kinds, r.loop)
		}
	}
	if err := replay(firsts); err != nil {
		return err
	}
	for i, kind := range kinds {
		s.endless[kind] = runs[firsts[i]].result == "running" && runs[firsts[i]].loop.faulty == kind.faulty
	}
	for i, r := range runs {
		switch {
		case r.loop == (loopKind{}) || slices.Contains(firsts, i):
		case s.endless[r.loop]:
			r.faults = slices.DeleteFunc(r.faults, func(f runcheck.Fault) bool { return f.Kind == runcheck.Endless })
		default:
			others = append(others, i)
		}
	}
	return replay(others)
}

func (s *search) takeIn(r *run) {
	const askersTried = 100
	s.Runs++
	for i, reached := range r.reached {
		s.reached[i] |= reached
		if reached != 0 && s.plan[i].Manifest.Kind == bt.KindCondition && len(s.askers[i]) < askersTried {
			s.askers[i] = append(s.askers[i], r.path)
		}
	}
	for _, fault := range r.faults {
		if fault.Kind == runcheck.Endless && r.loop.heldUp {
			fault.Severity = diag.SeverityWarning
		}
		s.note(r, fault)
	}
	if r.loop.faulty {
		r.open = nil // whatever else went wrong, it would still not end
	} else if r.loop.uid != 0 {
		waits := s.plan[r.loop.uid-1]
		if !slices.ContainsFunc(s.Waiting, func(n *bt.PlanNode) bool { return n.Element == waits.Element }) {
			s.Waiting = append(s.Waiting, waits)
		}
	}
	r.reached, r.faults = nil, nil
}

// inParallel calls do for each number below n. It returns the error of the lowest, so that it is always the same.
func inParallel(ctx context.Context, n int, progress func(done int), do func(int) error) error {
	var (
		workers    sync.WaitGroup
		next       atomic.Int64
		failed     atomic.Bool
		reporting  sync.Mutex
		done, errs = 0, make([]error, n)
	)
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			for !failed.Load() && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if errs[i] = do(i); errs[i] != nil {
					failed.Store(true)
				}
				reporting.Lock()
				done++
				progress(done)
				reporting.Unlock()
			}
		})
	}
	workers.Wait()
	return cmp.Or(cmp.Or(errs...), ctx.Err())
}
