#include "reservoir/field/well_layout.hpp"

#include <algorithm>
#include <set>

namespace fluvia::reservoir {

WellLayout::WellLayout(const Case& model) {
  for (std::size_t w = 0; w < model.schedule.well_names.size(); ++w) {
    std::set<int> cells;
    std::size_t segments = 1;
    const Well* last = nullptr;
    for (const Period& period : model.schedule.periods) {
      if (!period.wells[w] || period.wells[w].get() == last) continue;
      last = period.wells[w].get();
      for (const Connection& connection : last->connections) cells.insert(connection.cell);
      segments = std::max(segments, last->segments.size());
    }
    cells_.insert(cells_.end(), cells.begin(), cells.end());
    slot_starts_.push_back(static_cast<int>(cells_.size()));
    segment_starts_.push_back(segment_starts_.back() + static_cast<int>(segments));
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

int WellLayout::slot_of(int well, const Connection& connection) const {
  const auto slot =
      std::lower_bound(cells_.begin() + first_slot(well), cells_.begin() + end_slot(well), connection.cell);
  return static_cast<int>(slot - cells_.begin());
}

}  // namespace fluvia::reservoir
