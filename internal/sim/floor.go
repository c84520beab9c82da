package sim

import (
	"math"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
)

// The grid that the floor is mapped and planned on.
const (
	resolution    = 0.1 // metres a cell
	columns, rows = 80, 40
	occupied      = 100
)

// A floor is everything that the robot can run into.
type floor []box

// building returns two rooms with one door between them.
func building() floor {
	return floor{
		{0, 0, 8, 0.2}, {0, 3.8, 8, 4}, {0, 0, 0.2, 4}, {7.8, 0, 8, 4}, // the outer walls
		{4, 0, 4.2, 2}, {4, 3.2, 4.2, 4}, // either side of the door
		{2.6, 0, 3, 1.6}, {5.2, 0, 5.8, 1.6}, {1.8, 3.2, 3, 4}, {6.4, 2.4, 6.8, 2.8}, // furniture
	}
}

func onMap(p point) bool { return box{0, 0, columns * resolution, rows * resolution}.contains(p) }

// clearance returns the distance to the nearest obstacle: zero inside one, or off the map.
func (f floor) clearance(p point) float64 {
	if !onMap(p) {
		return 0
	}
	nearest := math.Inf(1)
	for _, obstacle := range f {
		nearest = min(nearest, obstacle.distance(p))
	}
	return nearest
}

// fits reports whether the robot can stand at p.
func (f floor) fits(p point) bool { return f.clearance(p) >= robotRadius }

func (f floor) message(header std_msgs.Header) *nav_msgs.OccupancyGrid {
	grid := nav_msgs.NewOccupancyGrid()
	grid.Header, grid.Info.MapLoadTime = header, header.Stamp
	grid.Info.Resolution, grid.Info.Width, grid.Info.Height = resolution, columns, rows
	grid.Data = make([]int8, columns*rows)
	for i := range grid.Data {
		if f.clearance(cell(i).center()) == 0 {
			grid.Data[i] = occupied
		}
	}
	return &grid
}

// A cell is an index into the grid, row by row from the origin.
type cell int

// cellAt returns the cell of a point that is on the map.
func cellAt(p point) cell { return cell(int(p.y/resolution)*columns + int(p.x/resolution)) }

func (c cell) center() point {
	return point{(float64(c%columns) + 0.5) * resolution, (float64(c/columns) + 0.5) * resolution}
}
