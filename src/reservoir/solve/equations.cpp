#include "reservoir/solve/equations.hpp"
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace fluvia::reservoir {

Equations::Equations(const Case& model, Cells& cells, WellOperator& wells, run::StateSet& state,
                     run::PhaseTimes& phases)
    : cells_(cells),
      wells_(wells),
      phases_(phases),
      faces_(model, cells),
      flow_planes_(cells.device(), linalg::tiled_size(cells.count(), FlowLayout(cells.features()).count)),
      flow_derivatives_(cells.device(), flow_planes_.size() * matrix().block_size()),
      residual_(cells.device(), matrix().unknowns()),
      amounts_(cells.device(), matrix().unknowns()),
      old_amounts_(device::Buffer<double>::zeros(cells.device(), matrix().unknowns())),
      weights_(cells.device(), matrix().unknowns()),
      imbalance_(cells.device(), 1) {
  if (!model.analytic_aquifers.empty()) aquifers_.emplace(model, cells, state);
  if (Openings::are_in(model)) openings_.emplace(model, cells);
  if (model.thermal && !model.thermal->surroundings.empty()) surroundings_.emplace(model, cells, state);
  if (model.storage) dispersivity_ = {cells.device(), cells.renumbered(model.storage->dispersivity)};
  state.add("amounts", old_amounts_, cells.domain().share());
}

void Equations::start() {
  accumulate();
  old_amounts_.copy_from(amounts_);
}

void Equations::begin_step(const std::shared_ptr<const FieldState>& field, double time, double step) {
  step_ = step;
  if (openings_) openings_->begin_step(field);
  if (aquifers_) aquifers_->begin_step(time, step);
  if (surroundings_) surroundings_->begin_step(time, step);
}

void Equations::accumulate() {
  const auto timer = phases_("properties");
  accumulate_(cells_.count(), {cells_.view(), flow(), system(), old_amounts_, amounts_, weights_, 1 / step_});
}

void Equations::add_transport() {
  const auto timer = phases_("assembly");
  MultipointFaces* const multipoint = faces_.multipoint();
  if (multipoint != nullptr) multipoint->correct_drops(flow());
  add_fluxes_(cells_.count(), {flow(), faces_.view(), system()});
  if (multipoint != nullptr) multipoint->add_slopes(flow(), faces_.view(), system());
  if (surroundings_) surroundings_->add_heat(flow(), system());
  if (aquifers_) aquifers_->add_influx(flow(), system());
  if (openings_) openings_->add_flows(flow(), system());
}

void Equations::linearize_cells() {
  accumulate();
  add_transport();
}

bool Equations::linearize(int iteration) {
  linearize_cells();
  const auto timer = phases_("wells");
  return wells_.add_flows(system(), iteration);
}

Imbalance Equations::imbalance(double tolerance) {
  const auto timer = phases_("assembly");
  measure_(cells_.domain().own_count(), {residual_, amounts_, cells_.view().pore_volume,
                                         cells_.view().bulk_volume, imbalance_, step_, tolerance});
  // All numbers but the last are sums.
  auto numbers = std::bit_cast<std::array<double, sizeof(Imbalance) / sizeof(double)>>(imbalance_.get(0));
  cells_.ranks().combine(numbers, numbers.size() - 1);
  return std::bit_cast<Imbalance>(numbers);
}

std::vector<double> Equations::cell_errors() const {
  const std::vector<double> residuals = residual_.download();
  std::vector<double> own(cells_.count());
  for (std::size_t k = 0; k < residuals.size(); ++k) {
    double& error = own[k % own.size()];
    error = std::isnan(residuals[k]) ? unlimited : std::max(error, std::abs(residuals[k]));
  }
  std::vector<double> errors = cells_.domain().share().gather(cells_.ranks(), own);
  const std::vector<double> volumes = cells_.sample(SampleProperty::pore_volume);
  for (std::size_t cell = 0; cell < errors.size(); ++cell)
    errors[cell] /= volumes[cell] > 0 ? volumes[cell] : 1;
  return errors;
}

void Equations::end_step(Balance& balance) {
  old_amounts_.copy_from(amounts_);
  if (aquifers_) aquifers_->end_step(step_, balance);
  if (surroundings_) surroundings_->end_step(flow(), system(), balance);
  if (openings_) openings_->end_step(step_, balance);
  measure_dispersion_(dispersivity_.size(), {flow(), faces(), matrix().pattern().view(), dispersivity_,
                                             cells_.view().memory.dispersion});
  if (cells_.features().dispersion) cells_.domain().halo().exchange({{cells_.view().memory.dispersion, 2}});
}

}  // namespace fluvia::reservoir
