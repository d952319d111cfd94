#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reservoir/deck/schedule/draft.hpp"

namespace fluvia::reservoir {
namespace {

void read_well(ScheduleDraft& draft, const Record& record) {
  const int group = draft.define_group(record, 2);
  const std::size_t known = draft.model.schedule.well_names.size();
  WellDraft& well = draft.define_well(record);
  const bool is_new = known != draft.model.schedule.well_names.size();
  well.group = group;
  for (int axis = 0; axis < 2; ++axis) {
    if (is_new || record.has(3 + axis)) well.head[axis] = draft.source.coordinate(record, 3 + axis, axis);
  }
  well.given_depth.reset();
  if (record.number(5, -1) >= 0) well.given_depth = record.number(5) * draft.unit.length;
  well.preferred_phase =
      std::array{water, oil, gas, oil}[record.choice(6, {"WATER", "OIL", "GAS", "LIQ"}, 1)];
  record.ignore({7});  // The drainage radius shapes reports alone.
  const std::vector<int>& regions = draft.model.regions.fluid_in_place;
  const bool by_region = record.integer(13, 0) != 0 && std::ranges::min(regions) != std::ranges::max(regions);
  well.voidage_region = by_region ? &record : nullptr;
  record.accept(8, {"STD", "NO"});
  well.status_when_closed =
      record.choice(9, {"SHUT", "STOP"}, 0) == 0 ? WellStatus::shut : WellStatus::stopped;
  well.crossflow = record.yes(10, true);
  if (record.integer(11, 0) > 1 || (record.integer(11, 0) == 1 && draft.model.properties.pvt.size() > 1))
    record.refuse(11);
  record.accept(12, {"SEG"});
  record.accept(16, {"STD"});
  record.accept(17, 0);
  record.ignore({14, 15});  // Reserved for a streamline simulator.
}

/// Peaceman (1983), for a well along `axis` through an anisotropic cell.
double connection_factor(const ScheduleDraft& draft, const Record& record, int cell, int axis) {
  const units::System& unit = draft.unit;
  const double given = record.number(8, 0) * unit.transmissibility();
  const double radius = (record.number(9, 0) > 0 ? record.number(9) * unit.length : units::foot) / 2;
  const double given_flow_capacity = record.number(10, -1) * unit.permeability * unit.length;
  const double skin = record.number(11, 0);
  double equivalent_radius = record.number(14, 0) * unit.length;
  if (given > 0) return given;

  std::array<double, 3> size = draft.cells.mesh->shape(cell).size;
  size[2] *= draft.cells.rock.net_to_gross[cell];
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  const double k_u = draft.cells.rock.permeability[u][cell];
  const double k_v = draft.cells.rock.permeability[v][cell];
  const double flow_capacity =
      given_flow_capacity > 0 ? given_flow_capacity : std::sqrt(k_u * k_v) * size[axis];
  if (std::isnan(flow_capacity)) {
    record.fail(fmt::format("cell {} has no permeability; give PERMX in GRID, or the well index in item 8",
                            draft.source.cell_name(cell)));
  }
  if (flow_capacity == 0) return 0;
  if (equivalent_radius <= 0) {
    const double ratio = k_u * k_v > 0 ? std::sqrt(k_v / k_u) : 1;
    equivalent_radius = 0.28 * std::sqrt(ratio * size[u] * size[u] + size[v] * size[v] / ratio) /
                        (std::sqrt(ratio) + 1 / std::sqrt(ratio));
  }
  const double resistance = std::log(std::max(equivalent_radius / radius, 1.0)) + skin;
  if (resistance <= 0) {
    record.fail(
        fmt::format("the well index in cell {} is not positive: the diameter is too large or the skin too "
                    "negative for the cell; give the index in item 8",
                    draft.source.cell_name(cell)));
  }
  return 2 * std::numbers::pi * flow_capacity / resistance;
}

/// A cylinder whose radius is the geometric mean of the well's and that of a disc as large as the cell.
double shear_area(const ScheduleDraft& draft, const Record& record, int cell, int axis) {
  const double radius = (record.number(9, 0) > 0 ? record.number(9) * draft.unit.length : units::foot) / 2;
  const CellShape shape = draft.cells.mesh->shape(cell);
  const double outer = std::sqrt(shape.size[(axis + 1) % 3] * shape.size[(axis + 2) % 3] / std::numbers::pi);
  return 2 * std::numbers::pi * std::sqrt(radius * outer) * shape.size[axis];
}

void read_connections(ScheduleDraft& draft, const Record& record) {
  const Source& source = draft.source;
  const int first = source.coordinate(record, 4, 2);
  const int last = source.coordinate(record, 5, 2);
  if (first > last) record.fail("item 4 is larger than item 5");
  const int table = record.integer(7, 0);
  if (table < 0 || table > std::ssize(draft.model.properties.saturation))
    record.fail(fmt::format("there is no saturation table {}", table));
  const bool open = record.word(6, "OPEN") != "STOP" && record.choice(6, {"OPEN", "SHUT", "AUTO"}, 0) == 0;
  if (record.word(6, "") == "AUTO") record.refuse(6);
  const int axis = record.choice(13, {"X", "Y", "Z"}, 2);
  record.accept(12, 0);
  record.ignore({8, 9, 10, 11, 14});  // They matter only in active cells.
  for (WellDraft* well : draft.wells(record)) {
    const auto column = [&](int along) {
      return record.integer(2 + along, 0) <= 0 ? well->head[along]
                                               : source.coordinate(record, 2 + along, along);
    };
    for (int k = first; k <= last; ++k) {
      const int cell = source.lattice.index(column(0), column(1), k);
      const int active = draft.cells.active_index[cell];
      if (active < 0) {
        draft.source.note(fmt::format("Left out the connection of {} in the inactive cell {}", record.text(1),
                                      source.cell_name(cell)));
        continue;
      }
      std::vector<Perforation>& all = well->perforations;
      auto perforation = std::ranges::find(all, cell, &Perforation::cartesian_index);
      if (perforation == all.end()) {
        perforation = all.emplace(all.end());
        perforation->cell = active;
        perforation->cartesian_index = cell;
        perforation->depth = draft.model.grid.depth[active];
        perforation->completion = static_cast<int>(all.size());
      }
      perforation->factor = connection_factor(draft, record, cell, axis);
      perforation->shear_area = shear_area(draft, record, cell, axis);
      perforation->open = open;
      perforation->saturation_region = table - 1 == draft.model.regions.saturation[active] ? -1 : table - 1;
      ++perforation->status_revision;
    }
  }
}

bool names_connections(const Record& record) {
  for (int item = 3; item <= 7; ++item) {
    if (record.integer(item, -1) >= 0) return true;
  }
  return false;
}

/// Items 3 to 7 give I, J, K and a range of completions; zero or a default selects any.
bool is_selected(const Record& record, const Perforation& perforation, const Lattice& lattice) {
  const std::array<int, 3> position = lattice.position(perforation.cartesian_index);
  for (int axis = 0; axis < 3; ++axis) {
    if (record.integer(3 + axis, 0) > 0 && record.integer(3 + axis) != position[axis] + 1) return false;
  }
  return perforation.completion >= record.integer(6, 0) &&
         (record.integer(7, 0) <= 0 || perforation.completion <= record.integer(7));
}

void read_opening(ScheduleDraft& draft, const Record& record) {
  const int status = record.choice(2, {"OPEN", "STOP", "SHUT", "AUTO"}, 0);
  if (status == 3) record.refuse(2);
  const bool by_connection = names_connections(record);
  record.ignore({3, 4, 5, 6, 7});
  for (WellDraft* well : draft.wells(record)) {
    if (!by_connection) well->set_status(static_cast<WellStatus>(std::min(status, 2)));
    for (Perforation& perforation : well->perforations) {
      if (!by_connection || !is_selected(record, perforation, draft.source.lattice)) continue;
      perforation.open = status == 0;
      ++perforation.status_revision;
    }
  }
}

void read_index_multiplier(ScheduleDraft& draft, const Record& record) {
  const double factor = record.number(2, 1);
  if (factor < 0) record.fail("item 2 cannot be negative");
  const bool by_connection = names_connections(record);
  record.ignore({3, 4, 5, 6, 7});
  for (WellDraft* well : draft.wells(record)) {
    if (!by_connection) well->pending_multiplier = factor;
    for (Perforation& perforation : well->perforations) {
      if (by_connection && is_selected(record, perforation, draft.source.lattice))
        perforation.factor *= factor;
    }
  }
}

void read_index_table(ScheduleDraft& draft, const Record& record) {
  const int table = record.integer(2, 0);
  if (table < 0 || table > std::ssize(draft.index_tables))
    record.fail(fmt::format("PIMULTAB has given no table {}", table));
  for (WellDraft* well : draft.wells(record))
    well->index_multiplier = table == 0 ? Curve{} : draft.index_tables[table - 1];
}

void read_completions(ScheduleDraft& draft, const Record& record) {
  const std::array limits{record.integer(2, 0), record.integer(3, 0), record.integer(4, 0),
                          record.integer(5, 0)};
  const int number = record.integer(6);
  for (WellDraft* well : draft.wells(record)) {
    for (Perforation& perforation : well->perforations) {
      const auto [i, j, k] = draft.source.lattice.position(perforation.cartesian_index);
      const bool in_column = (limits[0] <= 0 || limits[0] == i + 1) && (limits[1] <= 0 || limits[1] == j + 1);
      if (in_column && k + 1 >= limits[2] && (limits[3] <= 0 || k < limits[3]))
        perforation.completion = number;
    }
  }
}

void read_order(ScheduleDraft& draft, const Record& record) {
  const auto order = static_cast<ConnectionOrder>(record.choice(2, {"TRACK", "DEPTH", "INPUT"}, 0));
  for (WellDraft* well : draft.wells(record)) well->order = order;
}

void read_list(ScheduleDraft& draft, const Record& record) {
  enum { create, add, remove, move };
  const std::string& name = record.text(1);
  const int action = record.choice(2, {"NEW", "ADD", "DEL", "MOV"});
  if (!name.starts_with('*')) record.fail("the name of a list starts with *");
  std::vector<int> wells;
  for (int item = 3; item <= record.size(); ++item) {
    if (!record.has(item)) continue;
    for (const int well : draft.select_wells(record, item)) wells.push_back(well);
  }
  if (action == create) draft.well_lists[name].clear();
  for (const int well : wells) {
    for (auto& [other, members] : draft.well_lists) {
      if (other == name || action == move) std::erase(members, well);
    }
    if (action != remove) draft.well_lists[name].push_back(well);
  }
}

}  // namespace

std::vector<Connection> ordered_connections(const WellDraft& well, const Lattice& lattice) {
  std::vector<Perforation> all = well.perforations;
  if (!well.segment_drafts.empty()) {
    std::ranges::stable_sort(all, {}, [&](const Perforation& p) {
      return std::pair(well.segment_drafts[p.segment].branch, p.distance);
    });
  } else if (well.order == ConnectionOrder::depth) {
    std::ranges::stable_sort(all, {}, &Perforation::depth);
  } else if (well.order == ConnectionOrder::track) {
    // From the head, always to the nearest column, and within it to the nearest depth.
    std::array<int, 2> column = well.head;
    double depth = 0;
    for (auto next = all.begin(); next != all.end(); ++next) {
      std::iter_swap(next, std::ranges::min_element(next, all.end(), {}, [&](const Perforation& p) {
                       const auto [i, j, k] = lattice.position(p.cartesian_index);
                       const double along_i = i - column[0];
                       const double along_j = j - column[1];
                       return std::pair(along_i * along_i + along_j * along_j, std::abs(p.depth - depth));
                     }));
      const auto [i, j, k] = lattice.position(next->cartesian_index);
      column = {i, j};
      depth = next->depth;
    }
  }
  return {all.begin(), all.end()};
}

RecordReaders connection_readers() {
  return {{"WELSPECS", read_well},      {"COMPDAT", read_connections},
          {"WELOPEN", read_opening},    {"WPIMULT", read_index_multiplier},
          {"WPITAB", read_index_table}, {"COMPLUMP", read_completions},
          {"COMPORD", read_order},      {"WLIST", read_list}};
}

}  // namespace fluvia::reservoir
