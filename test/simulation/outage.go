package simulation

import (
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// The lease is far below a real one, which only scales the waits and keeps a run cheap.
const shortestLease, longestLease = 100 * ms, 2 * time.Second

// start starts the server's process, unless it is up.
func (s *server) start() {
	if s.node == nil {
		s.node = s.w.newNode(s.name)
		s.open()
	}
}

func (s *server) open() {
	s.status = must(ros.NewPublisher(s.node, action_msgs.GoalStatusArrayType(), s.name+statusSuffix, ros.QoS{Depth: 1, TransientLocal: true}))
	s.endpoints = append(s.endpoints, s.status, must(ros.Serve(s.node, action_msgs.CancelGoalService(), s.name+cancelSuffix, s.onCancel)))
	s.listen()
}

func (s *server) reachable() bool { return s.node != nil && !s.w.network.cutOff[s.node.FullName()] }

// restart kills the server or has it exit. Mostly a successor follows, which knows none of its goals.
func (s *server) restart() {
	w := s.w
	if !s.reachable() {
		return
	}
	s.die()
	if w.chance(0.8) {
		s.returnAfter(w.network.hold(w.span(ms, 2*time.Second)))
	}
}

func (s *server) die() {
	w := s.w
	w.tally[ServerRestarted]++
	if w.chance(0.7) {
		w.graph.Lease = w.network.hold(w.span(shortestLease, longestLease))
		s.note("is killed, which shows after %v", w.graph.Lease)
		w.graph.Kill(s.node.FullName())
	} else {
		s.note("exits")
		check(s.node.Close())
	}
	s.node, s.endpoints, s.goals = nil, nil, nil
	s.dismiss()
}

func (s *server) returnAfter(d time.Duration) {
	s.w.loop.After(d, func() {
		s.note("starts again")
		s.start()
	})
}

// cutOff parts the server from the navigator for a while, with its goals running.
// If that outlasts the lease, the navigator sees it leave and come back.
func (s *server) cutOff() {
	w := s.w
	if !s.reachable() {
		return
	}
	name, length, lease := s.node.FullName(), w.network.hold(w.span(50*ms, 4500*ms)), w.span(shortestLease, 4*longestLease)
	w.tally[ServerCutOff]++
	s.note("is cut off for %v", length)
	w.network.cutOff[name] = true
	expiry := w.loop.After(lease, s.vanish)
	w.loop.After(length, func() {
		s.note("is back in reach")
		expiry.Stop()
		delete(w.network.cutOff, name)
		if len(s.endpoints) == 0 {
			s.open()
		}
		s.publishStatus()
	})
}

func (s *server) vanish() {
	s.note("seems to have left")
	for _, endpoint := range s.endpoints {
		check(endpoint.Close())
	}
	s.endpoints = nil
	for _, g := range s.goals {
		g.lostFrom = true
	}
}
