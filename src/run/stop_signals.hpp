#pragma once

#include <array>
#include <csignal>
#include <functional>

namespace fluvia::run {

/// While it lives, the first SIGINT or SIGTERM is only noted, so that the run can stop with a
/// checkpoint. A second one ends the process.
class StopSignals {
 public:
  /// Given `requested`, it leaves the signals alone and takes a yes from that for SIGINT.
  explicit StopSignals(std::function<bool()> requested = {});
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// The signal that came, or 0.
  int received() const;

 private:
  std::array<struct sigaction, 2> previous_{};
  std::function<bool()> requested_;
  mutable bool was_requested_ = false;
};

}  // namespace fluvia::run
