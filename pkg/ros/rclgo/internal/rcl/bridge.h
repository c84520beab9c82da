// The calls into rcl that rclgo does not offer, or offers only inside its own wait set.
#pragma once

#include <rcl/error_handling.h>
#include <rcl/graph.h>
#include <rcl/rcl.h>
#include <rmw/rmw.h>

// A counter counts what has arrived at an endpoint, and signals an eventfd on reaching its threshold.
typedef struct {
  uint64_t count;
  uint64_t threshold;
  int fd;
} bridge_counter;

void bridge_count(const void *counter, size_t arrived);

// A type is a message's C type support, with the constructor and destructor of its struct.
typedef struct {
  bool verbatim;  // it is part of a service made by bridge_verbatim, and needs no struct
  const rosidl_message_type_support_t *support;
  void *create;
  void *destroy;
} bridge_type;

const void *bridge_call_getter(void *function);
void *bridge_create(const bridge_type *);
void bridge_destroy(const bridge_type *, void *message);

// rcl keeps its error text per thread, so a result carries it out of C.
typedef struct {
  rcl_ret_t code;
  char text[256];
} bridge_result;

// Reads a payload as the installed type, and drops the result.
bridge_result bridge_check(const bridge_type *, uint8_t *data, size_t size);
bridge_result bridge_publish(const rcl_publisher_t *, uint8_t *data, size_t size);
bridge_result bridge_take_message(const rcl_subscription_t *, const bridge_type *, rcl_serialized_message_t *out);
bridge_result bridge_take_request(const rcl_service_t *, const bridge_type *, rmw_request_id_t *, rcl_serialized_message_t *out);
bridge_result bridge_take_response(const rcl_client_t *, const bridge_type *, rmw_request_id_t *, rcl_serialized_message_t *out);
bridge_result bridge_send_request(const rcl_client_t *, const bridge_type *, uint8_t *data, size_t size, int64_t *sequence);
bridge_result bridge_send_response(const rcl_service_t *, const bridge_type *, uint8_t *data, size_t size, rmw_request_id_t *);

// Makes counter count the incompatible peers of either a publisher or a subscription. Call fini even if it fails.
bridge_result bridge_mismatches_init(rcl_event_t *, const rcl_publisher_t *, const rcl_subscription_t *, bridge_counter *);
rmw_qos_policy_kind_t bridge_mismatches_take(const rcl_event_t *);
void bridge_mismatches_fini(rcl_event_t *);

bool bridge_server_available(const rcl_node_t *, const rcl_client_t *);
// Lists the publishers of a ROS topic, or the writers of a DDS topic, which are none under an RMW without DDS.
rcl_topic_endpoint_info_array_t bridge_writers_of(const rcl_node_t *, const char *topic, bool dds_name);
// Lists the servers of a service, each with only its GID. Before Lyrical, rcl cannot, and the list is empty.
rcl_topic_endpoint_info_array_t bridge_servers_of(const rcl_node_t *, const char *service);

// A watch waits for the graph to change.
typedef struct {
  const rcl_guard_condition_t *graph;
  rcl_guard_condition_t stop;
  rcl_wait_set_t set;
} bridge_watch;

bridge_result bridge_watch_init(bridge_watch *, const rcl_node_t *);
// Returns false once stop has been triggered.
bool bridge_watch_wait(bridge_watch *);
