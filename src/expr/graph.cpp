#include "expr/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <unordered_map>

namespace fluvia::expr {
namespace {

Expr whole_power(Expr base, int exponent) {
  if (exponent == 0) return base.graph().constant(1);
  const Expr root = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

/// Small whole and half powers become products and a square root, which cost far less than `pow`.
std::optional<Expr> cheaper_power(Expr base, std::optional<double> exponent) {
  if (!exponent || !(std::abs(*exponent) <= 16) || std::fmod(*exponent, 0.5) != 0) return {};
  const int halves = static_cast<int>(2 * std::abs(*exponent));
  Expr power = whole_power(base, halves / 2);
  if (halves % 2 == 1) power = power * sqrt(base);
  return *exponent < 0 ? 1 / power : power;
}

std::optional<Expr> simpler_product(Expr a, Expr b) {
  if (b.value()) std::swap(a, b);
  if (a.is(0)) return a;
  if (a.is(1)) return b;
  if (a.is(-1)) return -b;
  return {};
}

std::optional<Expr> simpler(Op op, Expr a, Expr b, Expr c) {
  switch (op) {
    case Op::add:
      if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
      break;
    case Op::subtract:
      if (a.is(0) || b.is(0)) return b.is(0) ? a : -b;
      if (a == b) return a.graph().constant(0);
      break;
    case Op::multiply: return simpler_product(a, b);
    case Op::divide:
      if (a.is(0) || b.is(1)) return a;
      break;
    case Op::negate:
    case Op::negation:
      if (a.op() == op) return a.operand(0);
      break;
    case Op::pow: return cheaper_power(a, b.value());
    case Op::min:
    case Op::max:
      if (a == b) return a;
      break;
    case Op::limit:
    case Op::where:
      if (a.value() || b == c) return a.is(0) ? c : b;
      break;
    case Op::both:
    case Op::either:
      if (b.value()) std::swap(a, b);
      if (a.value()) return a.is(0) == (op == Op::both) ? a : b;
      break;
    default: break;
  }
  return {};
}

std::vector<Expr> collect_nodes(const std::vector<Expr>& roots, bool with_series) {
  std::set<int> pending;
  for (const Expr root : roots) pending.insert(root.id());
  std::vector<Expr> nodes;
  while (!pending.empty()) {
    const Expr node(roots[0].graph(), pending.extract(std::prev(pending.end())).value());
    const int first = node.op() == Op::limit && !with_series ? 2 : 0;
    for (int i = first; i < node.arity(); ++i) pending.insert(node.operand(i).id());
    nodes.push_back(node);
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

}  // namespace

Op Expr::op() const { return graph_->nodes_[id_].op; }

Expr Expr::operand(int index) const { return {*graph_, graph_->nodes_[id_].operands[index]}; }

std::optional<double> Expr::value() const {
  if (op() != Op::constant) return {};
  return std::bit_cast<double>(graph_->nodes_[id_].payload);
}

const std::string& Expr::name() const { return graph_->names_[graph_->nodes_[id_].payload]; }

Expr Graph::intern(const Node& node) {
  const auto [entry, added] = ids_.try_emplace(node, static_cast<int>(nodes_.size()));
  if (added) nodes_.push_back(node);
  return {*this, entry->second};
}

Expr Graph::constant(double value) {
  return intern({Op::constant, {}, std::bit_cast<std::uint64_t>(value == 0 ? 0.0 : value)});
}

Expr Graph::variable(const std::string& name) {
  const auto [entry, added] = variables_.try_emplace(name);
  if (added) {
    entry->second = intern({Op::variable, {}, names_.size()});
    names_.push_back(name);
  }
  return entry->second;
}

Expr Graph::apply(Op op, Expr a, Expr b, Expr c) {
  const Operation& rule = operation(op);
  std::array<Expr, 3> operands{a, b, c};
  std::array<double, 3> values{};
  Node node{op, {}, 0};
  bool all_constant = true;
  for (int i = 0; i < rule.arity; ++i) {
    const bool condition = op >= Op::both || (chooses(op) && i == 0);
    operands[i] = condition ? as_condition(operands[i]) : as_number(operands[i]);
    all_constant = all_constant && operands[i].value();
    values[i] = operands[i].value().value_or(0);
    node.operands[i] = operands[i].id();
  }
  if (all_constant) return constant(rule.apply(values[0], values[1], values[2]));
  if (const auto shorter = simpler(op, operands[0], operands[1], operands[2])) return *shorter;
  if ((op == Op::add || op == Op::multiply) && node.operands[0] > node.operands[1]) {
    std::swap(node.operands[0], node.operands[1]);
  }
  return intern(node);
}

Expr as_number(Expr formula) {
  Graph& graph = formula.graph();
  return gives_truth(formula.op()) ? where(formula, graph.constant(1), graph.constant(0)) : formula;
}

Expr as_condition(Expr formula) {
  if (formula.value()) return formula.graph().constant(formula.is(0) ? 0 : 1);
  return gives_truth(formula.op()) ? formula : !equal(formula, 0);
}

std::vector<Expr> nodes_of(const std::vector<Expr>& roots) { return collect_nodes(roots, true); }

std::vector<Expr> plain_nodes_of(const std::vector<Expr>& roots) { return collect_nodes(roots, false); }

bool depends_on(Expr formula, Expr variable) {
  const std::vector<Expr> nodes = nodes_of({formula});
  return std::find(nodes.begin(), nodes.end(), variable) != nodes.end();
}

std::vector<Expr> substitute(const std::vector<Expr>& formulas,
                             const std::vector<std::pair<Expr, Expr>>& replacements) {
  std::unordered_map<int, Expr> replacement;
  for (const auto& [from, to] : replacements) replacement[from.id()] = to;
  return rewrite(formulas, [&](Expr node, Expr rebuilt) {
    const auto found = replacement.find(node.id());
    return found != replacement.end() ? found->second : rebuilt;
  });
}

std::vector<Expr> rewrite(const std::vector<Expr>& formulas, const std::function<Expr(Expr, Expr)>& change) {
  std::unordered_map<int, Expr> image;
  for (const Expr node : nodes_of(formulas)) {
    std::array<Expr, 3> operands;
    for (int i = 0; i < node.arity(); ++i) operands[i] = image.at(node.operand(i).id());
    image[node.id()] =
        change(node, node.arity() == 0 ? node : apply(node.op(), operands[0], operands[1], operands[2]));
  }
  std::vector<Expr> results;
  for (const Expr formula : formulas) results.push_back(image.at(formula.id()));
  return results;
}

}  // namespace fluvia::expr
