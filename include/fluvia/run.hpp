#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fluvia {

/// The options of the command line, which docs/command-line.md describes.
struct RunOptions {
  /// If it is empty, `simulate` names a folder after the input, and a `Simulation` writes no files.
  std::filesystem::path out;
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

  // For a program that shows a run in its own way. Each is optional, and is called on the run's thread.

  /// Gets the lines that would be printed.
  std::function<void(const std::string& line)> on_message;
  /// Gets the share of the run that is done, and a line about it, up to ten times a second.
  std::function<void(double fraction, const std::string& line)> on_progress;
  /// Is asked often, and stops the run as SIGINT would. With it, the run handles no signal itself.
  std::function<bool()> stop_requested;
  /// With `stop_requested`: a SIGTERM or SIGHUP that would end the process stops the run first.
  bool defer_termination = false;

  /// The folder of a run whose last checkpoint, and whose results up to there, this run starts from.
  std::filesystem::path from;
  /// Whether a reservoir's VTK files and a flood's GeoTIFFs keep double precision, at twice the size.
  bool exact_fields = false;
};

/// How a run ended. A run that fails throws instead.
struct RunOutcome {
  std::filesystem::path out;
  int signal = 0;  ///< SIGINT or SIGTERM, which stands for SIGHUP too, if one stopped the run.
};

}  // namespace fluvia
