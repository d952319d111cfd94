#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fluvia {

/// The options of the command line, which docs/command-line.md describes.
struct RunOptions {
  std::filesystem::path out;  ///< Empty: a folder named after the input.
  std::string device = "auto";
  int threads = 0;  ///< 0: all that the process may use.
  bool force = false;
  bool resume = false;
  bool check = false;
  bool quiet = false;
  std::optional<long long> steps;
  std::optional<double> until;           ///< In the case's unit of time.
  std::optional<std::string> precision;  ///< "double" or "single".
  std::vector<std::string> allow;
  std::map<std::string, std::string> settings;
};

/// How a run ended. A run that fails throws instead.
struct RunOutcome {
  std::filesystem::path out;
  int signal = 0;  ///< The signal that stopped the run after a checkpoint, or 0.
};

}  // namespace fluvia
