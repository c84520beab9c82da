// The two sockets to the navigator. Any thread may send and ask; only the main one receives.
#pragma once

#include <functional>
#include <future>
#include <optional>

#include "wire.hpp"

namespace host::link {

// Keeps the sockets from programs that plugins run.
void open();

// Starts the thread that reads answers. It also ends the process if the main thread does not, once the navigator has gone.
void listen(std::function<void(const wire::Keep&)> on_keep);

// Returns the next call, or nothing once the navigator has gone.
std::optional<wire::Reader> receive();

void send_frame(const std::string& frame);

template <typename Message>
void send(Message message) {
  send_frame(wire::Writer::frame(message));
}

// Returns the number of a question. The listening thread takes its answer, which is empty if the navigator has gone.
uint64_t expect(std::function<void(wire::Answer)> take);

template <typename Question>
std::future<wire::Answer> ask_later(Question question) {
  auto answer = std::make_shared<std::promise<wire::Answer>>();
  question.question = expect([answer](wire::Answer given) { answer->set_value(std::move(given)); });
  send(std::move(question));
  return answer->get_future();
}

template <typename Question>
wire::Answer ask(Question question) {
  return ask_later(std::move(question)).get();
}

}  // namespace host::link
