#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/stopwatch.hpp"
#include "fluvia/run.hpp"

namespace fluvia::run {

/// A progress bar on a terminal, and a plain line now and then elsewhere; or the options' callbacks.
class Progress {
 public:
  explicit Progress(const RunOptions& options);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `label` is called only when there is something to draw.
  void update(double fraction, const std::function<std::string()>& label);

  /// Prints a line that stays.
  void print(const std::string& line);

 private:
  void clear();

  bool quiet_;
  decltype(RunOptions::on_message) on_message_;
  decltype(RunOptions::on_progress) on_progress_;
  bool terminal_;
  bool drawn_ = false;
  Stopwatch since_drawn_;
  Stopwatch since_first_;
  std::optional<double> first_fraction_;
};

}  // namespace fluvia::run
