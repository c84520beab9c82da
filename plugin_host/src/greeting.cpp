#include "greeting.hpp"

#include <rcl/client.h>
#include <rcl/error_handling.h>

#include <chrono>
#include <thread>

#include <action_msgs/srv/cancel_goal.hpp>
#include <rosidl_typesupport_cpp/service_type_support.hpp>

namespace host {
namespace {

using action_msgs::srv::CancelGoal;
using Clock = std::chrono::steady_clock;

constexpr int kQuestions = 8;
constexpr std::chrono::milliseconds kAskAgain{250};

bool answers(const rcl_client_t& client) {
  CancelGoal::Request request;
  request.goal_info.goal_id.uuid.fill(0xff);  // no goal has this ID; zero would cancel them all
  int64_t sequence_number = 0;
  if (rcl_send_request(&client, &request, &sequence_number) != RCL_RET_OK) {
    rcl_reset_error();
  }
  CancelGoal::Response response;
  rmw_request_id_t header;
  for (const auto deadline = Clock::now() + kAskAgain; Clock::now() < deadline;) {
    if (rcl_take_response(&client, &header, &response) == RCL_RET_OK) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace

void greet(const rcl_node_t* node, const std::string& cancel_service) {
  rcl_client_t client = rcl_get_zero_initialized_client();
  const rcl_client_options_t options = rcl_client_get_default_options();
  const auto* type = rosidl_typesupport_cpp::get_service_type_support_handle<CancelGoal>();
  if (rcl_client_init(&client, node, type, cancel_service.c_str(), &options) != RCL_RET_OK) {
    rcl_reset_error();
    return;
  }
  for (int asked = 0; asked < kQuestions; asked++) {
    if (answers(client)) {
      break;
    }
  }
  if (rcl_client_fini(&client, const_cast<rcl_node_t*>(node)) != RCL_RET_OK) {
    rcl_reset_error();
  }
}

}  // namespace host
