// Nodes that turn the robot to look around. They pass a type of their own through the blackboard.

#include <cmath>

#include <nav2_behavior_tree/bt_action_node.hpp>
#include <nav2_msgs/action/spin.hpp>

#include "ros_node.hpp"

#if __has_include(<behaviortree_cpp/bt_factory.h>)
#include <behaviortree_cpp/bt_factory.h>
#else
#include <behaviortree_cpp_v3/bt_factory.h>
#endif

namespace survey {

struct Plan {
  int stops;
  double turn;
};

// Shares a full turn among some stops. Without the port, it takes their number from a parameter.
class PlanSurvey : public BT::SyncActionNode {
 public:
  PlanSurvey(const std::string& name, const BT::NodeConfiguration& config) : BT::SyncActionNode(name, config) {}

  static BT::PortsList providedPorts() { return {BT::InputPort<int>("stops", "how often to stop"), BT::OutputPort<Plan>("plan")}; }

  BT::NodeStatus tick() override {
    int stops = 0;
    if (!getInput("stops", stops)) {
      config().blackboard->get<RosNode::SharedPtr>("node")->get_parameter("survey_stops", stops);
    }
    if (stops < 1) {
      return BT::NodeStatus::FAILURE;
    }
    setOutput("plan", Plan{stops, 2 * M_PI / stops});
    return BT::NodeStatus::SUCCESS;
  }
};

// Runs its child once for each stop.
class AtEachStop : public BT::DecoratorNode {
 public:
  AtEachStop(const std::string& name, const BT::NodeConfiguration& config) : BT::DecoratorNode(name, config) {}

  static BT::PortsList providedPorts() { return {BT::InputPort<Plan>("plan"), BT::OutputPort<int>("stop", "counts from 1")}; }

  BT::NodeStatus tick() override {
    if (status() == BT::NodeStatus::IDLE) {
      done_ = 0;
    }
    setStatus(BT::NodeStatus::RUNNING);
    for (const int stops = getInput<Plan>("plan").value().stops; done_ < stops; done_++) {
      setOutput("stop", done_ + 1);
      if (const auto result = child_node_->executeTick(); result != BT::NodeStatus::SUCCESS) {
        return result;
      }
      haltChild();
    }
    return BT::NodeStatus::SUCCESS;
  }

 private:
  int done_ = 0;
};

// Turns to the next stop.
class Turn : public nav2_behavior_tree::BtActionNode<nav2_msgs::action::Spin> {
 public:
  Turn(const std::string& name, const BT::NodeConfiguration& config) : BtActionNode(name, "spin", config) {}

  static BT::PortsList providedPorts() { return providedBasicPorts({BT::InputPort<Plan>("plan")}); }

  void on_tick() override { goal_.target_yaw = static_cast<float>(getInput<Plan>("plan").value().turn); }
};

}  // namespace survey

BT_REGISTER_NODES(factory) {
  factory.registerNodeType<survey::PlanSurvey>("PlanSurvey");
  factory.registerNodeType<survey::AtEachStop>("AtEachStop");
  factory.registerNodeType<survey::Turn>("Turn");
}
