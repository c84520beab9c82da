// What Nav2's navigator gives its tree nodes: a ROS node, TF, odometry and the timeouts.
#pragma once

#include <memory>
#include <optional>

#include "bt.hpp"
#include "wire.hpp"

namespace rclcpp {
class Node;
}

namespace host::graph {

// Reads the ROS arguments. It does not yet join the graph.
void init(int argc, char** argv);

void join(const wire::Start& start);
void leave();

// Returns the entry that Nav2 has under this key, if it is one that never changes.
std::optional<BT::Any> entry(const std::string& key);

// The node for libraries of BehaviorTree.ROS2, which is null before join.
std::shared_ptr<rclcpp::Node> plain_node();

}  // namespace host::graph
