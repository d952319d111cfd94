#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "formats/csv_writer.hpp"
#include "reservoir/study/bounded_search.hpp"
#include "reservoir/study/ensemble_mean.hpp"
#include "reservoir/study/search_space.hpp"
#include "reservoir/study/study_run.hpp"

namespace fluvia::reservoir {
namespace {

/// A search that can be taken up again. The checkpoint holds all values and gradients so far, and a new
/// search that gets them again goes the same way.
class Search {
 public:
  Search(run::Session& session, StudyRun& run)
      : session_(session),
        run_(run),
        is_over_ensemble_(run.plan().ensemble && run.experiment().mismatch() == nullptr),
        coordinates_(run.space(), is_over_ensemble_) {
    coordinates_.require_bounds();
    for (const Parameters& given : run.plan().parameters) {
      if (given.prior && !is_over_ensemble_ && run.experiment().mismatch() == nullptr)
        throw InputError(given.where,
                         "a prior needs a mismatch to be weighed against, or an [ensemble] to be drawn for");
    }
    if (coordinates_.start().empty())
      throw InputError(run.plan().ensemble->where, "all parameters have priors, so none is left to optimise");
    if (is_over_ensemble_) mean_.emplace(session, run);
    if (session.options().check) run.space().slopes(run.space().start(), {}, is_over_ensemble_);
    require_adjoint_covers(run.space().original().model);
    session.state().add("objectives", objectives_);
    session.state().add("gradients", gradients_);
    session.state().add("step_times", run.experiment().times());
  }

  void run() {
    try {
      minimize_in_bounds([this](auto point, auto gradient) { return at(point, gradient); },
                         coordinates_.start(), coordinates_.lower(), coordinates_.upper(),
                         run_.plan().tolerance);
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
    const std::vector<double> values = coordinates_.values_at(point);
    std::vector<double> by_prior(gradient.size());
    const double penalty = coordinates_.penalty(point, coordinates_.start(), by_prior);
    const bool is_new = n == objectives_.size();
    if (is_new) {
      std::vector<double> by_values(values.size());
      const double objective = mean_ ? mean_->evaluate(values, by_values)
                                     : run_.evaluate(values, by_values, run_.plan().evaluations);
      objectives_.push_back(objective + sign() * penalty);
      gradients_.insert(gradients_.end(), by_values.begin(), by_values.end());
    }
    if (sign() * objectives_[n] < sign() * objectives_[best_]) best_ = n;
    session_.set_figure("first_objective", objectives_.front());
    session_.set_figure("objective", objectives_[best_]);
    if (is_new) {
      session_.print(fmt::format("Evaluation {}: {:.8g}; the best is {:.8g}", used_, objectives_.back(),
                                 objectives_[best_]));
      session_.ranks().on_root([&] { write_results(values); });
      session_.checkpoint();
    }
    coordinates_.pull_back(values, std::span(gradients_).subspan(n * values.size(), values.size()), gradient);
    for (std::size_t k = 0; k < gradient.size(); ++k) gradient[k] = sign() * gradient[k] + by_prior[k];
    return sign() * objectives_[n];
  }

  void write_results(const std::vector<double>& values) {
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
  }

  run::Session& session_;
  StudyRun& run_;
  bool is_over_ensemble_;
  SearchSpace coordinates_;
  std::optional<EnsembleMean> mean_;
  std::vector<double> objectives_;  ///< With the penalty of any priors.
  std::vector<double> gradients_;   ///< By the values, and without it.
  std::size_t used_ = 0;
  std::size_t best_ = 0;
};

}  // namespace

RunOutcome optimize(const Model& model, const std::filesystem::path& study, const RunOptions& options) {
  return run::Session::execute("optimize", study, options, [&](run::Session& session) {
    StudyRun run(session, model, study, StudyRun::Command::optimize);
    Search search(session, run);
    std::vector<std::string> results = run.result_names("parameters");
    results.emplace_back("objective.csv");
    for (const auto& include : run.space().includes(run.space().start())) results.push_back(include.first);
    if (!run.start(results, run.experiment().demand())) return;
    session.resume();
    search.run();
  });
}

}  // namespace fluvia::reservoir
