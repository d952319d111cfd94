#include "flood/input/barrier_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "flood/input/sections.hpp"

namespace fluvia::flood {
namespace {

/// The barriers of a case as they are laid, one line after another.
class LaidBarriers {
 public:
  explicit LaidBarriers(Case& model) : model_(model) {}

  /// The index of a crossing's face, which is entered if it is new.
  int index(const Crossing& crossing) {
    const Face face = std::min(crossing.face, model_.terrain.twin(crossing.face));
    const auto [entry, fresh] = indices_.emplace(face, model_.barriers.size());
    if (fresh) model_.barriers.push_back({face, {.crest = no_crest<double>(), .sill = no_crest<double>()}});
    return entry->second;
  }

  /// A barrier that has only the line's direction, in the frame of the face as the kernels see it.
  Barrier<double> facing(const Crossing& crossing) const {
    const Terrain& terrain = model_.terrain;
    const Face face = std::min(crossing.face, terrain.twin(crossing.face));
    const Point line = face == crossing.face ? crossing.normal : crossing.normal * -1;
    const Point normal = terrain.normal(face);
    const Point tangent = terrain.grid ? Point{normal.y, normal.x} : Point{-normal.y, normal.x};
    return {.across = dot(line, normal),
            .along = dot(line, tangent),
            .crest = no_crest<double>(),
            .sill = no_crest<double>()};
  }

 private:
  Case& model_;
  std::map<Face, int> indices_;
};

/// The length of a line that each of its faces stands for. A staircase is longer than its line, so each face
/// counts by its projection, and the ends make up what is missing.
std::vector<double> lengths_of(const Case& model, const Path& line, const std::vector<Crossing>& found) {
  constexpr double least_share = 0.02;  // A face that lies across the line still lets water over.
  std::vector<double> lengths;
  double total = 0;
  for (const Crossing& crossing : found) {
    const double share = std::max(dot(model.terrain.normal(crossing.face), crossing.normal), least_share);
    total += lengths.emplace_back(share * model.terrain.length(crossing.face));
  }
  const double correction = std::clamp(length_on(model.ground(), line) / total, 0.8, 1.25);
  for (double& length : lengths) length *= correction;
  return lengths;
}

/// Lowers the corners of some triangles to their new beds. The triangles around them sink with those nodes.
void lower_corners(Terrain& terrain, const std::map<int, double>& beds) {
  TriangleMesh& mesh = terrain.mesh;
  std::vector<double> drops(mesh.nodes.size());
  for (const auto& [cell, bed] : beds) {
    for (int side = 0; side < 3; ++side) {
      const int node = mesh.corners[cell][side];
      drops[node] = std::max(drops[node], mesh.elevations[node] - bed);
      if (mesh.crests.erase({cell, side}) > 0) mesh.crests.erase(terrain.twin({cell, side}));
    }
  }
  for (std::size_t node = 0; node < drops.size(); ++node) mesh.elevations[node] -= drops[node];
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    for (const int node : mesh.corners[cell]) terrain.bed[cell] -= drops[node] / 3;
  }
}

/// Lowers the ground to a breach's sill, from its levee outwards for as far as the ground falls towards the
/// sill or towards a bank's foot. Returns the number of cells lowered.
int cut_bank(Terrain& terrain, const Foot& middle, double width, double sill) {
  constexpr double widest_flank = 30;
  const auto cell_at = [&](const Point& point) { return terrain.cell_at(point).value_or(-1); };
  const double spacing = std::sqrt(terrain.area(std::max(cell_at(middle.point), 0))) / 4;
  const Point normal{middle.direction.y, -middle.direction.x};
  std::map<int, double> lowered;
  const auto cut_flank = [&](const Point& start, const Point& outward) {
    std::vector<int> cells;
    double foot = INFINITY;
    for (int steps = 0; steps * spacing <= widest_flank && foot > sill; ++steps) {
      const int cell = cell_at(start + outward * (steps * spacing));
      if (cell < 0 || !terrain.active(cell)) break;
      cells.push_back(cell);
      foot = std::min(foot, terrain.bed[cell]);
    }
    for (const int cell : cells) {
      if (terrain.bed[cell] <= std::max(foot, sill)) break;
      lowered.emplace(cell, std::max(foot, sill));
    }
  };
  const auto rays = static_cast<int>(std::ceil(width / spacing));
  for (const Point& outward : {normal, normal * -1}) {
    for (int ray = 0; ray < rays; ++ray)
      cut_flank(middle.point + middle.direction * (width * ((ray + 0.5) / rays - 0.5)), outward);
  }
  if (!terrain.grid) lower_corners(terrain, lowered);
  for (const auto& [cell, bed] : lowered) terrain.bed[cell] = std::min(terrain.bed[cell], bed);
  return static_cast<int>(lowered.size());
}

Breach read_breach(const TomlValue& section, Case& model) {
  if (!section["start"] && !section["level"]) section.fail("needs a start, or a level that sets it off");
  Breach breach{.name = section["name"].text(fmt::format("breach {}", model.breaches.size() + 1)),
                .trigger = section["level"].number(INFINITY),
                .sill = section["sill"].number(),
                .width = section["width"].positive(),
                .duration = section["duration"].non_negative(0)};
  if (const TomlValue start = section["start"]; start.is_number()) {
    breach.start = start.non_negative();
  } else if (start) {
    const double stamp = start.time_stamp();
    if (!model.calendar.seconds) start.fail("is a date, so the case needs time.start");
    breach.start = stamp - *model.calendar.seconds;
  }
  return breach;
}

/// The faces that a levee's line passes, in their order along it, and the length that each stands for.
struct LaidLevee {
  std::vector<Crossing> crossings;
  std::vector<double> lengths;
};

/// Where levees share a face, the highest counts.
LaidLevee lay_levee(const Path& line, double efficiency, LaidBarriers& laid, Case& model) {
  LaidLevee levee{.crossings = crossings(model.terrain, line)};
  levee.lengths = lengths_of(model, line, levee.crossings);
  for (std::size_t k = 0; k < levee.crossings.size(); ++k) {
    const Crossing& crossing = levee.crossings[k];
    const int index = laid.index(crossing);
    Barrier<double>& barrier = model.barriers[index].barrier;
    if (crossing.height <= barrier.crest) continue;
    barrier = laid.facing(crossing);
    barrier.efficiency = efficiency * levee.lengths[k] / model.terrain.length(crossing.face);
    barrier.crest = barrier.sill = crossing.height;
  }
  return levee;
}

void note_if_idle(const LaidLevee& levee, const Path& line, const std::string& label, Case& model) {
  const Terrain& terrain = model.terrain;
  const auto stands = [&](const Crossing& crossing) {
    return crossing.height >
           std::min(terrain.bed[crossing.face.cell], terrain.bed[terrain.beyond(crossing.face)]);
  };
  if (std::ranges::any_of(levee.crossings, stands)) return;
  const bool lost = levee.crossings.empty();
  if (lost && length_on(model.ground(), line) > 0) model.lost_levees.emplace_back(line.points.front(), label);
  model.notes.push_back(fmt::format("{} holds no water back: it {}", label,
                                    lost ? "passes between no two cells" : "lies below the ground"));
}

/// Centres a breach on the face that is nearest to its `station`, the distance along its levee.
void lay_breach(const TomlValue& section, const LaidLevee& levee, double station, LaidBarriers& laid,
                Case& model) {
  const auto& [along, lengths] = levee;
  if (along.empty()) section.fail("is in a levee that passes between no two cells");
  Breach breach = read_breach(section, model);
  const auto distance = [&](const Crossing& crossing) { return std::abs(crossing.station - station); };
  const auto middle = std::ranges::min_element(along, {}, distance) - along.begin();
  if (breach.sill >= along[middle].height)
    section["sill"].fail(fmt::format("must be below the levee's crest, {:.6g} m", along[middle].height));
  breach.cells = {along[middle].face.cell, model.terrain.beyond(along[middle].face)};
  double from = lengths[middle] / 2;
  for (int k = 0; k <= middle; ++k) from -= lengths[k];
  for (std::size_t k = 0; k < along.size(); ++k) {
    const double to = from + lengths[k];
    if (from < breach.width / 2 && to > -breach.width / 2)
      breach.parts.push_back({.barrier = laid.index(along[k]), .from = from, .to = to});
    from = to;
  }
  model.breaches.push_back(std::move(breach));
}

/// A bridge takes the place of a levee on the faces that they share.
void lay_bridges(const TomlValue& section, LaidBarriers& laid, Case& model) {
  section.allow_only({"file", "line", "layer", "soffit", "deck", "blockage", "loss"});
  for (const Shape& shape : shapes_of(section, "line", formats::Feature::lines, model)) {
    const double soffit = shape.number(section["soffit"], shape.height_unit);
    const double deck = shape.number(section["deck"], shape.height_unit);
    const double blockage = section["blockage"] ? shape.number(section["blockage"]) : 0;
    const double loss = section["loss"] ? shape.number(section["loss"]) : 0;
    if (deck < soffit) shape.fail("has its deck below its soffit");
    if (blockage < 0 || blockage >= 1)
      shape.fail("needs a blockage from 0 to below 1, as a share of its span");
    if (loss < 0) shape.fail("has a negative loss");
    double lowest = INFINITY;
    for (const Path& line : shape.paths) {
      for (const Crossing& crossing : crossings(model.terrain, line)) {
        Barrier<double> bridge = laid.facing(crossing);
        bridge.open = 1 - blockage;
        bridge.soffit = soffit;
        bridge.deck = deck;
        bridge.loss = loss;
        const int index = laid.index(crossing);
        model.barriers[index].barrier = bridge;
        lowest = std::min(lowest, model.terrain.bed[crossing.face.cell]);
      }
    }
    if (std::isinf(lowest)) shape.fail("passes between no two cells of the terrain");
    if (lowest >= soffit) {
      shape.fail(
          fmt::format("has its soffit, {} m, below the ground, which is at {:.6g} m or more; use a "
                      "terrain without the deck, or a culvert",
                      soffit, lowest));
    }
  }
}

}  // namespace

BarrierLines::BarrierLines(const TomlValue& root, Case& model) : bridges_(root["bridge"]) {
  for (const char* key : {"levee", "weir"}) {
    for (const TomlValue& section : root[key].items()) read_levees(section, model);
  }
  for (const TomlValue& section : root["breach"].items()) read_gap(section, model);
}

void BarrierLines::read_levees(const TomlValue& section, Case& model) {
  section.allow_only({"file", "line", "layer", "crest", "weir_coefficient"});
  const double ideal = critical_discharge(1.0, model.gravity);
  const TomlValue given = section["weir_coefficient"];
  for (Shape& shape : shapes_of(section, "line", formats::Feature::lines, model)) {
    const double coefficient = given ? shape.number(given) : ideal;
    if (coefficient <= 0 || coefficient > 1.4 * ideal) {
      shape.fail(
          fmt::format("has a weir coefficient of {}, but in SI units it is above 0 and at most {:.2g}; "
                      "multiply one for feet by 0.552",
                      coefficient, 1.4 * ideal));
    }
    for (Path& line : shape.paths) {
      if (section["crest"])
        std::ranges::fill(line.heights, shape.number(section["crest"], shape.height_unit));
      if (!std::ranges::all_of(line.heights, [](double z) { return std::isfinite(z); }))
        shape.fail("has no z; give the levee a crest, as a number or as the name of an attribute");
      model.levee_lines.push_back(line);
      levees_.push_back({std::move(line), coefficient / ideal, shape.where.text() + ": " + shape.label});
    }
  }
}

void BarrierLines::read_gap(const TomlValue& section, Case& model) {
  section.allow_only({"name", "x", "y", "start", "level", "sill", "width", "duration"});
  const Point given{section["x"].number(), section["y"].number()};
  const int cell = locate(model.terrain, given, "the breach", section.location());
  Gap gap{.section = section, .levee = 0};
  for (std::size_t k = 0; k < levees_.size(); ++k) {
    const Foot foot = foot_on(levees_[k].line, reproject(model.terrain.frame.to_terrain, given));
    if (foot.distance < gap.middle.distance) std::tie(gap.levee, gap.middle) = std::pair(k, foot);
  }
  const double width = section["width"].positive();
  if (levees_.empty()) section.fail("needs a [[levee]] to open; draw one along the bank's crest");
  if (gap.middle.distance > std::max(width, 2 * std::sqrt(model.terrain.area(cell))))
    section.fail(fmt::format("lies {:.4g} m from the nearest levee; move it on to one", gap.middle.distance));
  const Extent extent = model.terrain.extent();
  if (width > (extent.high - extent.low).length()) section["width"].fail("is more than that of the terrain");
  if (const int cells = cut_bank(model.terrain, gap.middle, width, section["sill"].number()); cells > 0) {
    model.notes.push_back(
        fmt::format("{}: {} cells of the bank are lowered for this breach; until it opens, "
                    "the levee's line alone holds the water there",
                    section.location().text(), cells));
  }
  gaps_.push_back(std::move(gap));
}

void BarrierLines::lay_on_faces(Case& model) const {
  LaidBarriers laid(model);
  std::vector<LaidLevee> laid_levees;
  for (const Levee& levee : levees_) {
    laid_levees.push_back(lay_levee(levee.line, levee.efficiency, laid, model));
    note_if_idle(laid_levees.back(), levee.line, levee.label, model);
  }
  if (!levees_.empty() && model.barriers.empty()) {
    throw InputError(
        fmt::format("{} does not cross the terrain ({}), and nor does any other levee; check its "
                    "coordinate system",
                    levees_.front().label, model.terrain.extent().text()));
  }
  for (const TomlValue& section : bridges_.items()) lay_bridges(section, laid, model);
  for (const Gap& gap : gaps_)
    lay_breach(gap.section, laid_levees[gap.levee], gap.middle.station, laid, model);
}

}  // namespace fluvia::flood
