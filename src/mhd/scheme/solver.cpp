#include "mhd/scheme/solver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mhd/scheme/kernel_set.hpp"

namespace fluvia::mhd {
namespace {

/// The share of the step's first state in each stage of the methods of Shu and Osher (1988).
constexpr double start_shares[3][3] = {{0}, {0, 1.0 / 2}, {0, 3.0 / 4, 1.0 / 3}};

/// A cell that is redone can make its neighbour fail. After so many retries of a step, floors mend the rest.
constexpr int most_retries = 2;

/// A cell that has failed tends to fail again, so it stays at first order for so many steps.
constexpr int wary_steps = 10;

double cell_volume(const Case& model) {
  return model.axes[0].width() * model.axes[1].width() * model.axes[2].width();
}

}  // namespace

void Solver::step(double limit) {
  const double stable = model_.numerics.cfl / rate_;
  const bool arrives = time_ + stable >= limit;
  const double step = arrives ? limit - time_ : stable;
  Tallies tally = attempt(step);
  for (int retry = 0; retry < most_retries && tally[new_failure_tally] > 0; ++retry) {
    ledger_.retries += std::llround(tally[new_failure_tally]);
    wary_steps_ = wary_steps;
    interpolate_field(field_);
    stage_time_ = time_;
    recover(fluid_, carried_, {.rewinding = true});
    tally = attempt(step);
  }
  std::swap(fluid_, next_fluid_);
  std::swap(field_, next_field_);
  std::swap(carried_, next_carried_);
  time_ = arrives ? limit : time_ + step;
  book(tally);
}

Solver::Tallies Solver::attempt(double step) {
  const int stages = model_.numerics.stages;
  const double* shares = start_shares[stages - 1];
  tally_.zero();
  stage_time_ = time_;
  for (int stage = 0; stage < stages; ++stage) {
    double lasting = 1;
    for (int later = stage + 1; later < stages; ++later) lasting *= 1 - shares[later];
    const double stage_step = (1 - shares[stage]) * step;
    const auto blend = [&](const device::RealBuffer& start, const device::RealBuffer& next) {
      return Blend{.start = start,
                   .from = stage == 0 ? start : next,
                   .to = next,
                   .share = shares[stage],
                   .step = stage_step};
    };
    find_ohmic_field();
    advance_fluid(blend(fluid_, next_fluid_), blend(carried_, next_carried_), lasting * stage_step);
    find_edge_fields();
    if (wary_steps_ > 0) move_poynting_excess(stage_step);
    add_ohmic_field();
    join_polar_edges();
    for (const int axis : axes_) wrap(axis, electric_, all_axes ^ (1U << axis));
    apply_curl(blend(field_, next_field_));
    apply_sources(stage_step, lasting * stage_step);
    stage_time_ += shares[stage] * (time_ - stage_time_) + stage_step;
    interpolate_field(next_field_);
    recover(next_fluid_, next_carried_, {.weight = lasting, .last = stage == stages - 1});
  }
  return read_tally();
}

void Solver::advance_fluid(Blend blend, Blend carried, double weight) {
  const Lattice& lattice = layout_.lattice();
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    if (!along.active()) continue;
    const auto find_fluxes = [&](const auto& kernel) {
      const Box box = layout_.staggered(1U << axis);
      over_box(*kernel, {.lattice = lattice,
                         .box = box,
                         .gas = gas_,
                         .primitives = primitives_,
                         .marks = marks_,
                         .faces = faces_,
                         .fluxes = fluxes_,
                         .electric = electric_,
                         .sharpening = sharpening_});
    };
    if (axis == 0) find_fluxes(kernels_->x_fluxes);
    if (axis == 1) find_fluxes(kernels_->y_fluxes);
    if (axis == 2) find_fluxes(kernels_->z_fluxes);
    if (kernels_->ohmic) {
      over_box(kernels_->ohmic->add_flux, {.lattice = lattice,
                                           .box = layout_.staggered(1U << axis),
                                           .axis = axis,
                                           .primitives = primitives_,
                                           .ohmic = ohmic_,
                                           .fluxes = fluxes_});
    }
    advance_scalars(axis, carried);
    if (!along.periodic()) {
      Box end = layout_.cells();
      end.extent[axis] = 1;
      const auto open = [&](int side) {
        return along.ends[side] == Boundary::outflow && layout_.reaches(axis, side) ? 1 : 0;
      };
      over_box(kernels_->tally_outflow, {.lattice = lattice,
                                         .box = end,
                                         .axis = axis,
                                         .to_upper_end = lattice.cells[axis] * lattice.stride[axis],
                                         .open = {{open(0), open(1)}},
                                         .weight = weight / along.width(),
                                         .fluxes = fluxes_,
                                         .tally = tally_});
    }
    wrap(axis, fluxes_, (1U << flux_planes(model_)) - 1);
    over_box(kernels_->apply_fluxes, {.lattice = lattice,
                                      .box = layout_.cells(),
                                      .axis = axis,
                                      .stride = lattice.stride[axis],
                                      .primitives = primitives_,
                                      .fluxes = fluxes_,
                                      .marks = marks_,
                                      .fluid = blend});
    for (Blend* begun : {&blend, &carried}) {
      begun->from = begun->to;
      begun->share = 0;
    }
  }
  if (kernels_->apply_forces)
    over_box(
        *kernels_->apply_forces,
        {.lattice = lattice, .box = layout_.cells(), .gas = gas_, .primitives = primitives_, .fluid = blend});
}

void Solver::find_edge_fields() {
  const Lattice& lattice = layout_.lattice();
  fill_face_ghosts();
  if (!sharpening_.empty()) fill_sharpening_ghosts();
  for (int axis = 0; axis < 3; ++axis) {
    const Array<int, 2> strides = {{lattice.stride[(axis + 1) % 3], lattice.stride[(axis + 2) % 3]}};
    if (strides[0] == 0 || strides[1] == 0) continue;
    over_box(kernels_->edge_fields, {.lattice = lattice,
                                     .box = layout_.staggered(all_axes ^ (1U << axis)),
                                     .axis = axis,
                                     .strides = strides,
                                     .marks = marks_,
                                     .faces = faces_,
                                     .sharpening = sharpening_,
                                     .electric = electric_});
  }
}

void Solver::move_poynting_excess(double step) {
  if (std::ranges::count_if(model_.axes, &Axis::active) < 2) return;
  over_box(kernels_->poynting_excess, {.lattice = layout_.lattice(),
                                       .box = layout_.staggered(all_axes),
                                       .gas = gas_,
                                       .primitives = primitives_,
                                       .marks = marks_,
                                       .faces = faces_,
                                       .electric = electric_,
                                       .excess = fluxes_});
  over_box(
      kernels_->apply_poynting_excess,
      {.lattice = layout_.lattice(),
       .box = layout_.cells(),
       .excess = fluxes_,
       .fluid = {.start = next_fluid_, .from = next_fluid_, .to = next_fluid_, .share = 0, .step = step}});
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

void Solver::recover(const device::RealBuffer& fluid, const device::RealBuffer& carried, const Stage& stage) {
  convert_scalars(fluid, carried, false);
  const RepairLimits limits{
      .density_floor = density_floor_,
      .pressure_floor = pressure_floor_,
      .largest_motion_squared = model_.relativistic ? square(model_.limits.lorentz) - 1 : INFINITY,
      .inverse_magnetisation = 1 / model_.limits.magnetisation};
  over_box(kernels_->recover, {.lattice = layout_.lattice(),
                               .box = layout_.cells(),
                               .gas = gas_,
                               .limits = limits,
                               .weight = stage.weight,
                               .time = stage_time_,
                               .last_stage = stage.last ? 1 : 0,
                               .wary_steps = wary_steps,
                               .rewinding = stage.rewinding ? 1 : 0,
                               .fluid = fluid,
                               .centres = electric_,
                               .primitives = primitives_,
                               .marks = marks_,
                               .troubles = troubles_,
                               .tally = tally_});
  if (!stage.rewinding) convert_scalars(fluid, carried, true);
  if (stage.last) apply_sources(0, 0);
  mark_jumps();
}

void Solver::mark_jumps() {
  fill_primitive_ghosts();
  over_box(kernels_->mark_jumps, {.lattice = layout_.lattice(),
                                  .box = layout_.cells(),
                                  .gas = gas_,
                                  .threshold = model_.numerics.jump_threshold,
                                  .wary = wary_steps_ > 0 ? 1 : 0,
                                  .primitives = primitives_,
                                  .troubles = troubles_,
                                  .marks = marks_,
                                  .tally = tally_});
  for (const int axis : axes_) wrap(axis, marks_, 1);
}

Solver::Tallies Solver::read_tally() {
  Tallies tally{};
  await_ghosts();
  tally_.download(tally);
  ranks_.combine(tally, rate_tally);
  return tally;
}

void Solver::book(const Tallies& tally) {
  if (tally[failure_tally] > 0) wary_steps_ = wary_steps;
  if (tally[floor_tally] + tally[ceiling_tally] > 0 || wary_steps_ > 0)
    over_box(kernels_->count_repairs, {layout_.lattice(), layout_.cells(), troubles_, repairs_});
  wary_steps_ = std::max(wary_steps_ - 1, 0);
  rate_ = tally[rate_tally];
  ledger_.floors += std::llround(tally[floor_tally]);
  ledger_.ceilings += std::llround(tally[ceiling_tally]);
  ledger_.failures += std::llround(tally[failure_tally]);
  ledger_.low_order += std::llround(tally[rough_tally]);
  const double volume = cell_volume(model_);
  ledger_.mass.added += tally[mass_added_tally] * volume;
  ledger_.mass.lost += tally[mass_lost_tally] * volume;
  ledger_.energy.added += tally[energy_added_tally] * volume;
  ledger_.energy.lost += tally[energy_lost_tally] * volume;
  ledger_.mass.supplied += tally[mass_supplied_tally] * volume;
  ledger_.energy.supplied += tally[energy_supplied_tally] * volume;
  ledger_.inflow += tally[inflow_tally] * volume;
  if (std::isfinite(rate_) && time_ + model_.numerics.cfl / rate_ > time_) return;
  const std::vector<double> pressure = values(Quantity::p);
  ranks_.on_root([&] { give_up(pressure); });
}

void Solver::give_up(const std::vector<double>& pressure) const {
  auto worst = std::ranges::find_if(pressure, [](double p) { return !std::isfinite(p); });
  const bool lost = worst != pressure.end();
  if (!lost && std::isnan(rate_) &&
      (!model_.sources.empty() || !model_.boundaries.empty() || model_.resistivity)) {
    throw Error(
        fmt::format("at t = {:.8g} a formula of a source or a boundary gives no number, a density or a "
                    "pressure below 0, or a speed that cannot be",
                    time_));
  }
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
  int column = 0;
  while (model_.spacetime.horizon && column + 1 < x.cells && x.at(column + 1) <= *model_.spacetime.horizon)
    ++column;
  int horizon_column = column - layout_.first()[0];
  if (!model_.spacetime.horizon || horizon_column >= layout_.lattice().cells[0]) horizon_column = -1;
  over_box(kernels_->measure, {layout_.lattice(), layout_.cells(), gas_, horizon_column, primitives_, fluid_,
                               field_, measured_});
  std::vector<double> found = layout_.empty() ? std::vector<double>(measured_count) : measured_.download();
  ranks_.combine(found, measured_sums);
  const double volume = cell_volume(model_);
  std::vector<std::array<double, 3>> spheres;
  for (const double radius : model_.spheres.radii) {
    over_box(*kernels_->measure_sphere, {.lattice = layout_.lattice(),
                                         .box = layout_.cells(),
                                         .gas = gas_,
                                         .radius = radius,
                                         .primitives = primitives_,
                                         .results = measured_});
    std::array<double, 3>& fluxes = spheres.emplace_back();
    if (!layout_.empty()) measured_.download(fluxes);
    ranks_.sum(fluxes);
    for (double& flux : fluxes) flux *= volume;
  }
  return {.mass = found[mass_law] * volume,
          .momentum = {found[momentum_law] * volume, found[momentum_law + 1] * volume,
                       found[momentum_law + 2] * volume},
          .energy = found[energy_law] * volume,
          .magnetic_energy = found[magnetic_sum] * volume,
          .divergence = found[field_maximum] > 0 ? found[divergence_maximum] / found[field_maximum] : 0,
          .accretion_rate = found[accretion_sum] * volume / x.width(),
          .horizon_flux = found[horizon_sum] * volume / x.width(),
          .spheres = std::move(spheres)};
}

double Solver::extreme(Quantity quantity, double sign) const {
  double most = -HUGE_VAL;
  for (const double value : own_values(quantity)) most = std::max(most, sign * value);
  return ranks_.max(most);
}

std::vector<double> Solver::own_values(Quantity quantity) const {
  if (quantity == Quantity::repairs) return layout_.download(repairs_, 0);
  const int plane = static_cast<int>(quantity);
  const bool derived = plane >= motion_plane && (plane < field_plane || plane == primitive_planes);
  if (!derived) return layout_.download(primitives_, plane);
  over_box(kernels_->derive, {layout_.lattice(), layout_.cells(), gas_, primitives_, fluxes_});
  return layout_.download(fluxes_, std::min(plane - motion_plane, 3));
}

}  // namespace fluvia::mhd
