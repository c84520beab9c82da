package simulation_test

// A removal takes one rule out of the navigator, by giving the function that holds it another body.
// That body sees the function's receiver and parameters, and its file's imports.
type removal struct {
	rule     string
	pkg      string // its folder in the module
	function string // "name", or "Type.name" for a method
	body     string
}

const (
	actionPkg    = "pkg/rosaction"
	goalstatePkg = "pkg/rosaction/internal/goalstate"
	waitingPkg   = "pkg/rosaction/internal/waiting"
	enginePkg    = "pkg/bt"
	executorPkg  = "internal/executor"
)

// The numbers are those of the rules in docs/guarantees.md.
func removals() []removal {
	return []removal{
		{"1 a goal that is given up is cancelled", actionPkg, "goal.mayCancel", "return false"},
		{"1 by its own id", actionPkg, "cancelByID", "return new(cancelRequest)"},
		{"1 again, until it has ended", actionPkg, "goal.mayCancel", "return g.owner.cancel.Ready() && len(g.cancels) == 0"},
		{"1 again on a late acknowledgement", goalstatePkg, "State.cancelIfOvertaken", "return 0"},
		{"1 again when its server returns", goalstatePkg, "State.serverBack", `
			if s.serverRestarted = true; s.Claim == GivenUp || s.Phase == Sent { return 0 }
			return s.inquire()`},
		{"1 also after cleanup", actionPkg, "owner.ownsGoals", "return false"},
		{"2 unknown before the acknowledgement is no end", goalstatePkg, "State.cancelMissed", "return s.end(0)"},
		{"2 a server that leaves is no end", goalstatePkg, "State.serverLeft", "return s.end(FailLost)"},
		{"3 one mover at a time", waitingPkg, "Goal.holdsUp", "return false"},
		{"3 the result waits for the stop", actionPkg, "Host.WhenSettled", "done(nil)"},
		{"3 a goal is not cleared for its age alone", waitingPkg, "Goal.stranded", "return true"},
		{"4 a halt cancels the replaced goal too", actionPkg, "holder.retireCurrent", "if h.current != nil { h.current.step(goalstate.Replace) }"},
		{"4 a halt cancels the update too", actionPkg, "holder.giveUpGoals", `
			if len(h.replaced) == 0 && h.current != nil { h.current.step(goalstate.GiveUp) }
			for _, g := range h.replaced { g.step(goalstate.GiveUp) }`},
		{"5 goals are paced", actionPkg, "owner.holdBackNextGoal", ""},
		{"5 a stranded goal is sent again", actionPkg, "holder.resendIfStranded", ""},
		{"5 a stranded goal holds up others only once", waitingPkg, "Goal.stranded", "return false"},
		{"6 a lost server fails the node", goalstatePkg, "State.serverLeft", "return 0"},
		{"6 a successor that does not know the goal fails the node", goalstatePkg, "State.unknown", "if s.Claim != Held { s.Phase = Ended }; return 0"},
		{"7 a status may come before the acknowledgement", actionPkg, "goal.onStatus", `
			if stage, terminal := finalStage(status); terminal && g.Phase != goalstate.Sent { g.stop(stage, goalstate.Stopped) }`},
		{"7 a status may be for an older goal", actionPkg, "owner.find", `
			if !slices.ContainsFunc(o.goals, func(g *goal) bool { return g.id == id }) { return nil }
			return o.goals[len(o.goals)-1]`},
		{"a cancel interrupts a tick's wait", actionPkg, "Env.interrupted", "return false"},
		{"a preempted goal gets its result", executorPkg, "answerPreempted", ""},
		{"6 nothing else moves while the controller is gone", waitingPkg, "needsController", "return false"},
		{"6 a drive outlasts a restart of the controller", actionPkg, "holder.outlastsOutage", "return false"},
		{"6 also before its first replan", enginePkg, "Node.Replanned", "return false"},
		{"8 a copy of the goal has its stamp", enginePkg, "entry.noteWrite", ""},
		{"8 a tree that rests on outdated work restarts", enginePkg, "trace.canGoOn", "return true"},
		{"8 an outdated action's result is ignored", enginePkg, "statefulTicker.goOn", "status, err = s.action.OnRunning(); return status, true, err"},
		{"8 no drive begins for an older goal", actionPkg, "holder.wouldStartOutdated", "return false"},
		{"8 a drive goes on while its path is being replaced", enginePkg, "trace.awaitsInput", "return false"},
		{"8 and then changes course without a stop", enginePkg, "Node.Renew", "return false"},
		{"8 a throttle plans at once", enginePkg, "Node.Preempted", "return false"},
		{"8 early steps are not repeated", enginePkg, "trace.markEarly", "return false"},
		{"9 another client's cancel ends the run", actionPkg, "ActionNode.cancelEndsRun", "return false"},
		{"9 and no update undoes it", actionPkg, "holder.yieldToOtherClient", "h.yielded = h.yielded || cancelled == h.current && cancelled.result != \"\""},
		{"10 a waiting goal holds up no other", executorPkg, "Executor.Submit", `
			next, submit := &entry{Goal: g}, (*loop.Timer)(nil)
			submit = e.config.Loop.After(0, func() {
				if len(e.waiting) > 0 { submit.Reset(pollPeriod); return }
				e.waiting = append(e.waiting, next)
				e.task.Reset(0)
			})`},
		{"10 a tree's goal to its own navigator is refused", executorPkg, "Executor.checkNotOwn", "return nil"},
	}
}
