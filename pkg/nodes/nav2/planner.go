package nav2

import (
	"reflect"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A planQuery is the part in which planning nodes differ.
type planQuery[G, R any] interface {
	// Ask fills the goal from the ports.
	Ask(*G) error
	// Answer writes a result to the ports.
	Answer(*R)
	// Withdraw empties those ports.
	Withdraw()
}

// planner holds the hooks of a node that asks a server for a plan. What was
// asked for an earlier mission is never used, whatever its outcome: it asks again.
type planner[G, F, R any] struct {
	outcome[R]
	query planQuery[G, R]
	env   *rosaction.Env
	plans planMember
	asked G
}

func newPlanner[G, F, R any](c catalog, n *bt.Node, query planQuery[G, R], codes errorCodes) planner[G, F, R] {
	return planner[G, F, R]{outcome: newOutcome[R](c, n, codes), query: query, env: c.env}
}

func (p *planner[G, F, R]) Init() (err error) {
	p.plans, err = joinLedger(p.env, p.node)
	return err
}

func (p *planner[G, F, R]) OnTick(goal *G) error {
	if err := p.query.Ask(goal); err != nil {
		return err
	}
	plan := p.plans.record()
	if p.plans.outdated() {
		plan.discarded++
		// The same question again means that its inputs were derived from the old goal.
		plan.stalled = plan.stalled || reflect.DeepEqual(&p.asked, goal)
	}
	plan.planner, p.asked = p.node, *goal
	p.plans.begin()
	return nil
}

func (p *planner[G, F, R]) OnWaitForResult(_ *F, goal *G) (update bool, err error) {
	if !p.plans.outdated() {
		return false, nil
	}
	return true, p.OnTick(goal)
}

func (p *planner[G, F, R]) OnSuccess(result *R) bt.Status {
	if !p.settle() {
		return bt.Running
	}
	plan := p.plans.record()
	plan.mission, plan.planned = p.plans.mission, true
	p.query.Answer(result)
	return p.succeed()
}

func (p *planner[G, F, R]) OnAborted(result *R) bt.Status {
	if !p.settle() {
		return bt.Running
	}
	p.query.Withdraw()
	return p.outcome.OnAborted(result)
}

func (p *planner[G, F, R]) OnCancelled(*R) bt.Status {
	if !p.settle() {
		return bt.Running
	}
	p.query.Withdraw()
	return p.succeed()
}

func (p *planner[G, F, R]) OnError(err *rosaction.Error) bt.Status {
	p.plans.worked = false
	return p.outcome.OnError(err)
}

// settle closes the request that a result answers, unless it is outdated.
func (p *planner[G, F, R]) settle() bool {
	if p.plans.outdated() {
		return false
	}
	p.plans.worked = false
	p.plans.record().discarded = 0
	return true
}

func (p *planner[G, F, R]) OnHalted() {
	if p.plans.outdated() {
		p.plans.record().discarded++
	}
	p.plans.worked = false
	p.query.Withdraw()
	p.outcome.OnHalted()
}

func (p *planner[G, F, R]) Reset() { p.plans.forget() }
