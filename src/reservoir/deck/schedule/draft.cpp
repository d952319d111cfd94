#include "reservoir/deck/schedule/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace fluvia::reservoir {
namespace {

bool is_pattern(const std::string& name) { return name.find_first_of("*?") != std::string::npos; }

/// Else the table would be read at zero flow, whatever the well's rate.
bool measures_flow_of(const VfpTable& table, const Well& well, const PerPhase<bool>& phases) {
  const auto flows = [&](Phase phase) { return well.producer ? phases[phase] : well.phase == phase; };
  return table.flow_kind == liquid_rate ? flows(water) || flows(oil)
                                        : flows(static_cast<Phase>(table.flow_kind));
}

std::string group_name(const Record& record, int item) {
  return record.word(item, "FIELD") == "FIELD" ? "FIELD" : record.text(item);
}

}  // namespace

ScheduleDraft::ScheduleDraft(Source& deck, const GridCells& grid_cells, Case& result)
    : source(deck), cells(grid_cells), model(result), unit(deck.units), groups_(1), group_changed_(1, true) {
  model.schedule.group_names = {"FIELD"};
}

WellDraft& ScheduleDraft::define_well(const Record& record) {
  const auto [entry, is_new] = well_index_.try_emplace(record.text(1), static_cast<int>(wells_.size()));
  if (is_new) {
    wells_.emplace_back();
    model.schedule.well_names.push_back(entry->first);
  }
  wells_[entry->second].last_change = &record;
  return wells_[entry->second];
}

std::vector<int> ScheduleDraft::select_wells(const Record& record, int item) {
  const std::string pattern = record.has(item) ? record.text(item) : "*";
  if (const auto found = well_index_.find(pattern); found != well_index_.end()) return {found->second};
  if (const auto list = well_lists.find(pattern); list != well_lists.end()) return list->second;
  const std::vector<std::string>& names = model.schedule.well_names;
  if (!is_pattern(pattern))
    record.fail(fmt::format("WELSPECS has defined no well \"{}\"{}", pattern, suggestion(pattern, names)));
  std::vector<int> selected;
  for (int well = 0; well < std::ssize(names); ++well) {
    if (matches(pattern.substr(pattern.starts_with('\\')), names[well])) selected.push_back(well);
  }
  if (selected.empty()) {
    source.note(fmt::format("{}: {}: no well fits \"{}\"", record.where().text(), record.keyword(), pattern));
    for (int other = 1; other <= record.size(); ++other) record.ignore({other});
  }
  return selected;
}

std::vector<WellDraft*> ScheduleDraft::wells(const Record& record) {
  std::vector<WellDraft*> selected;
  for (const int well : select_wells(record, 1)) {
    wells_[well].last_change = &record;
    selected.push_back(&wells_[well]);
  }
  return selected;
}

int ScheduleDraft::define_group(const Record& record, int item) {
  std::vector<std::string>& names = model.schedule.group_names;
  const std::string name = group_name(record, item);
  const int index = static_cast<int>(std::ranges::find(names, name) - names.begin());
  if (index == std::ssize(names)) {
    names.push_back(name);
    groups_.emplace_back().parent = 0;
    group_changed_.push_back(true);
  }
  return index;
}

int ScheduleDraft::find_group(const Record& record, int item) const {
  const std::vector<std::string>& names = model.schedule.group_names;
  const std::string name = group_name(record, item);
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    record.fail(fmt::format("there is no group \"{}\"{}", name, suggestion(name, names)));
  return static_cast<int>(found - names.begin());
}

Group& ScheduleDraft::group(int index) {
  group_changed_[index] = true;
  return groups_[index];
}

std::vector<Group*> ScheduleDraft::groups(const Record& record) {
  const std::string& pattern = record.text(1);
  if (!is_pattern(pattern)) return {&group(find_group(record, 1))};
  std::vector<Group*> selected;
  for (int index = 1; index < std::ssize(groups_); ++index) {
    if (matches(pattern, model.schedule.group_names[index])) selected.push_back(&group(index));
  }
  if (selected.empty()) record.fail(fmt::format("no group fits \"{}\"", pattern));
  return selected;
}

double unit_of(const units::System& unit, Control control) {
  if (control == gas_rate) return unit.gas_rate();
  if (control == reservoir_rate) return unit.reservoir_rate();
  return control >= bottom_hole_pressure ? unit.pressure : unit.liquid_rate();
}

std::optional<double> ScheduleDraft::limit(const Record& record, int item, Control control) const {
  if (!record.has(item)) return std::nullopt;
  if (record.number(item) < 0) record.fail(fmt::format("item {} cannot be negative", item));
  return record.number(item) * unit_of(control);
}

std::shared_ptr<const Well> ScheduleDraft::finish(WellDraft& draft, const std::string& name) {
  const Record& record = *std::exchange(draft.last_change, nullptr);
  const double multiplier = std::exchange(draft.pending_multiplier, std::nullopt).value_or(1);
  for (Perforation& perforation : draft.perforations) {
    perforation.factor *= multiplier;
    if (draft.segment_drafts.empty() || perforation.has_segment) continue;
    record.fail(fmt::format("COMPSEGS gives no segment to well {} in cell {}", name,
                            source.cell_name(perforation.cartesian_index)));
  }
  auto well = std::make_shared<Well>(static_cast<const Well&>(draft));
  well->connections = ordered_connections(draft, source.lattice);
  well->segments.assign(draft.segment_drafts.begin(), draft.segment_drafts.end());
  if (!draft.given_depth && !well->connections.empty()) draft.given_depth = well->connections.front().depth;
  well->reference_depth =
      well->segments.empty() ? draft.given_depth.value_or(0) : well->segments.front().depth;
  well->available_to_group &= !well->history;
  if (well->producer) well->phase = draft.preferred_phase;
  if (std::ranges::none_of(well->connections, &Connection::open) && draft.status != WellStatus::shut) {
    // It stays shut when a connection opens later, until a keyword opens the well too.
    if (!well->connections.empty()) draft.status = WellStatus::shut;
    well->status = WellStatus::shut;
  }
  if (!draft.has_control) {
    well->status = WellStatus::shut;
    well->limits[bottom_hole_pressure] = units::atmosphere;
  }
  const auto& tables = well->producer ? period.production_tables : period.injection_tables;
  if (!tables.contains(well->vfp_table)) {
    if (well->limits[tubing_head_pressure] || (well->vfp_table > 0 && well->status != WellStatus::shut)) {
      const std::string problem = fmt::format("well {} needs {} table {}, which has not been given", name,
                                              well->producer ? "VFPPROD" : "VFPINJ", well->vfp_table);
      if (well->limits[tubing_head_pressure]) record.fail(problem);
      source.note("No tubing-head pressure is reported: " + problem);
    }
    well->vfp_table = 0;
  } else if (!measures_flow_of(*tables.at(well->vfp_table), *well, model.phases)) {
    const std::string problem = fmt::format(
        "the flow in item 3 of {} table {} is of a phase that well {} does not {}",
        well->producer ? "VFPPROD" : "VFPINJ", well->vfp_table, name, well->producer ? "produce" : "inject");
    if (well->limits[tubing_head_pressure]) record.fail(problem);
    source.note("No tubing-head pressure is reported: " + problem);
    well->vfp_table = 0;
  }
  if (draft.voidage_region != nullptr && (well->limits[reservoir_rate] || well->control == reservoir_rate))
    draft.voidage_region->refuse(13);
  return well;
}

void ScheduleDraft::end_period(double time, const Location& where) {
  if (!(time > period.end)) throw InputError(where, "each report time must come after the one before it");
  period.end = time;
  period.wells.resize(wells_.size());
  period.groups.resize(groups_.size());
  model.reporting.well_heads.resize(wells_.size());
  for (std::size_t well = 0; well < wells_.size(); ++well) {
    if (wells_[well].last_change != nullptr)
      period.wells[well] = finish(wells_[well], model.schedule.well_names[well]);
    model.reporting.well_heads[well] = wells_[well].head;
  }
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    if (group_changed_[index]) period.groups[index] = std::make_shared<const Group>(groups_[index]);
    group_changed_[index] = false;
  }
  model.schedule.periods.push_back(period);
  period.tuning.next_step = period.tuning.step_after_reports;
}

}  // namespace fluvia::reservoir
