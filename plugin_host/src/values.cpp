#include "values.hpp"

#include <cxxabi.h>

#include <regex>

#include <builtin_interfaces/msg/duration.hpp>
#include <geometry_msgs/msg/point_stamped.hpp>
#include <geometry_msgs/msg/polygon.hpp>
#include <geometry_msgs/msg/twist.hpp>
#include <nav_msgs/msg/path.hpp>

#include "cdr.hpp"

#if __has_include(<nav_msgs/msg/goals.hpp>)
#include <nav_msgs/msg/goals.hpp>
#define HAS_GOALS
#endif
#if __has_include(<nav2_msgs/msg/route.hpp>)
#include <nav2_msgs/msg/route.hpp>
#define HAS_ROUTE
#endif
#if __has_include(<nav2_msgs/msg/tracking_feedback.hpp>)
#include <nav2_msgs/msg/tracking_feedback.hpp>
#define HAS_TRACKING_FEEDBACK
#endif
#if __has_include(<nav2_msgs/msg/waypoint_status.hpp>)
#include <nav2_msgs/msg/waypoint_status.hpp>
#define HAS_WAYPOINT_STATUS
#endif

namespace host::values {
namespace {

template <typename T>
std::string bytes_of(T plain) {
  return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

template <typename T>
T plain_in(std::string_view bytes) {
  T plain{};
  std::memcpy(&plain, bytes.data(), std::min(sizeof plain, bytes.size()));
  return plain;
}

template <typename T>
struct Codec {
  static std::string pack(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      return bytes_of<double>(value);
    } else if constexpr (wire::kIsNumber<T>) {
      return bytes_of(static_cast<int64_t>(value));
    } else if constexpr (std::is_same_v<T, std::chrono::milliseconds>) {
      return bytes_of<int64_t>(value.count());
    } else if constexpr (std::is_same_v<T, std::string>) {
      return value;
    } else {
      return to_cdr(value);
    }
  }

  static T unpack(std::string_view bytes) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(plain_in<double>(bytes));
    } else if constexpr (wire::kIsNumber<T> || std::is_same_v<T, std::chrono::milliseconds>) {
      return static_cast<T>(plain_in<int64_t>(bytes));
    } else if constexpr (std::is_same_v<T, std::string>) {
      return T(bytes);
    } else {
      return from_cdr<T>(bytes);
    }
  }
};

template <typename T>
struct Codec<std::vector<T>> {
  static std::string pack(const std::vector<T>& items) {
    std::string bytes;
    for (const T& item : items) {
      const std::string packed = Codec<T>::pack(item);
      bytes += bytes_of(static_cast<uint32_t>(packed.size())) + packed;
    }
    return bytes;
  }

  static std::vector<T> unpack(std::string_view bytes) {
    std::vector<T> items;
    while (!bytes.empty()) {
      const auto size = plain_in<uint32_t>(bytes);
      items.push_back(Codec<T>::unpack(bytes.substr(sizeof size, size)));
      bytes = bytes.substr(sizeof size + size);
    }
    return items;
  }
};

struct SharedType {
  std::string name;
  std::type_index type;
  std::string (*pack)(const BT::Any&);
  BT::Any (*unpack)(std::string_view);
};

template <typename T>
SharedType shared(std::string name) {
  return {std::move(name), typeid(T), [](const BT::Any& value) { return Codec<T>::pack(value.cast<T>()); },
          [](std::string_view bytes) { return BT::Any(Codec<T>::unpack(bytes)); }};
}

// internal/hosted/types.go has the same table.
const std::vector<SharedType>& shared_types() {
#define SHARED(type) shared<type>(#type)
#define WITH_LIST(type) SHARED(type), SHARED(std::vector<type>)
  static const std::vector<SharedType> types = {
      SHARED(std::string), SHARED(double), SHARED(float), SHARED(bool), SHARED(int), SHARED(unsigned int),
      SHARED(int8_t), SHARED(int16_t), SHARED(int64_t), SHARED(uint8_t), SHARED(uint16_t), SHARED(uint64_t),
      SHARED(BT::NodeStatus), SHARED(std::chrono::milliseconds),
      SHARED(std::vector<std::string>), SHARED(std::vector<double>), SHARED(std::vector<int>),
      SHARED(builtin_interfaces::msg::Duration), SHARED(geometry_msgs::msg::Quaternion), SHARED(geometry_msgs::msg::Twist),
      WITH_LIST(geometry_msgs::msg::Point), WITH_LIST(geometry_msgs::msg::PointStamped), WITH_LIST(geometry_msgs::msg::Polygon),
      WITH_LIST(geometry_msgs::msg::Pose), WITH_LIST(geometry_msgs::msg::PoseStamped), WITH_LIST(nav_msgs::msg::Path),
#ifdef HAS_GOALS
      SHARED(nav_msgs::msg::Goals),
#endif
#ifdef HAS_ROUTE
      SHARED(nav2_msgs::msg::Route),
#endif
#ifdef HAS_TRACKING_FEEDBACK
      SHARED(nav2_msgs::msg::TrackingFeedback),
#endif
#ifdef HAS_WAYPOINT_STATUS
      WITH_LIST(nav2_msgs::msg::WaypointStatus),
#endif
  };
#undef WITH_LIST
#undef SHARED
  return types;
}

const SharedType* find(std::type_index type) {
  for (const auto& known : shared_types()) {
    if (known.type == type) {
      return &known;
    }
  }
  return nullptr;
}

// Leaves out the allocators, which make up most of a message's name.
std::string demangle(std::type_index type) {
  const std::unique_ptr<char, void (*)(void*)> raw(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  std::string name = raw ? raw.get() : type.name();
  for (const char* noise : {"_<std::allocator<void> ?>", ", std::allocator<[^<>]*> ?"}) {
    name = std::regex_replace(name, std::regex(noise), "");
  }
  return name;
}

}  // namespace

std::string name_of(std::type_index type) {
  static std::unordered_map<std::type_index, std::string> names;
  if (names.count(type) == 0) {
    const SharedType* known = find(type);
    names[type] = known != nullptr ? known->name : demangle(type);
  }
  return names[type];
}

std::optional<wire::Value> encode(const BT::Any& value) {
  const SharedType* known = find(value.type());
  if (known == nullptr && value.isNumber()) {
    known = find(typeid(int64_t));  // an enum, which scripts compare by its number
  }
  if (known == nullptr) {
    return std::nullopt;
  }
  return wire::Value{known->name, 0, known->pack(value)};
}

BT::Any decode(const wire::Value& value) {
  for (const auto& known : shared_types()) {
    if (known.name == value.type) {
      return known.unpack(value.data);
    }
  }
  throw std::runtime_error("a C++ node cannot read a key that holds " + value.type);
}

}  // namespace host::values
