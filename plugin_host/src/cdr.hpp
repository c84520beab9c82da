// ROS messages as bytes.
//
// rmw_fastrtps leaves an error set even when it succeeds, and the next one would print that. So each call resets it.
#pragma once

#include <rcutils/error_handling.h>

#include <cstring>
#include <string>
#include <string_view>

#include <rclcpp/serialization.hpp>
#include <rclcpp/serialized_message.hpp>

namespace host {

template <typename Message>
std::string to_cdr(const Message& message) {
  // Padding is left as it was, and equal messages should have equal bytes. So the buffer is kept, and zeroed.
  thread_local rclcpp::SerializedMessage serialized(1 << 10);
  auto& raw = serialized.get_rcl_serialized_message();
  std::memset(raw.buffer, 0, raw.buffer_capacity);
  rclcpp::Serialization<Message>().serialize_message(&message, &serialized);
  rcutils_reset_error();
  return {reinterpret_cast<const char*>(raw.buffer), raw.buffer_length};
}

template <typename Message>
Message from_cdr(std::string_view bytes) {
  rclcpp::SerializedMessage serialized(bytes.size());
  auto& raw = serialized.get_rcl_serialized_message();
  std::memcpy(raw.buffer, bytes.data(), bytes.size());
  raw.buffer_length = bytes.size();
  Message message;
  rclcpp::Serialization<Message>().deserialize_message(&serialized, &message);
  rcutils_reset_error();
  return message;
}

}  // namespace host
