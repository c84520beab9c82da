package hosted_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// TestMain lets the test's program play both processes.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "bt_plugin_host4":
		playHost(os.NewFile(3, "calls"))
		syscall.Exit(0) // at once, even under the race detector
	case "bt_navigator":
		l := loop.New()
		app.Main(app.Config{Driver: inproc.NewGraph(l), Loop: l, NodeSets: []rosaction.NodeSet{nav2.Register}})
	}
	os.Exit(m.Run())
}

// playHost has one node, Scan, which does what its name says.
func playHost(calls *os.File) {
	say := func(m wire.Message) { _, _ = calls.Write(wire.Append(nil, m)) }
	if os.Getenv("OLD_HOST") != "" {
		say(&wire.Hello{})
	}
	if say(&wire.Hello{Version: wire.Version}); os.Args[1] == "describe" {
		playLibraries(say)
		return
	}
	var name string
	var stream []byte
	for chunk := make([]byte, 1024); ; {
		m, rest, _ := wire.Next(stream)
		stream = rest
		step := &wire.Step{}
		switch m := m.(type) {
		case nil:
			n, err := calls.Read(chunk)
			if stream = append(stream, chunk[:n]...); err != nil {
				return
			}
			continue
		case *wire.Construct:
			name = m.Name
		case *wire.Call:
			step.Status = playScan(name, calls)
			step.Writes = []wire.Write{{Key: "found", Value: hosted.Encode(strings.Repeat("x", 1<<20), 0)}} // more than a socket holds
		}
		say(step)
	}
}

func playLibraries(say func(wire.Message)) {
	for _, path := range os.Args[2:] {
		switch filepath.Base(path) {
		case "libcrashing.so":
			fmt.Fprintln(os.Stderr, "undefined symbol: f")
			syscall.Exit(127)
		case "libbroken.so":
			say(&wire.Library{Error: "libcamera.so: cannot open shared object file"})
		default:
			say(&wire.Library{Nodes: []wire.Manifest{{ID: "Scan", Kind: bt.KindAction, Ports: []wire.Port{in("range", "double"), out("found", "std::string")}}}})
		}
	}
}

func playScan(name string, calls *os.File) bt.Status {
	switch name {
	case "killed":
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "garbled":
		_, _ = calls.WriteString("printed by a plugin")
	case "blocked":
		time.Sleep(time.Hour)
	}
	return bt.Success
}

// An install is a ROS prefix with the two programs, and libraries that have no code.
type install struct {
	t      *testing.T
	prefix string
	env    []string
}

func newInstall(t *testing.T) *install {
	i := &install{t: t, prefix: t.TempDir()}
	require.NoError(t, os.MkdirAll(filepath.Join(i.prefix, "lib", "bt_navigator"), 0o700))
	self, err := os.Executable()
	require.NoError(t, err)
	for _, name := range []string{"bt_navigator", "bt_plugin_host4"} {
		require.NoError(t, os.Symlink(self, i.program(name)))
	}
	i.compile("scan", "BT_RegisterNodesFromPlugin")
	return i
}

func (i *install) program(name string) string {
	return filepath.Join(i.prefix, "lib", "bt_navigator", name)
}

func (i *install) compile(name, symbol string, flags ...string) {
	if _, err := exec.LookPath("cc"); err != nil {
		i.t.Skip("there is no C compiler")
	}
	cmd := exec.Command("cc", append([]string{"-shared", "-nostdlib", "-o", "lib" + name + ".so", "-xc", "-"}, flags...)...)
	cmd.Dir, cmd.Stdin = filepath.Join(i.prefix, "lib"), strings.NewReader("void "+symbol+"(void) {}")
	output, err := cmd.CombinedOutput()
	require.NoError(i.t, err, string(output))
}

func (i *install) write(name, text string) string {
	path := filepath.Join(i.prefix, name)
	require.NoError(i.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (i *install) tree(body string) string {
	return i.write("tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+"</BehaviorTree></root>")
}

func (i *install) execute(args ...string) string {
	cmd := exec.Command(i.program("bt_navigator"), args...)
	cmd.Env = append(i.env, "AMENT_PREFIX_PATH="+i.prefix, "ROS_DISTRO=jazzy", "ROS_HOME="+i.prefix, "GORACE=atexit_sleep_ms=0") //nolint:gocritic // a copy
	output, _ := cmd.CombinedOutput()                                                                                            // the text says how it ended
	return strings.ReplaceAll(string(output), i.prefix+"/", "")
}

func TestOneMessageNamesEveryLibraryThatDoesNotLoad(t *testing.T) {
	i := newInstall(t)
	i.compile("plain", "f")
	i.compile("behaviortree_cpp_v3", "f")
	i.compile("old", "BT_RegisterNodesFromPlugin", "-L.", "-Wl,--no-as-needed", "-lbehaviortree_cpp_v3")
	i.compile("crashing", "BT_RegisterNodesFromPlugin")
	i.compile("broken", "BT_RegisterRosNodeFromPlugin")
	assert.Equal(t, `bt_navigator: these plugins cannot be loaded:
absent: there is no libabsent.so in LD_LIBRARY_PATH or AMENT_PREFIX_PATH: source the workspace that has it
lib/libplain.so: it is not a plugin: it has no BT_REGISTER_NODES, or was compiled without BT_PLUGIN_EXPORT
lib/libold.so: it is built for BehaviorTree.CPP 3, and the host runs version 4
lib/libcrashing.so: while it was loaded, the host exited with status 127: undefined symbol: f
lib/libbroken.so: libcamera.so: cannot open shared object file
`, i.execute("validate", i.tree("<Scan/>"), "--ros-args", "-p", "plugin_lib_names:=[absent, plain, old, scan, crashing, broken]"))

	i.env = []string{"OLD_HOST=1"}
	assert.Contains(t, i.execute("nodes", "--plugin", "scan"), "it speaks version 0, and this program version 1")
	require.NoError(t, os.Remove(i.program("bt_plugin_host4")))
	assert.Contains(t, i.execute("nodes", "--plugin", "scan"), "lib/libscan.so: this build has no host for C++ plugins")
}

func TestToolsKnowTheNodesOfALibrary(t *testing.T) {
	i := newInstall(t)
	assert.Regexp(t, `range.*double`, i.execute("nodes", "Scan", "--plugin", "scan"))
	tree := i.tree(`<Scan range="far"/>`)
	assert.Contains(t, i.execute("validate", tree, "--plugin", "libscan.so"), `bad value for the port range of Scan: "far" is not a number`)
	assert.Contains(t, i.execute("validate", tree), `unknown node "Scan": name its C++ or Go library in plugin_lib_names`)
	i.tree(`<Sequence><Scan found="{what}"/><ScriptCondition code="what == 'door'"/></Sequence>`)
	assert.Contains(t, i.execute("show", tree, "--plugin", "scan"), "├── Scan")
	scenario := i.write("tree.test.yaml", "tree: tree.xml\nscenarios:\n  finds:\n    mocks: {Scan: {outputs: {found: door}}}\n    expect: {result: success}\n")
	assert.Contains(t, i.execute("test", scenario, "--plugin", "scan"), "1 passed")
}

func TestProcessThatEndsOrMisbehaves(t *testing.T) {
	i := newInstall(t)
	for name, want := range map[string]string{
		"working": "SUCCESS\n",
		"killed":  "ABORTED: the C++ node Scan (tree.xml:1:48), in its tick, died (signal: killed)",
		"garbled": "in its tick, broke the protocol: a message claims to have",
		"blocked": "in its tick, blocked for longer than plugin_timeout (100ms), and was killed",
	} {
		timeout := map[bool]string{true: "0.1", false: "60.0"}[name == "blocked"]
		assert.Contains(t, i.execute("run", i.tree(`<Scan name="`+name+`"/>`), "--plugin", "scan", "--ros-args", "-p", "plugin_timeout:="+timeout), want)
	}
}
