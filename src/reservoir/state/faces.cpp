#include "reservoir/state/faces.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/release.hpp"

namespace fluvia::reservoir {
namespace {

using Thresholds = std::map<std::pair<int, int>, double>;

/// Seven digits are as many as a deck gives of a depth.
float half_head_between(const Case& model, int own, int other) {
  return static_cast<float>(0.5 * model.gravity * (model.grid.depth[own] - model.grid.depth[other]));
}

/// Of the matrix blocks, on the face to their fracture; else 0.
double height_of_blocks(const Grid& grid, const Face& face) {
  const int apart = grid.cartesian_index[face.second] - grid.cartesian_index[face.first];
  return apart == Lattice{grid.dimensions}.size() / 2 ? grid.block_height[face.first] : 0;
}

/// The `Cell::side` by which a flow leaves a cell for another. It is 0 unless they share a face or a fault.
int side_towards(const Grid& grid, int own, int other, int side_count) {
  const Lattice lattice{grid.dimensions};
  const auto from = lattice.position(grid.cartesian_index[own]);
  const auto to = lattice.position(grid.cartesian_index[other]);
  const int axis = from[0] != to[0] ? 0 : from[1] != to[1] ? 1 : 2;
  const bool is_to_fracture =
      grid.dual_porosity && 2 * std::abs(to[2] - from[2]) == grid.dimensions[2] && axis == 2;
  if (is_to_fracture || std::abs(to[0] - from[0]) + std::abs(to[1] - from[1]) > 1) return 0;
  return 1 + (axis + (to[axis] < from[axis] ? 3 : 0)) % side_count;
}

std::vector<ComponentDiffusion> diffusion_of_components(const Case& model, const Cells& cells) {
  std::vector<ComponentDiffusion> all;
  for (int i = 0; i < cells.features().hydrocarbons && cells.features().diffusion; ++i) {
    const Component& component = model.composition->components[i];
    // The enthalpy is a parabola, which three values give.
    const auto energy = [&](double kelvin) {
      return energy_scale * cells.hydrocarbons()->ideal_enthalpy(i, kelvin) / cells.view().amount_scale[oil];
    };
    all.push_back(
        {.diffusivity = {component.diffusivity_in_oil, component.diffusivity_in_gas},
         .energy = {energy(0), (energy(1) - energy(-1)) / 2, (energy(1) + energy(-1)) / 2 - energy(0)}});
  }
  return all;
}

/// A phase's share of the hydrocarbons in those places; empty but for the oil and gas of a mixture.
std::vector<double> mixture_shares(const Case& model, const Cells& cells, int phase,
                                   const std::vector<int>& places) {
  if (!model.composition || phase == water) return {};
  std::vector<double> shares = cells.sample_places(SampleProperty::saturation, phase, places);
  const auto others = cells.sample_places(SampleProperty::saturation, phase == gas ? oil : gas, places);
  for (std::size_t k = 0; k < shares.size(); ++k) shares[k] /= shares[k] + others[k];
  return shares;
}

/// For each pair of equilibration regions, the greatest potential drop that would move a phase between them.
Thresholds initial_drops(const Case& model, const Cells& cells) {
  const std::vector<int>& region_of = model.regions.equilibration;
  const std::size_t regions = std::ranges::max(region_of) + 1;
  std::vector<double> greatest(regions * regions);
  std::vector<int> held(cells.count());
  std::iota(held.begin(), held.end(), 0);
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!model.phases[phase]) continue;
    const auto shares = mixture_shares(model, cells, phase, held);
    const auto pressure = cells.sample_places(SampleProperty::pressure, phase, held);
    const auto density = cells.sample_places(SampleProperty::density, phase, held);
    const auto permeability = cells.sample_places(SampleProperty::relative_permeability, phase, held);
    for (const Face& face : model.grid.faces) {
      const auto [low, high] = std::minmax(region_of[face.first], region_of[face.second]);
      if (low == high || face.transmissibility == 0 || !cells.domain().holds(face)) continue;
      const int i = cells.ordering().renumbered[face.first];
      const int j = cells.ordering().renumbered[face.second];
      const double densities = shares.empty()
                                   ? density[i] + density[j]
                                   : shared_density_sum(density[i], shares[i], density[j], shares[j]);
      const double drop = potential_drop(pressure[i] - pressure[j], densities,
                                         double{half_head_between(model, face.first, face.second)});
      double& most = greatest[low * regions + high];
      if (permeability[drop > 0 ? i : j] > 0) most = std::max(most, std::abs(drop));
    }
  }
  cells.ranks().max(greatest);
  Thresholds drops;
  for (std::size_t k = 0; k < greatest.size(); ++k) {
    if (greatest[k] > 0) drops[{k / regions, k % regions}] = greatest[k];
  }
  return drops;
}

Thresholds threshold_pressures(const Case& model, const Cells& cells) {
  const auto& given = model.initial.thresholds;
  const bool all_given =
      std::ranges::all_of(given, [](const ThresholdPressure& t) { return t.pressure.has_value(); });
  Thresholds drops = all_given ? Thresholds() : initial_drops(model, cells);
  Thresholds thresholds;
  for (const ThresholdPressure& t : given)
    thresholds[{t.from, t.to}] = t.pressure.value_or(drops[std::minmax(t.from, t.to)]);
  return thresholds;
}

}  // namespace

int FacePlaces::operator()(int own, int other) const {
  return places_[graph_.entry(numbers_[own], numbers_[other])];
}

Faces::Faces(const Case& model, const Cells& cells, const linalg::Graph& graph)
    : matrix_(cells.device(), graph, cells.ordering().stage_starts, cells.features().components(),
              cells.domain().sharing()),
      constants_(&cells.device()) {
  const FacePlaces place_of(graph, matrix_.pattern(), cells.ordering());
  const Thresholds between_regions = threshold_pressures(model, cells);
  std::vector<double> transmissibility(matrix_.pattern().places());
  std::vector<float> half_head(transmissibility.size());
  std::vector<double> thresholds(cells.features().thresholds ? 2 * transmissibility.size() : 0);
  const Features& features = cells.features();
  const auto plane_if = [&](bool wanted) {
    return std::vector<double>(wanted ? transmissibility.size() : 0);
  };
  std::vector<double> heat_conductance = plane_if(features.thermal);
  std::vector<double> diffusive_length = plane_if(features.diffusion);
  std::vector<double> pore_area = plane_if(features.dispersion || features.numbers_in(module_flow) > 0);
  std::vector<double> block_head = plane_if(features.gravity_drainage);
  std::vector<double> sides(features.flow_sides > 0 ? 2 * transmissibility.size() : 0);
  const auto threshold = [&](int from, int to) {
    const std::vector<int>& regions = model.regions.equilibration;
    const auto found = between_regions.find({regions[from], regions[to]});
    return found == between_regions.end() ? 0 : found->second;
  };
  const auto lay_out = [&](const Face& face) {
    const FaceGeometry geometry = model.grid.face_geometry.empty()
                                      ? FaceGeometry()
                                      : model.grid.face_geometry[&face - model.grid.faces.data()];
    for (const auto& [own, other] :
         {std::pair(face.first, face.second), std::pair(face.second, face.first)}) {
      const int place = place_of(own, other);
      transmissibility[place] = face.transmissibility;
      half_head[place] = half_head_between(model, own, other);
      if (!heat_conductance.empty()) heat_conductance[place] = geometry.heat_conductance;
      if (!diffusive_length.empty()) diffusive_length[place] = geometry.diffusive_length;
      if (!pore_area.empty()) pore_area[place] = geometry.pore_area;
      if (!block_head.empty()) block_head[place] = 0.5 * model.gravity * height_of_blocks(model.grid, face);
      if (!sides.empty()) {
        sides[linalg::block_index(place, 2, 0)] = side_towards(model.grid, own, other, features.flow_sides);
        sides[linalg::block_index(place, 2, 1)] = side_towards(model.grid, other, own, features.flow_sides);
      }
      if (thresholds.empty()) continue;
      thresholds[linalg::block_index(place, 2, 0)] = threshold(own, other);
      thresholds[linalg::block_index(place, 2, 1)] = threshold(other, own);
    }
  };
  const std::span faces = model.grid.faces;
  cells.device().workers().for_each_part(static_cast<int>(faces.size()), [&](int begin, int end) {
    for (const Face& face : faces.subspan(begin, end - begin)) {
      if (cells.domain().holds(face)) lay_out(face);
    }
  });
  if (features.multipoint) multipoint_ = std::make_unique<MultipointFaces>(model, cells, place_of, half_head);
  for (const auto& [first, second] : model.capacity.scaled_faces) {
    if (!cells.domain().holds(Face{first, second})) continue;
    scalable_[{first, second}] = {.places = {place_of(first, second), place_of(second, first)},
                                  .transmissibility = transmissibility[place_of(first, second)]};
  }
  transmissibility_ = {cells.device(), transmissibility};
  release(transmissibility);
  view_ = {transmissibility_,
           constants_.keep(std::move(half_head)),
           constants_.keep(std::move(thresholds)),
           constants_.keep(std::move(heat_conductance)),
           constants_.keep(std::move(diffusive_length)),
           constants_.keep(std::move(pore_area))};
  view_.block_head = constants_.keep(std::move(block_head));
  view_.sides = constants_.keep(std::move(sides));
  view_.diffusion = constants_.keep(diffusion_of_components(model, cells));
  if (multipoint_) view_.corrections = multipoint_->corrections();
  for (int slot = 0; slot < features.module_count; ++slot)
    view_.of_modules[slot] = cells.view().modules[slot].of_flow;
  for (const Phase phase : {features.solvent(), gas}) {
    if (features.diffusion && features.storage)
      view_.amount_per_mass[phase] = cells.view().amount_scale[phase] / cells.fluid(0).surface_density(phase);
  }
}

void Faces::scale(const FieldState& field) {
  if (field.face_scalings == scalings_) return;
  scalings_ = field.face_scalings;
  std::vector<double> values = transmissibility_.download();
  for (const auto& [cells, face] : scalable_) {
    for (const int place : face.places) values[place] = face.transmissibility;
  }
  for (const auto& scaling : scalings_) {
    for (const auto& [first, second, factor] : *scaling) {
      const auto face = scalable_.find({first, second});
      if (face == scalable_.end()) continue;  // Another rank has it.
      for (const int place : face->second.places) values[place] *= factor;
    }
  }
  transmissibility_.upload(values);
}

}  // namespace fluvia::reservoir
