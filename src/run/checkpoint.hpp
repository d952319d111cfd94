#pragma once

#include <filesystem>
#include <optional>

#include "comm/communicator.hpp"
#include "run/state_set.hpp"

namespace fluvia::run {

inline constexpr long long checkpoint_format_version = 1;

/// Writes an HDF5 file with one dataset for each entry. The file replaces the last one only once it
/// is whole and on disk. `fingerprint` stands for the input. All ranks call this, and the root writes.
void write_checkpoint(const std::filesystem::path& file, const StateSet& state, long long fingerprint,
                      const comm::Communicator& ranks = {});

/// Fills `state`, whatever the number of ranks that wrote the file. Throws InputError if the file is damaged
/// or has another `fingerprint` than one that is given.
void read_checkpoint(const std::filesystem::path& file, const StateSet& state,
                     std::optional<long long> fingerprint = {}, const comm::Communicator& ranks = {});

}  // namespace fluvia::run
