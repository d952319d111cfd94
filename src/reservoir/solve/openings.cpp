#include "reservoir/solve/openings.hpp"

#include <algorithm>

namespace fluvia::reservoir {

bool Openings::are_in(const Case& model) {
  return !model.capacity.sources.empty() || !model.capacity.boundary_kinds.empty();
}

Openings::Openings(const Case& model, const Cells& cells) : model_(model), cells_(cells) {
  const auto add_site = [&](int cell, Phase phase, const BoundaryFace* face) {
    if (!cells.domain().owns(cell)) return;
    sites_.push_back({cell, phase, face, model.regions.pvt[cell], model.grid.depth[cell],
                      model.initial.temperature.empty() ? 0 : model.initial.temperature[cell]});
  };
  for (const BoundaryFace& face : model.grid.boundary_faces) add_site(face.cell, water, &face);
  sample_boundary_cells();
  for (const auto& [cell, component] : model.capacity.sources) add_site(cell, component, nullptr);
  std::ranges::stable_sort(sites_, {}, &Site::cell);
  std::vector<int> touched;
  std::vector<int> first;
  for (int k = 0; k < std::ssize(sites_); ++k) {
    if (k > 0 && sites_[k].cell == sites_[k - 1].cell) continue;
    touched.push_back(cells.ordering().renumbered[sites_[k].cell]);
    first.push_back(k);
  }
  first.push_back(static_cast<int>(sites_.size()));
  touched_ = {cells.device(), touched};
  first_opening_ = {cells.device(), first};
  openings_ = {cells.device(), sites_.size()};
  gains_ = {cells.device(), touched.size() * cells.features().components()};
}

void Openings::sample_boundary_cells() {
  std::vector<int> listed;
  for (const Site& site : sites_) listed.push_back(cells_.ordering().renumbered[site.cell]);
  const auto first_unknown = cells_.sample_places(SampleProperty::unknown, 0, listed);
  for (int phase = 0; phase < phase_count; ++phase) {
    const auto pressure = cells_.sample_places(SampleProperty::pressure, phase, listed);
    const auto permeability = cells_.sample_places(SampleProperty::relative_permeability, phase, listed);
    const auto ratio = cells_.sample_places(
        phase == gas ? SampleProperty::vaporised_oil : SampleProperty::dissolved_gas, 0, listed);
    for (std::size_t k = 0; k < sites_.size(); ++k) {
      sites_[k].first_unknown = first_unknown[k];
      sites_[k].pressure[phase] = pressure[k];
      sites_[k].relative_permeability[phase] = permeability[k];
      sites_[k].ratio[phase] = ratio[k];
    }
  }
}

Opening Openings::source(const Site& site, const MassSource& given) const {
  const double density = cells_.fluid(site.pvt_region).surface_density(site.phase);
  return {site.phase, given.rate / density, given.temperature.value_or(site.temperature), given.heat_rate};
}

Opening Openings::boundary(const Site& site, const BoundaryCondition& given) const {
  using enum BoundaryCondition::Kind;
  const BoundaryFace& face = *site.face;
  const double temperature = given.temperature.value_or(site.temperature);
  if (given.kind == closed) return {};
  if (given.kind == rate)
    return source({site.cell, given.phase, nullptr, site.pvt_region},
                  {-given.mass_flux * face.area, 0, temperature});
  Opening opening{.heat_conductance = face.heat_conductance, .temperature = temperature};
  if (given.kind == thermal) return opening;

  opening.transmissibility = face.transmissibility;
  const Features& features = cells_.features();
  const Fluid<int> fluid = cells_.fluid(site.pvt_region, temperature);
  const auto& scale = cells_.view().amount_scale;
  for (const Phase phase : {water, oil, gas}) {
    if (!features.has(phase)) continue;
    // The phases keep the capillary pressures that they had at the start.
    const double p = site.pressure[phase] + (given.pressure ? *given.pressure - site.first_unknown : 0);
    const double ratio = given.kind == free ? site.ratio[phase] : 0;
    const auto [shrinkage, viscosity] = phase == water ? fluid.at<water>(p, ratio)
                                        : phase == oil ? fluid.at<oil>(p, ratio)
                                                       : fluid.at<gas>(p, ratio);
    const double below = given.pressure ? site.depth - face.depth : 0;
    opening.pressure[phase] = p + model_.gravity * below * fluid.density(phase, shrinkage, ratio);
    const double mobility =
        (given.kind == free ? site.relative_permeability[phase] : phase == given.phase) / viscosity;
    auto& carried = opening.carried[phase];
    carried[features.component(phase)] = mobility * shrinkage * scale[phase];
    const Phase other = phase == gas ? features.solvent() : gas;
    if (features.has(other) && features.carries(phase, features.component(other)))
      carried[features.component(other)] = mobility * shrinkage * ratio * scale[other];
    if (features.thermal)
      carried[features.energy_component()] =
          mobility * energy_scale * fluid.enthalpy(phase, p, shrinkage, ratio);
  }
  return opening;
}

Opening Openings::opening_at(const Site& site, const FieldState& field) const {
  if (site.face != nullptr) {
    const auto given = field.boundaries.find(site.face->group);
    return given == field.boundaries.end() ? Opening{} : boundary(site, given->second);
  }
  const auto given = field.sources.find({site.cell, site.phase});
  return given == field.sources.end() ? Opening{} : source(site, given->second);
}

void Openings::begin_step(const std::shared_ptr<const FieldState>& field) {
  if (std::exchange(field_, field) == field) return;
  std::vector<Opening> openings;
  for (const Site& site : sites_) openings.push_back(opening_at(site, *field));
  openings_.upload(openings);
}

void Openings::add_flows(const FlowView& flow, const SystemView& system) {
  add_(touched_.size(), {cells_.view(), flow, system, touched_, first_opening_, openings_, gains_});
}

void Openings::end_step(double step, Balance& balance) const {
  const std::vector<double> gains = gains_.download();
  const int components = cells_.features().components();
  std::vector<double> sums(std::size_t{2} * components);  // What has come in, and what has left.
  for (int k = 0; k < std::ssize(gains); ++k) sums[2 * (k % components) + (gains[k] < 0)] += step * gains[k];
  cells_.ranks().sum(sums);
  for (int k = 0; k < std::ssize(sums); ++k) balance.book(k / 2, sums[k]);
}

}  // namespace fluvia::reservoir
