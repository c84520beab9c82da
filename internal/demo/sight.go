package demo

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/monitor/web"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// A sight is what an onlooker knows of the robot, all of it heard on the graph.
type sight struct {
	web *web.Server // whose address the panel gives; nil for none

	building, grid *nav_msgs.OccupancyGrid // the first map and the latest
	robot          *geometry_msgs.Pose
	path           []geometry_msgs.Point // empty while there is no way
	goal           *geometry_msgs.Pose   // the end of the last path that was found
	charge         float32
	trip           nav2_msgs.NavigateToPoseFeedback // zero unless the goal is the demo's
}

func (s *sight) follow(node *ros.Node) error {
	var errs [4]error
	latest := ros.QoS{Depth: 1}
	_, errs[0] = ros.Subscribe(node, nav_msgs.OccupancyGridType(), "map", ros.QoS{Depth: 1, TransientLocal: true}, s.onMap)
	_, errs[1] = ros.Subscribe(node, nav_msgs.PathType(), "plan", latest, s.onPlan)
	_, errs[2] = ros.Subscribe(node, nav_msgs.OdometryType(), "odom", latest, s.onOdometry)
	_, errs[3] = ros.Subscribe(node, sensor_msgs.BatteryStateType(), "battery_status", latest,
		func(battery *sensor_msgs.BatteryState) { s.charge = battery.Percentage })
	return errors.Join(errs[:]...)
}

// complete reports whether there is enough to draw.
func (s *sight) complete() bool { return s.grid != nil && s.robot != nil }

func (s *sight) onMap(grid *nav_msgs.OccupancyGrid) {
	s.grid = grid
	if s.building == nil {
		s.building = s.grid
	}
}

func (s *sight) onPlan(plan *nav_msgs.Path) {
	s.path = s.path[:0]
	for _, p := range plan.Poses {
		s.path = append(s.path, p.Pose.Position)
	}
	if len(plan.Poses) > 0 {
		s.goal = new(plan.Poses[len(plan.Poses)-1].Pose)
	}
}

func (s *sight) onOdometry(odom *nav_msgs.Odometry) {
	s.robot = &odom.Pose.Pose
}

// underWay reports whether the demo's goal has had feedback.
func (s *sight) underWay() bool { return s.trip.NavigationTime.Std() > 0 }

func (s *sight) position() string {
	return fmt.Sprintf("(%.1f, %.1f)", s.robot.Position.X, s.robot.Position.Y)
}

func (s *sight) progress() string {
	if len(s.path) == 0 {
		return "no path, " + recoveries(s.trip)
	}
	return fmt.Sprintf("%.1f m to go, %s", s.trip.DistanceRemaining, recoveries(s.trip))
}
