#include "reservoir/scheme/cells.hpp"

#include <cmath>

#include "reservoir/scheme/fluid_tables.hpp"
#include "reservoir/scheme/rock_tables.hpp"

namespace fluvia::reservoir {
namespace {

/// Cells with less room for oil and gas than this keep the gas saturation as their last unknown.
constexpr double least_room = 1e-7;

Meaning meaning_of(const Features& features, double water, double gas) {
  if (1 - water <= least_room) return gas_saturation_unknown;
  if (features.dissolved_gas && gas <= 0) return dissolved_gas_unknown;
  if (features.vaporised_oil && water + gas >= 1 - 1e-12) return vaporised_oil_unknown;
  return gas_saturation_unknown;
}

}  // namespace

linalg::Graph face_graph(const Grid& grid, std::span<const int> numbers) {
  std::vector<std::pair<int, int>> edges;
  edges.reserve(grid.faces.size());
  for (const Face& face : grid.faces) {
    edges.push_back(numbers.empty() ? std::pair(face.first, face.second)
                                    : std::pair(numbers[face.first], numbers[face.second]));
  }
  return linalg::graph_of_edges(grid.cell_count(), edges);
}

Cells::Cells(device::Device& device, const Case& model, const PropertyGraph& graph, run::StateSet& state)
    : device_(device),
      graph_(graph),
      ordering_(device.traits().massively_parallel ? linalg::colour_ordering(face_graph(model.grid))
                                                   : linalg::wavefront_ordering(face_graph(model.grid))),
      constants_(&device),
      host_fluids_(pack_fluids(model.properties.pvt, graph.features(), host_)) {
  const InitialCells initial = initial_cells(model, features());
  view_.count = model.grid.cell_count();
  place_constants(model, initial);
  place_state(initial, state);
  limit_transfer(model.schedule.periods.empty() ? Period() : model.schedule.periods.front(), 0);
}

void Cells::place_constants(const Case& model, const InitialCells& initial) {
  const Properties& properties = model.properties;
  const auto regions = [&](bool single, const std::vector<int>& numbers) {
    return constants_.keep(single ? std::vector<int>() : renumbered(numbers));
  };
  view_.pore_volume = constants_.keep(renumbered(model.grid.pore_volume));
  view_.pvt_region = regions(features().single_pvt_region, model.regions.pvt);
  view_.rock_region = regions(features().single_rock_region, model.regions.rock);
  view_.saturation_region = {regions(features().single_saturation_region, model.regions.saturation),
                             regions(features().single_saturation_region, model.regions.imbibition)};
  view_.end_points = constants_.keep(renumbered(initial.end_points));
  view_.fluids = pack_fluids(properties.pvt, features(), constants_);
  view_.rocks = pack_saturation_tables(properties.saturation, features(), constants_);
  std::vector<double> rock_constants;
  for (const RockRegion& rock : properties.rock)
    rock_constants.insert(rock_constants.end(), {rock.reference_pressure, rock.compressibility});
  view_.rock_constants = constants_.keep(rock_constants);
  view_.rock_tables = pack_compaction_tables(properties.rock, constants_);
  const Hysteresis hysteresis = properties.hysteresis.value_or(Hysteresis());
  view_.curvature = hysteresis.curvature;
  view_.trapping_modification = hysteresis.trapping_modification;

  view_.amount_scale = {};
  for (int cell = 0; cell < count(); ++cell) {
    const Fluid<int> own = fluid(model.regions.pvt[cell]);
    const double p = initial.pressure[cell];
    if (features().has(water)) view_.amount_scale[water] += 1 / (count() * own.at<water>(p, 0.0).shrinkage);
    if (features().has(oil))
      view_.amount_scale[oil] += 1 / (count() * own.at<oil>(p, initial.dissolved_gas[cell]).shrinkage);
    if (features().has(gas))
      view_.amount_scale[gas] += 1 / (count() * own.at<gas>(p, initial.vaporised_oil[cell]).shrinkage);
  }
}

void Cells::place_state(const InitialCells& initial, run::StateSet& state) {
  const std::size_t n = count();
  std::vector<double> unknowns = initial.pressure;
  std::vector<int> meanings(n);
  if (features().has(water) && features().components() > 1) {
    unknowns.insert(unknowns.end(), initial.water_saturation.begin(), initial.water_saturation.end());
  }
  for (std::size_t cell = 0; features().has(oil) && features().has(gas) && cell < n; ++cell) {
    meanings[cell] = meaning_of(features(), initial.water_saturation[cell], initial.gas_saturation[cell]);
    unknowns.push_back(std::array{initial.gas_saturation[cell], initial.dissolved_gas[cell],
                                  initial.vaporised_oil[cell]}[meanings[cell]]);
  }
  std::vector<double> scans(features().hysteresis() ? MemoryView::least_water * n : 0);
  if (features().hysteresis()) scans.resize(MemoryView::scan_planes * n, 1);
  std::vector<double> ratios;
  if (features().limited_ratios) {
    ratios = initial.dissolved_gas;
    ratios.insert(ratios.end(), initial.vaporised_oil.begin(), initial.vaporised_oil.end());
  }
  const auto place = [&]<class T>(const char* name, device::Buffer<T>& buffer, const std::vector<T>& planes) {
    buffer = {device_, renumbered(planes)};
    state.add(name, buffer, ordering_.original);
    return buffer.view();
  };
  view_.unknowns = place("unknowns", unknowns_, unknowns);
  view_.meanings = place("meanings", meanings_, meanings);
  view_.memory = {place("scanning_curves", scans_, scans), place("last_ratios", ratios_, ratios),
                  place("peak_oil", peak_oil_, std::vector<double>(features().hindered_transfer ? n : 0))};
}

void Cells::limit_transfer(const Period& period, double step) {
  const auto rise = [&](double rate) { return std::isfinite(rate) ? rate * step : unlimited; };
  view_.limits = {rise(period.max_dissolution_rate), rise(period.max_vaporisation_rate),
                  period.dissolution_exponent, period.vaporisation_exponent, period.limit_only_with_free_gas};
}

void Cells::remember() {
  if (features().remembers()) remember_(count(), {view_});
}

std::vector<double> Cells::sample(SampleProperty::Property property, int phase,
                                  std::span<const int> cells) const {
  std::vector<int> numbers;
  for (const int cell : cells) numbers.push_back(ordering_.renumbered[cell]);
  const device::Buffer<int> listed(device_, cells.empty() ? ordering_.renumbered : numbers);
  device::Buffer<double> values(device_, listed.size());
  sample_(listed.size(), {view_, listed, values, property, phase});
  return values.download();
}

}  // namespace fluvia::reservoir
