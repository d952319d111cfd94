#include "expr/emit.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

namespace fluvia::expr {

std::string emit_constant(double value) {
  if (std::isnan(value)) return "(infinity<Scalar>() * 0)";
  if (std::isinf(value)) return value > 0 ? "infinity<Scalar>()" : "(-infinity<Scalar>())";
  const std::string digits = fmt::format("{}", value);
  return fmt::format("Scalar({}{})", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "");
}

std::string emit(const std::vector<Assignment>& assignments) {
  std::vector<Expr> roots;
  for (const Assignment& assignment : assignments) {
    roots.push_back(assignment.condition ? as_condition(assignment.formula) : as_number(assignment.formula));
  }
  std::unordered_map<int, std::string> names;
  std::string code;
  for (const Expr node : nodes_of(roots)) {
    if (node.op() == Op::constant) {
      names[node.id()] = emit_constant(*node.value());
      continue;
    }
    std::array<std::string, 3> operands;
    for (int i = 0; i < node.arity(); ++i) operands[i] = names.at(node.operand(i).id());
    const std::string value = node.op() == Op::variable ? node.name()
                                                        : fmt::format(fmt::runtime(operation(node.op()).code),
                                                                      operands[0], operands[1], operands[2]);
    const std::string name = fmt::format("v{}_", names.size());
    code += fmt::format("  const auto {} = {};\n", name, value);
    names[node.id()] = name;
  }
  for (std::size_t i = 0; i < roots.size(); ++i) {
    std::string value = names.at(roots[i].id());
    if (assignments[i].condition && roots[i].value()) value = roots[i].is(0) ? "false" : "true";
    code += fmt::format("  {} = {};\n", assignments[i].target, value);
  }
  return code;
}

std::string emit(const std::string& array, const std::vector<Expr>& formulas) {
  std::vector<Assignment> assignments;
  for (const Expr formula : formulas) {
    assignments.push_back({fmt::format("{}[{}]", array, assignments.size()), formula});
  }
  return emit(assignments);
}

}  // namespace fluvia::expr
