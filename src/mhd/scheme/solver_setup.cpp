#include <algorithm>

#include "mhd/scheme/initial_values.hpp"
#include "mhd/scheme/kernel_set.hpp"
#include "mhd/scheme/spec.hpp"
#include "mhd/scheme/valves.hpp"

namespace fluvia::mhd {
namespace {

/// Without the fluxes.
constexpr int planes_held = primitive_planes + 2 + trouble_planes + 2 * fluid_laws + 3 * 3 + 3 * face_planes;

int ohmic_planes(const Case& model) { return model.resistivity ? 3 : 0; }

int sharpening_planes(const Case& model) {
  return model.numerics.riemann != Riemann::hll && std::ranges::count_if(model.axes, &Axis::active) > 1 ? 6
                                                                                                        : 0;
}

/// A floor that is a formula is in the `Spec`, and its factor is 1.
double floor_factor(const std::optional<Expr>& floor, double least_initial) {
  return floor ? floor->value().value_or(1) : 1e-8 * least_initial;
}

}  // namespace

Solver::Solver(const Case& model, device::Device& device, device::Precision precision, run::StateSet& state,
               const comm::Communicator& ranks)
    : model_(model),
      ranks_(ranks),
      layout_(model, ranks),
      gas_{model.gamma, model.gamma / (model.gamma - 1)},
      kernels_(std::make_unique<Kernels>(model, device, kernel_spec(model, precision))),
      tally_(device, precision, tallies),
      measured_(device, precision, measured_count) {
  const auto planes = [&](std::size_t count) {
    device::RealBuffer array(device, precision, count * layout_.lattice().plane);
    array.zero();
    return array;
  };
  primitives_ = planes(primitive_planes);
  marks_ = planes(1);
  repairs_ = planes(1);
  troubles_ = planes(trouble_planes);
  fluid_ = planes(fluid_laws);
  next_fluid_ = planes(fluid_laws);
  fluxes_ = planes(flux_planes(model));
  field_ = planes(3);
  next_field_ = planes(3);
  electric_ = planes(3);
  faces_ = planes(3 * std::size_t{face_planes});
  for (device::RealBuffer* array : {&scalars_, &carried_, &next_carried_, &scalar_fluxes_})
    *array = planes(model.scalars.size());
  ohmic_ = planes(ohmic_planes(model));
  sharpening_ = planes(sharpening_planes(model));

  layout_.set_valves(find_valves(model));
  std::stable_partition(axes_.begin(), axes_.end(), [&](int axis) { return !layout_.cut(axis); });
  for (int axis = 0; axis < 3; ++axis) {
    if (layout_.cut(axis)) halos_[axis] = layout_.halo(axis, device);
  }

  share_ = layout_.share();
  const auto enter = [&](const char* name, device::RealBuffer& array) { state.add(name, array, share_); };
  enter("primitives", primitives_);
  enter("marks", marks_);
  enter("fluid", fluid_);
  enter("field", field_);
  enter("faces", faces_);
  enter("repairs", repairs_);
  state.mark_as_later();
  enter("troubles", troubles_);
  state.mark_as_later();
  state.add_later("wary_steps", wary_steps_, 0);
  state.add("time", time_);
  state.add("rate", rate_);
  state.add("density_floor", density_floor_);
  state.add("pressure_floor", pressure_floor_);
  state.add("threaded_walls", threaded_walls_);
  state.add("floors", ledger_.floors);
  state.add("ceilings", ledger_.ceilings);
  state.add("failures", ledger_.failures);
  state.add("low_order", ledger_.low_order);
  state.add("initial_mass", ledger_.mass.initial);
  state.add("mass_added", ledger_.mass.added);
  state.add("mass_lost", ledger_.mass.lost);
  state.add_later("initial_energy", ledger_.energy.initial, double{NAN});
  state.add_later("energy_added", ledger_.energy.added, 0.0);
  state.add_later("energy_lost", ledger_.energy.lost, 0.0);
  state.add_later("inflow", ledger_.inflow, 0.0);
  state.add_later("retries", ledger_.retries, 0LL);
  state.add_later("mass_supplied", ledger_.mass.supplied, 0.0);
  state.add_later("energy_supplied", ledger_.energy.supplied, 0.0);
  if (model.scalars.empty()) return;
  enter("scalars", scalars_);
  enter("carried", carried_);
}

Solver::~Solver() = default;

device::Demand Solver::demand(const Case& model, device::Precision precision,
                              const comm::Communicator& ranks) {
  const bool doubles = precision == device::Precision::double_;
  const std::size_t values = (4 * model.scalars.size() + planes_held + flux_planes(model) +
                              ohmic_planes(model) + sharpening_planes(model)) *
                             Layout(model, ranks).lattice().plane * ranks.size();
  const auto cells = static_cast<std::size_t>(model.cells());
  return {.bytes = values * (doubles ? sizeof(double) : sizeof(float)),
          .items = cells,
          .double_precision = doubles,
          .host_bytes = cells * (model.output.vtk ? 200 : 150)};  // As measured.
}

void Solver::start() {
  start_state(1);
  density_floor_ = floor_factor(model_.limits.density, -extreme(Quantity::rho, -1));
  pressure_floor_ = floor_factor(model_.limits.pressure, -extreme(Quantity::p, -1));
  if (model_.initial.beta) {
    const double magnetic = extreme(Quantity::magnetic_pressure, 1);
    if (!(magnetic > 0)) {
      throw InputError(model_.initial.potential[2].where,
                       "beta scales the field, but there is none on this grid");
    }
    start_state(std::sqrt(extreme(Quantity::p, 1) / (*model_.initial.beta * magnetic)));
  }
  find_threaded_walls();
  tally_.zero();
  convert_scalars(fluid_, carried_, true);
  recover(fluid_, carried_, {.last = true});
  book(read_tally());
  const Integrals totals = integrals();
  ledger_.mass.initial = totals.mass;
  ledger_.energy.initial = totals.energy;
}

void Solver::resume() {
  // A checkpoint without an account of the energy opens one now.
  if (std::isnan(ledger_.energy.initial)) ledger_.energy.initial = integrals().energy;
}

void Solver::start_state(double scale) {
  InitialValues initial(model_);
  ranks_.together([&] {
    layout_.upload(primitives_, primitive_planes, [&](const Index& cell, std::span<double> out) {
      if (initial.held(cell)) return initial.held_cell(cell, scale, out);
      std::ranges::fill(out, 0);
      initial.fluid(cell, out);
    });
    if (!model_.scalars.empty())
      layout_.upload(scalars_, static_cast<int>(model_.scalars.size()),
                     std::bind_front(&InitialValues::scalars, &initial));
  });
  const auto fixed = [](const Axis& axis) { return std::ranges::count(axis.ends, Boundary::fixed) > 0; };
  if (std::ranges::any_of(model_.axes, fixed)) {
    layout_.upload(faces_, 3 * face_planes, [&](const Index& cell, std::span<double> out) {
      std::ranges::fill(out, 0);
      if (initial.held(cell)) initial.held_faces(cell, scale, out);
    });
  }
  layout_.upload(marks_, 1, [&](const Index& cell, std::span<double> out) {
    out[0] = smooth;
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] < 0 || cell[axis] >= model_.axes[axis].cells) out[0] = outside;
    }
  });
  tally_.zero();
  mark_jumps();
  await_ghosts();

  const auto upload = [&](void (InitialValues::*vector)(const Index&, std::span<double>)) {
    layout_.upload(electric_, 3, [&](const Index& cell, std::span<double> out) {
      (initial.*vector)(cell, out);
      for (double& component : out) component *= scale;
    });
  };
  const Lattice& lattice = layout_.lattice();
  upload(&InitialValues::field);
  over_box(kernels_->correct_faces, {lattice, layout_.staggered(all_axes), marks_, electric_, field_});
  upload(&InitialValues::potential);
  apply_curl({field_, field_, field_, 0, -1});
  interpolate_field(field_);
  over_box(kernels_->conserve, {lattice, layout_.cells(), gas_, electric_, primitives_, fluid_});
}

void Solver::find_threaded_walls() {
  const auto strongest = [&] {
    double most = 0;
    for (int plane = 0; plane < 3; ++plane) {
      for (const double value : layout_.download(field_, plane)) most = std::max(most, std::abs(value));
    }
    return ranks_.max(most);
  };
  std::size_t stride = 1;
  for (int axis = 0; axis < 3; stride *= layout_.lattice().cells[axis++]) {
    const Axis& along = model_.axes[axis];
    for (int end = 0; end < 2; ++end) {
      if (!along.active() || along.ends[end] != Boundary::reflecting) continue;
      const std::vector<double> wall = layout_.download(field_, axis, end * layout_.lattice().stride[axis]);
      const int cells = layout_.lattice().cells[axis];
      const int layer = layout_.reaches(axis, end) ? end * (cells - 1) : -1;
      double through = 0;
      for (std::size_t cell = 0; cell < wall.size(); ++cell) {
        if (cell / stride % cells == layer) through = std::max(through, std::abs(wall[cell]));
      }
      if (ranks_.max(through) > 1e-4 * strongest()) threaded_walls_ |= static_cast<int>(side_bit(axis, end));
    }
  }
}

}  // namespace fluvia::mhd
