#include "fiber.hpp"

#include <sys/mman.h>

#include <new>
#include <vector>

namespace host {
namespace {

constexpr size_t kStackSize = 8 << 20;  // a thread's; only the pages that are touched cost memory
constexpr size_t kGuardSize = 64 << 10;

thread_local Fiber* current = nullptr;
std::vector<void*> spare_stacks;

void* take_stack() {
  if (!spare_stacks.empty()) {
    void* stack = spare_stacks.back();
    spare_stacks.pop_back();
    return stack;
  }
  void* stack = mmap(nullptr, kStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) {
    throw std::bad_alloc();
  }
  mprotect(stack, kGuardSize, PROT_NONE);
  return stack;
}

}  // namespace

Fiber::Fiber(std::function<void()> body) : body_(std::move(body)), stack_(take_stack()) {
  getcontext(&own_);
  own_.uc_stack.ss_sp = stack_;
  own_.uc_stack.ss_size = kStackSize;
  own_.uc_link = &caller_;
  makecontext(&own_, enter, 0);
}

Fiber::~Fiber() { spare_stacks.push_back(stack_); }

bool Fiber::run() {
  current = this;
  swapcontext(&caller_, &own_);
  current = nullptr;
  return ended_;
}

bool Fiber::active() { return current != nullptr; }

void Fiber::yield() { swapcontext(&current->own_, &current->caller_); }

void Fiber::enter() {
  Fiber* self = current;
  self->body_();
  self->ended_ = true;
}

}  // namespace host
