package navigator

import (
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A treeLog publishes the status changes of each tick on behavior_tree_log.
type treeLog struct {
	node      *ros.Node
	publisher *ros.Publisher[nav2_msgs.BehaviorTreeLog]
	withIdle  bool
	message   nav2_msgs.BehaviorTreeLog
	tree      *bt.Tree
	unobserve func() // nil while nobody listens
}

// TreeLog is the WatcherFactory for behavior_tree_log. It is off without a ROS node.
func TreeLog(host Host) (_ runner.Watcher, err error) {
	node, withIdle := host.Node, true
	if node == nil {
		return nil, nil
	}
	if node.Distro() >= distro.Lyrical {
		withIdle, err = ros.Declare(node.Parameters(), "bt_log_idle_transitions", true, "include changes to IDLE in behavior_tree_log")
		if err != nil {
			return nil, err
		}
	}
	publisher, err := ros.NewPublisher(node, nav2_msgs.BehaviorTreeLogType(), "behavior_tree_log", ros.QoS{Depth: 10})
	if err != nil {
		return nil, err
	}
	return &treeLog{node: node, publisher: publisher, withIdle: withIdle}, nil
}

func (l *treeLog) RunStarted(run runner.Run) {
	l.tree = run.Tree
	l.BeforeStep()
}

// BeforeStep observes the tree only for a subscriber, since noting a change costs several times as much as making it.
func (l *treeLog) BeforeStep() { l.observe(l.publisher.HasSubscribers()) }

func (l *treeLog) Ticked() { l.flush() }

func (l *treeLog) RunEnded(runner.Outcome) {
	l.flush()
	l.observe(false)
	l.tree = nil
}

func (l *treeLog) observe(wanted bool) {
	switch {
	case wanted && l.unobserve == nil:
		l.unobserve = l.tree.Observe(l.record)
	case !wanted && l.unobserve != nil:
		l.unobserve()
		l.unobserve = nil
	}
}

func (l *treeLog) Close() error { return l.publisher.Close() }

func (l *treeLog) record(n *bt.Node, from, to bt.Status) {
	if from == bt.Skipped || to == bt.Skipped || to == bt.Idle && !l.withIdle {
		return
	}
	l.message.EventLog = append(l.message.EventLog, nav2_msgs.BehaviorTreeStatusChange{
		Timestamp:      builtin_interfaces.TimeOf(l.node.Loop().Now()),
		NodeName:       n.Name(),
		UID:            uint16(n.UID()),
		PreviousStatus: from.String(),
		CurrentStatus:  to.String(),
	})
}

func (l *treeLog) flush() {
	if len(l.message.EventLog) > 0 {
		l.message.Timestamp = builtin_interfaces.TimeOf(l.node.Clock().Now())
		if err := l.publisher.Publish(&l.message); err != nil {
			l.node.Logger().Debug("behavior_tree_log lost a message", zap.Error(err))
		}
	}
	l.message.EventLog = l.message.EventLog[:0]
}
