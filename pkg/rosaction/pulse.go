package rosaction

import (
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

const pulsePeriod = time.Second

// A pulse notices that a running goal's server has died or been cut off, which
// DDS takes 10 or 20 s to report. It puts a harmless question to a silent server.
//
// A single-threaded server answers nothing while it works on a goal, so only
// one that has answered in the middle of a goal is ever judged.
type pulse[G, F, R any] struct {
	goal      *goal[G, F, R]
	timer     *loop.Timer
	questions openCalls
	answered  bool
	// silence is counted in periods, so that a stall of our own is not held against the server.
	silence time.Duration
}

func (p *pulse[G, F, R]) start(g *goal[G, F, R]) {
	p.goal, p.timer = g, g.client.loop.After(pulsePeriod, p.check)
}

func (p *pulse[G, F, R]) stop() {
	if p.timer != nil {
		p.timer.Stop()
	}
	p.questions.forgetAll()
}

func (p *pulse[G, F, R]) heard() { p.silence = 0 }

func (p *pulse[G, F, R]) check() {
	g, c := p.goal, p.goal.client
	c.feedback.Drain()
	if g.Phase != goalstate.Live || g.Claim != goalstate.Held {
		return
	}
	// An answer counts only now: one that came as the goal ended would prove nothing.
	c.answersWhileBusy = c.answersWhileBusy || p.answered
	switch {
	case !c.answersWhileBusy:
		if len(p.questions) == 0 {
			p.ask()
		}
	case p.silence > c.env.Settings().StopTimeout():
		c.probe.start() // no goal goes to it until it answers again
		g.step(goalstate.ServerLeft)
		return
	case p.silence > 0:
		p.ask()
	}
	p.silence += pulsePeriod
	p.timer.Reset(pulsePeriod)
}

func (p *pulse[G, F, R]) ask() {
	p.questions.add(p.goal.client.askHarmlessly(func() {
		p.answered = true
		p.heard()
		p.questions.forgetAll()
	}))
}
