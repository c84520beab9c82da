// Discovery has two directions, and rcl reports only ours. A server that has yet to discover a host that has just
// started takes its goal, but drops the acknowledgement.
#pragma once

#include <rcl/node.h>

#include <string>

namespace host {

// Waits until an action server has answered the node, and so knows of every client that the node had before.
// A server that stays silent is left to the timeout of its first goal.
void greet(const rcl_node_t* node, const std::string& cancel_service);

}  // namespace host
