package nav2

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

const (
	// trailSpacing and maxTrail bound a trail's memory. It keeps at least the last 1.3 km.
	trailSpacing = 0.02 // metres
	maxTrail     = 1 << 17
	// No ground robot drives faster than maxDriveSpeed, in m/s. A faster step is the localiser's correction.
	maxDriveSpeed = 10
)

// A trail is where the robot has been, oldest first.
type trail struct {
	points []trailPoint
	stamp  time.Time // of the latest pose, even if that added no point
}

type trailPoint struct {
	x, y   float64
	driven bool // from the point before, so the robot has also been between them
}

func (p trailPoint) position() geometry_msgs.Point { return geometry_msgs.Point{X: p.x, Y: p.y} }

// add extends the trail to a pose, unless that is within spacing of its end.
func (t *trail) add(pose *geometry_msgs.PoseStamped, spacing float64) {
	next, stamp := trailPoint{x: pose.Pose.Position.X, y: pose.Pose.Position.Y}, pose.Header.Stamp.Std()
	elapsed := stamp.Sub(t.stamp).Seconds()
	t.stamp = stamp
	if n := len(t.points); n > 0 {
		step := pathgeom.Distance(t.points[n-1].position(), next.position())
		if step < spacing {
			return
		}
		next.driven = step <= trailSpacing+maxDriveSpeed*elapsed
	}
	if len(t.points) == maxTrail {
		t.points = slices.Delete(t.points, 0, maxTrail/2)
	}
	t.points = append(t.points, next)
}

// reaches returns the first index, from start on, by which the robot had come within radius of a place.
func (t *trail) reaches(place geometry_msgs.Point, radius float64, start int) (index int, found bool) {
	for i := start; i < len(t.points); i++ {
		from := t.points[i]
		if from.driven && i > 0 {
			from = t.points[i-1]
		}
		if pathgeom.DistanceToSegment(place, from.position(), t.points[i].position()) <= radius {
			return i, true
		}
	}
	return start, false
}

// keepLast forgets all but the newest n points.
func (t *trail) keepLast(n int) { t.points = slices.Delete(t.points, 0, max(len(t.points)-n, 0)) }
