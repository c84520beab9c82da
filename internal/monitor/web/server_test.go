package web

import (
	"bufio"
	"encoding/json"
	"io"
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
	s, err := Listen("127.0.0.1:0", new(History))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func watched(t *testing.T) (*Server, *monitortest.Rig) {
	s, rig := listen(t), monitortest.New(t)
	rig.Runner.Watch(trace.NewTap(trace.TapConfig{Loop: rig.Loop, Env: rig.Env, Publish: s.Add}))
	return s, rig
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
	s, rig := watched(t)
	stalled := request(t, s, http.MethodGet, "events", nil)
	run := rig.NextRun(rig.Load(monitortest.Busy(1000)))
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
		for _, event := range next[progress](t, stalled, "progress").Events {
			state.Apply(event)
		}
	}
	assert.Equal(t, &trace.End{Verdict: "canceled", Running: []int{1007}}, state.End)
}

func TestViewersLearnTheEndWhenTheProcessExitsWithIt(t *testing.T) {
	s, rig := watched(t)
	rig.Start(rig.Load(`<Sleep msec="60000"/>`))
	viewer := request(t, s, http.MethodGet, "events", nil)
	next[menu](t, viewer, "menu")
	rig.Cancel()
	s.close() // Close, without its deadline
	rest, err := io.ReadAll(viewer.body)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)"verdict":"canceled".*event: ended`, string(rest))
}

func TestALoadedTreeIsShownBeforeItsFirstGoal(t *testing.T) {
	s, rig := watched(t)
	s.ShowUntilARun(trace.Run{Tree: trace.Outline(rig.Load(`<AlwaysSuccess/>`))})
	s.ShowUntilARun(trace.Run{Tree: trace.Outline(rig.Load(`<AlwaysFailure/>`))})
	viewer := request(t, s, http.MethodGet, "events", nil)
	run := next[opening](t, viewer, "run").Run
	assert.Equal(t, "AlwaysSuccess", run.Tree.Nodes[0].Type)
	assert.Zero(t, run.Started)
	assert.Empty(t, next[menu](t, viewer, "menu").IDs)
}

func TestWhatIsRunningStaysShownAndListed(t *testing.T) {
	var h History
	add := func(mission, ended bool) *trace.Journal {
		journal := trace.NewJournal(trace.Run{Mission: mission}, 0)
		if ended {
			journal.Close()
		}
		h.Add(journal)
		return journal
	}
	shown := func() *trace.Journal { return h.listing.Load().shown.journal }
	goal := add(false, false)
	add(false, true)
	assert.Same(t, goal, shown(), "a refusal hides no goal")
	mission := add(true, false)
	for range 2 * maxRuns {
		add(false, false).Close()
	}
	assert.Same(t, mission, shown())
	require.Len(t, h.listing.Load().runs, maxRuns)
	assert.Same(t, goal, h.listing.Load().runs[0].journal)
	mission.Close()
	assert.Same(t, add(false, true), shown())
}

func TestABusyPortIsAnError(t *testing.T) {
	_, err := Listen(listen(t).address.String(), new(History))
	assert.ErrorContains(t, err, "cannot serve the web view")
}
