// Nodes that do what plugins should not, and some that do rare things. `make test-ros` runs them.

#include <unistd.h>

#include <cstdlib>

#include <nav2_msgs/action/spin.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>

#include "ros_node.hpp"

#if __has_include(<behaviortree_cpp/bt_factory.h>)
#include <behaviortree_cpp/bt_factory.h>
using ThreadedAction = BT::ThreadedAction;
#else
#include <behaviortree_cpp_v3/bt_factory.h>
using ThreadedAction = BT::AsyncActionNode;
#endif

namespace {

// Sends a goal and blocks until it has ended. It never cancels it.
template <typename Base>
class BlockingSpin : public Base {
 public:
  BlockingSpin(const std::string& name, const BT::NodeConfiguration& config) : Base(name, config) {}

  static BT::PortsList providedPorts() { return {BT::InputPort<double>("yaw"), BT::OutputPort<int>("seconds")}; }

  BT::NodeStatus tick() override {
    using Spin = nav2_msgs::action::Spin;
    const auto node = this->config().blackboard->template get<RosNode::SharedPtr>("node");
    const auto client = rclcpp_action::create_client<Spin>(node, "spin");
    client->wait_for_action_server();
    Spin::Goal goal;
    goal.target_yaw = static_cast<float>(this->template getInput<double>("yaw").value());
    auto handle = client->async_send_goal(goal);
    rclcpp::spin_until_future_complete(node, handle);
    auto result = client->async_get_result(handle.get());
    rclcpp::spin_until_future_complete(node, result);
    this->setOutput("seconds", result.get().result->total_elapsed_time.sec);
    return BT::NodeStatus::SUCCESS;
  }
};

// Shares one client with the others of its type, as the nodes of BehaviorTree.ROS2 do.
class SharingSpin : public BT::StatefulActionNode {
  using Spin = nav2_msgs::action::Spin;

 public:
  SharingSpin(const std::string& name, const BT::NodeConfiguration& config)
      : BT::StatefulActionNode(name, config), node_(config.blackboard->get<RosNode::SharedPtr>("node")) {
    static std::weak_ptr<rclcpp_action::Client<Spin>> shared;
    shared = client_ = shared.expired() ? rclcpp_action::create_client<Spin>(node_, "spin") : shared.lock();
    client_->wait_for_action_server();
  }

  static BT::PortsList providedPorts() { return {}; }

  BT::NodeStatus onStart() override {
    ended_ = false;
    rclcpp_action::Client<Spin>::SendGoalOptions options;
    options.result_callback = [this](const auto&) { ended_ = true; };
    client_->async_send_goal(Spin::Goal(), options);
    return BT::NodeStatus::RUNNING;
  }

  BT::NodeStatus onRunning() override {
    rclcpp::spin_some(node_->get_node_base_interface());
    return ended_ ? BT::NodeStatus::SUCCESS : BT::NodeStatus::RUNNING;
  }

  void onHalted() override {}

 private:
  RosNode::SharedPtr node_;
  rclcpp_action::Client<Spin>::SharedPtr client_;
  bool ended_ = false;
};

}  // namespace

BT_REGISTER_NODES(factory) {
  factory.registerNodeType<BlockingSpin<BT::SyncActionNode>>("BlockingSpin");
  factory.registerNodeType<BlockingSpin<ThreadedAction>>("ThreadedSpin");
  factory.registerNodeType<SharingSpin>("SharingSpin");
  factory.registerSimpleCondition("Crash", [](BT::TreeNode&) -> BT::NodeStatus { std::abort(); });
  factory.registerSimpleCondition("Throw", [](BT::TreeNode&) -> BT::NodeStatus { throw std::runtime_error("no camera"); });
  factory.registerSimpleCondition("Block", [](BT::TreeNode&) -> BT::NodeStatus {
    while (true) {
      pause();
    }
  });
}
