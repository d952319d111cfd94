#pragma once

#include <memory>
#include <optional>

#include "cfd/element/mapping.hpp"
#include "cfd/element/operators.hpp"
#include "cfd/input/mesh.hpp"
#include "cfd/physics/boundary.hpp"
#include "cfd/physics/riemann.hpp"
#include "expr/graph.hpp"
#include "fluvia/error.hpp"

namespace fluvia::cfd {

using Formulas = std::vector<expr::Expr>;

/// What a case's formulas are functions of.
struct Variables {
  Formulas position;
  expr::Expr time;
  Formulas conserved;
  Formulas primitive;
  Formulas gradient;  ///< Of each primitive variable, along each axis.
};

struct NamedFormulas {
  std::vector<std::string> names;
  Formulas formulas;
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
};

enum class Scheme { euler, tvd_rk3, rk4, rk34, rk45 };

struct StepControl {
  double absolute_tolerance;
  double relative_tolerance;
  bool uniform_norm;
  double alpha;
  double beta;
  double safety;
  double least_factor;
  double most_factor;
  double longest_step;
};

struct Timing {
  Scheme scheme;
  double start;
  double end;
  double step;
  double shortest_step;
  std::optional<StepControl> control;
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
  double threshold;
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

struct TableRequest {
  std::string name;        ///< Of the plugin.
  std::string file;        ///< Within the output folder.
  std::string given_file;  ///< As the case has it, which may be elsewhere.
  bool header;
  int every;  ///< Steps.
};

struct IntegralRequest {
  TableRequest table;
  NamedFormulas integrands;
  std::vector<PointSet> rules;  ///< For each group.
  std::optional<double> norm;
};

struct Probe {
  Point position;
  int group;
  int element;
  Point within;
};

struct SampleRequest {
  TableRequest table;
  std::vector<Probe> probes;
  bool primitive;
  bool gradients;
};

struct ForceRequest {
  TableRequest table;
  int boundary;
  std::map<ElementShape, PointSet> rules;
  std::optional<Point> moment_origin;
};

struct ResidualRequest {
  TableRequest table;
  double norm;
};

struct SeriesRequest {
  std::string name;     ///< Of the index.
  std::string pattern;  ///< Of the files, with fields `t` and `n`.
  double interval;

  std::string file(double time, int number) const;
};

struct SnapshotRequest {
  SeriesRequest series;
  bool gradients;
};

struct AverageRequest {
  SeriesRequest series;
  double start;
  int every;
  bool continuous;
  bool deviations;
  NamedFormulas averaged;
  Formulas means;         ///< A variable for each average.
  NamedFormulas derived;  ///< Functions of `means`.
};

struct Requests {
  std::vector<IntegralRequest> integrals;
  std::vector<SampleRequest> samples;
  std::vector<ForceRequest> forces;
  std::vector<ResidualRequest> residuals;
  std::vector<TableRequest> step_logs;
  std::vector<SnapshotRequest> snapshots;
  std::vector<AverageRequest> averages;
  std::vector<std::string> files;  ///< The names of their tables and indexes.
  int check_every = 50;
  bool gradients = false;  ///< Whether any of them needs the gradient.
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

  std::unique_ptr<expr::Graph> graph = std::make_unique<expr::Graph>();
  Variables variables;
  Formulas initial;  ///< Density, velocity and pressure.
  Location initial_at;
  std::vector<Boundary> boundaries;  ///< For each of the mesh's.
  Formulas sources;                  ///< For each conserved variable, or none.
  std::optional<Turbulence> turbulence;
  Requests requests;
  std::vector<std::string> notes;
  std::map<std::string, std::string> keys;  ///< See `Ini::flattened`.

  int variable_count() const { return mesh.dimension + 2; }
  long long point_count() const;
  std::vector<std::string> primitive_names() const;
  std::vector<std::string> conserved_names() const;
  /// `grad_u_x` and so on, by variable and then by axis.
  std::vector<std::string> gradient_names(const std::vector<std::string>& names) const;
  std::string describe() const;
};

}  // namespace fluvia::cfd
