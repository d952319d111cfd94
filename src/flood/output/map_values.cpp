#include "flood/output/map_values.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "flood/output/hazard.hpp"

namespace fluvia::flood {

namespace {

/// Brings the solver's arrays on to the ground, under water of some depth.
class Canvas {
 public:
  Canvas(const Case& model, const Solver& solver, const std::vector<double>& depth)
      : model_(model), solver_(solver), depth_(depth) {}

  /// Over sub-grid terrain, ground that this water leaves dry gets the value `dry`.
  std::vector<double> operator()(const RealView& array, double dry) const {
    std::vector<double> values = solver_.download(array);
    if (!model_.subgrid) return values;
    std::vector<double> spread(depth_.size(), NAN);
    for (int pixel = 0; pixel < std::ssize(spread); ++pixel) {
      if (model_.cell_over(pixel) >= 0)
        spread[pixel] = depth_[pixel] > 0 ? values[model_.cell_over(pixel)] : dry;
    }
    return spread;
  }
  std::vector<double> operator()(Quantity quantity, double dry) const {
    return (*this)(solver_.view(quantity), dry);
  }

  std::vector<double> where_flooded(std::vector<double> values) const {
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (!(depth_[k] > model_.output.flooded_depth)) values[k] = NAN;
    }
    return values;
  }

  std::vector<double> level() const {
    std::vector<double> values(depth_.size());
    std::ranges::transform(depth_, model_.ground().bed, values.begin(), std::plus());
    return where_flooded(std::move(values));
  }

 private:
  const Case& model_;
  const Solver& solver_;
  const std::vector<double>& depth_;
};

/// `heights` are those of the water above the beds of the solver's cells.
std::vector<double> depths_on_ground(const Case& model, std::vector<double> heights) {
  if (!model.subgrid || heights.empty()) return heights;
  std::vector<double> depths(model.ground().cells(), NAN);
  for (int pixel = 0; pixel < std::ssize(depths); ++pixel) {
    if (model.cell_over(pixel) >= 0) depths[pixel] = model.depth_on(pixel, heights[model.cell_over(pixel)]);
  }
  return depths;
}

void visit_hazard(const Case& model, const Canvas& canvas, const std::vector<double>& depth,
                  const MapVisit& visit) {
  const std::vector<double> speed = canvas(Quantity::max_speed, 0);
  visit("max_speed", speed);
  std::vector<double> hazard = canvas(Quantity::max_hazard, 0);
  if (model.subgrid) {
    const std::vector<double> deepest = canvas(Quantity::max_depth, 0);
    for (std::size_t k = 0; k < hazard.size(); ++k) hazard[k] *= depth[k] / nonzero(deepest[k]);
  }
  visit("max_hazard", hazard);
  for (std::size_t k = 0; k < hazard.size(); ++k) hazard[k] = hazard_class(depth[k], speed[k], hazard[k]);
  visit("hazard_class", canvas.where_flooded(std::move(hazard)));
}

/// In degrees clockwise from the north.
std::vector<double> direction_of_peak(const Canvas& canvas) {
  std::vector<double> u = canvas(Quantity::peak_u, 0);
  const std::vector<double> v = canvas(Quantity::peak_v, 0);
  for (std::size_t k = 0; k < u.size(); ++k)
    u[k] = u[k] == 0 && v[k] == 0 ? NAN : std::fmod(360 + std::atan2(u[k], v[k]) * (180 / M_PI), 360);
  return u;
}

/// Over sub-grid terrain, each pixel has the mean of its cell's.
std::vector<double> infiltrated_depths(const Case& model, const Solver& solver) {
  std::vector<double> depths = solver.download(solver.view(Quantity::infiltrated));
  if (!model.subgrid || depths.empty()) return depths;
  std::vector<double> spread;
  for (const int cell : model.subgrid->owners)
    spread.push_back(cell < 0 ? NAN : depths[cell] / model.subgrid->storage.covers[cell]);
  return spread;
}

}  // namespace

std::vector<double> peak_depths(const Case& model, const Solver& solver) {
  return depths_on_ground(model, solver.download(solver.view(Quantity::max_depth)));
}

Maps present_maps(const Case& model, const Solver& solver, bool with_velocity) {
  return [&model, &solver, with_velocity](const MapVisit& visit) {
    std::vector<double> heights = solver.download(solver.view(Quantity::depth));
    for (int cell = 0; model.subgrid && cell < std::ssize(heights); ++cell) {
      heights[cell] = heights[cell] > dry_depth<double>() ? model.pool(cell, heights[cell]).height : 0;
    }
    const std::vector<double> depth = depths_on_ground(model, std::move(heights));
    const Canvas canvas(model, solver, depth);
    visit("depth", depth);
    visit("level", canvas.level());
    std::vector<double> values = canvas(Quantity::u, 0);
    {
      const std::vector<double> v = canvas(Quantity::v, 0);
      std::vector<double> velocity;
      for (int cell = 0; cell < std::ssize(depth); ++cell) {
        if (with_velocity) velocity.insert(velocity.end(), {values[cell], v[cell], 0});
        values[cell] = std::sqrt(square(values[cell]) + square(v[cell]));
      }
      if (with_velocity) visit("velocity", velocity);
    }
    visit("speed", canvas.where_flooded(std::move(values)));
    for (int s = 0; s < std::ssize(model.solutes); ++s)
      visit("concentration_" + model.solutes[s].name,
            canvas.where_flooded(canvas(solver.concentration(s), 0)));
  };
}

Maps summary_maps(const Case& model, const Solver& solver) {
  return [&model, &solver](const MapVisit& visit) {
    const std::vector<double> depth = peak_depths(model, solver);
    const Canvas canvas(model, solver, depth);
    visit("max_depth", depth);
    visit("max_level", canvas.level());
    visit_hazard(model, canvas, depth, visit);
    // A cell's times are those of its lowest point, so they hold only for the pixels that were as deep.
    const auto where_arrived = [&](Quantity quantity, double elsewhere) {
      std::vector<double> times = canvas(quantity, elsewhere);
      for (std::size_t k = 0; k < times.size(); ++k) {
        if (depth[k] <= model.output.arrival_depth) times[k] = elsewhere;
      }
      std::ranges::replace(times, -1.0, elsewhere);
      return times;
    };
    visit("arrival_time", where_arrived(Quantity::arrival, NAN));
    if (model.output.duration) visit("duration", where_arrived(Quantity::duration, 0));
    if (model.output.direction) visit("direction", direction_of_peak(canvas));
    if (model.infiltration.law != InfiltrationLaw::none)
      visit("infiltrated", infiltrated_depths(model, solver));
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
