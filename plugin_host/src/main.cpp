// The host of C++ plugins. bt_navigator starts it, and internal/hosted/doc.go says how the two work together.
//
//   bt_plugin_host describe LIBRARY...   says what nodes the libraries have
//   bt_plugin_host serve [ROS ARGS]      runs them

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <thread>

#include "goals.hpp"
#include "graph.hpp"
#include "libraries.hpp"
#include "link.hpp"
#include "node.hpp"

namespace host {
namespace {

class Server {
 public:
  // Serves calls until one is the result of a child, and returns that. Once the navigator has gone, it unwinds every tick.
  wire::Call serve() {
    while (auto frame = link::receive()) {
      if (frame->kind() == wire::Kind::Start) {
        link::send(start(frame->read<wire::Start>()));
      } else if (frame->kind() == wire::Kind::Construct) {
        link::send(construct(frame->read<wire::Construct>()));
      } else if (auto call = frame->read<wire::Call>(); call.verb >= wire::Verb::Resume) {
        return call;
      } else {
        link::send(run(call));
      }
    }
    wire::Call unwind;
    unwind.verb = wire::Verb::Unwind;
    return unwind;
  }

  // A node that drives the robot by itself stops it in its halt, so that comes even if the navigator was killed.
  void close() {
    for (auto& [id, node] : nodes_) {
      if (node->running()) {
        node->halt({});
      }
    }
    nodes_.clear();
    factory_.reset();
  }

 private:
  wire::Step start(const wire::Start& order) {
    wire::Step step;
    try {
      graph::join(order);
      for (const auto& path : order.libraries) {
        load_library(*factory_, path, std::chrono::milliseconds(order.server_timeout), std::chrono::milliseconds(order.server_wait));
      }
    } catch (...) {
      step.stage = wire::Stage::Threw;
      step.error = current_error();
    }
    std::thread([signal = wake_up_] {
      while (true) {
        if (signal->waitFor(std::chrono::hours(1))) {
          link::send(wire::Wake{});
        }
      }
    }).detach();
    return step;
  }

  wire::Step construct(const wire::Construct& order) {
    auto& node = nodes_[order.node] = std::make_unique<Node>(order.node, [this] { return serve(); });
    return node->construct(*factory_, order, wake_up_);
  }

  wire::Step run(const wire::Call& call) {
    if (call.verb == wire::Verb::Destroy) {
      nodes_.erase(call.node);
      return {};
    }
    Node& node = *nodes_.at(call.node);
    return call.verb == wire::Verb::Tick ? node.tick(call) : node.halt(call);
  }

  std::unique_ptr<BT::BehaviorTreeFactory> factory_ = std::make_unique<BT::BehaviorTreeFactory>();
  std::map<uint32_t, std::unique_ptr<Node>> nodes_;
  std::shared_ptr<BT::WakeUpSignal> wake_up_ = std::make_shared<BT::WakeUpSignal>();
};

void describe(int argc, char** argv) {
  graph::init(1, argv);
  auto& factory = *new BT::BehaviorTreeFactory;
  for (int i = 2; i < argc; i++) {
    link::send(describe_library(factory, argv[i]));
  }
}

void serve(int argc, char** argv) {
  graph::init(argc, argv);
  link::listen(Board::keep);
  Server server;
  server.serve();
  server.close();
  Board::keep({UINT64_MAX, {}});
  graph::leave();
}

}  // namespace
}  // namespace host

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode != "describe" && mode != "serve") {
    std::cerr << "This program runs C++ plugins for bt_navigator, which starts it.\n";
    return 2;
  }
  int status = 0;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    host::link::open();
    host::goals::check_hooks();
    host::Board::check_hooks();
    host::link::send(host::wire::Hello{});
    mode == "describe" ? host::describe(argc, argv) : host::serve(argc, argv);
  } catch (...) {
    std::cerr << host::current_error() << '\n';
    status = 1;
  }
  std::fflush(nullptr);
  _exit(status);  // threads are still running, ours and perhaps a plugin's
}
