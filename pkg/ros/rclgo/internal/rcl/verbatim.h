#pragma once

#include <rosidl_runtime_c/service_type_support_struct.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns a type support for rmw_fastrtps_cpp whose requests and replies are rcl_serialized_message_t. It is never freed.
// It is null in a build that did not find Fast CDR.
const rosidl_service_type_support_t *bridge_verbatim(const rosidl_service_type_support_t *real);

#ifdef __cplusplus
}
#endif
