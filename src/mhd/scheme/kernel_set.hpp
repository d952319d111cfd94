#pragma once

#include "mhd/kernels/cells.hpp"
#include "mhd/kernels/fluxes.hpp"
#include "mhd/kernels/formulas.hpp"
#include "mhd/kernels/induction.hpp"
#include "mhd/kernels/measures.hpp"
#include "mhd/kernels/poles.hpp"
#include "mhd/kernels/poynting.hpp"
#include "mhd/kernels/resistance.hpp"
#include "mhd/kernels/scalars.hpp"
#include "mhd/kernels/sensors.hpp"
#include "mhd/scheme/solver.hpp"

namespace fluvia::mhd {

/// A case's kernels, in two modules that compile side by side. Those that it has no use for are left out.
struct Solver::Kernels {
  template <class Arguments>
  using Kernel = device::Kernel<Arguments>;

  Kernels(const Case& model, device::Device& device, const std::string& spec)
      : face_module(device, "mhd_faces",
                    {"mhd/kernels/fluxes.hpp", "mhd/kernels/poynting.hpp", "mhd/kernels/resistance.hpp",
                     "mhd/kernels/scalars.hpp"},
                    spec),
        cell_module(device, "mhd_cells",
                    {"mhd/kernels/cells.hpp", "mhd/kernels/formulas.hpp", "mhd/kernels/ghosts.hpp",
                     "mhd/kernels/induction.hpp", "mhd/kernels/measures.hpp", "mhd/kernels/poles.hpp",
                     "mhd/kernels/sensors.hpp"},
                    spec) {
    if (model.axes[0].active()) x_fluxes.emplace(face_module);
    if (model.axes[1].active()) y_fluxes.emplace(face_module);
    if (model.axes[2].active()) z_fluxes.emplace(face_module);
    if (model.spacetime.curved()) apply_forces.emplace(face_module);
    if (!model.sources.empty()) apply_sources.emplace(cell_module);
    if (!model.boundaries.empty()) fill_from_formulas.emplace(cell_module);
    if (!model.boundaries.empty()) average_ghost_faces.emplace(cell_module);
    if (model.joined_poles() >= 0) join_polar_edges.emplace(cell_module);
    if (!model.spheres.radii.empty()) measure_sphere.emplace(cell_module);
    if (!model.scalars.empty()) scalars.emplace(face_module);
    if (model.resistivity) ohmic.emplace(face_module);
  }

  struct ForScalars {
    explicit ForScalars(device::Module& module)
        : find_fluxes(module), apply_fluxes(module), convert(module) {}
    Kernel<ScalarFluxes> find_fluxes;
    Kernel<ApplyScalarFluxes> apply_fluxes;
    Kernel<ConvertScalars> convert;
  };

  struct ForResistance {
    explicit ForResistance(device::Module& module)
        : x_field(module), y_field(module), z_field(module), add_flux(module), add_field(module) {}
    Kernel<OhmicField<0>> x_field;
    Kernel<OhmicField<1>> y_field;
    Kernel<OhmicField<2>> z_field;
    Kernel<AddOhmicFlux> add_flux;
    Kernel<AddOhmicField> add_field;
  };

  device::Module face_module;
  device::Module cell_module;
  std::optional<Kernel<FaceFluxes<0>>> x_fluxes;
  std::optional<Kernel<FaceFluxes<1>>> y_fluxes;
  std::optional<Kernel<FaceFluxes<2>>> z_fluxes;
  std::optional<Kernel<ApplyForces>> apply_forces;
  std::optional<Kernel<ApplySources>> apply_sources;
  std::optional<Kernel<FillFromFormulas>> fill_from_formulas;
  std::optional<Kernel<AverageGhostFaces>> average_ghost_faces;
  std::optional<Kernel<JoinPolarEdges>> join_polar_edges;
  std::optional<Kernel<MeasureSphere>> measure_sphere;
  std::optional<ForScalars> scalars;
  std::optional<ForResistance> ohmic;
  Kernel<ApplyFluxes> apply_fluxes{face_module};
  Kernel<PoyntingExcess> poynting_excess{face_module};
  Kernel<ApplyPoyntingExcess> apply_poynting_excess{face_module};
  Kernel<TallyOutflow> tally_outflow{face_module};
  Kernel<EdgeFields> edge_fields{cell_module};
  Kernel<CorrectEdges> correct_edges{cell_module};
  Kernel<ApplyCurl> apply_curl{cell_module};
  Kernel<CorrectFaces> correct_faces{cell_module};
  Kernel<InterpolateField> interpolate_field{cell_module};
  Kernel<Conserve> conserve{cell_module};
  Kernel<Recover> recover{cell_module};
  Kernel<CountRepairs> count_repairs{cell_module};
  Kernel<MarkJumps> mark_jumps{cell_module};
  Kernel<FillGhosts> fill_ghosts{cell_module};
  Kernel<Measure> measure{cell_module};
  Kernel<Derive> derive{cell_module};
};

template <class Arguments>
void Solver::over_box(const device::Kernel<Arguments>& kernel, const Arguments& arguments) const {
  if (layout_.empty()) return;
  const int axis = travelling_;
  const int inner_end = axis > 0 ? layout_.lattice().cells[axis] - ghost_layers : 0;
  // Rows along x stay whole.
  if (inner_end <= ghost_layers) {
    await_ghosts();
    return kernel(arguments.box.items(), arguments);
  }
  const auto launch = [&](int from, int to) {
    Arguments part = arguments;
    part.lattice = shifted(arguments.lattice, axis, from);
    part.box.extent[axis] = to - from;
    kernel(part.box.items(), part);
  };
  launch(ghost_layers, inner_end);
  await_ghosts();
  launch(0, ghost_layers);
  launch(inner_end, arguments.box.extent[axis]);
}

inline int flux_planes(const Case& model) { return model.spacetime.curved() ? area_plane + 1 : fluid_laws; }

/// For `Layout::staggered`.
inline constexpr unsigned all_axes = 7;

}  // namespace fluvia::mhd
