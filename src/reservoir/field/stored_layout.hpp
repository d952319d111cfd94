#pragma once

#include <vector>

#include "reservoir/field/well_layout.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// How many numbers an array has for each thing. It lists the wells, each with its own numbers, its slots'
/// and its segments', and then the groups.
struct WellArrayShape {
  int per_well = 0;
  int per_slot = 0;
  int per_segment = 0;
  int per_group = 0;
};

/// The layout of the wells in a checkpoint. A run may go on with another future, and so with other wells,
/// slots, segments and groups. Those of the past keep their numbers, since they are numbered as they are
/// defined.
class StoredLayout {
 public:
  /// It must join the state set before the arrays that it moves.
  StoredLayout(const Case& model, const WellLayout& layout, run::StateSet& state);

  /// For `StateSet::relocate`. What the checkpoint lacks stays as it is at the start of a run.
  run::StateSet::Sources sources(const WellArrayShape& shape) const;
  /// Call once a checkpoint has been read. Returns whether its layout was another.
  bool take_up() { return std::exchange(stored_, present_) != present_; }

 private:
  struct Tables {
    std::vector<int> slot_starts = {0};
    std::vector<int> slot_cells;
    std::vector<int> segment_starts = {0};
    int groups = 0;

    int wells() const { return static_cast<int>(slot_starts.size()) - 1; }
    bool operator==(const Tables&) const = default;
  };

  std::vector<int> find_sources(const WellArrayShape& shape) const;

  Tables present_;
  Tables stored_;
};

}  // namespace fluvia::reservoir
