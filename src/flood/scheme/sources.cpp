#include "flood/scheme/sources.hpp"

#include <algorithm>

namespace fluvia::flood {

Sources::Sources(const Case& model, const Layout& layout, const Reals& reals, device::Module& module)
    : model_(model), layout_(layout), pour_(module), rain_sampler_(model.terrain) {
  const Terrain& terrain = model.terrain;
  const auto include = [&](Spot& spot, int cell) {
    spot.area += terrain.area(cell);
    spot.narrowness = std::max(spot.narrowness, terrain.narrowness(cell));
  };
  std::map<int, std::vector<int>> inflows_by_place;
  for (const Inflow& inflow : model.inflows) {
    spots_.emplace_back();
    for (const int cell : inflow.cells) {
      include(spots_.back(), cell);
      if (const int place = layout.place(cell); place >= 0)
        inflows_by_place[place].push_back(static_cast<int>(spots_.size()) - 1);
    }
  }
  std::vector<int> cells, first_inflow = {0}, inflows;
  for (const auto& [place, here] : inflows_by_place) {
    cells.push_back(place);
    inflows.insert(inflows.end(), here.begin(), here.end());
    first_inflow.push_back(static_cast<int>(inflows.size()));
  }
  cells_ = {reals.device, cells};
  first_inflow_ = {reals.device, first_inflow};
  inflows_ = {reals.device, inflows};
  rates_ = reals.zeros(spots_.size() * (1 + model.solutes.size()));

  if (terrain.grid) {
    catchment_ = {terrain.active_cells() * terrain.area(0), terrain.narrowness(0)};
  } else {
    for (int cell = 0; cell < terrain.cells(); ++cell) {
      if (terrain.active(cell)) include(catchment_, cell);
    }
  }
  if (!model.rain.maps.empty()) {
    pattern_ = reals.zeros(layout.stored());
  } else if (model.subgrid) {
    const std::vector<double>& covers = model.subgrid->storage.covers;
    pattern_ = reals(layout.spread([&](int cell) { return covers[cell]; }, 0.0));
    catchment_.area = model.ground().active_cells() * model.ground().area(0);
  }
}

double Sources::load_rain_map(double time) {
  const std::vector<RainMap>& maps = model_.rain.maps;
  if (maps.empty()) return INFINITY;
  const auto next = std::ranges::upper_bound(maps.begin() + 1, maps.end(), time, {}, &RainMap::start);
  const int current = static_cast<int>(next - maps.begin()) - 1;
  if (std::exchange(rain_map_, current) != current) {
    const Terrain& terrain = model_.terrain;
    Field pattern;
    std::array<double, 2> totals{};
    layout_.ranks().on_root([&] {
      std::vector<std::string> given_before;
      const RainMap& map = maps[current];
      pattern = map.file.empty() ? map.given : rain_sampler_.read(map, given_before);
      for (int cell = 0; model_.subgrid && cell < terrain.cells(); ++cell)
        pattern.values[cell] *= model_.subgrid->storage.covers[cell];
      long double area = 0;
      for (int cell = 0; cell < terrain.cells(); ++cell) area += pattern[cell] * terrain.area(cell);
      totals = {std::ranges::max(pattern.values), static_cast<double>(area)};
    });
    layout_.ranks().sum(totals);
    heaviest_ = totals[0];
    catchment_.area = totals[1];
    pattern_.upload(layout_.scatter(pattern));
  }
  return next == maps.end() ? INFINITY : next->start;
}

double Sources::longest_step(double from, double to, double courant) const {
  double step = INFINITY;
  // Water that rises at `rise` has the celerity sqrt(g rise step) at the end of the step.
  const auto limit = [&](double rise, const Spot& spot) {
    if (rise <= 0) return;
    step = std::min(step, std::cbrt(square(courant / spot.narrowness) / (model_.gravity * rise)));
  };
  limit(heaviest_ * model_.rain.rate.highest(from, to), catchment_);
  for (std::size_t k = 0; k < spots_.size(); ++k) {
    limit(model_.inflows[k].discharge.highest(from, to) / spots_[k].area, spots_[k]);
  }
  return step;
}

void Sources::add(double from, double to, const RealView& concentrations, Step& step, Balances& balances) {
  const double seconds = to - from;
  const auto enter = [&](Balances::Term term, double volume, const std::vector<TimeSeries>& carried) {
    balances(Balances::water, term) += volume;
    for (int s = 0; s < std::ssize(carried); ++s) balances(1 + s, term) += volume * carried[s].mean(from, to);
  };
  const double rain = seconds * model_.rain.rate.mean(from, to);
  enter(Balances::rain, rain * catchment_.area, model_.rain.concentrations);
  step.rain = rain;
  step.rain_pattern = pattern_;
  step.tiles.all_awake |= rain * heaviest_ > 0;

  std::vector<double> rates;
  for (std::size_t k = 0; k < spots_.size(); ++k) {
    const Inflow& inflow = model_.inflows[k];
    const double discharge = inflow.discharge.mean(from, to);
    enter(Balances::inflow, seconds * discharge, inflow.concentrations);
    rates.push_back(discharge / spots_[k].area);
    for (const TimeSeries& concentration : inflow.concentrations)
      rates.push_back(concentration.mean(from, to));
  }
  if (rates != sent_rates_) rates_.upload(sent_rates_ = rates);
  pour_(cells_.size(), {cells_, first_inflow_, inflows_, rates_, seconds, step.from, concentrations});
}

}  // namespace fluvia::flood
