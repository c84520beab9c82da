// Values on their way to and from the navigator.
#pragma once

#include <optional>
#include <typeindex>

#include "bt.hpp"
#include "wire.hpp"

namespace host::values {

// Returns the name by which the navigator knows a type, or else the compiler's.
std::string name_of(std::type_index type);

// Returns nothing for a type that only plugins know.
std::optional<wire::Value> encode(const BT::Any& value);

// Throws if this host lacks the type.
BT::Any decode(const wire::Value& value);

}  // namespace host::values
