#include "flood/input/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/data.hpp"
#include "base/text.hpp"
#include "flood/input/raster_units.hpp"
#include "flood/input/sections.hpp"
#include "flood/input/terrain_files.hpp"
#include "flood/input/triangle_mesh.hpp"
#include "formats/csv_reader.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::flood {
namespace {

/// Tables of n for overland flow end at 0.8 (NRCS, TR-55, table 3-1), but buildings may be given more.
void check_manning(const TomlValue& given, Case& model) {
  double least = INFINITY;
  double most = 0;
  bool whole = !given.is_number();
  for (int cell = 0; cell < model.terrain.cells(); ++cell) {
    if (!model.terrain.active(cell)) continue;
    const double n = model.manning[cell];
    least = std::min(least, n);
    most = std::max(most, n);
    whole = whole && n == std::round(n);
  }
  if (most <= 1) return;
  const std::string what = fmt::format("reaches {:.4g}, but Manning's n is about 0.01 to 0.8; {}", most,
                                       whole ? "if these are classes of land cover, replace each by its n"
                                             : "if this is Strickler's coefficient, give 1 over it");
  if (whole || least >= 5) given.fail(what);
  model.notes.push_back(fmt::format("{} {}", given.name(), what));
}

TerrainOptions read_terrain_options(const TomlValue& section) {
  TerrainOptions options;
  if (const TomlValue crs = section["crs"]) {
    const auto system = crs.text() == "local" ? std::optional(formats::local_metres())
                                              : formats::find_coordinate_system(crs.text());
    if (!system) crs.fail("is no coordinate system; write it like \"EPSG:32756\"");
    options.coordinates = *system;
  }
  if (const TomlValue unit = section["elevation_unit"]) {
    options.height_unit = height_unit(unit.text());
    if (!options.height_unit) unit.fail("is no unit of length; write it like \"m\", \"cm\" or \"ft\"");
  }
  return options;
}

/// A program's array has its northern row first, and two more keys to place it.
Dem dem_of(const TomlValue& section, Case& model) {
  const NumberArray* const array = section["dem"].array();
  if (array == nullptr) {
    for (const TomlValue& key : {section["cell_size"], section["origin"]}) {
      if (key) key.fail("places a program's array; a file says itself where it lies");
    }
    return read_dem(section["dem"].path(), model);
  }
  const std::vector<int>& shape = array->shape;
  if (shape.size() != 2 || array->values.empty() || std::ssize(array->values) != 1LL * shape[0] * shape[1])
    section["dem"].fail(fmt::format("needs rows and columns, but has the shape {}", shape_text(shape)));
  if (std::ranges::any_of(array->values, [](double z) { return std::isinf(z); }))
    section["dem"].fail("has infinite values");
  const std::vector<double> sizes = section["cell_size"].numbers();
  if (sizes.empty() || sizes.size() > 2 || std::ranges::min(sizes) <= 0)
    section["cell_size"].fail("must be a number above 0, or two");
  const std::vector<double> origin = section["origin"] ? section["origin"].numbers() : std::vector{0.0, 0.0};
  if (origin.size() != 2) section["origin"].fail("must be the x and the y of the south-western corner");
  const formats::RasterGrid grid{.columns = shape[1],
                                 .rows = shape[0],
                                 .west = origin[0],
                                 .south = origin[1],
                                 .dx = sizes.front(),
                                 .dy = sizes.back()};
  Dem dem{.raster = {.grid = grid, .values = array->values}, .name = section["dem"].name()};
  reverse_rows(dem.raster.values, grid.rows);
  return dem;
}

/// Returns the name of its file or key.
std::filesystem::path take_mesh(const TomlValue& mesh, Case& model) {
  if (const MeshArrays* const arrays = mesh.mesh()) {
    model.terrain.mesh = connect_triangles(formats::mesh_from_arrays(*arrays, {mesh.name()}), {mesh.name()});
    return mesh.name();
  }
  std::filesystem::path file = mesh.path();
  read_mesh(file, file.extension() == ".node" || file.extension() == ".ele", model);
  return file;
}

void read_terrain(const TomlValue& section, Case& model) {
  section.allow_only({"dem", "mesh", "manning", "crs", "elevation_unit", "cell_size", "origin"});
  const TerrainOptions options = read_terrain_options(section);
  if (section["mesh"]) {
    const std::filesystem::path name = take_mesh(section["mesh"], model);
    if (section["dem"]) {
      drape_mesh(dem_of(section, model), options, model);
    } else {
      settle_mesh(name, options, model);
    }
  } else {
    if (!section["dem"]) section.fail("needs a dem or a mesh");
    take_dem(dem_of(section, model), options, model);
  }
  if (!section["manning"])
    section.fail("needs manning, Manning's n: a number (0 for no friction) or a raster");
  model.manning = read_field(section["manning"], {.without_data = {}}, model);
  check_manning(section["manning"], model);
}

void read_initial(const TomlValue& section, Case& model) {
  section.allow_only({"level", "depth", "u", "v"});
  if (section["level"] && section["depth"]) section.fail("has both a level and a depth; give one");
  model.depth = read_field(section["depth"], {.measure = FieldRules::height}, model);
  if (section["level"]) {
    const Field level =
        read_field(section["level"],
                   {.without_data = -INFINITY, .signed_values = true, .measure = FieldRules::height}, model);
    const Terrain& terrain = model.terrain;
    model.depth.values.resize(terrain.cells());
    for (int cell = 0; cell < terrain.cells(); ++cell) {
      model.depth.values[cell] = std::fmax(level[cell] - terrain.bed[cell], 0);
    }
  }
  model.u = read_field(section["u"], {.signed_values = true, .measure = FieldRules::speed}, model);
  model.v = read_field(section["v"], {.signed_values = true, .measure = FieldRules::speed}, model);
}

void read_solute(const TomlValue& section, Case& model) {
  section.allow_only({"name", "initial", "dispersion", "decay"});
  const std::string name = section["name"].text();
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (name.empty() || !std::ranges::all_of(name, plain)) {
    section["name"].fail("names files, so it takes only letters, digits, _ and -");
  }
  if (name == "water" || std::ranges::count(model.solutes, name, &Solute::name) > 0) {
    section["name"].fail("is taken");
  }
  model.solutes.push_back({name, read_field(section["initial"], {}, model),
                           section["dispersion"].non_negative(0), section["decay"].non_negative(0)});
}

void read_steady_state(const TomlValue& section, Case& model) {
  if (!section) return;
  section.allow_only({"tolerance", "after"});
  double settled = model.rain.maps.empty() ? 0 : model.rain.maps.back().start;
  for (const TimeSeries* series : model.series()) settled = std::max(settled, series->last_change());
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

void read_gauges(const TomlValue& section, Case& model) {
  section.allow_only({"file", "every", "arrival_depth"});
  OutputOptions& output = model.output;
  output.gauges = section["every"] ? Schedule{section["every"].positive()} : output.maps;
  output.arrival_depth = section["arrival_depth"].non_negative(output.arrival_depth);
  if (!section["file"] && !section["every"]) return;
  const formats::TableSource source = section["file"].rows();
  source.list_in(model.files);
  const formats::CsvTable table(source, formats::CsvTable::Hashes::names);
  const int id = table.column("id");
  const int x = table.column_with_any_unit("x");
  const int y = table.column_with_any_unit("y");
  const Point scale{coordinate_factor(table, x, model), coordinate_factor(table, y, model)};
  std::set<std::string> seen;
  for (int row = 0; row < table.rows(); ++row) {
    const std::string name(table.text(row, id));
    if (name.empty()) throw InputError(table.location(row), "this gauge has no id");
    if (!seen.insert(name).second) {
      throw InputError(table.location(row), fmt::format("two gauges are named \"{}\"", name));
    }
    const Point point{scale.x * table.number(row, x), scale.y * table.number(row, y)};
    model.gauges.push_back({name, locate(model.terrain, point, "gauge " + name, table.location(row))});
  }
}

}  // namespace

Field read_field(const TomlValue& value, const FieldRules& rules, Case& model) {
  if (value.is_text()) return read_field(value.path(), rules, model);
  if (const NumberArray* const array = value.array())
    return RasterSampler(model.terrain).take(*array, value.name(), rules, model.notes);
  return {rules.signed_values ? value.number(0) : value.non_negative(0)};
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
  section.allow_only({"every", "times", "formats", "cell_size", "flooded_depth"});
  output.maps.every = section["every"].positive(output.maps.every);
  for (const TomlValue& time : section["times"].items()) output.maps.times.push_back(time.non_negative());
  std::ranges::sort(output.maps.times);
  if (section["formats"]) output.geotiff = output.vtk = false;
  for (const TomlValue& format : section["formats"].items()) {
    const std::string name = format.choice({"geotiff", "vtk", "fluxos"});
    (name == "geotiff" ? output.geotiff : name == "vtk" ? output.vtk : output.fluxos) = true;
  }
  output.cell_size = section["cell_size"].positive(output.cell_size);
  output.flooded_depth = section["flooded_depth"].non_negative(output.flooded_depth);
}

Case read_case(const CaseKeys& keys, const Overrides& overrides) {
  const TomlValue root = formats::read_toml_case(keys, overrides);
  root.allow_only({"terrain", "physics", "initial", "solute", "boundary", "inflow", "rain", "infiltration",
                   "time", "scheme", "output", "gauges"});
  Case model{.keys = root.flattened()};
  if (!keys.file.empty()) model.files = {keys.file};
  const TomlValue time = root["time"].allow_only({"start", "end", "steady"});
  if (time["start"]) model.calendar.seconds = time["start"].time_stamp();
  model.end = time["end"].positive();
  const TomlValue physics = root["physics"].allow_only({"gravity", "mixing"});
  model.gravity = physics["gravity"].positive(model.gravity);
  model.mixing = physics["mixing"].non_negative(model.mixing);
  read_scheme(root["scheme"], model.numerics);
  read_terrain(root["terrain"], model);
  read_initial(root["initial"], model);
  for (const TomlValue& solute : root["solute"].items()) read_solute(solute, model);
  read_boundaries(root["boundary"], model);
  for (const TomlValue& inflow : root["inflow"].items()) read_inflow(inflow, model);
  read_rain(root["rain"], model);
  read_infiltration(root["infiltration"], model);
  read_steady_state(time["steady"], model);
  model.output.vtk = !model.terrain.grid;
  read_output(root["output"], model.output);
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
