#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "flood/input/overlay.hpp"
#include "flood/input/sections.hpp"

namespace fluvia::flood {
namespace {

// clang-format off
constexpr std::array<CulvertInlet, 9> culvert_inlets = {{
    // Name                   Circular  K       M     c       Y     Entrance loss
    {"square_edge_headwall",  true,     0.0098, 2,    0.0398, 0.67, 0.5},
    {"groove_end_headwall",   true,     0.0018, 2,    0.0292, 0.74, 0.2},
    {"groove_end_projecting", true,     0.0045, 2,    0.0317, 0.69, 0.2},
    {"metal_headwall",        true,     0.0078, 2,    0.0379, 0.69, 0.5},
    {"metal_mitered",         true,     0.0210, 1.33, 0.0463, 0.75, 0.7, 0.7},
    {"metal_projecting",      true,     0.0340, 1.5,  0.0553, 0.54, 0.9},
    {"square_edge_headwall",  false,    0.061,  0.75, 0.0400, 0.80, 0.5},
    {"flared_wingwalls",      false,    0.026,  1,    0.0347, 0.81, 0.4},
    {"straight_wingwalls",    false,    0.061,  0.75, 0.0423, 0.82, 0.7},
}};
// clang-format on

CulvertInlet read_inlet(const TomlValue& value, bool circular) {
  std::vector<std::string> names;
  for (const CulvertInlet& inlet : culvert_inlets) {
    if (inlet.circular == circular) names.emplace_back(inlet.name);
  }
  const std::string name = value.choice(names, names.front());
  return *std::ranges::find_if(culvert_inlets, [&](const CulvertInlet& inlet) {
    return inlet.circular == circular && inlet.name == name;
  });
}

/// The cells of the ground around an end that can be reached from it over ground below `top`.
std::vector<int> pixels_at_end(const Terrain& ground, int middle, double radius, double top) {
  std::vector<int> found = {middle};
  std::set<int> seen = {middle};
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (int side = 0; side < ground.sides(); ++side) {
      const int next = ground.beyond({found[k], side});
      if (next < 0 || !(ground.bed[next] < top) ||
          (ground.centre(next) - ground.centre(middle)).length() > radius)
        continue;
      if (seen.insert(next).second) found.push_back(next);
    }
  }
  return found;
}

/// Leaves out the cells that a levee parts from the end itself.
std::vector<int> cells_at_end(const Case& model, int middle, double radius, double top) {
  std::vector<int> near = model.cells_over(pixels_at_end(model.ground(), middle, radius, top));
  std::set<Face> closed;
  for (const BarrierFace& laid : model.barriers) {
    if (std::ranges::binary_search(near, laid.face.cell))
      closed.insert({laid.face, model.terrain.twin(laid.face)});
  }
  std::vector<int> found = {model.cell_over(middle)};
  std::erase(near, found.front());
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (int side = 0; side < model.terrain.sides(); ++side) {
      const int next = model.terrain.beyond({found[k], side});
      if (!closed.contains({found[k], side}) && std::erase(near, next) > 0) found.push_back(next);
    }
  }
  return found;
}

/// Refuses a name that is taken, since each names rows of discharges.csv.
std::string new_name(const std::string& name, const TomlValue& section, const Case& model) {
  const auto namesakes = std::ranges::count(model.culverts, name, &Culvert::name) +
                         std::ranges::count(model.pumps, name, &Pump::name) +
                         std::ranges::count(model.sections, name, &CrossSection::name);
  if (namesakes > 0)
    section.fail(fmt::format("has the name \"{}\", as an earlier culvert, pump or section has", name));
  return name;
}

/// Leaves no cell in both ends. The first cell of an end holds its point, and stays.
void require_apart(Ends& ends, const TomlValue& section) {
  if (ends[0].front() == ends[1].front())
    section.fail("has both its ends in one cell; move them apart, or make the cells smaller");
  std::erase_if(ends[0],
                [&](int cell) { return cell != ends[0].front() && std::ranges::count(ends[1], cell) > 0; });
  std::erase(ends[1], ends[0].front());
}

/// `ends` are in the case's coordinates.
void add_culvert(const TomlValue& section, const Shape& shape, const std::array<Point, 2>& ends,
                 Case& model) {
  const Terrain& ground = model.ground();
  const auto size = [&](const char* key, double unit) {
    const double value = shape.number(section[key], unit);
    if (value <= 0) shape.fail(fmt::format("needs a {} above 0", key));
    return value;
  };
  const bool circular = section["diameter"].exists();
  if (circular == (section["width"] || section["height"]))
    section.fail("needs either a diameter, or a width and a height");
  const std::string unnamed =
      shape.name().empty() ? fmt::format("culvert {}", model.culverts.size() + 1) : shape.name();
  Culvert culvert{.name = new_name(section["name"].text(unnamed), section, model),
                  .flap = section["flap"].boolean(false)};
  const double barrels = section["barrels"] ? size("barrels", 1) : 1;
  if (barrels != std::floor(barrels) || barrels > 1000)
    shape.fail("needs a whole number of barrels, up to 1000");
  culvert.barrels = static_cast<int>(barrels);
  const std::vector<Point> placed = reproject(ground.frame.to_terrain, std::vector(ends.begin(), ends.end()));
  Barrel& barrel = culvert.barrel;
  barrel = {
      .inlet = read_inlet(section["inlet"], circular),
      .width = size(circular ? "diameter" : "width", shape.height_unit),
      .height = size(circular ? "diameter" : "height", shape.height_unit),
      .length = section["length"] ? size("length", shape.height_unit) : (placed[1] - placed[0]).length(),
      .manning = size("manning", 1)};
  if (barrel.height > 30) shape.fail(fmt::format("is {} m high; give its size in metres", barrel.height));
  const std::vector<TomlValue> inverts = section["inverts"].items();
  if (section["inverts"] && inverts.size() != 2)
    section["inverts"].fail("must be two levels, one for each end");
  for (int end = 0; end < 2; ++end) {
    const int pixel = locate(model, ends[end], "an end of " + culvert.name, shape.where);
    barrel.inverts[end] = inverts.empty() ? ground.bed[pixel] : shape.number(inverts[end], shape.height_unit);
    const double soffit = barrel.inverts[end] + barrel.height;
    if (ground.bed[pixel] >= soffit) {
      shape.fail(fmt::format(
          "has an end under the ground, which is at {:.6g} m in {}; move it out to the foot of the bank",
          ground.bed[pixel], ground.describe(pixel)));
    }
    const double top = std::max(barrel.inverts[end], ground.bed[pixel]) + barrel.height / 2;
    culvert.ends[end] = cells_at_end(model, pixel, barrels * barrel.width, top);
  }
  require_apart(culvert.ends, section);
  model.culverts.push_back(std::move(culvert));
}

}  // namespace

void read_culverts(const TomlValue& section, Case& model) {
  section.allow_only({"name", "from", "to", "file", "layer", "inverts", "diameter", "width", "height",
                      "length", "barrels", "manning", "inlet", "flap"});
  if (!section["file"]) {
    const Shape plain{.where = section.location(), .label = "this culvert"};
    return add_culvert(section, plain, {read_point(section["from"]), read_point(section["to"])}, model);
  }
  if (section["from"] || section["to"]) section.fail("has a file, whose lines give its ends");
  const formats::Reprojection& back = model.ground().frame.from_terrain;
  for (const Shape& shape : read_shapes(section["file"], section, formats::Feature::lines, model)) {
    add_culvert(section, shape,
                {reproject(back, shape.paths.front().points.front()),
                 reproject(back, shape.paths.back().points.back())},
                model);
  }
}

void read_pump(const TomlValue& section, Case& model) {
  section.allow_only({"name", "from", "to", "radius", "discharge", "interpolation", "on", "off"});
  Pump pump{
      .name = new_name(section["name"].text(fmt::format("pump {}", model.pumps.size() + 1)), section, model),
      .discharge = read_series(section["discharge"], section, {series_discharge}, model),
      .on = section["on"].number(section["off"].number(-INFINITY)),
      .off = section["off"].number(section["on"].number(-INFINITY))};
  if (pump.off > pump.on) section["off"].fail("must not be above the level at which the pump starts");
  const auto end = [&](const TomlValue& point) {
    const int pixel = locate(model, read_point(point), "an end of " + pump.name, point.location());
    return cells_at_end(model, pixel, section["radius"].non_negative(0), INFINITY);
  };
  pump.ends[0] = end(section["from"]);
  if (section["to"]) {
    pump.ends[1] = end(section["to"]);
    require_apart(pump.ends, section);
  }
  model.pumps.push_back(std::move(pump));
}

void read_cross_sections(const TomlValue& section, Case& model) {
  section.allow_only({"name", "file", "line", "layer"});
  for (const Shape& shape : shapes_of(section, "line", formats::Feature::lines, model)) {
    const std::string unnamed =
        shape.name().empty() ? fmt::format("section {}", model.sections.size() + 1) : shape.name();
    CrossSection measured{.name = new_name(section["name"].text(unnamed), section, model)};
    for (const Path& line : shape.paths) {
      for (const Crossing& crossing : crossings(model.terrain, line)) measured.faces.push_back(crossing.face);
    }
    if (measured.faces.empty())
      shape.fail(
          fmt::format("passes between no two cells of the terrain ({})", model.terrain.extent().text()));
    model.sections.push_back(std::move(measured));
  }
}

}  // namespace fluvia::flood
