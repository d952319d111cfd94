#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "formats/csv_writer.hpp"
#include "kernel/dual.hpp"
#include "reservoir/study/bounded_search.hpp"
#include "reservoir/study/study_run.hpp"

namespace fluvia::reservoir {

namespace {

/// How the search sees a parameter: by its logarithm, or as a share of the way between its bounds.
struct Axis {
  bool logarithmic;
  double low;
  double high;

  double point_of(double value) const { return logarithmic ? std::log(value) : (value - low) / (high - low); }

  template <class Real>
  Real value_at(const Real& point) const {
    return logarithmic ? exp(point) : low + (high - low) * point;
  }
};

std::vector<Axis> axes_of(const ParameterSpace& space) {
  std::vector<Axis> axes;
  for (const ParameterSpace::Member& member : space.members()) {
    const Parameters& given = member.given;
    for (int k = member.first; k < member.end; ++k) {
      const Axis& axis = axes.emplace_back(
          Axis{given.kind != "controls" && given.kind != "coefficient", space.lower()[k], space.upper()[k]});
      if (!std::isfinite(axis.high - axis.low))
        throw InputError(given.where, "to optimise it, give bounds or factors");
      if (axis.low <= 0 && given.kind != "coefficient")
        throw InputError(given.where, "its lower bound must be positive");
      if (axis.low >= axis.high || space.start()[k] < axis.low || space.start()[k] > axis.high) {
        throw InputError(given.where, fmt::format("{} starts at {}, and its bounds are {} and {}",
                                                  space.labels()[k], space.start()[k], axis.low, axis.high));
      }
    }
  }
  return axes;
}

/// A search that can be taken up again. The checkpoint holds all values and gradients so far, and a new
/// search that gets them again goes the same way.
class Search {
 public:
  Search(run::Session& session, StudyRun& run) : session_(session), run_(run), axes_(axes_of(run.space())) {
    session.state().add("objectives", objectives_);
    session.state().add("gradients", gradients_);
    session.state().add("step_times", run.experiment().times());
  }

  void run() {
    std::vector<double> start;
    std::vector<double> lower;
    std::vector<double> upper;
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      start.push_back(axes_[k].point_of(run_.space().start()[k]));
      lower.push_back(axes_[k].point_of(axes_[k].low));
      upper.push_back(axes_[k].point_of(axes_[k].high));
    }
    try {
      minimize_in_bounds([this](auto point, auto gradient) { return at(point, gradient); }, start, lower,
                         upper, run_.plan().tolerance);
    } catch (const Exhausted&) {
      session_.note("the search has used its evaluations; optimize.evaluations allows more");
    } catch (const StudyRun::Interrupted&) {
      session_.stop();
    }
  }

 private:
  struct Exhausted {};

  double sign() const { return run_.plan().maximize ? -1 : 1; }

  double at(std::span<const double> point, std::span<double> gradient) {
    const std::size_t n = used_++;
    if (n >= static_cast<std::size_t>(run_.plan().evaluations)) throw Exhausted();
    std::vector<double> values;
    for (std::size_t k = 0; k < axes_.size(); ++k)
      values.push_back(std::clamp(axes_[k].value_at(point[k]), axes_[k].low, axes_[k].high));
    if (n == 0) values = run_.space().start();
    const bool is_new = n == objectives_.size();
    if (is_new) {
      objectives_.push_back(run_.evaluate(values, gradient, run_.plan().evaluations));
      gradients_.insert(gradients_.end(), gradient.begin(), gradient.end());
    }
    if (sign() * objectives_[n] < sign() * objectives_[best_]) best_ = n;
    session_.set_figure("first_objective", objectives_.front());
    session_.set_figure("objective", objectives_[best_]);
    if (is_new) report(values);
    for (std::size_t k = 0; k < axes_.size(); ++k)
      gradient[k] = sign() * gradients_[n * axes_.size() + k] *
                    axes_[k].value_at(Dual<double, 1>::variable(point[k], 0)).derivative[0];
    return sign() * objectives_[n];
  }

  void report(const std::vector<double>& values) {
    session_.print(fmt::format("Evaluation {}: {:.8g}; the best is {:.8g}", used_, objectives_.back(),
                               objectives_[best_]));
    if (best_ + 1 == used_) {
      run_.write_curves();
      run_.write_parameters("parameters", {{"start", run_.space().start()}, {"value", values}}, "N_");
      for (const auto& [name, text] : run_.space().includes(values))
        write_file(session_.folder().file(name), text);
    }
    formats::CsvWriter table(session_.folder().file("objective.csv"), {"evaluation", "objective", "best"});
    double best = objectives_.front();
    for (int n = 0; n < std::ssize(objectives_); ++n) {
      best = sign() * std::min(sign() * best, sign() * objectives_[n]);
      table.integer(n + 1).number(objectives_[n]).number(best).end_row();
    }
    table.flush();
    session_.checkpoint();
  }

  run::Session& session_;
  StudyRun& run_;
  std::vector<Axis> axes_;
  std::vector<double> objectives_;
  std::vector<double> gradients_;
  std::size_t used_ = 0;
  std::size_t best_ = 0;
};

}  // namespace

RunOutcome optimize(const Model& model, const std::filesystem::path& study, const RunOptions& options) {
  return run::Session::execute("optimize", study, options, [&](run::Session& session) {
    StudyRun run(session, model, study, true);
    Search search(session, run);
    std::vector<std::string> results = {"objective.csv"};
    for (const auto& include : run.space().includes(run.space().start())) results.push_back(include.first);
    if (!run.start("parameters", results)) return;
    session.resume();
    search.run();
  });
}

}  // namespace fluvia::reservoir
