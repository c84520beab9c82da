// A tick that sends a goal must be able to stop in the middle, since the goal may have to wait for another to stop, and
// the tree has to go on for that. So such ticks run on a stack of their own. It is still the main thread, as in Nav2.
#pragma once

#include <ucontext.h>

#include <functional>

namespace host {

class Fiber {
 public:
  // The body must not throw.
  explicit Fiber(std::function<void()> body);
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Runs the body until it ends or yields, and reports whether it has ended.
  bool run();

  // Whether this thread is in a Fiber.
  static bool active();
  static void yield();

 private:
  static void enter();

  std::function<void()> body_;
  void* stack_;
  ucontext_t own_{}, caller_{};
  bool ended_ = false;
};

}  // namespace host
