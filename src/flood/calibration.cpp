#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "flood/observations.hpp"
#include "flood/study.hpp"

// Gauss and Newton's method on the logarithms of Manning's n, with derivatives by differences. The case's own
// values are a prior, so a class that no observation sees keeps its roughness.

namespace fluvia::flood {
namespace {

using Numbers = std::vector<double>;

/// Solves a symmetric, positive definite system, given by rows.
Numbers solve_positive(std::vector<Numbers> matrix, Numbers right) {
  for (std::size_t pivot = 0; pivot < right.size(); ++pivot) {
    for (std::size_t row = 0; row < right.size(); ++row) {
      const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = 0; column < right.size(); ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = 0; row < right.size(); ++row) right[row] /= matrix[row][row];
  return right;
}

std::vector<CoverClass> classes_to_fit(const TomlValue& section, const Case& model) {
  if (model.cover_classes.empty()) {
    if (!model.manning.values.empty() || section["classes"])
      section.fail("needs a case with a [land_cover], or with one roughness for all cells");
    return {{.id = "", .name = "all", .manning = model.manning.uniform}};
  }
  if (!section["classes"]) return model.cover_classes;
  std::vector<std::string> known;
  for (const CoverClass& one : model.cover_classes) known.push_back(one.name);
  std::vector<CoverClass> chosen;
  for (const TomlValue& item : section["classes"].items()) {
    const std::string name = item.formula();
    const auto is_named = [&](const CoverClass& one) {
      return one.id == name || to_lower(one.name) == to_lower(name);
    };
    const auto found = std::ranges::find_if(model.cover_classes, is_named);
    if (found == model.cover_classes.end())
      item.fail(fmt::format("has {}, but the terrain has {}", name, join(known, ", ")));
    if (std::ranges::none_of(chosen, is_named)) chosen.push_back(*found);
  }
  if (chosen.empty()) section["classes"].fail("is empty");
  return chosen;
}

class Calibration {
 public:
  explicit Calibration(Study& study) : study_(study) {
    study.root().allow_only({"case", "calibrate"});
    const TomlValue section = study.root()["calibrate"].allow_only(
        {"gauges", "marks", "classes", "accuracy", "range", "iterations"});
    accuracy_ = section["accuracy"].positive(0.05);
    widest_ = std::log(section["range"].positive(4));
    if (widest_ <= 0) section["range"].fail("is a factor on the roughness, and must be above 1");
    iterations_ = static_cast<int>(section["iterations"].integer(1, 100, 8));
    Case model = study.read();
    classes_ = classes_to_fit(section, model);
    for (const CoverClass& one : classes_) {
      if (one.manning == 0)
        section.fail(fmt::format("cannot start from a roughness of 0, as {} has", one.name));
    }
    observations_ = read_observations(section, model);
    study.add_input(model.files);
    for (const Observation& one : observations_) {
      if (std::isfinite(one.time) && (times_.empty() || one.time > times_.back())) times_.push_back(one.time);
    }
    study.session().state().add("simulated_levels", history_);
  }

  void run() {
    if (!study_.start({"roughness.csv", "fit.csv", "misfit.csv"})) return;
    Trial best{.logs = Numbers(classes_.size())};
    if (!simulate(best)) return;
    const Trial first = best;
    Numbers misfits = {misfit(best)};
    bool settled = false;
    for (iteration_ = 0; iteration_ < iterations_ && !settled; ++iteration_) {
      const std::optional<Numbers> step = newton_step(best);
      if (!step) return;
      const std::optional<Trial> next = search(best, *step);
      if (!next) return;
      settled = cost(*next) > 0.98 * cost(best);
      best = *next;
      misfits.push_back(misfit(best));
      study_.session().print(
          fmt::format("Iteration {}: the levels are off by {:.3g} m", iteration_ + 1, misfits.back()));
    }
    if (!settled) study_.session().note("the fit was still improving; raise calibrate.iterations");
    report(best, misfits);
    study_.session().ranks().on_root([&] { write(first, best, misfits); });
  }

 private:
  struct Trial {
    Numbers logs;    ///< Of each class's n over its first.
    Numbers levels;  ///< For each observation.
  };

  /// The prior's standard deviation: the range spans two of them to each side.
  double spread() const { return widest_ / 2; }
  double manning(const Trial& trial, std::size_t k) const {
    return classes_[k].manning * std::exp(trial.logs[k]);
  }

  /// Runs the case, unless a checkpoint has that run. False if the study was stopped.
  bool simulate(Trial& trial) {
    const std::size_t count = observations_.size();
    if (history_.size() == runs_ * count && !run_case(trial)) return false;
    const auto first = history_.begin() + static_cast<std::ptrdiff_t>(runs_++ * count);
    trial.levels.assign(first, first + static_cast<std::ptrdiff_t>(count));
    return true;
  }

  /// A cell that stays dry has the level of its bed.
  bool run_case(const Trial& trial) {
    KeyValue::Section changes;
    for (std::size_t k = 0; k < classes_.size(); ++k)
      changes.emplace_back(
          classes_[k].id.empty() ? "terrain.manning" : "land_cover.manning." + classes_[k].id,
          manning(trial, k));
    const Case model = study_.read(changes);
    Numbers levels;
    std::size_t visits = 0;
    const auto measure = [&](const Solver& solver) {
      const bool at_end = visits == times_.size();
      const double time = at_end ? INFINITY : times_[visits++];
      std::vector<int> cells;
      for (std::size_t k = levels.size(); k < observations_.size() && observations_[k].time == time; ++k)
        cells.push_back(observations_[k].gauge.cell);
      const Numbers depths = solver.probe(cells)(solver.view(at_end ? Quantity::max_depth : Quantity::depth));
      for (std::size_t k = 0; k < cells.size(); ++k)
        levels.push_back(model.terrain.bed[cells[k]] +
                         (at_end ? depths[k] : model.pool(cells[k], depths[k]).height));
    };
    const double done = 1.0 * iteration_ / iterations_;
    if (!study_.run(model, fmt::format("run {}", runs_ + 1), done, done, times_, measure)) return false;
    history_.insert(history_.end(), levels.begin(), levels.end());
    return true;
  }

  /// The weighted root mean square, in metres.
  double misfit(const Trial& trial) const {
    double sum = 0;
    for (std::size_t k = 0; k < observations_.size(); ++k)
      sum += observations_[k].weight * square(trial.levels[k] - observations_[k].level);
    return std::sqrt(sum / total_weight());
  }

  double total_weight() const {
    double sum = 0;
    for (const Observation& one : observations_) sum += one.weight;
    return sum;
  }

  double cost(const Trial& trial) const {
    return total_weight() * square(misfit(trial) / accuracy_) +
           std::inner_product(trial.logs.begin(), trial.logs.end(), trial.logs.begin(), 0.0) /
               square(spread());
  }

  std::optional<Numbers> newton_step(const Trial& from) {
    constexpr double nudge = 0.1;
    const std::size_t count = classes_.size();
    std::vector<Numbers> slopes;
    for (std::size_t k = 0; k < count; ++k) {
      Trial nudged = from;
      nudged.logs[k] += nudge;
      if (!simulate(nudged)) return {};
      for (std::size_t m = 0; m < observations_.size(); ++m)
        nudged.levels[m] = (nudged.levels[m] - from.levels[m]) / nudge;
      slopes.push_back(nudged.levels);
    }
    curvature_.assign(count, Numbers(count));
    Numbers descent(count);
    for (std::size_t k = 0; k < count; ++k) {
      curvature_[k][k] = 1 / square(spread());
      descent[k] = -from.logs[k] / square(spread());
      for (std::size_t m = 0; m < observations_.size(); ++m) {
        const double weighted = observations_[m].weight / square(accuracy_) * slopes[k][m];
        descent[k] += weighted * (observations_[m].level - from.levels[m]);
        for (std::size_t other = 0; other < count; ++other)
          curvature_[k][other] += weighted * slopes[other][m];
      }
    }
    return solve_positive(curvature_, descent);
  }

  /// Halves the step until it gains. If it never does, the result is `from`.
  std::optional<Trial> search(const Trial& from, const Numbers& step) {
    for (const double share : {1.0, 0.5, 0.25}) {
      Trial trial = from;
      for (std::size_t k = 0; k < step.size(); ++k)
        trial.logs[k] = std::clamp(from.logs[k] + share * step[k], -widest_, widest_);
      if (!simulate(trial)) return {};
      if (cost(trial) < cost(from)) return trial;
    }
    return from;
  }

  /// The standard deviation of a class's logarithm.
  double uncertainty(std::size_t k) const {
    Numbers unit(classes_.size());
    unit[k] = 1;
    return std::sqrt(solve_positive(curvature_, unit)[k]);
  }

  void report(const Trial& best, const Numbers& misfits) const {
    run::Session& session = study_.session();
    session.set_count("simulations", static_cast<long long>(runs_));
    session.set_figure("misfit_before", misfits.front());
    session.set_figure("misfit", misfits.back());
    for (std::size_t k = 0; k < classes_.size(); ++k) {
      const std::string& name = classes_[k].name;
      session.print(
          fmt::format("Manning's n of {}: {:.4g}, from {:.4g}", name, manning(best, k), classes_[k].manning));
      if (std::abs(best.logs[k]) >= widest_) {
        session.note(fmt::format(
            "the roughness of {} is at the end of its range; look for another fault in the model", name));
      } else if (uncertainty(k) > 0.8 * spread()) {
        session.note(fmt::format("the observations say little about the roughness of {}", name));
      }
    }
  }

  void write(const Trial& first, const Trial& best, const Numbers& misfits) const {
    run::Destination& destination = study_.session().destination();
    run::TableWriter roughness =
        destination.whole_table("roughness.csv", {"id", "name", "manning", "before", "uncertainty"});
    for (std::size_t k = 0; k < classes_.size(); ++k) {
      roughness.text(classes_[k].id)
          .text(classes_[k].name)
          .number(manning(best, k))
          .number(classes_[k].manning);
      roughness.number(manning(best, k) * uncertainty(k)).end_row();
    }
    roughness.flush();
    run::TableWriter fit = destination.whole_table("fit.csv", {"t", "id", "observed", "before", "after"});
    for (std::size_t k = 0; k < observations_.size(); ++k) {
      const Observation& one = observations_[k];
      if (std::isfinite(one.time)) {
        fit.number(one.time);
      } else {
        fit.text("");
      }
      fit.text(one.gauge.id).number(one.level).number(first.levels[k]).number(best.levels[k]).end_row();
    }
    fit.flush();
    run::TableWriter progress = destination.whole_table("misfit.csv", {"iteration", "misfit"});
    for (std::size_t k = 0; k < misfits.size(); ++k)
      progress.integer(static_cast<long long>(k)).number(misfits[k]).end_row();
    progress.flush();
  }

  Study& study_;
  std::vector<CoverClass> classes_;
  std::vector<Observation> observations_;
  Numbers times_;
  double accuracy_;  ///< Of an observation, in metres.
  double widest_;    ///< The most that a logarithm may change.
  int iterations_;
  int iteration_ = 0;
  std::vector<Numbers> curvature_;  ///< Of half the cost, at the start of the last iteration.
  Numbers history_;                 ///< The levels of all runs, which a resumed study replays.
  std::size_t runs_ = 0;
};

}  // namespace

void calibrate(Study& study) { Calibration(study).run(); }

}  // namespace fluvia::flood
