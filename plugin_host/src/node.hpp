// One node of a plugin, with proxies for its children.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "board.hpp"
#include "fiber.hpp"

namespace host {

class Node {
 public:
  // Serves the navigator's calls until one is a child's result, and returns that.
  using Serve = std::function<wire::Call()>;

  Node(uint32_t id, Serve serve);
  ~Node();

  wire::Step construct(const BT::BehaviorTreeFactory& factory, const wire::Construct& order, std::shared_ptr<BT::WakeUpSignal> wake_up);
  wire::Step tick(const wire::Call& call);
  wire::Step halt(const wire::Call& call);

  bool running() const;

 private:
  class Child;

  wire::Step run(const std::function<BT::NodeStatus()>& code);
  wire::Step finish(wire::Step step);
  void begin(const wire::Call& call);
  void take_state(const wire::Call& call);
  wire::Call ask_for_child(wire::Stage stage, uint32_t index);
  bool in_call() const;

  const uint32_t id_;
  const Serve serve_;
  std::shared_ptr<Board> board_;
  std::vector<std::unique_ptr<Child>> children_;
  std::unique_ptr<BT::TreeNode> plugin_;
  bool may_suspend_ = false;
  std::unique_ptr<Fiber> suspended_;
  wire::Step result_;  // of the tick in suspended_
};

}  // namespace host
