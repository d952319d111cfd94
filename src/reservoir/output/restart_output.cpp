#include <algorithm>

#include "reservoir/field/rates.hpp"
#include "reservoir/model/restart_layout.hpp"
#include "reservoir/output/eclipse_files.hpp"
#include "reservoir/output/eclipse_headers.hpp"

namespace fluvia::reservoir {
namespace {

constexpr float limit_not_set = 1e20F;

/// An array in which each well, connection or group has the same number of entries.
template <class T>
struct Entries {
  int length;
  std::vector<T> values;

  /// Those of the next owner.
  std::span<T> add() {
    values.resize(values.size() + length);
    return std::span(values).last(length);
  }
};

float stored(const std::optional<double>& limit, double unit) {
  return limit ? static_cast<float>(*limit / unit) : limit_not_set;
}

void store_totals(const Streams& streams, const restart::TotalPlaces& places, const units::System& unit,
                  std::span<double> numbers) {
  const auto with_voidage = [](const Flows& flows) {
    return std::array{flows.surface[water], flows.surface[oil], flows.surface[gas], sum_of(flows.reservoir)};
  };
  const PastTotals totals{.produced = with_voidage(streams.produced.total),
                          .injected = with_voidage(streams.injected.total),
                          .observed_produced = streams.observed_produced.total.surface,
                          .observed_injected = streams.observed_injected.total.surface};
  restart::for_each_total(totals, places, unit,
                          [&](double total, int place, double size) { numbers[place] = total / size; });
}

/// The wells and groups of one moment, with what a viewer and a restart need of them.
class FieldArrays {
 public:
  FieldArrays(const Case& model, const Readings& now)
      : model_(model), unit_(model.reporting.units), now_(now), field_(*now.in_force) {
    // FIELD has the last place.
    for (int group = 1; group < std::ssize(field_.groups); ++group) {
      if (field_.groups[group]) groups_.push_back(group);
    }
    groups_.push_back(0);
    children_.resize(groups_.size());
    for (int well = 0; well < std::ssize(field_.wells); ++well) {
      if (!field_.wells[well]) continue;
      wells_.push_back(well);
      most_connections_ =
          std::max(most_connections_, static_cast<int>(field_.wells[well]->connections.size()));
      children_[number_of(field_.wells[well]->group) - 1].push_back(static_cast<int>(wells_.size()));
    }
    has_subgroups_.resize(groups_.size());
    for (const int group : std::span(groups_).first(groups_.size() - 1)) {
      const int parent = number_of(field_.groups[group]->parent) - 1;
      if (!has_subgroups_[parent]) children_[parent].clear();
      has_subgroups_[parent] = true;
      children_[parent].push_back(number_of(group));
    }
    for (const std::vector<int>& own : children_)
      most_children_ = std::max(most_children_, static_cast<int>(own.size()));
    igrp_.length += most_children_;
    for (const int well : wells_) add_well(well);
    for (const int group : groups_) add_group(group);
  }

  std::map<int, int> head() const {
    using namespace restart;
    const int well_count = static_cast<int>(wells_.size());
    const int group_count = static_cast<int>(groups_.size());
    return {{wells, well_count},         {most_wells, well_count},    {most_connections, most_connections_},
            {groups, group_count - 1},   {group_places, group_count}, {most_children, most_children_},
            {iwel_length, iwel_.length}, {swel_length, swel_.length}, {xwel_length, xwel_.length},
            {zwel_length, zwel_.length}, {icon_length, icon_.length}, {scon_length, scon_.length},
            {igrp_length, igrp_.length}, {sgrp_length, sgrp_.length}, {xgrp_length, xgrp_.length},
            {zgrp_length, zgrp_.length}};
  }

  void write(formats::EclipseFile& file) const {
    file.integers("IGRP", igrp_.values);
    file.reals("SGRP", sgrp_.values);
    file.doubles("XGRP", xgrp_.values);
    file.texts("ZGRP", zgrp_.values);
    if (wells_.empty()) return;
    file.integers("IWEL", iwel_.values);
    file.reals("SWEL", swel_.values);
    file.doubles("XWEL", xwel_.values);
    file.texts("ZWEL", zwel_.values);
    file.integers("ICON", icon_.values);
    file.reals("SCON", scon_.values);
  }

 private:
  /// From 1.
  int number_of(int group) const {
    return static_cast<int>(std::ranges::find(groups_, group) - groups_.begin()) + 1;
  }

  /// The wells of a local grid are shown in its hosts.
  std::array<int, 3> in_main_grid(const Well& well, const std::array<int, 3>& position) const {
    if (well.local_grid < 0) return position;
    const LocalGrid& local = model_.grid.local_grids[well.local_grid];
    return model_.reporting.mesh->position(
        local.hosts[local.mesh->index(position[0], position[1], position[2])]);
  }

  void add_well(int index) {
    using namespace restart;
    const Well& well = *field_.wells[index];
    const WellResult& result = now_.wells[index];
    const std::span<int> integers = iwel_.add();
    const int top_layer = well.connections.empty() ? 0 : well.connections.front().position[2];
    std::ranges::transform(in_main_grid(well, {well.head[0], well.head[1], top_layer}), &integers[iwel::head],
                           [](int at) { return at + 1; });
    integers[iwel::connections] = static_cast<int>(well.connections.size());
    integers[iwel::group] = number_of(well.group);
    integers[iwel::kind] = well.producer ? iwel::producer : iwel::injector_kinds[well.phase];
    integers[iwel::control] =
        iwel::control_codes[result.status == WellStatus::open ? result.control : well.control];
    integers[iwel::status] =
        std::array{iwel::open, iwel::stopped, iwel::shut}[static_cast<int>(result.status)];
    integers[iwel::vfp_table] = well.vfp_table;
    integers[iwel::workover] = static_cast<int>(well.economic.workover);
    integers[iwel::preferred_phase] = iwel::preferred_phases[well.phase];
    integers[iwel::crossflow] = well.crossflow ? 1 : 0;
    integers[iwel::available_to_group] = well.available_to_group || well.history ? -1 : 0;
    integers[iwel::history_control] = well.history ? iwel::control_codes[well.control] : 0;
    if (!well.segments.empty()) integers[iwel::own_segments] = static_cast<int>(well.segments.size());
    zwel_.add()[0] = model_.schedule.well_names[index];
    add_settings(well);
    add_solution(result);
    add_connections(well, result);
  }

  void add_settings(const Well& well) {
    using namespace restart;
    const std::span<float> reals = swel_.add();
    for (int control = 0; control < group_share; ++control) {
      const bool is_observed = well.history && control < liquid_rate;
      reals[swel::limits[control]] = stored(is_observed ? well.observed_rates[control] : well.limits[control],
                                            unit_of(unit_, static_cast<Control>(control)));
    }
    reals[swel::depth] = stored(well.reference_depth, unit_.length);
    reals[swel::artificial_lift] = stored(well.artificial_lift, 1);
    reals[swel::efficiency] = stored(well.efficiency, 1);
    reals[swel::observed_gas] = stored(well.observed_rates[gas], unit_.gas_rate());
    reals[swel::observed_pressure] = stored(well.observed_bottom_hole_pressure, unit_.pressure);
    for (const swel::Economic& each : swel::economic_limits)
      reals[each.place] = stored(well.economic.*each.limit, each.unit(unit_));
  }

  void add_solution(const WellResult& result) {
    using namespace restart;
    const std::span<double> numbers = xwel_.add();
    const Flows& out = result.produced.rate;
    const Flows& in = result.injected.rate;
    for (const Phase phase : {water, oil, gas})
      numbers[xwel::rates[phase]] =
          (out.surface[phase] - in.surface[phase]) / unit_of(unit_, rate_control(phase));
    numbers[xwel::liquid_rate] = numbers[xwel::rates[water]] + numbers[xwel::rates[oil]];
    numbers[xwel::voidage_rate] = (sum_of(out.reservoir) - sum_of(in.reservoir)) / unit_.reservoir_rate();
    numbers[xwel::tubing_head_pressure] = result.tubing_head_pressure / unit_.pressure;
    numbers[xwel::bottom_hole_pressure] = result.bottom_hole_pressure / unit_.pressure;
    store_totals(result, xwel_totals, unit_, numbers);
  }

  void add_connections(const Well& well, const WellResult& result) {
    using namespace restart;
    for (int k = 0; k < most_connections_; ++k) {
      const std::span<int> integers = icon_.add();
      const std::span<float> reals = scon_.add();
      if (k >= std::ssize(well.connections)) continue;
      const Connection& connection = well.connections[k];
      const auto state = std::ranges::find(result.connections, connection.cell, &ConnectionResult::cell);
      const bool is_known = state != result.connections.end() && result.status != WellStatus::shut;
      integers[icon::number] = k + 1;
      std::ranges::transform(in_main_grid(well, connection.position), &integers[icon::position],
                             [](int at) { return at + 1; });
      integers[icon::open] = (is_known ? state->open : connection.open) ? 1 : 0;
      integers[icon::saturation_table] = connection.saturation_region + 1;
      integers[icon::completion] = connection.completion;
      integers[icon::direction] = connection.axis + 1;
      reals[scon::factor] = stored(connection.factor, unit_.transmissibility());
      reals[scon::depth] = stored(connection.depth, unit_.length);
      reals[scon::diameter] = stored(2 * connection.radius, unit_.length);
    }
  }

  void add_group(int index) {
    using namespace restart;
    const Group& group = *field_.groups[index];
    const std::vector<int>& children = children_[number_of(index) - 1];
    const std::span<int> integers = igrp_.add();
    std::ranges::copy(children, integers.begin());
    integers[most_children_ + igrp::children] = static_cast<int>(children.size());
    integers[most_children_ + igrp::has_subgroups] = has_subgroups_[number_of(index) - 1] ? 1 : 0;
    integers[most_children_ + igrp::parent] = index == 0 ? 0 : number_of(group.parent);
    const std::span<float> reals = sgrp_.add();
    reals[sgrp::efficiency] = stored(group.efficiency, 1);
    for (const Control kind : rate_controls)
      reals[sgrp::production_limits[kind]] = stored(group.production.limits[kind], unit_of(unit_, kind));
    for (const Phase phase : {water, oil, gas}) {
      const std::array units{unit_of(unit_, rate_control(phase)), unit_.reservoir_rate(), 1.0, 1.0};
      for (int k = 0; k < std::ssize(units); ++k)
        reals[sgrp::injection_limits[phase] + k] =
            stored(group.injection[phase].*injection_targets[k], units[k]);
    }
    store_totals(now_.groups[index], xgrp_totals, unit_, xgrp_.add());
    zgrp_.add()[0] = model_.schedule.group_names[index];
  }

  const Case& model_;
  const units::System& unit_;
  const Readings& now_;
  const FieldState& field_;
  std::vector<int> wells_;  ///< Those that are defined, as are the groups.
  std::vector<int> groups_;
  std::vector<std::vector<int>> children_;  ///< The numbers of each group's subgroups, or else of its wells.
  std::vector<bool> has_subgroups_;
  int most_connections_ = 1;
  int most_children_ = 1;
  Entries<int> iwel_{155};
  Entries<float> swel_{122};
  Entries<double> xwel_{130};
  Entries<std::string> zwel_{3};
  Entries<int> icon_{25};
  Entries<float> scon_{41};
  Entries<int> igrp_{97};
  Entries<float> sgrp_{112};
  Entries<double> xgrp_{180};
  Entries<std::string> zgrp_{5};
};

}  // namespace

void append_restart(formats::EclipseFile& file, int step, const Case& model, const Readings& results,
                    const std::vector<formats::VtkArray>& fields) {
  const int number = model.reporting.first_step + step;
  file.integers("SEQNUM", std::array{number});
  for (const GridPart& part : GridPart::all_of(model)) {
    // Before the first step no well has a state.
    const std::optional<FieldArrays> field =
        part.number() < 0 && step > 0 ? std::make_optional<FieldArrays>(model, results) : std::nullopt;
    std::map<int, int> head = field ? field->head() : std::map<int, int>();
    head[restart::report_step] = number;
    write_headers(file, model, part, results.time, head);
    if (field) field->write(file);
    file.message("STARTSOL");
    for (const formats::VtkArray& each : fields)
      file.reals(each.name, single(part.values(each.name, each.values)));
    file.message("ENDSOL");
    if (part.number() >= 0) file.integers("ENDLGR", std::array{part.number() + 1});
  }
  file.flush();
}

}  // namespace fluvia::reservoir
