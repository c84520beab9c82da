// Package transporttest is the contract test that every ros.Transport must pass.
package transporttest

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	// patience bounds every wait. Only a failing test uses it up.
	patience = time.Minute
	// retryPeriod spaces the probes that find out when discovery is complete.
	retryPeriod = 50 * time.Millisecond
)

// A Rig opens nodes on one loop, and names topics that no other test uses.
type Rig struct {
	Loop   *loop.Loop
	Driver ros.Driver
	Distro distro.Distro
	// Env is the environment of the nodes that Open makes. It starts as Environment().
	Env map[string]string
	// Warnings holds what the nodes have warned of.
	Warnings []string

	t         testing.TB
	namespace string
}

// Environment returns the variables that keep a test on this machine, and off a robot's usual domain.
func Environment() map[string]string {
	return map[string]string{"ROS_LOCALHOST_ONLY": "1", "ROS_DOMAIN_ID": "87"}
}

// NewRig returns a Rig whose nodes are closed when the test ends.
func NewRig(t testing.TB, l *loop.Loop, driver ros.Driver) *Rig {
	return &Rig{Loop: l, Driver: driver, Distro: distro.Humble, Env: Environment(), t: t, namespace: "/test_" + rand.Text()}
}

// Participant describes a node of the rig.
func (r *Rig) Participant(name string) ros.Participant {
	return ros.Participant{
		Name: name, Namespace: r.namespace, Enclave: "/", Distro: r.Distro, Loop: r.Loop,
		Getenv: func(name string) string { return r.Env[name] },
		Warn:   func(message string) { r.Warnings = append(r.Warnings, message) },
	}
}

// Open opens a node.
func (r *Rig) Open(name string) ros.Transport {
	r.t.Helper()
	node, err := r.Driver.Open(r.Participant(name))
	require.NoError(r.t, err)
	r.t.Cleanup(func() { require.NoError(r.t, node.Close()) })
	return node
}

// Await runs the loop until done holds, and fails the test if it never does.
func (r *Rig) Await(what string, done func() bool) {
	r.t.Helper()
	r.Retry(what, func() {}, done)
}

// Retry is Await, but also calls attempt now and then, to cover one-sided discovery.
func (r *Rig) Retry(what string, attempt func(), done func() bool) {
	r.t.Helper()
	for deadline := r.Loop.Now().Add(patience); r.Loop.Now().Before(deadline); {
		attempt()
		if r.Loop.Await(retryPeriod, done) {
			return
		}
	}
	require.FailNow(r.t, "gave up waiting for "+what)
}

// Run checks the contract of ros.Transport. newRig is called once for each part of it.
func Run(t *testing.T, newRig func(*testing.T) *Rig) {
	for _, part := range []struct {
		name  string
		check func(*testing.T, *Rig)
	}{
		{"messages arrive in order", messagesArriveInOrder},
		{"a node hears itself, but not during Publish", nodeHearsItself},
		{"a late joiner gets latched messages", lateJoinerGetsLatchedMessages},
		{"best effort", bestEffort},
		{"a publisher is heard, or both ends are told why not", mismatchIsReported},
		{"a quiet subscription does not warn", quietSubscriptionDoesNotWarn},
		{"a large message arrives whole", largeMessageArrives},
		{"batched messages wait for Drain", batchedMessagesWaitForDrain},
		{"batched messages are never lost", batchedMessagesAreNeverLost},
		{"a stream loses nothing", aStreamLosesNothing},
		{"a closed subscription is silent", closedSubscriptionIsSilent},
		{"a callback may await a later message", callbackMayAwait},
		{"each client gets its own replies", eachClientGetsItsOwnReplies},
		{"replies may come late and out of order", repliesMayComeLate},
		{"a forgotten call is silent", forgottenCallIsSilent},
		{"a burst of calls is answered", burstIsAnswered},
		{"a large call is answered", largeCallIsAnswered},
		{"a client sees servers come and go", clientSeesServers},
		{"a client sees an action's server replaced", clientSeesServerReplaced},
		{"a last request survives Close", lastRequestSurvivesClose},
		{"a last reply survives Close", lastReplySurvivesClose},
		{"closed things refuse work", closedThingsRefuseWork},
	} {
		t.Run(part.name, func(t *testing.T) {
			t.Parallel()
			part.check(t, newRig(t))
		})
	}
}
