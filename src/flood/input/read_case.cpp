#include "flood/input/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "flood/input/barrier_lines.hpp"
#include "flood/input/land_cover.hpp"
#include "formats/csv_reader.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::flood {
namespace {

Field by_cell(const Field& of_ground, const Field& weight, const Case& model) {
  return model.subgrid ? model.subgrid->mean(of_ground, weight) : of_ground;
}

/// Over sub-grid terrain a cell keeps a given level, or else the volume of a given depth.
void pool_initial_water(const Field& level, bool by_level, Case& model) {
  const StorageCurves& storage = model.subgrid->storage;
  const Field wet = model.subgrid->mean(model.depth);
  const Field levels = model.subgrid->mean(level, model.depth);
  model.depth.values.assign(model.terrain.cells(), 0);
  for (int cell = 0; cell < model.terrain.cells(); ++cell) {
    if (!model.terrain.active(cell) || wet[cell] == 0) continue;
    model.depth.values[cell] = by_level ? storage.mean_depth(cell, levels[cell] - model.terrain.bed[cell])
                                        : wet[cell] * storage.covers[cell];
  }
}

/// Over sub-grid terrain, it returns the depth on the ground.
Field read_initial(const TomlValue& section, Case& model) {
  section.allow_only({"level", "depth", "u", "v"});
  if (section["level"] && section["depth"]) section.fail("has both a level and a depth; give one");
  model.depth = read_field(section["depth"], {.measure = FieldRules::height}, model);
  Field level;
  if (section["level"]) {
    level =
        read_field(section["level"],
                   {.without_data = -INFINITY, .signed_values = true, .measure = FieldRules::height}, model);
    const Terrain& ground = model.ground();
    model.depth.values.resize(ground.cells());
    for (int cell = 0; cell < ground.cells(); ++cell) {
      model.depth.values[cell] = std::fmax(level[cell] - ground.bed[cell], 0);
      if (!level.values.empty()) level.values[cell] = std::fmax(level[cell], ground.bed[cell]);
    }
  }
  Field on_ground = model.subgrid ? model.depth : Field{};
  if (model.subgrid) pool_initial_water(level, section["level"].exists(), model);
  constexpr FieldRules velocity{.signed_values = true, .measure = FieldRules::speed};
  model.u = by_cell(read_field(section["u"], velocity, model), on_ground, model);
  model.v = by_cell(read_field(section["v"], velocity, model), on_ground, model);
  return on_ground;
}

void read_solute(const TomlValue& section, const Field& depth_on_ground, Case& model) {
  section.allow_only({"name", "initial", "dispersion", "decay"});
  const std::string name = section["name"].text();
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (name.empty() || !std::ranges::all_of(name, plain)) {
    section["name"].fail("names files, so it takes only letters, digits, _ and -");
  }
  if (name == "water" || std::ranges::count(model.solutes, name, &Solute::name) > 0) {
    section["name"].fail("is taken");
  }
  Solute solute{.name = name,
                .initial = by_cell(read_field(section["initial"], {}, model), depth_on_ground, model),
                .decay = section["decay"].non_negative(0)};
  if (const TomlValue dispersion = section["dispersion"]; dispersion.is_table()) {
    dispersion.allow_only({"along", "across"});
    solute.along = dispersion["along"].non_negative();
    solute.across = dispersion["across"].non_negative();
  } else {
    solute.dispersion = dispersion.non_negative(0);
  }
  model.solutes.push_back(std::move(solute));
}

void read_steady_state(const TomlValue& section, Case& model) {
  if (!section) return;
  section.allow_only({"tolerance", "after"});
  double settled = model.rain.maps.empty() ? 0 : model.rain.maps.back().start;
  for (const TimeSeries* series : model.series()) settled = std::max(settled, series->last_change());
  for (const Breach& breach : model.breaches) {
    if (std::isfinite(breach.start)) settled = std::max(settled, breach.start + breach.duration);
  }
  model.steady = {.per_second = section["tolerance"].positive(),
                  .after = section["after"].non_negative(settled)};
}

/// What turns a column of coordinates into the unit of the case's system.
double coordinate_factor(const formats::CsvTable& table, int column, const Case& model) {
  const std::string_view unit = formats::bracketed(table.header()[column]);
  if (unit.empty()) return 1;
  const formats::CoordinateSystem& system = model.terrain.frame.coordinates;
  const auto size = formats::leading_unit_factor(unit, system.in_degrees ? "degree" : "m");
  if (!size)
    throw InputError(table.header_location(),
                     fmt::format("\"{}\" is no unit of the case's coordinates", unit));
  const double factor = system.in_degrees ? *size : *size / system.metres_per_unit;
  return std::abs(factor - 1) < 1e-5 ? 1 : factor;  // A foot is that of the system, be it the survey foot.
}

bool names_shapes(const TomlValue& file) {
  if (!file.is_text()) return false;
  const std::string ending = to_lower(file.path().extension().string());
  return std::ranges::count(std::array{".csv", ".tsv", ".txt"}, ending) == 0 &&
         formats::is_vector_file(file.path());
}

void read_gauges(const TomlValue& section, Case& model) {
  section.allow_only({"file", "layer", "every", "arrival_depth"});
  OutputOptions& output = model.output;
  output.gauges = section["every"] ? Schedule{section["every"].positive()} : output.maps;
  output.arrival_depth = section["arrival_depth"].non_negative(output.arrival_depth);
  if (!section["file"] && (!section["every"] || model.reports_discharges())) return;
  std::set<std::string> seen;
  const auto add = [&](const std::string& name, const Point& point, const Location& where) {
    if (name.empty()) throw InputError(where, "this gauge has no id");
    if (!seen.insert(name).second) throw InputError(where, fmt::format("two gauges are named \"{}\"", name));
    model.gauges.push_back(place_gauge(model, name, point, where));
  };
  if (names_shapes(section["file"])) {
    for (const Shape& shape : read_shapes(section["file"], section, formats::Feature::points, model)) {
      if (shape.name().empty()) shape.fail("needs the attribute name or id");
      if (shape.paths.size() > 1) shape.fail("must be one point");
      add(shape.name(), reproject(model.terrain.frame.from_terrain, shape.paths[0].points[0]), shape.where);
    }
    return;
  }
  const formats::TableSource source = section["file"].rows();
  source.list_in(model.files);
  const formats::CsvTable table(source, formats::CsvTable::Hashes::names);
  const int id = table.column("id");
  const std::vector<Point> places = read_places(table, model);
  for (int row = 0; row < table.rows(); ++row)
    add(std::string(table.text(row, id)), places[row], table.location(row));
}

/// The terrain with its roughness and its buildings.
std::optional<LandCover> read_ground(const TomlValue& root, Case& model) {
  const TomlValue terrain = root["terrain"];
  read_terrain(terrain, model);
  std::optional<LandCover> cover;
  if (root["land_cover"]) {
    cover.emplace(root["land_cover"], model).set_roughness(terrain["manning"].exists(), model);
  } else if (!terrain["manning"]) {
    terrain.fail(
        "needs manning, Manning's n: a number (0 for no friction) or a raster; or give a [land_cover]");
  }
  check_manning(cover ? root["land_cover"]["table"] : terrain["manning"], model);
  for (const TomlValue& buildings : root["buildings"].items()) read_buildings(buildings, model);
  return cover;
}

}  // namespace

Field read_field(const TomlValue& value, const FieldRules& rules, Case& model) {
  if (value.is_text()) return read_field(value.path(), rules, model);
  if (const NumberArray* const array = value.array())
    return RasterSampler(model.ground()).take(*array, value.name(), rules, model.notes);
  return {rules.signed_values ? value.number(0) : value.non_negative(0)};
}

std::vector<Point> read_places(const formats::CsvTable& table, const Case& model) {
  const int x = table.column_with_any_unit("x");
  const int y = table.column_with_any_unit("y");
  const Point scale{coordinate_factor(table, x, model), coordinate_factor(table, y, model)};
  std::vector<Point> places;
  for (int row = 0; row < table.rows(); ++row)
    places.push_back({scale.x * table.number(row, x), scale.y * table.number(row, y)});
  return places;
}

void read_scheme(const TomlValue& section, Numerics& numerics) {
  section.allow_only({"order", "flux", "courant", "max_step", "precision"});
  numerics.second_order = section["order"].integer(1, 2, 2) == 2;
  if (section["flux"].choice({"hllc", "roe"}, "hllc") == "roe") numerics.flux = RiemannSolver::roe;
  numerics.courant = section["courant"].positive(numerics.courant);
  if (numerics.courant > 1) section["courant"].fail("must be at most 1");
  numerics.max_step = section["max_step"].positive(numerics.max_step);
  numerics.single_precision = section["precision"].choice({"double", "single"}, "double") == "single";
}

void read_output(const TomlValue& section, OutputOptions& output) {
  section.allow_only({"every", "times", "formats", "maps", "cell_size", "flooded_depth"});
  output.maps.every = section["every"].positive(output.maps.every);
  for (const TomlValue& time : section["times"].items()) output.maps.times.push_back(time.non_negative());
  std::ranges::sort(output.maps.times);
  if (section["formats"]) output.geotiff = output.vtk = false;
  for (const TomlValue& format : section["formats"].items()) {
    const std::string name = format.choice({"geotiff", "vtk", "fluxos"});
    output.geotiff |= name == "geotiff";
    output.vtk |= name == "vtk";
    output.fluxos |= name == "fluxos";
  }
  for (const TomlValue& map : section["maps"].items()) {
    const std::string name = map.choice({"duration", "direction"});
    output.duration |= name == "duration";
    output.direction |= name == "direction";
  }
  output.cell_size = section["cell_size"].positive(output.cell_size);
  output.flooded_depth = section["flooded_depth"].non_negative(output.flooded_depth);
}

Case read_case(const CaseKeys& keys, const Overrides& overrides) {
  const TomlValue root = formats::read_toml_case(keys, overrides);
  root.allow_only({"terrain",      "physics", "initial", "solute", "boundary", "inflow",     "rain",
                   "infiltration", "time",    "scheme",  "output", "gauges",   "land_cover", "buildings",
                   "levee",        "weir",    "breach",  "bridge", "culvert",  "pump",       "section"});
  Case model{.keys = root.flattened()};
  if (!keys.file.empty()) model.files = {keys.file};
  const TomlValue time = root["time"].allow_only({"start", "end", "steady"});
  if (time["start"]) model.calendar.seconds = time["start"].time_stamp();
  model.end = time["end"].positive();
  const TomlValue physics = root["physics"].allow_only({"gravity", "mixing"});
  model.gravity = physics["gravity"].positive(model.gravity);
  model.mixing = physics["mixing"].non_negative(model.mixing);
  read_scheme(root["scheme"], model.numerics);
  const std::optional<LandCover> cover = read_ground(root, model);
  const BarrierLines lines(root, model);
  read_cell_size(root["terrain"], model);
  for (const TomlValue& key : {root["scheme"]["order"], root["scheme"]["flux"], physics["mixing"]}) {
    if (key && model.subgrid)
      model.notes.push_back(key.name() +
                            " does not act on the water over sub-grid terrain, which has its own scheme");
  }
  const Field depth_on_ground = read_initial(root["initial"], model);
  for (const TomlValue& solute : root["solute"].items()) read_solute(solute, depth_on_ground, model);
  read_boundaries(root["boundary"], model);
  for (const TomlValue& inflow : root["inflow"].items()) read_inflow(inflow, model);
  read_rain(root["rain"], model);
  read_infiltration(root["infiltration"], cover ? &*cover : nullptr, model);
  lines.lay_on_faces(model);
  for (const TomlValue& culverts : root["culvert"].items()) read_culverts(culverts, model);
  for (const TomlValue& pump : root["pump"].items()) read_pump(pump, model);
  for (const TomlValue& sections : root["section"].items()) read_cross_sections(sections, model);
  read_steady_state(time["steady"], model);
  model.output.vtk = !model.terrain.grid;
  read_output(root["output"], model.output);
  if (model.output.fluxos && (model.subgrid || model.infiltration.law == InfiltrationLaw::curve_number))
    root["output"]["formats"].fail("has fluxos, which knows neither sub-grid terrain nor curve numbers");
  if (!model.output.maps.times.empty() && model.output.maps.times.back() > model.end) {
    model.notes.push_back(fmt::format("output.times after the end, {} s, are not reached", model.end));
  }
  read_gauges(root["gauges"], model);
  // The end of a run that seeks a steady state may be far off.
  for (const TomlValue& every : {root["output"]["every"], root["gauges"]["every"]}) {
    if (every && !time["steady"] && model.end / every.positive() > 1e8)
      every.fail("asks for more than 100 million outputs");
  }
  return model;
}

}  // namespace fluvia::flood
