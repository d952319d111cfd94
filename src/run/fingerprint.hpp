#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "run/job.hpp"

namespace fluvia::run {

/// The CRC-32 of a file's first bytes.
struct Checksum {
  long long bytes = 0;
  std::uint32_t crc = 0;

  /// Takes in what follows in the file, up to the length `end` or else all of it.
  void extend(const std::filesystem::path& file, long long end = INT64_MAX);
  bool operator==(const Checksum&) const = default;
};

/// Stands for a run's input, in enough detail to say what has changed.
struct Fingerprint {
  struct File {
    std::string name;  ///< For messages. Files are matched by their place in the list, so they may move.
    Checksum checksum;
    bool is_free = false;  ///< See `Job::free_files`.
  };

  /// Each is a clause for the user.
  struct Changes {
    std::vector<std::string> barred;  ///< With these the run would have had another past.
    std::vector<std::string> allowed;
  };

  std::vector<File> files;
  std::map<std::string, std::string> keys;  ///< A long value is cut short, and ends with its checksum.
  long long whole = 0;                      ///< The one checksum that release 0.1 knew.

  /// `settings` are those of `--set` that shape the answer, and `precision` is that of `--precision`.
  static Fingerprint of(const Job& job, const std::map<std::string, std::string>& settings,
                        const std::string& precision);

  Changes changes_since(const Fingerprint& earlier, const Job& job) const;
};

std::map<std::string, std::uint32_t> checksums_of_past(const Job::Past& past, double time);

}  // namespace fluvia::run
