// The queue between Fast DDS's threads and Go.
#pragma once

#include <cstring>
#include <mutex>
#include <vector>

#include "shim.h"

struct shim_inbox {
  // How full the inbox was before a push.
  struct Level {
    size_t events, bytes;
  };

  // Past this size an inbox refuses samples, so that a stuck loop cannot exhaust memory.
  static constexpr size_t max_bytes = 128 << 20;

  // A refused sample becomes one SHIM_OVERFLOW event.
  Level push(shim_event event, const std::vector<uint8_t> &payload = {}) {
    std::lock_guard<std::mutex> lock(mutex_);
    Level before{events_, bytes_.size()};
    event.size = payload.size();
    if (event.kind == SHIM_SAMPLE && bytes_.size() > max_bytes) {
      if (overflowed_) return before;
      overflowed_ = true;
      event.kind = SHIM_OVERFLOW;
      event.size = 0;
    }
    auto header = reinterpret_cast<const uint8_t *>(&event);
    bytes_.insert(bytes_.end(), header, header + sizeof event);
    bytes_.insert(bytes_.end(), payload.begin(), payload.begin() + event.size);
    bytes_.resize((bytes_.size() + SHIM_ALIGNMENT - 1) / SHIM_ALIGNMENT * SHIM_ALIGNMENT);
    events_++;
    publish_size();
    return before;
  }

  size_t take(uint8_t *buffer, size_t capacity) {
    std::lock_guard<std::mutex> lock(mutex_);
    size_t size = bytes_.size();
    if (size == 0 || size > capacity) return size;
    std::memcpy(buffer, bytes_.data(), size);
    bytes_.clear();
    if (bytes_.capacity() > kept_bytes) bytes_.shrink_to_fit();
    events_ = 0;
    overflowed_ = false;
    publish_size();
    return size;
  }

  const uint64_t *waiting() const { return &waiting_; }

 private:
  static constexpr size_t kept_bytes = 1 << 20;

  void publish_size() { __atomic_store_n(&waiting_, bytes_.size(), __ATOMIC_SEQ_CST); }

  alignas(8) uint64_t waiting_ = 0;
  std::mutex mutex_;
  std::vector<uint8_t> bytes_;
  size_t events_ = 0;
  bool overflowed_ = false;
};
