#include "flood/output/map_values.hpp"

#include <algorithm>

#include "base/data.hpp"

namespace fluvia::flood {

Maps present_maps(const Case& model, const Solver& solver, bool with_velocity) {
  return [&model, &solver, with_velocity](const MapVisit& visit) {
    const std::vector<double> depth = solver.download(solver.view(Quantity::depth));
    const auto where_flooded = [&](std::vector<double> values) {
      for (int cell = 0; cell < std::ssize(depth); ++cell) {
        if (!(depth[cell] > model.output.flooded_depth)) values[cell] = NAN;
      }
      return values;
    };
    visit("depth", depth);
    std::vector<double> values(depth.size());
    std::ranges::transform(depth, model.terrain.bed, values.begin(), std::plus());
    visit("level", where_flooded(std::move(values)));
    values = solver.download(solver.view(Quantity::u));
    {
      const std::vector<double> v = solver.download(solver.view(Quantity::v));
      std::vector<double> velocity;
      for (int cell = 0; cell < std::ssize(depth); ++cell) {
        if (with_velocity) velocity.insert(velocity.end(), {values[cell], v[cell], 0});
        values[cell] = std::sqrt(square(values[cell]) + square(v[cell]));
      }
      if (with_velocity) visit("velocity", velocity);
    }
    visit("speed", where_flooded(std::move(values)));
    for (int s = 0; s < std::ssize(model.solutes); ++s)
      visit("concentration_" + model.solutes[s].name,
            where_flooded(solver.download(solver.concentration(s))));
  };
}

Maps summary_maps(const Case& model, const Solver& solver) {
  return [&model, &solver](const MapVisit& visit) {
    const auto record = [&](Quantity quantity) { return solver.download(solver.view(quantity)); };
    visit("max_depth", record(Quantity::max_depth));
    visit("max_speed", record(Quantity::max_speed));
    visit("max_hazard", record(Quantity::max_hazard));
    std::vector<double> arrival = record(Quantity::arrival);
    std::ranges::replace(arrival, -1.0, NAN);
    visit("arrival_time", arrival);
    if (model.infiltration.law != InfiltrationLaw::none) visit("infiltrated", record(Quantity::infiltrated));
  };
}

run::Fields fields_of(const Terrain& terrain, const Maps& maps) {
  const auto& grid = terrain.grid;
  run::Fields fields;
  maps([&](const std::string& name, const std::vector<double>& values) {
    NumberArray array{values,
                      shape_on(grid ? std::vector{grid->rows, grid->columns} : std::vector{terrain.cells()},
                               values.size())};
    if (grid) reverse_rows(array.values, grid->rows);
    fields.emplace_back(name, std::move(array));
  });
  return fields;
}

Maps maps_of(const Terrain& terrain, const run::Fields& fields) {
  return [&terrain, &fields](const MapVisit& visit) {
    for (const auto& [name, array] : fields) {
      std::vector<double> values = array.values;
      if (terrain.grid) reverse_rows(values, terrain.grid->rows);
      visit(name, values);
    }
  };
}

}  // namespace fluvia::flood
