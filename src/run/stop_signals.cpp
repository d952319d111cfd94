#include "run/stop_signals.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <ctime>
#include <map>

namespace fluvia::run {
namespace {

constexpr double seconds_to_end_a_step = 1;
constexpr std::chrono::milliseconds time_to_give_up{3500};

// A handler can reach nothing but globals. The runs of all threads share them.
std::atomic<int> noted_signal = 0;
std::atomic<std::time_t> noted_at = 0;
std::atomic<bool> noted_signal_is_fatal = false;
std::atomic<pid_t> listening_process = 0;
std::mutex listeners_mutex;
int listeners = 0;
std::map<int, struct sigaction> previous_actions;

void take_its_course(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

template <bool fatal>
void note_signal(int signal) {
  // A child that the program has forked is not in the run.
  if (getpid() != listening_process) return take_its_course(signal);
  if (noted_signal == 0) {
    noted_at = std::time(nullptr);
    noted_signal_is_fatal = fatal;
    noted_signal = signal;
  } else if (signal == SIGINT && std::time(nullptr) > noted_at + 1) {
    // The user insists. Shells and `timeout` send a signal twice at once, which means nothing.
    take_its_course(signal);
  }
}

/// A guest leaves SIGINT, and any signal that has a handler, to the program that it runs in.
void listen_to_signals(bool guest) {
  const std::scoped_lock turn(listeners_mutex);
  if (listening_process.exchange(getpid()) != getpid()) listeners = 0;
  if (listeners++ > 0) return;
  noted_signal = 0;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    const bool by_default = action.sa_handler == SIG_DFL;
    const bool ignored = action.sa_handler == SIG_IGN;
    if ((guest && (signal == SIGINT || !by_default)) || (signal == SIGHUP && ignored))
      continue;  // As by nohup.
    previous_actions.emplace(signal, action);
    action = {};
    action.sa_handler = by_default || ignored ? note_signal<true> : note_signal<false>;
    // The signal that stops the run also ends a `tee` that reads its log.
    if (signal == SIGPIPE) action.sa_handler = SIG_IGN;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void leave_signals(bool guest) {
  const std::scoped_lock turn(listeners_mutex);
  if (--listeners > 0) return;
  for (const auto& [signal, action] : previous_actions) sigaction(signal, &action, nullptr);
  previous_actions.clear();
  if (guest && noted_signal != 0) std::raise(noted_signal);
}

int noted_as_reported() { return noted_signal == SIGHUP ? SIGTERM : noted_signal.load(); }

}  // namespace

StopSignals::StopSignals(const RunOptions& options, std::function<void()> last_words)
    : requested_(options.stop_requested), handles_signals_(!requested_ || options.defer_termination) {
  if (!handles_signals_) return;
  listen_to_signals(requested_ != nullptr);
  watchdog_ = std::thread([this, words = std::move(last_words)] { watch(words); });
}

StopSignals::~StopSignals() {
  if (!handles_signals_) return;
  stand_down();
  watchdog_.join();
  leave_signals(requested_ != nullptr);
}

int StopSignals::received() {
  if (received_ != 0) return received_;
  if (handles_signals_) received_ = noted_as_reported();
  if (received_ == 0 && requested_ && requested_()) received_ = SIGINT;
  if (received_ != 0) since_received_ = {};
  return received_;
}

bool StopSignals::overdue() {
  return !stood_down_ && received() != 0 && since_received_.seconds() > seconds_to_end_a_step;
}

void StopSignals::stand_down() {
  const std::scoped_lock turn(mutex_);
  stood_down_ = true;
  wake_.notify_one();
}

void StopSignals::watch(const std::function<void()>& last_words) {
  std::unique_lock turn(mutex_);
  const auto stood_down = [this] { return stood_down_; };
  while (noted_signal == 0 || !noted_signal_is_fatal) {
    if (wake_.wait_for(turn, std::chrono::milliseconds(200), stood_down)) return;
  }
  if (wake_.wait_for(turn, time_to_give_up, stood_down)) return;
  last_words();
  _exit(128 + noted_as_reported());
}

}  // namespace fluvia::run
