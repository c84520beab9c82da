package rosaction

import (
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	firstProbeGap = 10 * time.Millisecond
	lastProbeGap  = 250 * time.Millisecond
	// maxOpenCalls is how many repeats of one request still count if answered late.
	maxOpenCalls = 16
)

// A probe proves that a server hears us. Discovery is one-sided for a while,
// and a goal sent then would be lost, so a harmless request is repeated until
// it is answered.
type probe struct {
	ask      func(onAnswer func()) (forget func(), err error)
	onAnswer func()
	timer    *loop.Timer
	gap      time.Duration
	calls    openCalls
	answered bool
}

func newProbe(l *loop.Loop, ask func(onAnswer func()) (func(), error), onAnswer func()) *probe {
	p := &probe{ask: ask, onAnswer: onAnswer}
	p.timer = l.NewTimer(p.repeat)
	return p
}

// start discards any earlier proof: it may have come from another server.
func (p *probe) start() {
	p.stop()
	p.gap = firstProbeGap
	p.timer.Reset(0)
}

func (p *probe) stop() {
	p.answered = false
	p.timer.Stop()
	p.calls.forgetAll()
}

func (p *probe) repeat() {
	p.timer.Reset(p.gap)
	p.gap = min(2*p.gap, lastProbeGap)
	p.calls.add(p.ask(func() {
		p.stop()
		p.answered = true
		p.onAnswer()
	}))
}

// openCalls are requests whose replies we would still take.
type openCalls []func()

// add takes what Call returned. A request that could not be sent is like one that was lost.
func (calls *openCalls) add(forget func(), err error) {
	if err != nil {
		return
	}
	if len(*calls) == maxOpenCalls {
		(*calls)[0]()
		*calls = (*calls)[1:]
	}
	*calls = append(*calls, forget)
}

func (calls *openCalls) forgetAll() {
	for _, forget := range *calls {
		forget()
	}
	*calls = nil
}
