package simulation

import (
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// writeTree saves a random tree for an action under name, and returns the name.
// No tree waits for anything but its servers, so one that runs with all of them idle is stuck.
func (w *world) writeTree(action, name string) string {
	g := grower{dice: w.dice, action: action}
	body := g.branch(1 + w.IntN(3))
	if w.chance(0.8) {
		body = element("Sequence", "", g.plan(), body)
	}
	return w.saveTree(name, body)
}

func (w *world) saveTree(name, body string) string {
	w.note("%s: %s", name, body)
	xml := `<root BTCPP_format="4"><BehaviorTree ID="Main">` + body + `</BehaviorTree></root>`
	w.files[name] = &fstest.MapFile{Data: []byte(xml)}
	return name
}

type grower struct {
	dice
	action string
}

func (g grower) branch(depth int) string {
	if depth == 0 || g.chance(0.15) {
		return g.leaf()
	}
	child := func() string { return g.branch(depth - 1) }
	switch g.IntN(10) {
	case 0, 1:
		return element(pick(g.dice, "Sequence", "Fallback", "RoundRobin", "SequenceWithMemory"), "", child(), child())
	case 2:
		return element("RecoveryNode", ` number_of_retries="2"`, child(), child())
	case 3:
		return element("ReactiveSequence", "", g.condition(), child())
	case 4: // switches from one branch to the other and back
		return element("ReactiveFallback", "", element("ReactiveSequence", "", g.condition(), element("ForceSuccess", "", child())), child())
	case 5:
		return element("Parallel", fmt.Sprintf(` success_count="%d"`, 1+g.IntN(2)), child(), child())
	case 6, 7:
		replan := element("RateController", fmt.Sprintf(` hz="%d"`, pick(g.dice, 1, 3, 10)), g.plan())
		return element("PipelineSequence", "", replan, pick(g.dice, g.follow, g.follow, child)())
	case 8:
		return element("Fallback", "", element("Timeout", fmt.Sprintf(` msec="%d"`, g.span(ms, 1000*ms)/ms), child()), child())
	default:
		return element("RetryUntilSuccessful", ` num_attempts="3"`, element(pick(g.dice, "Inverter", "ForceFailure", "Sequence"), "", child()))
	}
}

func (g grower) leaf() string {
	switch roll := g.IntN(40); {
	case roll < 12:
		return g.follow()
	case roll < 26:
		return element(pick(g.dice, "Spin", "BackUp"), g.timeout())
	case roll < 29:
		return element("Wait", g.timeout())
	case roll < 32:
		return g.plan()
	case roll < 35:
		return element("ClearEntireCostmap", ` service_name="`+localMap+`"`+g.timeout())
	case roll < 39:
		return element(pick(g.dice, "CancelControl", "CancelSpin", "CancelBackUp", "CancelWait"), g.timeout())
	default:
		return "<Panic/>"
	}
}

func (g grower) condition() string {
	switch g.IntN(8) {
	case 0:
		return element("Inverter", "", "<GoalUpdated/>")
	case 1:
		return element("IsPathValid", ` path="{path}"`+g.timeout())
	default:
		return fmt.Sprintf(`<Signal number="%d"/>`, g.IntN(2))
	}
}

func (g grower) plan() string {
	if g.action == throughPoses {
		return element("ComputePathThroughPoses", ` goals="{goals}" path="{path}"`+g.timeout())
	}
	return element("ComputePathToPose", ` goal="{goal}" path="{path}"`+g.timeout())
}

func (g grower) follow() string { return element("FollowPath", ` path="{path}"`+g.timeout()) }

func (g grower) timeout() string {
	return pick(g.dice, "", "", ` server_timeout="20"`, ` server_timeout="200"`)
}

func element(tag, attributes string, children ...string) string {
	if len(children) == 0 {
		return "<" + tag + attributes + "/>"
	}
	text := "<" + tag + attributes + ">"
	for _, child := range children {
		text += child
	}
	return text + "</" + tag + ">"
}

// registerNodes adds the two nodes that stand for a user's own.
func (w *world) registerNodes(r *bt.Registry, _ *rosaction.Env) error {
	return errors.Join(
		bt.RegisterCondition(r, "Signal", "Succeeds unless the storm has raised a signal.",
			func(*bt.Node) (*signal, error) { return &signal{w: w}, nil }),
		bt.RegisterAction(r, "Panic", "Panics.", func(*bt.Node) (*panicker, error) { return new(panicker), nil }),
	)
}

type signal struct {
	Number bt.In[int] `port:"number"`
	w      *world
}

func (s *signal) Tick() (bt.Status, error) {
	number, err := s.Number.Get()
	if s.w.signals[number] {
		return bt.Failure, err
	}
	return bt.Success, err
}

type panicker struct{}

func (*panicker) Tick() (bt.Status, error) { panic("a user's node went wrong") }
