#include "reservoir/modules/tracers/tracers.hpp"

#include <algorithm>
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
    const Tracer& own = model_.tracers[tracer];
    const auto carrying = [&](const ConnectionResult& connection) {
      if (own.hydrocarbon < 0) return connection.rate[own.carrier];
      return connection.open
                 ? connection.moles[own.hydrocarbon] * cells_.hydrocarbons()->standard_molar_volume()
                 : 0;
    };
    const double amount_scale = cells_.view().amount_scale[own.carrier] /
                                (own.hydrocarbon < 0 ? 1 : cells_.hydrocarbons()->standard_molar_volume());
    host_values_.assign(places_.size(), 0);
    for (WellResult& well : wells) {
      Solute& solute = well.solutes[tracer];
      for (const ConnectionResult& connection : well.connections) {
        const double rate = solute.injected_concentration * std::max(-carrying(connection), 0.0);
        solute.injected_rate += rate;
        host_values_[places_.at(connection.cell)] += rate * well.efficiency * amount_scale;
      }
    }
    solve(tracer, step);
    for (WellResult& well : wells) {
      for (const ConnectionResult& connection : well.connections)
        well.solutes[tracer].produced_rate +=
            std::max(carrying(connection), 0.0) * host_values_[places_.at(connection.cell)];
    }
  }
}

/// Takes the wells' sources in `host_values_`, and leaves the concentrations at their cells there.
void Tracers::solve(int tracer, double step) {
  const int n = cells_.count();
  const Tracer& own = model_.tracers[tracer];
  const int carrier = own.hydrocarbon < 0 ? cells_.features().component(own.carrier)
                                          : cells_.features().has(water) + own.hydrocarbon;
  const auto plane = [&](View<const double> planes) { return planes.slice(carrier * n, n); };
  const View<double> concentration = concentrations_.view().slice(tracer * n, n);
  assemble_(n, {equations_.flow(),
                equations_.faces(),
                {matrix_.view(), right_side_},
                plane(equations_.residual()),
                plane(equations_.old_amounts()),
                plane(equations_.amounts()),
                concentration,
                carrier,
                1 / step});
  values_.upload(host_values_);
  exchange_(perforated_.size(), {perforated_, values_, right_side_, true});
  std::ignore = solver_.prepare();
  if (!(solver_.solve(right_side_, concentration, 1e-9, false).reduction < 1e-6)) {
    throw Error("the equations of the tracer " + model_.tracers[tracer].name + " have no solution");
  }
  exchange_(perforated_.size(), {perforated_, values_, concentration, false});
  values_.download(host_values_);
  cells_.ranks().sum(host_values_);
}

std::vector<double> Tracers::concentrations(int tracer) const {
  std::vector<double> own(cells_.count());
  concentrations_.download(own, own.size() * tracer);
  return cells_.domain().share().gather(cells_.ranks(), own);
}

}  // namespace fluvia::reservoir
