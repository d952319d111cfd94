#pragma once

#include <string>
#include <utility>
#include <vector>

// Plain data that a program gives to a model, or gets from a run. Each object owns its numbers.

namespace fluvia {

/// Numbers on a grid. The last axis of the shape changes fastest, and NaN stands for no value.
struct NumberArray {
  std::vector<double> values;
  std::vector<int> shape;
};

/// It holds numbers or texts, and the other list is empty.
struct DataColumn {
  std::string name;
  std::vector<double> numbers;
  std::vector<std::string> texts;

  std::size_t size() const { return numbers.size() + texts.size(); }
};

/// Columns of one length, as a CSV file would hold them.
struct DataTable {
  std::vector<DataColumn> columns;

  /// The numbers of a column. Throws InputError if there is none of that name.
  const std::vector<double>& operator[](const std::string& name) const;
};

/// A mesh of straight-sided cells of one kind.
struct MeshArrays {
  /// Cells or faces with the same number of corners, which are points counted from 0, in Gmsh's order.
  struct Elements {
    std::vector<int> corners;
    int corners_of_each = 0;
  };

  int dimension = 2;
  std::vector<double> points;  ///< x, y and z of each.
  Elements cells;
  std::vector<std::pair<std::string, Elements>> boundaries;
};

}  // namespace fluvia
