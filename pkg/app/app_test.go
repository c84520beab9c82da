package app

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// An invocation is one command line, on an in-process graph in virtual time.
type invocation struct {
	t      *testing.T
	config Config
	env    map[string]string
	loop   *loop.Loop
	graph  *inproc.Graph
	stderr io.Writer // nil: kept for the result

}

type executed struct {
	status         int
	stdout, stderr string
}

func newInvocation(t *testing.T) *invocation {
	i := &invocation{t: t, env: map[string]string{}, loop: loop.NewVirtual(time.Unix(1000, 0))}
	i.graph = inproc.NewGraph(i.loop)
	i.config = Config{Driver: i.graph, NodeSets: []rosaction.NodeSet{nav2.Register}}
	return i
}

func (i *invocation) execute(args ...string) executed {
	var stdout, stderr strings.Builder
	if i.stderr == nil {
		i.stderr = &stderr
	}
	a := &app{config: i.config, getenv: func(name string) string { return i.env[name] }}
	a.config.Loop = i.loop
	status := a.execute(i.t.Context(), args, &stdout, i.stderr)
	return executed{status, stdout.String(), stderr.String()}
}

// execute runs a command line with Nav2's nodes and an empty environment.
func execute(t *testing.T, args ...string) executed { return newInvocation(t).execute(args...) }

// treeFile writes a format 4 file around body, which starts on line 2.
func treeFile(t *testing.T, body string) string {
	path := filepath.Join(t.TempDir(), "tree.xml")
	xml := "<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">\n" + body + "\n</BehaviorTree></root>"
	require.NoError(t, os.WriteFile(path, []byte(xml), 0o600))
	return path
}

func TestVersionNamesTheTransport(t *testing.T) {
	got := execute(t, "version")
	assert.Zero(t, got.status)
	assert.Regexp(t, `^bt_navigator \d+\.\d+\.\d+\ncommit: \S+\ntransport: in.*\ngo: go1`, got.stdout)
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                         "no ROS distribution is named",
		"--distro iron":            `unsupported ROS distribution "iron"`,
		"rum":                      "Did you mean this?\n  run",
		"--ros-args --params-file": "--params-file needs a value",
		"--distro jazzy --ros-args -p bt_loop_duration:=0": "bt_loop_duration must be at least 1 ms",
		"run":                     "got 0 files",
		"run a.xml --rate 0":      "--rate must be between",
		"run a.xml --rate NaN":    "--rate must be between",
		"run a.xml --set laps":    "write key=value",
		"run a.xml --set laps:=3": "write key=value",
		"run a.xml --format 5":    "--format must be 3 or 4",
		"run absent\x1b.xml":      `absent\x1b.xml: `,
	} {
		got := execute(t, strings.Fields(line)...)
		assert.Equal(t, 2, got.status, line)
		assert.Contains(t, got.stderr, want, line)
		assert.Empty(t, got.stdout, line)
	}
}
