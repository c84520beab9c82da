#include "libraries.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "graph.hpp"
#include "values.hpp"

namespace host {
namespace {

// Laid out as BT::RosNodeParams, so that BehaviorTree.ROS2 need not be installed. Its later releases have a weak_ptr
// first, which is laid out as a shared_ptr is.
struct RosNodeParams {
  std::shared_ptr<rclcpp::Node> node;
  std::string default_port_value;
  std::chrono::milliseconds server_timeout, wait_for_server_timeout;
};

wire::Port describe(const std::string& name, const BT::PortInfo& info) {
  wire::Port port{name, "", "", info.description(), static_cast<uint8_t>(info.direction())};
#if BT_MAJOR == 3
  port.type = info.type() != nullptr ? values::name_of(*info.type()) : "";
  port.fallback = info.defaultValue();
#else
  port.type = info.isStronglyTyped() ? values::name_of(info.type()) : "";
  port.fallback = info.defaultValueString();
#endif
  return port;
}

wire::Manifest describe(const BT::TreeNodeManifest& manifest) {
  wire::Manifest described{manifest.registration_ID, "", static_cast<wire::NodeKind>(manifest.type), {}};
#if BT_MAJOR == 3
  described.help = manifest.description;
#else
  for (const auto& [key, text] : manifest.metadata) {
    described.help = key == "description" ? text : described.help;
  }
#endif
  for (const auto& [name, info] : std::map(manifest.ports.begin(), manifest.ports.end())) {
    described.ports.push_back(describe(name, info));
  }
  return described;
}

std::vector<wire::Enum> enums_of([[maybe_unused]] const BT::BehaviorTreeFactory& factory) {
  std::vector<wire::Enum> enums;
#if BT_MAJOR != 3
  // The factory shows them only to the nodes that it makes.
  const std::unique_ptr<const BT::TreeNode> node = factory.instantiateTreeNode("enums", "AlwaysSuccess", {});
  for (const auto& [name, value] : *node->config().enums) {
    enums.push_back({name, static_cast<uint32_t>(value)});
  }
#endif
  return enums;
}

}  // namespace

std::string current_error() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "something that is no std::exception";
  }
}

void load_library(BT::BehaviorTreeFactory& factory, const std::string& path, std::chrono::milliseconds server_timeout,
                  std::chrono::milliseconds server_wait) {
  // Lazy and global, as BehaviorTree.CPP has it: a plugin may count on the symbols of one before it.
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (library == nullptr) {
    throw std::runtime_error(dlerror());
  }
  if (void* entry = dlsym(library, "BT_RegisterRosNodeFromPlugin")) {
    const RosNodeParams params{graph::plain_node(), "", server_timeout, server_wait};
    reinterpret_cast<void (*)(BT::BehaviorTreeFactory&, const RosNodeParams&)>(entry)(factory, params);
  } else if (void* plain_entry = dlsym(library, "BT_RegisterNodesFromPlugin")) {
    reinterpret_cast<void (*)(BT::BehaviorTreeFactory&)>(plain_entry)(factory);
  } else {
    throw std::runtime_error("it is not a plugin");
  }
}

wire::Library describe_library(BT::BehaviorTreeFactory& factory, const std::string& path) {
  wire::Library library;
  const auto before = factory.manifests();
  try {
    load_library(factory, path, {}, {});
    library.enums = enums_of(factory);
  } catch (...) {
    library.error = current_error();
  }
  for (const auto& [id, manifest] : factory.manifests()) {
    if (before.count(id) == 0) {
      library.nodes.push_back(describe(manifest));
    }
  }
  return library;
}

}  // namespace host
