#include "flood/output/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "flood/output/map_values.hpp"

namespace fluvia::flood {
namespace {

constexpr double marked_depth = 0.3;  // Less water, in metres, is not worth a finding.
constexpr double neighbourhood = 60;  // Findings of one kind, in metres, that lie closer are one.

struct Suspect {
  int cell;  ///< Of the ground.
  double size;
};

/// The largest few, of which none lies near a larger one.
std::vector<Suspect> worst_apart(std::vector<Suspect> suspects, const Terrain& ground) {
  constexpr std::size_t most = 10;
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::size);
  std::vector<Suspect> kept;
  for (const Suspect& suspect : suspects) {
    const auto is_near = [&](const Suspect& other) {
      return (ground.centre(other.cell) - ground.centre(suspect.cell)).length() < neighbourhood;
    };
    if (kept.size() < most && std::ranges::none_of(kept, is_near)) kept.push_back(suspect);
  }
  return kept;
}

/// A held level is an outlet if other water comes too, and it is the lowest such boundary.
void check_outlets(const Case& model, const Solver& solver, std::vector<Finding>& findings) {
  constexpr double marked_share = 0.01;
  const Balances balances = solver.balances();
  const double drawn = solver.drawn_in();
  const double given =
      balances.supplied(Balances::water) - balances(Balances::water, Balances::initial) - drawn;
  if (!solver.ranks().root() || !(given > 1e-6 * drawn && drawn > marked_share * given)) return;
  const Boundary* outlet = nullptr;
  int lowest = -1;
  for (const Boundary& boundary : model.boundaries) {
    if (boundary.is_overfall ||
        (boundary.kind != BoundaryKind::level && boundary.kind != BoundaryKind::depth))
      continue;
    for (const Face& face : boundary.faces) {
      if (lowest < 0 || model.terrain.bed[face.cell] < model.terrain.bed[lowest])
        std::tie(outlet, lowest) = std::pair(&boundary, face.cell);
    }
  }
  if (outlet == nullptr) return;
  findings.push_back(
      {"outlet", model.terrain.anchor(lowest),
       fmt::format(
           "{:.4g} m3 entered where a level is held, as at the boundary {}, beside {:.4g} m3 of "
           "inflow and rain. Unless that is a tide or a lake, give the outlet a slope or a rating curve.",
           drawn, outlet->name, given)});
}

void check_walls(const Case& model, const std::vector<double>& depth, std::vector<Finding>& findings) {
  constexpr std::array sides = {"an edge of the terrain", "the west side", "the east side", "the south side",
                                "the north side"};
  const Terrain& ground = model.ground();
  std::set<int> open;
  for (const Boundary& boundary : model.boundaries) {
    for (const Face& face : boundary.faces) open.insert(face.cell);
  }
  std::array<double, sides.size()> lengths{};
  std::array<Suspect, sides.size()> deepest{};
  for (int cell = 0; cell < ground.cells(); ++cell) {
    for (int side = 0; side < ground.sides() && depth[cell] > marked_depth; ++side) {
      const int other = ground.beyond({cell, side});
      if ((other >= 0 && ground.active(other)) || open.contains(model.cell_over(cell))) continue;
      const int wall = ground.grid ? 1 + ground.side_of({cell, side}) : 0;
      lengths[wall] += ground.length({cell, side});
      if (depth[cell] > deepest[wall].size) deepest[wall] = {cell, depth[cell]};
    }
  }
  for (std::size_t wall = 0; wall < sides.size(); ++wall) {
    if (lengths[wall] == 0) continue;
    findings.push_back(
        {"wall", ground.centre(deepest[wall].cell),
         fmt::format("Water stands up to {:.2f} m deep against {}, along {:.0f} m. If no wall is there, "
                     "extend the terrain or give it a boundary.",
                     deepest[wall].size, sides[wall], lengths[wall])});
  }
}

/// How far the water in a cell stands above that beyond a narrow bank at one of its faces; 0 if there is
/// none. `declared` are the solver's cells beside the case's levees.
double head_across_bank(const Case& model, const std::vector<double>& depth, const std::set<int>& declared,
                        const Face& face) {
  constexpr double widest_bank = 40;
  constexpr double least_height = 0.5;
  const Terrain& ground = model.ground();
  const double foot = ground.bed[face.cell];
  const double spacing = std::sqrt(ground.area(face.cell));
  const int next = ground.beyond(face);
  if (next < 0 || !(ground.bed[next] > foot + std::min(0.1 * spacing, least_height))) return 0;
  double top = foot;
  for (int steps = 0; steps * spacing <= std::max(widest_bank, 2 * spacing); ++steps) {
    const auto cell = ground.cell_at(ground.centre(face.cell) + ground.normal(face) * (steps * spacing));
    if (!cell || !ground.active(*cell) || declared.contains(model.cell_over(*cell))) return 0;
    top = std::max(top, ground.bed[*cell]);
    if (top >= foot + least_height && ground.bed[*cell] <= foot)
      return foot + depth[face.cell] - ground.bed[*cell] - depth[*cell];
  }
  return 0;
}

void check_ponds(const Case& model, const std::vector<double>& depth, std::vector<Finding>& findings) {
  const Terrain& ground = model.ground();
  std::set<int> declared;
  for (const BarrierFace& laid : model.barriers)
    declared.insert({laid.face.cell, model.terrain.beyond(laid.face)});
  std::vector<Point> drains;
  for (const Culvert& culvert : model.culverts) {
    for (const std::vector<int>& end : culvert.ends) drains.push_back(model.terrain.anchor(end.front()));
  }
  for (const Pump& pump : model.pumps) drains.push_back(model.terrain.anchor(pump.ends[0].front()));
  std::vector<Suspect> suspects;
  for (int cell = 0; cell < ground.cells(); ++cell) {
    double head = 0;
    for (int side = 0; side < ground.sides() && depth[cell] > marked_depth; ++side)
      head = std::max(head, head_across_bank(model, depth, declared, {cell, side}));
    const auto drains_it = [&](const Point& drain) {
      return (drain - ground.centre(cell)).length() < neighbourhood;
    };
    if (head > marked_depth && std::ranges::none_of(drains, drains_it)) suspects.push_back({cell, head});
  }
  for (const auto& [cell, head] : worst_apart(std::move(suspects), ground)) {
    findings.push_back(
        {"pond", ground.centre(cell),
         fmt::format("Water ponds {:.2f} m deep behind a bank, {:.2f} m above the water or ground beyond. "
                     "If that is a road, it may lack its culvert or its bridge.",
                     depth[cell], head)});
  }
}

/// A hollow that no cell's water reaches without crossing a crest still counts as storage of that cell.
void check_crests(const Case& model, const std::vector<double>& heights, std::vector<Finding>& findings) {
  const Subgrid& fine = *model.subgrid;
  std::vector<Suspect> suspects;
  for (int pixel = 0; pixel < fine.ground.cells(); ++pixel) {
    const int cell = fine.owners[pixel];
    if (cell < 0 || heights[cell] <= 0) continue;
    const double level = model.terrain.bed[cell] + heights[cell];
    const double hidden = level - fine.ground.bed[pixel];
    if (level < fine.reaches[pixel] && hidden > marked_depth) suspects.push_back({pixel, hidden});
  }
  for (const auto& [pixel, hidden] : worst_apart(std::move(suspects), fine.ground)) {
    findings.push_back(
        {"crest", fine.ground.centre(pixel),
         fmt::format("The cells lose a crest: the hollow behind it is too small for a cell of its own, "
                     "and stores {:.2f} m of water that the maps do not show. Smaller cells keep it.",
                     hidden)});
  }
}

}  // namespace

std::vector<Finding> audit(const Case& model, const Solver& solver) {
  std::vector<Finding> findings;
  check_outlets(model, solver, findings);
  const std::vector<double> depth = peak_depths(model, solver);
  const std::vector<double> heights =
      model.subgrid ? solver.download(solver.view(Quantity::max_depth)) : std::vector<double>();
  if (!solver.ranks().root()) return findings;
  check_walls(model, depth, findings);
  check_ponds(model, depth, findings);
  if (model.subgrid) check_crests(model, heights, findings);
  for (const auto& [place, label] : model.lost_levees) {
    findings.push_back(
        {"crest", place, fmt::format("The cells lose a crest: {} passes between no two of them.", label)});
  }
  return findings;
}

void write_audit(const std::vector<Finding>& findings, run::Destination& destination) {
  run::TableWriter table = destination.whole_table("audit.csv", {"check", "x", "y", "finding"});
  for (const Finding& finding : findings)
    table.text(finding.check).number(finding.place.x).number(finding.place.y).text(finding.text).end_row();
  table.flush();
}

}  // namespace fluvia::flood
