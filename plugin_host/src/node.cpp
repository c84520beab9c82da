#include "node.hpp"

#include "goals.hpp"
#include "libraries.hpp"
#include "link.hpp"

namespace host {
namespace {

using BT::NodeStatus;

constexpr wire::Status kLastStatus = BT_MAJOR == 3 ? 3 : 4;

// Leaves a node's code in the middle. It is no std::exception, so that plugins let it pass.
struct Unwinding {};

// Reaches what BehaviorTree.CPP leaves to a node's parent and tree.
struct Access : BT::TreeNode {
  static void set(BT::TreeNode& node, NodeStatus status) {
    status == NodeStatus::IDLE ? (node.*&Access::resetStatus)() : (node.*&Access::setStatus)(status);
  }
  static void wake_through(BT::TreeNode& node, std::shared_ptr<BT::WakeUpSignal> signal) {
    (node.*&Access::setWakeUpInstance)(std::move(signal));
  }
};

void halt_plugin(BT::TreeNode& node) {
#if BT_MAJOR == 3
  node.halt();
#else
  node.haltNode();
#endif
  Access::set(node, NodeStatus::IDLE);
}

// Connects the ports as the library's XML parser would.
BT::NodeConfiguration configure(const BT::TreeNodeManifest& manifest, const wire::Construct& order) {
  BT::NodeConfiguration config;
  for (const auto& [name, text] : order.ports) {
    const auto direction = manifest.ports.at(name).direction();
    if (direction != BT::PortDirection::OUTPUT) {
      config.input_ports[name] = text;
    }
    if (direction != BT::PortDirection::INPUT) {
      config.output_ports[name] = text;
    }
  }
  for (const auto& [name, port] : manifest.ports) {
#if BT_MAJOR == 3
    const std::string& fallback = port.defaultValue();
#else
    const std::string& fallback = port.defaultValueString();
#endif
    if (!fallback.empty() && port.direction() != BT::PortDirection::OUTPUT) {
      config.input_ports.emplace(name, fallback);
    }
  }
#if BT_MAJOR != 3
  config.manifest = &manifest;
  config.uid = static_cast<uint16_t>(order.uid);
  config.path = order.path;
#endif
  return config;
}

bool keeps_result(const BT::TreeNode* node) {
#if BT_MAJOR == 3
  using Threaded = BT::AsyncActionNode;
#else
  using Threaded = BT::ThreadedAction;
#endif
  return dynamic_cast<const BT::StatefulActionNode*>(node) != nullptr || dynamic_cast<const Threaded*>(node) != nullptr;
}

}  // namespace

// Stands for a child, which the navigator runs.
class Node::Child : public BT::LeafNode {
 public:
  Child(Node& parent, uint32_t index, const std::string& name) : BT::LeafNode(name, {}), parent_(parent), index_(index) {}

  BT::NodeType type() const override { return BT::NodeType::ACTION; }

  NodeStatus executeTick() override { return tick(); }

  NodeStatus tick() override {
    if (!parent_.in_call()) {
      throw BT::LogicError("a child can be ticked only within its parent's tick");
    }
    const wire::Status result = parent_.ask_for_child(wire::Stage::TicksChild, index_).status;
    if (result > kLastStatus) {
      throw BT::LogicError("its child was SKIPPED, which BehaviorTree.CPP 3 does not know");
    }
    return static_cast<NodeStatus>(result);
  }

  // A timer's thread may halt a child too. That takes effect when the parent next runs.
  void halt() override {
    if (parent_.in_call()) {
      parent_.ask_for_child(wire::Stage::HaltsChild, index_);
    } else {
      halt_is_due = true;
      link::send(wire::Wake{});
    }
  }

  std::atomic_bool halt_is_due{false};

 private:
  Node& parent_;
  const uint32_t index_;
};

Node::Node(uint32_t id, Serve serve) : id_(id), serve_(std::move(serve)) {}

Node::~Node() = default;

bool Node::running() const { return suspended_ || (plugin_ && plugin_->status() == NodeStatus::RUNNING); }

bool Node::in_call() const { return goals::Scope::node() == id_; }

wire::Step Node::construct(const BT::BehaviorTreeFactory& factory, const wire::Construct& order, std::shared_ptr<BT::WakeUpSignal> wake_up) {
  const goals::Scope scope(id_);
  goals::take_missing_server();
  board_ = Board::make(id_, order.keys);
#if BT_MAJOR != 3 && __has_include(<behaviortree_cpp/utils/polymorphic_cast_registry.hpp>)
  board_->setPolymorphicCastRegistry(factory.polymorphicCastRegistryPtr());
#endif
  wire::Step step = run([&] {
    auto config = configure(factory.manifests().at(order.id), order);
    config.blackboard = board_;
    plugin_ = factory.instantiateTreeNode(order.name, order.id, config);
    Access::wake_through(*plugin_, wake_up);
    for (const auto& name : order.children) {
      children_.push_back(std::make_unique<Child>(*this, children_.size(), name));
      if (auto* control = dynamic_cast<BT::ControlNode*>(plugin_.get())) {
        control->addChild(children_.back().get());
      } else if (auto* decorator = dynamic_cast<BT::DecoratorNode*>(plugin_.get())) {
        decorator->setChild(children_.back().get());
      }
    }
    may_suspend_ = plugin_->type() == BT::NodeType::ACTION && dynamic_cast<BT::SyncActionNode*>(plugin_.get()) == nullptr;
    return NodeStatus::IDLE;
  });
  step.missing = goals::take_missing_server();
  step.stateful = keeps_result(plugin_.get());
  return finish(std::move(step));
}

wire::Step Node::tick(const wire::Call& call) {
  const goals::Scope scope(id_);
  const auto code = [this, call] {
    if (call.status == static_cast<wire::Status>(NodeStatus::IDLE)) {
      Access::set(*plugin_, NodeStatus::IDLE);
    }
    begin(call);
    return plugin_->executeTick();
  };
  if (!may_suspend_) {
    return finish(run(code));
  }
  if (suspended_) {
    take_state(call);
  } else {
    suspended_ = std::make_unique<Fiber>([this, code] { result_ = run(code); });
  }
  if (!suspended_->run()) {
    wire::Step step;
    step.stage = wire::Stage::Suspended;
    return finish(std::move(step));
  }
  suspended_.reset();
  return finish(std::move(result_));
}

wire::Step Node::halt(const wire::Call& call) {
  if (suspended_) {
    const goals::Scope withdrawn(id_, true);
    suspended_->run();
    suspended_.reset();
  }
  const goals::Scope scope(id_);
  return finish(run([&] {
    begin(call);
    halt_plugin(*plugin_);
    return NodeStatus::IDLE;
  }));
}

wire::Step Node::run(const std::function<NodeStatus()>& code) {
  wire::Step step;
  try {
    step.status = static_cast<wire::Status>(code());
  } catch (const Unwinding&) {
    step.stage = wire::Stage::Threw;
  } catch (...) {
    step.stage = wire::Stage::Threw;
    step.error = current_error();
  }
  return step;
}

wire::Step Node::finish(wire::Step step) {
  for (const auto& child : children_) {
    step.children.push_back(static_cast<wire::Status>(child->status()));
  }
  board_->report(step);
  return step;
}

void Node::begin(const wire::Call& call) {
  take_state(call);
  for (const auto& child : children_) {
    if (child->halt_is_due.exchange(false)) {
      child->halt();
    }
  }
}

void Node::take_state(const wire::Call& call) {
  board_->apply(call.changes);
  for (size_t i = 0; i < call.children.size(); i++) {
    Access::set(*children_.at(i), static_cast<NodeStatus>(call.children[i]));
  }
}

wire::Call Node::ask_for_child(wire::Stage stage, uint32_t index) {
  wire::Step step;
  step.stage = stage;
  step.status = static_cast<wire::Status>(plugin_->status());
  step.child = index;
  link::send(finish(std::move(step)));
  wire::Call reply = serve_();
  take_state(reply);
  // A halt goes on, since the navigator halts the children in any case.
  if (reply.verb == wire::Verb::Unwind && stage == wire::Stage::TicksChild) {
    throw Unwinding{};
  }
  return reply;
}

}  // namespace host
