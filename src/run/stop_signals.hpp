#pragma once

#include <array>
#include <csignal>

namespace fluvia::run {

/// While it lives, the first SIGINT or SIGTERM is only noted, so that the run can stop with a
/// checkpoint. A second one ends the process.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// The signal that came, or 0.
  int received() const;

 private:
  std::array<struct sigaction, 2> previous_{};
};

}  // namespace fluvia::run
