package waiting

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const silenceLimit = 3 * time.Second

// silenceUntilLost lets the checks fall due with no answer, and returns when the server is lost, or zero for never.
func silenceUntilLost(s Server) (silence time.Duration) {
	for silence < time.Minute {
		silence += s.Delay
		if effects := s.Due(true, silenceLimit); effects&Silent != 0 {
			return silence
		} else if effects&Arm == 0 {
			break
		}
	}
	return 0
}

func TestEveryStateOfAServer(t *testing.T) {
	// A trial is a server, and what it has truly shown since its endpoints last changed.
	type trial struct {
		Server
		busy, questionOpen, answered, answeredMidGoal bool
	}
	events := []func(*trial) Effects{
		func(s *trial) Effects { *s = trial{Server: s.Server}; return s.Discovered(0, 3) },
		func(s *trial) Effects { *s = trial{Server: s.Server}; return s.Discovered(1, 3) },
		func(s *trial) Effects { *s = trial{Server: s.Server, busy: s.busy}; return s.Discovered(3, 3) },
		func(s *trial) Effects { s.answered = false; return s.Suspect() },
		func(s *trial) Effects { s.Heard(); return 0 },
		func(s *trial) Effects { s.busy = false; return 0 },
		func(s *trial) Effects { s.busy = true; return s.Accepted() },
		func(s *trial) Effects { return s.Due(s.busy, silenceLimit) },
		func(s *trial) Effects {
			if !s.questionOpen {
				return 0
			}
			s.answered, s.answeredMidGoal = true, s.answeredMidGoal || s.busy
			return s.Answered()
		},
	}
	queue, seen := []trial{{}}, map[trial]bool{{}: true}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, event := range events {
			s := queue[0]
			effects := event(&s)
			s.questionOpen = s.questionOpen && effects&Forget == 0 || effects&Ask != 0
			s.busy = s.busy && effects&Silent == 0
			s.silence = min(s.silence, silenceLimit+time.Second) // beyond that, more changes nothing
			require.False(t, s.Presence == Ready && !s.answered, "ready without an answer: %+v", s)
			require.False(t, effects&Silent != 0 && !s.answeredMidGoal, "judged, though it may block while it works: %+v", s)
			if seen[s] {
				continue
			}
			seen[s], queue = true, append(queue, s)
			if probing := s.Server; s.Presence == Unproven {
				require.NotZero(t, probing.Due(false, silenceLimit)&Ask, "never asked to prove itself: %+v", s)
			}
			if s.busy && s.answersWhileBusy {
				lostAfter := silenceUntilLost(s.Server)
				require.True(t, s.silence > silenceLimit || lostAfter > 0 && lostAfter <= 5*time.Second, "not lost in time: %+v", s)
			}
		}
	}
	t.Logf("%d states", len(seen))
}

func TestAWaitGoesOnAfterAPauseButNotForANewReason(t *testing.T) {
	at := func(seconds int64) time.Time { return time.Unix(1000+seconds, 0) }
	var first Wait
	first.Continue(ForStop, at(0))

	second := first.Paused(at(2))

	assert.Equal(t, 2*time.Second, second.Continue(ForStop, at(10)))
	assert.Equal(t, 3*time.Second, second.Continue(ForStop, at(11)))
	assert.Zero(t, second.Continue(ForServer, at(12)))
}
