//go:build cgo

package faults

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

var idleSeconds = flag.Int("idle", 5, "for how many seconds TF streams at an idle navigator")

const (
	controllerLost = `aborted: .*server \S+/follow_path was lost`
	partitionTime  = 10 * time.Second
)

func TestFaults(t *testing.T) {
	runTogether(t, map[string]func(*testing.T){
		"a killed server":                    killedServer,
		"a restarted server":                 restartedServer,
		"a late server":                      lateServer,
		"packet loss":                        packetLoss,
		"a partition while driving":          partitionWhileDriving,
		"a partition that holds the result":  partitionHoldsResult,
		"a call during one-sided discovery":  oneSidedDiscovery,
		"feedback at 1 kHz":                  feedbackFlood,
		"a path of 100,000 poses":            hugePath,
		"NaN in a goal and a panicking node": nanAndPanic,
		"slow TF beside fast TF":             slowTransformSurvives,
	})
}

func killedServer(t *testing.T) {
	s := onLoopback(t, stockCancelTimeout)
	s.driveAWhile()
	s.controller.kill()
	killed := time.Now()
	s.requireResult(controllerLost)
	t.Logf("the result came %.1f s after the kill", time.Since(killed).Seconds())

	s.startController()
	s.requireNextGoalWorks()
}

func restartedServer(t *testing.T) {
	s := onLoopback(t, stockCancelTimeout)
	s.driveAWhile()
	s.controller.kill()
	s.startController()
	s.controller.await("^ready")
	restarted := time.Now()
	s.requireResult(controllerLost)
	t.Logf("the result came %.1f s after the restart", time.Since(restarted).Seconds())
	s.requireNextGoalWorks()
}

func lateServer(t *testing.T) {
	h := newLoopbackHost(t)
	s := newStack(h, h)
	idle := s.tree("<AlwaysSuccess/>")
	s.parameters = append(s.parameters, "default_nav_to_pose_bt_xml:="+idle, "default_nav_through_poses_bt_xml:="+idle)
	s.startBase()
	s.startNavigator()
	s.awaitActive()

	s.base.tell("navigate", "10", s.tree(plan+`<Script code="name := 'follow_path'"/>
		<FollowPath path="{path}" server_name="{name}" server_timeout="200"/>`))
	s.requireResult(`aborted: .*server \S+/follow_path is not available after 200ms`)

	s.base.tell("navigate", "7", s.tree(plan+drive))
	s.startController()
	s.controller.await("^driving 7")
	s.arrive()
}

func packetLoss(t *testing.T) {
	n := newNetwork(t)
	s := newStack(n.near, n.far).startAll()
	n.lossPercent.Store(20)
	for range 5 {
		s.startDriving("50")
		s.arrive()
		s.startDriving("10")
		s.base.tell("cancel")
		s.controller.await("^canceled follow_path")
	}
	s.requireNextGoalWorks()
	assert.Positive(t, n.lost.Load())
}

func partitionWhileDriving(t *testing.T) {
	n := newNetwork(t)
	s := newStack(n.near, n.far, stockCancelTimeout).startAll()
	s.driveAWhile()
	n.cut()
	over := time.After(partitionTime)
	s.requireResult(controllerLost)
	<-over
	n.heal()
	healed := time.Now()
	s.controller.await("^canceled follow_path")
	t.Logf("the robot stopped %.1f s after the network came back", time.Since(healed).Seconds())
	s.requireNextGoalWorks()
}

func partitionHoldsResult(t *testing.T) {
	n := newNetwork(t)
	s := newStack(n.near, n.far).startAll()
	s.startDriving("10")
	n.cut()
	s.controller.tell("arrive")
	time.Sleep(partitionTime)
	n.heal()
	s.requireResult("succeeded")
	s.requireNextGoalWorks()
}

// The navigator knows the server, but the server cannot hear of the client that a new tree makes.
func oneSidedDiscovery(t *testing.T) {
	n := newNetwork(t)
	s := newStack(n.near, n.far).startAll()
	s.requireNextGoalWorks()
	n.cut()
	s.base.tell("navigate", "0", s.tree(`<ClearEntireCostmap service_name="clear"/>`))
	s.base.await("^feedback")
	assert.NotContains(t, s.controller.output(), "cleared")
	n.heal()
	s.requireResult("succeeded")
	s.controller.await("^cleared")
}

func feedbackFlood(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("10")
	s.controller.tell("flood")
	s.controller.await("^sent 2000")
	s.arrive()

	s.startDriving("10")
	s.controller.tell("flood")
	s.controller.await("^sent 1000")
	s.base.tell("cancel")
	s.controller.await("^canceled follow_path")
	s.requireNextGoalWorks()
}

func hugePath(t *testing.T) {
	s := onLoopback(t)
	s.startDriving("100000")
	s.base.await("^feedback.* remaining=100000$")
	s.arrive()
	s.requireNextGoalWorks()
}

func nanAndPanic(t *testing.T) {
	s := onLoopback(t)
	s.base.tell("navigate", "NaN", "")
	s.requireResult("aborted: the goal pose has a NaN or infinite coordinate")
	s.requireNextGoalWorks()

	s.base.tell("navigate", "10", s.tree(plan+`<Parallel>`+drive+`<Delay delay_msec="500"><Panic/></Delay></Parallel>`))
	s.controller.await("^driving 10")
	s.controller.await("^canceled follow_path")
	s.requireResult(`aborted: .*Panic.*a bug in a user's node`)
	s.requireNextGoalWorks()
}

// The last map→odom is followed by 500 other messages, and is never sent again.
func slowTransformSurvives(t *testing.T) {
	s := onLoopback(t)
	s.requireNextGoalWorks()
	s.base.tell("roam", fmt.Sprint(*idleSeconds))
	s.base.await("^roamed")
	s.startDriving("10")
	s.base.await(fmt.Sprintf("^feedback.* x=%d ", *idleSeconds))
	s.arrive()
}
