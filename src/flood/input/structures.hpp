#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flood/input/terrain.hpp"
#include "flood/input/time_series.hpp"
#include "flood/physics/barrier.hpp"

// What people have built on the terrain, in SI units. Levels are those of the terrain.

namespace fluvia::flood {

/// A face along a levee or a bridge. It is listed once, from the cell with the lower number.
struct BarrierFace {
  Face face;
  Barrier<double> barrier;
};

/// A gap in a levee that widens alike to both sides.
struct Breach {
  /// A face, and the stretch of the levee that it stands for, in metres from the middle of the breach.
  struct Part {
    int barrier;
    double from;
    double to;
  };

  std::string name;
  std::vector<Part> parts;
  std::array<int, 2> cells{};  ///< On the two sides of its middle.
  double start = INFINITY;
  double trigger = INFINITY;  ///< It also starts once the water on either side reaches this level.
  double sill = 0;
  double width = 0;
  double duration = 0;  ///< Of the widening.
};

/// The constants of an inlet in FHWA's Hydraulic Design of Highway Culverts (HDS-5, 2012), tables A.1 and
/// C.2.
struct CulvertInlet {
  const char* name;
  bool circular;
  double k;  ///< With `m`, for an unsubmerged inlet.
  double m;
  double c;  ///< With `y`, for a submerged one.
  double y;
  double entrance_loss;
  double slope_factor = -0.5;
};

/// One of a culvert's barrels.
struct Barrel {
  CulvertInlet inlet{};
  double width = 0;
  double height = 0;
  double length = 0;
  double manning = 0;
  std::array<double, 2> inverts{};
};

/// The cells at the two ends of a culvert or a pump. A pump's second end may have none.
using Ends = std::array<std::vector<int>, 2>;

struct Culvert {
  std::string name;
  Ends ends;
  Barrel barrel;
  int barrels = 1;
  bool flap = false;  ///< No water flows back.
};

struct Pump {
  std::string name;
  Ends ends;
  TimeSeries discharge;
  double on = -INFINITY;  ///< The levels at its intake at which it starts and stops.
  double off = -INFINITY;
};

/// A line through which the discharge is measured: the faces that lead from its left to its right.
struct CrossSection {
  std::string name;
  std::vector<Face> faces;
};

}  // namespace fluvia::flood
