#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/stopwatch.hpp"
#include "device/device.hpp"

namespace fluvia::run {

/// Wall time by phase. Each second goes to the innermost open phase, or to "compile".
class PhaseTimes {
 public:
  class [[nodiscard]] Scope {
   public:
    Scope(PhaseTimes& times, int phase) : times_(times), outer_(times.switch_to(phase)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    /// Waiting for the device may bring its fault to light. No scope waits while an exception is on its way.
    ~Scope() noexcept(false) { times_.switch_to(outer_); }

   private:
    PhaseTimes& times_;
    int outer_;
  };

  /// Counts the time until the result goes out of scope.
  Scope operator()(std::string_view name) {
    auto phase =
        std::find_if(seconds_.begin(), seconds_.end(), [&](const auto& p) { return p.first == name; });
    if (phase == seconds_.end()) phase = seconds_.emplace(seconds_.end(), name, 0.0);
    return {*this, static_cast<int>(phase - seconds_.begin())};
  }

  /// With `wait`, each phase waits for the device's queue, which is slower but gives true times on a GPU.
  void watch(device::Device& device, bool wait) {
    device_ = &device;
    wait_ = wait;
  }

  const std::vector<std::pair<std::string, double>>& seconds() {
    book();
    return seconds_;
  }

 private:
  int switch_to(int phase) {
    if (wait_ && std::uncaught_exceptions() == 0) device_->synchronize();
    book();
    return std::exchange(current_, phase);
  }

  /// Gives the time since the last call to the present phase.
  void book() {
    const double now = clock_.seconds();
    const double compiled = device_ != nullptr ? device_->counters().compile_seconds : 0;
    seconds_[current_].second += now - std::exchange(switched_, now) - (compiled - seconds_[compile].second);
    seconds_[compile].second = compiled;
  }

  static constexpr int compile = 1;
  std::vector<std::pair<std::string, double>> seconds_ = {{"other", 0}, {"compile", 0}};
  int current_ = 0;
  Stopwatch clock_;
  double switched_ = 0;
  device::Device* device_ = nullptr;
  bool wait_ = false;
};

}  // namespace fluvia::run
