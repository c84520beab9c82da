#include "goals.hpp"

#include <rcl/error_handling.h>
#include <rcl/graph.h>
#include <rcl/subscription.h>
#include <rcl_action/action_client.h>
#include <rclcpp/version.h>

#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include <rclcpp_action/client.hpp>
#include <rosidl_typesupport_introspection_cpp/identifier.hpp>
#include <rosidl_typesupport_introspection_cpp/message_introspection.hpp>

#include "fiber.hpp"
#include "greeting.hpp"
#include "hook.hpp"
#include "link.hpp"

namespace host::goals {
namespace {

struct Originals {
#define ORIGINAL(function) decltype(::function)* function = original<decltype(::function)>(#function)
  ORIGINAL(rcl_client_init);
  ORIGINAL(rcl_subscription_init);
  ORIGINAL(rcl_service_server_is_available);
  ORIGINAL(rcl_action_client_init);
  ORIGINAL(rcl_action_client_fini);
  ORIGINAL(rcl_action_server_is_available);
  ORIGINAL(rcl_action_send_goal_request);
  ORIGINAL(rcl_action_take_goal_response);
  ORIGINAL(rcl_action_send_cancel_request);
  ORIGINAL(rcl_action_send_result_request);
  ORIGINAL(rcl_action_take_result_response);
  ORIGINAL(rcl_action_take_feedback);
#undef ORIGINAL
};

const Originals& rcl() {
  static const Originals originals;
  return originals;
}

// Requests that are never answered must not pile up.
constexpr size_t kMaxOpen = 256;

struct Client {
  wire::Goal about;                          // its server, and the node that used it last
  std::map<int64_t, std::string> sent, asked;  // the goal of each open request, by sequence number
  std::set<std::string> silent;              // goals that have given no feedback
  bool greeted = false;
};

// The lock is held across a send, so that its reply finds the sequence number.
std::mutex lock;
std::map<const rcl_action_client_t*, Client> clients;

thread_local uint32_t running_node = 0;
thread_local bool withdrawn = false;
thread_local wire::Goal* connecting = nullptr;  // during rcl_action_client_init
thread_local std::string missing_server;
thread_local const rcl_action_client_t* looked_for = nullptr;  // the client that last looked for its server
thread_local std::optional<bool> may_send;                     // the goal that rclcpp is passing to rcl

// The goal's ID is the first field of every request and of feedback.
std::string id_in(const void* message) { return {static_cast<const char*>(message), 16}; }

// So is the bool of an acknowledgement, and the status of a result.
uint8_t first_byte(const void* message) { return *static_cast<const uint8_t*>(message); }

bool strip_suffix(std::string& text, const std::string& suffix) {
  const bool has = text.size() >= suffix.size() && text.compare(text.size() - suffix.size(), suffix.size(), suffix) == 0;
  if (has) {
    text.resize(text.size() - suffix.size());
  }
  return has;
}

std::string name_of(const rosidl_action_type_support_t* action) {
  namespace introspection = rosidl_typesupport_introspection_cpp;
  const auto* support = get_message_typesupport_handle(action->feedback_message_type_support, introspection::typesupport_identifier);
  if (support == nullptr) {
    rcl_reset_error();
    return "";
  }
  const auto* members = static_cast<const introspection::MessageMembers*>(support->data);
  std::string package = members->message_namespace_, name = members->message_name_;
  strip_suffix(package, "::action");
  strip_suffix(name, "_FeedbackMessage");
  return package + "/action/" + name;
}

// Before Jazzy, rcl_action ignores a remapping of the whole action, which the navigator's own nodes follow.
std::string remapped(const rcl_node_t* node, const char* action) {
  if (RCLCPP_VERSION_MAJOR >= 28) {
    return action;
  }
  const rcl_allocator_t allocator = rcl_get_default_allocator();
  char* resolved = nullptr;
  if (rcl_node_resolve_name(node, action, allocator, false, false, &resolved) != RCL_RET_OK) {
    rcl_reset_error();
    return action;  // which rcl_action then refuses
  }
  std::string name = resolved;
  allocator.deallocate(resolved, allocator.state);
  return name;
}

wire::Goal report(const rcl_action_client_t* client, wire::Event event, std::string id) {
  const std::lock_guard guard(lock);
  wire::Goal& about = clients[client].about;
  about.node = running_node != 0 ? running_node : about.node;
  wire::Goal goal = about;
  goal.event = event;
  goal.id = std::move(id);
  return goal;
}

void remember(std::map<int64_t, std::string>& open, int64_t sequence_number, std::string id) {
  if (open.size() == kMaxOpen) {
    open.erase(open.begin());
  }
  open[sequence_number] = std::move(id);
}

void report_reply(const rcl_action_client_t* client, std::map<int64_t, std::string> Client::*open, int64_t sequence_number,
                  wire::Event event, uint8_t status) {
  std::unique_lock guard(lock);
  auto request = (clients[client].*open).extract(sequence_number);
  guard.unlock();
  if (request) {
    wire::Goal goal;
    goal.event = event;
    goal.id = request.mapped();
    goal.status = status;
    link::send(goal);
  }
}

rcl_ret_t send_now(const rcl_action_client_t* client, const void* request, int64_t* sequence_number) {
  const std::lock_guard guard(lock);
  const rcl_ret_t result = rcl().rcl_action_send_goal_request(client, request, sequence_number);
  if (result == RCL_RET_OK) {
    Client& known = clients[client];
    remember(known.sent, *sequence_number, id_in(request));
    if (known.silent.size() == kMaxOpen) {
      known.silent.clear();
    }
    known.silent.insert(id_in(request));
  }
  return result;
}

// Returns the navigator's answer, which comes when the goal may go, or never will.
std::future<wire::Answer> offer(const rcl_action_client_t* client, const void* request, bool yields) {
  return link::ask_later(report(client, yields ? wire::Event::OffersAndYields : wire::Event::OffersAndBlocks, id_in(request)));
}

auto* rclcpp_send_goal() {
  using Send = void(rclcpp_action::ClientBase*, std::shared_ptr<void>, std::function<void(std::shared_ptr<void>)>);
  static auto* const send = original<Send>("_ZN13rclcpp_action10ClientBase17send_goal_requestESt10shared_ptrIvESt8functionIFvS2_EE");
  return send;
}

}  // namespace

void check_hooks() {
  rcl();
  rclcpp_send_goal();
}

Scope::Scope(uint32_t node, bool is_withdrawn)
    : outer_node_(std::exchange(running_node, node)), outer_withdrawn_(std::exchange(withdrawn, is_withdrawn)) {}

Scope::~Scope() {
  running_node = outer_node_;
  withdrawn = outer_withdrawn_;
}

uint32_t Scope::node() { return running_node; }

std::string take_missing_server() { return std::exchange(missing_server, ""); }

}  // namespace host::goals

using namespace host;
using namespace host::goals;

// Each endpoint of an action can be remapped on its own, so their names are taken as they are made.
rcl_ret_t rcl_client_init(rcl_client_t* client, const rcl_node_t* node, const rosidl_service_type_support_t* type,
                          const char* name, const rcl_client_options_t* options) {
  const rcl_ret_t result = rcl().rcl_client_init(client, node, type, name, options);
  if (std::string action = name; result == RCL_RET_OK && connecting != nullptr && strip_suffix(action, "/_action/cancel_goal")) {
    connecting->server = connecting->cancel_service = rcl_client_get_service_name(client);
    strip_suffix(connecting->server, "/_action/cancel_goal");
  }
  return result;
}

rcl_ret_t rcl_subscription_init(rcl_subscription_t* subscription, const rcl_node_t* node, const rosidl_message_type_support_t* type,
                                const char* name, const rcl_subscription_options_t* options) {
  const rcl_ret_t result = rcl().rcl_subscription_init(subscription, node, type, name, options);
  if (std::string action = name; result == RCL_RET_OK && connecting != nullptr && strip_suffix(action, "/_action/status")) {
    connecting->status_topic = rcl_subscription_get_topic_name(subscription);
  }
  return result;
}

rcl_ret_t rcl_action_client_init(rcl_action_client_t* client, rcl_node_t* node, const rosidl_action_type_support_t* type,
                                 const char* name, const rcl_action_client_options_t* options) {
  wire::Goal about;
  connecting = &about;
  const rcl_ret_t result = rcl().rcl_action_client_init(client, node, type, remapped(node, name).c_str(), options);
  connecting = nullptr;
  if (result == RCL_RET_OK) {
    about.type = name_of(type);
    about.node = running_node;
    link::send(about);
    const std::lock_guard guard(lock);
    clients[client] = Client{about, {}, {}, {}};
  }
  return result;
}

rcl_ret_t rcl_action_client_fini(rcl_action_client_t* client, rcl_node_t* node) {
  {
    const std::lock_guard guard(lock);
    clients.erase(client);
  }
  return rcl().rcl_action_client_fini(client, node);
}

rcl_ret_t rcl_service_server_is_available(const rcl_node_t* node, const rcl_client_t* client, bool* available) {
  const rcl_ret_t result = rcl().rcl_service_server_is_available(node, client, available);
  missing_server = result == RCL_RET_OK && !*available ? rcl_client_get_service_name(client) : "";
  return result;
}

rcl_ret_t rcl_action_server_is_available(const rcl_node_t* node, const rcl_action_client_t* client, bool* available) {
  const rcl_ret_t result = rcl().rcl_action_server_is_available(node, client, available);
  std::unique_lock guard(lock);
  Client& known = clients[client];
  missing_server = result == RCL_RET_OK && !*available ? known.about.server : "";
  looked_for = client;
  if (result == RCL_RET_OK && *available && !std::exchange(known.greeted, true)) {
    const std::string cancel_service = known.about.cancel_service;
    guard.unlock();
    greet(node, cancel_service);
  }
  return result;
}

// A goal waits here and not in rcl, where rclcpp would hold the client's lock. Other nodes are ticked meanwhile, and they
// may share the client or spin its ROS node. For a tick that is suspended, a thread sends the goal as soon as it may go.
void rclcpp_action::ClientBase::send_goal_request(std::shared_ptr<void> request, ResponseCallback callback) {
  const auto send = [&](bool allowed) {
    may_send = allowed;
    rclcpp_send_goal()(this, request, callback);
  };
  if (withdrawn) {
    return send(false);
  }
  action_server_is_ready();  // which shows its rcl client
  const bool yields = Fiber::active();
  auto answer = offer(looked_for, request.get(), yields);
  auto sending = std::async(yields ? std::launch::async : std::launch::deferred, [&] { send(answer.get().yes); });
  if (yields) {
    Fiber::yield();
  }
  sending.get();
}

rcl_ret_t rcl_action_send_goal_request(const rcl_action_client_t* client, const void* request, int64_t* sequence_number) {
  const auto answered = std::exchange(may_send, std::nullopt);
  const bool allowed = answered ? *answered : !withdrawn && offer(client, request, false).get().yes;
  const rcl_ret_t result = allowed ? send_now(client, request, sequence_number) : RCL_RET_ERROR;
  if (result != RCL_RET_OK) {
    RCL_SET_ERROR_MSG("the navigator did not let the goal be sent");
  }
  return result;
}

rcl_ret_t rcl_action_take_goal_response(const rcl_action_client_t* client, rmw_request_id_t* header, void* response) {
  const rcl_ret_t result = rcl().rcl_action_take_goal_response(client, header, response);
  if (result == RCL_RET_OK) {
    report_reply(client, &Client::sent, header->sequence_number, first_byte(response) ? wire::Event::Accepted : wire::Event::Rejected, 0);
  }
  return result;
}

// The navigator must know of a cancel before it sees the effect, or it would take that for an operator's.
rcl_ret_t rcl_action_send_cancel_request(const rcl_action_client_t* client, const void* request, int64_t* sequence_number) {
  link::ask(report(client, wire::Event::Cancels, id_in(request)));
  return rcl().rcl_action_send_cancel_request(client, request, sequence_number);
}

rcl_ret_t rcl_action_send_result_request(const rcl_action_client_t* client, const void* request, int64_t* sequence_number) {
  const std::lock_guard guard(lock);
  const rcl_ret_t result = rcl().rcl_action_send_result_request(client, request, sequence_number);
  if (result == RCL_RET_OK) {
    remember(clients[client].asked, *sequence_number, id_in(request));
  }
  return result;
}

rcl_ret_t rcl_action_take_result_response(const rcl_action_client_t* client, rmw_request_id_t* header, void* response) {
  const rcl_ret_t result = rcl().rcl_action_take_result_response(client, header, response);
  if (result == RCL_RET_OK) {
    report_reply(client, &Client::asked, header->sequence_number, wire::Event::Ended, first_byte(response));
  }
  return result;
}

rcl_ret_t rcl_action_take_feedback(const rcl_action_client_t* client, void* feedback) {
  const rcl_ret_t result = rcl().rcl_action_take_feedback(client, feedback);
  std::unique_lock guard(lock);
  if (result == RCL_RET_OK && clients[client].silent.erase(id_in(feedback)) != 0) {
    guard.unlock();
    link::send(report(client, wire::Event::GaveFeedback, id_in(feedback)));
  }
  return result;
}
