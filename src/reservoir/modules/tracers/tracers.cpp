#include "reservoir/modules/tracers/tracers.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "fluvia/error.hpp"

namespace fluvia::reservoir {

Tracers::Tracers(const Case& model, const Cells& cells, Equations& equations, run::StateSet& state)
    : model_(model),
      cells_(cells),
      equations_(equations),
      matrix_(cells.device(), equations.matrix().pattern().graph(), cells.ordering().stage_starts, 1,
              cells.domain().sharing()),
      solver_(cells.device(), matrix_, {}, nullptr, {linalg::Preconditioning::ilu, 2000}),
      right_side_(cells.device(), cells.count()) {
  std::vector<double> initial;
  for (const Tracer& tracer : model.tracers)
    initial.insert(initial.end(), tracer.initial_concentration.begin(), tracer.initial_concentration.end());
  concentrations_ = {cells.device(), cells.renumbered(initial)};
  state.add("tracers", concentrations_, cells.domain().share());
  const WellLayout layout(model);
  std::vector<int> perforated;
  for (int slot = 0; slot < layout.slot_count(); ++slot) {
    const int cell = layout.cell_of(slot);
    if (places_.emplace(cell, perforated.size()).second)
      perforated.push_back(cells.domain().owns(cell) ? cells.ordering().renumbered[cell] : -1);
  }
  perforated_ = {cells.device(), perforated};
  values_ = {cells.device(), perforated.size()};
}

void Tracers::advance(double step, std::vector<WellResult>& wells) {
  for (int tracer = 0; tracer < std::ssize(model_.tracers); ++tracer) {
    std::vector<WellboreMixing> bores;
    for (const WellResult& well : wells) bores.push_back(wellbore(tracer, well));
    assemble(tracer, step);
    const std::vector<double> mixed = solve_with_wells(tracer, wells, bores);
    for (std::size_t w = 0; w < wells.size(); ++w) {
      Solute& solute = wells[w].solutes[tracer];
      solute.injected_rate += bores[w].injection() * solute.injected_concentration;
      solute.produced_rate += bores[w].production(in_cells_, mixed[w]);
    }
  }
}

WellboreMixing Tracers::wellbore(int tracer, const WellResult& well) const {
  const Tracer& own = model_.tracers[tracer];
  WellboreMixing bore{.injected_concentration = well.solutes[tracer].injected_concentration};
  for (const ConnectionResult& connection : well.connections) {
    if (own.hydrocarbon >= 0 && !connection.open) continue;
    const double inflow = own.hydrocarbon < 0 ? connection.rate[own.carrier]
                                              : connection.moles[own.hydrocarbon] * volume_of_amount(own);
    bore.connections.push_back({.place = places_.at(connection.cell), .inflow = inflow});
  }
  return bore;
}

double Tracers::volume_of_amount(const Tracer& tracer) const {
  return tracer.hydrocarbon < 0 ? 1 : cells_.hydrocarbons()->standard_molar_volume();
}

/// What cross-flow puts into cells depends on the solution, so the solve is repeated until that has settled.
/// Returns the concentration in each well.
std::vector<double> Tracers::solve_with_wells(int tracer, const std::vector<WellResult>& wells,
                                              const std::vector<WellboreMixing>& bores) {
  constexpr int most_passes = 200;
  constexpr double tolerance = 1e-7;
  const Tracer& own = model_.tracers[tracer];
  const double amount_scale = cells_.view().amount_scale[own.carrier] / volume_of_amount(own);
  const bool cross_flow = std::ranges::any_of(bores, &WellboreMixing::has_cross_flow);
  in_cells_.assign(places_.size(), 0);
  if (cross_flow) read_perforated_cells(tracer);
  std::vector<double> mixed(wells.size());
  for (int pass = 0; pass < most_passes; ++pass) {
    std::vector<double> next;
    double change = 0;
    double largest = 0;
    for (std::size_t w = 0; w < wells.size(); ++w) {
      next.push_back(bores[w].concentration(in_cells_));
      largest = std::max(largest, next[w]);
      if (bores[w].has_cross_flow()) change = std::max(change, std::abs(next[w] - mixed[w]));
    }
    if (pass > 0 && change <= tolerance * largest) break;
    std::vector<double> added(places_.size());
    for (std::size_t w = 0; w < wells.size(); ++w) {
      for (const auto& [place, inflow] : bores[w].connections)
        added[place] += std::max(-inflow, 0.0) * (next[w] - mixed[w]) * wells[w].efficiency * amount_scale;
    }
    mixed = next;
    add_sources_and_solve(tracer, added);
  }
  return mixed;
}

View<double> Tracers::plane_of(int tracer) {
  return concentrations_.view().slice(tracer * cells_.count(), cells_.count());
}

void Tracers::assemble(int tracer, double step) {
  const int n = cells_.count();
  const Tracer& own = model_.tracers[tracer];
  const int carrier = own.hydrocarbon < 0 ? cells_.features().component(own.carrier)
                                          : cells_.features().has(water) + own.hydrocarbon;
  const auto plane = [&](View<const double> planes) { return planes.slice(carrier * n, n); };
  assemble_(n, {equations_.flow(),
                equations_.faces(),
                {matrix_.view(), right_side_},
                plane(equations_.residual()),
                plane(equations_.old_amounts()),
                plane(equations_.amounts()),
                plane_of(tracer),
                carrier,
                1 / step});
  std::ignore = solver_.prepare();
}

void Tracers::add_sources_and_solve(int tracer, const std::vector<double>& sources) {
  values_.upload(sources);
  exchange_(perforated_.size(), {perforated_, values_, right_side_, true});
  if (!(solver_.solve(right_side_, plane_of(tracer), 1e-9, false).reduction < 1e-6)) {
    throw Error("the equations of the tracer " + model_.tracers[tracer].name + " have no solution");
  }
  read_perforated_cells(tracer);
}

void Tracers::read_perforated_cells(int tracer) {
  exchange_(perforated_.size(), {perforated_, values_, plane_of(tracer), false});
  values_.download(in_cells_);
  cells_.ranks().sum(in_cells_);
}

std::vector<double> Tracers::concentrations(int tracer) const {
  std::vector<double> own(cells_.count());
  concentrations_.download(own, own.size() * tracer);
  return cells_.domain().share().gather(cells_.ranks(), own);
}

}  // namespace fluvia::reservoir
