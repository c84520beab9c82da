package hosted_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
)

func blockForEver(p *plugin) { p.block(func() bool { return false }) }

func crash(p *plugin) {
	p.crash()
	blockForEver(p)
}

func throw(*plugin) { panic(thrown{what: "no camera"}) }

func sending(m wire.Message) func(*plugin) {
	return func(p *plugin) {
		p.send(m)
		blockForEver(p)
	}
}

// guarded has a hosted node that can misbehave at any time, under a hosted parent, while the robot drives.
func guarded(drive string) string {
	return "<Sequence2>" + plan + "<ReactiveSequence><Misbehave/>" + drive + "</ReactiveSequence></Sequence2>"
}

func TestFaultyPluginFailsItsGoalAndNoOther(t *testing.T) {
	const name = "the C++ node Misbehave (tree1.xml:2:65), in its tick, "
	for want, fault := range map[string]func(*plugin){
		name + "died (signal: killed)":                       crash,
		name + "blocked for longer than plugin_timeout (5s)": blockForEver,
		"Misbehave::4: the C++ node threw: no camera":        throw,
		name + "broke the protocol: there is no child 3":     sending(&wire.Step{Stage: wire.TicksChild, Child: 3}),
		name + "broke the protocol: there is no stage 9":     sending(&wire.Step{Stage: 9}),
		name + "broke the protocol: there is no event 99":    sending(&wire.Goal{Event: 99}),
		name + "broke the protocol: it sent a *wire.Start":   sending(&wire.Start{}),
		"{x}: the host sent a double: its bytes are wrong":   func(p *plugin) { p.writeRaw("x", wire.Value{Type: "double"}) },
		"{goal} is of type geometry_msgs::msg::PoseStamped":  func(p *plugin) { write(p, "goal", 3) },
	} {
		for _, drive := range []string{drive, ourDrive} {
			r := newRig(t)
			tree := r.tree(guarded(drive))
			trip := r.navigate(4, tree)
			require.True(t, r.robot.Driving())
			r.faults["tick"] = fault
			r.loop.RunFor(6 * time.Second)
			assert.Equal(t, aborted, trip.status, want)
			assert.Contains(t, trip.reason, want)
			assert.False(t, r.robot.Driving(), want)

			clear(r.faults)
			r.navigate(6, tree)
			assert.True(t, r.robot.Driving(), want)
			assert.Equal(t, 6.0, r.robot.Destination().X, want)
		}
	}
}

func TestHostThatDiesBetweenTicksStopsTheRobot(t *testing.T) {
	for _, end := range []func(*standIn){(*standIn).crash, func(h *standIn) { h.send(&wire.Step{}) }} {
		r := newRig(t)
		trip := r.navigate(4, r.tree(planOnce))
		r.loop.RunFor(5 * ms)
		end(r.host)
		r.loop.RunFor(ms)
		assert.False(t, r.robot.Driving())
		assert.Contains(t, trip.reason, "the host of C++ plugins ")
		assert.Equal(t, 2, r.hosts, "the next is started at once")
	}
}

func TestBlockedPluginDelaysNoCancelAndFailsNoLaterGoal(t *testing.T) {
	for moment, patience := range map[string]time.Duration{"tick": ms, "halt": 6 * ms} {
		for _, drive := range []string{drive, ourDrive} {
			r := newRig(t)
			tree := r.tree("<Sequence2>" + plan + `<Parallel><Misbehave name="running"/>` + drive + "</Parallel></Sequence2>")
			trip := r.navigate(4, tree)
			r.faults[moment] = blockForEver
			r.at(time.Second, func() { r.cancel("navigate_to_pose") })
			r.at(time.Second+patience, func() { assert.False(t, r.robot.Driving(), moment) })
			r.loop.RunFor(time.Second + 100*ms)
			assert.Equal(t, canceled, trip.status, moment)

			clear(r.faults)
			next := r.navigate(6, tree)
			r.loop.RunFor(6 * time.Second)
			assert.Zero(t, next.status, next.reason)
			assert.True(t, r.robot.Driving(), moment)
		}
	}
}

func TestSlowPluginIsWaitedForAndFinishesAfterACancel(t *testing.T) {
	r := newRig(t)
	tree := r.tree(guarded(drive))
	trip := r.navigate(4, tree)
	r.faults["tick"] = func(p *plugin) { p.sleep(time.Second) }
	r.at(8500*ms, func() {
		assert.Zero(t, r.robot.Cancels, "RUNNING in its place would have halted the drive")
		r.cancel("navigate_to_pose")
	})
	r.loop.RunFor(8700 * ms)
	assert.Equal(t, canceled, trip.status)
	clear(r.faults)
	r.navigate(6, tree)
	r.loop.RunFor(time.Second)
	assert.Equal(t, 6.0, r.robot.Destination().X)
	assert.Equal(t, 1, r.hosts)
}

func TestLateWriteReplacesNoNewerValue(t *testing.T) {
	for _, moment := range []string{"tick", "halt"} {
		r := newRig(t)
		r.navigate(4, r.tree(`<Misbehave name="running"/>`))
		r.faults[moment] = func(p *plugin) {
			p.sleep(time.Second)
			write(p, "word", "old")
			write(p, "tidy", "yes")
		}
		var next *trip
		r.at(100*ms, func() { r.cancel("navigate_to_pose") })
		r.at(300*ms, func() {
			next = r.send(6, r.tree(`<Sequence><Script code="word := 'new'"/><Sleep msec="2000"/>`+
				`<ScriptCondition code="word == 'new' &amp;&amp; tidy == 'yes'"/></Sequence>`))
		})
		r.loop.RunFor(3 * time.Second)
		assert.Equal(t, succeeded, next.status, "%s: %s", moment, next.reason)
	}
}

func TestValueThatCannotCrossFailsItsReader(t *testing.T) {
	r := newRig(t)
	r.faults["tick"] = func(p *plugin) { p.readRaw("scan") }
	trip := r.navigate(4, r.tree(`<Sequence><TakeScan/><Misbehave/></Sequence>`))
	assert.Contains(t, trip.reason, "{scan} holds a sensor_msgs.LaserScan, which cannot be passed to a C++ node")
}

func TestFaultyConstructorFailsTheGoal(t *testing.T) {
	for want, fault := range map[string]func(*plugin){"died": crash, "threw: no camera": throw, "blocked": blockForEver} {
		r := newRig(t)
		r.faults["constructor"] = fault
		tree := r.tree(guarded(drive))
		trip := r.navigate(4, tree)
		r.loop.RunFor(12 * time.Second)
		assert.Contains(t, trip.reason, "the C++ node Misbehave (tree1.xml:2:65), in its constructor, "+want)
		assert.Zero(t, r.robot.Plans)
		clear(r.faults)
		r.navigate(4, tree)
		assert.True(t, r.robot.Driving(), want)
	}
}

func TestClosedTreeDestroysItsNodes(t *testing.T) {
	r := newRig(t)
	r.navigate(1, r.tree("<Sequence2><Recover/><Recover/></Sequence2>"))
	r.navigate(1, r.tree("<Recover/>"))
	assert.Len(t, r.host.plugins, 1)
}
