package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/scene"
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

	listing   *listing
	replay    *replay
	opened    map[string]bool // the runs of listing that have been sent
	following []*follower     // those of them that may have more events
	tree      []trace.Node    // of the last opening
	aliveAt   time.Time

	scene   *scene.Scene
	unwatch func()
	grid    *trace.Map
	robot   *trace.Pose
}

type follower struct {
	*entry
	cursor   trace.Cursor
	throttle throttle
	micros   int64
}

// An opening starts a run on the page.
type opening struct {
	ID       string    `json:"id"`
	Run      trace.Run `json:"run"`
	SameTree bool      `json:"sameTree,omitempty"` // as in the last opening, and so left out
	Replay   bool      `json:"replay,omitempty"`
}

// A progress continues a run.
type progress struct {
	ID     string        `json:"id"`
	Events []trace.Event `json:"events,omitempty"`
	Micros int64         `json:"us"` // how long it has lasted at least
	Last   bool          `json:"last,omitempty"`
}

// A menu lists the runs that the process has, oldest first, and the one that a viewer who follows should see.
type menu struct {
	IDs   []string `json:"ids"`
	Shown string   `json:"shown"`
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
	viewer := &stream{server: s, out: w, control: http.NewResponseController(w), unwatch: func() {}}
	defer func() { viewer.unwatch() }()
	poll := time.NewTicker(pollPeriod)
	defer poll.Stop()
	for viewer.catchUp() == nil {
		select {
		case <-poll.C:
		case <-s.closing.Done():
			_ = viewer.catchUp() // the last word either way
			send(viewer, "ended", true)
			return
		case <-r.Context().Done():
			return
		}
	}
}

func (v *stream) catchUp() error {
	v.following = slices.DeleteFunc(v.following, v.sendProgress)
	v.sendHistory()
	v.sendReplay()
	v.sendScene()
	if time.Since(v.aliveAt) >= keepAlive {
		v.aliveAt = time.Now()
		send(v, "alive", true)
	}
	return cmp.Or(v.err, v.control.Flush())
}

// sendHistory sends the run that is shown first, so that a slow link draws it soon.
func (v *stream) sendHistory() {
	now := v.server.listing.Load()
	if now == v.listing {
		return
	}
	before, list := v.opened, menu{Shown: now.shown.id}
	v.listing, v.opened = now, map[string]bool{}
	follow := func(e *entry) {
		if !before[e.id] && !v.opened[e.id] {
			v.open(opening{ID: e.id, Run: e.journal.Run()})
			if f := (&follower{entry: e}); !v.sendProgress(f) {
				v.following = append(v.following, f)
			}
		}
		v.opened[e.id] = true
	}
	for _, e := range now.runs {
		list.IDs = append(list.IDs, e.id)
	}
	follow(now.shown)
	send(v, "menu", list)
	for _, e := range slices.Backward(now.runs) {
		follow(e)
	}
}

func (v *stream) open(o opening) {
	if nodes := o.Run.Tree.Nodes; sameTree(nodes, v.tree) {
		o.SameTree, o.Run.Tree = true, trace.Tree{}
	} else if len(nodes) > 0 {
		v.tree = nodes
	}
	send(v, "run", o)
}

// sendProgress reports whether the run has no more to come.
func (v *stream) sendProgress(f *follower) (last bool) {
	micros := f.journal.Micros()
	events, last := f.journal.Read(&f.cursor)
	for piece := range slices.Chunk(f.throttle.pass(events, micros, last), eventsPerPiece) {
		send(v, "progress", progress{ID: f.id, Events: piece})
	}
	if micros != f.micros || last {
		f.micros = micros
		send(v, "progress", progress{ID: f.id, Micros: micros, Last: last})
	}
	return last
}

func (v *stream) sendReplay() {
	replay := v.server.replay.Load()
	if replay == v.replay {
		return
	}
	v.replay = replay
	piece := progress{ID: replay.id}
	v.open(opening{ID: piece.ID, Run: replay.run, Replay: true})
	send(v, "menu", menu{IDs: []string{piece.ID}, Shown: piece.ID})
	for event := range replay.events {
		if piece.Events = append(piece.Events, event); len(piece.Events) == eventsPerPiece {
			send(v, "progress", piece)
			piece.Events = piece.Events[:0]
		}
		if v.err != nil {
			return
		}
	}
	piece.Last = true
	send(v, "progress", piece)
}

func (v *stream) sendScene() {
	if now := v.server.scene.Load(); now != v.scene {
		v.unwatch()
		v.scene, v.unwatch = now, now.Watch()
	}
	if v.scene == nil {
		return
	}
	grid, robot := v.scene.Live()
	if grid != v.grid {
		v.grid = grid
		send(v, "map", grid)
	}
	if robot != nil && (v.robot == nil || *robot != *v.robot) {
		v.robot = robot
		send(v, "robot", robot)
	}
}

func send[T any](v *stream, name string, value T) {
	data, err := json.Marshal(value)
	if v.err = cmp.Or(v.err, err); v.err != nil {
		return
	}
	if v.err = v.control.SetWriteDeadline(time.Now().Add(patience)); v.err == nil {
		_, v.err = fmt.Fprintf(v.out, "event: %s\ndata: %s\n\n", name, data)
	}
}
