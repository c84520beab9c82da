//go:build cgo

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const asMain = "BT_SIMULATOR_TEST_AS_MAIN"

// TestMain lets the test binary stand in for the program, which starts itself again as the robot.
func TestMain(m *testing.M) {
	if os.Getenv(asMain) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func simulator(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asMain+"=1")
	return cmd
}

// startUntil starts cmd, and returns once it has printed a line with the text.
func startUntil(t *testing.T, cmd *exec.Cmd, text string) (rest io.Reader) {
	output, input, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { output.Close() })
	cmd.Stdout, cmd.Stderr = input, input
	require.NoError(t, cmd.Start())
	input.Close()
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		require.NoError(t, err, "it never printed %q", text)
		if strings.Contains(line, text) {
			return lines
		}
	}
}

// robotOf returns the id of a simulator's only child.
func robotOf(t *testing.T, simulator *exec.Cmd) int {
	processes, err := filepath.Glob("/proc/[0-9]*/status")
	require.NoError(t, err)
	for _, file := range processes {
		if status, _ := os.ReadFile(file); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", simulator.Process.Pid)) {
			pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			require.NoError(t, err)
			return pid
		}
	}
	require.FailNow(t, "the robot is not a process of its own")
	return 0
}

// alive is false also for a process that nobody has reaped yet.
func alive(pid int) bool {
	_, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return err == nil
}

func TestNoProcessIsLeftBehind(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			cmd := simulator(t, "demo")
			startUntil(t, cmd, "FollowPath RUNNING")
			robot := robotOf(t, cmd)
			require.NoError(t, cmd.Process.Signal(signal))
			require.Error(t, cmd.Wait())
			assert.Equal(t, status, cmd.ProcessState.ExitCode())
			assert.Eventually(t, func() bool { return !alive(robot) }, time.Minute, 10*time.Millisecond)
		})
	}
}

func TestTheDemoFailsIfTheRobotDies(t *testing.T) {
	t.Parallel()
	cmd := simulator(t, "demo")
	rest := startUntil(t, cmd, "FollowPath RUNNING")
	require.NoError(t, syscall.Kill(robotOf(t, cmd), syscall.SIGKILL))
	output, err := io.ReadAll(rest)
	require.NoError(t, err)
	assert.EqualError(t, cmd.Wait(), "exit status 1")
	assert.Contains(t, string(output), "the simulated robot's process ended: signal: killed")
}

func TestTheUsersROSSettingsAreIgnored(t *testing.T) {
	t.Parallel()
	robot, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer robot.Close()

	cmd := simulator(t, "--distro", "humble", "--", "sh", "-c", `env | grep -E '^(ROS|RMW|FAST)' | sort; exit 7`)
	cmd.Dir = t.TempDir()
	profiles := filepath.Join(cmd.Dir, "DEFAULT_FASTRTPS_PROFILES.xml")
	require.NoError(t, os.WriteFile(profiles, []byte("Fast DDS complains if it reads this"), 0o600))
	cmd.Env = append(cmd.Env, "ROS_DISCOVERY_SERVER="+robot.LocalAddr().String(), "ROS_STATIC_PEERS=127.0.0.1",
		"FASTRTPS_DEFAULT_PROFILES_FILE="+profiles, "ROS_DOMAIN_ID=215", "ROS_LOCALHOST_ONLY=0", "ROS_DISTRO=rolling",
		"RMW_IMPLEMENTATION=rmw_zenoh_cpp", "ROS_SECURITY_ENABLE=true")
	output, err := cmd.CombinedOutput()
	assert.EqualError(t, err, "exit status 7")
	assert.Regexp(t, `^RMW_IMPLEMENTATION=rmw_fastrtps_cpp\nROS_DISTRO=humble\nROS_DOMAIN_ID=2(1[6-9]|[23]\d)\nROS_LOCALHOST_ONLY=1\n$`, string(output))

	require.NoError(t, robot.SetReadDeadline(time.Now().Add(10*time.Millisecond)))
	_, err = robot.Read(make([]byte, 1))
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded, "the discovery server was contacted")
}

func TestBadCommandLines(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"demo --distro iron":          `unsupported ROS distribution "iron"`,
		"--battery 50":                "from 0 to 1, not 50",
		"dmeo":                        "put -- before a command",
		"--no-navigator -- ./no-such": "./no-such: no such file",
	} {
		output, err := simulator(t, strings.Fields(line)...).CombinedOutput()
		assert.EqualError(t, err, "exit status 1", line)
		assert.Contains(t, string(output), want)
	}
}
