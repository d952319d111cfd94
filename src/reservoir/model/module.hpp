#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reservoir/model/curve.hpp"
#include "reservoir/physics/features.hpp"

namespace fluvia::reservoir {

/// A step in the evaluation of a cell. One whose first output another has given runs after that, and may
/// change it.
struct PropertyStep {
  std::string function;  ///< It takes the cell.
  std::vector<std::string> outputs;
  std::vector<std::string> inputs;
};

/// An injector's connection as a step begins. Speed and throughput are volumes of water over its wall's area.
struct Injection {
  const std::string& well;
  const std::map<std::string, int>& tables;  ///< Those that `SetWellTables` has given the well.
  double concentration;
  double speed;
  double throughput;
};

/// What holds at the wall for that step.
struct Wear {
  double resistance = 0;  ///< The loss of pressure for each speed.
  double kept_share = 1;  ///< Of the module's component.
};

/// Optional physics that adds one component. Its unknown is its mass in a surface volume of its carrier, or
/// with `no_carrier` its saturation. docs/extending.md tells how to write one.
struct Module {
  struct Table {
    std::vector<Curve> curves;  ///< One for each region.
    bool flat_ends = false;     ///< Else the end pieces go on.
  };

  std::string name;  ///< Of the component, in lower case.
  int carrier = water;
  /// With this it is the last module, and its unknown is an attribute of the component before, such as the
  /// length of its molecules. An injector gives as much of it as of that component, and the wall destroys a
  /// part.
  std::function<Wear(const Injection&)> wear;

  // Its device code.
  std::string header;
  std::string terms;                ///< The struct of its terms, in which `{}` stands for its slot.
  std::vector<PropertyStep> steps;  ///< Their functions are members of that.
  ModuleNumbers numbers{};

  // These become its `ModuleView`. Planes are in the case's order.
  std::array<Table, 2> tables;
  std::vector<double> of_regions;
  std::vector<double> of_cells;
  std::vector<double> of_flow;
  double amount_scale = 1;

  std::vector<double> initial_concentration;
  std::string memory_name;  ///< In checkpoints, for the planes that cells remember. They start at zero.

  // Its results.
  char letter = 0;           ///< In the vectors of wells and groups: the C of WCPR.
  std::string suffix;        ///< After the letters of those: the FOA of WTPRFOA.
  std::string block_vector;  ///< Without the B.
  std::string field_name;
  /// One of its properties that is a result too.
  struct Shown {
    int property = 0;
    std::string field_name;
    std::string block_vector;
    bool is_concentration = false;  ///< In the unit of its unknown; else it has none.
  };
  std::vector<Shown> shown;
  std::string beyond_adjoint;  ///< What it has that the adjoint does not cover, if anything.
};

}  // namespace fluvia::reservoir
