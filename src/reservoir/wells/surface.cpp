#include "reservoir/wells/surface.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/field/lift_gas.hpp"

namespace fluvia::reservoir {

Surface::Surface(const Case& model, const LiftTables& lift, const StoredLayout& stored, run::StateSet& state)
    : model_(model),
      lift_(lift),
      head_pressures_(model.schedule.well_names.size()),
      shares_(head_pressures_.size(), -1) {
  state.add_later("network_pressures", head_pressures_, head_pressures_);
  state.add_later("lift_gas_shares", shares_, shares_);
  state.add_later("lift_gas_optimised_at", optimised_at_, optimised_at_);
  for (const char* name : {"network_pressures", "lift_gas_shares"})
    state.relocate(name, stored.sources({.per_well = 1}));
}

void Surface::take(const std::shared_ptr<const FieldState>& field) {
  if (field == field_) return;
  field_ = field;
  network_.reset();
  if (!field->network.empty()) network_.emplace(*field, model_.schedule);
}

double Surface::tubing_head_limit(int well) const {
  if (limits(well)) return std::max(head_pressures_[well], units::atmosphere);
  return field_->wells[well]->limits[tubing_head_pressure].value_or(unlimited);
}

bool Surface::has_lift_gas(int index) const {
  const Well* const well = field_->wells[index].get();
  return well != nullptr && well->producer && well->vfp_table != 0 &&
         field_->production_tables.at(well->vfp_table)->lift_is_gas;
}

bool Surface::is_optimised(int index) const {
  const Well* const well = field_->wells[index].get();
  return well != nullptr && well->lift_gas && well->lift_gas->is_optimised && !well->history &&
         field_->lift_optimisation.increment > 0 && has_lift_gas(index);
}

double Surface::artificial_lift(int index) const {
  const Well& well = *field_->wells[index];
  if (!well.lift_gas || well.history || !has_lift_gas(index)) return well.artificial_lift;
  if (!well.lift_gas->is_optimised && well.lift_gas->greatest) return *well.lift_gas->greatest / gas_unit();
  return shares_[index] < 0 ? well.artificial_lift : shares_[index] / gas_unit();
}

double Surface::greatest_lift_gas(int index) const {
  const Well& well = *field_->wells[index];
  return well.lift_gas->greatest.value_or(
      field_->production_tables.at(well.vfp_table)->artificial_lift.back() * gas_unit());
}

bool Surface::could_lift_more(int well) const {
  return is_optimised(well) && shares_[well] < greatest_lift_gas(well);
}

std::vector<double> Surface::node_pressures(const std::vector<Rates>& rates) const {
  std::vector<Delivery> deliveries(rates.size());
  for (int w = 0; w < std::ssize(rates); ++w) {
    if (sum_of(rates[w]) > 0)
      deliveries[w] = {.rates = rates[w], .lift_gas = lift_gas(w), .artificial_lift = artificial_lift(w)};
  }
  return network_->pressures(deliveries,
                             [this](const VfpTable& table, const Rates& flow, double outlet, double lift) {
                               return lift_.inlet_pressure(table, flow, outlet, lift);
                             });
}

std::vector<double> Surface::wanted_pressures(const std::vector<Rates>& rates) const {
  const std::vector<double> of_nodes = node_pressures(rates);
  std::vector<double> of_wells(rates.size());
  for (int w = 0; w < std::ssize(of_wells); ++w) {
    if (limits(w)) of_wells[w] = of_nodes[network_->node_of_well(w)];
  }
  return of_wells;
}

std::vector<double> Surface::group_pressures(const std::vector<Rates>& rates) const {
  std::vector<double> of_groups(field_->groups.size());
  if (!network_) return of_groups;
  const std::vector<double> of_nodes = node_pressures(rates);
  for (int g = 0; g < std::ssize(of_groups); ++g) {
    if (network_->node_of_group(g) >= 0) of_groups[g] = of_nodes[network_->node_of_group(g)];
  }
  return of_groups;
}

// A fixed-point iteration, with the relaxation of Irons and Tuck (1969). A well on the verge of dying may
// leave it without a solution, and then the pressures stay where that well has put them.
void Surface::balance(const Trial& trial) {
  constexpr int most_trials = 30;

  std::vector<double> last_gaps(head_pressures_.size());
  double relaxation = 1;
  for (int count = 1;; ++count) {
    const std::vector<double> wanted = wanted_pressures(trial());
    double widest = 0;
    double product = 0;
    double squares = 0;
    for (int w = 0; w < std::ssize(last_gaps); ++w) {
      const double gap = limits(w) ? wanted[w] - head_pressures_[w] : 0;
      widest = std::max(widest, std::abs(gap));
      product += last_gaps[w] * (gap - last_gaps[w]);
      squares += std::pow(gap - last_gaps[w], 2);
      last_gaps[w] = gap;
    }
    if (widest <= tolerance_ || count == most_trials) return;
    if (count > 1 && squares > 0) relaxation = std::clamp(-relaxation * product / squares, 0.02, 1.5);
    for (std::size_t w = 0; w < last_gaps.size(); ++w) head_pressures_[w] += relaxation * last_gaps[w];
  }
}

bool Surface::is_time_to_optimise(double time) const {
  if (field_->lift_optimisation.increment <= 0) return false;
  bool has_newcomer = false;
  for (int w = 0; w < std::ssize(shares_); ++w)
    has_newcomer |= is_optimised(w) && shares_[w] < 0 && field_->wells[w]->status == WellStatus::open;
  return has_newcomer || time >= optimised_at_ + field_->lift_optimisation.interval;
}

std::vector<double> Surface::lift_gas_levels(int well) const {
  if (!is_optimised(well)) return {lift_gas(well)};
  // Each level costs a solution of the wells, so tiny increments are taken several at a time.
  constexpr double most_levels = 100;
  const double greatest = greatest_lift_gas(well);
  const double increment = field_->lift_optimisation.increment;
  const double step = increment * std::ceil(greatest / increment / most_levels);
  std::vector<double> levels{std::clamp(field_->wells[well]->lift_gas->least, 0.0, greatest)};
  while (levels.back() < greatest * (1 - 1e-9)) levels.push_back(std::min(levels.back() + step, greatest));
  return levels;
}

bool Surface::optimise(double time, const std::vector<bool>& open, const Trial& trial) {
  optimised_at_ = time;
  const std::vector<double> before = shares_;
  std::vector<LiftCurve> curves(shares_.size());
  std::size_t levels = 0;
  for (int w = 0; w < std::ssize(curves); ++w) {
    if (open[w] && field_->wells[w]->producer) curves[w].lift_gas = lift_gas_levels(w);
    levels = std::max(levels, curves[w].lift_gas.size());
  }
  for (std::size_t level = 0; level < levels; ++level) {
    for (int w = 0; w < std::ssize(curves); ++w) {
      if (level < curves[w].lift_gas.size() && is_optimised(w)) shares_[w] = curves[w].lift_gas[level];
    }
    const std::vector<Rates> rates = trial();
    for (std::size_t w = 0; w < curves.size(); ++w) {
      if (level < curves[w].lift_gas.size()) curves[w].rates.push_back(rates[w]);
    }
  }
  const std::vector<int> places = share_lift_gas(*field_, curves);
  for (int w = 0; w < std::ssize(curves); ++w) {
    if (!curves[w].lift_gas.empty() && is_optimised(w)) shares_[w] = curves[w].lift_gas[places[w]];
  }
  return shares_ != before;
}

}  // namespace fluvia::reservoir
