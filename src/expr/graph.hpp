#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expr/operations.hpp"

namespace fluvia::expr {

class Graph;

/// A formula: a cheap handle on a node of a `Graph`. Equal formulas are the same node. A truth value
/// used as a number is 0 or 1, and a number used as a condition holds unless it is 0.
class Expr {
 public:
  Expr() = default;
  Expr(Graph& graph, int id) : graph_(&graph), id_(id) {}

  Graph& graph() const { return *graph_; }
  /// Operands have lower ids than the formulas that use them.
  int id() const { return id_; }
  Op op() const;
  int arity() const { return operation(op()).arity; }
  Expr operand(int index) const;
  /// The value, if the formula is a constant.
  std::optional<double> value() const;
  bool is(double constant) const { return value() == constant; }
  /// The name of a variable.
  const std::string& name() const;

  /// Whether two handles name one formula. `equal` builds a comparison.
  bool operator==(const Expr&) const = default;

 private:
  Graph* graph_ = nullptr;
  int id_ = -1;
};

/// Holds formulas with their common subexpressions shared and their constants folded.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Expr constant(double value);
  /// `name` is the kernel source that reads the variable, such as "x" or "u[2]": never a user's text.
  Expr variable(const std::string& name);
  Expr apply(Op op, Expr a, Expr b = {}, Expr c = {});

 private:
  friend class Expr;

  struct Node {
    Op op;
    std::array<int, 3> operands;
    std::uint64_t payload;                          ///< A constant's bits, or the index of a variable's name.
    auto operator<=>(const Node&) const = default;  // NOLINT(modernize-use-nullptr): a false finding.
  };

  Expr intern(const Node& node);

  std::vector<Node> nodes_;
  std::map<Node, int> ids_;
  std::vector<std::string> names_;
  std::map<std::string, Expr> variables_;
};

inline Expr apply(Op op, Expr a, Expr b = {}, Expr c = {}) { return a.graph().apply(op, a, b, c); }

#define FLUVIA_BINARY(function, op)                                                     \
  inline Expr function(Expr a, Expr b) { return apply(op, a, b); }                      \
  inline Expr function(Expr a, double b) { return function(a, a.graph().constant(b)); } \
  inline Expr function(double a, Expr b) { return function(b.graph().constant(a), b); }
FLUVIA_BINARY(operator+, Op::add)
FLUVIA_BINARY(operator-, Op::subtract)
FLUVIA_BINARY(operator*, Op::multiply)
FLUVIA_BINARY(operator/, Op::divide)
FLUVIA_BINARY(operator<, Op::less)
FLUVIA_BINARY(operator<=, Op::less_equal)
FLUVIA_BINARY(equal, Op::equal)
FLUVIA_BINARY(pow, Op::pow)
FLUVIA_BINARY(min, Op::min)
FLUVIA_BINARY(max, Op::max)
#undef FLUVIA_BINARY

#define FLUVIA_UNARY(function) \
  inline Expr function(Expr a) { return apply(Op::function, a); }
FLUVIA_UNARY(abs)
FLUVIA_UNARY(floor)
FLUVIA_UNARY(sqrt)
FLUVIA_UNARY(exp)
FLUVIA_UNARY(log)
FLUVIA_UNARY(sin)
FLUVIA_UNARY(cos)
#undef FLUVIA_UNARY

inline Expr operator-(Expr a) { return apply(Op::negate, a); }
inline Expr operator!(Expr a) { return apply(Op::negation, a); }
inline Expr operator&&(Expr a, Expr b) { return apply(Op::both, a, b); }
inline Expr operator||(Expr a, Expr b) { return apply(Op::either, a, b); }
inline Expr where(Expr condition, Expr a, Expr b) { return apply(Op::where, condition, a, b); }

Expr as_number(Expr formula);
Expr as_condition(Expr formula);

/// Every node that `roots` need, each once, operands first.
std::vector<Expr> nodes_of(const std::vector<Expr>& roots);

/// The same without the nodes that serve only the series of a limit: the formulas as they were written.
std::vector<Expr> plain_nodes_of(const std::vector<Expr>& roots);

bool depends_on(Expr formula, Expr variable);

/// `formulas` with each first of `replacements`, a variable or any subexpression, put as its second.
std::vector<Expr> substitute(const std::vector<Expr>& formulas,
                             const std::vector<std::pair<Expr, Expr>>& replacements);

/// Rebuilds `formulas` from their leaves up. `change` gets each node, and the same with its operands rebuilt,
/// and returns what takes its place.
std::vector<Expr> rewrite(const std::vector<Expr>& formulas, const std::function<Expr(Expr, Expr)>& change);

}  // namespace fluvia::expr
