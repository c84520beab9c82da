package simulation

import (
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
)

const (
	shortestTrip = 50 * time.Microsecond
	usualTrip    = 2 * ms
	longestTrip  = 1200 * ms
	// A stray goal outlasts both the wait for it and the cancels that its server denies.
	shortestStray, longestStray = 3 * time.Second, 8 * time.Second
)

// A network decides the fate of every packet.
//
// In the storm any of them can be late, and so out of order. Requests, replies and
// feedback can be lost, and all but requests can come twice. A status or a static
// transform can only be late, since DDS keeps the newest for each reader until it is through.
type network struct {
	w                     *world
	stormy                bool
	late, lost, duplicate float64
	cutOff                map[string]bool // by full node name
	clearAt               time.Time       // when all that is under way has arrived
	latestArrival         time.Time       // of the packet sent last; zero if it was lost
}

func newNetwork(w *world) *network {
	n := &network{
		w: w, cutOff: map[string]bool{},
		late: pick(w.dice, 0, 0.05, 0.3), lost: pick(w.dice, 0, 0.05, 0.2, 0.5), duplicate: pick(w.dice, 0, 0.1),
	}
	w.graph.Intercept, w.graph.Discovery = n.carry, n.discover
	return n
}

func (n *network) carry(p inproc.Packet) []time.Duration {
	// What judges the navigator must hear it at once.
	if p.To == "/"+witnessName || p.From == "/"+witnessName || p.From == p.To {
		return []time.Duration{0}
	}
	delays := n.fate(p)
	n.latestArrival = time.Time{}
	if len(delays) == 0 {
		n.w.tally[PacketLost]++
	} else {
		n.latestArrival = n.w.loop.Now().Add(delays[0])
	}
	if n.w.tracing && (len(delays) != 1 || delays[0] > usualTrip) && p.From != "/"+robotName {
		n.w.note("network: %v %s arrives after %v", p.Kind, p.Name, delays)
	}
	return delays
}

// arrivalOf returns when the one packet that send sends will arrive, or zero if it never will.
func (n *network) arrivalOf(send func()) time.Time {
	n.latestArrival = time.Time{}
	send()
	return n.latestArrival
}

func (n *network) fate(p inproc.Packet) []time.Duration {
	switch {
	case !n.stormy:
		return []time.Duration{n.usual()}
	case n.cutOff[p.From] || n.cutOff[p.To]:
		return nil
	case n.w.chance(n.lost) && !strings.HasSuffix(p.Name, statusSuffix) && p.Name != "/tf_static":
		return nil
	case n.w.chance(n.late/20) && strings.HasSuffix(p.Name, sendGoalSuffix):
		return []time.Duration{n.hold(n.w.span(shortestStray, longestStray))}
	case p.Kind != inproc.Request && n.w.chance(n.duplicate):
		return []time.Duration{n.trip(), n.hold(n.w.span(usualTrip, longestTrip))}
	default:
		return []time.Duration{n.trip()}
	}
}

func (n *network) discover(observer, found inproc.Endpoint) time.Duration {
	if !n.stormy || observer.Node == "/"+witnessName || found.Node == "/"+witnessName || !n.w.chance(n.late) {
		return 0
	}
	return n.hold(n.w.span(ms, 500*ms))
}

func (n *network) usual() time.Duration {
	return shortestTrip + time.Duration(n.w.Int64N(int64(usualTrip-shortestTrip)))
}

func (n *network) trip() time.Duration {
	if n.w.chance(n.late) {
		return n.hold(n.w.span(usualTrip, longestTrip))
	}
	return n.usual()
}

// hold notes that a fault lasts for d from now, and returns d.
func (n *network) hold(d time.Duration) time.Duration {
	if end := n.w.loop.Now().Add(d); end.After(n.clearAt) {
		n.clearAt = end
	}
	return d
}
