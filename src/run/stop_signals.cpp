#include "run/stop_signals.hpp"

#include <atomic>
#include <utility>

namespace fluvia::run {
namespace {

constexpr std::array<int, 2> signals = {SIGINT, SIGTERM};

// A handler can reach nothing but a global.
std::atomic<int> noted_signal = 0;

}  // namespace

StopSignals::StopSignals(std::function<bool()> requested) : requested_(std::move(requested)) {
  if (requested_) return;
  noted_signal = 0;
  struct sigaction action {};
  action.sa_handler = [](int signal) { noted_signal = signal; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int s = 0; s < 2; ++s) sigaction(signals[s], &action, &previous_[s]);
}

StopSignals::~StopSignals() {
  if (requested_) return;
  for (int s = 0; s < 2; ++s) sigaction(signals[s], &previous_[s], nullptr);
}

int StopSignals::received() const {
  if (!requested_) return noted_signal;
  was_requested_ = was_requested_ || requested_();
  return was_requested_ ? SIGINT : 0;
}

}  // namespace fluvia::run
