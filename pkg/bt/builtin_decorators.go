package bt

// mapper is Inverter, ForceSuccess, ForceFailure and KeepRunningUntilFailure:
// it ticks its child, and looks its own result up in a table.
type mapper struct {
	node    *Node
	results [Skipped + 1]Status
}

// mapping returns the constructor of a decorator with those results for its child's SUCCESS, FAILURE and SKIPPED.
func mapping(success, failure, skipped Status) func(*Node) *mapper {
	return func(n *Node) *mapper {
		return &mapper{node: n, results: [...]Status{Running: Running, Success: success, Failure: failure, Skipped: skipped}}
	}
}

func (m *mapper) Tick() (Status, error) {
	m.node.SetStatus(Running)
	status, err := m.node.only.Tick()
	if status.Completed() { // as tickOnly does, but in a deep tree each call frame counts
		m.node.only.SetStatus(Idle)
	}
	return m.results[status], err
}

func (*mapper) Halt() {}

// tickOnly ticks the child of a decorator, and resets it if it completes.
func (n *Node) tickOnly() (Status, error) {
	status, err := n.only.Tick()
	if status.Completed() {
		n.only.SetStatus(Idle)
	}
	return status, err
}

// subtree is SubTree and SubTreePlus, whose work was done at load. It passes on its child's result.
type subtree struct{ node *Node }

func (s *subtree) Tick() (Status, error) {
	if s.node.status == Idle {
		s.node.SetStatus(Running)
	}
	return s.node.tickOnly()
}

func (*subtree) Halt() {}

// runOnce is RunOnce: once its child has completed it never ticks it again, even after a halt.
type runOnce struct {
	ThenSkip In[bool] `port:"then_skip" default:"true" help:"afterwards return SKIPPED, and not the child's result"`
	node     *Node
	result   Status
}

func (r *runOnce) Tick() (Status, error) {
	if r.result != Idle {
		if skip, err := r.ThenSkip.Get(); skip || err != nil {
			return Skipped, nil
		}
		return r.result, nil
	}
	r.node.SetStatus(Running)
	status, err := r.node.tickOnly()
	if status.Completed() {
		r.result = status
	}
	return status, err
}

func (*runOnce) Halt() {}

func (r *runOnce) Reset() { r.result = Idle }

// always is AlwaysSuccess and AlwaysFailure.
type always struct{ result Status }

func (a *always) Tick() (Status, error) { return a.result, nil }
