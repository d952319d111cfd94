#include "mhd/input/cell_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"
#include "formats/csv_reader.hpp"
#include "mhd/input/case.hpp"

namespace fluvia::mhd {
namespace {

void check_centres(const formats::CsvTable& table, int column, const Axis& axis, int stride) {
  for (int row = 0; row < table.rows() && axis.active(); ++row) {
    const double centre = axis.at(row / stride % axis.cells + 0.5);
    if (std::abs(table.number(row, column) - centre) <= axis.width_at(row / stride % axis.cells + 0.5) / 4)
      continue;
    throw InputError(table.location(row),
                     fmt::format("{} is {}, but this row's cell lies at {:.6g}; x changes fastest, then y",
                                 table.header()[column], table.text(row, column), centre));
  }
}

}  // namespace

double CellTable::sample(int column, const std::array<Axis, 3>& axes,
                         const std::array<double, 3>& place) const {
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    std::size_t row = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int cells = axes[axis].cells;
      const int upper = corner >> axis & 1;
      int below = static_cast<int>(std::floor(place[axis]));
      if (!axes[axis].periodic()) below = std::clamp(below, 0, std::max(cells - 2, 0));
      weight *= upper != 0 ? place[axis] - below : 1 - (place[axis] - below);
      row = row * cells + ((below + upper) % cells + cells) % cells;
    }
    sum += weight * columns[column][row];
  }
  return sum;
}

CellTable read_cell_table(const formats::TableSource& source, const std::vector<std::string>& known,
                          const std::array<Axis, 3>& axes, expr::Graph& graph) {
  const std::filesystem::path& file = source.name;
  const formats::CsvTable table(source);
  if (table.header().empty())
    throw InputError({file.string(), 1}, "the table needs a header, with some of " + join(known, ", "));
  if (table.rows() != 1LL * axes[0].cells * axes[1].cells * axes[2].cells) {
    throw InputError({file.string()},
                     fmt::format("the table has {} rows, but the grid has {} x {} x {} cells", table.rows(),
                                 axes[0].cells, axes[1].cells, axes[2].cells));
  }
  std::vector<bool> read(table.header().size());
  for (int axis = 0, stride = 1; axis < 3; stride *= axes[axis++].cells) {
    const auto column = table.find_column(axis_names[axis]);
    if (!column) continue;
    check_centres(table, *column, axes[axis], stride);
    read[*column] = true;
  }
  CellTable cells;
  source.list_in(cells.files);
  for (const std::string& name : known) {
    const auto column = table.find_column(name);
    if (!column) continue;
    cells.origins.push_back({file.string()});
    cells.names.push_back(name);
    cells.variables.push_back(graph.variable("table_" + name));
    cells.columns.push_back(table.numbers(*column));
    read[*column] = true;
  }
  if (const std::size_t other = std::find(read.begin(), read.end(), false) - read.begin();
      other < read.size()) {
    const std::string& name = table.header()[other];
    throw InputError(table.header_location(),
                     fmt::format("unknown column \"{}\"{}", name, suggestion(name, known)));
  }
  return cells;
}

void add_cell_array(const formats::TomlValue& value, const std::array<Axis, 3>& axes, expr::Graph& graph,
                    CellTable& table) {
  const NumberArray& array = *value.array();
  std::vector<int> given(array.shape.rbegin(), array.shape.rend());
  std::vector<int> grid = {axes[0].cells, axes[1].cells, axes[2].cells};
  for (std::vector<int>* shape : {&given, &grid}) std::erase(*shape, 1);
  if (std::ssize(array.values) != 1LL * axes[0].cells * axes[1].cells * axes[2].cells ||
      (given.size() > 1 && given != grid))
    value.fail(fmt::format("has {} cells along the axes from x on, but the grid has {}", shape_text(given),
                           shape_text(grid)));
  if (!std::ranges::all_of(array.values, [](double number) { return std::isfinite(number); }))
    value.fail("has values that are not finite");
  if (std::ranges::count(table.names, value.key()) > 0) value.fail("is a column of the table too; give one");
  table.origins.push_back(value.location());
  table.names.push_back(value.key());
  table.variables.push_back(graph.variable("table_" + value.key()));
  table.columns.push_back(array.values);
}

}  // namespace fluvia::mhd
