#include "reservoir/field/well_layout.hpp"

#include <algorithm>

namespace fluvia::reservoir {

WellLayout::WellLayout(const Case& model) {
  for (const Capacity::OfWell& well : model.capacity.wells) {
    cells_.insert(cells_.end(), well.cells.begin(), well.cells.end());
    slot_starts_.push_back(static_cast<int>(cells_.size()));
    segment_starts_.push_back(segment_starts_.back() + well.segments);
  }
}

WellLayout WellLayout::only(const std::vector<bool>& kept) const {
  WellLayout part = *this;
  part.cells_.clear();
  for (int w = 0; w < well_count(); ++w) {
    if (kept[w])
      part.cells_.insert(part.cells_.end(), cells_.begin() + first_slot(w), cells_.begin() + end_slot(w));
    part.slot_starts_[w + 1] = static_cast<int>(part.cells_.size());
  }
  return part;
}

int WellLayout::slot_of(int well, int cell) const {
  const auto slot =
      std::lower_bound(cells_.begin() + first_slot(well), cells_.begin() + end_slot(well), cell);
  return static_cast<int>(slot - cells_.begin());
}

}  // namespace fluvia::reservoir
