//go:build cgo

package soak

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// navigatorVariable makes the test binary play the navigator instead of running tests.
const navigatorVariable = "SOAK_NAVIGATOR"

func TestMain(m *testing.M) {
	if os.Getenv(navigatorVariable) == "" {
		m.Run()
		return
	}
	driver := &countingDriver{Driver: fastdds.Driver{}}
	go func() {
		for questions := bufio.NewScanner(os.Stdin); questions.Scan(); {
			fmt.Println(runtime.NumGoroutine(), driver.endpoints.Load(), driver.calls.Load())
		}
	}()
	app.Main(app.Config{Driver: driver, NodeSets: []rosaction.NodeSet{nav2.Register}})
}

// A sample is what the navigator holds at one time.
type sample struct {
	// residentKiB leaves out mapped files, whose pages the kernel drops at will, which could hide a leak.
	residentKiB, threads, files  int
	goroutines, endpoints, calls int // zero for another binary
}

// A navigator is the process under test.
type navigator struct {
	t         *testing.T
	cmd       *exec.Cmd
	questions io.Writer // nil for another binary
	answers   *bufio.Reader
}

// startNavigator runs binary, or this test binary if that is empty, until the test ends.
func startNavigator(t *testing.T, binary string, args ...string) *navigator {
	n := &navigator{t: t, cmd: exec.Command(cmp.Or(binary, "/proc/self/exe"), args...)}
	log, err := os.Create(filepath.Join(t.TempDir(), "navigator.log"))
	require.NoError(t, err)
	n.cmd.Env, n.cmd.Stderr = append(os.Environ(), navigatorVariable+"=1"), log
	n.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if binary == "" {
		n.questions, err = n.cmd.StdinPipe()
		require.NoError(t, err)
		answers, err := n.cmd.StdoutPipe()
		require.NoError(t, err)
		n.answers = bufio.NewReader(answers)
	}
	require.NoError(t, n.cmd.Start())
	t.Cleanup(func() {
		defer log.Close()
		require.NoError(t, n.cmd.Process.Signal(syscall.SIGTERM))
		if err := n.cmd.Wait(); err != nil || t.Failed() {
			said, _ := os.ReadFile(log.Name())
			t.Errorf("the navigator ended with %v, and last said:\n%s", err, said[max(0, len(said)-4000):])
		}
	})
	return n
}

func (n *navigator) sample() (s sample) {
	dir := fmt.Sprintf("/proc/%d/", n.cmd.Process.Pid)
	status, err := os.ReadFile(dir + "status")
	require.NoError(n.t, err)
	field := func(name string) int {
		value, err := strconv.Atoi(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]))
		require.NoError(n.t, err)
		return value
	}
	files, err := os.ReadDir(dir + "fd")
	require.NoError(n.t, err)
	s.residentKiB, s.threads, s.files = field("RssAnon")+field("RssShmem"), field("Threads"), len(files)
	if n.questions != nil {
		_, err = fmt.Fprintln(n.questions)
		require.NoError(n.t, err)
		_, err = fmt.Fscanln(n.answers, &s.goroutines, &s.endpoints, &s.calls)
		require.NoError(n.t, err)
	}
	return s
}
