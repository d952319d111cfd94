#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/buffer.hpp"
#include "expr/limits.hpp"
#include "expr/scope.hpp"
#include "ode/input/driver.hpp"
#include "ode/input/inference.hpp"
#include "ode/input/sweep.hpp"
#include "ode/methods/method.hpp"

namespace fluvia::ode {

struct Quantity {
  std::string name;
  expr::Expr formula;
};

struct State {
  /// States come in this order. The `rate` of an algebraic one is the residual of a constraint, and its
  /// `initial` value a guess. A counter is the solver's own, for doses or cycles.
  enum class Kind { differential, algebraic, counter };

  std::string name;
  expr::Expr variable;
  expr::Expr rate;
  expr::Expr initial;
  Kind kind = Kind::differential;
  std::string rate_name;  ///< Among the model's terms; empty for a counter.
};

struct Event {
  std::string name;
  expr::Expr condition;
  bool stops = false;
  std::vector<std::pair<expr::Expr, expr::Expr>> resets;  ///< A state's variable and its new value.
  // These are as in `formats::EventText`.
  bool fires_at_start = true;
  bool persists = true;
  bool reads_state_at_trigger = false;
};

/// White noises. The last swept value numbers a run's paths.
struct Noise {
  int count = 0;
  long long paths = 1;
  unsigned seed = 0;
};

/// The formulas of a larger model are interpreted.
inline constexpr int most_compiled_states = 200;

/// The equations. Their formulas read `t`, the states `y[i]` and the inputs `p[k]`: the swept values, then
/// the origin and the coefficients of each driver's present piece, the noises, and the shifts of the last
/// jump.
struct Dynamics {
  std::unique_ptr<expr::Graph> graph = std::make_unique<expr::Graph>();
  std::vector<State> states;
  Sweep sweep;
  std::vector<Driver> drivers;
  DriverClock clock;
  std::string time_unit;  ///< For people; empty if it is not known.
  std::vector<Event> events;
  Noise noise;
  std::vector<int> pivot_order;  ///< The algebraic states, in the order in which to eliminate them.
  /// For each name that sensitivities are wanted by, a variable that is added to it, and is 0.
  std::vector<Quantity> nudges;
  /// For each of those, the derivative of the time of a jump at `t` and `y`, where the rates are `f[i]`.
  std::vector<expr::Expr> jump_shifts;
  /// Every name as it was written, to explain a failure. Named numbers are still variables there.
  std::vector<expr::Scope::Meaning> terms;
  std::vector<std::pair<expr::Expr, expr::Expr>>
      constants;       ///< Those variables as they were made, and their values.
  double epsilon = 0;  ///< Of the precision.

  /// Formulas as they were written, made fit to run: with the limit of each removable 0 / 0, and then the
  /// values of the named numbers.
  std::vector<expr::Expr> finished(const std::vector<expr::Expr>& written) const;
  expr::Expr finished(expr::Expr written) const { return finished(std::vector{written})[0]; }

  expr::Expr time() const { return graph->variable("t"); }
  expr::Expr input(int k) const { return graph->variable("p[" + std::to_string(k) + "]"); }
  int driver_input(int driver) const { return sweep.width() + driver * (PieceColumn::count - 1); }
  int noise_input(int k) const { return driver_input(static_cast<int>(drivers.size())) + k; }
  int shift_input(int k) const { return noise_input(noise.count) + k; }
  int inputs() const { return shift_input(static_cast<int>(nudges.size())); }

  /// How many states are no sensitivities, once those have been added.
  int own_states() const { return static_cast<int>(states.size() / (1 + nudges.size())); }
  /// Whether a compiler would take too long over its formulas.
  bool is_large() const { return own_states() > most_compiled_states; }

  std::vector<expr::Expr> without_nudges(const std::vector<expr::Expr>& formulas) const;
  /// Appends a counter, whose name gives way to the other states'.
  const State& add_counter(std::string name, double initial);
};

enum class LinearSolver { automatic, direct, krylov };

struct Stepping {
  const Method* method = nullptr;
  const Method* stiff_method = nullptr;  ///< Under `auto`, it takes the runs that `method` gives up.
  std::optional<Controller> controller;  ///< Empty for each method's own.
  LinearSolver linear_solver = LinearSolver::automatic;
  double rtol = 0;
  /// For each state, the absolute tolerance at a size of 1 or more.
  std::vector<double> atol;
  /// How far that may fall with the state's size. It equals `atol` where the case gives one.
  std::vector<double> least_atol;
  double first_step = 0;  ///< 0 to estimate it. Under fixed steps, the step.
  double min_step = 0;
  double max_step = 0;
  double max_steps = 0;
  int max_cycles = 0;  ///< 0 without pacing.
  double cycle_tolerance = 0;
};

struct Summary {
  Quantity quantity;
  std::vector<Statistic> statistics;
};

struct Summaries {
  std::vector<Summary> variables;
  /// If not, the statistics are those of the dense output, and each window counts as one sample.
  bool sampled = false;
  double start = 0;  ///< One interval before the first sample.
  double end = 0;
  double interval = 1;
  int samples = 0;
  int window_samples = 1;
  bool windowed = false;
  int max_peaks = 0;

  int windows() const { return (samples + window_samples - 1) / window_samples; }
  /// How many columns a statistic takes.
  int width(Statistic statistic) const {
    return statistic == Statistic::peaks || statistic == Statistic::troughs ? 1 + max_peaks : 1;
  }
  std::vector<std::string> columns() const;
};

struct Outputs {
  bool hdf5 = false;
  bool finals = true;
  std::vector<Quantity> saved;
  std::vector<double> save_times;
  Summaries summaries;
  /// Statistics over the paths of each run, which take the place of their series.
  std::vector<Statistic> ensemble;

  bool writes_series() const { return !saved.empty() && ensemble.empty(); }
};

/// A checked case. Its numbers are in the model's own units.
struct Case {
  Dynamics model;
  double start = 0;
  double end = 0;
  device::Precision precision = device::Precision::double_;
  Stepping stepping;
  Outputs outputs;
  Inference inference;
  int chunk_runs = 0;  ///< 0 to choose by memory and time.
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;
  std::map<std::string, std::string> keys;  ///< All its values, as text.
};

}  // namespace fluvia::ode
