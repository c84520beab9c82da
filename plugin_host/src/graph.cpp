#include "graph.hpp"

#include <mutex>
#include <thread>

#include <rclcpp/rclcpp.hpp>

#include "cdr.hpp"

#if __has_include(<tf2_ros/buffer.hpp>)
#include <tf2_ros/buffer.hpp>
#include <tf2_ros/create_timer_ros.hpp>
#include <tf2_ros/transform_listener.hpp>
#else
#include <tf2_ros/buffer.h>
#include <tf2_ros/create_timer_ros.h>
#include <tf2_ros/transform_listener.h>
#endif

#ifdef HAS_NAV2_UTIL
#include <nav2_util/odometry_utils.hpp>
#endif
#if __has_include(<nav2_ros_common/lifecycle_node.hpp>)
#include <nav2_ros_common/lifecycle_node.hpp>
#define PLUGINS_GET_LIFECYCLE_NODE
#endif

namespace host::graph {
namespace {

using std::chrono::milliseconds;

#ifdef PLUGINS_GET_LIFECYCLE_NODE
using Node = nav2::LifecycleNode;
#else
using Node = rclcpp::Node;
#endif

// How long a new listener may take to hear where the robot is.
constexpr std::chrono::seconds kFirstTransform{2};

struct Graph {
  // Plugins may spin their node, so nothing else does. The listener is spun here.
  std::shared_ptr<Node> node, listener;
  std::shared_ptr<rclcpp::Node> plain_node;
  std::shared_ptr<tf2_ros::Buffer> tf;
  std::unique_ptr<tf2_ros::TransformListener> tf_listener;
  rclcpp::executors::SingleThreadedExecutor executor;
  std::thread spinner;
  std::atomic_bool leaving{false};
  std::chrono::steady_clock::time_point joined = std::chrono::steady_clock::now();
  std::once_flag awaited_tf;
  std::map<std::string, BT::Any> entries;
};

// Never destroyed: a plugin's thread may outlive main.
Graph* graph = nullptr;

// A node's own remappings come before those of the command line, which are for the navigator's name.
rclcpp::NodeOptions options_for(const std::string& name, const wire::Start& start, const wire::Texts& remaps = {}) {
  wire::Texts arguments = {"--ros-args", "-r", "__node:=" + name, "-r", "__ns:=" + start.space};
  for (const auto& remap : remaps) {
    arguments.insert(arguments.end(), {"-r", remap});
  }
  rclcpp::NodeOptions options;
  for (const auto& bytes : start.parameters) {
    if (const auto parameter = from_cdr<rcl_interfaces::msg::Parameter>(bytes); parameter.name == "use_sim_time") {
      options.append_parameter_override(parameter.name, parameter.value.bool_value);
    }
  }
  // Nobody would answer its parameter services.
  return options.arguments(arguments).start_parameter_services(false).start_parameter_event_publisher(false);
}

template <typename AnyNode>
std::shared_ptr<AnyNode> make_plugins_node(const std::string& name, const wire::Start& start) {
  auto node = std::make_shared<AnyNode>("_", options_for(name, start));
  for (const auto& bytes : start.parameters) {
    const auto parameter = rclcpp::Parameter::from_parameter_msg(from_cdr<rcl_interfaces::msg::Parameter>(bytes));
    try {
      if (!node->has_parameter(parameter.get_name())) {
        node->declare_parameter(parameter.get_name(), parameter.get_parameter_value());
      }
    } catch (const std::exception&) {  // such as 1 for 1.0, which the navigator takes
      node->declare_parameter(parameter.get_name(), parameter.get_parameter_value(), rcl_interfaces::msg::ParameterDescriptor(), true);
    }
  }
  return node;
}

void listen(const wire::Start& start) {
  auto& listener = graph->listener;
  listener = std::make_shared<Node>("_", options_for(start.listener, start, {"/tf:=" + start.tf, "/tf_static:=" + start.static_tf}));
  graph->tf = std::make_shared<tf2_ros::Buffer>(listener->get_clock());
  graph->tf->setCreateTimerInterface(
      std::make_shared<tf2_ros::CreateTimerROS>(listener->get_node_base_interface(), listener->get_node_timers_interface()));
  graph->tf->setUsingDedicatedThread(true);
  graph->tf_listener = std::make_unique<tf2_ros::TransformListener>(*graph->tf, listener, false);
  graph->entries["tf_buffer"] = BT::Any(graph->tf);
#ifdef HAS_NAV2_UTIL
  const double filter_duration = static_cast<double>(start.filter_duration) / 1000;
  graph->entries["odom_smoother"] = BT::Any(std::make_shared<nav2_util::OdomSmoother>(listener, filter_duration, start.odometry));
#endif
  graph->executor.add_node(listener->get_node_base_interface());
  graph->spinner = std::thread([] {
    while (!graph->leaving) {
      graph->executor.spin_once();
    }
  });
}

// In Nav2 the buffer has been filling since configure. Here the host may have been started for this very goal.
void await_first_transform() {
  const auto global = graph->node->get_parameter("global_frame").as_string();
  const auto base = graph->node->get_parameter("robot_base_frame").as_string();
  const tf2::BufferCore& buffer = *graph->tf;
  while (std::chrono::steady_clock::now() < graph->joined + kFirstTransform &&
         !(buffer._frameExists(global) && buffer._frameExists(base) && buffer.canTransform(global, base, tf2::TimePointZero))) {
    std::this_thread::sleep_for(milliseconds(5));
  }
}

}  // namespace

void init(int argc, char** argv) { rclcpp::init(argc, argv, rclcpp::InitOptions(), rclcpp::SignalHandlerOptions::None); }

void join(const wire::Start& start) {
  graph = new Graph;
  graph->node = make_plugins_node<Node>(start.node, start);
#ifdef PLUGINS_GET_LIFECYCLE_NODE
  graph->node->configure();
  graph->node->activate();
  graph->plain_node = make_plugins_node<rclcpp::Node>(start.listener + "_rclcpp_node", start);
#else
  graph->plain_node = graph->node;
#endif
  graph->entries = {
      {"node", BT::Any(graph->node)},
      {"bt_loop_duration", BT::Any(milliseconds(start.loop_duration))},
      {"server_timeout", BT::Any(milliseconds(start.server_timeout))},
      {"cancel_timeout", BT::Any(milliseconds(start.cancel_timeout))},
      {"wait_for_service_timeout", BT::Any(milliseconds(start.server_wait))},
  };
  listen(start);
}

// The nodes are destroyed so that the graph hears of it at once.
void leave() {
  if (graph != nullptr && graph->spinner.joinable()) {
    graph->leaving = true;
    graph->executor.cancel();
    graph->spinner.join();
    graph->executor.remove_node(graph->listener->get_node_base_interface());
    graph->entries.clear();
    graph->tf_listener.reset();
    graph->tf.reset();
    graph->plain_node.reset();
    graph->listener.reset();
    graph->node.reset();
  }
  rclcpp::shutdown();
}

std::optional<BT::Any> entry(const std::string& key) {
  const auto found = graph->entries.find(key);
  if (found == graph->entries.end()) {
    return std::nullopt;
  }
  if (key == "tf_buffer") {
    std::call_once(graph->awaited_tf, await_first_transform);
  }
  return found->second;
}

std::shared_ptr<rclcpp::Node> plain_node() { return graph != nullptr ? graph->plain_node : nullptr; }

}  // namespace host::graph
