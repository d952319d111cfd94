#include "reservoir/state/cells.hpp"

#include <algorithm>
#include <cmath>

#include <numeric>
#include "reservoir/discretise/fluid_tables.hpp"
#include "reservoir/discretise/rock_tables.hpp"
#include "reservoir/discretise/table_builder.hpp"
#include "reservoir/discretise/thermal_tables.hpp"

namespace fluvia::reservoir {

namespace {

/// As `CellsView` has them.
std::vector<double> convectivities(const Case& model) {
  const Grid& grid = model.grid;
  const std::vector<float>& permeability = model.reporting.rock.at("PERMZ");
  const std::vector<float>& porosity = model.reporting.rock.at("PORO");
  std::vector<double> values(grid.cell_count());
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    const double pore_height = porosity[cell] * (grid.bottom[cell] - grid.top[cell]);
    if (pore_height > 0)
      values[cell] = permeability[cell] * model.reporting.units.permeability * model.gravity / pore_height;
  }
  return values;
}

}  // namespace

Cells::Cells(device::Device& device, const comm::Communicator& ranks, const Case& model,
             const PropertyGraph& graph, run::StateSet& state)
    : device_(device),
      graph_(graph),
      domain_(device, ranks, model),
      constants_(&device),
      host_fluids_(pack_fluids(model, graph.features(), host_)),
      hydrocarbons_(model.composition ? std::make_unique<Hydrocarbons>(*model.composition) : nullptr) {
  const InitialCells initial = initial_cells(model, features(), host_fluids_);
  view_.count = domain_.share().places();
  place_constants(model, initial);
  place_processes(model);
  for (int slot = 0; slot < features().module_count; ++slot)
    view_.modules[slot] = place_module(model.modules[slot]);
  choose_scales(model, initial);
  place_state(model, initial, state);
  if (features().regional_limits) regional_limits_ = {device, 3 * model.properties.pvt.size()};
  limit_transfer(model.schedule.first_state->transfer, 0);
  recall_peaks(model, initial);
  if (!hydrocarbons_) return;
  flash_.emplace(
      flash_module_.emplace(device, "flash", graph.headers({"reservoir/kernels/flash.hpp"}), graph.spec()));
  flash();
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
  view_.fluids = pack_fluids(model, features(), constants_, &host_fluids_);
  view_.rocks = pack_saturation_tables(properties.saturation, features(), constants_);
  std::vector<double> rock_constants;
  for (const RockRegion& rock : properties.rock)
    rock_constants.insert(rock_constants.end(), {rock.reference_pressure, rock.compressibility});
  view_.rock_constants = constants_.keep(rock_constants);
  view_.rock_tables = pack_compaction_tables(properties.rock, constants_);
  view_.overburden = constants_.keep(renumbered(properties.overburden));
  if (features().water_compaction)
    view_.initial_water = constants_.keep(renumbered(initial.water_saturation));
  if (features().convection) view_.convectivity = constants_.keep(renumbered(convectivities(model)));
  const Hysteresis hysteresis = properties.hysteresis.value_or(Hysteresis());
  std::vector<double> coefficients;
  for (const Coefficient& coefficient : graph_.coefficients())
    coefficients.insert(coefficients.end(), count(), coefficient.value);
  view_.coefficients = constants_.keep(coefficients);
  view_.curvature = hysteresis.curvature;
  view_.trapping_modification = hysteresis.trapping_modification;
}

void Cells::place_processes(const Case& model) {
  view_.bulk_volume = constants_.keep(renumbered(model.grid.bulk_volume));
  view_.rock_volume = constants_.keep(renumbered(model.grid.rock_volume));
  for (const double temperature : model.initial.temperature)
    mean_temperature_ += temperature / model.grid.cell_count();
  if (model.thermal) {
    view_.rock_heat_capacity = constants_.keep(renumbered(model.thermal->rock_heat_capacity));
    view_.rock_energy = integrate_specific_heats(model.thermal->rock_specific_heat, constants_);
  } else {
    view_.temperature = constants_.keep(renumbered(model.initial.temperature));
  }
  if (model.storage && model.storage->diffusivity) {
    view_.diffusivity[features().solvent()] = (*model.storage->diffusivity)[0];
    view_.diffusivity[gas] = (*model.storage->diffusivity)[1];
  }
  if (model.composition) {
    const int n = features().hydrocarbons;
    view_.eos = pack_eos(*model.composition, model.composition->temperature, n, constants_);
    view_.flashed = flashed_ = {device_, std::size_t{1} * (flashed_fractions + 2 * (n + features().thermal)) *
                                             (features().flash_variables() + 1) * count()};
  }
}

ModuleView Cells::place_module(const Module& module) {
  ModuleView view{.of_regions = constants_.keep(module.of_regions),
                  .of_cells = constants_.keep(renumbered(module.of_cells)),
                  .of_flow = constants_.keep(module.of_flow),
                  .amount_scale = module.amount_scale};
  for (int k = 0; k < std::ssize(module.tables); ++k) {
    TableBuilder builder{1};
    for (const Curve& curve : module.tables[k].curves) {
      if (module.tables[k].flat_ends) {
        builder.add_with_flat_ends(curve.x, {curve.y});
      } else {
        builder.add(curve.x, {curve.y});
      }
    }
    view.tables[k] = builder.keep_in(constants_);
  }
  return view;
}

void Cells::choose_scales(const Case& model, const InitialCells& initial) {
  const int whole = model.grid.cell_count();
  std::vector<double> volumes = model.grid.pore_volume;
  const auto lower_quartile = volumes.begin() + whole / 4;
  std::ranges::nth_element(volumes, lower_quartile);
  for (const double volume : model.grid.pore_volume)
    typical_pore_volume_ += std::min(volume, 100 * *lower_quartile);

  auto& scale = view_.amount_scale = {};
  for (int cell = 0; cell < whole; ++cell) {
    const Fluid<int> own = fluid(model.regions.pvt[cell]);
    const double p = initial.pressure[cell];
    if (features().has(water))
      scale[water] += 1 / (whole * own.at<water>(p, initial.dissolved_gas[cell]).shrinkage);
    if (hydrocarbons_) continue;
    if (features().has(oil))
      scale[oil] += 1 / (whole * own.at<oil>(p, initial.dissolved_gas[cell]).shrinkage);
    if (features().has(gas))
      scale[gas] += 1 / (whole * own.at<gas>(p, initial.vaporised_oil[cell]).shrinkage);
  }
  if (!hydrocarbons_) return;
  const int middle = whole / 2;
  const auto fractions =
      hydrocarbons_->initial_fractions(model.regions.equilibration[middle], model.grid.depth[middle]);
  scale[oil] = scale[gas] = hydrocarbons_->in_reservoir(initial.pressure[middle], fractions).molar_volume();
}

void Cells::place_state(const Case& model, const InitialCells& initial, run::StateSet& state) {
  const std::size_t n = model.grid.cell_count();
  std::vector<int> meanings;
  const std::vector<double> unknowns = initial_unknowns(model, features(), initial, meanings);
  std::vector<double> ratios = features().limited_ratios ? initial.ratios() : std::vector<double>();
  if (features().convection) ratios.resize((MemoryView::convection_rate + 1) * n);
  initial_ratios_ = renumbered(ratios);
  const auto place = [&]<class T>(const char* name, device::Buffer<T>& buffer, const std::vector<T>& planes) {
    buffer = {device_, renumbered(planes)};
    state.add(name, buffer, domain_.share());
    return buffer.view();
  };
  view_.unknowns = place("unknowns", unknowns_, unknowns);
  view_.meanings = place("meanings", meanings_, meanings);
  travelled_ = device::Buffer<float>::zeros(device_, unknowns_.size());
  state.add("last_change", travelled_, domain_.share());
  const auto zeros = [&](bool wanted, std::size_t planes) {
    return std::vector<double>(wanted ? planes * n : 0);
  };
  view_.memory = {
      .scans = place("scanning_curves", scans_, zeros(features().hysteresis(), MemoryView::scan_planes)),
      .ratios = place("last_ratios", ratios_, ratios),
      .peak_oil = place("peak_oil", peak_oil_, zeros(features().hindered_transfer, 1)),
      .dispersion = place("dispersion", dispersion_, zeros(features().dispersion, 2))};
  for (int slot = 0; slot < features().module_count; ++slot) {
    const Module& module = model.modules[slot];
    if (module.numbers[module_memory] == 0) continue;
    view_.memory.of_modules[slot] =
        place(module.memory_name.c_str(), module_memories_[slot], zeros(true, module.numbers[module_memory]));
  }
  if (features().rock_remembers())
    view_.memory.compaction = place("compaction", compaction_, zeros(true, MemoryView::compaction_planes));
  place("flash_history", flash_history_,
        zeros(features().hydrocarbons > 0, features().flash_variables() + 2));
  forget();
}

void Cells::recall_peaks(const Case& model, const InitialCells& initial) {
  const auto pass_through = [&](const InitialCells& state) {
    std::vector<int> meanings;
    unknowns_.upload(renumbered(initial_unknowns(model, features(), state, meanings)));
    meanings_.upload(renumbered(meanings));
    remember();
  };
  if (model.initial.peak_gas.empty() && model.initial.peak_oil.empty()) return;
  InitialCells most_gas = initial;
  for (std::size_t cell = 0; cell < model.initial.peak_gas.size(); ++cell) {
    const double peak = most_gas.gas_saturation[cell] =
        std::max(model.initial.peak_gas[cell], initial.gas_saturation[cell]);
    most_gas.water_saturation[cell] = std::min(initial.water_saturation[cell], 1 - peak);
  }
  pass_through(most_gas);
  InitialCells most_oil = initial;
  for (std::size_t cell = 0; cell < model.initial.peak_oil.size(); ++cell) {
    most_oil.gas_saturation[cell] = features().has(water) ? 0 : 1 - model.initial.peak_oil[cell];
    most_oil.water_saturation[cell] = features().has(water) ? 1 - model.initial.peak_oil[cell] : 0;
  }
  pass_through(most_oil);
  pass_through(initial);
}

void Cells::forget() {
  if (features().rock_remembers()) {
    compaction_.zero();
    compaction_.upload(std::vector<double>(count(), unlimited),
                       std::size_t{MemoryView::least_pressure} * count());
  }
  for (auto* planes : {&scans_, &peak_oil_, &dispersion_}) planes->zero();
  for (auto& planes : module_memories_) {
    if (!planes.empty()) planes.zero();
  }
  if (features().hysteresis())
    scans_.upload(std::vector<double>(count(), 1), std::size_t{MemoryView::least_water} * count());
  ratios_.upload(initial_ratios_);
}

void Cells::limit_transfer(const TransferRules& rules, double step) {
  const auto rise = [&](double rate) { return std::isfinite(rate) ? rate * step : unlimited; };
  view_.limits = {rise(rules.max_dissolution_rate), rise(rules.max_vaporisation_rate),
                  rules.dissolution_exponent,       rules.vaporisation_exponent,
                  rules.limit_only_with_free_gas,   regional_limits_};
  std::vector<double> regional;
  for (std::size_t region = 0; regional.size() < regional_limits_.size(); ++region) {
    const auto own = [&](const std::vector<double>& values, double otherwise) {
      return values.empty() ? otherwise : values[region];
    };
    const double without_convection = rules.convection_factors.empty() ? rules.max_dissolution_rate : 0;
    regional.insert(regional.end(),
                    {rise(own(rules.regional_dissolution_rates, without_convection)),
                     rise(own(rules.regional_vaporisation_rates, rules.max_vaporisation_rate)),
                     step * own(rules.convection_factors, 0)});
  }
  if (!regional.empty()) regional_limits_.upload(regional);
}

void Cells::update(View<const double> solution, const UpdateLimits& limits) {
  update_(domain_.own_count(), {view_, solution, travelled_, 0, limits});
  domain_.halo().exchange({{unknowns_, features().components()}, {meanings_}});
}

void Cells::extrapolate(double share, const UpdateLimits& limits) {
  if (share == 0) return travelled_.zero();
  update_(domain_.own_count(), {view_, {}, travelled_, share, limits});
  domain_.halo().exchange({{unknowns_, features().components()}, {meanings_}});
  flash();
}

void Cells::remember() {
  if (features().remembers()) remember_(count(), {view_});
}

std::vector<double> Cells::sample(SampleProperty::Property property, int phase,
                                  std::span<const int> cells) const {
  if (cells.empty() && ranks().alone()) return sample_places(property, phase, ordering().renumbered);
  std::vector<int> places(cells.empty() ? domain_.own_count() : 0);
  std::iota(places.begin(), places.end(), 0);
  if (cells.empty()) return domain_.share().gather(ranks(), sample_places(property, phase, places));
  for (const int cell : cells) {
    if (domain_.owns(cell)) places.push_back(ordering().renumbered[cell]);
  }
  const std::vector<double> own = sample_places(property, phase, places);
  std::vector<double> values;
  for (auto next = own.begin(); const int cell : cells) values.push_back(domain_.owns(cell) ? *next++ : 0);
  ranks().sum(values);
  return values;
}

std::vector<double> Cells::sample_places(SampleProperty::Property property, int phase,
                                         const std::vector<int>& places) const {
  const device::Buffer<int> listed(device_, places);
  device::Buffer<double> values(device_, listed.size());
  sample_(listed.size(), {view_, listed, values, property, phase});
  return values.download();
}

}  // namespace fluvia::reservoir
