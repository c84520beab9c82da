// What the navigator and the host say to each other. internal/hosted/wire is its twin, and describes each field.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace host::wire {

constexpr uint32_t kVersion = 1;

enum class Kind : uint8_t { Hello = 1, Library, Start, Construct, Call, Step, Fetch, Goal, Answer, Keep, Wake };
enum class Verb : uint8_t { Tick, Halt, Destroy, Resume, Unwind };
enum class Stage : uint8_t { Returned, Threw, Suspended, TicksChild, HaltsChild };
enum class Event : uint8_t { Connects, OffersAndYields, OffersAndBlocks, Cancels, Accepted, Rejected, GaveFeedback, Ended };
enum class NodeKind : uint8_t { Action = 1, Condition, Control, Decorator };

using Status = uint8_t;  // as BT::NodeStatus
using Texts = std::vector<std::string>;

// Lists a message's fields once, for both Writer and Reader.
#define WIRE_FIELDS(...)        \
  template <typename Coder>     \
  void fields(Coder& coder) {   \
    coder.all(__VA_ARGS__);     \
  }

struct Hello {
  static constexpr Kind kind = Kind::Hello;
  uint32_t version = kVersion;
  WIRE_FIELDS(version)
};

struct Port {
  std::string name, type, fallback, help;
  uint8_t direction = 0;
  WIRE_FIELDS(name, type, fallback, help, direction)
};

struct Manifest {
  std::string id, help;
  NodeKind role = NodeKind::Action;
  std::vector<Port> ports;
  WIRE_FIELDS(id, help, role, ports)
};

struct Enum {
  std::string name;
  uint32_t value = 0;
  WIRE_FIELDS(name, value)
};

struct Library {
  static constexpr Kind kind = Kind::Library;
  std::string error;
  std::vector<Manifest> nodes;
  std::vector<Enum> enums;
  WIRE_FIELDS(error, nodes, enums)
};

struct Start {
  std::string node, listener, space, tf, static_tf, odometry;
  Texts libraries, parameters;
  uint64_t loop_duration = 0, server_timeout = 0, cancel_timeout = 0, server_wait = 0, filter_duration = 0;
  WIRE_FIELDS(node, listener, space, tf, static_tf, odometry, libraries, parameters, loop_duration, server_timeout,
              cancel_timeout, server_wait, filter_duration)
};

struct Attribute {
  std::string name, text;
  WIRE_FIELDS(name, text)
};

struct Construct {
  uint32_t node = 0, uid = 0;
  std::string id, name, path;
  std::vector<Attribute> ports;
  Texts children, keys;
  WIRE_FIELDS(node, uid, id, name, path, ports, children, keys)
};

struct Change {
  std::string key;
  uint64_t version = 0;
  bool differs = false;
  WIRE_FIELDS(key, version, differs)
};

struct Call {
  Verb verb = Verb::Tick;
  uint32_t node = 0;
  Status status = 0;
  std::vector<Status> children;
  std::vector<Change> changes;
  WIRE_FIELDS(verb, node, status, children, changes)
};

struct Value {
  std::string type;
  uint64_t handle = 0;
  std::string data;
  WIRE_FIELDS(type, handle, data)
};

struct Write {
  std::string key;
  bool same = false;
  Value value;
  WIRE_FIELDS(key, same, value)
};

struct Step {
  static constexpr Kind kind = Kind::Step;
  Stage stage = Stage::Returned;
  Status status = 0;
  uint32_t child = 0;
  std::string error, missing;
  bool stateful = false;
  std::vector<Status> children;
  Texts reads;
  std::vector<Write> writes;
  WIRE_FIELDS(stage, status, child, error, missing, stateful, children, reads, writes)
};

struct Fetch {
  static constexpr Kind kind = Kind::Fetch;
  uint64_t question = 0;
  uint32_t node = 0;
  std::string key;
  WIRE_FIELDS(question, node, key)
};

struct Goal {
  static constexpr Kind kind = Kind::Goal;
  Event event = Event::Connects;
  uint64_t question = 0;
  uint32_t node = 0;
  std::string id;
  uint8_t status = 0;
  std::string type, server, cancel_service, status_topic;
  WIRE_FIELDS(event, question, node, id, status, type, server, cancel_service, status_topic)
};

struct Answer {
  uint64_t question = 0;
  bool yes = false;
  uint64_t version = 0;
  Value value;
  WIRE_FIELDS(question, yes, version, value)
};

struct Keep {
  uint64_t newest = 0;
  std::vector<uint64_t> handles;
  WIRE_FIELDS(newest, handles)
};

struct Wake {
  static constexpr Kind kind = Kind::Wake;
  WIRE_FIELDS()
};

#undef WIRE_FIELDS

template <typename T>
constexpr bool kIsNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  template <typename Message>
  static std::string frame(Message& message) {
    Writer writer;
    writer.bytes_.append(sizeof(uint32_t), '\0').push_back(static_cast<char>(Message::kind));
    message.fields(writer);
    const auto size = static_cast<uint32_t>(writer.bytes_.size() - sizeof(uint32_t));
    std::memcpy(writer.bytes_.data(), &size, sizeof size);
    return std::move(writer.bytes_);
  }

  template <typename... Fields>
  void all(Fields&... fields) {
    (put(fields), ...);
  }

 private:
  void number(uint64_t n) {
    for (; n >= 0x80; n >>= 7) {
      bytes_.push_back(static_cast<char>(n | 0x80));
    }
    bytes_.push_back(static_cast<char>(n));
  }

  template <typename T>
  void put(T& field) {
    if constexpr (kIsNumber<T>) {
      number(static_cast<uint64_t>(field));
    } else {
      field.fields(*this);
    }
  }

  void put(std::string& text) {
    number(text.size());
    bytes_ += text;
  }

  template <typename T>
  void put(std::vector<T>& items) {
    number(items.size());
    for (auto& item : items) {
      put(item);
    }
  }

  std::string bytes_;
};

// Reads one frame, without its length.
class Reader {
 public:
  explicit Reader(std::string frame) : bytes_(std::move(frame)) {}

  Kind kind() const { return static_cast<Kind>(bytes_.at(0)); }

  template <typename Message>
  Message read() {
    Message message;
    at_ = 1;
    message.fields(*this);
    return message;
  }

  template <typename... Fields>
  void all(Fields&... fields) {
    (get(fields), ...);
  }

 private:
  uint64_t number() {
    uint64_t n = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(bytes_.at(at_++));
      n |= static_cast<uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) {
        break;
      }
    }
    return n;
  }

  size_t length() {
    const uint64_t n = number();
    if (n > bytes_.size() - at_) {
      throw std::out_of_range("a message is cut short");
    }
    return n;
  }

  template <typename T>
  void get(T& field) {
    if constexpr (kIsNumber<T>) {
      field = static_cast<T>(number());
    } else {
      field.fields(*this);
    }
  }

  void get(std::string& text) {
    const size_t size = length();
    text.assign(bytes_, at_, size);
    at_ += size;
  }

  template <typename T>
  void get(std::vector<T>& items) {
    items.resize(length());
    for (auto& item : items) {
      get(item);
    }
  }

  std::string bytes_;
  size_t at_ = 1;
};

}  // namespace host::wire
