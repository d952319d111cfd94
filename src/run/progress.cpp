#include "run/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace fluvia::run {
namespace {

/// A terminal that has hung up must not end the run before its checkpoint, so a failure is ignored.
void show(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

Progress::Progress(const RunOptions& options)
    : quiet_(options.quiet),
      on_message_(options.on_message),
      on_progress_(options.on_progress),
      terminal_(isatty(STDOUT_FILENO) != 0) {}

void Progress::update(double fraction, const std::function<std::string()>& label) {
  if (!first_fraction_) {
    first_fraction_ = fraction;
    since_first_ = {};
  }
  const double pause = terminal_ || on_progress_ ? 0.1 : 5.0;
  if (quiet_ || fraction <= *first_fraction_ || since_drawn_.seconds() < pause) return;
  since_drawn_ = {};
  fraction = std::min(fraction, 1.0);
  const long left = std::lround(since_first_.seconds() * (1 - fraction) / (fraction - *first_fraction_));
  const std::string line = fmt::format("{:3.0f}%  {}  {}:{:02}:{:02} left", 100 * fraction, label(),
                                       left / 3600, left / 60 % 60, left % 60);
  if (on_progress_) return on_progress_(fraction, line);
  if (!terminal_) return print(line);
  constexpr int width = 24;
  show(fmt::format("\r[{:<{}}] {}\033[K", std::string(static_cast<int>(width * fraction), '#'), width, line));
  drawn_ = true;
}

void Progress::print(const std::string& line) {
  clear();
  if (on_message_) return on_message_(line);
  show(line + "\n");
}

void Progress::clear() {
  if (drawn_) show("\r\033[K");
  drawn_ = false;
}

}  // namespace fluvia::run
