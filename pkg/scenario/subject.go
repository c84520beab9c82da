package scenario

import (
	"errors"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A subject runs the tree under test, and gives the trial an ending for each goal.
type subject interface {
	// begin starts the tree, or gives it a new goal.
	begin(*goal) error
	cancel() error
	close() error
}

// An ending is how a goal ended.
type ending struct {
	result string
	code   int
	reason string
}

// A navigation is the navigator, with the trial as its client.
type navigation struct {
	*trial
	navigator *navigator.Navigator
	latest    rosidl.GoalID
}

func (g *goal) action() string {
	if g.served != nil {
		return g.served.Name
	}
	if g.through {
		return "navigate_through_poses"
	}
	return "navigate_to_pose"
}

func (t *trial) navigatorConfig() navigator.Config {
	return navigator.Config{
		Node: t.tested, NodeSets: append(slices.Clip(t.config.NodeSets), t.registerMocks), NodeFiles: t.nodeFiles,
		Plugins: t.config.Plugins, LoadPlugins: t.config.LoadPlugins, Getenv: t.config.getenv, Files: t.config.files(), MainTree: t.treeID,
	}
}

func newNavigation(t *trial) (_ subject, err error) {
	n := &navigation{trial: t}
	config := t.navigatorConfig()
	config.Watchers = []navigator.WatcherFactory{func(navigator.Host) (runner.Watcher, error) { return t, nil }}
	config.Only, config.OnlyTree = t.events[0].goal.action(), t.Tree
	n.navigator, err = navigator.New(config)
	if err != nil {
		return nil, err
	}
	started := false
	n.navigator.Start(func(cause error) { started, err = true, cause })
	t.loop.Await(settleTime, func() bool { return started })
	return n, err
}

func (n *navigation) begin(g *goal) error {
	if g.served != nil {
		return n.beginServed(*g.served)
	}
	goals := n.robot.goals(g.poses)
	if g.through {
		return sendGoal(n, nav2_msgs.NavigateThroughPosesAction(), g.action(), nav2_msgs.NavigateThroughPosesGoal{Poses: goals, PosesList: goals.Goals},
			func(r nav2_msgs.NavigateThroughPosesResult) ending {
				return ending{code: int(r.ErrorCode), reason: r.ErrorMsg}
			})
	}
	return sendGoal(n, nav2_msgs.NavigateToPoseAction(), g.action(), nav2_msgs.NavigateToPoseGoal{Pose: goals.Goals[0]},
		func(r nav2_msgs.NavigateToPoseResult) ending {
			return ending{code: int(r.ErrorCode), reason: r.ErrorMsg}
		})
}

func sendGoal[G, F, R any](n *navigation, action rosidl.Action[G, F, R], name string, goal G, read func(R) ending) error {
	id := n.node.NewUUID()
	n.latest = id
	onResult := func(response *rosidl.GetResultResponse[R]) {
		end := read(response.Result)
		switch response.Status {
		case action_msgs.GoalStatusStatusSucceeded:
			end.result = success
		case action_msgs.GoalStatusStatusCanceled:
			end.result = canceled
		default:
			end.result = failure
		}
		if id == n.latest {
			n.ended(end)
		}
	}
	return send(n.world, action.SendGoal(), name+sendGoalSuffix, rosidl.SendGoalRequest[G]{GoalID: id, Goal: goal}, func(*rosidl.SendGoalResponse) {
		n.report(send(n.world, action.GetResult(), name+actionInfix+"get_result", rosidl.GetResultRequest{GoalID: id}, onResult))
	})
}

func (n *navigation) cancel() error {
	name := n.events[0].goal.action() + cancelSuffix
	return send(n.world, action_msgs.CancelGoalService(), name, action_msgs.CancelGoalRequest{}, func(*action_msgs.CancelGoalResponse) {})
}

func (n *navigation) close() error {
	stopped := false
	n.navigator.Stop(func() { stopped = true })
	if !n.loop.Await(settleTime, func() bool { return stopped }) {
		return errors.New("the navigator did not stop")
	}
	return nil
}

// A solo is a tree on its own, as under the run command.
type solo struct {
	*trial
	host     *rosaction.Host
	executor *executor.Executor
	job      executor.Job
}

func newSolo(t *trial) (subject, error) {
	s := &solo{trial: t}
	s.host = rosaction.NewHost(rosaction.HostConfig{Distro: t.Distro, Connect: t.connect, Settings: t.robot.settings})
	s.executor = executor.New(executor.Config{Loop: t.loop, Host: s.host, Period: t.robot.settings.LoopDuration})
	s.executor.Watch(t)
	if err := s.executor.OfferPause(t.tested); err != nil {
		return s, err
	}
	registry, err := t.navigatorConfig().Registry(s.host.Env)
	if err != nil {
		return s, err
	}
	doc, err := t.navigatorConfig().ReadTree(t.Tree, nil)
	if err != nil {
		return s, err
	}
	s.job.Tree, err = s.executor.Build(registry, doc, bt.Options{
		Blackboard: bt.NewBlackboard(), Clock: t.tested.Clock(), DefaultFormat: navigator.DefaultFormat(t.Distro), Main: t.treeID,
	})
	t.loop.RunFor(0) // lets the clients find their servers
	return s, err
}

func (s *solo) begin(*goal) error {
	s.job.Tree.Connected = true // a scenario may be about a server that is missing
	s.job.Name, s.job.Done = s.Name, func(outcome runner.Outcome, err error) {
		end := ending{result: failure}
		switch {
		case err != nil:
			end.reason = err.Error()
		case outcome.Verdict == runner.Succeeded:
			end.result = success
		case outcome.Verdict == runner.Canceled:
			end.result = canceled
		}
		s.ended(end)
	}
	s.executor.Submit(&s.job)
	return nil
}

func (s *solo) cancel() error {
	s.job.Cancel(s.executor)
	return nil
}

func (s *solo) close() error {
	idle := false
	s.executor.Shut(errors.New("the scenario is over"))
	s.executor.WhenIdle(func() { idle = true })
	s.loop.Await(settleTime, func() bool { return idle })
	if s.job.Tree != nil {
		s.job.Tree.Close()
	}
	return s.host.Close()
}
