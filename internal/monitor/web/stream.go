package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	pollPeriod = 40 * time.Millisecond
	// keepAlive lets the page tell a quiet tree from a dead link.
	keepAlive      = time.Second
	eventsPerPiece = 2000
)

// A stream is what one viewer has been sent.
type stream struct {
	server  *Server
	out     io.Writer
	control *http.ResponseController
	err     error

	shown    *showing
	cursor   trace.Cursor
	throttle throttle
	sentAt   time.Time
	micros   int64
	grid     *Map
	robot    *Pose
	path     *[]Point
	goal     *Pose
}

// An opening starts a run on the page.
type opening struct {
	Run    trace.Run `json:"run"`
	Replay bool      `json:"replay"`
}

func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) {
	if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		http.Error(w, "Other sites may not read this view.", http.StatusForbidden)
		return
	}
	select {
	case s.viewers <- struct{}{}:
		defer func() { <-s.viewers }()
	default:
		http.Error(w, fmt.Sprintf("This view already has %d viewers.", maxViewers), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Method == http.MethodHead {
		return
	}
	viewer := &stream{server: s, out: w, control: http.NewResponseController(w)}
	poll := time.NewTicker(pollPeriod)
	defer poll.Stop()
	for viewer.catchUp() == nil {
		select {
		case <-poll.C:
		case <-s.closing.Done():
			_ = viewer.catchUp() // the last word either way
			return
		case <-r.Context().Done():
			return
		}
	}
}

func (v *stream) catchUp() error {
	shown := v.server.shown.Load()
	v.sendEvents() // also the end of a run that has just been replaced
	if shown != v.shown {
		v.shown, v.cursor, v.throttle, v.sentAt = shown, trace.Cursor{}, throttle{}, time.Time{}
		send(v, "run", opening{Run: shown.journal.Run(), Replay: shown.replay})
		v.sendEvents()
	}
	scene := &v.server.scene
	sendChanged(v, "map", &scene.grid, &v.grid)
	sendChanged(v, "robot", &scene.robot, &v.robot)
	sendChanged(v, "path", &scene.path, &v.path)
	sendChanged(v, "goal", &scene.goal, &v.goal)
	v.sendElapsed()
	return cmp.Or(v.err, v.control.Flush())
}

func (v *stream) sendEvents() {
	if v.shown == nil {
		return
	}
	events, _ := v.shown.journal.Read(&v.cursor)
	if !v.shown.replay {
		events = v.throttle.pass(events, time.Now())
	}
	for piece := range slices.Chunk(events, eventsPerPiece) {
		send(v, "events", piece)
	}
}

// sendElapsed says how long the run has lasted, in microseconds.
func (v *stream) sendElapsed() {
	var micros int64
	if v.shown != nil {
		micros = v.shown.journal.Micros()
	}
	if micros != v.micros || time.Since(v.sentAt) >= keepAlive {
		v.micros, v.sentAt = micros, time.Now()
		send(v, "elapsed", micros)
	}
}

func sendChanged[T any](v *stream, name string, current *atomic.Pointer[T], sent **T) {
	if value := current.Load(); value != *sent {
		*sent = value
		send(v, name, value)
	}
}

func send[T any](v *stream, name string, value T) {
	data, err := json.Marshal(value)
	if v.err != nil || err != nil { // only a NaN in the scene does not marshal, and cannot be drawn either
		return
	}
	if v.err = v.control.SetWriteDeadline(time.Now().Add(patience)); v.err == nil {
		_, v.err = fmt.Fprintf(v.out, "event: %s\ndata: %s\n\n", name, data)
	}
}
