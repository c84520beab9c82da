package runner

import (
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const overrunWarningInterval = 10 * time.Second

// overruns warns of ticks that took longer than the period, without flooding the log.
type overruns struct {
	log        *zap.Logger
	period     time.Duration
	quietUntil time.Time
	unreported int
	count      int
}

func (o *overruns) note(tree *bt.Tree, began time.Time, took time.Duration) {
	if took <= o.period {
		return
	}
	o.count++
	if began.Before(o.quietUntil) {
		o.unreported++
		return
	}
	message := fmt.Sprintf("A tick took %v, longer than the period of %v", took.Round(time.Microsecond), o.period)
	if node, spent := tree.Slowest(); node != nil {
		message += fmt.Sprintf("; the slowest node was %s, with %v", Describe(node), spent.Round(time.Microsecond))
	}
	if o.unreported > 0 {
		message += fmt.Sprintf(" (%d more overruns since the last warning)", o.unreported)
	}
	o.log.Warn(message)
	o.quietUntil, o.unreported = began.Add(overrunWarningInterval), 0
}
