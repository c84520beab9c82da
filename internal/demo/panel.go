package demo

import (
	"fmt"
	"math"

	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// coarsestScale is the most cells to a column at which the door can still be seen.
const coarsestScale = 2

// panel draws the map as large as it fits, if it does, above the robot's figures.
func (s *sight) panel(columns, rows int) []terminal.Line {
	figures := []terminal.Line{terminal.Styled(terminal.Plain, fmt.Sprintf("at %s, battery %.0f%%", s.position(), 100*s.charge))}
	if s.underWay() {
		figures = append(figures, terminal.Styled(terminal.Bold, s.progress()))
	}
	if s.web != nil {
		figures = append(figures, terminal.Line{{Text: "web view: "}, {Style: terminal.Cyan, Text: s.web.URL()}})
	}
	for scale := 1; scale <= coarsestScale; scale++ {
		if int(s.grid.Info.Width) <= columns*scale && int(s.grid.Info.Height) <= 2*(rows-len(figures)-1)*scale {
			return append(append(s.drawMap(scale), legend()), figures...)
		}
	}
	return figures
}

func legend() terminal.Line {
	return terminal.Line{
		{Style: terminal.Yellow, Text: "→"}, {Style: terminal.Dim, Text: " robot  "},
		{Style: terminal.Cyan, Text: "•"}, {Style: terminal.Dim, Text: " path  "},
		{Style: terminal.Green, Text: "◎"}, {Style: terminal.Dim, Text: " goal  "},
		{Style: terminal.Red, Text: "█"}, {Style: terminal.Dim, Text: " cart"},
	}
}

// drawMap gives each character two squares of scale cells a side, one above the other.
func (s *sight) drawMap(scale int) []terminal.Line {
	lines := make([]terminal.Line, int(s.grid.Info.Height)/(2*scale))
	for row := range lines {
		y := 2 * (len(lines) - 1 - row)
		for x := range int(s.grid.Info.Width) / scale {
			square := terminal.Span{Style: terminal.Dim, Text: block(s.grid, x, y, scale)}
			if square.Text != block(s.building, x, y, scale) {
				square.Style = terminal.Red
			}
			lines[row] = append(lines[row], square)
		}
	}
	metres := float64(s.grid.Info.Resolution) * float64(scale)
	put := func(p geometry_msgs.Point, style terminal.Style, symbol string) {
		column, row := int(p.X/metres), len(lines)-1-int(p.Y/(2*metres))
		if row >= 0 && row < len(lines) && column >= 0 && column < len(lines[row]) && lines[row][column].Style != terminal.Red {
			lines[row][column] = terminal.Span{Style: style, Text: symbol}
		}
	}
	for _, p := range s.pathAhead() {
		put(p, terminal.Cyan, "•")
	}
	if s.goal != nil {
		put(s.goal.Position, terminal.Green, "◎")
	}
	put(s.robot.Position, terminal.Yellow, arrow(tf.Yaw(s.robot.Orientation)))
	return lines
}

// pathAhead leaves out what the robot has driven since the path was planned.
func (s *sight) pathAhead() []geometry_msgs.Point {
	nearest, least := 0, math.Inf(1)
	for i, p := range s.path {
		if distance := math.Hypot(p.X-s.robot.Position.X, p.Y-s.robot.Position.Y); distance < least {
			nearest, least = i, distance
		}
	}
	return s.path[nearest:]
}

// block returns the character for square (x, y) and the one above it.
func block(grid *nav_msgs.OccupancyGrid, x, y, scale int) string {
	occupied := func(y int) bool { return grid.Data[y*scale*int(grid.Info.Width)+x*scale] > 0 }
	switch lower, upper := occupied(y), occupied(y+1); {
	case lower && upper:
		return "█"
	case lower:
		return "▄"
	case upper:
		return "▀"
	default:
		return " "
	}
}

func arrow(yaw float64) string {
	arrows := []rune("→↗↑↖←↙↓↘")
	return string(arrows[(int(math.Round(yaw/(math.Pi/4)))+len(arrows))%len(arrows)])
}
