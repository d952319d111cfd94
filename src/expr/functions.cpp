#include "expr/functions.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "base/text.hpp"

namespace fluvia::expr {
namespace {

using Arguments = const std::vector<Expr>&;

struct Function {
  int arity;
  std::function<Expr(Arguments)> build;
};

Expr truncated(Expr x) { return where(x < 0, apply(Op::ceil, x), floor(x)); }

/// Gamma(x + 1), by Stirling's series ten whole numbers further up, where it has 14 digits.
Expr factorial(Expr x) {
  if (const std::optional<double> value = x.value()) return x.graph().constant(std::tgamma(*value + 1));
  constexpr int shift = 10;
  Expr passed = x + 1;
  for (int k = 2; k <= shift; ++k) passed = passed * (x + k);
  const Expr z = x + (shift + 1);
  Expr series = x.graph().constant(0);
  for (const double term : {1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12})
    series = series / (z * z) + term;
  return exp((z - 0.5) * log(z) - z + 0.5 * std::log(2 * std::numbers::pi) + series / z - log(passed));
}

std::map<std::string, Function> make_functions() {
  std::map<std::string, Function> table = {
      {"sign", {1, [](Arguments x) { return (0 < x[0]) - (x[0] < 0); }}},
      {"heaviside", {1, [](Arguments x) { return as_number(0 <= x[0]); }}},
      {"trunc", {1, [](Arguments x) { return truncated(x[0]); }}},
      {"round", {1, [](Arguments x) { return where(x[0] < 0, -floor(0.5 - x[0]), floor(x[0] + 0.5)); }}},
      {"log2", {1, [](Arguments x) { return std::numbers::log2e * log(x[0]); }}},
      {"erfc", {1, [](Arguments x) { return 1 - apply(Op::erf, x[0]); }}},
      {"factorial", {1, [](Arguments x) { return factorial(x[0]); }}},
      {"hypot", {2, [](Arguments x) { return sqrt(x[0] * x[0] + x[1] * x[1]); }}},
      {"mod", {2, [](Arguments x) { return x[0] - x[1] * floor(x[0] / x[1]); }}},
      {"fmod", {2, [](Arguments x) { return x[0] - x[1] * truncated(x[0] / x[1]); }}},
      {"clamp", {3, [](Arguments x) { return min(max(x[0], x[1]), x[2]); }}},
  };
  for (int index = 0; index <= static_cast<int>(Op::where); ++index) {
    const Operation& rule = operation(static_cast<Op>(index));
    if (rule.function.empty()) continue;
    table[std::string(rule.function)] = {rule.arity, [op = rule.op](std::vector<Expr> x) {
                                           x.resize(3);
                                           return apply(op, x[0], x[1], x[2]);
                                         }};
  }
  const std::pair<const char*, const char*> other_spellings[] = {
      {"ln", "log"},      {"fabs", "abs"},   {"arcsin", "asin"},  {"arccos", "acos"},
      {"arctan", "atan"}, {"clip", "clamp"}, {"arctan2", "atan2"}};
  for (const auto& [spelling, name] : other_spellings) table[spelling] = table.at(name);
  return table;
}

const std::map<std::string, Function>& functions() {
  static const std::map<std::string, Function> table = make_functions();
  return table;
}

}  // namespace

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const auto& entry : functions()) names.push_back(entry.first);
  return names;
}

Expr call(const std::string& function, const std::vector<Expr>& arguments, const Location& where) {
  const auto found = functions().find(function);
  if (found == functions().end()) {
    throw InputError(
        where, fmt::format("unknown function \"{}\"{}", function, suggestion(function, function_names())));
  }
  const auto& [arity, build] = found->second;
  if ((function == "min" || function == "max") && arguments.size() > 2) {
    Expr result = arguments[0];
    for (const Expr argument : arguments) result = build({result, argument});
    return result;
  }
  if (std::ssize(arguments) != arity) {
    throw InputError(where, fmt::format("{} takes {} argument{}, not {}", function, arity,
                                        arity == 1 ? "" : "s", arguments.size()));
  }
  return build(arguments);
}

}  // namespace fluvia::expr
