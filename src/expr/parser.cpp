#include "expr/parser.hpp"

#include <fmt/core.h>

#include "expr/functions.hpp"

namespace fluvia::expr {
namespace {

/// Recursive descent, with Python's precedence.
class Parser {
 public:
  Parser(Graph& graph, const std::vector<Token>& tokens, const std::string& file, const Resolver& resolve,
         const Caller& call_own)
      : graph_(graph), next_(tokens.data()), file_(file), resolve_(resolve), call_own_(call_own) {}

  Expr whole() {
    const Expr result = disjunction();
    if (next_->kind != Token::Kind::end) fail_after_operand();
    return result;
  }

 private:
  Location place(const Token& token) const { return {file_, token.line, token.column}; }

  bool take(std::string_view symbol) {
    if (next_->kind != Token::Kind::symbol || next_->text != symbol) return false;
    ++next_;
    return true;
  }

  [[noreturn]] void fail_after_operand() const {
    if (next_->text == ")") throw InputError(place(*next_), "this \")\" closes nothing");
    if (next_->text == ",") {
      throw InputError(place(*next_), "a comma only separates arguments; write decimals with a point");
    }
    throw InputError(place(*next_),
                     fmt::format("an operator is missing before \"{}\"; a product needs *", next_->text));
  }

  void close(const Token& opening) {
    if (next_->kind == Token::Kind::end) throw InputError(place(opening), "this \"(\" is never closed");
    if (!take(")")) fail_after_operand();
  }

  Expr nested(Expr (Parser::*rule)()) {
    if (++depth_ > max_nesting) {
      throw InputError(place(*next_),
                       fmt::format("the formula nests deeper than {} levels; name its parts", max_nesting));
    }
    const Expr result = (this->*rule)();
    --depth_;
    return result;
  }

  Expr disjunction() {
    Expr result = conjunction();
    while (take("or")) result = result || conjunction();
    return result;
  }

  Expr conjunction() {
    Expr result = negation();
    while (take("and")) result = result && negation();
    return result;
  }

  Expr negation() { return take("not") ? !nested(&Parser::negation) : comparison(); }

  static Expr compare(const std::string& how, const Expr& left, const Expr& right) {
    if (how == "<") return left < right;
    if (how == "<=") return left <= right;
    if (how == ">") return right < left;
    if (how == ">=") return right <= left;
    return how == "==" ? equal(left, right) : !equal(left, right);
  }

  /// `a < b < c` means `a < b and b < c`.
  Expr comparison() {
    Expr left = sum();
    std::optional<Expr> result;
    while (take("<") || take("<=") || take(">") || take(">=") || take("==") || take("!=")) {
      const std::string& how = next_[-1].text;
      const Expr right = sum();
      const Expr holds = compare(how, left, right);
      result = result ? *result && holds : holds;
      left = right;
    }
    return result.value_or(left);
  }

  Expr sum() {
    Expr result = product();
    while (take("+") || take("-")) {
      const Op op = next_[-1].text == "+" ? Op::add : Op::subtract;
      result = apply(op, result, product());
    }
    return result;
  }

  Expr product() {
    Expr result = signed_power();
    while (take("*") || take("/") || take("%")) {
      const std::string& how = next_[-1].text;
      const Expr right = signed_power();
      result = how == "*" ? result * right : how == "/" ? result / right : call("mod", {result, right}, {});
    }
    return result;
  }

  Expr signed_power() {
    if (take("-")) return -nested(&Parser::signed_power);
    if (take("+")) return nested(&Parser::signed_power);
    const Expr base = operand();
    return take("**") ? pow(base, nested(&Parser::signed_power)) : base;
  }

  Expr operand() {
    const Token& token = *next_;
    if (take("(")) {
      const Expr inner = nested(&Parser::disjunction);
      close(token);
      return inner;
    }
    if (token.kind == Token::Kind::end) {
      throw InputError(place(token), "the formula ends where a number or a name should follow");
    }
    if (token.kind == Token::Kind::symbol) {
      throw InputError(place(token), fmt::format("expected a number or a name, not \"{}\"", token.text));
    }
    ++next_;
    if (token.kind == Token::Kind::number) return graph_.constant(token.value);
    const Token& opening = *next_;
    if (!take("(")) return resolve_(token.text, place(token));
    std::vector<Expr> arguments;
    for (bool more = next_->text != ")"; more; more = take(","))
      arguments.push_back(nested(&Parser::disjunction));
    close(opening);
    if (const std::optional<Expr> own = call_own_(token.text, arguments, place(token))) return *own;
    return call(token.text, arguments, place(token));
  }

  Graph& graph_;
  const Token* next_;
  const std::string& file_;
  const Resolver& resolve_;
  const Caller& call_own_;
  int depth_ = 0;
};

}  // namespace

Expr parse(Graph& graph, const std::vector<Token>& tokens, const std::string& file, const Resolver& resolve,
           const Caller& call_own) {
  return Parser(graph, tokens, file, resolve, call_own).whole();
}

}  // namespace fluvia::expr
