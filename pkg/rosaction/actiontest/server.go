package actiontest

import (
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A Server is a scripted action server. As on Nav2's, a new goal aborts the one before it.
type Server[G, F, R any] struct {
	*rosaction.Server[G, F, R]

	Goals   []*rosaction.ServerGoal[G, F, R] // every accepted goal, oldest first
	Cancels int                              // how many of them were asked to cancel

	Reject   bool          // makes it refuse goals
	StopTime time.Duration // from a cancel to the end of its goal

	rig *Rig
}

// Serve starts a Server on the rig's Peer. If onGoal is nil, a goal runs until the test ends it.
func Serve[G, F, R any](rig *Rig, action rosidl.Action[G, F, R], name string, onGoal func(*rosaction.ServerGoal[G, F, R])) *Server[G, F, R] {
	rig.t.Helper()
	s := &Server[G, F, R]{rig: rig}
	var err error
	s.Server, err = rosaction.NewServer(rig.Peer, action, name, rosaction.ServerConfig[G, F, R]{
		Accept: func(*G) bool { return !s.Reject },
		OnGoal: func(g *rosaction.ServerGoal[G, F, R]) {
			for _, old := range s.Live() {
				old.Abort(nil)
			}
			s.Goals = append(s.Goals, g)
			if onGoal != nil {
				onGoal(g)
			}
		},
		OnCancel: func(g *rosaction.ServerGoal[G, F, R]) {
			s.Cancels++
			rig.Loop.After(s.StopTime, func() { g.Canceled(nil) })
		},
	})
	require.NoError(rig.t, err)
	return s
}

// Last returns the newest goal, and fails the test if there is none.
func (s *Server[G, F, R]) Last() *rosaction.ServerGoal[G, F, R] {
	s.rig.t.Helper()
	require.NotEmpty(s.rig.t, s.Goals, "the server got no goal")
	return s.Goals[len(s.Goals)-1]
}

// Live returns the goals that have not ended.
func (s *Server[G, F, R]) Live() (live []*rosaction.ServerGoal[G, F, R]) {
	for _, g := range s.Goals {
		if g.Active() {
			live = append(live, g)
		}
	}
	return live
}
