#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// The states of a run, one frame for the start and one after each time step. Frames beyond a budget of
/// memory go to a file in a private folder, which is removed with this object.
class Trajectory {
 public:
  Trajectory(const run::StateSet& state, std::size_t budget, std::filesystem::path spill_parent);

  void record();
  /// Puts a frame back into the state set: the entries of these names, or all.
  void restore(int frame, std::initializer_list<std::string_view> names = {});

  std::size_t spilled_bytes() const { return spilled_bytes_; }

 private:
  struct Frame {
    std::vector<std::size_t> starts;  ///< Of each entry, then the end.
    std::vector<char> bytes;          ///< Empty while they are in the file alone.
    std::optional<std::size_t> place_in_file;
  };

  void spill(Frame& frame);
  void fetch(int frame);

  std::vector<const run::StateSet::Entry*> entries_;
  std::size_t budget_;
  std::filesystem::path spill_parent_;
  std::vector<Frame> frames_;
  std::fstream file_;
  std::size_t spilled_bytes_ = 0;
};

}  // namespace fluvia::reservoir
