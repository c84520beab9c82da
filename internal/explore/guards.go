package explore

import (
	"context"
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
	idle := make([]bool, len(guards))
	err := inParallel(ctx, len(guards), func(int) {}, func(i int) (err error) {
		idle[i], err = s.isIdle(ctx, guards[i])
		return err
	})
	for i, uids := range guards {
		if err != nil || !idle[i] {
			continue
		}
		var r *run
		if r, err = s.playOne(s.askers[uids[0]-1][0], s.limits); err == nil {
			n := s.plan[uids[0]-1]
			s.note(r, runcheck.Fault{Kind: runcheck.IdleGuard, Diagnostic: diag.Diagnostic{
				Pos: n.Element.Pos, Severity: diag.SeverityWarning,
				Message: runcheck.Label(n) + " has no effect: the tree does the same whether it is true or false",
			}}).condition = namesOf(s.plan, uids)[0]
		}
	}
	return err
}

func (s *search) isIdle(ctx context.Context, uids []int) (bool, error) {
	expect := entry("expect", entry("depends_on", name(namesOf(s.plan, uids)[0])))
	for _, uid := range uids {
		for _, p := range s.askers[uid-1] {
			result, err := trace(s.base, merged(1, p.keys(), expect), s.limits)
			if err != nil || !result.Trace.IgnoresCondition || ctx.Err() != nil {
				return false, err
			}
		}
	}
	return true, nil
}
