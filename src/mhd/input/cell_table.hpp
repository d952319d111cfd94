#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "expr/graph.hpp"
#include "formats/toml_case.hpp"

namespace fluvia::mhd {

struct Axis;

/// Initial values at the centres of the cells, with x changing fastest, as in final.csv.
struct CellTable {
  std::vector<std::filesystem::path> files;
  std::vector<Location> origins;  ///< Of each column.
  std::vector<std::string> names;
  std::vector<expr::Expr> variables;  ///< They stand for the columns in formulas.
  std::vector<std::vector<double>> columns;

  /// A column's value at a place that is given in cells from the first centre. It is linear between centres
  /// and beyond the last ones, or periodic.
  double sample(int column, const std::array<Axis, 3>& axes, const std::array<double, 3>& place) const;
};

/// `known` lists the columns that it may have, beside the coordinates, which are checked.
CellTable read_cell_table(const formats::TableSource& source, const std::vector<std::string>& known,
                          const std::array<Axis, 3>& axes, expr::Graph& graph);

/// Adds a program's array, of the shape {z, y, x}, as the column that its key names.
void add_cell_array(const formats::TomlValue& value, const std::array<Axis, 3>& axes, expr::Graph& graph,
                    CellTable& table);

}  // namespace fluvia::mhd
