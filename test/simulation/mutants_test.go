package simulation_test

// A mutant is the navigator with one rule taken out. In its edit, REMOVED is true only while that mutant runs.
type mutant struct {
	rule          string
	file          string
	before, after string
}

const (
	stateFile  = "pkg/rosaction/internal/goalstate/goalstate.go"
	goalFile   = "pkg/rosaction/goal.go"
	clientFile = "pkg/rosaction/client.go"
	handleFile = "pkg/rosaction/handle.go"
)

// unless makes a mutant that runs a statement ahead of the given line.
func unless(rule, file, line, statement string) mutant {
	return mutant{rule, file, line, "if REMOVED { " + statement + " }\n" + line}
}

// The numbers are those of the rules in docs/guarantees.md.
func mutants() []mutant {
	return []mutant{
		unless("1 a goal that is given up is cancelled", stateFile,
			"return verdict | s.cancelAfresh()", "return verdict"),
		unless("1 by its own id", goalFile,
			"g.cancels.add(", "if g.Phase == goalstate.Live { request.GoalInfo.GoalID.UUID = rosidl.GoalID{} }"),
		{"1 again, with back-off", stateFile,
			"case s.Claim == GivenUp && !s.dormant:", "case s.Claim == GivenUp && !s.dormant && !REMOVED:"},
		{"1 again on a late acknowledgement", stateFile,
			"s.Phase = Live\n\treturn", "s.Phase = Live\nif REMOVED { return AskResult }\nreturn"},
		unless("1 again when its server returns", stateFile,
			"s.doubted, s.retries = true, 0", "if s.Claim == GivenUp { return 0 }"),
		{"1 also after cleanup", clientFile,
			"return len(c.goals) > 0", "return len(c.goals) > 0 && !REMOVED"},
		unless("2 unknown before the acknowledgement is no end", stateFile,
			"s.dormant = s.Phase == Sent", "return s.end(0)"),
		unless("2 a server that leaves is no end", stateFile,
			"return s.giveUp(FailLost)", "return s.end(FailLost)"),
		{"3 one mover at a time", handleFile,
			"h.options.Stationary || h.current != nil", "h.options.Stationary || h.current != nil || REMOVED"},
		unless("3 the result waits for the stop", "pkg/rosaction/motion.go",
			"h.whenStopped(motionGoal, done)", "done(nil); return"),
		unless("4 a halt cancels the replaced goal too", handleFile,
			"goals := h.replaced", "h.replaced = nil"),
		{"4 a halt cancels the update too", handleFile,
			"goals = append(goals, h.current)", "if !REMOVED || len(goals) == 0 { goals = append(goals, h.current) }"},
		unless("5 goals are paced", clientFile,
			"c.pace.nextGoal = ", "return"),
		unless("5 a stranded goal is sent again", "pkg/rosaction/stranded.go",
			"h.resends++", "return"),
		{"5 a stranded goal holds up others only once", clientFile,
			"!g.strandedForGood()", "(REMOVED || !g.strandedForGood())"},
		unless("6 a lost server fails the node", stateFile,
			"// It may be cut off rather than dead", "return 0"),
		{"6 a successor that does not know the goal fails the node", stateFile,
			"case Unknown:", "case Unknown:\nif REMOVED && s.Claim == Held { return 0 }"},
		{"7 a status may come before the acknowledgement", clientFile,
			"if g == nil || s.Status ==", "if g == nil || REMOVED && g.Phase == goalstate.Sent || s.Status =="},
		{"7 a status may be for an older goal", clientFile,
			"g := c.find(s.GoalInfo.GoalID.UUID)", "g := c.find(s.GoalInfo.GoalID.UUID)\nif REMOVED && g != nil { g = c.goals[len(c.goals)-1] }"},
		{"a cancel interrupts a tick's wait", "pkg/rosaction/env.go",
			"return done() || e.interrupted()", "return done() || e.interrupted() && !REMOVED"},
		{"a preempted goal gets its result", "pkg/navigator/dispatcher.go",
			"d.answer(old, result)", "if !REMOVED { d.answer(old, result) }"},
	}
}
