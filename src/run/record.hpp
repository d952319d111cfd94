#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "run/fingerprint.hpp"

namespace fluvia::run {

/// The content of run.json.
struct Record {
  std::string status = "running";  ///< Then "finished", "stopped" or "failed".
  std::string error;
  std::string solver;
  std::string input;
  Fingerprint fingerprint;
  std::string device;
  std::string device_description;
  int threads = 1;
  int ranks = 1;
  double wall_seconds = 0;
  long long peak_memory_bytes = 0;  ///< Of the rank that needs most.
  std::vector<std::pair<std::string, double>> seconds;
  std::map<std::string, long long> counts;
  std::map<std::string, double> figures;     ///< What a solver measures of its answer, such as a balance.
  std::map<std::string, std::string> units;  ///< Of the quantities in the result files, by name.
  std::vector<std::string> allowed;
  std::map<std::string, std::string> settings;
  std::vector<std::string> notes;
  std::optional<std::vector<std::string>> files;  ///< The run's own. Release 0.1 kept no list.

  std::string text() const;
  void write(const std::filesystem::path& file) const;
  /// What `file` says, but for the device and the costs. None if it is not the record of a run.
  static std::optional<Record> read(const std::filesystem::path& file);
  /// Changes the status in `file` from "running" to "stopped", if it can.
  static void mark_as_stopped(const std::filesystem::path& file) noexcept;
  /// The closing table.
  std::string table() const;
};

}  // namespace fluvia::run
