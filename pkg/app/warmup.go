package app

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/executor"
)

// posePatience is time for discovery. It is short, since a tree may use other frames, or wait for the pose itself.
const posePatience = 3 * time.Second

// publisherPatience is time to discover the publishers of the topics that guards judge.
const publisherPatience = time.Second

// warmUp holds the tree back for what a node that has only just joined the graph lacks:
// the time, the robot's pose and its guards' publishers.
func (j *treeJob) warmUp(waited time.Duration) error {
	switch limit, hasTime := j.options.serverWait, j.node == nil || j.node.Clock().Started(); {
	case !hasTime && waited >= limit:
		// Timers would never run out, or all at once when the clock came.
		return fmt.Errorf("use_sim_time is set, but /clock gave no time in %v", limit)
	case !hasTime, j.lacksPose() && waited < min(limit, posePatience), j.env.AwaitsMessage(j.tree.Tree, publisherPatience):
		return executor.ErrNotYet
	}
	return nil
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
