#pragma once

#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "device/open_device.hpp"

namespace fluvia::run {

/// What a solver tells its session before the run starts.
struct Job {
  using Past = std::function<std::map<std::string, std::string>(double time)>;

  device::Demand demand;  ///< Of the whole case, on all ranks together.
  /// All that the run reads. Checkpoints of release 0.1 hold a checksum of these, in this order.
  std::vector<std::filesystem::path> files;
  /// What a library has read on behalf of those, such as the tiles of a mosaic.
  std::vector<std::filesystem::path> parts;
  /// One of `files`, or none. `keys` hold all its values, after `--set`, so its comments and layout may
  /// change.
  std::filesystem::path case_file;
  /// What else shapes the answer, by name. Without a case file the session adds the settings.
  std::map<std::string, std::string> keys;
  /// The keys that may change when the run goes on, such as "time.end". A `*` stands for any text.
  std::vector<std::string> free_keys;
  /// Likewise, those that may be added but not changed.
  std::vector<std::string> addable_keys;
  /// Those of `files` that may change after the time of a checkpoint, such as a hydrograph.
  std::vector<std::filesystem::path> free_files;
  /// What those say up to a time, in any form, by names for the user. It is called at each checkpoint.
  Past past;
  double end = INFINITY;  ///< In the unit of `--until`, as the time of `past` is.
  /// The result files whose names are known, so that one in the way is found before the run. Frames are not.
  std::vector<std::string> results;
  /// Whether a program has given some of the input. Release 0.1 printed that to files, whose checksum is of
  /// no use now.
  bool has_program_data = false;
};

}  // namespace fluvia::run
