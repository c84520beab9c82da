package rosaction

import "time"

// Settings are the navigator's parameters that nodes depend on.
type Settings struct {
	LoopDuration  time.Duration // the tick period, and the least time between goals to one server
	ServerTimeout time.Duration // for nodes whose server_timeout port is not set
	CancelTimeout time.Duration // raises StopTimeout; it cannot lower it

	GlobalFrame        string
	RobotBaseFrame     string
	TransformTolerance time.Duration
	OdomTopic          string
	FilterDuration     time.Duration // odometry is averaged over this long
}

// DefaultSettings returns what the navigator uses when no parameter is set.
func DefaultSettings() Settings {
	return Settings{
		LoopDuration:       10 * time.Millisecond,
		ServerTimeout:      time.Second,
		GlobalFrame:        "map",
		RobotBaseFrame:     "base_link",
		TransformTolerance: 100 * time.Millisecond,
		OdomTopic:          "odom",
		FilterDuration:     300 * time.Millisecond,
	}
}

// minStopTimeout allows for a server that sees a cancel at 10 Hz and then brakes gently.
const minStopTimeout = 3 * time.Second

// StopTimeout is how long anything waits for a given-up goal to stop.
func (s Settings) StopTimeout() time.Duration { return max(s.CancelTimeout, minStopTimeout) }
