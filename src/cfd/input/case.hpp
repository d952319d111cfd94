#pragma once

#include <memory>
#include <optional>

#include "cfd/element/mapping.hpp"
#include "cfd/element/operators.hpp"
#include "cfd/input/mesh.hpp"
#include "cfd/input/requests.hpp"
#include "cfd/input/timing.hpp"
#include "cfd/physics/boundary.hpp"
#include "cfd/physics/riemann.hpp"
#include "expr/graph.hpp"
#include "fluvia/error.hpp"

namespace fluvia::cfd {

class EarlierFlow;

/// What a case's formulas are functions of.
struct Variables {
  Formulas position;
  expr::Expr time;
  Formulas conserved;
  Formulas primitive;
  Formulas gradient;  ///< Of each primitive variable, along each axis.
};

/// How the elements of one group of the mesh are discretised.
struct Discretisation {
  ElementPoints points;
  Operators operators;
  Mapping mapping;
  bool affine = true;
  std::optional<PointSet> initial_rule;  ///< Projects the initial state, which is otherwise interpolated.
};

struct Boundary {
  BoundaryKind kind;
  Formulas given;  ///< As `Condition` takes them.

  bool is_wall() const {
    return kind == BoundaryKind::slip_wall || kind == BoundaryKind::adiabatic_wall ||
           kind == BoundaryKind::isothermal_wall;
  }
};

/// A boundary whose pressure is steered, so that it passes a mass flow or has a mean pressure.
struct Outlet {
  /// `Spec::boundary` takes the pressure, its rate of change and the time at which it holds.
  static constexpr int controls = 3;

  std::string section;
  int boundary;
  bool by_mass_flow;
  double target;
  double first_pressure;
  double smoothing;  ///< The weight of a new measurement in their running mean.
  double gain;
  double start;
  int every;  ///< Steps.
};

/// The undisturbed flow, against which coefficients of force are measured.
struct FreeStream {
  double density;
  Point velocity;
  double pressure;
  double area;
  Point lift_axis;  ///< Of unit length.

  double dynamic_pressure() const { return density * inner(velocity, velocity) / 2; }
  Point drag_axis() const { return (1 / length(velocity)) * velocity; }
};

/// The lower orders at which a flow settles before the run starts.
struct Prelude {
  int first_order = 0;
  std::vector<std::vector<Discretisation>> groups;  ///< For each of those orders.
  double tolerance = 0;                             ///< The fall of the residual that counts as settled.
  double duration = 0;                              ///< The most time at one order.
};

struct EntropyFilter {
  double least_density;
  double least_pressure;
  double entropy_tolerance;
  double tolerance;
  int iterations;
  bool linear;
};

struct ArtificialViscosity {
  double most;
  double smoothness;  ///< PyFR's s0.
  double width;
};

struct Turbulence {
  double density;
  double speed;
  double mach;
  double intensity;  ///< In per cent.
  double radius;
  double sigma;
  Point centre;
  double height;
  double width;
  std::array<Point, 3> axes;  ///< Of the slab.

  int eddy_count() const { return static_cast<int>(height * width / (4 * radius * radius)); }
};

struct Case {
  Mesh mesh;
  int order = 0;
  bool viscous = false;
  bool single_precision = false;
  Gas<double> gas{};
  Riemann riemann = Riemann::rusanov;
  double ldg_beta = 0;
  double ldg_tau = 0;
  std::optional<EntropyFilter> filter;
  std::optional<ArtificialViscosity> artificial_viscosity;
  Timing timing{};
  std::vector<Discretisation> groups;

  std::shared_ptr<expr::Graph> graph = std::make_shared<expr::Graph>();
  Variables variables;
  Formulas initial;  ///< Density, velocity and pressure.
  /// A snapshot that takes the place of `initial`, or none. The run lets go of it once it has started.
  std::shared_ptr<const EarlierFlow> earlier_flow;
  Location initial_at;
  Prelude prelude;
  std::vector<Boundary> boundaries;  ///< For each of the mesh's.
  std::vector<Outlet> outlets;
  std::optional<FreeStream> free_stream;
  Formulas sources;  ///< For each conserved variable, or none.
  std::optional<Turbulence> turbulence;
  Requests requests;
  std::vector<std::string> notes;
  std::map<std::string, std::string> keys;  ///< See `Ini::flattened`.

  int variable_count() const { return mesh.dimension + 2; }
  /// Whether mass comes from anywhere but the boundaries.
  bool has_mass_source() const { return turbulence || (!sources.empty() && !sources[0].is(0)); }
  long long point_count() const;
  std::vector<std::string> primitive_names() const;
  std::vector<std::string> conserved_names() const;
  /// `grad_u_x` and so on, by variable and then by axis.
  std::vector<std::string> gradient_names(const std::vector<std::string>& names) const;
  std::string describe() const;
};

}  // namespace fluvia::cfd
