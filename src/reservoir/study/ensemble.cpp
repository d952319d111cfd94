#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/files.hpp"
#include "base/text.hpp"
#include "reservoir/study/bounded_search.hpp"
#include "reservoir/study/ensemble_tables.hpp"
#include "reservoir/study/search_space.hpp"
#include "reservoir/study/study_run.hpp"

namespace fluvia::reservoir {
namespace {

/// Randomised maximum likelihood (Kitanidis 1995; Oliver, He and Reynolds 1996): a member minimises its
/// distance from its own draw of the prior, plus its mismatch to the observations with its own draw of their
/// noise. In a linear problem that samples the posterior.
MemberResult match_member(const Experiment::Place& place, Experiment& experiment,
                          const SearchSpace& coordinates, const Plan& plan, int member) {
  const Mismatch& mismatch = *experiment.mismatch();
  std::vector<double> observed = mismatch.observed();
  const std::vector<double> errors = mismatch.errors();
  const std::vector<double> noise = normal_numbers(observed.size(), plan.ensemble->seed, member, 0);
  for (std::size_t k = 0; k < observed.size(); ++k) observed[k] += errors[k] * noise[k];
  experiment.match(std::move(observed));

  struct OutOfEvaluations {};
  const std::vector<double> centre = coordinates.draw(plan.ensemble->seed, member);
  MemberResult result;
  double least = unlimited;
  const auto at = [&](std::span<const double> point, std::span<double> gradient) {
    if (result.evaluations == plan.evaluations) throw OutOfEvaluations();
    std::vector<double> values = coordinates.values_at(point);
    std::vector<double> by_values(values.size());
    double sum = experiment.evaluate(place, values, by_values);
    coordinates.pull_back(values, by_values, gradient);
    sum += coordinates.penalty(point, centre, gradient);
    if (sum < least) {
      least = sum;
      result.values = std::move(values);
      result.mismatch = mismatch.mean_square(experiment.response());
    }
    if (result.evaluations++ == 0) result.first_mismatch = result.mismatch;
    return sum;
  };
  try {
    minimize_in_bounds(at, centre, coordinates.lower(), coordinates.upper(), plan.tolerance);
  } catch (const OutOfEvaluations&) {
    return result;
  }
  return result;
}

/// Draws, matches and forecasts the members. The checkpoint holds those that are done.
class EnsembleRun {
 public:
  EnsembleRun(run::Session& session, StudyRun& run, const std::vector<std::vector<double>>& given)
      : session_(session),
        run_(run),
        experiment_(run.experiment()),
        plan_(*run.plan().ensemble),
        given_(given),
        count_(given.empty() ? plan_.members : static_cast<int>(given.size())),
        coordinates_(run.space()),
        forecast_(experiment_, plan_),
        matches_(plan_.matches && given.empty() && experiment_.mismatch() != nullptr &&
                 !run.plan().parameters.empty()) {
    check_plan();
    for (const std::string& note : forecast_.notes()) session.note(note);
    for (const SummaryVector& column : forecast_.columns())
      session.set_unit(column.mnemonic, column.unit.name);
    for (const ParameterSpace::Member& member : run.space().members()) {
      if (member.family->cells().empty())
        labels_.insert(labels_.end(), run.space().labels().begin() + member.first,
                       run.space().labels().begin() + member.end);
    }
    session.state().add("members", stored_);
  }

  void run() {
    const device::Demand demand = experiment_.demand();
    device::Demand of_all_ranks = demand;
    of_all_ranks.bytes *= session_.ranks().size();
    of_all_ranks.items *= session_.ranks().size();
    if (!run_.start(EnsembleTables::names, of_all_ranks, keys_of_values())) return;
    session_.resume();
    for (const Parcel& parcel : Parcel::all_in(stored_)) keep(parcel.member, MemberResult::unpack(parcel));

    std::vector<int> waiting;
    for (int member = 0; member < count_ && std::ssize(waiting) < session_.steps_allowed(); ++member) {
      if (!results_.contains(member)) waiting.push_back(member);
    }
    {
      const auto timer = session_.phases()("members");
      Crew(session_, demand, plan_.devices)
          .run(
              waiting,
              [this](const Experiment::Place& place, Parcel& parcel) {
                work_on(place, parcel.member).pack(parcel);
              },
              [this](Parcel parcel) { collect(std::move(parcel)); });
    }
    report();
    if (std::ssize(results_) < count_) return session_.stop();
    if (failures_ == count_) throw Error("every member has failed; members.csv says why");
  }

 private:
  void check_plan() const {
    const std::vector<Parameters>& parameters = run_.plan().parameters;
    const bool draws =
        std::ranges::any_of(parameters, [](const Parameters& given) { return given.prior.has_value(); });
    if (!draws && plan_.realisations.empty() && given_.empty() && count_ > 1)
      throw InputError(plan_.where,
                       "all members would be alike; give a [[parameter]] a prior, or give ensemble.files");
    if (!given_.empty() && !plan_.realisations.empty())
      throw InputError(plan_.where, "members that come from files cannot be given values");
    if (!matches_) return;
    coordinates_.require_bounds();
    require_adjoint_covers(run_.space().original().model);
    if (session_.options().check) run_.space().slopes(run_.space().start());
  }

  std::map<std::string, std::string> keys_of_values() const {
    std::string bytes;
    for (const std::vector<double>& values : given_)
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    if (bytes.empty()) return {};
    return {{"the members' values", fmt::format("checksum {:x}", std::hash<std::string>()(bytes))}};
  }

  MemberResult work_on(const Experiment::Place& place, int member) const {
    Experiment experiment = experiment_.for_member(plan_, member);
    std::optional<SearchSpace> own_coordinates;
    const SearchSpace& coordinates =
        plan_.realisations.empty() ? coordinates_ : own_coordinates.emplace(experiment.space());
    MemberResult result;
    if (matches_) {
      result = match_member(place, experiment, coordinates, run_.plan(), member);
    } else {
      result.values =
          given_.empty() ? coordinates.values_at(coordinates.draw(plan_.seed, member)) : given_[member];
    }
    if (const Mismatch* mismatch = experiment.mismatch(); mismatch != nullptr && !matches_) {
      experiment.match(mismatch->observed());
      experiment.run_plainly();
      experiment.evaluate(place, result.values, {});
      result.mismatch = mismatch->mean_square(experiment.response());
    }
    result.runs = forecast_.run(place, experiment.space(), result.values);
    return result;
  }

  void collect(Parcel parcel) {
    MemberResult result = MemberResult::unpack(parcel);
    if (!result.values.empty()) {
      const Experiment own = experiment_.for_member(plan_, parcel.member);
      if (matches_ || plan_.includes || !given_.empty())
        session_.ranks().on_root([&] { write_includes(own.space(), parcel.member, result.values); });
      std::vector<double> scalars;
      for (const ParameterSpace::Member& member : own.space().members()) {
        if (member.family->cells().empty())
          scalars.insert(scalars.end(), result.values.begin() + member.first,
                         result.values.begin() + member.end);
      }
      result.values = std::move(scalars);
    }
    result.pack(parcel);
    parcel.append_to(stored_);
    keep(parcel.member, std::move(result));
    session_.count_steps(1);
    session_.show_progress(static_cast<double>(results_.size()) / count_,
                           [&] { return fmt::format("{} of {} members", results_.size(), count_); });
  }

  void write_includes(const ParameterSpace& space, int member, std::span<const double> values) const {
    for (const auto& [name, text] : space.includes(values))
      write_file(session_.folder().file(fmt::format("members/{}/{}", member + 1, name)), text);
  }

  void keep(int member, MemberResult result) {
    constexpr int most_notes = 20;
    std::string failure = result.failure;
    for (const Forecast::Run& run : result.runs) failure = failure.empty() ? run.failure : failure;
    if (!failure.empty() && ++flawed_ <= most_notes)
      session_.note(fmt::format("member {} has failed: {}", member + 1, failure));
    failures_ +=
        std::ranges::all_of(result.runs, [](const Forecast::Run& run) { return !run.failure.empty(); });
    results_[member] = std::move(result);
  }

  void report() {
    const auto timer = session_.phases()("output");
    const EnsembleTables tables{
        .plan = plan_, .columns = forecast_.columns(), .labels = labels_, .members = results_};
    session_.ranks().on_root([&] {
      tables.write_rows(session_.folder());
      tables.write_members(session_.folder());
      if (tables.write_percentiles(session_.folder()))
        session_.note("some members end sooner than others, and the later percentiles are those of the rest");
    });
    std::vector<double> mismatches;
    long long time_steps = 0;
    for (const auto& entry : results_) {
      if (!std::isnan(entry.second.mismatch)) mismatches.push_back(entry.second.mismatch);
      for (const Forecast::Run& run : entry.second.runs) time_steps += run.time_steps;
    }
    session_.set_count("members", std::ssize(results_));
    session_.set_count("failed_members", flawed_);
    session_.set_count("forecast_time_steps", time_steps);
    std::ranges::sort(mismatches);
    if (!mismatches.empty()) session_.set_figure("median_mismatch", mismatches[mismatches.size() / 2]);
  }

  run::Session& session_;
  StudyRun& run_;
  const Experiment& experiment_;
  const EnsemblePlan& plan_;
  const std::vector<std::vector<double>>& given_;
  int count_;
  SearchSpace coordinates_;
  Forecast forecast_;
  bool matches_;
  std::vector<std::string> labels_;  ///< Of the parameters that are no maps.
  std::vector<char> stored_;
  std::map<int, MemberResult> results_;
  int flawed_ = 0;    ///< Members of which a branch has failed.
  int failures_ = 0;  ///< Those of which all have.
};

}  // namespace

RunOutcome ensemble(const Model& model, const std::filesystem::path& study, const RunOptions& options,
                    const std::vector<std::vector<double>>& values) {
  return run::Session::execute("ensemble", study, options, [&](run::Session& session) {
    StudyRun run(session, model, study, StudyRun::Command::ensemble);
    EnsembleRun(session, run, values).run();
  });
}

}  // namespace fluvia::reservoir
