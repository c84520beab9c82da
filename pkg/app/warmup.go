package app

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
)

const (
	// posePatience is time for discovery. It is short, since a tree may use other frames, or wait for the pose itself.
	posePatience = 3 * time.Second
	warmUpPeriod = 5 * time.Millisecond
)

// warmUp waits for what a node that has only just joined the graph lacks: servers, the time and the robot's pose.
func (j *treeJob) warmUp(done func(error)) {
	began, limit := j.loop.Now(), j.options.serverWait
	var poll func(error)
	poll = func(err error) {
		waited := j.loop.Now().Sub(began)
		switch hasTime := j.node == nil || j.node.Clock().Started(); {
		case err != nil:
			done(err)
		case j.stopping:
			done(navigator.ErrInterrupted)
		case !hasTime && waited >= limit:
			// Timers would never run out, or all at once when the clock came.
			done(fmt.Errorf("use_sim_time is set, but /clock gave no time in %v", limit))
		case !hasTime, j.lacksPose() && waited < min(limit, posePatience):
			j.loop.After(warmUpPeriod, func() { poll(nil) })
		default:
			done(nil)
		}
	}
	navigator.ServerWait{
		Loop: j.loop, Env: j.env, Trees: []*bt.Tree{j.tree}, Timeout: limit,
		Interrupted: func() bool { return j.stopping },
	}.Start(poll)
}

func (j *treeJob) lacksPose() bool {
	if !j.env.UsesTF() {
		return false
	}
	transforms, err := j.env.TF()
	if err == nil {
		_, err = transforms.PoseOf(j.env.Settings().RobotBaseFrame, j.env.Settings().GlobalFrame)
	}
	return err != nil
}
