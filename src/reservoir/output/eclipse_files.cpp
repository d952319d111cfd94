#include "reservoir/output/eclipse_files.hpp"

#include <algorithm>
#include <cmath>

#include "base/calendar.hpp"
#include "reservoir/model/mesh.hpp"
#include "reservoir/output/cell_fields.hpp"

namespace fluvia::reservoir {
namespace {

using formats::EclipseFile;

/// The lengths of each well's and each connection's entries.
constexpr int well_integers = 155;
constexpr int well_names = 3;
constexpr int connection_integers = 25;
constexpr int connection_reals = 41;

std::vector<float> single(const std::vector<double>& values, double unit = 1) {
  std::vector<float> result(values.size());
  std::ranges::transform(values, result.begin(),
                         [&](double value) { return static_cast<float>(value / unit); });
  return result;
}

/// The hour, the minute and the microseconds.
std::array<int, 3> clock_time(const Date& date) {
  const int minutes = static_cast<int>(date.seconds / 60);
  return {minutes / 60, minutes % 60, static_cast<int>(std::lround((date.seconds - 60 * minutes) * 1e6))};
}

struct WellCounts {
  int wells = 0;
  int connections = 0;  ///< The most in one well.
};

void write_headers(EclipseFile& file, const Case& model, double time, int step, const WellCounts& counts) {
  const Date date = Date{}.after(static_cast<double>(model.start) + time);
  const auto [hour, minute, microseconds] = clock_time(date);
  const auto [nx, ny, nz] = model.grid.dimensions;
  const int phases = model.phases[oil] + 2 * model.phases[water] + 4 * model.phases[gas];
  const std::map<int, int> entries{{1, 201802},
                                   {2, system_code(model.reporting.units)},
                                   {8, nx},
                                   {9, ny},
                                   {10, nz},
                                   {11, model.grid.cell_count()},
                                   {14, phases},
                                   {16, counts.wells},
                                   {17, counts.connections},
                                   {24, well_integers},
                                   {27, well_names},
                                   {32, connection_integers},
                                   {33, connection_reals},
                                   {64, date.day},
                                   {65, date.month},
                                   {66, date.year},
                                   {68, step},
                                   {94, 100},
                                   {163, counts.wells},
                                   {206, hour},
                                   {207, minute},
                                   {410, microseconds}};
  std::vector<int> integers(411);
  for (const auto& [position, value] : entries) integers[position] = value;
  file.integers("INTEHEAD", integers);
  std::vector<int> flags(121);
  flags[0] = model.dissolved_gas;
  flags[1] = model.vaporised_oil;
  file.logicals("LOGIHEAD", flags);
  std::vector<double> numbers(229);
  numbers[0] = time / model.reporting.units.time;
  file.doubles("DOUBHEAD", numbers);
}

/// The faces by axis and first cell, and those that join no neighbours.
struct SortedFaces {
  std::array<std::vector<float>, 3> along;
  std::vector<int> first;
  std::vector<int> second;
  std::vector<float> others;
};

SortedFaces sort_faces(const Case& model) {
  const Grid& grid = model.grid;
  SortedFaces sorted;
  for (std::vector<float>& values : sorted.along) values.resize(grid.cell_count());
  for (const Face& face : grid.faces) {
    const int first = grid.cartesian_index[face.first];
    const int second = grid.cartesian_index[face.second];
    const auto value = static_cast<float>(face.transmissibility / model.reporting.units.transmissibility());
    if (const int axis = model.reporting.mesh->axis_between(first, second); axis >= 0) {
      sorted.along[axis][face.first] = value;
    } else {
      sorted.first.push_back(first + 1);
      sorted.second.push_back(second + 1);
      sorted.others.push_back(value);
    }
  }
  return sorted;
}

std::vector<float> corner_depths(const Mesh& mesh, double unit) {
  const auto [nx, ny, nz] = mesh.dimensions;
  std::vector<float> depths;
  depths.reserve(std::size_t{8} * mesh.size());
  for (int k = 0; k < 2 * nz; ++k) {
    for (int j = 0; j < 2 * ny; ++j) {
      for (int i = 0; i < 2 * nx; ++i) {
        depths.push_back(static_cast<float>(
            mesh.corner_depth(i / 2, j / 2, k / 2, i % 2 + 2 * (j % 2) + 4 * (k % 2)) / unit));
      }
    }
  }
  return depths;
}

void write_geometry(EclipseFile file, const Case& model, const SortedFaces& faces) {
  const Reporting& reporting = model.reporting;
  const Mesh& mesh = *reporting.mesh;
  file.integers("FILEHEAD", std::array<int, 100>{3, 2007, 0, 0, 0, 0, mesh.has_pillars() ? 0 : 1});
  if (!reporting.map_units.empty()) file.texts("MAPUNITS", std::array{reporting.map_units.substr(0, 8)});
  if (!reporting.map_axes.empty()) file.reals("MAPAXES", single(reporting.map_axes));
  file.texts("GRIDUNIT", std::array<std::string, 2>{
                             std::array{"METRES", "FEET", "CM"}[system_code(reporting.units) - 1], ""});
  std::array<int, 100> head{1, mesh.dimensions[0], mesh.dimensions[1], mesh.dimensions[2]};
  head[24] = 1;  // One reservoir.
  file.integers("GRIDHEAD", head);
  file.reals("COORD", single(mesh.pillars(), reporting.units.length));
  file.reals("ZCORN", corner_depths(mesh, reporting.units.length));
  std::vector<int> active(mesh.size());
  for (const int cell : model.grid.cartesian_index) active[cell] = 1;
  file.integers("ACTNUM", active);
  file.integers("ENDGRID", {});
  if (!faces.first.empty()) {
    file.integers("NNCHEAD", std::array<int, 10>{static_cast<int>(faces.first.size())});
    file.integers("NNC1", faces.first);
    file.integers("NNC2", faces.second);
  }
  file.flush();
}

void write_static_properties(EclipseFile file, const Case& model, const SortedFaces& faces,
                             const std::vector<formats::VtkArray>& more) {
  const Mesh& mesh = *model.reporting.mesh;
  const std::vector<int>& active = model.grid.cartesian_index;
  write_headers(file, model, 0, 0, {});
  for (const formats::VtkArray& field : static_fields(model)) {
    std::vector<float> values = single(field.values);
    // This array alone covers the inactive cells too.
    if (field.name == "PORV") {
      std::vector<float> all(mesh.size());
      for (std::size_t cell = 0; cell < active.size(); ++cell) all[active[cell]] = values[cell];
      values = std::move(all);
    }
    file.reals(field.name, values);
  }
  for (const formats::VtkArray& field : more) file.reals(field.name, single(field.values));
  std::array<std::vector<double>, 3> sizes;
  for (const int cell : active) {
    const CellShape shape = mesh.shape(cell);
    for (int axis = 0; axis < 3; ++axis) sizes[axis].push_back(shape.size[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    file.reals(std::string("D") + "XYZ"[axis], single(sizes[axis], model.reporting.units.length));
    file.reals(std::string("TRAN") + "XYZ"[axis], faces.along[axis]);
  }
  for (const auto& [name, numbers] : region_fields(model)) file.integers(name, numbers);
  if (!faces.others.empty()) file.reals("TRANNNC", faces.others);
  file.flush();
}

/// Enough for a viewer to draw each well, with its kind and its open connections.
void write_wells(EclipseFile& file, const Case& model, const Readings& results, const WellCounts& counts) {
  const std::size_t slots = static_cast<std::size_t>(counts.wells) * counts.connections;
  std::vector<int> wells(static_cast<std::size_t>(counts.wells) * well_integers);
  std::vector<std::string> names(static_cast<std::size_t>(counts.wells) * well_names);
  std::vector<int> connections(slots * connection_integers);
  std::vector<float> factors(slots * connection_reals);
  for (std::size_t index = 0; index < static_cast<std::size_t>(counts.wells); ++index) {
    const Well& well = *results.in_force->wells[index];
    const WellResult& now = results.wells[index];
    const auto [head_i, head_j] = well.head;
    std::size_t slot = index * counts.connections;
    int head_k = 0;
    for (const Connection& connection : well.connections) {
      const auto [i, j, k] = model.reporting.mesh->position(model.grid.cartesian_index[connection.cell]);
      const auto state = std::ranges::find(now.connections, connection.cell, &ConnectionResult::cell);
      const int number = static_cast<int>(&connection - well.connections.data()) + 1;
      const bool open =
          state != now.connections.end() && now.status != WellStatus::shut ? state->open : connection.open;
      if (number == 1) head_k = k;
      std::ranges::copy(
          std::array{number, i + 1, j + 1, k + 1, 0, int{open}, 0, 0, 0, 0, 0, 0, connection.completion, 3},
          &connections[slot * connection_integers]);
      factors[slot * connection_reals] =
          static_cast<float>(connection.factor / model.reporting.units.transmissibility());
      factors[slot++ * connection_reals + 1] =
          static_cast<float>(connection.depth / model.reporting.units.length);
    }
    const int kind = well.producer ? 1 : std::array{3, 2, 4}[well.phase];
    const int status = now.status == WellStatus::open ? 1 : now.status == WellStatus::stopped ? 0 : -1000;
    std::ranges::copy(
        std::array{head_i + 1, head_j + 1, head_k + 1, 0, static_cast<int>(well.connections.size()),
                   well.group, kind, 0, 0, 0, status},
        &wells[index * well_integers]);
    names[index * well_names] = model.schedule.well_names[index].substr(0, 8);
  }
  file.integers("IWEL", wells);
  file.texts("ZWEL", names);
  file.integers("ICON", connections);
  file.reals("SCON", factors);
}

}  // namespace

void write_grid_files(run::Folder& folder, const std::string& name, const Case& model,
                      const std::vector<formats::VtkArray>& more) {
  const SortedFaces faces = sort_faces(model);
  write_geometry(EclipseFile(folder.file(name + ".EGRID")), model, faces);
  write_static_properties(EclipseFile(folder.file(name + ".INIT")), model, faces, more);
}

void write_summary_index(const std::filesystem::path& path, const Case& model, const Summary& summary) {
  std::vector<std::string> mnemonics;
  std::vector<std::string> names;
  std::vector<std::string> unit_names;
  std::vector<int> numbers;
  for (const SummaryVector& vector : summary.vectors()) {
    mnemonics.push_back(vector.mnemonic);
    names.push_back(vector.name.empty() ? ":+:+:+:+" : vector.name);
    numbers.push_back(vector.number);
    unit_names.push_back(vector.unit.name);
  }
  const auto [nx, ny, nz] = model.grid.dimensions;
  const Date start = Date{}.after(static_cast<double>(model.start));
  const auto [hour, minute, microseconds] = clock_time(start);
  const bool has_long_name =
      std::ranges::any_of(names, [](const std::string& name) { return name.size() > 8; });
  EclipseFile file(path);
  file.integers("INTEHEAD", std::array{system_code(model.reporting.units), 100});
  file.texts("RESTART", std::vector<std::string>(9));
  file.integers("DIMENS", std::array{static_cast<int>(mnemonics.size()), nx, ny, nz, 0, 0});
  file.texts("KEYWORDS", mnemonics);
  file.texts(has_long_name ? "NAMES" : "WGNAMES", names);
  file.integers("NUMS", numbers);
  file.texts("UNITS", unit_names);
  file.integers("STARTDAT", std::array{start.day, start.month, start.year, hour, minute, microseconds});
  file.flush();
}

void append_summary(EclipseFile& file, int step, const std::vector<double>& values) {
  file.integers("SEQHDR", std::array{step});
  file.integers("MINISTEP", std::array{step - 1});
  file.reals("PARAMS", single(values));
  file.flush();
}

void append_restart(EclipseFile& file, int step, const Case& model, const Readings& results,
                    const std::vector<formats::VtkArray>& fields) {
  WellCounts counts;
  // Wells are numbered as they are defined, so those that exist come first.
  for (const auto& well : results.in_force->wells) {
    if (!well || step == 0) break;
    ++counts.wells;
    counts.connections = std::max({counts.connections, static_cast<int>(well->connections.size()), 1});
  }
  file.integers("SEQNUM", std::array{step});
  write_headers(file, model, results.time, step, counts);
  if (counts.wells > 0) write_wells(file, model, results, counts);
  file.message("STARTSOL");
  for (const formats::VtkArray& field : fields) file.reals(field.name, single(field.values));
  file.message("ENDSOL");
  file.flush();
}

}  // namespace fluvia::reservoir
