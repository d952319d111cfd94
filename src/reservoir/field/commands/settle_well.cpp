#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

/// From the head, always to the nearest column, and within it to the nearest depth.
void follow_track(std::vector<Perforation>& all, std::array<int, 2> column) {
  double depth = 0;
  const auto remoteness = [&](const Perforation& perforation) {
    const auto [i, j, k] = perforation.position;
    const double along_i = i - column[0];
    const double along_j = j - column[1];
    return std::pair(along_i * along_i + along_j * along_j, std::abs(perforation.depth - depth));
  };
  for (auto next = all.begin(); next != all.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, all.end(), {}, remoteness));
    const auto [i, j, k] = next->position;
    column = {i, j};
    depth = next->depth;
  }
}

/// From the heel to the toe.
std::vector<Connection> ordered_connections(const WellDefinition& well) {
  std::vector<Perforation> all = well.perforations;
  if (!well.placed_segments.empty()) {
    std::ranges::stable_sort(all, {}, [&](const Perforation& perforation) {
      return std::pair(well.placed_segments[perforation.segment].branch, perforation.distance);
    });
  } else if (well.order == ConnectionOrder::depth) {
    std::ranges::stable_sort(all, {}, &Perforation::depth);
  } else if (well.order == ConnectionOrder::track) {
    follow_track(all, well.head);
  }
  return {all.begin(), all.end()};
}

/// Else the table would be read at zero flow, whatever the well's rate.
bool measures_flow_of(const VfpTable& table, const Well& well, const PerPhase<bool>& phases) {
  const auto flows = [&](Phase phase) { return well.producer ? phases[phase] : well.phase == phase; };
  if (table.flow_kind == liquid_rate) return flows(water) || flows(oil);
  return flows(static_cast<Phase>(table.flow_kind));
}

/// A well goes without a VFP table that it cannot use, unless it has a limit that needs one.
void check_lift_table(Batch& batch, Well& well, const std::string& name) {
  const auto& tables = well.producer ? batch.state.production_tables : batch.state.injection_tables;
  const char* const keyword = well.producer ? "VFPPROD" : "VFPINJ";
  const bool is_needed = well.limits[tubing_head_pressure].has_value();
  const auto table = tables.find(well.vfp_table);
  std::string problem;
  if (table == tables.end()) {
    if (is_needed || (well.vfp_table > 0 && well.status != WellStatus::shut))
      problem =
          fmt::format("well {} needs {} table {}, which has not been given", name, keyword, well.vfp_table);
  } else if (measures_flow_of(*table->second, well, batch.model.phases)) {
    return;
  } else {
    problem = fmt::format("the flow in item 3 of {} table {} is of a phase that well {} does not {}", keyword,
                          well.vfp_table, name, well.producer ? "produce" : "inject");
  }
  if (is_needed) batch.fail(problem);
  if (!problem.empty()) batch.effects.notes.push_back("No tubing-head pressure is reported: " + problem);
  well.vfp_table = 0;
}

void check_compositional_well(const Batch& batch, const Well& well, const std::string& name) {
  if (well.limits[reservoir_rate] || well.control == reservoir_rate)
    batch.fail(fmt::format("well {}: RESV is not supported with COMPS", name));
  if (!well.producer && well.phase != water && (well.phase == oil || well.stream.empty()))
    batch.fail(fmt::format("well {} must inject water, or gas whose stream WINJGAS names", name));
}

/// The share of a segment's flow that passes one of the devices that it stands for.
double flow_share(const Batch& batch, const WellDefinition& well, int index) {
  const PlacedSegment& segment = well.placed_segments[index];
  const Fitting& fitting = *segment.fitting;
  if (fitting.scaling == Fitting::Scaling::given) return fitting.length;
  const bool by_outlet = fitting.scaling == Fitting::Scaling::by_outlet;
  double length = by_outlet ? well.placed_segments[segment.outlet].length : 0;
  for (const Perforation& perforation : well.perforations) {
    if (!by_outlet && perforation.segment == index) length += perforation.length;
  }
  if (length > 0) return fitting.length / length;
  batch.fail(fmt::format("the device in segment {} of well {} is scaled by the length of {}, which is zero",
                         segment.number, batch.model.schedule.well_names[well.index],
                         by_outlet ? "its outlet" : "its connections"));
}

Segment fitted_segment(const Batch& batch, const WellDefinition& well, int index) {
  Segment segment = static_cast<const Segment&>(well.placed_segments[index]);
  const std::optional<Fitting>& fitting = well.placed_segments[index].fitting;
  if (!fitting) return segment;
  segment.device = fitting->device;
  segment.device.coefficient *= std::pow(flow_share(batch, well, index), fitting->device.rate_exponent);
  segment.length = fitting->pipe_length.value_or(segment.length);
  segment.diameter = fitting->diameter.value_or(segment.diameter);
  segment.roughness = fitting->roughness.value_or(segment.roughness);
  segment.area = fitting->area.value_or(segment.area);
  return segment;
}

}  // namespace

Well settle_well(Batch& batch, WellDefinition& definition) {
  const std::string& name = batch.model.schedule.well_names[definition.index];
  const double multiplier = std::exchange(definition.pending_multiplier, 1);
  for (Perforation& perforation : definition.perforations) {
    perforation.factor *= multiplier;
    if (definition.placed_segments.empty() || perforation.has_segment) continue;
    batch.fail(fmt::format("COMPSEGS gives no segment to well {} in cell {}", name,
                           batch.model.grid.name_of(perforation.address)));
  }

  Well well = static_cast<const Well&>(definition);
  well.connections = ordered_connections(definition);
  well.segments.clear();
  for (int index = 0; index < std::ssize(definition.placed_segments); ++index)
    well.segments.push_back(fitted_segment(batch, definition, index));
  if (!definition.given_depth && !well.connections.empty())
    definition.given_depth = well.connections.front().depth;
  well.reference_depth =
      well.segments.empty() ? definition.given_depth.value_or(0) : well.segments.front().depth;
  if (well.history) well.available_to_group = false;
  if (well.producer) well.phase = definition.preferred_phase;

  if (std::ranges::none_of(well.connections, &Connection::open)) {
    // It stays shut when a connection opens later, until a command opens the well too.
    if (!well.connections.empty()) definition.status = WellStatus::shut;
    well.status = WellStatus::shut;
  }
  if (!definition.has_control) {
    well.status = WellStatus::shut;
    well.limits[bottom_hole_pressure] = units::atmosphere;
  }
  check_lift_table(batch, well, name);
  if (batch.model.composition && well.status != WellStatus::shut) check_compositional_well(batch, well, name);
  const Module* const module = batch.model.module_with_phase();
  if (module != nullptr && (well.limits[reservoir_rate] || well.control == reservoir_rate))
    batch.fail(fmt::format("well {}: RESV is not supported in a model with {}", name, module->name));
  return well;
}

}  // namespace fluvia::reservoir
