#include "flood/input/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "flood/input/outlet_slope.hpp"

namespace fluvia::flood {

double Schedule::next(double time) const {
  const auto listed = std::ranges::upper_bound(times, time);
  const double first = listed == times.end() ? INFINITY : *listed;
  if (every == 0) return first;
  // A multiple is rounded to the decimal that the user means: 3 x 0.1 is 0.3.
  for (double count = std::floor(time / every);; ++count) {
    const double multiple = parse_number(fmt::format("{:.14g}", count * every)).value_or(INFINITY);
    if (multiple > time) return std::min(first, multiple);
  }
}

std::vector<const TimeSeries*> Case::series() const {
  std::vector<const TimeSeries*> all;
  const auto add = [&](const TimeSeries& water, const std::vector<TimeSeries>& concentrations) {
    all.push_back(&water);
    for (const TimeSeries& concentration : concentrations) all.push_back(&concentration);
  };
  add(rain.rate, rain.concentrations);
  for (const Inflow& inflow : inflows) add(inflow.discharge, inflow.concentrations);
  for (const Boundary& boundary : boundaries) add(boundary.value, boundary.concentrations);
  for (const Pump& pump : pumps) all.push_back(&pump.discharge);
  return all;
}

std::vector<int> Case::cells_over(std::vector<int> pixels) const {
  for (int& pixel : pixels) pixel = cell_over(pixel);
  std::ranges::sort(pixels);
  pixels.erase(std::unique(pixels.begin(), pixels.end()), pixels.end());
  return pixels;
}

double Case::depth_on(int pixel, double height) const {
  if (!subgrid) return height;
  const double level = terrain.bed[cell_over(pixel)] + height;
  return height > 0 && level > subgrid->reaches[pixel] ? level - subgrid->ground.bed[pixel] : 0;
}

std::vector<Strip> Case::strips(const Face& face) const {
  if (subgrid) return subgrid->strips(terrain, face);
  return {{terrain.bed[face.cell], terrain.length(face), manning[face.cell]}};
}

void Case::shed(bool keep_ground) {
  depth = {};
  u = {};
  v = {};
  wet_time = {};
  for (Solute& solute : solutes) solute.initial = {};
  terrain.mesh.tree.reset();
  if (!keep_ground) terrain = {.grid = terrain.grid};
  if (!keep_ground && subgrid) subgrid = Subgrid{.storage = std::move(subgrid->storage)};
  if (keep_ground && output.fluxos) return;
  manning = {};
  infiltration.ids = {};
}

std::string Case::describe() const {
  const auto& grid = terrain.grid;
  const std::string cells =
      grid ? fmt::format("{} x {} cells of {:.6g} x {:.6g} m", grid->columns, grid->rows, grid->dx, grid->dy)
           : fmt::format("{} triangles", terrain.cells());
  constexpr std::array kinds = {"wall", "outflow", "discharge", "depth", "level", "rating curve"};
  std::vector<std::string> conditions;
  for (const Boundary& boundary : boundaries) {
    conditions.push_back(fmt::format("{} {}", boundary.name, kinds[static_cast<int>(boundary.kind)]));
    if (boundary.kind != BoundaryKind::outflow) continue;
    const Face lowest =
        std::ranges::min(boundary.faces, {}, [&](const Face& face) { return terrain.bed[face.cell]; });
    const double slope = outlet_slope(*this, boundary, lowest);
    conditions.back() +=
        slope > 0 ? fmt::format(" (normal depth at a slope of {:.3g})", boundary.slope.value_or(slope))
                  : " (to the initial water, or falling freely)";
  }
  conditions.emplace_back(boundaries.empty() ? "walls" : "walls elsewhere");
  std::string extras;
  if (subgrid)
    extras += fmt::format("\nSub-grid terrain: {} x {} of the DEM's cells in each", subgrid->columns,
                          subgrid->rows);
  if (!barriers.empty() || !culverts.empty() || !pumps.empty()) {
    extras += fmt::format("\nFaces along levees and bridges: {}, breaches: {}, culverts: {}, pumps: {}",
                          barriers.size(), breaches.size(), culverts.size(), pumps.size());
  }
  return fmt::format(
      "Flood on {}, {} of them active; {}{}\nBoundaries: {}\nInflows: {}, solutes: {}, gauges: {}; until {} "
      "s",
      cells, terrain.active_cells(), ground().extent().text(), extras, join(conditions, ", "), inflows.size(),
      solutes.size(), gauges.size(), end);
}

}  // namespace fluvia::flood
