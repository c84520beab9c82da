package web

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func listen(t *testing.T) *Server {
	s, err := Listen("127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

// A reply's body stays open until the test ends.
type reply struct {
	status int
	header http.Header
	body   *bufio.Reader
}

func request(t *testing.T, s *Server, method, path string, change func(*http.Request)) reply {
	r, err := http.NewRequestWithContext(t.Context(), method, s.URL()+path, nil)
	require.NoError(t, err)
	if change != nil {
		change(r)
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(r) //nolint:bodyclose // by the context
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, bufio.NewReader(response.Body)}
}

// next returns the next message of that name.
func next[T any](t *testing.T, stream reply, name string) (value T) {
	for previous := ""; ; {
		line, err := stream.body.ReadString('\n')
		require.NoError(t, err)
		if previous == "event: "+name+"\n" {
			require.NoError(t, json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &value))
			return value
		}
		previous = line
	}
}

func TestOnlyItsOwnNamesAreAnswered(t *testing.T) {
	s := listen(t)
	for host, want := range map[string]int{
		"127.0.0.1:8080": 200, "LOCALHOST:9": 200, "localhost": 200, "[::1]:80": 200, "[::1]": 200,
		"example.test": 403, "localhost.example.test:8080": 403, "127.0.0.1.example.test": 403, ":8080": 403,
	} {
		for _, path := range []string{"", "events"} {
			assert.Equal(t, want, request(t, s, http.MethodGet, path, func(r *http.Request) { r.Host = host }).status, host)
		}
	}
	fromElsewhere := func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") }
	assert.Equal(t, http.StatusForbidden, request(t, s, http.MethodGet, "events", fromElsewhere).status)
}

func TestItIsReadOnlyAndSelfContained(t *testing.T) {
	s := listen(t)
	for _, path := range []string{"", "events", "assets/main.js"} {
		assert.Equal(t, http.StatusMethodNotAllowed, request(t, s, http.MethodPost, path, nil).status)
		assert.Contains(t, request(t, s, http.MethodGet, path, nil).header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
	}
	assert.Equal(t, http.StatusNotFound, request(t, s, http.MethodGet, "assets/", nil).status)
}

func TestViewersAreLimited(t *testing.T) {
	s := listen(t)
	for range maxViewers {
		require.Equal(t, http.StatusOK, request(t, s, http.MethodGet, "events", nil).status)
	}
	assert.Equal(t, http.StatusServiceUnavailable, request(t, s, http.MethodGet, "events", nil).status)
}

func TestAStalledViewerHoldsNothingUpAndLearnsTheEnd(t *testing.T) {
	s, rig := listen(t), monitortest.New(t)
	rig.Runner.Watch(s.Watch(rig.Loop, rig.Env))
	stalled := request(t, s, http.MethodGet, "events", nil)
	run := rig.NextRun(rig.Load(monitortest.Thousand()))
	run.Goal = strings.Repeat("x", 12<<20) // more than the socket holds
	rig.Runner.Start(run, func(runner.Outcome) {})
	for line := ""; line != "event: run\n"; {
		var err error
		line, err = stalled.body.ReadString('\n')
		require.NoError(t, err)
	}
	rig.Loop.RunFor(2 * time.Second) // more than the journal holds
	rig.Cancel()

	var state trace.State
	for state.End == nil {
		for _, event := range next[[]trace.Event](t, stalled, "events") {
			state.Apply(event)
		}
	}
	assert.Equal(t, &trace.End{Verdict: "canceled", Running: []int{1000}}, state.End)
}

func TestViewersLearnTheEndWhenTheProcessExitsWithIt(t *testing.T) {
	s, rig := listen(t), monitortest.New(t)
	rig.Runner.Watch(s.Watch(rig.Loop, rig.Env))
	rig.Start(rig.Load(`<Sleep msec="60000"/>`))
	viewer := request(t, s, http.MethodGet, "events", nil)
	next[[]trace.Event](t, viewer, "events")
	rig.Cancel()
	s.close() // Close, without its deadline
	assert.Equal(t, "canceled", next[[]trace.Event](t, viewer, "events")[0].End.Verdict)
	_, err := io.ReadAll(viewer.body)
	assert.NoError(t, err)
}

func TestALoadedTreeIsShownBeforeItsFirstGoal(t *testing.T) {
	s, rig := listen(t), monitortest.New(t)
	watcher := s.Watch(rig.Loop, rig.Env)
	watcher.TreeLoaded("navigate_to_pose", rig.Load(`<AlwaysSuccess/>`))
	watcher.TreeLoaded("navigate_through_poses", rig.Load(`<AlwaysFailure/>`))
	run := next[opening](t, request(t, s, http.MethodGet, "events", nil), "run").Run
	assert.Equal(t, "AlwaysSuccess", run.Tree.Nodes[0].Type)
	assert.Zero(t, run.Started)
}

func TestALongPathIsThinnedAndANaNIsSkipped(t *testing.T) {
	s := listen(t)
	path := make([]Point, 100_000)
	path[0].X, path[99_999].X = 1, 2
	s.SetRobot(Pose{X: math.NaN()})
	s.SetPath(path)
	sent := next[[]Point](t, request(t, s, http.MethodGet, "events", nil), "path")
	require.Len(t, sent, maxPathPoints)
	assert.Equal(t, []Point{{X: 1}, {X: 2}}, []Point{sent[0], sent[maxPathPoints-1]})
}

func TestABusyPortIsAnError(t *testing.T) {
	_, err := Listen(listen(t).address.String())
	assert.ErrorContains(t, err, "cannot serve the web view")
}
