package explore

import (
	"context"
	"errors"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// findIdleGuards looks for conditions whose answer changes nothing in any of the first runs that ask them.
func (s *search) findIdleGuards(ctx context.Context) error {
	var guards [][]int // the UIDs of one element in each call of its subtree
	for i, n := range s.plan {
		if n.Manifest.Kind != bt.KindCondition || len(s.askers[i]) == 0 {
			continue
		}
		if same := slices.IndexFunc(guards, func(uids []int) bool { return s.plan[uids[0]-1].Element == n.Element }); same >= 0 {
			guards[same] = append(guards[same], n.UID)
		} else {
			guards = append(guards, []int{n.UID})
		}
	}
	for _, uids := range guards {
		if err := s.checkGuard(ctx, uids); err != nil && !errors.Is(err, errHasEffect) {
			return err
		}
	}
	return nil
}

// errHasEffect ends the trials of a guard.
var errHasEffect = errors.New("the guard has an effect")

func (s *search) checkGuard(ctx context.Context, uids []int) error {
	var askers []path
	for _, uid := range uids {
		askers = append(askers, s.askers[uid-1]...)
	}
	condition := namesOf(s.plan, uids)[0]
	err := inParallel(ctx, len(askers), func(int) {}, func(i int) error {
		derived, err := derive(s.base, askers[i].keys())
		if err == nil && !derived.Ignores(condition, s.limits) {
			return errHasEffect
		}
		return err
	})
	if err != nil {
		return err
	}
	r, err := s.playOne(askers[0], s.limits)
	if err == nil {
		n := s.plan[uids[0]-1]
		s.note(r, runcheck.Fault{Kind: runcheck.IdleGuard, Diagnostic: diag.Diagnostic{
			Pos: n.Element.Pos, Severity: diag.SeverityWarning,
			Message: runcheck.Label(n) + " has no effect: the tree does the same whether it is true or false",
		}}).condition = condition
	}
	return err
}
