#include "flood/scheme/solver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fluvia/error.hpp"

namespace fluvia::flood {

void Solver::start() {
  const std::vector<double> held = stored();
  for (int k = 0; k < std::ssize(held); ++k) balances_(k, Balances::initial) = held[k];
  advance(time_);  // A step of no length finds the Courant rate and starts the records.
}

std::optional<std::string> Solver::resume() {
  for (int k = 0; k < 3; ++k) next_[k].copy_from(arrays_[k]);
  if (depth_is_level_ != 0 || !boundaries_.hold_depths_on_every_face()) return {};
  return "this run began with a boundary's depth on every face, high on the banks too, and goes on so; a "
         "new run holds one level there, that depth above the lowest point";
}

void Solver::step(double limit) {
  advance(end_of_step(limit));
  if (model_.steady && time_ >= model_.steady->after) check_steady();
}

double Solver::end_of_step(double limit) {
  limit = std::min({limit, sources_.load_rain_map(time_), levees_.next_start(time_)});
  for (const TimeSeries* series : series_) limit = std::min(limit, series->next_jump(time_));
  const double courant = model_.numerics.courant;
  const double left = limit - time_;
  double seconds = std::min({left, longest_step_, courant / std::max(courant_rate_, stirring_rate_)});
  seconds = std::min(seconds, courant / boundaries_.courant_rate(time_, time_ + seconds));
  seconds = std::min(seconds, sources_.longest_step(time_, time_ + seconds, courant / 2));
  if (seconds >= left) return limit;
  if (seconds < 1e-13 * model_.end) fail(fmt::format("the step has shrunk to {:.3g} s", seconds));
  return time_ + std::min(seconds, left / 2);  // Leaves no sliver of a step.
}

void Solver::advance(double to) {
  const double seconds = to - time_;
  step_.from = {arrays_[0], arrays_[1], arrays_[2]};
  step_.to = {next_[0], next_[1], next_[2]};
  step_.seconds = seconds;
  step_.end_time = to;
  step_.tiles.all_awake = std::exchange(wake_all_, false) || model_.subgrid;
  boundaries_.prepare(time_, to, step_);
  sources_.add(time_, to, concentrations_, step_, balances_);
  levees_.prepare(time_, to, step_);
  conduits_.move(time_, to, step_.from, concentrations_, balances_);
  layout_->move_water(step_);
  meters_.read(seconds, conduits_.discharges());
  total_water_(layout_->tiles(), {tallies_, totals_, 0});
  move_solutes(to);
  wake_(layout_->tiles(), {step_.tiles, fed_, first_link_, links_});
  for (int k = 0; k < 3; ++k) std::swap(arrays_[k], next_[k]);
  time_ = to;
  take_totals(seconds);
  if (!std::isfinite(courant_rate_)) fail("the flow is no longer finite (NaN)");
}

/// The gradient along a face adds to the exchange. On triangles the layout has doubled it already.
double Solver::stirring_conductance() const {
  const bool raster = model_.terrain.grid.has_value();
  return layout_->conductance() * (1 + slack_ranges(raster)) / (raster ? 1 : 2);
}

void Solver::move_solutes(double to) {
  const int tiles = layout_->tiles();
  for (int s = 0; s < std::ssize(model_.solutes); ++s) {
    const Solute& solute = model_.solutes[s];
    const RealView tallies = plane(solute_tallies_, s, SoluteTally::count * tiles);
    layout_->move_solute(
        step_, {.concentration = concentration(s),
                .leaving = leaving_,
                .sideways = sideways_,
                .slack = slack_,
                .advected = solute.dispersion > 0 || solute.is_stirred() ? advected_ : concentration(s),
                .boundary_concentrations = boundaries_.concentrations(s),
                .rain_concentration = model_.rain.concentrations[s].mean(time_, to),
                .decayed_share = -std::expm1(-solute.decay * (to - time_)),
                .dispersion = solute.dispersion,
                .tallies = tallies,
                .along = solute.along,
                .across = solute.across,
                .most_dispersion = 1 / nonzero((to - time_) * stirring_conductance()),
                .stirring = solute.is_stirred() ? plane(stirring_, s, tiles) : RealView{}});
    total_solute_(tiles, {tallies, totals_, Tally::count + s * SoluteTally::count});
  }
  if (!largest_dispersion_) return;
  (*largest_dispersion_)(stirring_.size(), {stirring_, most_stirring_, 0});
  stirring_rate_ = ranks().max(most_stirring_.get(0)) * stirring_conductance();
}

void Solver::take_totals(double seconds) {
  totals_.download(host_totals_);
  static_assert(Tally::rate == 0);  // The one maximum, which must follow the sums.
  std::rotate(host_totals_.begin(), host_totals_.begin() + 1, host_totals_.end());
  ranks().combine(host_totals_, host_totals_.size() - 1);
  std::rotate(host_totals_.begin(), host_totals_.end() - 1, host_totals_.end());
  courant_rate_ = host_totals_[Tally::rate];
  balances_(Balances::water, Balances::boundary_in) += seconds * host_totals_[Tally::inflow];
  balances_(Balances::water, Balances::boundary_out) += seconds * host_totals_[Tally::outflow];
  for (int s = 0; s < std::ssize(model_.solutes); ++s) {
    const double* totals = &host_totals_[Tally::count + s * SoluteTally::count];
    balances_(1 + s, Balances::boundary_in) += totals[SoluteTally::inflow];
    balances_(1 + s, Balances::boundary_out) += totals[SoluteTally::outflow];
    balances_(1 + s, Balances::infiltrated) += totals[SoluteTally::infiltrated];
    balances_(1 + s, Balances::decayed) += totals[SoluteTally::decayed];
  }
}

/// Compares depths many steps apart, since limiters leave a jitter from one step to the next.
void Solver::check_steady() {
  constexpr int steps_apart = 100;
  if (steps_++ % steps_apart != 0) return;
  layout_->seams().exchange(Seams::cells, {array(Quantity::depth)});
  if (steps_ > 1) {
    largest_change_(layout_->stored(), {earlier_depth_, array(Quantity::depth), totals_});
    steady_ = ranks().max(totals_.get(0)) < std::max(model_.steady->per_step * steps_apart,
                                                     model_.steady->per_second * (time_ - earlier_time_)) &&
              outflow_equals_inflow();
  }
  earlier_supply_ = balances_.supplied(Balances::water);
  earlier_depth_.copy_from(array(Quantity::depth));
  earlier_time_ = time_;
}

void Solver::fail(const std::string& what) const {
  const Terrain& terrain = model_.terrain;
  const std::vector<double> depth = download(view(Quantity::depth));
  const std::vector<double> u = download(view(Quantity::u));
  const std::vector<double> v = download(view(Quantity::v));
  int worst = 0;
  double fastest = -1;
  for (int cell = 0; cell < std::ssize(depth) && !std::isnan(fastest); ++cell) {
    if (!terrain.active(cell)) continue;
    const double rate =
        terrain.narrowness(cell) * (std::sqrt(model_.gravity * depth[cell]) + std::hypot(u[cell], v[cell]));
    if (!(rate <= fastest)) std::tie(worst, fastest) = std::pair(cell, rate);
  }
  ranks().on_root([&] {
    throw Error(
        fmt::format("at t = {:.10g} s {} in {}: depth {:.4g} m, velocity ({:.4g}, {:.4g}) m/s; check the "
                    "input there",
                    time_, what, terrain.describe(worst), depth[worst], u[worst], v[worst]));
  });
}

namespace {

/// The root adds up, so that the sum is the same on any number of ranks.
template <class Depth>
double volume(const comm::Communicator& ranks, const Terrain& terrain, const Depth& depth) {
  long double sum = 0;
  for (int cell = 0; ranks.root() && cell < terrain.cells(); ++cell) {
    if (terrain.active(cell)) sum += depth(cell) * terrain.area(cell);
  }
  return ranks.sum(static_cast<double>(sum));
}

}  // namespace

/// Since the last check. A wide lake may rise too slowly for any tolerance on the depth, and yet let out
/// nothing.
bool Solver::outflow_equals_inflow() const {
  constexpr double tolerance = 1e-3;
  const double round_off = reals_.precision == device::Precision::single ? 1e-6 : 1e-10;
  const auto held = [&](const RealView& depths) {
    const std::vector<double> depth = download(depths);
    return volume(ranks(), model_.terrain, [&](int cell) { return depth[cell]; });
  };
  const double now = held(view(Quantity::depth));
  const double supply = balances_.supplied(Balances::water) - earlier_supply_;
  return std::abs(now - held(earlier_depth_)) <= tolerance * supply + round_off * now;
}

Balances Solver::balances() const {
  Balances all = balances_;
  if (model_.infiltration.law == InfiltrationLaw::none) return all;
  const std::vector<double> infiltrated = download(view(Quantity::infiltrated));
  all(Balances::water, Balances::infiltrated) =
      volume(ranks(), model_.terrain, [&](int k) { return infiltrated[k]; });
  return all;
}

std::vector<double> Solver::stored() const {
  const std::vector<double> depth = download(view(Quantity::depth));
  std::vector<double> held = {volume(ranks(), model_.terrain, [&](int cell) { return depth[cell]; })};
  for (int s = 0; s < std::ssize(model_.solutes); ++s) {
    const std::vector<double> dissolved = download(concentration(s));
    held.push_back(volume(ranks(), model_.terrain, [&](int cell) { return depth[cell] * dissolved[cell]; }));
  }
  return held;
}

}  // namespace fluvia::flood
