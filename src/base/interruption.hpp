#pragma once

#include <exception>
#include <functional>

namespace fluvia {

/// Thrown out of work that is given up because the user wants the run to stop.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

/// While it lives, `check_interruption` on this thread asks `wanted`, which must be quick.
class Interruptible {
 public:
  explicit Interruptible(std::function<bool()> wanted);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

 private:
  friend void check_interruption();

  std::function<bool()> wanted_;
  const Interruptible* outer_;
};

/// Throws Interrupted if the thread's innermost `Interruptible` says so. Each launch of a kernel calls this,
/// and so does whatever waits for long.
void check_interruption();

}  // namespace fluvia
