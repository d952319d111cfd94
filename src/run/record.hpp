#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace fluvia::run {

/// The content of run.json.
struct Record {
  std::string status = "running";  ///< Then "finished", "stopped" or "failed".
  std::string error;
  std::string solver;
  std::string input;
  long long fingerprint = 0;  ///< A checksum of the input and the settings.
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

  void write(const std::filesystem::path& file) const;
  /// The fingerprint in `file`, if that is the record of a run that reached its end.
  static std::optional<long long> finished_fingerprint(const std::filesystem::path& file);
  /// The closing table.
  std::string table() const;
};

}  // namespace fluvia::run
