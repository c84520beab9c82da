// The socket of the streams, such as TF and odometry.
//
// Fast DDS wakes a thread for each datagram, and that costs several times more than handling it. Streams therefore get a
// port of their own, on which nobody waits. The kernel queues them until Go needs them, or until a slow thread comes by.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "compat.hpp"

namespace shim {

// A long path arrives as one burst of fragments. The kernel caps this size, and charges only for what is queued.
constexpr uint32_t socket_buffer_size = 8 << 20;

class Streams {
 public:
  Streams() = default;
  Streams(const Streams &) = delete;
  ~Streams();

  // Adds the transport through which the participant will hear the socket. qos must already have its UDP transport.
  void offer(fdds::DomainParticipantQos &qos, uint32_t domain, const char *address);

  // Returns where a reader of a stream should listen, or nothing if it must do with the participant's own port.
  std::optional<rtps::Locator_t> locator();

  // Passes what has arrived to the readers' listeners.
  void read();

  // These are for the transport.
  bool owns(const rtps::Locator_t &locator) const { return locator.kind == LOCATOR_KIND_UDPv4 && locator.port == port_; }
  bool started() const { return thread_.joinable(); }
  void start(transport::TransportReceiverInterface *receiver);
  void stop();

 private:
  bool bind();
  void read_locked();
  void visit();

  const char *address_ = nullptr;  // null unless offered
  uint32_t domain_port_ = 0;
  int fd_ = -1;
  std::atomic<uint32_t> port_ = UINT32_MAX;  // which no locator has
  size_t capacity_ = 0;  // of the kernel's queue
  std::thread thread_;

  std::mutex mutex_;
  std::condition_variable stopped_;
  transport::TransportReceiverInterface *receiver_ = nullptr;
  size_t queued_ = 0;  // what the datagrams since the last visit would have taken in the kernel's queue
  Bytes datagram_;
};

}  // namespace shim
