package explore

import (
	"context"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/runcheck"
)

// A sender is a node and the action server that it calls.
type sender struct {
	server string
	uid    int
}

func senderAt(p runcheck.Point) sender { return sender{p.Server, p.Sender} }

// A probe tries every error code at the first call of a sender, to learn which of them the tree tells apart.
type probe struct {
	parent *run
	at     runcheck.Point
	codes  []string
}

// depart makes every run that has one departure more than one of the parents.
func (s *search) depart(ctx context.Context, parents []*run) (children []*run, err error) {
	departures, done := s.Report.Departures+1, 0
	play := func(paths []path) ([]*run, error) {
		allowed := min(len(paths), max(s.MaxRuns-s.Runs, 0))
		s.Omitted += len(paths) - allowed
		defer func() { done += allowed }()
		return s.play(ctx, paths[:allowed], func(more int) {
			if s.Progress != nil {
				s.Progress(departures, done+more, done+allowed)
			}
		})
	}
	probes, paths := s.probes(parents)
	probed, err := play(paths)
	if err != nil {
		return nil, err
	}
	for _, p := range probes {
		if own := 2 * len(p.codes); own <= len(probed) {
			children, probed = append(children, s.classify(p, probed[:own])...), probed[own:]
		} else {
			probed = nil
		}
	}
	others, err := play(s.otherPaths(parents, probes))
	return append(children, others...), err
}

func (s *search) probes(parents []*run) (probes []probe, paths []path) {
	for _, parent := range parents {
		for _, at := range parent.open {
			a := parent.answerers[at.Server]
			if _, known := s.classes[senderAt(at)]; known || !a.IsAction || a.IsMock {
				continue
			}
			p := probe{parent, at, a.Codes}
			if len(p.codes) == 0 {
				p.codes = []string{""}
			}
			probes, s.classes[senderAt(at)] = append(probes, p), nil
			for _, code := range p.codes {
				for _, d := range aborts(at, code) {
					paths = append(paths, parent.path.with(d))
				}
			}
		}
	}
	return probes, paths
}

// classify sorts the codes of a probe by what the tree did, and returns the runs of the first code of each class.
func (s *search) classify(p probe, runs []*run) (kept []*run) {
	var shapes [][2]uint64
	var classes [][]string
	for i, code := range p.codes {
		once, lasting := runs[2*i], runs[2*i+1]
		if class := slices.Index(shapes, [2]uint64{once.shape, lasting.shape}); class >= 0 {
			classes[class] = append(classes[class], code)
			continue
		}
		shapes, classes, kept = append(shapes, [2]uint64{once.shape, lasting.shape}), append(classes, []string{code}), append(kept, once, lasting)
	}
	s.classes[senderAt(p.at)] = classes
	if len(p.parent.path) == 0 && p.at.Number == 1 {
		for i, class := range classes {
			s.addLadder(p.at, class, len(classes) == 1, kept[2*i+1])
		}
	}
	return kept
}

func (s *search) otherPaths(parents []*run, probes []probe) (paths []path) {
	for _, parent := range parents {
		for _, at := range parent.open {
			var departures []departure
			if at.Server == "" {
				departures = s.events(at, parent)
			} else {
				if !slices.ContainsFunc(probes, func(p probe) bool { return p.parent == parent && p.at == at }) {
					for _, class := range s.classes[senderAt(at)] {
						departures = append(departures, aborts(at, class[0])...)
					}
				}
				departures = append(departures, s.otherAnswers(at, parent.answerers[at.Server])...)
			}
			for _, d := range departures {
				paths = append(paths, parent.path.with(d))
			}
		}
	}
	return paths
}
