//go:build cgo

package soak

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	goals  = flag.Int("goals", 500, "how many goals to send; the tree is edited after every hundred")
	binary = flag.String("navigator", "", "a bt_navigator binary to test instead, of which only what Linux sees is checked")
)

const (
	goalsPerReload = 100
	// A shorter run says nothing about memory: caches and the collector's pace take thousands of goals to settle.
	goalsToJudgeMemory = 20_000
	allowedGrowthKiB   = 1024
)

// tree differs for each edition, in its text and in a key of its own.
func tree(edition int) []byte {
	return fmt.Appendf(nil, `<root BTCPP_format="4"><BehaviorTree ID="Edition%d"><PipelineSequence>
		<PlannerSelector selected_planner="{planner}" default_planner="GridBased"/>
		<RateController hz="0.001"><ComputePathToPose goal="{goal}" path="{path}" planner_id="{planner}"/></RateController>
		<FollowPath controller_id="%[1]d" path="{path}" error_code_id="{code_%[1]d}"/>
	</PipelineSequence></BehaviorTree></root>`, edition)
}

func TestTheNavigatorDoesNotGrow(t *testing.T) {
	t.Setenv("ROS_LOCALHOST_ONLY", "1")
	file := filepath.Join(t.TempDir(), "tree.xml")
	require.NoError(t, os.WriteFile(file, tree(0), 0o600))
	// Tests that cannot be isolated may share a domain.
	rosArgs := []string{"--ros-args", "-r", "__ns:=/test_" + rand.Text(), "-r", "/tf:=tf"}
	robot := newRobot(t, rosArgs)
	args := append([]string{"--distro", soakDistro.String()}, rosArgs...)
	for _, parameter := range []string{
		"autostart_node:=true", "bt_loop_duration:=1",
		"default_nav_to_pose_bt_xml:=" + file, "default_nav_through_poses_bt_xml:=" + file,
		fmt.Sprint("default_server_timeout:=", patience.Milliseconds()), fmt.Sprint("default_cancel_timeout:=", patience.Milliseconds()),
	} {
		args = append(args, "-p", parameter)
	}
	navigator := startNavigator(t, *binary, args...)
	robot.awaitActive()

	var samples []sample
	for edition := 1; edition <= *goals/goalsPerReload; edition++ {
		require.NoError(t, os.WriteFile(file, tree(edition), 0o600))
		for range goalsPerReload / 10 {
			robot.tenGoals()
		}
		require.Equal(t, fmt.Sprint(edition), robot.Drive.Request.ControllerID, "the tree was not reloaded")
		samples = append(samples, navigator.sample())
		if edition%100 == 0 {
			t.Logf("after %d goals: %+v", edition*goalsPerReload, samples[edition-1])
		}
	}
	judge(t, samples)
}

// judge compares the second fifth of the run with the last.
func judge(t *testing.T, samples []sample) {
	fifth := len(samples) / 5
	require.Positive(t, fifth, "too few goals")
	early, late := median(samples[fifth:2*fifth]), median(samples[len(samples)-fifth:])
	t.Logf("medians: early %+v, late %+v", early, late)

	// A reply may be on its way, or a short-lived goroutine or thread at work. A leak with each reload would show as three or more.
	const passing = 2
	assert.Equal(t, early.endpoints, late.endpoints, "endpoints")
	assert.LessOrEqual(t, late.calls, passing, "pending calls")
	assert.LessOrEqual(t, late.goroutines, early.goroutines+passing, "goroutines")
	assert.LessOrEqual(t, late.files, early.files+passing, "open files")
	if *goals >= goalsToJudgeMemory {
		assert.LessOrEqual(t, late.threads, early.threads+passing, "threads")
		assert.LessOrEqual(t, late.residentKiB, early.residentKiB+allowedGrowthKiB, "resident memory, in KiB")
	}
}

func median(samples []sample) sample {
	of := func(field func(sample) int) int {
		values := make([]int, len(samples))
		for i, s := range samples {
			values[i] = field(s)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return sample{
		residentKiB: of(func(s sample) int { return s.residentKiB }),
		threads:     of(func(s sample) int { return s.threads }),
		files:       of(func(s sample) int { return s.files }),
		goroutines:  of(func(s sample) int { return s.goroutines }),
		endpoints:   of(func(s sample) int { return s.endpoints }),
		calls:       of(func(s sample) int { return s.calls }),
	}
}
