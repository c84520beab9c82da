package sim

import (
	"container/heap"
	"errors"
	"math"
	"slices"
)

const (
	// lethalRadius is the least clearance of a plan: the robot, and room to cut a corner.
	lethalRadius = robotRadius + 0.08
	// inflationRadius is how far from an obstacle a plan starts to cost more.
	inflationRadius = 0.6
	inflationWeight = 12 // the extra cost of a metre, for each metre inside inflationRadius
)

var (
	errStartOffMap   = errors.New("the start is outside the map")
	errGoalOffMap    = errors.New("the goal is outside the map")
	errStartOccupied = errors.New("the start is in an obstacle")
	errGoalOccupied  = errors.New("the goal is in or too near an obstacle")
	errNoPath        = errors.New("no free path leads to the goal")
	errNoGoals       = errors.New("no goals were given")
)

// plan returns a path from start through each goal in turn.
func (f floor) plan(start pose, goals ...pose) ([]pose, error) {
	switch {
	case len(goals) == 0:
		return nil, errNoGoals
	case !onMap(start.point):
		return nil, errStartOffMap
	case !f.fits(start.point):
		return nil, errStartOccupied
	}
	path := []pose{start}
	for _, goal := range goals {
		between, err := f.leg(path[len(path)-1].point, goal.point)
		if err != nil {
			return nil, err
		}
		for _, p := range between {
			path = append(path, pose{p, path[len(path)-1].bearing(p)})
		}
		path = append(path, goal)
	}
	return path, nil
}

// leg searches the grid by A*, and returns the points strictly between its ends.
func (f floor) leg(from, to point) ([]point, error) {
	if !onMap(to) {
		return nil, errGoalOffMap
	}
	start, goal := cellAt(from), cellAt(to)
	if f.clearance(goal.center()) < lethalRadius {
		return nil, errGoalOccupied
	}
	cost := slices.Repeat([]float64{math.Inf(1)}, columns*rows)
	previous, done := make([]cell, columns*rows), make([]bool, columns*rows)
	cost[start] = 0
	for open := (frontier{{cell: start}}); len(open) > 0; {
		here := heap.Pop(&open).(candidate).cell
		if here == goal {
			return trace(previous, start, goal), nil
		}
		if done[here] {
			continue
		}
		done[here] = true
		// The outer walls keep every neighbour on the grid.
		for _, offset := range [...]cell{1, -1, columns, -columns, columns + 1, columns - 1, 1 - columns, -1 - columns} {
			next := here + offset
			if done[next] {
				continue
			}
			if total := cost[here] + f.moveCost(here.center(), next.center()); total < cost[next] {
				cost[next], previous[next] = total, here
				heap.Push(&open, candidate{next, total + next.center().distance(goal.center())})
			}
		}
	}
	return nil, errNoPath
}

// moveCost is infinite near an obstacle, except on the way out of there.
func (f floor) moveCost(from, to point) float64 {
	clearance := f.clearance(to)
	if clearance < lethalRadius && clearance <= f.clearance(from) {
		return math.Inf(1)
	}
	return from.distance(to) * (1 + inflationWeight*max(0, inflationRadius-clearance))
}

func trace(previous []cell, start, goal cell) (between []point) {
	for c := goal; c != start; c = previous[c] {
		if c != goal {
			between = append(between, c.center())
		}
	}
	slices.Reverse(between)
	return between
}

type candidate struct {
	cell     cell
	estimate float64
}

// A frontier is a heap of candidates, cheapest first.
type frontier []candidate

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].estimate < f[j].estimate }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(c any)        { *f = append(*f, c.(candidate)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
