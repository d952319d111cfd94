#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "base/stopwatch.hpp"
#include "fluvia/run.hpp"

namespace fluvia::run {

/// While it lives, SIGINT, SIGTERM and SIGHUP are only noted, so that the run can stop in good order. It has
/// three chances to: at the end of its step, with a checkpoint; once it is `overdue`, by giving the step up;
/// and, if it is stuck in a library or a GPU's kernel, through the end of the process, which the signal would
/// have been.
class StopSignals {
 public:
  /// `options` say which signals are the run's; see `RunOptions::stop_requested`. Another thread calls
  /// `last_words` before it ends the process.
  StopSignals(const RunOptions& options, std::function<void()> last_words);
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// SIGINT, SIGTERM, which stands for SIGHUP too, or 0.
  int received();
  /// Whether the present step has had its time to end.
  bool overdue();
  /// The run is ending by itself, and may take the time that it needs.
  void stand_down();
  /// The process is not ended while the result lives.
  [[nodiscard]] std::unique_lock<std::mutex> reprieve() { return std::unique_lock(mutex_); }

 private:
  void watch(const std::function<void()>& last_words);

  std::function<bool()> requested_;
  bool handles_signals_;
  int received_ = 0;
  Stopwatch since_received_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stood_down_ = false;
  std::thread watchdog_;
};

}  // namespace fluvia::run
