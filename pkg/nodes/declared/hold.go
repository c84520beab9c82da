package declared

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	durationPort = "duration"
	maxRate      = 1000
)

var errHeldInHalt = errors.New("a clean-up gets one tick, so it could never send its stop message")

// A hold is the settings of a publisher that stays RUNNING.
type hold struct {
	period time.Duration  // 0: it publishes once
	stop   *dynamic.Value // may be nil
	drives bool
}

// readHold returns nil for a publisher that sends one message and succeeds.
func (e *entry) readHold(t topic) *hold {
	rate, duration, stop := e.values["rate"], e.values[durationPort], e.values["stop_message"]
	if rate == nil && duration == nil && stop == nil {
		return nil
	}
	h := &hold{drives: e.publishesMotion(t.typ.New().Type())}
	if rate != nil {
		text, ok := e.Text(rate, "messages a second")
		hz, err := strconv.ParseFloat(text, 64)
		if ok && (err != nil || !(hz >= 1.0/maxRate && hz <= maxRate)) {
			e.Errorf(rate, "rate is messages a second, from %v to %d, not %q", 1.0/maxRate, maxRate, text)
		}
		h.period = time.Duration(float64(time.Second) / hz)
	}
	// A velocity stands until another comes, so it always gets one of zero.
	if stop != nil || isVelocity(t.typ.New().Type()) {
		h.stop = new(t.typ.New())
	}
	if stop != nil {
		e.readFixed(*h.stop, stop)
	}
	port := bt.InputPort[float64](durationPort, "seconds until it succeeds; 0 is until it is halted")
	port.Default, port.HasDefault = fmt.Sprint(e.duration(duration, 0).Seconds()), true
	e.addPort(e.key, port)
	return h
}

// A holder publishes until its time is up, and then succeeds. Whether it ends, fails, is halted or
// is paused, it sends the stop message, so what it has switched on is on only while it runs.
type holder struct {
	*hold
	once     *publisher
	duration bt.In[float64]

	release func()  // of the robot; nil unless it drives
	out     *outlet // that is owed the stop message, or nil
	started bool    // its time counts from the first message, and until then the watch times its wait
	watch   bt.Stopwatch
	due     time.Duration // of the next message, on the watch
}

func (h *holder) OnStart() (bt.Status, error) {
	h.started = false
	h.watch.Start(h.once.node)
	if h.once.node.Halting() {
		return h.once.node.Fail(errHeldInHalt), nil
	}
	return h.OnRunning()
}

func (h *holder) OnRunning() (bt.Status, error) {
	status := h.advance()
	if status != bt.Running {
		h.OnHalted()
	}
	return status, nil
}

func (h *holder) advance() bt.Status {
	n := h.once.node
	seconds, err := h.duration.Get()
	if err == nil && !(seconds >= 0) {
		err = fmt.Errorf("port %s: %v is no number of seconds", durationPort, seconds)
	}
	switch {
	case err != nil:
		return n.Fail(err)
	case h.drives && h.release == nil:
		return h.startDriving()
	case !h.started:
	case seconds > 0 && h.watch.Elapsed(n).Seconds() >= seconds:
		return bt.Success
	case h.out != nil && (h.period == 0 || h.watch.Elapsed(n) < h.due):
		return bt.Running
	}
	return h.publish()
}

// startDriving waits for a navigation goal as a mission's action would.
func (h *holder) startDriving() bt.Status {
	n, env := h.once.node, h.once.env
	var free bool
	if h.release, free = env.Drive(n); free {
		return h.publish()
	}
	if limit := env.Settings().StopTimeout(); h.watch.Elapsed(n) >= limit {
		return n.Fail(&rosaction.Error{Cause: rosaction.Navigating, Timeout: limit})
	}
	return bt.Running
}

func (h *holder) publish() bt.Status {
	n := h.once.node
	out, _ := h.once.port.Get() // the publisher reports any error
	if out != h.out {
		h.sendStop()
	}
	if status, _ := h.once.OnStart(); status != bt.Success {
		return status
	}
	if !h.started {
		h.started, h.due = true, 0
		h.watch.Start(n)
	}
	h.out, out.holder = out, h
	h.due = max(h.due+h.period, h.watch.Elapsed(n))
	return bt.Running
}

func (h *holder) OnHalted() {
	h.sendStop()
	if h.release != nil {
		h.release()
		h.release = nil
	}
}

// sendStop leaves the topic to a node that has published since: a reactive parent starts one branch before it halts another.
func (h *holder) sendStop() {
	out := h.out
	if h.out = nil; out == nil || out.holder != h || h.stop == nil {
		return
	}
	message := h.stop.Type().New()
	message.Reflect().Set(h.stop.Reflect())
	stamp(message, out.opened.node.Clock().Now())
	if err := out.Publish(&message); err != nil {
		out.opened.node.Logger().Error(fmt.Sprintf("The stop message of %s was not sent: %v", h.once.node.ID(), err))
	}
}

func (h *holder) OnPause() { h.sendStop() }
