package bt

// tickPreempted is the tick of an asynchronous action in a tree that has been preempted.
//
// An outdated action is halted and started again, and its result is never passed on. A drive is first left to go on
// while any of its inputs is outdated. No action starts on such an input: it is RUNNING until the input is replaced,
// or the tree restarts. The exception is a [Repeater], whose RUNNING could make a reactive parent halt the drive.
func (s *statefulTicker) tickPreempted() (Status, error) {
	n, t := s.node, s.node.trace
	wasRunning := n.status == Running
	switch {
	case wasRunning && !t.waiting && !n.interrupted:
		if status, goesOn, err := s.goOn(); goesOn {
			return status, err
		}
	case n.status.Completed() && n.keepsResult && (!t.isOutdated() || n.drives()):
		return n.status, nil // a later step may be driving by now, so only a restart can redo a drive
	}
	if t.started != t.ticked {
		t.start()
	}
	if t.hasOutdatedInput() && (wasRunning || n.keepsResult) {
		t.waiting, t.stamp, t.unchecked = true, t.base, true
		return Running, nil
	}
	return s.start()
}

// goOn ticks a running action. If its work has to be dropped, it stops the action and reports false.
func (s *statefulTicker) goOn() (status Status, goesOn bool, err error) {
	n, t := s.node, s.node.trace
	if t.isOutdated() && !n.drives() {
		return Idle, false, n.interrupt()
	}
	switch status, err = s.action.OnRunning(); {
	case err != nil, !t.isOutdated(), status == Running && t.hasOutdatedInput():
		return status, true, err
	case status == Running:
		return Idle, false, n.interrupt()
	}
	n.hasReason = false
	return Idle, false, nil
}
