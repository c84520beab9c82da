package nav2

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errNotExpired = errors.New("the time has not passed yet")

func (c catalog) timers() error {
	return errors.Join(
		bt.RegisterCondition(c.registry, "TimeExpired", "Succeeds each time a period has passed, counted from its first tick.",
			func(n *bt.Node) (*timeExpired, error) { return &timeExpired{periodTimer: periodTimer{node: n}}, nil }),
		bt.RegisterCondition(c.registry, "PathExpiringTimer", "Succeeds each time a period has passed without a change of path.",
			func(n *bt.Node) (*pathExpiringTimer, error) {
				return &pathExpiringTimer{periodTimer: periodTimer{node: n}}, nil
			}),
	)
}

type periodTimer struct {
	Period bt.In[float64] `port:"seconds" default:"1.0" help:"the period"`

	node  *bt.Node
	timer stopwatch
}

// tick fails if told to start over. Otherwise it succeeds, and starts over, at the end of the period.
func (p *periodTimer) tick(startOver bool) (bt.Status, error) {
	period, err := p.Period.Get()
	expired := err == nil && !startOver && p.timer.elapsed(p.node).Seconds() >= period
	if startOver || expired {
		p.timer.restart(p.node)
	}
	if err != nil {
		return unreadable(p.node, err)
	}
	return verdict(p.node, expired, errNotExpired)
}

type timeExpired struct {
	periodTimer
	polling bt.Polling
}

func (t *timeExpired) Tick() (bt.Status, error) { return t.tick(!t.polling.Continues(t.node)) }

// pathExpiringTimer keeps counting when its parent resets it.
type pathExpiringTimer struct {
	Path bt.In[nav_msgs.Path] `port:"path" help:"a change of it restarts the period"`
	periodTimer

	path pathWatch
}

func (p *pathExpiringTimer) Tick() (bt.Status, error) {
	first := !p.path.started
	changed, err := p.path.refresh(&p.Path)
	if err != nil {
		return bt.Failure, err
	}
	return p.tick(first || changed)
}

func (p *pathExpiringTimer) Reset() { p.path = pathWatch{} }
