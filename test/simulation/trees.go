package simulation

import (
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// declaredNodes is read from the folder that the tests run in.
const declaredNodes = "testdata/nodes.yaml"

// A grower makes one random tree.
type grower struct {
	dice
	action   string
	docking  bool // the distribution has a docking server
	declared bool // the nodes of declaredNodes are loaded
	subtrees string
	names    int
}

func (w *world) newGrower(action string) *grower {
	return &grower{dice: w.dice, action: action, docking: w.distro >= distro.Jazzy, declared: w.declared}
}

// writeTree saves a tree of any shape under name, and returns the name.
// No tree waits for anything but its servers, so one that runs with all of them idle is stuck.
func (w *world) writeTree(action, name string) string {
	g := w.newGrower(action)
	body := g.branch(1 + w.IntN(3))
	if w.chance(0.8) {
		body = element("Sequence", "", g.plan(), body)
	}
	return w.saveTree(name, body, g.subtrees)
}

func (w *world) writeRoute(action, name string) route {
	g := w.newGrower(action)
	r := g.route()
	w.saveTree(name, r.xml, g.subtrees)
	return r
}

func (w *world) saveTree(name, body, subtrees string) string {
	w.note("%s: %s %s", name, body, subtrees)
	xml := element("root", ` BTCPP_format="4" main_tree_to_execute="Main"`, element("BehaviorTree", ` ID="Main"`, body), subtrees)
	w.files[name] = &fstest.MapFile{Data: []byte(xml)}
	return name
}

func (g *grower) newName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// subtree defines a tree, and returns a call of it.
func (g *grower) subtree(remapping, body string) string {
	id := ` ID="` + g.newName("Part") + `"`
	g.subtrees += element("BehaviorTree", id, body)
	return element("SubTree", id+remapping)
}

func (g *grower) branch(depth int) string {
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

func (g *grower) leaf() string {
	switch roll := g.IntN(40); {
	case roll < 12:
		return g.follow()
	case roll < 14 && g.docking && g.action == toPose:
		return g.withGoal("goal", func(key string, _ bool) string { return dock(key) })
	case roll < 26:
		return element(g.manoeuvre(), g.timeout())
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

func (g *grower) condition() string {
	switch g.IntN(8) {
	case 0:
		return element("Inverter", "", "<GoalUpdated/>")
	case 1:
		return element("IsPathValid", ` path="{path}"`+g.timeout())
	default:
		return fmt.Sprintf(`<Signal number="%d"/>`, g.IntN(2))
	}
}

func (g *grower) goalKey() string {
	if g.action == throughPoses {
		return "goals"
	}
	return "goal"
}

func (g *grower) plan() string {
	if g.chance(0.7) {
		return g.planTo(g.goalKey(), g.timeout())
	}
	return g.withGoal(g.goalKey(), func(key string, _ bool) string { return g.planTo(key, g.timeout()) })
}

func (g *grower) planTo(key, attributes string) string {
	if g.action == throughPoses {
		return element("ComputePathThroughPoses", ` goals="{`+key+`}" path="{path}"`+attributes)
	}
	return element(g.stockOr("ComputePathToPose", "MyPlan"), ` goal="{`+key+`}" path="{path}"`+attributes)
}

func (g *grower) follow() string { return element(g.follower(), ` path="{path}"`+g.timeout()) }

func (g *grower) follower() string { return g.stockOr("FollowPath", "MyFollow", "MyUpdatedFollow") }

func (g *grower) manoeuvre() string {
	if g.docking && g.chance(0.2) {
		return "UndockRobot"
	}
	return g.stockOr(pick(g.dice, "Spin", "BackUp"), "MySpin")
}

func (g *grower) stockOr(stock string, declared ...string) string {
	if g.declared && g.chance(0.6) {
		return pick(g.dice, declared...)
	}
	return stock
}

func (g *grower) timeout() string {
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
