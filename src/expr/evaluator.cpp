#include "expr/evaluator.hpp"

#include <algorithm>
#include <unordered_map>

#include "fluvia/error.hpp"

namespace fluvia::expr {

Evaluator::Evaluator(const std::vector<Expr>& formulas, const std::vector<Expr>& inputs)
    : slots_(inputs.size()), results_(formulas.size()) {
  std::unordered_map<int, int> slot_of;
  for (int i = 0; i < std::ssize(inputs); ++i) slot_of[inputs[i].id()] = i;
  for (const Expr node : nodes_of(formulas)) {
    const int slot = static_cast<int>(slots_.size());
    if (!slot_of.try_emplace(node.id(), slot).second) continue;
    if (node.op() == Op::variable) throw Error("a formula needs a value for " + node.name());
    slots_.push_back(node.value().value_or(0));
    if (node.arity() == 0) continue;
    Instruction instruction{operation(node.op()).apply, {}, slot};
    for (int i = 0; i < node.arity(); ++i) instruction.operands[i] = slot_of.at(node.operand(i).id());
    program_.push_back(instruction);
  }
  for (const Expr formula : formulas) result_slots_.push_back(slot_of.at(formula.id()));
}

const std::vector<double>& Evaluator::operator()(std::span<const double> inputs) {
  std::copy(inputs.begin(), inputs.end(), slots_.begin());
  for (const auto& [function, operands, result] : program_) {
    slots_[result] = function(slots_[operands[0]], slots_[operands[1]], slots_[operands[2]]);
  }
  for (std::size_t i = 0; i < results_.size(); ++i) results_[i] = slots_[result_slots_[i]];
  return results_;
}

}  // namespace fluvia::expr
