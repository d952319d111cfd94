#include "reservoir/study/objectives.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "kernel/dual.hpp"
#include "reservoir/study/read_mismatch.hpp"

namespace fluvia::reservoir {

namespace {

using formats::TomlValue;

/// Two values of a curve.
using Pair = Dual<double, 2>;

/// Adds up terms of two values each, with their slopes.
struct Tally {
  const Response& response;
  Curves& slopes;
  double sum = 0;

  /// A step of -1 is the start.
  template <class Term>
  void add(const std::string& label, int first_step, int second_step, Term&& term) {
    const std::vector<double>& curve = response.curves.at(label);
    const Pair result =
        term(first_step < 0 ? Pair(response.at_start.at(label)) : Pair::variable(curve[first_step], 0),
             Pair::variable(curve[second_step], 1));
    sum += result.value;
    if (first_step >= 0) slopes.at(label)[first_step] += result.derivative[0];
    slopes.at(label)[second_step] += result.derivative[1];
  }
};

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
        const double weight =
            integral ? response.days[n] - (n > 0 ? response.days[n - 1] : response.first_day) : 1;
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

}  // namespace

std::vector<std::string> objective_kinds() { return {"mismatch", "npv", "final", "integral"}; }

Goal read_goal(const TomlValue& given, const Case& model, std::vector<std::filesystem::path>& files,
               std::vector<std::string>& notes) {
  const std::string kind = given["kind"].choice(objective_kinds());
  if (kind == "npv") return {read_present_value(given, model)};
  if (kind != "mismatch") return {read_plain(given, model, kind == "integral")};
  const auto mismatch = std::make_shared<const Mismatch>(read_mismatch(given, model, files, notes));
  return {mismatch->to(mismatch->observed()), mismatch};
}

}  // namespace fluvia::reservoir
