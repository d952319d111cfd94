#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "comm/communicator.hpp"
#include "run/folder.hpp"
#include "run/state_set.hpp"

namespace fluvia::run {

/// What a checkpoint says of its run, beside the solver's state.
struct Ledger {
  Fingerprint input;
  /// None in a checkpoint of release 0.1, whose `input` has only the checksum of the whole.
  std::optional<Folder::Mark> files;
  double time = 0;
  std::map<std::string, std::uint32_t> past;  ///< Checksums of what `Job::past` gave for that time.

  /// Throws InputError if the checkpoint is damaged.
  static Ledger read(const std::filesystem::path& checkpoint);
  /// Writes a checkpoint of `state`. All ranks call this, and the root's ledger counts.
  void write(const std::filesystem::path& checkpoint, StateSet state, const comm::Communicator& ranks) const;
};

}  // namespace fluvia::run
