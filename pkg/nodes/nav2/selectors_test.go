package nav2_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestSelectors(t *testing.T) {
	for id, plugin := range map[string]string{
		"PlannerSelector": "planner", "ControllerSelector": "controller", "SmootherSelector": "smoother",
		"GoalCheckerSelector": "goal_checker", "ProgressCheckerSelector": "progress_checker", "PathHandlerSelector": "path_handler",
	} {
		t.Run(id, func(t *testing.T) {
			xml := fmt.Sprintf(`<%s default_%s="{default}" selected_%[2]s="{choice}"/>`, id, plugin)
			r := newRobot(t, distro.Jazzy, xml)
			chooses := func(want string) {
				t.Helper()
				r.succeeds()
				assert.Equal(t, want, get[string](r, "choice"))
			}
			r.fails("default_" + plugin)
			set(r, "default", "A")
			chooses("A")
			set(r, "default", "B")
			chooses("A")

			publish := publisher(r, std_msgs.StringType(), plugin+"_selector", ros.QoS{Depth: 1, TransientLocal: true})
			publish(std_msgs.String{Data: "C"})
			chooses("C")
			r.Graph.Kill("/peer")
			r.tree.Close()
			r.tree = r.Load(xml)
			chooses("C")
		})
	}
}

func TestASelectorHearsAChoiceLatchedOnATopicNamedLater(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PlannerSelector topic_name="{topic}" default_planner="A" selected_planner="{choice}"/>`)
	publisher(r, std_msgs.StringType(), "late", ros.QoS{Depth: 1, TransientLocal: true})(std_msgs.String{Data: "B"})
	r.fails("topic")
	set(r, "topic", "late")
	r.expect("SS")
	assert.Equal(t, "B", get[string](r, "choice"))
}
