#include <fmt/core.h>

#include <algorithm>

#include "flood/scheme/solver.hpp"

namespace fluvia::flood {
namespace {

std::string spec(const Case& model, device::Precision precision, bool with_flux) {
  const Numerics& numerics = model.numerics;
  const char* solver = numerics.flux == RiemannSolver::roe && with_flux ? "roe" : "hllc";
  return fmt::format(
      "struct Spec {{\n  using Scalar = {};\n  static constexpr bool second_order = {};\n"
      "  static constexpr bool barriers = {};\n"
      "  static constexpr flood::RiemannSolver solver = flood::RiemannSolver::{};\n}};",
      device::scalar_name(precision), numerics.second_order, with_flux && !model.barriers.empty(), solver);
}

/// The kind of a case's cells, which names the module and the header of its step.
std::string kind_of_cells(const Case& model) {
  if (model.subgrid) return "subgrid";
  return model.terrain.grid ? "raster" : "triangle";
}

std::unique_ptr<device::Module> solute_module(const Case& model, const Reals& reals) {
  if (model.solutes.empty()) return nullptr;
  return std::make_unique<device::Module>(reals.device, "flood_solutes",
                                          std::vector<std::string>{"flood/kernels/stirring.hpp"},
                                          spec(model, reals.precision, false));
}

bool keeps_wet_time(const Case& model) {
  return model.infiltration.law == InfiltrationLaw::horton || model.output.fluxos;
}

}  // namespace

device::Demand Solver::demand(const Case& model, device::Precision precision) {
  const Terrain& terrain = model.terrain;
  std::size_t arrays = 11 + !model.manning.values.empty() + !model.rain.maps.empty() + keeps_wet_time(model) +
                       (model.infiltration.law != InfiltrationLaw::none) + model.steady.has_value() +
                       !model.infiltration.ids.values.empty();
  if (!terrain.grid) arrays += (model.mixes() ? 47 : 44) + (terrain.mesh.crests.empty() ? 0 : 3);
  if (!model.solutes.empty()) arrays += model.solutes.size() + (terrain.grid ? 7 : 11);
  if (!model.barriers.empty()) arrays += terrain.grid ? 3 : 5;
  if (model.stirs() && terrain.grid) arrays += 5;
  if (model.subgrid) arrays += 15 + Knots::count * (1 + 2 * Section<double>::numbers);
  arrays += model.output.duration + 2 * model.output.direction +
            (model.infiltration.law == InfiltrationLaw::curve_number);
  const bool single = precision == device::Precision::single;
  const std::size_t cells = terrain.cells();
  double host_bytes = static_cast<double>(model.ground().cells()) * (model.output.vtk ? 160 : 40);
  if (!terrain.grid && model.output.geotiff && model.output.cell_size > 0) {
    const Point size = terrain.extent().high - terrain.extent().low;
    host_bytes += size.x * size.y / square(model.output.cell_size) * (sizeof(int) + sizeof(double));
  }
  return {.bytes = cells * arrays * (single ? sizeof(float) : sizeof(double)),
          .items = cells,
          .double_precision = !single,
          .host_bytes = static_cast<std::size_t>(std::min(host_bytes, 1e18))};
}

Solver::Solver(const Case& model, device::Device& device, device::Precision precision, run::StateSet& state,
               const comm::Communicator& ranks)
    : model_(model),
      reals_{device, precision},
      datum_(model.terrain.datum()),
      water_module_(device, model.terrain.grid ? "flood_" + kind_of_cells(model) : "flood_triangles",
                    {"flood/kernels/" + kind_of_cells(model) + "_step.hpp", "flood/kernels/points.hpp"},
                    spec(model, precision, !model.subgrid)),
      solute_module_(solute_module(model, reals_)),
      wake_(water_module_),
      total_water_(water_module_),
      total_solute_(water_module_),
      largest_change_(water_module_),
      pick_(water_module_),
      layout_((model.terrain.grid ? raster_layout : triangle_layout)(model, ranks, reals_, water_module_,
                                                                     solute_module_.get())),
      boundaries_(model, datum_, *layout_, reals_, pick_),
      sources_(model, *layout_, reals_, water_module_),
      levees_(model, datum_, *layout_, reals_, pick_),
      conduits_(model, *layout_, reals_, water_module_, pick_),
      meters_(model, *layout_, reals_, pick_),
      series_(model.series()),
      longest_step_(model.numerics.max_step),
      time_(model.start),
      balances_{std::vector<double>(Balances::terms * (1 + model.solutes.size()))} {
  set_up_water();
  set_up_ground();
  set_up_solutes();
  set_up_tiles();
  enter(state);
}

void Solver::set_up_water() {
  const int stored = layout_->stored();
  {
    std::vector<double> depth = layout_->spread([&](int cell) { return model_.depth[cell]; }, -1.0);
    layout_->mark_boundaries(depth);
    array(Quantity::depth) = reals_(depth);
  }
  for (const auto& [quantity, field] :
       {std::pair(Quantity::u, &model_.u), std::pair(Quantity::v, &model_.v)}) {
    array(quantity) = reals_(layout_->spread(
        [&, given = field](int cell) {
          return model_.depth[cell] > dry_depth<double>() ? (*given)[cell] : 0;
        },
        0.0));
  }
  for (device::RealBuffer& next : next_) next = reals_.zeros(stored);
  next_[0].copy_from(array(Quantity::depth));
  step_.max_depth = array(Quantity::max_depth) = reals_.zeros(stored);
  step_.max_speed = array(Quantity::max_speed) = reals_.zeros(stored);
  step_.max_hazard = array(Quantity::max_hazard) = reals_.zeros(stored);
  step_.arrival = array(Quantity::arrival) = reals_(std::vector<double>(stored, -1));
  if (model_.output.duration) step_.duration = array(Quantity::duration) = reals_.zeros(stored);
  if (model_.output.direction) {
    step_.peak_u = array(Quantity::peak_u) = reals_.zeros(stored);
    step_.peak_v = array(Quantity::peak_v) = reals_.zeros(stored);
  }
  step_.arrival_depth = model_.output.arrival_depth;
  step_.flooded_depth = model_.output.flooded_depth;
  step_.gravity = model_.gravity;
  if (!model_.steady) return;
  earlier_depth_ = reals_.zeros(stored);
  earlier_depth_.copy_from(array(Quantity::depth));
}

void Solver::set_up_ground() {
  step_.bed = bed_ =
      reals_(layout_->spread([&](int cell) { return model_.terrain.bed[cell] - datum_; }, 0.0));
  const Field& manning = model_.manning;
  step_.drag = model_.gravity * square(manning.uniform);
  step_.mixing = model_.mixes() ? model_.mixing : 0;
  if (!manning.values.empty()) {
    step_.drag_map = drag_ =
        reals_(layout_->spread([&](int cell) { return model_.gravity * square(manning[cell]); }, 0.0));
  }
  if (keeps_wet_time(model_)) {
    step_.wet_time = array(Quantity::wet_time) = reals_(layout_->spread(model_.wet_time));
  }
  const Infiltration& infiltration = model_.infiltration;
  step_.law = infiltration.law;
  if (infiltration.law == InfiltrationLaw::none) return;
  step_.infiltrated = array(Quantity::infiltrated) = reals_.zeros(layout_->stored());
  if (infiltration.law == InfiltrationLaw::curve_number)
    step_.fallen = array(Quantity::fallen) = reals_.zeros(layout_->stored());
  const auto parameters = [&](int id) {
    const auto soil = infiltration.soils.find(id);
    return soil == infiltration.soils.end() ? Infiltration::Soil{} : soil->second;
  };
  std::map<int, int> rows;
  std::vector<double> table;
  const auto row_of = [&](int cell) {
    const auto [row, fresh] = rows.emplace(static_cast<int>(infiltration.ids[cell]), rows.size());
    if (fresh) std::ranges::copy(parameters(row->first), std::back_inserter(table));
    return row->second;
  };
  row_of(0);
  if (!infiltration.ids.values.empty()) step_.soil = soil_ = {reals_.device, layout_->spread(row_of, 0)};
  step_.soil_table = soil_table_ = reals_(table);
}

void Solver::set_up_solutes() {
  const std::vector<Solute>& solutes = model_.solutes;
  if (solutes.empty()) return;
  const std::size_t stored = layout_->stored();
  concentrations_ = reals_.zeros(solutes.size() * stored);
  for (std::size_t s = 0; s < solutes.size(); ++s) {
    concentrations_.upload(layout_->spread(solutes[s].initial), s * stored);
  }
  leaving_ = reals_.zeros(model_.terrain.sides() * stored);

  solute_tallies_ = reals_.zeros(solutes.size() * SoluteTally::count * layout_->tiles());
  const double dispersion = std::ranges::max_element(solutes, {}, &Solute::dispersion)->dispersion;
  if (dispersion == 0 && !model_.stirs()) return;
  advected_ = reals_.zeros(stored);
  if (model_.stirs()) {
    largest_dispersion_.emplace(*solute_module_);
    stirring_ = reals_.zeros(solutes.size() * layout_->tiles());
    most_stirring_ = reals_.zeros(1);
  }
  if (!model_.terrain.grid || model_.stirs()) {
    sideways_ = reals_.zeros(leaving_.size());
    slack_ = reals_.zeros(stored);
  }
  longest_step_ = std::min(longest_step_, model_.numerics.courant / (dispersion * layout_->conductance()));
}

void Solver::set_up_tiles() {
  const std::size_t tiles = layout_->tiles();
  std::vector<int> fed(tiles);
  const auto feed = [&](int tile) {
    if (tile >= 0) fed[tile] = 1;
  };
  for (const int tile : layout_->seams().tiles_on_seams()) feed(tile);
  for (const Inflow& inflow : model_.inflows) {
    for (const int cell : inflow.cells) feed(layout_->tiles_at({cell, 0})[0]);
  }
  for (const int cell : conduits_.cells()) feed(layout_->tiles_at({cell, 0})[0]);
  for (const Boundary& boundary : model_.boundaries) {
    if (boundary.kind != BoundaryKind::level && boundary.value.highest(0, model_.end) <= 0) continue;
    for (const Face& face : boundary.faces) {
      for (const int tile : layout_->tiles_at(face)) feed(tile);
    }
  }
  std::vector<int> first_link = {0};
  std::vector<TileLink> links;
  for (const auto& of_tile : layout_->links()) {
    links.insert(links.end(), of_tile.begin(), of_tile.end());
    first_link.push_back(static_cast<int>(links.size()));
  }
  device::Device& device = reals_.device;
  fed_ = {device, fed};
  first_link_ = {device, first_link};
  links_ = {device, links};
  awake_ = device::Buffer<int>::zeros(device, tiles);
  wet_ = device::Buffer<int>::zeros(device, tiles);
  tallies_ = reals_.zeros(Tally::count * tiles);
  step_.tiles = {.awake = awake_, .wet = wet_, .tallies = tallies_};
  host_totals_.resize(Tally::count + SoluteTally::count * model_.solutes.size());
  totals_ = reals_(host_totals_);
}

void Solver::enter(run::StateSet& state) {
  constexpr std::array names = {"depth",      "u",       "v",           "max_depth", "max_speed",
                                "max_hazard", "arrival", "infiltrated", "wet_time",  "fallen",
                                "duration",   "peak_u",  "peak_v"};
  for (std::size_t k = 0; k < arrays_.size(); ++k) {
    if (!arrays_[k].empty()) state.add(names[k], arrays_[k], layout_->share());
  }
  if (!concentrations_.empty()) state.add("concentrations", concentrations_, layout_->share());
  state.add("time", time_);
  state.add_later("depth_is_level", depth_is_level_, 0);
  state.add("courant_rate", courant_rate_);
  if (model_.steady) {
    state.add("earlier_depth", earlier_depth_, layout_->share());
    state.add("earlier_time", earlier_time_);
    state.add("watched_steps", steps_);
    state.add_later("earlier_supply", earlier_supply_, double{INFINITY});
  }
  if (model_.stirs()) state.add("stirring_rate", stirring_rate_);
  state.add_later("discharged", boundaries_.discharged(), double{NAN});
  layout_->enter(state);
  levees_.enter(state);
  conduits_.enter(state);
  meters_.enter(state);
  state.add("steady", steady_);
  state.add("balances", balances_.values);
}

}  // namespace fluvia::flood
