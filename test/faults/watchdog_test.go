//go:build cgo

package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var killCount = flag.Int("kills", 9, "how many times to kill a process at a random moment")

const canceled = "^canceled follow_path"

func TestWatchdog(t *testing.T) {
	runTogether(t, map[string]func(*testing.T){
		"a killed process group":        killedGroup,
		"an abort":                      abortedNavigator,
		"a panic off the loop":          panicOffTheLoop,
		"an unacknowledged goal":        killedBeforeTheAcknowledgement,
		"a stopped process":             stoppedNavigator,
		"a node that blocks":            blockingNode,
		"a node that blocks at rest":    blockingAtRest,
		"a killed watchdog":             killedWatchdog,
		"both killed at once":           bothKilled,
		"a disk that takes nothing":     unwritableDisk,
		"a killed run beside a goal":    killedRunSparesOthers,
		"an orderly exit":               orderlyExit,
		"an exit with the robot moving": exitWithoutAStop,
	})
}

func (p *process) signal(signal syscall.Signal) { require.NoError(p.t, p.cmd.Process.Signal(signal)) }

// freeze returns once every thread has stopped. On a busy machine, some run on long after the signal is sent.
func (p *process) freeze() {
	p.signal(syscall.SIGSTOP)
	_, err := syscall.Wait4(p.cmd.Process.Pid, nil, syscall.WUNTRACED, nil)
	require.NoError(p.t, err)
}

// watchdog returns the pid of the process's child, once it has one other than former.
func (p *process) watchdog(former int) (pid int) {
	require.Eventually(p.t, func() bool {
		files, _ := filepath.Glob("/proc/[0-9]*/stat")
		return slices.ContainsFunc(files, func(file string) bool {
			stat, _ := os.ReadFile(file)
			var state rune
			var parent int
			_, err := fmt.Sscanf(string(stat), "%d (bt_watchdog) %c %d", &pid, &state, &parent)
			return err == nil && parent == p.cmd.Process.Pid && pid != former
		})
	}, patience, 10*time.Millisecond)
	return pid
}

// killWithWatchdog stops the navigator first, so that it cannot replace its watchdog.
func (p *process) killWithWatchdog() {
	watchdog := p.watchdog(0)
	p.freeze()
	require.NoError(p.t, syscall.Kill(watchdog, syscall.SIGKILL))
	p.kill()
}

// driving has await pass over all that the controller has said so far.
func (s *stack) driving() bool {
	s.controller.tell("echo")
	s.controller.await("^echo")
	said := s.controller.output()
	said = said[:strings.LastIndex(said, "echo")]
	return strings.LastIndex(said, "driving") > max(strings.LastIndex(said, "canceled"), strings.LastIndex(said, "arrived"))
}

func (s *stack) ledgers() []string {
	files, err := filepath.Glob(filepath.Join(s.near.rosHome, "bt_navigator", "goals", "*", "*"))
	require.NoError(s.t, err)
	return files
}

// requireStopped waits until the process and its watchdog have both closed their output.
func (s *stack) requireStopped(p *process) {
	s.t.Helper()
	p.awaitEnd()
	require.False(s.t, s.driving())
	assert.Contains(s.t, p.output(), "Its goals have stopped")
}

// startRun starts the run command on a tree that has the key goal.
func (s *stack) startRun(nodes string) *process {
	return s.near.start(navigatorRole, nil, slices.Concat(
		[]string{"run", s.tree(nodes), "--set", "goal=0;map;10;0;0;0;0;0;1", "--wait", patience.String()},
		s.rosArgs, []string{"-p", fmt.Sprint("default_server_timeout:=", patience.Milliseconds())})...)
}

func killedGroup(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("10")
	require.NoError(t, syscall.Kill(-s.navigator.cmd.Process.Pid, syscall.SIGKILL))
	s.requireStopped(s.navigator)
	assert.Empty(t, s.ledgers())
}

// systemd sends SIGTERM to the rest of a service whose main process has died.
func abortedNavigator(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("10")
	require.NoError(t, syscall.Kill(s.navigator.watchdog(0), syscall.SIGTERM))
	s.navigator.signal(syscall.SIGABRT)
	s.requireStopped(s.navigator)
	assert.NotContains(t, s.navigator.output(), "Replacing the watchdog")
}

// driveInto has the tree tick node once the robot is driving.
func (s *stack) driveInto(node string) {
	trigger := filepath.Join(s.t.TempDir(), "now")
	s.base.tell("navigate", "10", s.tree(plan+`<Parallel>`+drive+`<Sequence>
		<RetryUntilSuccessful num_attempts="-1"><Delay delay_msec="10"><ReadFile file="`+trigger+`"/></Delay></RetryUntilSuccessful>`+node+`</Sequence></Parallel>`))
	s.controller.await("^driving 10")
	require.NoError(s.t, os.WriteFile(trigger, nil, 0o600))
}

func panicOffTheLoop(t *testing.T) {
	s := onLoopback(t)
	s.driveInto(`<PanicElsewhere/>`)
	s.requireStopped(s.navigator)
}

func killedBeforeTheAcknowledgement(t *testing.T) {
	s := onLoopback(t)
	s.requireNextGoalWorks()
	s.controller.freeze()
	s.base.tell("navigate", "10", "")
	s.base.await("^feedback at 1 s")
	s.navigator.signal(syscall.SIGKILL)
	s.controller.signal(syscall.SIGCONT)
	s.controller.await("^driving 10")
	s.requireStopped(s.navigator)
}

func stoppedNavigator(t *testing.T) {
	s := onLoopback(t)
	for range 2 { // the second stall comes while the watchdog is still leaving the graph
		s.startDriving("10")
		s.navigator.freeze()
		s.controller.await(canceled)
		s.navigator.await("Its goals have stopped")
		s.navigator.signal(syscall.SIGCONT)
		s.requireResult("aborted: the navigator stalled for")
	}
	s.requireNextGoalWorks()
}

func blockingNode(t *testing.T) {
	s := onLoopback(t)
	fifo := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	s.driveInto(`<ReadFile name="culprit" file="` + fifo + `"/>`)
	s.navigator.await(`stalled for 2s, in ReadFile "culprit" \(\S*tree.xml:2:\d+\)`)
	s.controller.await(canceled)
	require.NoError(t, os.WriteFile(fifo, nil, 0o600))
	s.requireResult(`aborted: the navigator stalled for \S+, in ReadFile "culprit"`)
	s.requireNextGoalWorks()
}

func blockingAtRest(t *testing.T) {
	s := onLoopback(t)
	fifo := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	s.base.tell("navigate", "10", s.tree(plan+`<ReadFile file="`+fifo+`"/>`+drive))
	held, err := os.OpenFile(fifo, os.O_WRONLY, 0) // returns once the node has opened it too
	require.NoError(t, err)
	time.Sleep(3 * time.Second)
	require.NoError(t, held.Close())
	s.controller.await("^driving 10")
	s.arrive()
	assert.NotContains(t, s.navigator.output(), "stalled")
}

func killedWatchdog(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("10")
	watchdog := s.navigator.watchdog(0)
	for range 3 {
		require.NoError(t, syscall.Kill(watchdog, syscall.SIGKILL))
		watchdog = s.navigator.watchdog(watchdog)
	}
	require.True(t, s.driving())
	s.navigator.signal(syscall.SIGKILL)
	s.requireStopped(s.navigator)
}

func bothKilled(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("10")
	s.navigator.killWithWatchdog()
	require.True(t, s.driving())

	s.startNavigator()
	s.awaitActive()
	s.requireResult(`missing: server \S+/navigate_to_pose was lost`)
	s.requireNextGoalWorks()

	assert.Regexp(t, "(?s)driving 10\n.*canceled follow_path\ndriving 7", s.controller.output())
	assert.Len(t, s.ledgers(), 1)
}

func unwritableDisk(t *testing.T) {
	h := newLoopbackHost(t)
	h.rosHome = writeFile(t, "not a folder", "")
	s := newStack(h, h).startAll()
	s.startDriving("10")
	s.navigator.signal(syscall.SIGKILL)
	s.requireStopped(s.navigator)
	assert.Contains(t, s.navigator.output(), "Cannot keep the goals on disk")
}

// The navigator's goal replaces the run's, on the same server, before the run is killed.
func killedRunSparesOthers(t *testing.T) {
	s := onLoopback(t)
	run := s.startRun(plan + drive)
	s.controller.await("^driving 10")
	run.signal(syscall.SIGKILL)
	s.requireStopped(run)

	run = s.startRun(plan + drive)
	s.controller.await("^driving 10")
	watchdog := run.watchdog(0)
	require.NoError(t, syscall.Kill(watchdog, syscall.SIGSTOP))
	run.freeze()
	s.startDriving("7")
	run.signal(syscall.SIGKILL)
	require.NoError(t, syscall.Kill(watchdog, syscall.SIGCONT))
	run.awaitEnd()

	assert.Contains(t, run.output(), "Its goals have stopped")
	s.arrive()
}

func orderlyExit(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("10")
	s.navigator.signal(syscall.SIGTERM)
	s.navigator.awaitEnd()

	assert.Zero(t, s.navigator.cmd.ProcessState.ExitCode())
	assert.False(t, s.driving())
	assert.NotContains(t, s.navigator.output(), "watchdog")
	assert.Empty(t, s.ledgers())
}

func exitWithoutAStop(t *testing.T) {
	s := onLoopback(t, stockCancelTimeout)
	s.startDriving("10")
	s.controller.freeze()
	s.navigator.signal(syscall.SIGTERM)
	s.navigator.awaitEnd()

	assert.Equal(t, 2, s.navigator.cmd.ProcessState.ExitCode())
	assert.Regexp(t, `the robot may still be moving: \S+/follow_path`, s.navigator.output())
	assert.Len(t, s.ledgers(), 1, "the next navigator must try again")
}

// TestKillsAtRandomMoments kills navigators and runs in turn, and each fifth with its watchdog. Their
// tree sends or cancels a goal every few milliseconds, so that a kill can come at any stage of one.
func TestKillsAtRandomMoments(t *testing.T) {
	const killsPerRobot, robotsAtOnce = 25, 4 // the servers list every goal for 15 minutes
	delaysOf := make([][]time.Duration, *killCount)
	for first := 0; first < *killCount && !t.Failed(); {
		robots := map[string]func(*testing.T){}
		for ; first < *killCount && len(robots) < robotsAtOnce; first += killsPerRobot {
			from, to := first, min(first+killsPerRobot, *killCount)
			robots[strconv.Itoa(from)] = func(t *testing.T) {
				h := newLoopbackHost(t)
				s := newStack(h, h)
				s.startBase()
				s.startController()
				for i := from; i < to; i++ {
					delaysOf[i] = s.killAtRandom(i, i%5 == 2)
				}
				assert.NotContains(t, s.controller.output(), "replaced", "a goal was sent before the one left behind had stopped")
			}
		}
		runTogether(t, robots)
	}
	delays := slices.Concat(delaysOf...)
	if slices.Sort(delays); len(delays) > 0 {
		t.Logf("%d of %d kills left the robot driving, for a median of %v and at most %v",
			len(delays), *killCount, delays[len(delays)/2], delays[len(delays)-1])
	}
}

// killAtRandom returns how long the robot drove on, if it did and the watchdog was spared.
func (s *stack) killAtRandom(seed int, withWatchdog bool) (delay []time.Duration) {
	const restless = `<Repeat num_cycles="-1"><Sequence>` + plan + `<Parallel success_count="1">` + drive + `<Sleep msec="30"/></Parallel></Sequence></Repeat>`
	var victim *process
	if seed%2 == 0 {
		victim = s.startRun(restless)
	} else {
		before := s.navigator
		s.startNavigator()
		s.awaitActive()
		if before != nil {
			s.requireResult("missing")
		}
		victim = s.navigator
		s.base.tell("navigate", "10", s.tree(restless))
	}
	s.controller.await("^driving 10")
	time.Sleep(time.Duration(rand.New(rand.NewPCG(uint64(seed), 0)).Int64N(int64(100 * time.Millisecond))))
	if withWatchdog {
		victim.killWithWatchdog()
		s.driving()
		return nil
	}
	victim.signal(syscall.SIGKILL)
	if killed := time.Now(); s.driving() {
		s.controller.await(canceled)
		delay = append(delay, time.Since(killed))
	}
	victim.awaitEnd()
	require.False(s.t, s.driving(), "after kill %d", seed)
	return delay
}
