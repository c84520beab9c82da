#pragma once

#include <sys/eventfd.h>

#include <mutex>
#include <set>

#include "compat.hpp"
#include "inbox.hpp"
#include "streams.hpp"

namespace shim {

inline shim_guid to_c(const rtps::GUID_t &guid) {
  shim_guid out;
  std::memcpy(out.bytes, guid.guidPrefix.value, sizeof guid.guidPrefix.value);
  std::memcpy(out.bytes + sizeof guid.guidPrefix.value, guid.entityId.value, sizeof guid.entityId.value);
  return out;
}

inline shim_event make_event(shim_event_kind kind, uint64_t endpoint, const rtps::GUID_t &source) {
  return {endpoint, kind, 0, {to_c(source), 0}, {}};
}

inline Bytes bytes_of(const char *text) { return Bytes(text, text + std::strlen(text)); }

}  // namespace shim

struct shim_participant final : shim::DiscoveryWatcher {
  shim::fdds::DomainParticipant *participant = nullptr;
  shim::fdds::Publisher *publisher = nullptr;
  shim::fdds::Subscriber *subscriber = nullptr;
  shim_inbox inbox;
  shim::Streams streams;
  int wake_fd = -1;

  ~shim_participant() override;

  // Go is woken only for the first event of a run: it takes the rest with it.
  void post(const shim_event &event, const shim::Bytes &payload = {}) {
    if (inbox.push(event, payload).events == 0) eventfd_write(wake_fd, 1);
  }

  void on_reader(const shim::rtps::GUID_t &, const std::string &topic, const shim::Bytes &user_data) override;
  void on_peer(const shim::rtps::GUID_t &, bool arrived) override;

 private:
  std::mutex peers_mutex;
  std::multiset<shim::rtps::GUID_t> peers;  // once for each arrival whose departure has not been announced
};
