#include "mhd/scheme/solver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mhd/scheme/kernel_set.hpp"

namespace fluvia::mhd {
namespace {

/// The share of the step's first state in each stage of the methods of Shu and Osher (1988).
constexpr double start_shares[3][3] = {{0}, {0, 1.0 / 2}, {0, 3.0 / 4, 1.0 / 3}};

double cell_volume(const Case& model) {
  return model.axes[0].width() * model.axes[1].width() * model.axes[2].width();
}

}  // namespace

void Solver::step(double limit) {
  const double stable = model_.numerics.cfl / rate_;
  const bool arrives = time_ + stable >= limit;
  const double step = arrives ? limit - time_ : stable;
  const int stages = model_.numerics.stages;
  const double* shares = start_shares[stages - 1];
  tally_.zero();
  for (int stage = 0; stage < stages; ++stage) {
    double lasting = 1;
    for (int later = stage + 1; later < stages; ++later) lasting *= 1 - shares[later];
    const double stage_step = (1 - shares[stage]) * step;
    advance_fluid({fluid_, stage == 0 ? fluid_ : next_fluid_, next_fluid_, shares[stage], stage_step},
                  lasting * stage_step);
    advance_field({field_, stage == 0 ? field_ : next_field_, next_field_, shares[stage], stage_step});
    interpolate_field(next_field_);
    recover(next_fluid_, lasting, stage == stages - 1);
  }
  std::swap(fluid_, next_fluid_);
  std::swap(field_, next_field_);
  time_ = arrives ? limit : time_ + step;
  read_tally();
}

void Solver::advance_fluid(Blend blend, double weight) {
  const Lattice& lattice = layout_.lattice();
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    if (!along.active()) continue;
    const auto find_fluxes = [&](const auto& kernel) {
      const Box box = layout_.staggered(1U << axis);
      over_box(*kernel, {lattice, box, gas_, primitives_, marks_, faces_, fluxes_, electric_});
    };
    if (axis == 0) find_fluxes(kernels_->x_fluxes);
    if (axis == 1) find_fluxes(kernels_->y_fluxes);
    if (axis == 2) find_fluxes(kernels_->z_fluxes);
    if (!along.periodic()) {
      Box end = layout_.cells();
      end.extent[axis] = 1;
      over_box(kernels_->tally_outflow, {lattice, end, lattice.cells[axis] * lattice.stride[axis],
                                         weight / along.width(), fluxes_, tally_});
    }
    wrap(axis, fluxes_, (1U << fluid_laws) - 1);
    over_box(kernels_->apply_fluxes,
             {lattice, layout_.cells(), lattice.stride[axis], 1 / along.width(), fluxes_, marks_, blend});
    blend.from = blend.to;
    blend.share = 0;
  }
  if (kernels_->apply_forces)
    over_box(*kernels_->apply_forces, {lattice, layout_.cells(), gas_, primitives_, blend});
}

void Solver::advance_field(const Blend& blend) {
  const Lattice& lattice = layout_.lattice();
  fill_face_ghosts();
  for (int axis = 0; axis < 3; ++axis) {
    const Array<int, 2> strides = {{lattice.stride[(axis + 1) % 3], lattice.stride[(axis + 2) % 3]}};
    if (strides[0] == 0 || strides[1] == 0) continue;
    over_box(kernels_->edge_fields,
             {lattice, layout_.staggered(all_axes ^ (1U << axis)), axis, strides, marks_, faces_, electric_});
  }
  for (const int axis : axes_) wrap(axis, electric_, all_axes ^ (1U << axis));
  apply_curl(blend);
}

void Solver::apply_curl(const Blend& blend) {
  const Box box = layout_.staggered(all_axes);
  over_box(kernels_->correct_edges, {layout_.lattice(), box, marks_, electric_, fluxes_});
  over_box(kernels_->apply_curl, {layout_.lattice(), box, fluxes_, blend});
}

void Solver::interpolate_field(const device::RealBuffer& field) {
  for (const int axis : axes_) wrap(axis, field, 1U << axis);
  over_box(kernels_->interpolate_field,
           {layout_.lattice(), layout_.staggered(all_axes), marks_, field, faces_, electric_});
}

void Solver::recover(const device::RealBuffer& fluid, double weight, bool last_stage) {
  const Limits& limits = model_.limits;
  over_box(kernels_->recover,
           {layout_.lattice(), layout_.cells(), gas_, density_floor_, pressure_floor_,
            model_.relativistic ? square(limits.lorentz) - 1 : INFINITY, 1 / limits.magnetisation, weight,
            last_stage ? 1 : 0, fluid, electric_, primitives_, marks_, tally_});
  mark_jumps();
}

void Solver::mark_jumps() {
  fill_primitive_ghosts();
  over_box(kernels_->mark_jumps,
           {layout_.lattice(), layout_.cells(), model_.numerics.jump_threshold, primitives_, marks_, tally_});
  for (const int axis : axes_) wrap(axis, marks_, 1);
}

void Solver::read_tally() {
  std::array<double, tallies> tally{};
  await_ghosts();
  tally_.download(tally);
  // `combine` takes the maximum last.
  std::swap(tally[rate_tally], tally.back());
  ranks_.combine(tally, tallies - 1);
  std::swap(tally[rate_tally], tally.back());
  rate_ = tally[rate_tally];
  ledger_.floors += std::llround(tally[floor_tally]);
  ledger_.ceilings += std::llround(tally[ceiling_tally]);
  ledger_.failures += std::llround(tally[failure_tally]);
  ledger_.low_order += std::llround(tally[rough_tally]);
  ledger_.mass_added += tally[added_tally] * cell_volume(model_);
  ledger_.mass_lost += tally[lost_tally] * cell_volume(model_);
  if (std::isfinite(rate_) && time_ + model_.numerics.cfl / rate_ > time_) return;
  const std::vector<double> pressure = values(Quantity::p);
  ranks_.on_root([&] { give_up(pressure); });
}

void Solver::give_up(const std::vector<double>& pressure) const {
  auto worst = std::ranges::find_if(pressure, [](double p) { return !std::isfinite(p); });
  const bool lost = worst != pressure.end();
  if (!lost) worst = std::ranges::max_element(pressure);
  const auto& [x, y, z] = model_.axes;
  const long cell = worst - pressure.begin();
  const std::array index = {cell % x.cells, cell / x.cells % y.cells, cell / x.cells / y.cells};
  throw Error(fmt::format(
      "at t = {:.8g} {} in cell ({}, {}, {}), at x = {:.6g}, y = {:.6g}, z = {:.6g}; try a smaller "
      "scheme.cfl, "
      "higher [limits] or double precision",
      time_, lost ? "the state is not a number" : "the time step has vanished, with the highest pressure",
      index[0], index[1], index[2], x.at(index[0] + 0.5), y.at(index[1] + 0.5), z.at(index[2] + 0.5)));
}

Integrals Solver::integrals() const {
  const Axis& x = model_.axes[0];
  const double column = std::floor((model_.spacetime.horizon.value_or(-INFINITY) - x.low) / x.width());
  int horizon_column = static_cast<int>(std::clamp(column, 0.0, x.cells - 1.0)) - layout_.first()[0];
  if (!model_.spacetime.horizon || horizon_column >= layout_.lattice().cells[0]) horizon_column = -1;
  over_box(kernels_->measure, {layout_.lattice(), layout_.cells(), gas_, horizon_column, primitives_, fluid_,
                               field_, measured_});
  std::vector<double> found = layout_.empty() ? std::vector<double>(measured_count) : measured_.download();
  ranks_.combine(found, measured_sums);
  const double volume = cell_volume(model_);
  return {found[0] * volume,
          {found[1] * volume, found[2] * volume, found[3] * volume},
          found[4] * volume,
          found[magnetic_sum] * volume,
          found[field_maximum] > 0 ? found[divergence_maximum] / found[field_maximum] : 0,
          found[accretion_sum] * volume / x.width(),
          found[horizon_sum] * volume / x.width()};
}

double Solver::extreme(Quantity quantity, double sign) const {
  double most = -HUGE_VAL;
  for (const double value : own_values(quantity)) most = std::max(most, sign * value);
  return ranks_.max(most);
}

std::vector<double> Solver::own_values(Quantity quantity) const {
  const int plane = static_cast<int>(quantity);
  const bool derived = plane >= motion_plane && (plane < field_plane || plane == primitive_planes);
  if (!derived) return layout_.download(primitives_, plane);
  over_box(kernels_->derive, {layout_.lattice(), layout_.cells(), gas_, primitives_, fluxes_});
  return layout_.download(fluxes_, std::min(plane - motion_plane, 3));
}

}  // namespace fluvia::mhd
