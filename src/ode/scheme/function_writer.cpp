#include "ode/scheme/function_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "expr/emit.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;

/// Records one function. An instruction is the number of a statement, where it writes, and three operands.
/// Values live in slots, which are used again once nothing reads them. A truth value is 0 or 1 there.
class TapeRecorder {
 public:
  explicit TapeRecorder(Tape& tape) : tape_(tape), first_(tape.instructions.size()) {}

  /// Returns the body of the function.
  std::string record(const std::vector<Expr>& formulas, bool conditions, bool may_overlap) {
    const std::vector<Expr> nodes = expr::nodes_of(formulas);
    std::unordered_map<int, std::vector<int>> outputs;  // Their places, by a node's id.
    for (int k = 0; k < std::ssize(formulas); ++k) {
      outputs[formulas[k].id()].push_back(k);
      ++readers_[formulas[k].id()];
    }
    for (const Expr node : nodes) {
      for (int i = 0; i < node.arity(); ++i) ++readers_[node.operand(i).id()];
    }
    const auto write_out = [&](Expr node) {
      if (!outputs.contains(node.id())) return;
      for (const int place : outputs.at(node.id())) {
        add(conditions ? "out[to] = w[a] != 0" : "out[to] = w[a]", place, {slot_of(node)});
        release(node);
      }
    };
    for (const Expr node : nodes) {
      if (node.arity() > 0) compute(node);
      if (may_overlap && outputs.contains(node.id())) slot_of(node);
      if (!may_overlap) write_out(node);
    }
    if (may_overlap) std::ranges::for_each(nodes, write_out);
    return interpreter();
  }

 private:
  void add(const std::string& statement, int to, std::array<int, 3> operands) {
    const int code = statements_.try_emplace(statement, statements_.size()).first->second;
    tape_.instructions.insert(tape_.instructions.end(), {code, to, operands[0], operands[1], operands[2]});
  }

  int take_slot(Expr node) {
    if (free_.empty()) free_.push_back(slot_count_++);
    const int slot = slots_[node.id()] = free_.back();
    free_.pop_back();
    return slot;
  }

  void release(Expr node) {
    if (--readers_.at(node.id()) == 0) free_.push_back(slots_.at(node.id()));
  }

  /// Constants and variables are loaded when they are first read.
  int slot_of(Expr node) {
    if (slots_.contains(node.id())) return slots_.at(node.id());
    const int slot = take_slot(node);
    if (const std::optional<double> value = node.value()) {
      add("w[to] = p.numbers[a]", slot, {static_cast<int>(tape_.numbers.size())});
      tape_.numbers.push_back(*value);
    } else if (const std::size_t bracket = node.name().find('['); bracket != std::string::npos) {
      add(fmt::format("w[to] = {}[a]", node.name().substr(0, bracket)), slot,
          {std::stoi(node.name().substr(bracket + 1))});
    } else {
      add("w[to] = " + node.name(), slot, {});
    }
    return slot;
  }

  void compute(Expr node) {
    std::array<int, 3> operands{};
    std::array<std::string, 3> texts = {"w[a]", "w[b]", "w[c]"};
    for (int i = 0; i < node.arity(); ++i) {
      operands[i] = slot_of(node.operand(i));
      if (gives_truth(node.operand(i).op())) texts[i] = "(" + texts[i] + " != 0)";
    }
    for (int i = 0; i < node.arity(); ++i) release(node.operand(i));
    std::string value = fmt::format(fmt::runtime(operation(node.op()).code), texts[0], texts[1], texts[2]);
    if (gives_truth(node.op())) value = fmt::format("select({}, Scalar(1), Scalar(0))", value);
    add("w[to] = " + value, take_slot(node), operands);
  }

  std::string interpreter() const {
    std::string cases;
    for (const auto& [statement, code] : statements_)
      cases += fmt::format("    case {}: {}; break;\n", code, statement);
    return fmt::format(
        "  Array<typename Type_p::Element, {}> w;\n  const auto tape = p.tape;\n  for (int at = {}; at < {}; "
        "at += 5) {{\n"
        "    const int to = tape[at + 1], a = tape[at + 2], b = tape[at + 3], c = tape[at + 4];\n"
        "    switch (tape[at]) {{\n{}    }}\n  }}\n",
        slot_count_, first_, tape_.instructions.size(), cases);
  }

  Tape& tape_;
  std::size_t first_;
  std::map<std::string, int> statements_;
  std::unordered_map<int, int> readers_;  ///< That are still to come, by a node's id.
  std::unordered_map<int, int> slots_;
  std::vector<int> free_;
  int slot_count_ = 0;
};

}  // namespace

std::string FunctionWriter::operator()(const char* name, const std::vector<std::string>& arguments,
                                       const std::vector<Expr>& formulas, bool conditions) const {
  // A method calls the rates once for each stage, and copies of a long body only cost compile time.
  constexpr std::size_t longest_inlined = 120;
  constexpr std::size_t longest_compiled = 500;
  std::string types;
  std::string parameters;
  for (const std::string& argument : arguments) {
    types += fmt::format("class Type_{}, ", argument);
    parameters += fmt::format("const Type_{0}& {0}, ", argument);
  }
  const std::size_t length = nodes_of(formulas).size();
  const bool interprets = tape_ != nullptr && length + formulas.size() > longest_compiled;
  std::string body;
  if (interprets) {
    body = TapeRecorder(*tape_).record(formulas, conditions, std::ranges::count(arguments, "x") > 0);
  } else {
    std::vector<expr::Assignment> assignments;
    for (const Expr formula : formulas)
      assignments.push_back({fmt::format("out[{}]", assignments.size()), formula, conditions});
    body = emit(assignments);
  }
  return fmt::format("template <{}class Out>\n{} static void {}({}Out& out) {{\n{}}}\n", types,
                     interprets || length > longest_inlined ? "FLUVIA_NOINLINE" : "FLUVIA_FN", name,
                     parameters, body);
}

}  // namespace fluvia::ode
