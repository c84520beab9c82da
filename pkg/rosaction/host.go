package rosaction

import (
	"cmp"
	"errors"
	"io"
	"reflect"
	"slices"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// HostConfig configures a Host.
type HostConfig struct {
	// Distro may be zero if Connect is nil or will fail.
	Distro distro.Distro
	// Connect is called when the ROS node is first needed. The caller closes that node, after the Host.
	Connect func() (*ros.Node, error)
	// Settings default to DefaultSettings, if left wholly zero.
	Settings Settings
	// Log, if set, spares a node that only logs from joining the graph.
	Log *zap.Logger
}

// A Host is an Env as the program that runs trees sees it. Nodes get only the Env.
type Host struct{ *Env }

// NewHost returns a Host that has not yet touched ROS.
func NewHost(config HostConfig) *Host {
	if config.Settings == (Settings{}) {
		config.Settings = DefaultSettings()
	}
	return &Host{&Env{config: config, shared: map[sharedKey]any{}, guards: map[*bt.Node]guardedTopic{}, needs: map[*bt.Node]server{}}}
}

// UsesTF reports whether anything has called TF.
func (h *Host) UsesTF() bool {
	return h.shared[sharedKey{kind: reflect.TypeFor[*tf.Listener]()}] != nil
}

// SetInterrupt names the condition under which Await gives up at once: the tree is about to be halted.
func (h *Host) SetInterrupt(interrupted func() bool) { h.interrupt = interrupted }

// SetAbort names what ends the run when another client cancels a goal that moves the robot.
func (h *Host) SetAbort(abort func(reason error)) { h.abortRun = abort }

// Abort ends the run and the mission, if there are any.
func (h *Host) Abort(reason error) {
	if h.missions != nil {
		h.missions.Abort(reason)
	}
	if h.abortRun != nil {
		h.abortRun(reason)
	}
}

// GoalEnded tells what Shared made, and a mission that waits to drive, that a navigation goal has ended.
func (h *Host) GoalEnded() {
	if h.missions != nil {
		h.missions.wakeWaiters()
	}
	for _, id := range h.made {
		if listener, ok := h.shared[id].(interface{ GoalEnded() }); ok {
			listener.GoalEnded()
		}
	}
}

// Configure replaces the Settings. Call it while no tree is loaded.
func (h *Host) Configure(settings Settings) {
	h.config.Settings = settings
	if h.missions != nil {
		h.missions.Configure(settings)
	}
}

// Missions returns the Host of the trees that run beside h's, and may send those goals. With one Host for both, a
// navigator's result would wait for the end of its own goal. It shares the Ledger, and the two wait for
// each other's motion to stop. Configure, Abort, Drain and Close reach it through h.
func (h *Host) Missions() *Host {
	if h.missions == nil {
		h.missions = NewHost(h.config)
		h.peer, h.missions.peer, h.missions.ledger = h.missions.Env, h.Env, h.ledger
	}
	return h.missions
}

// RunsMissions reports whether h came from Missions.
func (h *Host) RunsMissions() bool { return h.peer != nil && h.missions == nil }

// Reset closes all that Shared made, except the action clients that still own a
// goal. Those go on cancelling it, and it goes on holding up other motion.
func (h *Host) Reset() error {
	h.served = nil
	return h.closeShared(true)
}

// Close cancels any goal that may still be running, once, and closes all that
// Shared made. Call Drain first to see those cancels through.
func (h *Host) Close() (err error) {
	h.noteUnconfirmed()
	h.ledger = nil
	if h.missions != nil {
		err = h.missions.Close()
		h.notStopped = cmp.Or(h.notStopped, h.missions.notStopped)
	}
	return errors.Join(err, h.closeShared(false))
}

func (h *Host) closeShared(spareOwners bool) error {
	var errs []error
	for _, id := range slices.Backward(slices.Clone(h.made)) {
		value := h.shared[id]
		if c, ok := value.(interface{ ownsGoals() bool }); ok && spareOwners && c.ownsGoals() {
			continue
		}
		if c, ok := value.(io.Closer); ok {
			errs = append(errs, c.Close())
		}
		delete(h.shared, id)
		h.made = without(h.made, id)
	}
	return errors.Join(errs...)
}
