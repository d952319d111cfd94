#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "flood/input/read_case.hpp"
#include "flood/input/sections.hpp"
#include "flood/input/soils.hpp"
#include "flood/input/terrain_files.hpp"
#include "formats/csv_reader.hpp"

namespace fluvia::flood {
namespace {

using Json = nlohmann::ordered_json;
using std::filesystem::path;

std::optional<int> whole_number(const std::string& text) {
  const auto value = parse_integer(text);
  return value && std::in_range<int>(*value) ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

/// The settings of a modset.json, by dotted name. It remembers which were asked for.
class Modset {
 public:
  explicit Modset(const path& file) : file_(file), text_(read_text(file)) {
    try {
      root_ = Json::parse(text_, nullptr, true, true);
    } catch (const Json::parse_error& error) {
      throw InputError(location(error.byte), error.what());
    }
  }

  const Json* find(const std::string& name) {
    std::string pointer = "/" + name;
    std::ranges::replace(pointer, '.', '/');
    asked_.insert(name);
    return root_.contains(Json::json_pointer(pointer)) ? &root_[Json::json_pointer(pointer)] : nullptr;
  }

  template <class T>
  T get(const std::string& name, std::optional<T> fallback = {}) {
    const Json* value = find(name);
    if (value == nullptr && !fallback) fail(name, "is missing");
    try {
      return value != nullptr ? value->get<T>() : *fallback;
    } catch (const Json::type_error&) {
      fail(name, std::is_same_v<T, bool>     ? "must be true or false"
                 : std::is_same_v<T, double> ? "must be a number"
                                             : "must be text in quotes");
    }
  }

  double non_negative(const std::string& name, std::optional<double> fallback = {}) {
    const auto value = get<double>(name, fallback);
    if (value < 0) fail(name, "cannot be negative");
    return value;
  }

  std::vector<std::string> keys(const std::string& name) {
    std::vector<std::string> all;
    if (const Json* table = find(name)) {
      for (const auto& entry : table->items()) all.push_back(entry.key());
    }
    return all;
  }

  /// FLUXOS looks in the working folder. What is not there may lie beside this file.
  path file(const std::string& name, const std::string& ending = "") {
    const auto given = get<std::string>(name);
    for (const path& found : {find_file("", given), find_file(file_.parent_path(), given)}) {
      if (std::filesystem::exists(found.string() + ending)) return found;
    }
    fail(name, fmt::format("names {}{}, which is neither in the working folder nor here", given, ending));
  }

  /// The keys at the top that nothing asked for.
  std::vector<std::string> unused() const {
    std::vector<std::string> names;
    for (const auto& entry : root_.items()) {
      const auto within = [&](const std::string& name) {
        return name.substr(0, name.find('.')) == entry.key();
      };
      if (std::ranges::none_of(asked_, within)) names.push_back(entry.key());
    }
    return names;
  }

  Location location(const std::string& name) const {
    std::size_t at = 0;
    for (std::size_t from = 0, to = 0; to != name.npos; from = to + 1) {
      to = name.find('.', from);
      const std::size_t found = text_.find('"' + name.substr(from, to - from) + '"', at);
      if (found != text_.npos) at = found;
    }
    return location(at);
  }

  [[noreturn]] void fail(const std::string& name, const std::string& what) const {
    throw InputError(location(name), name + " " + what);
  }

 private:
  Location location(std::size_t byte) const {
    return {file_.string(), 1 + static_cast<int>(std::ranges::count(text_.substr(0, byte), '\n'))};
  }

  path file_;
  std::string text_;
  Json root_;
  std::set<std::string> asked_;
};

/// Returns the DEM's cell size.
double read_terrain(Modset& modset, Case& model) {
  Terrain& terrain = model.terrain;
  const path dem = modset.file("DEM_FILE");
  take_dem(read_dem(dem, model), {}, model);
  const double cell_size = terrain.grid->dx;
  const double roughness = modset.non_negative("ROUGNESS_HEIGHT");
  const std::string type = to_lower(modset.get<std::string>("MESH_TYPE", "regular"));
  const std::string format = to_lower(modset.get<std::string>("MESH_FORMAT", "gmsh"));
  if (type != "regular" && type != "triangular") modset.fail("MESH_TYPE", "must be regular or triangular");
  bool from_dem = true;
  if (type == "triangular") {
    const bool triangle = format == "triangle" || format == "tri";
    if (!triangle && format != "gmsh" && format != "msh")
      modset.fail("MESH_FORMAT", "must be gmsh or triangle");
    const TerrainOptions options{.coordinates = terrain.frame.coordinates, .zero_is_nodata = true};
    const path mesh = modset.file("MESH_FILE", triangle ? ".node" : "");
    terrain = {};
    model.notes.clear();  // Those of the DEM as a terrain.
    read_mesh(mesh, triangle, model);
    from_dem = triangle || std::ranges::all_of(terrain.mesh.elevations, [](double z) { return z == 0; });
    if (from_dem) {
      drape_mesh(read_dem(dem, model), options, model);
    } else {
      settle_mesh(mesh, options, model);
    }
  }
  const int before = terrain.active_cells();
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    const auto no_data = [&](int node) { return terrain.mesh.elevations[node] <= 0; };
    if (from_dem ? terrain.bed[cell] == 0 : std::ranges::any_of(terrain.mesh.corners[cell], no_data)) {
      terrain.bed[cell] = NAN;
    }
  }
  const int left_out = before - terrain.active_cells();
  if (left_out == before)
    modset.fail("DEM_FILE", "leaves no cell: to FLUXOS an elevation of 0 means no data");
  if (left_out > 0) {
    model.notes.push_back(
        fmt::format("{} cells take no part: to FLUXOS an elevation of 0 means no data", left_out));
  }
  model.manning = {terrain.grid ? std::pow(roughness, 1. / 6) / 26 : roughness};
  model.notes.push_back(
      fmt::format("ROUGNESS_HEIGHT gives Manning's n = {:.3g}{}; unlike in FLUXOS, shallower water moves too",
                  model.manning.uniform, terrain.grid ? " by Strickler's formula" : ""));
  return cell_size;
}

void read_boundaries(Modset& modset, Case& model) {
  const Terrain& terrain = model.terrain;
  const std::vector<TimeSeries> clean(model.solutes.size());
  if (terrain.grid) {  // Water falls freely over the edge of the data, as over a weir.
    model.boundaries = {{"edge of the data", BoundaryKind::depth, 0, clean, terrain.rim()}};
    std::ranges::copy(terrain.rim(true), std::back_inserter(model.boundaries[0].faces));
    return;
  }
  std::map<Face, bool> open;
  std::optional<bool> open_by_default;
  for (const std::string& tag : modset.keys("BOUNDARY_CONDITIONS")) {
    const std::string name = "BOUNDARY_CONDITIONS." + tag;
    const bool outflow =
        modset.get<std::string>(modset.find(name)->is_object() ? name + ".type" : name) != "wall";
    if (!open_by_default) open_by_default = outflow;
    const auto group = terrain.mesh.groups.find(whole_number(tag).value_or(-1));
    if (group == terrain.mesh.groups.end()) {
      model.notes.push_back(fmt::format("{}: the mesh has no edge with this tag", name));
      continue;
    }
    for (const Face& face : group->second.faces) open[face] = outflow;
  }
  Boundary outflow{"outer", BoundaryKind::outflow, 0, clean};
  for (const Face& face : terrain.rim()) {
    if (open.contains(face) ? open[face] : open_by_default.value_or(true)) outflow.faces.push_back(face);
  }
  if (!outflow.faces.empty()) model.boundaries.push_back(std::move(outflow));
}

/// A row holds for the interval before its time, and nothing comes after the last.
void read_forcing(const path& file, double unit, TimeSeries& water, std::vector<TimeSeries>& concentrations,
                  Case& model) {
  model.files.push_back(file);
  const formats::CsvTable table(file);
  std::vector<double> times = {0};
  std::array<std::vector<double>, 2> columns;
  if (table.columns() < 2 + std::ssize(model.solutes)) {
    throw InputError(table.header_location(), "the columns must be time, rate and concentration");
  }
  for (int row = 0; row < table.rows(); ++row) {
    if (table.location(row).line == 1) continue;  // The header, which may be numbers.
    const double time = table.number(row, 0);
    if (time < times.back()) throw InputError(table.location(row), "times must rise, from 0");
    if (time == times.back()) continue;
    times.push_back(time);
    for (int k = 0; k <= std::ssize(model.solutes); ++k) {
      columns[k].push_back(table.number(row, 1 + k));
      if (columns[k].back() < 0) throw InputError(table.location(row), "the values cannot be negative");
    }
  }
  if (times.size() == 1) throw InputError({file.string()}, "the file has no row after time 0");
  for (auto& column : columns) column.push_back(0);
  water = TimeSeries(times, columns[0], TimeSeries::Interpolation::step).scaled(unit);
  if (!model.solutes.empty()) concentrations = {{times, columns[1], TimeSeries::Interpolation::step}};
  model.end = std::max(model.end, times.back());
}

void read_sources(Modset& modset, double cell_size, Case& model) {
  model.rain.concentrations.resize(model.solutes.size());
  if (!modset.get<std::string>("METEO_FILE", "").empty()) {
    read_forcing(modset.file("METEO_FILE"), 1e-3 / 86400, model.rain.rate, model.rain.concentrations, model);
  }
  if (!modset.get<std::string>("INFLOW_FILE.FILENAME", "").empty()) {
    const std::string place = "INFLOW_FILE.DISCHARGE_LOCATION";
    const Point point{modset.get<double>(place + ".X_COORDINATE"),
                      modset.get<double>(place + ".Y_COORDINATE")};
    Inflow inflow{inflow_cells(model, point, model.terrain.grid ? 0 : cell_size, modset.location(place))};
    read_forcing(modset.file("INFLOW_FILE.FILENAME"), 1, inflow.discharge, inflow.concentrations, model);
    model.inflows.push_back(std::move(inflow));
  }
  if (model.end == 0) modset.fail("METEO_FILE", "or INFLOW_FILE is needed: their last time ends the run");
}

void read_soils(Modset& modset, Case& model) {
  if (!modset.get<bool>("SOIL_INFILTRATION.STATUS", false)) return;
  Infiltration& infiltration = model.infiltration;
  infiltration.law = InfiltrationLaw::horton;
  if (!modset.get<std::string>("SOIL_INFILTRATION.SOIL_MAP", "").empty()) {
    infiltration.ids = read_field(modset.file("SOIL_INFILTRATION.SOIL_MAP"), {.without_data = -1}, model);
  }
  for (const std::string& id : modset.keys("SOIL_INFILTRATION.SOIL_TYPES")) {
    const std::string name = "SOIL_INFILTRATION.SOIL_TYPES." + id;
    if (!whole_number(id)) modset.fail(name, "must be named by a whole number");
    const std::string texture = to_lower(modset.get<std::string>(name + ".USDA_CLASS", ""));
    if (!texture.empty() && std::ranges::count(soil_class_names(), texture) == 0) {
      modset.fail(name + ".USDA_CLASS", "is no soil class" + suggestion(texture, soil_class_names()));
    }
    Infiltration::Soil soil = texture.empty() ? Infiltration::Soil{0, 0, 2.78e-4} : horton_soil(texture);
    soil[0] = modset.non_negative(name + ".Ks", soil[0]);
    soil[1] = modset.non_negative(name + ".f0", texture.empty() ? 5 * soil[0] : soil[1]);
    soil[2] = modset.non_negative(name + ".k", soil[2]);
    infiltration.soils[*whole_number(id)] = soil;
  }
  note_unknown_soils(model);
}

/// Starts from the latest `<seconds>.txt`, whose "x" runs to the north.
void read_restart(Modset& modset, Case& model) {
  const Terrain& terrain = model.terrain;
  if (!terrain.grid) modset.fail("RESTART", "works on the regular grid only");
  std::map<int, path> saved;
  for (const auto& entry : std::filesystem::directory_iterator(modset.file("OUTPUT.OUTPUT_FOLDER"))) {
    const auto seconds = whole_number(entry.path().stem().string());
    if (seconds && entry.path().extension() == ".txt") saved[*seconds] = entry.path();
  }
  if (saved.empty()) modset.fail("RESTART", "finds no <seconds>.txt in OUTPUT_FOLDER");
  model.start = saved.rbegin()->first;
  model.files.push_back(saved.rbegin()->second);
  model.notes.push_back("starting from " + model.files.back().string());
  const formats::CsvTable table(model.files.back());
  if (table.columns() < 15) throw InputError(table.header_location(), "an output of FLUXOS has 15 columns");
  for (Field* field : {&model.depth, &model.u, &model.v, &model.wet_time})
    field->values.resize(terrain.cells());
  for (Solute& solute : model.solutes) solute.initial.values.resize(terrain.cells());
  const formats::RasterGrid& grid = *terrain.grid;
  for (int row = 0; row < table.rows(); ++row) {
    const Point centre{grid.west + (table.number(row, 1) - 0.5) * grid.dx,
                       grid.south + (table.number(row, 0) - 0.5) * grid.dy};
    const int cell =
        locate(terrain, reproject(terrain.frame.from_terrain, centre), "the water", table.location(row));
    const double depth = table.number(row, 5);
    if (depth <= 0) continue;
    model.depth.values[cell] = depth;
    model.v.values[cell] = table.number(row, 8) / (depth * grid.dx);
    model.u.values[cell] = table.number(row, 9) / (depth * grid.dy);
    model.wet_time.values[cell] = 3600 * table.number(row, 14);
    for (Solute& solute : model.solutes) solute.initial.values[cell] = std::max(table.number(row, 11), 0.0);
  }
}

}  // namespace

Case read_fluxos_case(const CaseKeys& keys, const Overrides& overrides) {
  Modset modset(keys.file);
  Case model{.files = {keys.file}, .gravity = 9.80665};
  const double cell_size = read_terrain(modset, model);
  if (modset.get<bool>("EXTERNAL_MODULES.ADE_TRANSPORT.STATUS", false)) {
    model.solutes = {{"solute", {}, modset.non_negative("EXTERNAL_MODULES.ADE_TRANSPORT.D_COEF")}};
  }
  read_boundaries(modset, model);
  read_sources(modset, cell_size, model);
  read_soils(modset, model);
  if (modset.get<bool>("RESTART", false)) read_restart(modset, model);
  if (modset.get<bool>("STEADY_STATE.STATUS", false)) {
    model.steady = {.per_step = modset.non_negative("STEADY_STATE.TOLERANCE", 1e-6),
                    .after = modset.non_negative("STEADY_STATE.MIN_TIME", 0)};
  }
  OutputOptions& output = model.output;
  output.maps.every = modset.non_negative("OUTPUT.PRINT_STEP");
  output.flooded_depth = modset.non_negative("OUTPUT.H_MIN_TO_PRINT", output.flooded_depth);
  output.vtk = !model.terrain.grid;

  const TomlValue settings =
      formats::toml_overrides(overrides, keys.changes).allow_only({"scheme", "output", "time"});
  model.keys = settings.flattened();
  read_scheme(settings["scheme"], model.numerics);
  read_output(settings["output"], output);
  model.end = settings["time"].allow_only({"end"})["end"].positive(model.end);
  if (model.start >= model.end) modset.fail("RESTART", fmt::format("starts at the end, {} s", model.end));
  if (const auto unused = modset.unused(); !unused.empty()) {
    model.notes.push_back("these keys do not bear on the result, and are skipped: " + join(unused, ", "));
  }
  return model;
}

}  // namespace fluvia::flood
