#include "link.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <map>
#include <mutex>
#include <thread>

namespace host::link {
namespace {

constexpr int kCalls = 3, kAnswers = 4;
// How long the plugins get to halt and to be destroyed once the navigator has gone.
constexpr std::chrono::seconds kExitTime{2};

// Reads as much as has come, so that a frame takes one system call.
class Frames {
 public:
  explicit Frames(int fd) : fd_(fd) {}

  std::optional<wire::Reader> next() {
    uint32_t size = 0;
    if (!fill(sizeof size)) {
      return std::nullopt;
    }
    std::memcpy(&size, pending_.data(), sizeof size);
    if (!fill(sizeof size + size)) {
      return std::nullopt;
    }
    wire::Reader frame(pending_.substr(sizeof size, size));
    pending_.erase(0, sizeof size + size);
    return frame;
  }

 private:
  bool fill(size_t wanted) {
    char chunk[1 << 16];
    while (pending_.size() < wanted) {
      const ssize_t count = read(fd_, chunk, sizeof chunk);
      if (count > 0) {
        pending_.append(chunk, count);
      } else if (count == 0 || errno != EINTR) {
        return false;
      }
    }
    return true;
  }

  int fd_;
  std::string pending_;
};

std::mutex sending, asking;
std::map<uint64_t, std::function<void(wire::Answer)>> questions;
uint64_t last_question = 0;
bool gone = false;

void deliver(wire::Answer answer) {
  std::unique_lock lock(asking);
  auto question = questions.extract(answer.question);
  lock.unlock();
  if (question) {
    question.mapped()(std::move(answer));
  }
}

void answer_all() {
  std::unique_lock lock(asking);
  gone = true;
  auto open_questions = std::move(questions);
  lock.unlock();
  for (auto& [number, take] : open_questions) {
    take({});
  }
}

}  // namespace

void open() {
  fcntl(kCalls, F_SETFD, FD_CLOEXEC);
  fcntl(kAnswers, F_SETFD, FD_CLOEXEC);
  std::signal(SIGPIPE, [](int) {});
  std::signal(SIGTTOU, SIG_IGN);  // we are not the terminal's foreground group, and still log to it
}

void listen(std::function<void(const wire::Keep&)> on_keep) {
  std::thread([on_keep] {
    Frames frames(kAnswers);
    while (auto frame = frames.next()) {
      if (frame->kind() == wire::Kind::Keep) {
        on_keep(frame->read<wire::Keep>());
      } else {
        deliver(frame->read<wire::Answer>());
      }
    }
    answer_all();
    std::this_thread::sleep_for(kExitTime);
    _exit(1);
  }).detach();
}

std::optional<wire::Reader> receive() {
  static Frames frames(kCalls);
  return frames.next();
}

void send_frame(const std::string& frame) {
  const std::lock_guard lock(sending);
  for (size_t sent = 0; sent < frame.size();) {
    const ssize_t count = write(kCalls, frame.data() + sent, frame.size() - sent);
    if (count >= 0) {
      sent += count;
    } else if (errno != EINTR) {
      return;  // whoever reads learns that the navigator has gone
    }
  }
}

uint64_t expect(std::function<void(wire::Answer)> take) {
  std::unique_lock lock(asking);
  if (gone) {
    lock.unlock();
    take({});
    return 0;
  }
  questions[++last_question] = std::move(take);
  return last_question;
}

}  // namespace host::link
