#include "mhd/scheme/kernel_set.hpp"

// The parts of a stage that only some cases have: scalars, sources and resistivity.

namespace fluvia::mhd {

void Solver::advance_scalars(int axis, const Blend& carried) {
  if (!kernels_->scalars) return;
  over_box(kernels_->scalars->find_fluxes, {.lattice = layout_.lattice(),
                                            .box = layout_.staggered(1U << axis),
                                            .axis = axis,
                                            .scalars = scalars_,
                                            .marks = marks_,
                                            .fluid_fluxes = fluxes_,
                                            .fluxes = scalar_fluxes_});
  wrap(axis, scalar_fluxes_, (1U << model_.scalars.size()) - 1);
  over_box(kernels_->scalars->apply_fluxes, {.lattice = layout_.lattice(),
                                             .box = layout_.cells(),
                                             .axis = axis,
                                             .marks = marks_,
                                             .fluxes = scalar_fluxes_,
                                             .carried = carried});
}

void Solver::convert_scalars(const device::RealBuffer& fluid, const device::RealBuffer& carried,
                             bool to_carried) {
  if (!kernels_->scalars) return;
  over_box(kernels_->scalars->convert, {.lattice = layout_.lattice(),
                                        .box = layout_.cells(),
                                        .to_carried = to_carried ? 1 : 0,
                                        .fluid = fluid,
                                        .carried = carried,
                                        .scalars = scalars_});
}

void Solver::apply_sources(double step, double weight) {
  if (!kernels_->apply_sources) return;
  over_box(*kernels_->apply_sources, {.lattice = layout_.lattice(),
                                      .box = layout_.cells(),
                                      .gas = gas_,
                                      .time = stage_time_,
                                      .step = step,
                                      .weight = weight,
                                      .pressure_floor = pressure_floor_,
                                      .primitives = primitives_,
                                      .scalars = scalars_,
                                      .fluid = next_fluid_,
                                      .field = next_field_,
                                      .carried = next_carried_,
                                      .tally = tally_});
}

void Solver::find_ohmic_field() {
  if (!kernels_->ohmic) return;
  fill_face_ghosts();
  const auto find = [&](const auto& kernel, int axis) {
    over_box(kernel, {.lattice = layout_.lattice(),
                      .box = layout_.staggered(all_axes ^ (1U << axis)),
                      .time = stage_time_,
                      .primitives = primitives_,
                      .faces = faces_,
                      .ohmic = ohmic_});
  };
  find(kernels_->ohmic->x_field, 0);
  find(kernels_->ohmic->y_field, 1);
  find(kernels_->ohmic->z_field, 2);
}

void Solver::add_ohmic_field() {
  if (!kernels_->ohmic) return;
  for (int axis = 0; axis < 3; ++axis) {
    over_box(kernels_->ohmic->add_field, {.lattice = layout_.lattice(),
                                          .box = layout_.staggered(all_axes ^ (1U << axis)),
                                          .axis = axis,
                                          .ohmic = ohmic_,
                                          .electric = electric_});
  }
}

}  // namespace fluvia::mhd
