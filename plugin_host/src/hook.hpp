// A hook is a function of a library that this program defines too. The dynamic linker prefers the program's.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace host {

// Returns the library's own function. A hook that is never called would fail in silence, so this checks for that too.
template <typename Function>
Function* original(const char* symbol) {
  void* next = dlsym(RTLD_NEXT, symbol);
  if (next == nullptr || dlsym(RTLD_DEFAULT, symbol) == next) {
    throw std::runtime_error(std::string("cannot hook ") + symbol);
  }
  return reinterpret_cast<Function*>(next);
}

}  // namespace host
