package nav2

import (
	"cmp"
	"errors"
	"io"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func (c catalog) pauseResume() error {
	return bt.RegisterControl(c.registry, "PauseResumeController",
		"Runs its first child until a service pauses it. Optional children: while paused, on pause, on resume.",
		func(n *bt.Node) (*pauseResumeController, error) {
			return &pauseResumeController{node: n, env: c.env}, nil
		}, bt.WithChildren(1, 4))
}

// A pausePhase is also the index of the child that runs during it.
type pausePhase int

const (
	resumed pausePhase = iota
	paused
	pausing
	resuming
)

// pauseResumeController follows a pauseSwitch through the phases. Only the
// first child's SUCCESS ends it, while any child's FAILURE does.
type pauseResumeController struct {
	PauseService  bt.In[string] `port:"pause_service_name" help:"std_srvs/Trigger service that pauses"`
	ResumeService bt.In[string] `port:"resume_service_name" help:"std_srvs/Trigger service that resumes"`

	node   *bt.Node
	env    *rosaction.Env
	wanted *pauseSwitch
	phase  pausePhase
}

func (p *pauseResumeController) Init() (err error) {
	var pause, resume string
	if err := cmp.Or(required(&p.PauseService, &pause), required(&p.ResumeService, &resume)); err != nil {
		return err
	}
	p.wanted, err = rosaction.Shared(p.env, pause+" "+resume, func(node *ros.Node) (*pauseSwitch, error) {
		return servePauseSwitch(node, pause, resume)
	})
	return err
}

func (p *pauseResumeController) Tick() (bt.Status, error) {
	p.node.SetStatus(bt.Running)
	switch {
	case p.wanted.paused && (p.phase == resumed || p.phase == resuming):
		p.enter(pausing)
	case !p.wanted.paused && p.phase == paused:
		p.enter(resuming)
	}
	status := bt.Success
	if children := p.node.Children(); int(p.phase) < len(children) {
		var err error
		if status, err = children[p.phase].Tick(); err != nil || status == bt.Running {
			return status, err
		}
	}
	switch {
	case status == bt.Failure:
		p.Halt()
		return bt.Failure, nil
	case p.phase == resumed:
		p.Halt()
		return bt.Success, nil
	case p.phase == pausing:
		p.enter(paused)
	case p.phase == resuming:
		p.enter(resumed)
	}
	return bt.Running, nil
}

func (p *pauseResumeController) enter(phase pausePhase) {
	p.node.ResetChildren()
	p.phase = phase
}

// Halt leaves the switch alone: a robot that was paused stays so until someone resumes it.
func (p *pauseResumeController) Halt() { p.enter(resumed) }

// pauseSwitch is what the two services last asked for. They answer between goals too.
type pauseSwitch struct {
	paused        bool
	pause, resume io.Closer
}

func servePauseSwitch(node *ros.Node, pause, resume string) (s *pauseSwitch, err error) {
	s = new(pauseSwitch)
	if s.pause, err = s.serve(node, pause, true, "already paused"); err != nil {
		return nil, err
	}
	if s.resume, err = s.serve(node, resume, false, "not paused"); err != nil {
		return nil, errors.Join(err, s.pause.Close())
	}
	return s, nil
}

func (s *pauseSwitch) serve(node *ros.Node, name string, position bool, refusal string) (io.Closer, error) {
	return ros.Serve(node, std_srvs.TriggerService(), name, func(_ *std_srvs.TriggerRequest, reply func(*std_srvs.TriggerResponse)) {
		if s.paused == position {
			reply(&std_srvs.TriggerResponse{Message: refusal})
			return
		}
		s.paused = position
		reply(&std_srvs.TriggerResponse{Success: true})
	})
}

func (s *pauseSwitch) Close() error { return errors.Join(s.pause.Close(), s.resume.Close()) }
