// Loads plugin libraries into a factory.
#pragma once

#include "bt.hpp"
#include "wire.hpp"

namespace host {

// Throws if the library does not load.
void load_library(BT::BehaviorTreeFactory& factory, const std::string& path, std::chrono::milliseconds server_timeout,
                  std::chrono::milliseconds server_wait);

// Loads a library, and says what it has added or why it does not load.
wire::Library describe_library(BT::BehaviorTreeFactory& factory, const std::string& path);

// Returns the text of the exception that is being handled.
std::string current_error();

}  // namespace host
