#include "reservoir/solve/step_error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace fluvia::reservoir {

namespace {

// A run's error falls as the length of its steps, and a step's own error as the square of that. So one step
// may err by these multiples of the squared tolerance. In an exponential decline, the first gives steps of 3%
// of the time constant. The others are for each `Cargo`. bench/reservoir_steps.py shows what they achieve.
constexpr double well_allowance = 4;
constexpr std::array<double, cargo_count> cell_allowances = {200, 8, 20};

/// Errors of single wells that cancel in the field may be this many times larger.
constexpr double single_wells_slack = 4;

/// A stream that is a smaller share of all flow than this is judged as if it had this share.
constexpr double minor_stream = 0.05;

/// The seconds from the start of a step until a strain that runs straight from `before` to `after` reaches 1.
double time_to_limit(double before, double after, double step) {
  if (before > 1) return after > 1 ? 0 : unlimited;
  return after > before ? step * (1 - before) / (after - before) : unlimited;
}

}  // namespace

StepError::StepError(const Cells& cells, const Equations& equations, const Balance& balance, double tolerance,
                     run::StateSet& state)
    : cells_(cells),
      equations_(equations),
      balance_(balance),
      tolerance_(tolerance),
      components_(cells.features().components()),
      cell_rates_(device::Buffer<float>::zeros(cells.device(), equations.amounts().size)),
      cell_paths_(cargo_count),
      net_errors_(std::size_t{2} * components_),
      gross_errors_(net_errors_),
      decline_times_(net_errors_.size(), unlimited),
      measured_(cells.device(), 1) {
  state.add_later("step_interrupted", interrupted_, 1);
  state.add_later("step_well_flows", before_.flows, {});
  state.add_later("step_well_strains", before_.strains, {});
  state.add_later("step_cell_rates", cell_rates_, cells.domain().share());
  state.add_later("step_cell_paths", cell_paths_, cell_paths_);
  state.add_later("step_net_errors", net_errors_, net_errors_);
  state.add_later("step_gross_errors", gross_errors_, gross_errors_);
  state.add_later("step_decline_times", decline_times_, decline_times_);
}

StepVerdict StepError::judge(double step, double horizon, WellSurvey wells) {
  step_ = step;
  after_ = std::move(wells);
  measure_cells();
  measure_wells();
  StepVerdict verdict{.error =
                          std::max(cell_error(horizon), well_error(horizon)) / (tolerance_ * tolerance_)};

  for (std::size_t k = 0; k < std::min(before_.strains.size(), after_.strains.size()); ++k)
    verdict.event = std::min(verdict.event, time_to_limit(before_.strains[k], after_.strains[k], step));
  return verdict;
}

void StepError::measure_cells() {
  const Features& features = cells_.features();
  measure_(cells_.domain().own_count(),
           {.amounts = equations_.amounts(),
            .old_amounts = equations_.old_amounts(),
            .unknowns = cells_.view().unknowns,
            .rates = cell_rates_,
            .result = measured_,
            .first_component = {0, features.thermal ? features.energy_component() : 0,
                                features.polymer ? features.polymer_component() : 0},
            .component_count = {features.fluids(), features.thermal ? 1 : 0, features.polymer ? 1 : 0},
            .cell_count = cells_.count(),
            .inverse_step = 1 / step_});
  auto numbers = std::bit_cast<std::array<double, sizeof(CellChange) / sizeof(double)>>(measured_.get(0));
  cells_.ranks().combine(numbers, std::size_t{2} * cargo_count);
  change_ = std::bit_cast<CellChange>(numbers);
}

void StepError::measure_wells() {
  for (ByStream* values : {&rates_, &well_errors_, &field_errors_}) values->assign(net_errors_.size(), 0);
  for (std::size_t k = 0; k < after_.flows.size(); ++k) {
    const double before = before_.flows[k];
    const double after = after_.flows[k];
    const std::size_t stream = 2 * (k % components_) + (before + after < 0 ? 1 : 0);
    double error = 0.5 * step_ * (std::abs(after) - std::abs(before));
    // A well that opens starts with a surge, which is over long before the step is.
    if (is_interrupted() && error < 0) error *= std::max(std::abs(after / before), 0.1);
    rates_[stream] += std::abs(after);
    well_errors_[stream] += std::abs(error);
    field_errors_[stream] += error;
  }
}

double StepError::cell_error(double horizon) const {
  // A reservoir at rest changes by round-off and by what Newton's method leaves.
  const double at_rest = 1e-5 * cells_.typical_pore_volume();
  double worst = 0;
  // The fluids' rates jump where the wells change, and then the wells' error stands in for theirs.
  for (int cargo = is_interrupted() ? heat_cargo : fluid_cargo; cargo < cargo_count; ++cargo) {
    const double path = cell_paths_[cargo] + change_.rate[cargo] * (step_ + horizon) + at_rest;
    worst = std::max(worst, 0.5 * step_ * change_.rate_jump[cargo] / (path * cell_allowances[cargo]));
  }
  return worst;
}

StepError::ByStream StepError::stream_scales(const ByStream& to_come) const {
  ByStream scales = to_come;
  for (std::size_t stream = 0; stream < scales.size(); ++stream)
    scales[stream] += (stream % 2 == 0 ? balance_.lost : balance_.gained)[stream / 2];
  const double all =
      std::accumulate(scales.begin(), scales.begin() + std::ptrdiff_t{2} * cells_.features().fluids(), 0.0);
  for (double& scale : scales)
    scale = std::max({scale, minor_stream * all, 1e-12 * cells_.typical_pore_volume()});
  return scales;
}

StreamTrend StepError::trend_of(std::size_t stream) const {
  StreamTrend trend{.rate = rates_[stream], .slope = 2 * field_errors_[stream] / (step_ * step_)};
  // A jump says nothing of the trend's curvature, or of how far a rise will go.
  if (is_interrupted()) return trend;
  trend.slowing = (trend.decline_time() - decline_times_[stream]) / step_;
  for (int c = 0; c < cells_.features().fluids(); ++c) trend.ceiling += rates_[2 * c + stream % 2];
  return trend;
}

double StepError::well_error(double horizon) const {
  ByStream to_come(rates_.size());
  for (std::size_t stream = 0; stream < to_come.size(); ++stream)
    to_come[stream] = step_ * rates_[stream] + trend_of(stream).yield(horizon);
  const ByStream scales = stream_scales(to_come);
  double worst = 0;
  for (std::size_t stream = 0; stream < scales.size(); ++stream) {
    const double error = std::max(std::abs(field_errors_[stream]), well_errors_[stream] / single_wells_slack);
    // A stream that has used up much of the tolerance is held tighter, by up to half the step.
    const double used = gross_errors_[stream] / (2 * tolerance_ * scales[stream]);
    worst = std::max(worst, std::min(1 + used * used, 4.0) * error / (scales[stream] * well_allowance));
  }
  return worst;
}

void StepError::accept() {
  for (int cargo = 0; cargo < cargo_count; ++cargo) cell_paths_[cargo] += step_ * change_.rate[cargo];
  for (std::size_t stream = 0; stream < net_errors_.size(); ++stream) {
    net_errors_[stream] += field_errors_[stream];
    decline_times_[stream] = trend_of(stream).decline_time();
    gross_errors_[stream] += std::abs(field_errors_[stream]);
  }
  before_ = after_;
  interrupted_ = 0;
}

TimeErrors StepError::estimate() const {
  const ByStream scales = stream_scales(ByStream(net_errors_.size()));
  TimeErrors errors;
  for (int stream = 0; stream < 2 * cells_.features().fluids(); ++stream) {
    errors.totals = std::max(errors.totals, std::abs(net_errors_[stream]) / scales[stream]);
    errors.rates = std::max(errors.rates, gross_errors_[stream] / scales[stream]);
  }
  return errors;
}

}  // namespace fluvia::reservoir
