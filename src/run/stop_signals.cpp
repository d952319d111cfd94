#include "run/stop_signals.hpp"

#include <atomic>

namespace fluvia::run {
namespace {

constexpr std::array<int, 2> signals = {SIGINT, SIGTERM};

// A handler can reach nothing but a global.
std::atomic<int> noted_signal = 0;

}  // namespace

StopSignals::StopSignals() {
  noted_signal = 0;
  struct sigaction action {};
  action.sa_handler = [](int signal) { noted_signal = signal; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int s = 0; s < 2; ++s) sigaction(signals[s], &action, &previous_[s]);
}

StopSignals::~StopSignals() {
  for (int s = 0; s < 2; ++s) sigaction(signals[s], &previous_[s], nullptr);
}

int StopSignals::received() const { return noted_signal; }

}  // namespace fluvia::run
