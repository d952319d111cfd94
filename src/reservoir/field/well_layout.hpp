#pragma once

#include <vector>

#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// The slots and segments that each well owns for the whole schedule.
class WellLayout {
 public:
  explicit WellLayout(const Case& model);

  /// The same wells and segments, with slots only for the wells that are `kept`.
  WellLayout only(const std::vector<bool>& kept) const;

  int well_count() const { return static_cast<int>(slot_starts_.size()) - 1; }
  int slot_count() const { return slot_starts_.back(); }
  int segment_count() const { return segment_starts_.back(); }
  const std::vector<int>& slot_starts() const { return slot_starts_; }
  int first_segment(int well) const { return segment_starts_[well]; }

  int first_slot(int well) const { return slot_starts_[well]; }
  int end_slot(int well) const { return slot_starts_[well + 1]; }
  int slot_of(int well, int cell) const;
  int slot_of(int well, const Connection& connection) const { return slot_of(well, connection.cell); }
  /// In the case's numbering.
  int cell_of(int slot) const { return cells_[slot]; }

 private:
  std::vector<int> slot_starts_ = {0};
  std::vector<int> segment_starts_ = {0};
  std::vector<int> cells_;
};

}  // namespace fluvia::reservoir
