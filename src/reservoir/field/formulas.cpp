#include "reservoir/field/formulas.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <random>

#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double undefined = NAN;

double defined_if_finite(double value) { return std::isfinite(value) ? value : undefined; }

using Numbers = std::vector<double>;

template <class F>
double sum_over(const Numbers& numbers, const F& f) {
  return std::transform_reduce(numbers.begin(), numbers.end(), 0.0, std::plus(), f);
}
template <class F>
double mean_over(const Numbers& numbers, const F& f) {
  return sum_over(numbers, f) / static_cast<double>(numbers.size());
}

// clang-format off
/// They take one element, which may be undefined.
const std::map<std::string, double (*)(double)> element_functions{
    {"-",     [](double x) { return -x; }},
    {"ABS",   [](double x) { return std::abs(x); }},
    {"EXP",   [](double x) { return std::exp(x); }},
    {"LN",    [](double x) { return std::log(x); }},
    {"LOG",   [](double x) { return std::log10(x); }},
    {"NINT",  [](double x) { return std::round(x); }},
    {"DEF",   [](double x) { return std::isnan(x) ? undefined : 1; }},
    {"IDV",   [](double x) { return std::isnan(x) ? 0.0 : 1.0; }},
    {"UNDEF", [](double x) { return std::isnan(x) ? 1 : undefined; }}};

/// They take the defined elements, of which there is at least one.
const std::map<std::string, double (*)(const Numbers&)> set_functions{
    {"SUM",   [](const Numbers& all) { return sum_over(all, std::identity()); }},
    {"PROD",  [](const Numbers& all) { return std::accumulate(all.begin(), all.end(), 1.0, std::multiplies()); }},
    {"MAX",   [](const Numbers& all) { return std::ranges::max(all); }},
    {"MIN",   [](const Numbers& all) { return std::ranges::min(all); }},
    {"AVEA",  [](const Numbers& all) { return mean_over(all, std::identity()); }},
    {"AVEG",  [](const Numbers& all) { return std::exp(mean_over(all, [](double x) { return std::log(x); })); }},
    {"AVEH",  [](const Numbers& all) { return 1 / mean_over(all, [](double x) { return 1 / x; }); }},
    {"NORM1", [](const Numbers& all) { return sum_over(all, [](double x) { return std::abs(x); }); }},
    {"NORM2", [](const Numbers& all) { return std::sqrt(sum_over(all, [](double x) { return x * x; })); }},
    {"NORMI", [](const Numbers& all) { return std::max(std::ranges::max(all), -std::ranges::min(all)); }}};

/// Those whose name starts with U take the defined one of their two operands, if the other is not.
const std::map<std::string, double (*)(double, double)> operations{
    {"+",    [](double a, double b) { return a + b; }},
    {"-",    [](double a, double b) { return a - b; }},
    {"*",    [](double a, double b) { return a * b; }},
    {"/",    [](double a, double b) { return a / b; }},
    {"^",    [](double a, double b) { return std::pow(a, b); }},
    {"UADD", [](double a, double b) { return a + b; }},
    {"UMUL", [](double a, double b) { return a * b; }},
    {"UMAX", [](double a, double b) { return std::max(a, b); }},
    {"UMIN", [](double a, double b) { return std::min(a, b); }}};
// clang-format on

bool is_ranking(const std::string& name) { return name == "SORTA" || name == "SORTD"; }
bool is_random(const std::string& name) {
  return name == "RANDN" || name == "RANDU" || name == "RRNDN" || name == "RRNDU";
}

bool compare(const std::string& relation, double a, double b, double tolerance) {
  const bool equal = std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b));
  if (relation == "==") return equal;
  if (relation == "!=") return !equal;
  const bool strictly = relation[0] == '<' ? a < b : a > b;
  return strictly || (relation.size() == 2 && equal);
}

/// Each defined element becomes its place in their order, from 1.
void rank(Numbers& values, bool ascending) {
  std::vector<int> order;
  for (int k = 0; k < std::ssize(values); ++k) {
    if (!std::isnan(values[k])) order.push_back(k);
  }
  std::ranges::stable_sort(order, {}, [&](int k) { return ascending ? values[k] : -values[k]; });
  for (int place = 0; place < std::ssize(order); ++place) values[order[place]] = place + 1;
}

/// Applies `f` to each pair of elements. A single number pairs with all of a set.
template <class F>
ValueSet pair_up(const ValueSet& left, const ValueSet& right, const F& f) {
  ValueSet result = left.kind != 'F' || right.kind == 'F' ? left : right;
  for (std::size_t k = 0; k < result.values.size(); ++k)
    result.values[k] = f(left.values[left.kind == 'F' ? 0 : k], right.values[right.kind == 'F' ? 0 : k]);
  return result;
}

ValueSet operate(const std::string& name, const ValueSet& left, const ValueSet& right, double tolerance) {
  const auto arithmetic = operations.find(name);
  return pair_up(left, right, [&](double a, double b) {
    if (std::isnan(a) || std::isnan(b)) return name[0] == 'U' ? std::fmax(a, b) : undefined;
    if (arithmetic != operations.end()) return defined_if_finite(arithmetic->second(a, b));
    return compare(name, a, b, tolerance) ? 1.0 : 0.0;
  });
}

ValueSet call(Evaluator& evaluator, const std::string& name, ValueSet argument) {
  Numbers& values = argument.values;
  if (set_functions.contains(name)) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return {.values = {values.empty() ? undefined : defined_if_finite(set_functions.at(name)(values))}};
  }
  if (is_ranking(name)) {
    rank(values, name == "SORTA");
  } else if (is_random(name)) {
    std::seed_seq seeds{static_cast<std::uint32_t>(evaluator.rules.seed), evaluator.draw++};
    std::mt19937 random(seeds);
    for (double& value : values) {
      if (std::isnan(value)) continue;
      value = name.back() == 'N' ? std::normal_distribution()(random)
                                 : std::uniform_real_distribution(-1.0, 1.0)(random);
    }
  } else {
    const std::vector<bool> exists = evaluator.members(argument.kind);
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = exists[k] ? defined_if_finite(element_functions.at(name)(values[k])) : undefined;
  }
  return argument;
}

Finding joined(const Finding& left, const Finding& right, bool needs_both) {
  Finding both{.holds = needs_both ? left.holds && right.holds : left.holds || right.holds};
  if (!left.wells || !right.wells) {
    both.wells = left.wells ? left.wells : right.wells;
  } else if (needs_both) {
    std::ranges::set_intersection(*left.wells, *right.wells, std::back_inserter(both.wells.emplace()));
  } else {
    std::ranges::set_union(*left.wells, *right.wells, std::back_inserter(both.wells.emplace()));
  }
  if (!both.holds && both.wells) both.wells->clear();
  return both;
}

}  // namespace

bool is_formula_function(const std::string& name) {
  return element_functions.contains(name) || set_functions.contains(name) || is_ranking(name) ||
         is_random(name);
}

std::optional<char> kind_of(const Term& formula) {
  if (formula.kind == Term::vector) {
    const VectorReference& reference = formula.reference;
    const char letter = reference.mnemonic[0];
    const bool names_many = reference.owner.empty() || is_pattern(reference.owner);
    return (letter == 'W' || letter == 'G') && names_many ? letter : 'F';
  }
  char kind = 'F';
  for (const Term& operand : formula.operands) {
    const std::optional<char> own = kind_of(operand);
    if (!own || (*own != 'F' && kind != 'F' && *own != kind)) return std::nullopt;
    if (*own != 'F') kind = *own;
  }
  return formula.kind == Term::function && set_functions.contains(formula.name) ? 'F' : kind;
}

ValueSet Evaluator::evaluate(const Term& formula) {
  if (formula.kind == Term::number) return {.values = {formula.value}};
  if (formula.kind == Term::vector) return look_up(formula.reference);
  ValueSet first = evaluate(formula.operands[0]);
  if (formula.kind == Term::function) return call(*this, formula.name, std::move(first));
  return operate(formula.name, first, evaluate(formula.operands[1]), rules.tolerance);
}

Finding Evaluator::test(const Term& condition, std::vector<double>& margins) {
  if (condition.name == "AND" || condition.name == "OR") {
    const Finding first = test(condition.operands[0], margins);
    return joined(first, test(condition.operands[1], margins), condition.name == "AND");
  }
  const ValueSet left = evaluate(condition.operands[0]);
  const ValueSet right = evaluate(condition.operands[1]);
  if (condition.name != "==" && condition.name != "!=")
    std::ranges::copy(pair_up(left, right, std::minus()).values, std::back_inserter(margins));

  constexpr double round_off = 1e-9;
  const ValueSet outcomes = operate(condition.name, left, right, round_off);
  Finding finding;
  if (outcomes.kind == 'W' || outcomes.named >= 0) finding.wells.emplace();
  for (int k = 0; k < std::ssize(outcomes.values); ++k) {
    if (outcomes.values[k] != 1) continue;
    finding.holds = true;
    if (finding.wells) finding.wells->push_back(outcomes.kind == 'W' ? k : outcomes.named);
  }
  return finding;
}

}  // namespace fluvia::reservoir
