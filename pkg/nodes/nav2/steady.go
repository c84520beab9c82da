package nav2

import (
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// The nodes that are bt.Steady, beside the actions and services. Those that look at the robot on every tick are not.

func (*areErrorCodesPresent) SteadyFor() time.Duration  { return bt.Indefinitely }
func (*batteryReader) SteadyFor() time.Duration         { return bt.Indefinitely }
func (*globalUpdatedGoal) SteadyFor() time.Duration     { return bt.Indefinitely }
func (*goalUpdated) SteadyFor() time.Duration           { return bt.Indefinitely }
func (*goalUpdatedController) SteadyFor() time.Duration { return bt.Indefinitely }
func (*initialPoseReceived) SteadyFor() time.Duration   { return bt.Indefinitely }
func (*isWithinBounds) SteadyFor() time.Duration        { return bt.Indefinitely }
func (*nonblockingSequence) SteadyFor() time.Duration   { return bt.Indefinitely }
func (*pathLongerOnApproach) SteadyFor() time.Duration  { return bt.Indefinitely }
func (*pipelineSequence) SteadyFor() time.Duration      { return bt.Indefinitely }
func (*recoveryNode) SteadyFor() time.Duration          { return bt.Indefinitely }
func (*roundRobin) SteadyFor() time.Duration            { return bt.Indefinitely }
func (*selector) SteadyFor() time.Duration              { return bt.Indefinitely }
func (*singleTrigger) SteadyFor() time.Duration         { return bt.Indefinitely }
func (*wouldRecoveryHelp) SteadyFor() time.Duration     { return bt.Indefinitely }

func (r *rateController) SteadyFor() time.Duration {
	if onlyChild(r.node).Status() == bt.Running && r.timer.elapsed(r.node) > 0 {
		return bt.Indefinitely
	}
	return r.timer.steadyUntil(r.node, r.period)
}

func (s *speedController) SteadyFor() time.Duration { return s.timer.steadyUntil(s.node, 1/s.rate) }

func (p *periodTimer) SteadyFor() time.Duration {
	period, _ := p.Period.Get() // without one it is zero, and so never steady
	return p.timer.steadyUntil(p.node, period)
}

// steadyUntil returns a little less than the time left until the stopwatch shows that many seconds.
// One that has just been started may be started again by every tick.
func (s *stopwatch) steadyUntil(n *bt.Node, seconds float64) time.Duration {
	const rounding = time.Microsecond
	elapsed := s.elapsed(n)
	if ahead := seconds > elapsed.Seconds(); !ahead || elapsed == 0 {
		return 0
	}
	return time.Duration(min(seconds-elapsed.Seconds(), time.Hour.Seconds())*float64(time.Second)) - rounding
}
