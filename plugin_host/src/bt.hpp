// BehaviorTree.CPP, in the version that this host is built for.
#pragma once

#if BT_MAJOR == 3
#include <behaviortree_cpp_v3/bt_factory.h>
#else
#include <behaviortree_cpp/bt_factory.h>
#endif
