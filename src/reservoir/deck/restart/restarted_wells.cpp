#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reservoir/deck/restart/restart.hpp"
#include "reservoir/model/restart_layout.hpp"

namespace fluvia::reservoir {
namespace {

/// Files mark a limit that is not set by a huge number, or by one that is not positive.
std::optional<double> stored_limit(double value, double unit) {
  constexpr double huge = 1e19;
  return value > 0 && value < huge ? std::optional(value * unit) : std::nullopt;
}

int whole_number(double value) { return static_cast<int>(std::clamp(value, -1e9, 1e9)); }

template <class Codes>
int place_among(const Codes& codes, int code) {
  return static_cast<int>(std::ranges::find(codes, code) - codes.begin());
}

/// One well of the file, as commands.
class StoredWell {
 public:
  StoredWell(const Restart& restart, int index, const Case& model)
      : restart_(restart),
        index_(index),
        model_(model),
        name_(restart.name("ZWEL", restart::zwel_length, index)) {}

  const std::string& name() const { return name_; }
  bool has_segments() const { return integer(restart::iwel::own_segments) > 0; }

  WellStatus status() const {
    const int code = integer(restart::iwel::status);
    if (code == restart::iwel::stopped) return WellStatus::stopped;
    return code > 0 ? WellStatus::open : WellStatus::shut;
  }

  DefineWell definition(const std::vector<std::string>& groups) const {
    using namespace restart;
    const int group = integer(iwel::group);
    const int phase = place_among(iwel::preferred_phases, integer(iwel::preferred_phase));
    return {.name = name_,
            .group = group >= 1 && group <= std::ssize(groups) ? groups[group - 1] : "FIELD",
            .head = {coordinate(integer(iwel::head), 0), coordinate(integer(iwel::head + 1), 1)},
            .reference_depth = stored_limit(real(swel::depth), unit().length),
            .preferred_phase = phase < phase_count ? static_cast<Phase>(phase) : oil,
            .crossflow = integer(iwel::crossflow) != 0};
  }

  std::vector<Connect> connections() const {
    using namespace restart;
    std::vector<Connect> all;
    const std::int64_t first = std::int64_t{index_} * restart_.head(most_connections);
    for (int k = 0; k < integer(iwel::connections); ++k) {
      const int slot = whole_number(static_cast<double>(first + k));
      const auto whole = [&](int place) {
        return whole_number(restart_.entry("ICON", icon_length, slot, place));
      };
      const auto number = [&](int place) { return restart_.entry("SCON", scon_length, slot, place); };
      const int layer = coordinate(whole(icon::position + 2), 2);
      all.push_back(
          {.wells = name_,
           .column = {coordinate(whole(icon::position), 0), coordinate(whole(icon::position + 1), 1)},
           .first_layer = layer,
           .last_layer = layer,
           .open = whole(icon::open) > 0,
           .saturation_region = whole(icon::saturation_table) - 1,
           .axis = std::clamp(whole(icon::direction) - 1, 0, 2),
           .radius = stored_limit(number(scon::diameter), unit().length).value_or(units::foot) / 2,
           .factor = std::max(number(scon::factor) * unit().transmissibility(), 1e-300),
           .completion = std::abs(whole(icon::completion))});
    }
    return all;
  }

  Command control() const {
    using namespace restart;
    const int kind = place_among(iwel::injector_kinds, integer(iwel::kind));
    const std::optional<Phase> injected =
        kind < phase_count ? std::optional(static_cast<Phase>(kind)) : std::nullopt;
    const bool is_history = integer(iwel::history_control) != 0;
    const int code =
        place_among(iwel::control_codes, integer(is_history ? iwel::history_control : iwel::control));
    const Control in_control = code < control_count ? static_cast<Control>(code) : bottom_hole_pressure;
    if (is_history) return history(injected, in_control);

    SetControl command{.wells = name_,
                       .injected = injected,
                       .status = status(),
                       .control = in_control,
                       .vfp_table = integer(iwel::vfp_table),
                       .artificial_lift = real(swel::artificial_lift)};
    for (int each = 0; each < group_share; ++each) {
      const bool applies = !injected || each >= reservoir_rate || each == *injected;
      if (applies) command.limits[each] = limit(static_cast<Control>(each));
    }
    if (in_control < bottom_hole_pressure && !command.limits[in_control]) command.limits[in_control] = 0;
    if (in_control == tubing_head_pressure && !command.limits[in_control])
      command.control = bottom_hole_pressure;
    return command;
  }

  std::vector<Command> settings() const {
    using namespace restart;
    EconomicLimits limits{.workover = static_cast<Workover>(std::clamp(integer(iwel::workover), 0, 3))};
    for (const swel::Economic& each : swel::economic_limits)
      limits.*each.limit = stored_limit(real(each.place), each.unit(unit())).value_or(0);
    std::vector<Command> all{
        SetWellEconomics{.wells = name_, .limits = limits},
        SetWellEfficiency{.wells = name_,
                          .efficiency = std::min(stored_limit(real(swel::efficiency), 1).value_or(1), 1.0)},
        SetGroupMembership{.wells = name_, .available = integer(iwel::available_to_group) != 0}};
    if (const std::optional<double> pressure = limit(bottom_hole_pressure))
      all.emplace_back(SetLimit{.wells = name_, .control = bottom_hole_pressure, .value = pressure});
    return all;
  }

 private:
  const units::System& unit() const { return model_.reporting.units; }
  int integer(int place) const {
    return whole_number(restart_.entry("IWEL", restart::iwel_length, index_, place));
  }
  double real(int place) const { return restart_.entry("SWEL", restart::swel_length, index_, place); }
  std::optional<double> limit(Control control) const {
    return stored_limit(real(restart::swel::limits[control]), unit_of(unit(), control));
  }

  int coordinate(int number, int axis) const {
    if (number < 1 || number > model_.grid.dimensions[axis])
      restart_.fail(fmt::format("its well {} lies outside the grid", name_));
    return number - 1;
  }

  SetHistory history(const std::optional<Phase>& injected, Control in_control) const {
    using namespace restart;
    SetHistory command{
        .wells = name_,
        .injected = injected,
        .status = status(),
        .control = in_control < tubing_head_pressure ? in_control : bottom_hole_pressure,
        .bottom_hole_pressure = stored_limit(real(swel::observed_pressure), unit().pressure).value_or(0),
        .vfp_table = integer(iwel::vfp_table),
        .artificial_lift = real(swel::artificial_lift)};
    for (const Phase phase : {water, oil, gas}) {
      if (!injected || phase == injected) command.rates[phase] = limit(rate_control(phase)).value_or(0);
    }
    if (!injected)
      command.rates[gas] =
          stored_limit(real(swel::observed_gas), unit().gas_rate()).value_or(command.rates[gas]);
    return command;
  }

  const Restart& restart_;
  int index_;
  const Case& model_;
  std::string name_;
};

/// Whether a command leaves something behind that the file does not hold.
bool has_own_history(const DatedCommand& dated) {
  bool refers_to_itself = false;
  if (const auto* quantity = std::get_if<DefineQuantity>(&dated.command)) {
    quantity->formula->for_each_reference(
        [&](const VectorReference& reference) { refers_to_itself |= reference.mnemonic == quantity->name; });
  }
  return refers_to_itself || std::holds_alternative<DefineAction>(dated.command) ||
         std::holds_alternative<SetQuantityUpdates>(dated.command);
}

std::vector<Command> stored_groups(const Restart& restart) {
  using namespace restart;
  const std::vector<std::string> names = restart.group_names();
  std::vector<Command> commands;
  for (int group = 0; group + 1 < std::ssize(names); ++group) {
    const int parent =
        whole_number(restart.entry("IGRP", igrp_length, group, restart.head(most_children) + igrp::parent));
    if (names[group].empty() || parent < 1 || parent > std::ssize(names)) continue;
    const double efficiency =
        stored_limit(restart.entry("SGRP", sgrp_length, group, sgrp::efficiency), 1).value_or(1);
    commands.emplace_back(SetParent{.child = names[group], .parent = names[parent - 1]});
    commands.emplace_back(
        SetGroupEfficiency{.groups = names[group], .efficiency = std::min(efficiency, 1.0)});
  }
  return commands;
}

}  // namespace

std::vector<DatedCommand> continue_from(const Restart& restart, std::vector<DatedCommand> earlier,
                                        Source& source, const Case& model) {
  if (std::ranges::any_of(earlier, has_own_history))
    restart.lacks(source, "the actions that have run, or quantities of UDQ that depend on their past");
  // The file has the well indices that these have led to.
  const bool takes_indices = std::erase_if(earlier, [](const DatedCommand& dated) {
                               return std::holds_alternative<SetProductivity>(dated.command);
                             }) > 0;
  std::set<std::string> defined;
  for (const DatedCommand& dated : earlier) {
    if (const auto* well = std::get_if<DefineWell>(&dated.command)) defined.insert(well->name);
  }
  const auto add = [&](Command command) {
    earlier.push_back({.time = model.schedule.begin,
                       .command = std::move(command),
                       .origin = {.subject = "RESTART", .where = restart.keyword->where}});
  };

  if (defined.empty()) {
    for (const Command& command : stored_groups(restart)) add(command);
  }
  const std::vector<std::string> groups = restart.group_names();
  for (int index = 0; index < restart.head(restart::wells); ++index) {
    const StoredWell well(restart, index, model);
    const bool is_known = defined.contains(well.name());
    if (!is_known) {
      add(well.definition(groups));
      add(SetConnectionOrder{.wells = well.name(), .order = ConnectionOrder::input});
    }
    for (const Connect& connect : well.connections()) {
      if (!is_known || takes_indices) {
        add(connect);
      } else {
        const ConnectionChoice cell{
            .column = connect.column, .first_layer = connect.first_layer, .last_layer = connect.last_layer};
        add(SetConnectionStatus{.wells = well.name(), .connections = cell, .open = connect.open});
      }
    }
    if (is_known) {
      add(SetWellStatus{.wells = well.name(), .status = well.status()});
      continue;
    }
    add(well.control());
    for (const Command& command : well.settings()) add(command);
  }
  return earlier;
}

void check_restarted_field(const Restart& restart, Source& source, const Case& model) {
  using namespace restart;
  const Schedule& schedule = model.schedule;
  const FieldState& field = *schedule.first_state;
  for (int index = 0; index < restart.head(wells); ++index) {
    const StoredWell well(restart, index, model);
    if (well.has_segments() && field.wells[schedule.well_numbers.at(well.name())]->segments.empty())
      restart.lacks(source,
                    fmt::format("the segments of well {}; give WELSEGS and COMPSEGS again", well.name()));
  }
  const std::vector<std::string> names = restart.group_names();
  for (int group = 0; group < std::ssize(names); ++group) {
    const auto is_set = [&](int place) {
      return stored_limit(restart.entry("SGRP", sgrp_length, group, place), 1).has_value();
    };
    const auto injects = [&](int first) {
      return is_set(first) || is_set(first + 1) || is_set(first + 2) || is_set(first + 3);
    };
    if (names[group].empty()) continue;
    for (const auto& [keyword, has_targets] :
         {std::pair{"GCONPROD", std::ranges::any_of(sgrp::production_limits, is_set)},
          std::pair{"GCONINJE", std::ranges::any_of(sgrp::injection_limits, injects)}}) {
      const auto restates = [&, name = keyword](const DatedCommand& dated) {
        return dated.time <= schedule.begin && dated.origin.subject == name;
      };
      if (has_targets && std::ranges::none_of(*schedule.commands, restates))
        restart.lacks(source, fmt::format("the targets of group {}; give {} again", names[group], keyword));
    }
  }
}

}  // namespace fluvia::reservoir
