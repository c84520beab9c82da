package web

import (
	"slices"
	"sync/atomic"
)

// maxPathPoints is more than the map's panel has pixels for.
const maxPathPoints = 500

// A Point is a place on the map, in metres.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Pose is a place on the map and a heading, in metres and radians.
type Pose struct {
	X   float64 `json:"x"`
	Y   float64 `json:"y"`
	Yaw float64 `json:"yaw"`
}

// A Map is an occupancy grid.
type Map struct {
	Width      int     `json:"width"`
	Height     int     `json:"height"`
	Resolution float64 `json:"resolution"` // metres a cell
	Origin     Point   `json:"origin"`     // the lower left corner
	Cells      []int8  `json:"cells"`      // row by row from the lowest: 0 is free, 100 occupied and -1 unknown
}

// A scene is the robot on its map. Each part is replaced whole, so a new pointer means a change.
type scene struct {
	grid  atomic.Pointer[Map]
	robot atomic.Pointer[Pose]
	path  atomic.Pointer[[]Point]
	goal  atomic.Pointer[Pose]
}

// SetMap shows a map. Without one, the view has no panel for the robot.
func (s *Server) SetMap(m Map) {
	m.Cells = slices.Clone(m.Cells)
	s.scene.grid.Store(&m)
}

// SetRobot moves the robot.
func (s *Server) SetRobot(pose Pose) { s.scene.robot.Store(&pose) }

// SetPath shows the robot's path, or none.
func (s *Server) SetPath(path []Point) {
	kept := make([]Point, min(len(path), maxPathPoints))
	for i := range kept {
		kept[i] = path[i*(len(path)-1)/max(len(kept)-1, 1)]
	}
	s.scene.path.Store(&kept)
}

// SetGoal shows the robot's goal, or none.
func (s *Server) SetGoal(pose *Pose) {
	if pose != nil {
		pose = new(*pose)
	}
	s.scene.goal.Store(pose)
}
