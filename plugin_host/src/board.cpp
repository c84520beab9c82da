#include "board.hpp"

#include <algorithm>
#include <utility>

#include "graph.hpp"
#include "hook.hpp"
#include "link.hpp"
#include "values.hpp"

#define STRING_REFERENCE "ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

namespace host {
namespace {

using EntryPtr = Board::EntryPtr;

std::mutex handles_lock;
std::map<uint64_t, EntryPtr> handles;
uint64_t last_handle = 0;

#if BT_MAJOR == 3

const BT::Any* stored_value(const BT::Blackboard* board, const std::string& key) {
  static auto* const get = original<decltype(stored_value)>("_ZNK2BT10Blackboard6getAny" STRING_REFERENCE);
  return get(board, key);
}

// Returns what was written to the blackboard's own storage, or nothing if that has no such key.
std::optional<BT::Any> take_stored(BT::Blackboard* board, const std::string& key) {
  auto* value = const_cast<BT::Any*>(stored_value(board, key));
  return value != nullptr ? std::optional(std::exchange(*value, BT::Any())) : std::nullopt;
}

EntryPtr make_entry(BT::Any value, uint64_t) { return std::make_shared<BT::Blackboard::Entry>(std::move(value), BT::PortInfo()); }
void set_version(BT::Blackboard::Entry&, uint64_t) {}
BT::Any value_of(const BT::Blackboard::Entry& entry) { return entry.value; }

#else

EntryPtr stored_entry(const BT::Blackboard* board, const std::string& key) {
  static auto* const get = original<decltype(stored_entry)>("_ZNK2BT10Blackboard8getEntry" STRING_REFERENCE);
  return get(board, key);
}

std::optional<BT::Any> take_stored(BT::Blackboard* board, const std::string& key) {
  const EntryPtr entry = stored_entry(board, key);
  if (!entry) {
    return std::nullopt;
  }
  const std::lock_guard lock(entry->entry_mutex);
  if (entry->value.empty()) {
    return BT::Any();
  }
  entry->info = BT::TypeInfo();  // the navigator checks types
  return std::exchange(entry->value, BT::Any());
}

void set_version(BT::Blackboard::Entry& entry, uint64_t version) {
  entry.sequence_id = version;
  entry.stamp = std::chrono::steady_clock::now().time_since_epoch();
}

EntryPtr make_entry(BT::Any value, uint64_t version) {
  auto entry = std::make_shared<BT::Blackboard::Entry>(BT::TypeInfo());
  entry->value = std::move(value);
  set_version(*entry, version);
  return entry;
}

BT::Any value_of(const BT::Blackboard::Entry& entry) {
  const std::lock_guard lock(entry.entry_mutex);
  return entry.value;
}

#endif

EntryPtr entry_for(const wire::Answer& answer) {
  if (answer.value.handle != 0) {
    const std::lock_guard lock(handles_lock);
    const auto found = handles.find(answer.value.handle);
    return found != handles.end() ? found->second : nullptr;
  }
  return answer.value.type.empty() ? nullptr : make_entry(values::decode(answer.value), answer.version);
}

wire::Value hold(const EntryPtr& entry, std::string type) {
  const std::lock_guard lock(handles_lock);
  handles[++last_handle] = entry;
  return {std::move(type), last_handle, ""};
}

// Null for a blackboard that a plugin has made itself.
Board* ours(const BT::Blackboard* board) { return dynamic_cast<Board*>(const_cast<BT::Blackboard*>(board)); }

}  // namespace

void Board::check_hooks() { take_stored(BT::Blackboard::create().get(), "key"); }

void Board::keep(const wire::Keep& keep) {
  std::vector<EntryPtr> dropped;  // destroyed after the lock is released
  const std::lock_guard lock(handles_lock);
  for (auto held = handles.begin(); held != handles.end() && held->first <= keep.newest;) {
    if (std::find(keep.handles.begin(), keep.handles.end(), held->first) != keep.handles.end()) {
      ++held;
    } else {
      dropped.push_back(std::move(held->second));
      held = handles.erase(held);
    }
  }
}

Board::Board(uint32_t node, std::shared_ptr<Board> root, std::string prefix)
    : BT::Blackboard(root), node_(node), root_(std::move(root)), prefix_(std::move(prefix)) {}

std::shared_ptr<Board> Board::make(uint32_t node, const wire::Texts& keys) {
  std::shared_ptr<Board> root(BT_MAJOR == 3 ? nullptr : new Board(node, nullptr, "@"));
  std::shared_ptr<Board> board(new Board(node, root, ""));
  for (const auto& key : keys) {
    if (key.rfind('@', 0) != 0) {
      board->watch(key, board->copies_[key]);
    }
  }
  return board;
}

// An empty entry in the storage lets a removal show.
void Board::watch(const std::string& key, Copy& copy) {
  if (!copy.stored) {
    createEntry(key, BT::PortInfo());
    copy.stored = true;
  }
}

void Board::collect(const std::string& key, Copy& copy) {
  auto value = take_stored(this, key);
  if (value ? !value->empty() : copy.stored) {
    copy.previous = std::exchange(copy.entry, value ? make_entry(std::move(*value), ++copy.version) : nullptr);
    copy.crossed = copy.valid ? std::move(copy.crossed) : wire::Value();
    copy.valid = copy.written = true;
    copy.stored = value.has_value();
  }
  watch(key, copy);
}

void Board::fetch(const std::string& key, Copy& copy, std::unique_lock<std::mutex>& lock) {
  copy.valid = true;  // a change that comes meanwhile undoes this
  copy.crossed = {};
  lock.unlock();
  wire::Answer answer = link::ask(wire::Fetch{0, node_, prefix_ + key});
  lock.lock();
  const bool valid = std::exchange(copy.valid, false);  // so it stays if the value cannot be read
  copy.previous = std::exchange(copy.entry, entry_for(answer));
  copy.crossed = std::move(answer.value);
  copy.version = answer.version;
  copy.valid = valid;
}

Board::EntryPtr Board::read(const std::string& key, bool to_edit) {
  if (root_ && key.rfind('@', 0) == 0) {
    return root_->read(key.substr(1), to_edit);
  }
  std::unique_lock lock(lock_);
  Copy& copy = copies_[key];
  collect(key, copy);
  if (!copy.entry) {
    lock.unlock();
    auto fixed = graph::entry(key);
    lock.lock();
    if (fixed) {
      copy.entry = make_entry(std::move(*fixed), 1);
      copy.valid = true;
    }
  }
  if (!copy.valid) {
    fetch(key, copy, lock);
  }
  if (to_edit && !copy.entry) {
    copy.entry = make_entry(BT::Any(), copy.version);
  }
  copy.read = true;
  copy.lent = copy.lent || to_edit;
  return copy.entry;
}

void Board::apply(const std::vector<wire::Change>& changes) {
  for (const auto& change : changes) {
    const bool in_root = root_ && change.key.rfind('@', 0) == 0;
    Board& board = in_root ? *root_ : *this;
    const std::lock_guard lock(board.lock_);
    Copy& copy = board.copies_[change.key.substr(in_root ? 1 : 0)];
    copy.version = change.version;
    if (change.differs) {
      copy.valid = copy.written;
      copy.crossed = {};
    } else if (copy.entry) {
      set_version(*copy.entry, change.version);
    }
  }
}

void Board::report(wire::Step& step) {
  if (root_) {
    root_->report(step);
  }
#if BT_MAJOR == 3
  const std::lock_guard writing(entryMutex());
#endif
  const std::lock_guard lock(lock_);
  for (const auto& key : getKeys()) {
    copies_.try_emplace(std::string(key.data(), key.size()));
  }
  for (auto& [key, copy] : copies_) {
    collect(key, copy);
    if (std::exchange(copy.read, false)) {
      step.reads.push_back(prefix_ + key);
    }
    if (copy.written || copy.lent) {
      report_write(key, copy, step);
    }
  }
}

void Board::report_write(const std::string& key, Copy& copy, wire::Step& step) {
  const bool written = std::exchange(copy.written, false);
  copy.lent = false;
  wire::Write write{prefix_ + key, false, {}};
  if (const BT::Any value = copy.entry ? value_of(*copy.entry) : BT::Any(); value.empty()) {
    copy.crossed = {};
  } else if (auto encoded = values::encode(value)) {
    write.same = encoded->type == copy.crossed.type && encoded->data == copy.crossed.data;
    copy.crossed = std::move(*encoded);
  } else if (written || copy.crossed.handle == 0) {
    copy.crossed = hold(copy.entry, values::name_of(value.type()));
  } else {
    return;  // it was edited where every node sees it
  }
  if (written || (!write.same && !copy.crossed.type.empty())) {
    write.value = write.same ? wire::Value() : copy.crossed;
    step.writes.push_back(std::move(write));
  }
}

}  // namespace host

// Every way to read is hooked, since calls within the library skip the hooks if it was linked with -Bsymbolic-functions.
namespace BT {

#if BT_MAJOR == 3

const Any* Blackboard::getAny(const std::string& key) const {
  host::Board* board = host::ours(this);
  if (board == nullptr) {
    return host::stored_value(this, key);
  }
  const auto entry = board->read(key, false);
  return entry ? &entry->value : nullptr;
}

#else

namespace {

host::EntryPtr find_entry(const Blackboard* blackboard, const std::string& key, bool to_edit) {
  host::Board* board = host::ours(blackboard);
  return board != nullptr ? board->read(key, to_edit) : host::stored_entry(blackboard, key);
}

AnyPtrLocked locked(const host::EntryPtr& entry) { return entry ? AnyPtrLocked(&entry->value, &entry->entry_mutex) : AnyPtrLocked(); }

}  // namespace

const std::shared_ptr<Blackboard::Entry> Blackboard::getEntry(const std::string& key) const { return find_entry(this, key, false); }

std::shared_ptr<Blackboard::Entry> Blackboard::getEntry(const std::string& key) { return find_entry(this, key, false); }

AnyPtrLocked Blackboard::getAnyLocked(const std::string& key) const { return locked(find_entry(this, key, false)); }

AnyPtrLocked Blackboard::getAnyLocked(const std::string& key) {
  const auto entry = find_entry(this, key, false);
  return locked(entry ? find_entry(this, key, true) : entry);
}

AnyPtrLocked TreeNode::getLockedPortContent(const std::string& port) {
  const auto key = getRemappedKey(port, getRawPortValue(port));
  return key ? locked(find_entry(config().blackboard.get(), std::string(*key), true)) : AnyPtrLocked();
}

#endif

}  // namespace BT
