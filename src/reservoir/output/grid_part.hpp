#pragma once

#include <string>
#include <vector>

#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// The main grid or one local grid, as files show it. In the main grid a host stands for all its cells.
class GridPart {
 public:
  /// -1 is the main grid.
  GridPart(const Case& model, int local_grid);
  /// The main grid, and then each local one.
  static std::vector<GridPart> all_of(const Case& model);

  int number() const { return number_; }
  const Mesh& mesh() const { return number_ < 0 ? *model_->reporting.mesh : *local().mesh; }
  const LocalGrid& local() const { return model_->grid.local_grids[number_]; }
  /// The indices in that mesh of the active cells, ascending.
  const std::vector<int>& active() const { return has_own_list_ ? active_ : model_->grid.cartesian_index; }

  /// From a value for each of the case's cells, one for each of `active`. A host has the sum of a field of
  /// volumes, and of any other the mean by pore volume.
  std::vector<double> values(const std::string& field, const std::vector<double>& of_cells) const;

 private:
  const Case* model_;
  int number_;
  bool has_own_list_;
  std::vector<int> active_;
};

}  // namespace fluvia::reservoir
