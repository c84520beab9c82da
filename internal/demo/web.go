package demo

import (
	"github.com/bt-navigator/bt_navigator/internal/monitor/web"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

const usualWebAddress = "127.0.0.1:8080"

// listenWeb serves the web view at an address, or on any port of loopback if that is taken.
func listenWeb(address string) (*web.Server, error) {
	if server, err := web.Listen(address); err == nil {
		return server, nil
	}
	return web.Listen("127.0.0.1:0")
}

func (s *sight) shareMap() {
	if s.web != nil {
		info := s.grid.Info
		s.web.SetMap(web.Map{Width: int(info.Width), Height: int(info.Height), Resolution: float64(info.Resolution), Cells: s.grid.Data})
	}
}

func (s *sight) sharePath() {
	if s.web == nil {
		return
	}
	path := make([]web.Point, len(s.path))
	for i, p := range s.path {
		path[i] = web.Point{X: p.X, Y: p.Y}
	}
	s.web.SetPath(path)
	if s.goal != nil {
		s.web.SetGoal(new(webPose(s.goal)))
	}
}

func (s *sight) shareRobot() {
	if s.web != nil {
		s.web.SetRobot(webPose(s.robot))
	}
}

func webPose(p *geometry_msgs.Pose) web.Pose {
	return web.Pose{X: p.Position.X, Y: p.Position.Y, Yaw: tf.Yaw(p.Orientation)}
}
