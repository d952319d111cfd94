#include "run/report/well_paths.hpp"

#include <algorithm>
#include <unordered_set>

#include "run/report/curves.hpp"

namespace fluvia::run::report {
namespace {

constexpr std::size_t most_wells = 2000;
constexpr long long most_well_points = 10'000;

void add_centre(const formats::VtkMesh& mesh, int cell, std::vector<double>& points) {
  const std::span<const int> nodes = nodes_of(mesh, cell);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double sum = 0;
    for (const std::size_t node : nodes) sum += mesh.points[3 * node + axis];
    points.push_back(sum / static_cast<double>(nodes.size()));
  }
}

/// `CsvWriter` puts a quote before a name that a spreadsheet would take for a formula.
std::string without_guard(const std::string& name) {
  return name.starts_with('\'') && name.find_first_of("=+-@") == 1 ? name.substr(1) : name;
}

}  // namespace

std::vector<WellPath> read_well_paths(const Run& run, const formats::VtkMesh& mesh) {
  const Table table = sample_table(run.file("well_cells.csv"), table_bytes);
  const int injects = table.find("injects");
  std::vector<WellPath> wells;
  for (std::size_t row = 0; injects >= 0 && row < table.keys.size(); ++row) {
    const double cell = table.columns[0][row];
    const bool is_in_mesh = cell >= 0 && cell < static_cast<double>(mesh.kinds.size());
    if (!is_in_mesh) continue;
    const std::string name = without_guard(table.keys[row]);
    if (wells.empty() || wells.back().name != name) wells.push_back({name, table.columns[injects][row] != 0});
    wells.back().cells.push_back(static_cast<int>(cell));
  }
  wells.resize(std::min(wells.size(), most_wells));
  for (WellPath& well : wells) {
    for (const int k : spread(std::ssize(well.cells), most_well_points / std::ssize(wells)))
      add_centre(mesh, well.cells[k], well.points);
  }
  return wells;
}

std::vector<int> wells_in(const Cut& cut, const std::vector<WellPath>& wells) {
  if (wells.empty() || cut.up < 0) return {};
  const bool from_above = cut.up != 2;
  std::unordered_set<int> cells;
  if (!from_above) cells.insert(cut.cells.begin(), cut.cells.end());
  std::vector<int> shown;
  for (int well = 0; well < std::ssize(wells); ++well) {
    if (from_above || std::ranges::any_of(wells[well].cells, [&](int cell) { return cells.contains(cell); }))
      shown.push_back(well);
  }
  return shown;
}

}  // namespace fluvia::run::report
