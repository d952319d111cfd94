#include "reservoir/field/stored_layout.hpp"

#include <algorithm>
#include <span>

namespace fluvia::reservoir {

StoredLayout::StoredLayout(const Case& model, const WellLayout& layout, run::StateSet& state) {
  present_.slot_starts = layout.slot_starts();
  for (int slot = 0; slot < layout.slot_count(); ++slot) present_.slot_cells.push_back(layout.cell_of(slot));
  for (int well = 1; well <= layout.well_count(); ++well)
    present_.segment_starts.push_back(layout.first_segment(well));
  present_.groups = static_cast<int>(model.schedule.group_names.size());
  stored_ = present_;
  // Older checkpoints go on only with the same schedule.
  state.add_later("well_slot_starts", stored_.slot_starts, present_.slot_starts);
  state.add_later("well_slot_cells", stored_.slot_cells, present_.slot_cells);
  state.add_later("well_segment_starts", stored_.segment_starts, present_.segment_starts);
  state.add_later("group_count", stored_.groups, present_.groups);
}

run::StateSet::Sources StoredLayout::sources(const WellArrayShape& shape) const {
  return [this, shape]() -> std::optional<std::vector<int>> {
    if (stored_ == present_) return std::nullopt;
    return find_sources(shape);
  };
}

std::vector<int> StoredLayout::find_sources(const WellArrayShape& shape) const {
  std::vector<int> sources;
  const auto add = [&](bool is_stored, int first, int count) {
    for (int k = 0; k < count; ++k) sources.push_back(is_stored ? first + k : -1);
  };
  const auto start_of = [&](int well) {
    return well * shape.per_well + stored_.slot_starts.at(well) * shape.per_slot +
           stored_.segment_starts.at(well) * shape.per_segment;
  };

  for (int well = 0; well < present_.wells(); ++well) {
    // A well that the checkpoint lacks gets an empty range at the end of its wells.
    const int stored_well = std::min(well, stored_.wells());
    const int next_well = std::min(well + 1, stored_.wells());
    const auto first_cell = stored_.slot_cells.begin() + stored_.slot_starts[stored_well];
    const std::span cells(first_cell, stored_.slot_cells.begin() + stored_.slot_starts[next_well]);
    const int segments = stored_.segment_starts.at(next_well) - stored_.segment_starts[stored_well];

    const int first = start_of(stored_well);
    add(well < stored_.wells(), first, shape.per_well);
    const int first_of_slots = first + shape.per_well;
    for (int slot = present_.slot_starts[well]; slot < present_.slot_starts[well + 1]; ++slot) {
      const auto cell = std::ranges::lower_bound(cells, present_.slot_cells[slot]);
      add(cell != cells.end() && *cell == present_.slot_cells[slot],
          first_of_slots + static_cast<int>(cell - cells.begin()) * shape.per_slot, shape.per_slot);
    }
    const int first_of_segments = first_of_slots + static_cast<int>(cells.size()) * shape.per_slot;
    for (int segment = 0; segment < present_.segment_starts[well + 1] - present_.segment_starts[well];
         ++segment)
      add(segment < segments, first_of_segments + segment * shape.per_segment, shape.per_segment);
  }
  for (int group = 0; group < present_.groups; ++group)
    add(group < stored_.groups, start_of(stored_.wells()) + group * shape.per_group, shape.per_group);
  return sources;
}

}  // namespace fluvia::reservoir
