#include "run/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace fluvia::run {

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
  fmt::print("\r[{:<{}}] {}\033[K", std::string(static_cast<int>(width * fraction), '#'), width, line);
  std::fflush(stdout);
  drawn_ = true;
}

void Progress::print(const std::string& line) {
  clear();
  if (on_message_) return on_message_(line);
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

void Progress::clear() {
  if (drawn_) std::fputs("\r\033[K", stdout);
  std::fflush(stdout);
  drawn_ = false;
}

}  // namespace fluvia::run
