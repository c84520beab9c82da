// Sends one NavigateToPose goal the moment that it sees the server, as a user's short program does, and prints what
// came of it. It never asks twice, so a lost reply shows.
#include <chrono>
#include <iostream>
#include <nav2_msgs/action/navigate_to_pose.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>

namespace {

using nav2_msgs::action::NavigateToPose;

constexpr std::chrono::seconds patience(20);

const char *navigate() {
  auto node = rclcpp::Node::make_shared("fresh_client");
  auto arrives = [&](const auto &future) {
    return rclcpp::spin_until_future_complete(node, future, patience) == rclcpp::FutureReturnCode::SUCCESS;
  };
  auto client = rclcpp_action::create_client<NavigateToPose>(node, "navigate_to_pose");
  if (!client->wait_for_action_server(patience)) return "no server";

  NavigateToPose::Goal goal;
  goal.pose.header.frame_id = "map";
  auto acknowledgement = client->async_send_goal(goal);
  if (!arrives(acknowledgement)) return "no acknowledgement";
  if (!acknowledgement.get()) return "rejected";

  auto result = client->async_get_result(acknowledgement.get());
  if (!arrives(result)) return "no result";
  return result.get().code == rclcpp_action::ResultCode::SUCCEEDED ? "succeeded" : "failed";
}

}  // namespace

int main(int argc, char **argv) {
  rclcpp::init(argc, argv);
  std::cout << navigate() << std::endl;
  rclcpp::shutdown();
}
