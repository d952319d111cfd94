#include "reservoir/study/ensemble_mean.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <numeric>

#include "reservoir/study/crew.hpp"
#include "reservoir/study/search_space.hpp"

namespace fluvia::reservoir {

double EnsembleMean::evaluate(std::span<const double> values, std::span<double> gradient) {
  Experiment& experiment = run_.experiment();
  // This also gives curves.csv its curves.
  experiment.evaluate({.device = session_.device(), .phases = session_.phases()}, values, {});
  std::vector<int> members(plan_.members);
  std::iota(members.begin(), members.end(), 0);
  std::vector<Parcel> parcels(members.size());
  const auto work = [&](const Experiment::Place& place, Parcel& parcel) {
    parcel.numbers = {evaluate_member(place, parcel.member, values)};
  };
  const auto timer = session_.phases()("members");
  if (session_.should_stop(0) ||
      !Crew(session_, experiment.demand(), plan_.devices).run(members, work, [&](Parcel parcel) {
        parcels[parcel.member] = std::move(parcel);
      }))
    throw StudyRun::Interrupted();

  double mean = 0;
  std::ranges::fill(gradient, 0);
  for (const Parcel& parcel : parcels) {
    if (!parcel.failure.empty())
      throw Error(fmt::format("the mean needs every member, but member {} has failed: {}", parcel.member + 1,
                              parcel.failure));
    auto next = parcel.numbers.front().begin();
    mean += *next++ / plan_.members;
    for (const ParameterSpace::Member& part : run_.space().members()) {
      for (int k = part.first; k < part.end && !part.given.prior; ++k) gradient[k] += *next++ / plan_.members;
    }
  }
  session_.count_steps(1);
  return mean;
}

std::vector<double> EnsembleMean::evaluate_member(const Experiment::Place& place, int member,
                                                  std::span<const double> shared) const {
  Experiment experiment = run_.experiment().for_member(plan_, member);
  const SearchSpace coordinates(experiment.space());
  std::vector<double> values = coordinates.values_at(coordinates.draw(plan_.seed, member));
  const std::vector<ParameterSpace::Member>& parts = experiment.space().members();
  for (std::size_t m = 0; m < parts.size(); ++m) {
    const ParameterSpace::Member& common = run_.space().members()[m];
    if (common.given.prior) continue;
    if (parts[m].end - parts[m].first != common.end - common.first)
      throw InputError(common.given.where, "this member has other such parameters than the deck");
    std::copy(shared.begin() + common.first, shared.begin() + common.end, values.begin() + parts[m].first);
  }
  std::vector<double> gradient(values.size());
  std::vector<double> result{experiment.evaluate(place, values, gradient)};
  for (const ParameterSpace::Member& part : parts) {
    if (!part.given.prior)
      result.insert(result.end(), gradient.begin() + part.first, gradient.begin() + part.end);
  }
  return result;
}

}  // namespace fluvia::reservoir
