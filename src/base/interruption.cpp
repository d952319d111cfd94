#include "base/interruption.hpp"

#include <utility>

namespace fluvia {
namespace {

thread_local const Interruptible* innermost = nullptr;

}  // namespace

Interruptible::Interruptible(std::function<bool()> wanted)
    : wanted_(std::move(wanted)), outer_(std::exchange(innermost, this)) {}

Interruptible::~Interruptible() { innermost = outer_; }

void check_interruption() {
  if (innermost != nullptr && innermost->wanted_() && std::uncaught_exceptions() == 0) throw Interrupted();
}

}  // namespace fluvia
