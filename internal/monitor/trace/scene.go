package trace

import (
	"cmp"
	"iter"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
)

// A Scene is the robot on its map, in the global frame. In an Event, what is nil has not changed.
type Scene struct {
	Map    *Map  `json:"map,omitempty"`
	Robot  *Pose `json:"robot,omitempty"`
	Path   Path  `json:"path,omitzero"` // empty for none
	Target *Pose `json:"target,omitempty"`
}

// A Map is an occupancy grid, as a picture.
type Map struct {
	Origin Pose    `json:"origin"` // of the first cell's outer corner
	Width  float64 `json:"width"`  // in metres
	Height float64 `json:"height"`
	// PNG has the rows from the origin on. Occupied cells are opaque, free ones clear, and unknown ones faint.
	PNG []byte `json:"png"`
}

// A Pose is x and y in metres, and the yaw in radians.
type Pose [3]float64

func (s *Scene) update(changed Scene) {
	s.Map, s.Robot, s.Target = cmp.Or(changed.Map, s.Map), cmp.Or(changed.Robot, s.Robot), cmp.Or(changed.Target, s.Target)
	if changed.Path != nil {
		s.Path = changed.Path
	}
}

func (s Scene) empty() bool {
	return s.Map == nil && s.Robot == nil && s.Path == nil && s.Target == nil
}

// A World is what the ROS graph says of the robot. Its methods are called on the loop.
type World interface {
	// Look returns all but the Target. The Map and the Path stay the same objects until there are new ones.
	Look() Scene
	// Locate returns a pose in the global frame, or nil.
	Locate(geometry_msgs.PoseStamped) *Pose
}

const (
	posePeriod = 250 * time.Millisecond
	// Less than these is the jitter of a robot that stands.
	minShift = 0.02 // m
	minTurn  = 0.03 // rad
)

// A tracker finds what has changed in the World during one run.
type tracker struct {
	world  World // may be nil
	told   Scene
	news   Scene // yet to be told
	plan   Path  // the World's, when it was last looked at
	posed  time.Time
	sentBy string // the ID of the goal that named the Target
}

func newTracker(world World) tracker {
	if world == nil {
		return tracker{}
	}
	return tracker{world: world, plan: world.Look().Path} // which was planned for an earlier goal
}

// look notes what has changed. Unless exact is set, a new pose waits for posePeriod.
func (t *tracker) look(now time.Time, exact bool) {
	if t.world == nil {
		return
	}
	seen := t.world.Look()
	if seen.Map != t.told.Map {
		t.news.Map = seen.Map
	}
	if (exact || now.Sub(t.posed) >= posePeriod) && moved(t.told.Robot, seen.Robot) {
		t.news.Robot, t.posed = seen.Robot, now
	}
	if len(seen.Path) > 0 && (len(t.plan) == 0 || &seen.Path[0] != &t.plan[0]) && !seen.Path.follows(t.told.Path) {
		t.news.Path = seen.Path
	}
	t.plan = seen.Path
}

func moved(from, to *Pose) bool {
	if from == nil || to == nil {
		return to != nil
	}
	return math.Hypot(to[0]-from[0], to[1]-from[1]) >= minShift || math.Abs(math.Remainder(to[2]-from[2], 2*math.Pi)) >= minTurn
}

// goalSent takes the Target from a goal that names a place, under one of the names that Nav2's actions have for it.
func (t *tracker) goalSent(id string, request iter.Seq2[string, any]) {
	if t.world == nil {
		return
	}
	for name, value := range request {
		var poses []geometry_msgs.PoseStamped
		switch v := value.(type) {
		case geometry_msgs.PoseStamped:
			poses = append(poses, v)
		case []geometry_msgs.PoseStamped:
			poses = v
		case nav_msgs.Goals:
			poses = v.Goals
		}
		if len(poses) > 0 && (name == "goal" || name == "goals" || name == "pose" || name == "poses") {
			if target := t.world.Locate(poses[len(poses)-1]); moved(t.told.Target, target) {
				t.news.Target = target
			}
			t.sentBy = id
		}
	}
}

// driveEnded drops the path of a mission's leg that is over.
func (t *tracker) driveEnded(id string) {
	if id == t.sentBy && len(t.told.Path) > 0 {
		t.news.Path = Path{}
	}
}

func (t *tracker) take() Scene {
	news := t.news
	t.told.update(news)
	t.news = Scene{}
	return news
}
