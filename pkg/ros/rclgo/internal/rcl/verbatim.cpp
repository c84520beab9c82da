// rcl carries a service's request and reply only as C structs, and for a long path the two conversions take longer than
// all else. rmw_fastrtps_cpp leaves them to the type's own functions, so there they are replaced by ones that copy bytes.

#include "verbatim.h"

#ifndef BRIDGE_FASTCDR

const rosidl_service_type_support_t *bridge_verbatim(const rosidl_service_type_support_t *) { return nullptr; }

#else

#include <fastcdr/Cdr.h>
#include <fastcdr/config.h>
#include <fastcdr/exceptions/NotEnoughMemoryException.h>
#include <rcutils/error_handling.h>
#include <rcutils/types/uint8_array.h>
#include <rosidl_typesupport_fastrtps_cpp/service_type_support.h>

#include <cstring>

namespace {

using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::exception::NotEnoughMemoryException;

constexpr const char *fastrtps_c = "rosidl_typesupport_fastrtps_c";
constexpr uint32_t header_size = 4;

#if FASTCDR_VERSION_MAJOR == 1
void write(Cdr &cdr, const uint8_t *bytes, size_t size) { cdr.serializeArray(bytes, size); }
void read(Cdr &cdr, uint8_t *bytes, size_t size) { cdr.deserializeArray(bytes, size); }
#else
void write(Cdr &cdr, const uint8_t *bytes, size_t size) { cdr.serialize_array(bytes, size); }
void read(Cdr &cdr, uint8_t *bytes, size_t size) { cdr.deserialize_array(bytes, size); }
#endif

uint32_t body_size(const void *message) { return static_cast<const rcutils_uint8_array_t *>(message)->buffer_length - header_size; }

bool serialize(const void *message, Cdr &cdr) {
  auto &payload = *static_cast<const rcutils_uint8_array_t *>(message);
  cdr.reset();  // a payload brings its own header
  try {
    write(cdr, payload.buffer, payload.buffer_length);
    return true;
  } catch (const NotEnoughMemoryException &) {
    return false;
  }
}

// A Cdr does not tell how much it holds. So this reads ever larger pieces until one is too large, and then ever smaller ones.
bool deserialize(Cdr &cdr, void *message) {
  auto &payload = *static_cast<rcutils_uint8_array_t *>(message);
  cdr.reset();
  payload.buffer_length = 0;
  bool growing = true;
  for (size_t piece = header_size; piece > 0; piece = growing ? piece * 2 : piece / 2) {
    size_t end = payload.buffer_length + piece;
    if (end > payload.buffer_capacity && rcutils_uint8_array_resize(&payload, end) != RCUTILS_RET_OK) return false;
    try {
      read(cdr, payload.buffer + payload.buffer_length, piece);
      payload.buffer_length = end;
    } catch (const NotEnoughMemoryException &) {
      growing = false;
    }
  }
  return true;
}

// Each of these is a copy of the real type support, which points at the changed parts.

struct Message : rosidl_message_type_support_t {
  message_type_support_callbacks_t callbacks;

  explicit Message(const rosidl_message_type_support_t &real)
      : rosidl_message_type_support_t(real), callbacks(*static_cast<const message_type_support_callbacks_t *>(real.data)) {
    callbacks.cdr_serialize = serialize;
    callbacks.cdr_deserialize = deserialize;
    callbacks.get_serialized_size = body_size;
    data = &callbacks;
  }
};

struct FastrtpsService : rosidl_service_type_support_t {
  service_type_support_callbacks_t callbacks;
  Message request, response;

  explicit FastrtpsService(const rosidl_service_type_support_t &real)
      : rosidl_service_type_support_t(real),
        callbacks(*static_cast<const service_type_support_callbacks_t *>(real.data)),
        request(*callbacks.request_members_),
        response(*callbacks.response_members_) {
    callbacks.request_members_ = &request;
    callbacks.response_members_ = &response;
    data = &callbacks;
  }
};

struct Service : rosidl_service_type_support_t {
  const rosidl_service_type_support_t &real;
  FastrtpsService fastrtps;

  Service(const rosidl_service_type_support_t &original, const rosidl_service_type_support_t &original_fastrtps)
      : rosidl_service_type_support_t(original), real(original), fastrtps(original_fastrtps) {
    func = [](const rosidl_service_type_support_t *handle, const char *identifier) {
      auto &self = *static_cast<const Service *>(handle);
      return std::strcmp(identifier, fastrtps_c) == 0 ? &self.fastrtps : self.real.func(&self.real, identifier);
    };
  }
};

}  // namespace

const rosidl_service_type_support_t *bridge_verbatim(const rosidl_service_type_support_t *real) {
  auto fastrtps = real->func(real, fastrtps_c);
  rcutils_reset_error();  // rcl meets the same fault, and reports it
  return fastrtps ? new Service(*real, *fastrtps) : nullptr;
}

#endif
