#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "reservoir/model/field_state.hpp"

namespace fluvia::reservoir {

struct DatedCommand;

/// Report step `s` ends at `report_times[s]`, and starts at the report time before it, or at `begin`.
struct Schedule {
  double begin = 0;                  ///< Later than the start in a deck with RESTART.
  std::vector<double> report_times;  ///< In seconds since the start.
  /// In order, each dated at the start of a report step. Copies of a case share them.
  std::shared_ptr<const std::vector<DatedCommand>> commands;
  std::vector<std::uint32_t> checksums;  ///< Of the keywords that gave the commands of each report step.
  QuantityRules quantity_rules;

  // `rehearse` finds the rest.
  std::vector<std::string> well_names;  ///< In the order of their definition.
  std::vector<std::string> group_names;
  std::map<std::string, int> well_numbers;
  std::shared_ptr<const FieldState> first_state;      ///< In the first report step.
  std::shared_ptr<const FieldState> last_state;       ///< As if every action had then run.
  std::map<std::string, std::string> quantity_units;  ///< Of each quantity of the user's.

  int step_count() const { return static_cast<int>(report_times.size()); }
  double end() const { return report_times.back(); }
};

/// What a connection needs to know of its cell.
struct WellSite {
  int cell = -1;  ///< Among the active cells; -1 if it is inactive.
  double depth = 0;
  std::array<double, 3> size{};
  double net_to_gross = 1;
  std::array<double, 3> permeability{};  ///< NaN where the deck gives none.
  int saturation_region = 0;
  bool is_refined = false;  ///< A local grid has taken its place.
  /// The innermost cell of a radial grid has its outer radius and its angle here.
  std::optional<std::array<double, 2>> sector;
};

/// All that a schedule ever asks for. A run sizes its arrays and compiles its kernels by this.
struct Capacity {
  struct OfWell {
    std::set<int> cells;
    int segments = 1;

    bool operator==(const OfWell&) const = default;
  };

  std::vector<OfWell> wells;
  std::map<int, WellSite> sites;  ///< By `Grid::address`.
  std::vector<std::shared_ptr<const VfpTable>> lift_tables;
  std::set<std::pair<int, Phase>> sources;
  std::set<BoundaryCondition::Kind> boundary_kinds;
  std::set<std::pair<int, int>> scaled_faces;
  double coldest_inflow = unlimited;
  double hottest_inflow = 0;

  bool limits_dissolution = false;
  bool limits_vaporisation = false;
  bool regional_limits = false;  ///< On either of those.
  bool convection = false;
  bool hinders_dissolution = false;
  bool hinders_vaporisation = false;
  bool flow_devices = false;
  bool tubing_head_limits = false;
  bool own_saturation_tables = false;  ///< Whether a connection has another table than the first.
};

}  // namespace fluvia::reservoir
