package reference_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestEveryStockTreeDrivesOnToAPreemptingGoal(t *testing.T) {
	for _, d := range distro.All() {
		for _, tree := range referenceFiles(t, "nav2/trees/"+d.String()+"/*.xml") {
			name := filepath.Base(tree)
			cancels := "0"
			switch name {
			case "follow_point.xml", "odometry_calibration.xml":
				continue // neither ends at a goal
			case "navigate_to_pose_w_bounds_check.xml":
				cancels = "..1" // it plans only once, and so is restarted
			}
			first, second := "goal: [3, 0]", "goal: [3, 3]"
			if strings.Contains(name, "through_poses") {
				first, second = "goals: [[3, 0]]", "goals: [[3, 3]]"
			}
			t.Run(d.String()+"/"+name, func(t *testing.T) {
				// During the first plan, and as the robot is about to arrive. The old goal alone takes six seconds.
				for when, ends := range map[string]string{"20ms": "8s..9.5s", "6s": "11.5s..13s"} {
					play(t, d, tree, first, fmt.Sprintf("at: {%s: {%s}}", when, second),
						"expect: {result: success, time: "+ends+", counts: {cancel follow_path: "+cancels+"}, blackboard: {number_recoveries: 0}}")
				}
			})
		}
	}
}
