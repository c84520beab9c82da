package nav2_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestTimeExpiredCountsForAsLongAsItIsPolled(t *testing.T) {
	const timer, long = `<TimeExpired seconds="2"/>`, `<Sleep msec="10000"/>`
	for xml, want := range map[string]time.Duration{
		`<ReactiveFallback>` + timer + long + `</ReactiveFallback>`:                                                   2 * time.Second,
		`<ReactiveSequence><Inverter>` + timer + `</Inverter>` + long + `</ReactiveSequence>`:                         2 * time.Second,
		`<PipelineSequence><Inverter>` + timer + `</Inverter>` + long + `</PipelineSequence>`:                         2 * time.Second,
		`<ReactiveFallback><Fallback><AlwaysFailure/>` + timer + `</Fallback>` + long + `</ReactiveFallback>`:         2 * time.Second,
		`<KeepRunningUntilFailure><Inverter>` + timer + `</Inverter></KeepRunningUntilFailure>`:                       2 * time.Second,
		`<Repeat num_cycles="3"><ReactiveFallback>` + timer + `<Sleep msec="1500"/></ReactiveFallback></Repeat>`:      4500 * time.Millisecond,
		`<Repeat num_cycles="3"><Sequence><Inverter>` + timer + `</Inverter><Sleep msec="1500"/></Sequence></Repeat>`: 4500 * time.Millisecond,
	} {
		r := newRobot(t, distro.Jazzy, xml)
		for range 2 { // a second run counts from its own start
			began := r.Loop.Now()
			r.Run(r.tree)
			assert.InDelta(t, want.Seconds(), r.Loop.Now().Sub(began).Seconds(), 0.05, xml)
			r.Loop.RunFor(time.Minute)
		}
	}
}

func TestDistanceTraveledFiresUnderAReactiveParent(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<ReactiveSequence><Inverter><DistanceTraveled distance="2"/></Inverter><Sleep msec="60000"/></ReactiveSequence>`)
	for x, want := range []bt.Status{bt.Running, bt.Running, bt.Failure} {
		r.moveTo(float64(x))
		assert.Equal(t, want, r.Tick(r.tree))
	}
}
