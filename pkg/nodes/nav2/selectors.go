package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func (c catalog) selectors() error {
	return errors.Join(
		c.selector("PlannerSelector", "planner"),
		c.selector("ControllerSelector", "controller"),
		c.selector("SmootherSelector", "smoother"),
		c.selector("GoalCheckerSelector", "goal_checker"),
		c.selector("ProgressCheckerSelector", "progress_checker"),
		c.selector("PathHandlerSelector", "path_handler"),
	)
}

// selector registers one of the nodes that differ only in the kind of plugin that their ports are named after.
func (c catalog) selector(id, plugin string) error {
	words := strings.ReplaceAll(plugin, "_", " ")
	fallback, selected := "default_"+plugin, "selected_"+plugin
	manifest := bt.Manifest{
		ID: id, Kind: bt.KindAction, Help: "Outputs the " + words + " last named on a topic.",
		Ports: []bt.PortInfo{
			bt.InputPort[string]("topic_name", "latched std_msgs/String topic"),
			bt.InputPort[string](fallback, "the "+words+" until the topic names one"),
			bt.OutputPort[string](selected, "the "+words+" to use"),
		},
	}
	return c.registry.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
		topic, topicErr := bt.InputOf[string](n, "topic_name")
		initial, initialErr := bt.InputOf[string](n, fallback)
		output, outputErr := bt.OutputOf[string](n, selected)
		return bt.Sync(&selector{
			node: n, fallback: initial, selected: output,
			errNoChoice: fmt.Errorf("no %s has been selected, and %s is empty", words, fallback),
			choices: endpoint.Port[*latest[std_msgs.String]]{Name: topic, Open: func(topic string) (*latest[std_msgs.String], error) {
				return latestOn(c.env, std_msgs.StringType(), topic, ros.QoS{Depth: 1, TransientLocal: true})
			}},
		}), cmp.Or(topicErr, initialErr, outputErr)
	}, bt.WithDefault("topic_name", plugin+"_selector"))
}

type selector struct {
	node        *bt.Node
	fallback    bt.In[string]
	selected    bt.Out[string]
	errNoChoice error
	choices     endpoint.Port[*latest[std_msgs.String]]
	initial     string // the fallback as it was when first needed
}

func (s *selector) Init() error { return s.choices.Init() }

func (s *selector) Tick() (bt.Status, error) {
	choice, err := s.choices.Get()
	if err == nil && s.initial == "" {
		err = optional(&s.fallback, &s.initial)
	}
	if err != nil {
		return unreadable(s.node, err)
	}
	name := cmp.Or(choice.message.Data, s.initial)
	if name != "" {
		s.selected.Set(name)
	}
	return verdict(s.node, name != "", s.errNoChoice)
}
