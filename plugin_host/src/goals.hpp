// Hooks in rcl, through which the navigator owns the goals of every action client in this process.
#pragma once

#include <cstdint>
#include <string>

namespace host::goals {

// Throws unless every hook is in place.
void check_hooks();

// Says whose code this thread runs while it lasts.
class Scope {
 public:
  // With `withdrawn`, the node's goals are refused.
  explicit Scope(uint32_t node, bool withdrawn = false);
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  // The node whose code this thread runs, or 0.
  static uint32_t node();

 private:
  uint32_t outer_node_;
  bool outer_withdrawn_;
};

// Returns the server that this thread last looked for in vain, and forgets it.
std::string take_missing_server();

}  // namespace host::goals
