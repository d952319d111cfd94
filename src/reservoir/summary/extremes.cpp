#include <algorithm>
#include <cmath>
#include <numeric>

#include "reservoir/model/mesh.hpp"
#include "reservoir/summary/summary.hpp"

// The vectors that look at every cell: the greatest pressure, and the extent of the gas.

namespace fluvia::reservoir {
namespace {

/// A cell belongs to the plume above this saturation of gas.
constexpr double least_plume_saturation = 0.01;

/// With the cells listed, all ranks get their values.
std::vector<int> all_cells(const Grid& grid) {
  std::vector<int> cells(grid.cell_count());
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

/// The grid as it is seen from above.
class Plan {
 public:
  explicit Plan(const Case& model) : cells_(all_cells(model.grid)) {
    const Mesh& mesh = *model.reporting.mesh;
    areas_.resize(mesh.stride(2));
    for (const int cell : model.grid.cartesian_index) {
      const CellShape shape = mesh.shape(cell);
      const int column = columns_.emplace_back(cell % mesh.stride(2));
      if (shape.size[2] > 0) areas_[column] = std::max(areas_[column], shape.volume / shape.size[2]);
      centres_.push_back(mesh.centre_of(cell));
    }
    for (const auto& [cell, component] : model.capacity.sources) {
      if (component == gas) sources_.push_back(cell);
    }
  }

  double area(const Readings& now) const {
    double sum = 0;
    for (const int cell : plume(now)) sum += areas_[columns_[cell]];
    return sum;
  }

  /// The greatest distance of the plume from the nearest place at which gas has been injected.
  double reach(const Readings& now) const {
    std::vector<int> inlets = sources_;
    for (const WellResult& well : now.wells) {
      for (const ConnectionResult& connection : well.connections) {
        if (well.injected.total.surface[gas] > 0 && connection.injected[gas] > 0)
          inlets.push_back(connection.cell);
      }
    }
    double greatest = 0;
    for (const int cell : inlets.empty() ? std::vector<int>() : plume(now)) {
      double nearest = unlimited;
      for (const int inlet : inlets)
        nearest = std::min(
            nearest, std::hypot(centres_[cell].x - centres_[inlet].x, centres_[cell].y - centres_[inlet].y));
      greatest = std::max(greatest, nearest);
    }
    return greatest;
  }

 private:
  /// One cell of each column that holds gas.
  std::vector<int> plume(const Readings& now) const {
    const std::vector<double> saturations = now.cell_values(CellField::gas_saturation, cells_);
    std::vector<bool> seen(areas_.size());
    std::vector<int> found;
    for (const int cell : cells_) {
      if (saturations[cell] <= least_plume_saturation || seen[columns_[cell]]) continue;
      seen[columns_[cell]] = true;
      found.push_back(cell);
    }
    return found;
  }

  std::vector<int> cells_;
  std::vector<int> columns_;
  std::vector<Point> centres_;
  std::vector<double> areas_;  ///< Of each column.
  std::vector<int> sources_;
};

}  // namespace

bool Summary::add_pressure_peak(const SummaryRequest& request) {
  const bool is_relative = request.mnemonic == "FPRLIM";
  if (is_relative ? model_.reporting.pressure_limits.empty() : request.mnemonic != "FPRMAX") return false;
  add(request.mnemonic, "", 0, is_relative ? Measure::none : Measure::pressure,
      [is_relative, cells = all_cells(model_.grid),
       &limits = model_.reporting.pressure_limits](const Readings& now) {
        std::vector<double> pressures = now.cell_values(CellField::pressure, cells);
        if (is_relative) std::ranges::transform(pressures, limits, pressures.begin(), std::divides());
        return std::ranges::max(pressures);
      });
  return true;
}

bool Summary::add_plume(const SummaryRequest& request) {
  const bool is_area = request.mnemonic == "FPLAREA";
  if (is_area ? model_.reporting.mesh->polyhedra() != nullptr : request.mnemonic != "FPLDIST") return false;
  add(request.mnemonic, "", 0, is_area ? Measure::area : Measure::length,
      [is_area, plan = std::make_shared<const Plan>(model_)](const Readings& now) {
        return is_area ? plan->area(now) : plan->reach(now);
      });
  return true;
}

}  // namespace fluvia::reservoir
