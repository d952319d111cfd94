#include "flood/scheme/conduits.hpp"

#include <algorithm>

#include "flood/scheme/culvert_flow.hpp"

namespace fluvia::flood {

Conduits::Conduits(const Case& model, const Layout& layout, const Reals& reals, device::Module& module,
                   const device::Kernel<PickCells>& pick)
    : model_(model), stored_(layout.stored()), running_(model.pumps.size()), exchange_(module) {
  std::map<int, int> indices;
  const auto add = [&](const Ends& ends) {
    ends_.emplace_back();
    for (int end = 0; end < 2; ++end) {
      for (const int cell : ends[end]) {
        const auto [entry, fresh] = indices.emplace(cell, cells_.size());
        if (fresh) cells_.push_back(cell);
        ends_.back()[end].push_back(entry->second);
      }
    }
  };
  for (const Culvert& culvert : model.culverts) add(culvert.ends);
  for (const Pump& pump : model.pumps) add(pump.ends);
  if (cells_.empty()) return;
  discharges_.resize(ends_.size());
  std::vector<int> places;
  for (int k = 0; k < std::ssize(cells_); ++k) {
    beds_.push_back(model.terrain.bed[cells_[k]]);
    areas_.push_back(model.terrain.area(cells_[k]));
    if (layout.place(cells_[k]) < 0) continue;
    own_.push_back(k);
    places.push_back(layout.place(cells_[k]));
  }
  probe_.emplace(cells_, layout, reals, pick);
  places_ = {reals.device, places};
  sent_ = reals.zeros(places.size() * (2 + model.solutes.size()));
}

void Conduits::enter(run::StateSet& state) {
  if (!discharges_.empty()) state.add("conduit_discharges", discharges_);
  if (!running_.empty()) state.add("pumps_running", running_);
}

/// The area over which a cell's water rises with a pond at `level`.
double Conduits::surface(int index, double level) const {
  return beds_[index] <= level ? areas_[index] * model_.pool(cells_[index], depths_[index]).wet : 0;
}

/// Its level is the mean by volume, in which a film on a bank hardly counts.
Conduits::Pond Conduits::pond(const End& end) const {
  double lowest = INFINITY;
  for (const int k : end) lowest = std::min(lowest, beds_[k]);
  Pond pond{.level = lowest};
  double moment = 0;
  for (const int k : end) {
    if (depths_[k] <= dry_depth<double>()) continue;
    pond.volume += areas_[k] * depths_[k];
    moment += areas_[k] * depths_[k] * (beds_[k] - lowest + model_.pool(cells_[k], depths_[k]).height);
  }
  pond.level += moment / nonzero(pond.volume);
  for (const int k : end) pond.area += surface(k, pond.level);
  return pond;
}

/// The water in the barrels has inertia. Where small ponds would swing faster than the step, it is given
/// more, which leaves steady flow as it is.
double Conduits::flow_through(const Culvert& culvert, const std::array<End, 2>& ends, double last,
                              double seconds) const {
  Pond first = pond(ends[0]);
  Pond second = pond(ends[1]);
  // The water of a step moves at its start, and the flow around makes up for it. These are the levels that
  // drive that flow: those of the step's middle or, over sub-grid terrain, those just after the move.
  const double moved = last * seconds * (model_.subgrid ? 1 : 0.5);
  first.level -= moved / first.area;
  second.level += moved / second.area;
  Barrel barrel = culvert.barrel;
  const double inertia = std::max(barrel.length / (model_.gravity * flow_area(barrel) * seconds),
                                  2 * seconds * culvert.barrels * (1 / first.area + 1 / second.area));
  CulvertState state{first.level, second.level, last / culvert.barrels, inertia};
  if (state.headwater - state.tailwater + inertia * state.discharge >= 0)
    return culvert.barrels * culvert_discharge(barrel, state, model_.gravity);
  if (culvert.flap) return 0;
  std::swap(barrel.inverts[0], barrel.inverts[1]);
  state = {second.level, first.level, -state.discharge, inertia};
  return -culvert.barrels * culvert_discharge(barrel, state, model_.gravity);
}

double Conduits::carry(const End& source, const End& target, double volume, Balances& balances) {
  constexpr double most_share = 0.5;  // Of what a cell has left.
  const std::size_t solutes = concentrations_.size();
  const auto left = [&](int k) {
    return depths_[k] > dry_depth<double>() ? depths_[k] - changes_[k].lost : 0;
  };
  double held = 0;
  for (const int k : source) held += areas_[k] * left(k);
  const double share = std::min(volume / nonzero(held), most_share);
  std::vector<double> amounts(solutes);
  for (const int k : source) {
    const double taken = share * left(k);
    changes_[k].lost += taken;
    for (std::size_t s = 0; s < solutes; ++s) amounts[s] += areas_[k] * taken * concentrations_[s][k];
  }
  if (target.empty()) {
    balances(Balances::water, Balances::boundary_out) += share * held;
    for (int s = 0; s < std::ssize(amounts); ++s) balances(1 + s, Balances::boundary_out) += amounts[s];
    return share * held;
  }
  const Pond below = pond(target);
  for (const int k : target) {
    const double per_volume = surface(k, below.level) / (below.area * areas_[k]);
    changes_[k].gained += per_volume * share * held;
    for (std::size_t s = 0; s < solutes; ++s) changes_[k].amounts[s] += per_volume * amounts[s];
  }
  return share * held;
}

void Conduits::move(double from, double to, const Flow& flow, const device::RealBuffer& concentrations,
                    Balances& balances) {
  const double seconds = to - from;
  if (!probe_ || seconds == 0) return;
  depths_ = (*probe_)(flow.depth);
  concentrations_.clear();
  for (int s = 0; s < std::ssize(model_.solutes); ++s)
    concentrations_.push_back((*probe_)(plane(concentrations, s, stored_)));
  changes_.assign(cells_.size(), {.amounts = std::vector<double>(model_.solutes.size())});

  const std::size_t culverts = model_.culverts.size();
  for (std::size_t k = 0; k < culverts; ++k) {
    const double wanted = flow_through(model_.culverts[k], ends_[k], discharges_[k], seconds);
    const int source = wanted < 0 ? 1 : 0;
    const double volume = carry(ends_[k][source], ends_[k][1 - source], std::abs(wanted) * seconds, balances);
    discharges_[k] = (wanted < 0 ? -volume : volume) / seconds;
  }
  for (std::size_t k = 0; k < model_.pumps.size(); ++k) {
    const Pump& pump = model_.pumps[k];
    const auto& [intake, outlet] = ends_[culverts + k];
    const double level = pond(intake).level;
    running_[k] = level >= pump.on || (running_[k] != 0 && level > pump.off);
    const double wanted = running_[k] != 0 ? pump.discharge.mean(from, to) : 0;
    discharges_[culverts + k] = carry(intake, outlet, wanted * seconds, balances) / seconds;
  }

  if (own_.empty()) return;
  std::vector<double> sent;
  for (const int k : own_) {
    const Change& change = changes_[k];
    sent.insert(sent.end(), {change.lost, change.gained});
    for (const double amount : change.amounts) sent.push_back(amount / nonzero(change.gained));
  }
  sent_.upload(sent);
  exchange_(places_.size(),
            {.cells = places_, .changes = sent_, .flow = flow, .concentrations = concentrations});
}

}  // namespace fluvia::flood
