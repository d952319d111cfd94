#pragma once

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "expr/evaluator.hpp"
#include "fluvia/error.hpp"
#include "mhd/input/cell_table.hpp"
#include "mhd/physics/fan.hpp"
#include "mhd/physics/stencils.hpp"

namespace fluvia::mhd {

using expr::Expr;

inline constexpr std::array<const char*, 3> axis_names = {"x", "y", "z"};
/// Those round a black hole.
inline constexpr std::array<const char*, 3> polar_names = {"r", "theta", "phi"};
inline constexpr std::array<const char*, 5> reconstruction_names = {"first_order", "minmod", "mc", "mp5",
                                                                    "wenoz"};

/// `axis` is any side without area: a polar axis, or r = 0.
enum class Boundary { periodic, outflow, reflecting, axis, fixed, formulas };

struct Axis {
  int cells = 1;
  double low = -0.5;
  double high = 0.5;
  std::array<Boundary, 2> ends = {Boundary::periodic, Boundary::periodic};

  /// Empty unless the axis is stretched. It takes an even coordinate from `low` to `high` to the true one.
  std::optional<Expr> stretch;
  std::shared_ptr<expr::Evaluator> mapping;  ///< That formula and its slope.
  int azimuth = -1;                          ///< The axis round which its poles turn, if they are lines.
  bool crosses = false;                      ///< Whether flow can cross those poles.

  /// Nothing varies along an axis of one cell.
  bool active() const { return cells > 1; }
  bool periodic() const { return ends[0] == Boundary::periodic; }
  /// That of a cell if the axis were even.
  double width() const { return (high - low) / cells; }
  double width_at(double index) const {
    return width() * (mapping ? (*mapping)(std::array{even(index)})[1] : 1);
  }
  double even(double index) const { return low + index * width(); }
  /// The coordinate that lies `index` cells above the lower end.
  double at(double index) const { return mapping ? (*mapping)(std::array{even(index)})[0] : even(index); }
};

/// A stationary spacetime. A black hole has unit mass, and x = ln r, y = theta and z = phi.
struct Spacetime {
  std::string name;
  std::vector<Expr> terms;        ///< As `metric_terms` lists them.
  std::optional<double> spin;     ///< Of a built-in black hole.
  std::optional<double> horizon;  ///< The x at which accretion is measured.
  Location where;

  bool curved() const { return name != "minkowski"; }
  /// Of the spatial metric.
  Expr determinant() const {
    const Expr* g = &terms[4];
    return g[0] * (g[3] * g[5] - g[4] * g[4]) + g[1] * (g[2] * g[4] - g[1] * g[5]) +
           g[2] * (g[1] * g[4] - g[2] * g[3]);
  }
};

/// A formula of position, with the place to blame for its values.
struct Formula {
  Expr value;
  Location where;
};

struct InitialState {
  Formula density;
  Formula pressure;
  std::array<Formula, 3> velocity;
  std::array<Formula, 3> field;
  std::array<Formula, 3> potential;  ///< Its curl is added to `field`.
  std::vector<Formula> scalars;
  /// Scales the field, so that this is the largest gas pressure over the largest magnetic pressure.
  std::optional<double> beta;
  CellTable table;
};

struct Numerics {
  Reconstruction reconstruction = Reconstruction::mp5;
  Riemann riemann = Riemann::hll;
  int derivative_order = 6;
  int stages = 3;
  double cfl = 0.8;
  double jump_threshold = 0.1;
  bool single_precision = false;
};

struct Limits {
  std::optional<Expr> density;  ///< Floors. Without one, a small share of the least initial value holds.
  std::optional<Expr> pressure;
  double lorentz = 1000;
  double magnetisation = INFINITY;
  Location where;
};

struct OutputPlan {
  std::vector<double> times;  ///< Ascending, and before the end.
  bool vtk = true;
  bool bov = false;
  bool csv = false;
  int history_steps = 10;
};

/// Surfaces through which the history gives the fluxes.
struct Spheres {
  std::vector<double> radii;
  Expr radius;  ///< A formula of position.
};

struct Case {
  std::shared_ptr<expr::Graph> graph = std::make_shared<expr::Graph>();
  std::vector<Expr> position = {graph->variable("x[0]"), graph->variable("x[1]"), graph->variable("x[2]")};
  Expr time = graph->variable("t");
  bool relativistic = true;
  bool taub = false;  ///< Whether the gas is a `TaubGas`, whose `gamma` is that of the cold gas.
  double gamma = 0;
  std::vector<std::string> scalars;
  std::optional<Expr> resistivity;
  std::vector<Expr> sources;  ///< As `SourceOutput` lists them, or none.
  unsigned gravity_axes = 0;  ///< A bit for each axis along which the sources have gravity.
  /// The primitive variables and the scalars of each side of formulas, by twice its axis plus its end.
  std::map<int, std::vector<Expr>> boundaries;
  Spheres spheres;
  Spacetime spacetime;
  std::array<Axis, 3> axes;
  InitialState initial;
  Numerics numerics;
  Limits limits;
  double end = 0;
  std::optional<long long> steps;  ///< The run ends after so many, if it has not reached `end`.
  OutputPlan output;
  std::vector<std::string> notes;
  /// All the values of the case, or those that a .par file stands for.
  std::map<std::string, std::string> keys;

  /// One of the `StateInput`s.
  Expr state(int input) const { return graph->variable("u[" + std::to_string(input) + "]"); }
  /// The axis whose poles have several cells round them that must share their edges, or -1.
  int joined_poles() const {
    for (int axis = 0; axis < 3; ++axis) {
      const Axis& along = axes[axis];
      if (along.crosses || (resistivity && along.azimuth >= 0 && axes[along.azimuth].active())) return axis;
    }
    return -1;
  }
  long long cells() const { return 1LL * axes[0].cells * axes[1].cells * axes[2].cells; }
};

}  // namespace fluvia::mhd
