// Calls a function once with good arguments, and once with each of them spoiled.
#pragma once

#include <algorithm>
#include <climits>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>

#include "abi/client.hpp"

namespace pool::test {

// Stands for the address of a result, which a refused call must leave alone.
inline constexpr struct Result {
} result;

// Wraps an argument that has no bad value.
template <class Value>
struct Free {
  Value value;
};
template <class Value>
Free<Value> any(Value value) {
  return {value};
}

class Sweep : public Client {
 protected:
  // Spoils pointers with null, enumerations with an unnamed value and signed integers with -1.
  template <class... Parameters, class... Arguments>
  void sweep(const char* name, Status expected, Status (*function)(Parameters...),
             Arguments... arguments) {
    SCOPED_TRACE(name);
    reached.insert(name);
    for (size_t spoiled = 0; spoiled <= sizeof...(Arguments); ++spoiled) {
      SCOPED_TRACE(spoiled);
      start_call(spoiled);
      const std::tuple<Parameters...> values{pass<Parameters>(arguments)...};
      if (!has_spoiled_ && spoiled != sizeof...(Arguments)) continue;
      finish_call(std::apply(function, values), expected);
    }
  }

  // Calls a function that is not offered, with nothing but zeros.
  template <class... Parameters>
  void expect_not_offered(const char* name, Status (*function)(Parameters...)) {
    reached.insert(name);
    EXPECT_UNIMPLEMENTED(function(Parameters{}...)) << name;
  }

  std::set<std::string> reached;

 private:
  static constexpr unsigned char canary = 0x5a;
  struct alignas(8) Slot {
    std::array<unsigned char, 4096> bytes;
  };

  void start_call(size_t spoiled) {
    for (Slot& slot : slots_) slot.bytes.fill(canary);
    spoiled_ = spoiled;
    position_ = 0;
    has_spoiled_ = false;
    release_ = nullptr;
  }

  void finish_call(Status status, Status expected) {
    EXPECT_EQ(status, has_spoiled_ ? API(invalid_arguments) : expected);
    if (status == API(success)) {
      if (release_ != nullptr) release_(slots_.data());
      return;
    }
    for (const Slot& slot : slots_) {
      EXPECT_EQ(std::count(slot.bytes.begin(), slot.bytes.end(), canary), std::ssize(slot.bytes));
    }
  }

  template <class Parameter, class Value>
  Parameter pass(Free<Value> argument) {
    const auto value = good<Parameter>(argument.value);
    ++position_;
    return value;
  }

  template <class Parameter, class Argument>
  Parameter pass(Argument argument) {
    const auto value = good<Parameter>(argument);
    if (position_++ != spoiled_ || std::is_floating_point_v<Parameter>) return value;
    has_spoiled_ = true;
    if constexpr (std::is_pointer_v<Parameter>) {
      return nullptr;
    } else {
      return static_cast<Parameter>(std::is_enum_v<Parameter> ? 7777 : -1);
    }
  }

  template <class Parameter, class Argument>
  Parameter good(Argument argument) {
    return argument;
  }

  template <class Parameter>
  Parameter good(Result /*result*/) {
    // A call that creates something returns it through its first parameter.
    if constexpr (requires(Parameter address) { destroy(*address); }) {
      if (position_ == 0) release_ = [](void* slot) { destroy(*static_cast<Parameter>(slot)); };
    }
    return reinterpret_cast<Parameter>(&slots_.at(position_));
  }

  std::array<Slot, 6> slots_{};
  size_t spoiled_ = 0;
  size_t position_ = 0;
  bool has_spoiled_ = false;
  void (*release_)(void*) = nullptr;
};

#define TEXT_OF(name) #name
#define NAME_OF(name) TEXT_OF(name)
#define SWEEP_TO(status, name, ...) sweep(NAME_OF(API(name)), API(status), API(name), __VA_ARGS__)
#define SWEEP(name, ...) SWEEP_TO(success, name, __VA_ARGS__)
#define NOT_OFFERED(name) expect_not_offered(NAME_OF(API(name)), API(name))
// For a function that returns no status: gives the function, to be checked by hand.
#define REACH(name) (reached.insert(NAME_OF(API(name))), API(name))

}  // namespace pool::test
