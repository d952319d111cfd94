#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fluvia/run.hpp"
#include "run/folder.hpp"

namespace fluvia::run {

/// How a run begins, given what its output folder holds.
struct Takeover {
  enum class Kind {
    afresh,
    resumed,   ///< From the checkpoint in the folder.
    branched,  ///< From the checkpoint in the folder of `--from`.
    finished   ///< The folder holds the whole run already.
  };

  Kind kind = Kind::afresh;
  std::size_t files = 0;             ///< How many of the listed files came before the checkpoint.
  std::vector<std::string> changes;  ///< Of the input, since the checkpoint.
};

/// Decides that for a folder that is held, and changes nothing. Throws InputError if the run would lose
/// anything that `--force` has not given up, or would go on from a past that is not its own.
Takeover plan_takeover(const Folder& folder, const RunOptions& options, const Job& job,
                       const Fingerprint& input);

}  // namespace fluvia::run
