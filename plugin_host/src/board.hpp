// One node's blackboard, which holds copies of the navigator's keys.
//
// Reads are hooked, and get the copy, which is fetched if need be. Writes are inline code in the plugin, and land in
// the blackboard's own storage, whose entries are otherwise kept empty. They are collected from there.
#pragma once

#include <map>
#include <mutex>

#include "bt.hpp"
#include "wire.hpp"

namespace host {

class Board : public BT::Blackboard {
 public:
  using EntryPtr = std::shared_ptr<Entry>;

  // Throws unless the hooks are in place.
  static void check_hooks();
  // Drops the values of private types that the navigator no longer has on any blackboard.
  static void keep(const wire::Keep& keep);

  static std::shared_ptr<Board> make(uint32_t node, const wire::Texts& keys);

  // Returns the copy of a key, or null if there is no such key. With `to_edit`, it may be changed in place.
  EntryPtr read(const std::string& key, bool to_edit);

  void apply(const std::vector<wire::Change>& changes);

  // Adds what was read and written since the last time.
  void report(wire::Step& step);

 private:
  struct Copy {
    EntryPtr entry;     // null if the key is not set
    EntryPtr previous;  // which a reader may still point into
    wire::Value crossed;
    uint64_t version = 0;
    bool valid = false, read = false, written = false, lent = false, stored = false;
  };

  Board(uint32_t node, std::shared_ptr<Board> root, std::string prefix);

  void watch(const std::string& key, Copy& copy);
  void collect(const std::string& key, Copy& copy);
  void fetch(const std::string& key, Copy& copy, std::unique_lock<std::mutex>& lock);
  void report_write(const std::string& key, Copy& copy, wire::Step& step);

  const uint32_t node_;
  const std::shared_ptr<Board> root_;  // where BehaviorTree.CPP 4 takes a key that starts with @; null for the root itself
  const std::string prefix_;
  std::mutex lock_;
  std::map<std::string, Copy> copies_;
};

}  // namespace host
