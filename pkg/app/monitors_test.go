package app

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// hostWith returns a navigator's Host with these parameters, and its log.
func hostWith(t *testing.T, d distro.Distro, parameters ...string) (navigator.Host, *strings.Builder) {
	line := []string{"--ros-args"}
	for _, parameter := range parameters {
		line = append(line, "-p", parameter)
	}
	args, _, err := ros.ParseArgs(line)
	require.NoError(t, err)
	i, log := newInvocation(t), &strings.Builder{}
	node, err := ros.NewNode(ros.Config{Name: "bt_navigator", Distro: d, Args: args, Driver: i.graph, Loop: i.loop})
	require.NoError(t, err)
	return navigator.Host{Loop: i.loop, Log: zap.New(ros.NewConsoleLog(log)), Env: rosaction.NewHost(rosaction.HostConfig{}).Env, Node: node}, log
}

func TestNothingWatchesUnlessAsked(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	host, _ := hostWith(t, distro.Jazzy, "navigate_to_pose.groot_server_port:=1667", "web_address:=0.0.0.0")
	var flags monitorFlags
	watchers, err := navigator.OpenWatchers(host, append(flags.forNavigator(), flags.forRun()...))
	require.NoError(t, err)
	assert.Empty(t, watchers)
}

func TestParametersOpenMonitorsOnLoopback(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	webPort := monitortest.FreePorts(t, 3)
	grootPort, dir := webPort+1, filepath.Join(t.TempDir(), "flights")
	host, log := hostWith(t, distro.Jazzy, fmt.Sprint("web_port:=", webPort), "record_directory:="+dir,
		"navigate_through_poses.enable_groot_monitoring:=true", fmt.Sprint("navigate_through_poses.groot_server_port:=", grootPort))
	for range 2 { // as when the navigator is cleaned up and configured again
		watchers, err := navigator.OpenWatchers(host, new(monitorFlags).forNavigator())
		require.NoError(t, err)
		assert.Len(t, watchers, 2)
		require.NoError(t, watchers.Close())
	}
	assert.Contains(t, log.String(), fmt.Sprintf("The web view is at http://127.0.0.1:%d/", webPort))
	assert.Contains(t, log.String(), fmt.Sprintf("Groot2 can monitor navigate_through_poses at 127.0.0.1:%d", grootPort))
	assert.DirExists(t, dir)
}

func TestGrootsDefaultPortsAreNav2s(t *testing.T) {
	for d, want := range map[distro.Distro]int64{distro.Jazzy: 1667, distro.Kilted: 1667, distro.Lyrical: 1669} {
		host, _ := hostWith(t, d)
		_, err := navigator.OpenWatchers(host, new(monitorFlags).forNavigator())
		require.NoError(t, err)
		for action, want := range map[string]int64{"navigate_to_pose": want, "navigate_through_poses": 1669} {
			port, err := ros.Declare(host.Node.Parameters(), action+".groot_server_port", int64(0), "")
			require.NoError(t, err)
			assert.Equal(t, want, port, "%s on %s", action, d)
		}
	}
}

func TestBadMonitorParameters(t *testing.T) {
	for parameter, want := range map[string]string{
		"web_port:=70000":     "web_port must be between 0 and 65535",
		"web_port:=on":        "parameter web_port",
		"record_limit_mib:=0": "record_limit_mib must be between 1 and",
		"navigate_to_pose.groot_server_port:=65535": "groot_server_port must be between 1 and 65534",
	} {
		host, _ := hostWith(t, distro.Jazzy, parameter)
		_, err := navigator.OpenWatchers(host, new(monitorFlags).forNavigator())
		assert.ErrorContains(t, err, want)
	}
}

func TestARecordLimitOfZeroIsNotTakenForTheDefault(t *testing.T) {
	got := execute(t, "run", treeFile(t, `<AlwaysSuccess/>`), "--record", t.TempDir(), "--record-limit", "0")
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stderr, "a number of MiB from 1")
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	home, tree := t.TempDir(), treeFile(t, `<AlwaysSuccess/>`)
	t.Setenv("HOME", home)
	t.Chdir(t.TempDir())
	require.Zero(t, execute(t, "run", tree, "--record=~/flights").status)
	assert.DirExists(t, filepath.Join(home, "flights"))
	assert.NoDirExists(t, "~")
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"8080": "127.0.0.1:8080", ":8080": "127.0.0.1:8080", "0.0.0.0:80": "0.0.0.0:80", "[::1]:0": "[::1]:0",
		"": "", "localhost": "", "65536": "", "-1": "", "http://localhost:80": "",
	} {
		var a address
		assert.Equal(t, want == "", a.Set(text) != nil, text)
		assert.Equal(t, want, a.String())
	}
}

func TestRunRefusesABusyPortBeforeItTicks(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	for flag, want := range map[string]string{"--web": "cannot serve the web view", "--groot": "cannot serve Groot2"} {
		got := execute(t, "run", treeFile(t, `<AlwaysSuccess/>`), flag, busy.Addr().String())
		assert.Equal(t, 2, got.status)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}

// A writerFunc is called with what is written.
type writerFunc func(text string)

func (w writerFunc) Write(p []byte) (int, error) {
	w(string(p))
	return len(p), nil
}

func TestRecordAndReplay(t *testing.T) {
	dir := t.TempDir()
	require.Equal(t, 1, execute(t, "run", treeFile(t, `<Sequence><Sleep msec="1500"/><AlwaysFailure/></Sequence>`), "--record", dir).status)
	files, err := filepath.Glob(filepath.Join(dir, "*-run.jsonl"))
	require.NoError(t, err)
	require.Len(t, files, 1)

	got := execute(t, "replay", files[0], "--explain")
	assert.Zero(t, got.status)
	assert.Regexp(t, `^The run of .*tree.xml, started .*, failed after 1.5 s.\nDecided by AlwaysFailure \(.*tree.xml:2\): it returned FAILURE\n$`, got.stdout)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	visit := writerFunc(func(text string) {
		defer interrupt()
		response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(text))
		require.NoError(t, err)
		defer response.Body.Close()
		assert.Equal(t, http.StatusOK, response.StatusCode)
	})
	assert.Zero(t, new(app).execute(ctx, []string{"replay", files[0]}, visit, visit))
}
