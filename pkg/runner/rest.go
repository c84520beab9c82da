package runner

import "time"

// A rest is a stretch of virtual time in which ticks would change nothing, and are left out.
// Only a tree that tracks its steadiness has any.
//
// The ticks that remain keep their times, and their turns among the timers of the same instant, so a run is the same
// with rests and without. For that the runner still wakes on its grid after each thing that happens on the loop.
type rest struct {
	until time.Time
	// The loop's activity before the last tick, and before the one that it repeated.
	activity, earlierActivity uint64
}

func (r *Runner) noteTick(activityBefore uint64) {
	r.rest = rest{activity: activityBefore, earlierActivity: r.rest.activity}
	if steady := r.run.Tree.SteadyFor(); steady > 0 {
		r.rest.until = r.config.Loop.Now().Add(min(steady, time.Hour))
	}
}

// rests leaves out the tick that is due now if it can, and the next ones until something else is due.
func (r *Runner) rests(now time.Time) bool {
	l := r.config.Loop
	if !now.Before(r.rest.until) || !now.Equal(r.due) || r.woken.Load() || l.Activity() != r.rest.earlierActivity {
		return false
	}
	next := r.rest.until
	if due, pending := l.NextDue(); pending && due.Before(next) {
		next = due
	}
	periods := max(1, (next.Sub(now)+r.config.Period-1)/r.config.Period)
	r.due, r.wakeTicks, r.wakeTime = now.Add(periods*r.config.Period), 0, 0
	r.schedule()
	return true
}
