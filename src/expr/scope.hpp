#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/graph.hpp"
#include "expr/tokens.hpp"

namespace fluvia::expr {

/// The names that a user's formulas may use. `pi` is known unless it is given another meaning.
///
///     Graph graph;
///     Scope scope(graph);
///     scope.bind("x", graph.variable("position[0]"));
///     scope.define("r", "sqrt(x*x + 1)", where);
///     const Expr density = scope.parse("where(r < 2, 1, 0.1)", where);
///
/// A `Location` is that of the formula's first character. All faults are thrown as InputError.
class Scope {
 public:
  explicit Scope(Graph& graph) : graph_(&graph) {}

  Graph& graph() const { return *graph_; }

  void bind(const std::string& name, Expr meaning, const Location& where = {});
  void bind(const std::string& name, double value, const Location& where = {});
  /// Names a formula, which may use names that are bound or defined later.
  void define(const std::string& name, std::string_view formula, const Location& where);
  /// Names a function. Its formula may use its arguments and all other names. It hides a built-in function.
  void define_function(const std::string& name, const std::vector<std::string>& arguments,
                       std::string_view formula, const Location& where);

  bool has(const std::string& name) const { return entries_.contains(name); }
  std::vector<std::string> names() const;

  struct Meaning {
    std::string name;
    Expr formula;
    Location where;
  };
  /// The names that are bound, and those definitions that something has used.
  std::vector<Meaning> meanings() const;

  /// What a name stands for. `where` is the place that asks.
  Expr get(const std::string& name, const Location& where = {});
  Expr parse(std::string_view formula, const Location& where);
  /// The value of a formula that must be a finite constant.
  double number(std::string_view formula, const Location& where);
  /// Finds the faults in definitions that nothing has used.
  void check_definitions();

 private:
  struct Entry {
    std::optional<Expr> meaning;
    std::vector<Token> tokens;
    Location where;
  };

  struct OwnFunction {
    Entry body;  ///< Its meaning is in terms of the variables in `arguments`.
    std::vector<std::pair<std::string, Expr>> arguments;
    bool is_being_built = false;
  };

  std::optional<Expr> call(const std::string& name, const std::vector<Expr>& values, const Location& where);
  Expr body_of(const std::string& name, const Location& where);
  void add(const std::string& name, Entry entry);
  Expr build(const std::vector<Token>& tokens, const Location& where, const OwnFunction* inside = nullptr);
  void resolve(const std::string& name);

  Graph* graph_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, OwnFunction> functions_;
  int open_calls_ = 0;
};

}  // namespace fluvia::expr
