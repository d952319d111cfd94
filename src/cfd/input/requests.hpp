#pragma once

#include <map>
#include <optional>

#include "cfd/element/point_sets.hpp"
#include "cfd/input/region.hpp"
#include "expr/graph.hpp"

// What a case asks to be written, and when.

namespace fluvia::cfd {

using Formulas = std::vector<expr::Expr>;

struct NamedFormulas {
  std::vector<std::string> names;
  Formulas formulas;
};

/// The triggers of a plugin, by their places in `Requests::triggers`, or -1.
struct Gating {
  int acts = -1;    ///< The plugin rests unless this holds.
  int writes = -1;  ///< It writes out of turn whenever this holds.
};

struct TableRequest {
  std::string name;        ///< Of the plugin.
  std::string file;        ///< Within the output folder.
  std::string given_file;  ///< As the case has it, which may be elsewhere.
  bool header;
  int every;  ///< Steps.
  Gating gating;
  std::string publisher;  ///< The name by which triggers know its values.

  /// That of a column, such as "forces.px". An integral's loses its "int-".
  std::string published_name(const std::string& column) const {
    return publisher + "." + column.substr(column.starts_with("int-") ? 4 : 0);
  }
};

struct IntegralRequest {
  TableRequest table;
  NamedFormulas integrands;
  std::vector<PointSet> rules;  ///< For each group.
  std::optional<double> norm;
  Region region;
};

struct Probe {
  Point position;
  int group;
  int element;
  Dense weights;  ///< One row, from the element's solution points.
};

struct SampleRequest {
  TableRequest table;
  std::vector<Probe> probes;
  bool primitive;
  bool gradients;
};

/// The columns of one kind of force, "p" or "v".
std::vector<std::string> force_columns(int dimension, bool moments, const std::string& kind);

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
  std::optional<double> interval;
  Gating gating;
  Region region;
  int boundary = -1;  ///< If there is one, its faces are written in place of elements.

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

/// A condition that plugins can wait for.
struct Trigger {
  enum class Kind {
    manual,
    time,
    wallclock,
    signal,
    file,
    expression,
    field,
    point,
    steady,
    duration,
    all,
    any
  };
  enum class Mode { latch, level, edge };
  enum class Reduction { min, max, avg, sum, l2norm };
  enum class Criterion { range, gradient, deviation };
  enum class Watch { exists, mtime, ctime, atime };

  std::string name;
  Kind kind = Kind::manual;
  Mode mode = Mode::latch;
  double threshold = 0;  ///< A time, a duration, a count of steps or a tolerance.
  bool counts_steps = false;
  int signal = 0;
  std::filesystem::path file;
  Watch watch = Watch::exists;
  /// An expression's is of the time, the step, the count of steps and `Requests::published`. A field's or a
  /// point's is of the reduced value.
  expr::Expr condition;
  Formulas inputs;
  expr::Expr quantity;  ///< What is reduced.
  Reduction reduction = Reduction::max;
  std::vector<PointSet> rules;
  Region region;
  std::vector<Probe> probes;
  int every = 1;    ///< Steps.
  int source = -1;  ///< Among `Requests::published`.
  int window = 0;
  Criterion criterion = Criterion::range;
  std::vector<int> others;  ///< Triggers that come before it.
};

/// What a run with walls in a stream writes at its end.
inline constexpr std::array wall_files = {"wall-profiles.csv", "wall-loads.csv", "wall-history.csv"};

struct Requests {
  std::vector<IntegralRequest> integrals;
  std::vector<SampleRequest> samples;
  std::vector<ForceRequest> forces;
  std::vector<ResidualRequest> residuals;
  std::vector<TableRequest> step_logs;
  std::vector<SnapshotRequest> snapshots;
  std::vector<AverageRequest> averages;
  std::vector<std::string> files;           ///< The names of their tables and indexes.
  std::map<int, TableRequest> outlet_logs;  ///< By the place of the outlet.
  std::vector<Trigger> triggers;
  std::vector<std::string> published;  ///< The values that triggers use, such as "forces.px".
  int nan_trigger = -1;
  bool walls = false;  ///< Whether the `wall_files` are written.
  int check_every = 50;
  bool gradients = false;  ///< Whether any of them needs the gradient.
};

}  // namespace fluvia::cfd
