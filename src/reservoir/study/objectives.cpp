#include "reservoir/study/objectives.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "kernel/dual.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/study/observations.hpp"

namespace fluvia::reservoir {

namespace {

using formats::TomlValue;

/// Two values of a curve, or one and its observation.
using Pair = Dual<double, 2>;

/// Adds up terms of two values each, with their slopes.
struct Tally {
  const Response& response;
  Curves& slopes;
  double sum = 0;

  /// A step of -1 is the start, which counts as 0.
  template <class Term>
  void add(const std::string& label, int first_step, int second_step, Term&& term) {
    const std::vector<double>& curve = response.curves.at(label);
    const Pair result = term(first_step < 0 ? Pair(0) : Pair::variable(curve[first_step], 0),
                             Pair::variable(curve[second_step], 1));
    sum += result.value;
    if (first_step >= 0) slopes.at(label)[first_step] += result.derivative[0];
    slopes.at(label)[second_step] += result.derivative[1];
  }
};

/// The vectors that a key or a value of the study names.
std::vector<SummaryVector> vectors_of(const Case& model, const TomlValue& given, const std::string& label) {
  try {
    return watched_vectors(model, {label}).vectors();
  } catch (const InputError& error) {
    throw InputError(given.location(), error.what());
  }
}

/// The sum of the final values or of the integrals over days.
Objective read_plain(const TomlValue& given, const Case& model, bool integral) {
  given.allow_only({"kind", "goal", "vectors"});
  Objective objective;
  for (const TomlValue& label : given["vectors"].items()) {
    for (const SummaryVector& vector : vectors_of(model, label, label.text()))
      objective.vectors.push_back(vector.label);
  }
  if (objective.vectors.empty()) given["vectors"].fail("must name a summary vector");
  objective.evaluate = [integral](const Response& response, Curves& slopes) {
    Tally tally{response, slopes};
    const int steps = static_cast<int>(response.days.size());
    for (const auto& curve : response.curves) {
      for (int n = integral ? 0 : steps - 1; n < steps; ++n) {
        const double weight = integral ? response.days[n] - (n > 0 ? response.days[n - 1] : 0) : 1;
        tally.add(curve.first, -1, n, [&](const Pair&, const Pair& value) { return weight * value; });
      }
    }
    return tally.sum;
  };
  return objective;
}

/// What each time step adds to a total is paid at its end.
Objective read_present_value(const TomlValue& given, const Case& model) {
  given.allow_only({"kind", "goal", "discount_rate", "prices"});
  Objective objective;
  std::map<std::string, double> prices;
  for (const TomlValue& price : given["prices"].entries()) {
    for (const SummaryVector& vector : vectors_of(model, price, price.key())) {
      if (vector.mnemonic.size() != 4 || !vector.mnemonic.ends_with('T') || vector.mnemonic.ends_with("CT"))
        price.fail("must be the price of a total, such as FOPT");
      objective.vectors.push_back(vector.label);
      prices[vector.label] = price.number();
    }
  }
  if (prices.empty()) given["prices"].fail("must give a price, such as FOPT = 60");
  objective.evaluate = [prices, rate = given["discount_rate"].non_negative(0)](const Response& response,
                                                                               Curves& slopes) {
    Tally tally{response, slopes};
    for (int n = 0; n < std::ssize(response.days); ++n) {
      const double discount = std::pow(1 + rate, -response.days[n] / 365.25);
      for (const auto& price : prices)
        tally.add(price.first, n - 1, n, [&](const Pair& before, const Pair& after) {
          return discount * price.second * (after - before);
        });
    }
    return tally.sum;
  };
  return objective;
}

struct Observation {
  std::string label;
  double day;
  double value;
  double error;
};

std::vector<Observation> observed_in_table(const ObservedTable& table, const std::string& label,
                                           double error) {
  std::vector<Observation> observations;
  if (!table.contains(label)) return observations;
  for (const Measurement& seen : table.at(label))
    observations.push_back({label, seen.day, seen.value, error});
  return observations;
}

/// At the end of each report step in which the well is open under history. A pressure of 0 is no observation.
std::vector<Observation> observed_in_deck(const Case& model, const SummaryVector& vector, double error) {
  const auto quantity =
      vector.mnemonic[0] == 'W' ? well_quantity(vector.mnemonic.substr(1) + "H") : std::nullopt;
  std::vector<Observation> observations;
  if (!quantity) return observations;
  for_each_report_step(model, [&](int step, const FieldState& field) {
    const Well* well = field.wells[model.schedule.well_numbers.at(vector.name)].get();
    if (well == nullptr || !well->history || well->status != WellStatus::open) return;
    WellResult result;
    (well->producer ? result.observed_produced : result.observed_injected).rate.surface =
        well->observed_rates;
    const double value = quantity->value(result, *well) / vector.unit.size;
    if (!vector.mnemonic.ends_with("PT") && !vector.mnemonic.ends_with("IT") &&
        (value > 0 || quantity->measure != Measure::pressure))
      observations.push_back({vector.label, model.schedule.report_times[step] / units::day, value, error});
  });
  return observations;
}

/// The sum of the squares of the differences, each over its error. Curves are linear between time steps.
Objective read_mismatch(const TomlValue& given, const Case& model, std::vector<std::filesystem::path>& files,
                        std::vector<std::string>& notes) {
  given.allow_only({"kind", "goal", "observations", "errors"});
  std::optional<ObservedTable> table;
  if (given["observations"])
    table = read_observations(files.emplace_back(given["observations"].path()), model, notes);
  std::map<std::string, std::vector<Observation>> by_label;
  for (const TomlValue& error : given["errors"].entries()) {
    bool found = false;
    for (const SummaryVector& vector : vectors_of(model, error, error.key())) {
      auto observations = table ? observed_in_table(*table, vector.label, error.positive())
                                : observed_in_deck(model, vector, error.positive());
      if (observations.empty()) continue;
      by_label[vector.label] = std::move(observations);
      found = true;
    }
    if (!found)
      error.fail(table ? "has no column of observations in the table"
                       : "is no rate, ratio or pressure that WCONHIST or WCONINJH observes");
  }
  if (by_label.empty()) given["errors"].fail("must give the error of an observed vector, such as WBHP = 1");
  std::vector<std::string> unused;
  for (const auto& column : table.value_or(ObservedTable())) {
    if (!by_label.contains(column.first) && !column.second.empty()) unused.push_back(column.first);
  }
  if (!unused.empty())
    notes.push_back("objective.errors leaves these observations out of the match: " + join(unused, ", "));
  Objective objective;
  for (const auto& entry : by_label) objective.vectors.push_back(entry.first);
  objective.evaluate = [by_label](const Response& response, Curves& slopes) {
    Tally tally{response, slopes};
    const std::vector<double>& days = response.days;
    for (const auto& entry : by_label) {
      for (const Observation& seen : entry.second) {
        const int n = static_cast<int>(
            std::lower_bound(days.begin(), days.end() - 1, seen.day * (1 - 1e-12)) - days.begin());
        const double back =
            n > 0 && days[n] > seen.day * (1 + 1e-12) ? (days[n] - seen.day) / (days[n] - days[n - 1]) : 0;
        tally.add(seen.label, n - 1, n, [&](const Pair& before, const Pair& after) {
          return square((back * before + (1 - back) * after - seen.value) / seen.error);
        });
      }
    }
    return tally.sum;
  };
  return objective;
}

}  // namespace

std::vector<std::string> objective_kinds() { return {"mismatch", "npv", "final", "integral"}; }

Objective read_objective(const TomlValue& given, const Case& model, std::vector<std::filesystem::path>& files,
                         std::vector<std::string>& notes) {
  const std::string kind = given["kind"].choice(objective_kinds());
  if (kind == "mismatch") return read_mismatch(given, model, files, notes);
  return kind == "npv" ? read_present_value(given, model) : read_plain(given, model, kind == "integral");
}

}  // namespace fluvia::reservoir
