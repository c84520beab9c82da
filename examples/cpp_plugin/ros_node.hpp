// The type of the blackboard's "node", which Nav2 changed in Lyrical.
#pragma once

#if __has_include(<nav2_ros_common/lifecycle_node.hpp>)
#include <nav2_ros_common/lifecycle_node.hpp>
using RosNode = nav2::LifecycleNode;
#else
#include <rclcpp/rclcpp.hpp>
using RosNode = rclcpp::Node;
#endif
