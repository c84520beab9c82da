#include "bridge.h"

#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>

#if __has_include(<rmw/service_endpoint_info_array.h>)
#define SINCE_LYRICAL
#endif

void bridge_count(const void *counter, size_t arrived) {
  bridge_counter *c = (bridge_counter *)counter;
  uint64_t before = __atomic_fetch_add(&c->count, arrived, __ATOMIC_SEQ_CST);
  if (before < c->threshold && before + arrived >= c->threshold) eventfd_write(c->fd, 1);
}

const void *bridge_call_getter(void *function) { return ((const void *(*)(void))function)(); }
void *bridge_create(const bridge_type *type) { return ((void *(*)(void))type->create)(); }
void bridge_destroy(const bridge_type *type, void *message) { ((void (*)(void *))type->destroy)(message); }

static bridge_result result_of(rcl_ret_t code) {
  bridge_result result = {.code = code};
  if (rcl_error_is_set()) {
    snprintf(result.text, sizeof result.text, "%.255s", rcl_get_error_string().str);
    rcl_reset_error();
  }
  return result;
}

static rcl_serialized_message_t view_of(uint8_t *data, size_t size) {
  return (rcl_serialized_message_t){data, size, size, rcl_get_default_allocator()};
}

bridge_result bridge_check(const bridge_type *type, uint8_t *data, size_t size) {
  rcl_serialized_message_t view = view_of(data, size);
  void *message = bridge_create(type);
  rcl_ret_t code = rmw_deserialize(&view, type->support, message);
  bridge_destroy(type, message);
  return result_of(code);
}

bridge_result bridge_publish(const rcl_publisher_t *publisher, uint8_t *data, size_t size) {
  rcl_serialized_message_t view = view_of(data, size);
  return result_of(rcl_publish_serialized_message(publisher, &view, NULL));
}

bridge_result bridge_take_message(const rcl_subscription_t *subscription, const bridge_type *type,
                                  rcl_serialized_message_t *out) {
  rmw_message_info_t info;
  rcl_ret_t code = rcl_take_serialized_message(subscription, out, &info, NULL);
#ifdef SINCE_LYRICAL
  // A message with a uint8[] field can come by a channel of its own, which rmw_fastrtps 9.4 reads only for a typed take.
  if (code == RCL_RET_SUBSCRIPTION_TAKE_FAILED) {
    void *message = bridge_create(type);
    code = rcl_take(subscription, message, &info, NULL);
    if (code == RCL_RET_OK) code = rmw_serialize(message, type->support, out);
    bridge_destroy(type, message);
  }
#endif
  return result_of(code);
}

bridge_result bridge_take_request(const rcl_service_t *service, const bridge_type *type, rmw_request_id_t *id,
                                  rcl_serialized_message_t *out) {
  if (type->verbatim) return result_of(rcl_take_request(service, id, out));
  void *message = bridge_create(type);
  rcl_ret_t code = rcl_take_request(service, id, message);
  if (code == RCL_RET_OK) code = rmw_serialize(message, type->support, out);
  bridge_destroy(type, message);
  return result_of(code);
}

bridge_result bridge_take_response(const rcl_client_t *client, const bridge_type *type, rmw_request_id_t *id,
                                   rcl_serialized_message_t *out) {
  if (type->verbatim) return result_of(rcl_take_response(client, id, out));
  void *message = bridge_create(type);
  rcl_ret_t code = rcl_take_response(client, id, message);
  if (code == RCL_RET_OK) code = rmw_serialize(message, type->support, out);
  bridge_destroy(type, message);
  return result_of(code);
}

bridge_result bridge_send_request(const rcl_client_t *client, const bridge_type *type, uint8_t *data, size_t size,
                                  int64_t *sequence) {
  rcl_serialized_message_t view = view_of(data, size);
  if (type->verbatim) return result_of(rcl_send_request(client, &view, sequence));
  void *message = bridge_create(type);
  rcl_ret_t code = rmw_deserialize(&view, type->support, message);
  if (code == RCL_RET_OK) code = rcl_send_request(client, message, sequence);
  bridge_destroy(type, message);
  return result_of(code);
}

bridge_result bridge_send_response(const rcl_service_t *service, const bridge_type *type, uint8_t *data, size_t size,
                                   rmw_request_id_t *id) {
  rcl_serialized_message_t view = view_of(data, size);
  if (type->verbatim) return result_of(rcl_send_response(service, id, &view));
  void *message = bridge_create(type);
  rcl_ret_t code = rmw_deserialize(&view, type->support, message);
  if (code == RCL_RET_OK) code = rcl_send_response(service, id, message);
  bridge_destroy(type, message);
  return result_of(code);
}

bridge_result bridge_mismatches_init(rcl_event_t *event, const rcl_publisher_t *publisher,
                                     const rcl_subscription_t *subscription, bridge_counter *counter) {
  *event = rcl_get_zero_initialized_event();
  rcl_ret_t code = publisher ? rcl_publisher_event_init(event, publisher, RCL_PUBLISHER_OFFERED_INCOMPATIBLE_QOS)
                             : rcl_subscription_event_init(event, subscription, RCL_SUBSCRIPTION_REQUESTED_INCOMPATIBLE_QOS);
  if (code == RCL_RET_OK) code = rcl_event_set_callback(event, bridge_count, counter);
  code = code == RCL_RET_UNSUPPORTED ? RCL_RET_OK : code;  // an RMW need not have such events
  return result_of(code);
}

rmw_qos_policy_kind_t bridge_mismatches_take(const rcl_event_t *event) {
  rmw_qos_incompatible_event_status_t status = {.last_policy_kind = RMW_QOS_POLICY_INVALID};
  result_of(rcl_take_event(event, &status));
  return status.last_policy_kind;
}

void bridge_mismatches_fini(rcl_event_t *event) {
  if (event->impl == NULL) return;
  result_of(rcl_event_set_callback(event, NULL, NULL));
  result_of(rcl_event_fini(event));
}

bool bridge_server_available(const rcl_node_t *node, const rcl_client_t *client) {
  bool available = false;
  return result_of(rcl_service_server_is_available(node, client, &available)).code == RCL_RET_OK && available;
}

rcl_topic_endpoint_info_array_t bridge_writers_of(const rcl_node_t *node, const char *topic, bool dds_name) {
  rcl_allocator_t allocator = rcl_get_default_allocator();
  rcl_topic_endpoint_info_array_t writers = rcl_get_zero_initialized_topic_endpoint_info_array();
  result_of(rcl_get_publishers_info_by_topic(node, &allocator, topic, dds_name, &writers));
  return writers;
}

rcl_topic_endpoint_info_array_t bridge_servers_of(const rcl_node_t *node, const char *service) {
  rcl_topic_endpoint_info_array_t endpoints = rcl_get_zero_initialized_topic_endpoint_info_array();
#ifdef SINCE_LYRICAL
  rcl_allocator_t allocator = rcl_get_default_allocator();
  rcl_service_endpoint_info_array_t servers = rcl_get_zero_initialized_service_endpoint_info_array();
  rcl_ret_t code = rcl_get_servers_info_by_service(node, &allocator, service, false, &servers);
  if (code == RCL_RET_OK && servers.size > 0) {
    code = rmw_topic_endpoint_info_array_init_with_size(&endpoints, servers.size, &allocator);
  }
  result_of(code);
  for (size_t i = 0; i < endpoints.size; i++) {
    memcpy(endpoints.info_array[i].endpoint_gid, servers.info_array[i].endpoint_gids[0], RMW_GID_STORAGE_SIZE);
  }
  result_of(rcl_service_endpoint_info_array_fini(&servers, &allocator));
#endif
  return endpoints;
}

bridge_result bridge_watch_init(bridge_watch *watch, const rcl_node_t *node) {
  watch->graph = rcl_node_get_graph_guard_condition(node);
  watch->stop = rcl_get_zero_initialized_guard_condition();
  watch->set = rcl_get_zero_initialized_wait_set();
  rcl_ret_t code = rcl_guard_condition_init(&watch->stop, node->context, rcl_guard_condition_get_default_options());
  if (code == RCL_RET_OK) code = rcl_wait_set_init(&watch->set, 0, 2, 0, 0, 0, 0, node->context, rcl_get_default_allocator());
  return result_of(code);
}

bool bridge_watch_wait(bridge_watch *watch) {
  rcl_ret_t code = rcl_wait_set_clear(&watch->set);
  if (code == RCL_RET_OK) code = rcl_wait_set_add_guard_condition(&watch->set, &watch->stop, NULL);
  if (code == RCL_RET_OK) code = rcl_wait_set_add_guard_condition(&watch->set, watch->graph, NULL);
  if (code == RCL_RET_OK) code = rcl_wait(&watch->set, -1);
  code = result_of(code).code;
  return code == RCL_RET_TIMEOUT || (code == RCL_RET_OK && watch->set.guard_conditions[0] == NULL);
}
