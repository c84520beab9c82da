//go:build cgo

package faults

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	plan  = `<ComputePathToPose goal="{goal}" path="{path}"/>`
	drive = `<FollowPath path="{path}"/>`

	// stockCancelTimeout restores the default, which also says how long a server may be silent.
	stockCancelTimeout = "default_cancel_timeout:=3000"
)

// A stack is a navigator and its peers. The controller has a process of its
// own, on the far host, and base is the rest: caller, planner and localiser.
type stack struct {
	t          *testing.T
	near, far  *host
	rosArgs    []string
	parameters []string

	navigator, base, controller *process
}

// newStack starts nothing. Its timeouts are too long for a busy machine to trip, unless parameters say otherwise.
func newStack(near, far *host, parameters ...string) *stack {
	s := &stack{t: near.t, near: near, far: far}
	// Tests that cannot be isolated may share a domain.
	s.rosArgs = []string{"--ros-args", "-r", "__ns:=/test_" + rand.Text(), "-r", "/tf:=tf"}
	tree, long := s.tree(plan+drive), fmt.Sprint(patience.Milliseconds())
	s.parameters = append([]string{
		"autostart_node:=true", "default_nav_to_pose_bt_xml:=" + tree, "default_nav_through_poses_bt_xml:=" + tree,
		"default_server_timeout:=" + long, "default_cancel_timeout:=" + long, "wait_for_service_timeout:=" + long,
		fmt.Sprintf("transform_tolerance:=%.1f", patience.Seconds()),
	}, parameters...)
	return s
}

func onLoopback(t *testing.T, parameters ...string) *stack {
	h := newLoopbackHost(t)
	return newStack(h, h, parameters...).startAll()
}

func (s *stack) startAll() *stack {
	s.startBase()
	s.startController()
	s.startNavigator()
	s.awaitActive()
	return s
}

func (s *stack) startRobot(h *host, parts ...string) *process {
	return h.start(robotRole, nil, slices.Concat(parts, s.rosArgs)...)
}

func (s *stack) startBase()       { s.base = s.startRobot(s.near, "caller", "planner", "localiser") }
func (s *stack) startController() { s.controller = s.startRobot(s.far, "controller", "costmap") }

func (s *stack) startNavigator() {
	args := slices.Clone(s.rosArgs)
	for _, parameter := range s.parameters {
		args = append(args, "-p", parameter)
	}
	s.navigator = s.near.start(navigatorRole, nil, args...)
}

func (s *stack) awaitActive() { s.navigator.await("The node is active") }

// tree returns the file of a tree that runs nodes in sequence.
func (s *stack) tree(nodes string) string {
	return writeFile(s.t, "tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>`+nodes+`</Sequence></BehaviorTree></root>`)
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// startDriving returns once the controller follows a path of that many poses.
func (s *stack) startDriving(poses string) {
	s.t.Helper()
	s.base.tell("navigate", poses, "")
	s.controller.await("^driving " + poses + "$")
}

// driveAWhile returns two seconds into a goal.
func (s *stack) driveAWhile() {
	s.t.Helper()
	s.startDriving("10")
	for range 3 {
		s.base.await("^feedback")
	}
}

func (s *stack) requireResult(pattern string) {
	s.t.Helper()
	require.Regexp(s.t, "^result "+pattern, s.base.await("^result"))
}

func (s *stack) arrive() {
	s.t.Helper()
	s.controller.tell("arrive")
	s.requireResult("succeeded")
}

func (s *stack) requireNextGoalWorks() {
	s.t.Helper()
	s.startDriving("7")
	s.arrive()
}
