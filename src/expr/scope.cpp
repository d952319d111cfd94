#include "expr/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/text.hpp"
#include "expr/parser.hpp"

namespace fluvia::expr {

void Scope::add(const std::string& name, Entry entry) {
  const Location where = entry.where;
  const auto [first, added] = entries_.try_emplace(name, std::move(entry));
  if (added) return;
  const Location& earlier = first->second.where;
  if (earlier.file.empty() || where.file.empty()) {
    throw InputError(where.file.empty() ? earlier : where,
                     fmt::format("the name \"{}\" already has a meaning; choose another", name));
  }
  throw InputError(where, fmt::format("\"{}\" is already defined at {}", name, earlier.text()));
}

void Scope::bind(const std::string& name, Expr meaning, const Location& where) {
  add(name, {meaning, {}, where});
}

void Scope::bind(const std::string& name, double value, const Location& where) {
  bind(name, graph_->constant(value), where);
}

void Scope::define(const std::string& name, std::string_view formula, const Location& where) {
  add(name, {std::nullopt, tokenize(formula, where), where});
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> result;
  for (const auto& entry : entries_) result.push_back(entry.first);
  return result;
}

std::vector<Scope::Meaning> Scope::meanings() const {
  std::vector<Meaning> result;
  for (const auto& [name, entry] : entries_) {
    if (entry.meaning) result.push_back({name, *entry.meaning, entry.where});
  }
  return result;
}

Expr Scope::get(const std::string& name, const Location& where) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    if (name == "pi") return graph_->constant(std::numbers::pi);
    throw InputError(where, fmt::format("unknown name \"{}\"{}", name, suggestion(name, names())));
  }
  if (!found->second.meaning) resolve(name);
  return *found->second.meaning;
}

/// Depth first, on a stack of its own, since a chain of definitions may be of any length.
void Scope::resolve(const std::string& name) {
  std::vector<std::string> chain = {name};
  std::vector<std::size_t> positions = {0};
  std::set<std::string> begun = {name};
  while (!chain.empty()) {
    Entry& entry = entries_.at(chain.back());
    const Token& token = entry.tokens[positions.back()++];
    if (token.kind == Token::Kind::end) {
      entry.meaning = build(entry.tokens, entry.where);
      chain.pop_back();
      positions.pop_back();
      continue;
    }
    if (token.kind != Token::Kind::name || entry.tokens[positions.back()].text == "(") continue;
    if (!has(token.text) || entries_.at(token.text).meaning) continue;
    chain.push_back(token.text);
    positions.push_back(0);
    if (!begun.insert(token.text).second) {
      const std::vector<std::string> cycle(std::find(chain.begin(), chain.end(), token.text), chain.end());
      throw InputError({entry.where.file, token.line, token.column},
                       fmt::format("\"{}\" depends on itself: {}", token.text, join(cycle, " -> ")));
    }
  }
}

void Scope::define_function(const std::string& name, const std::vector<std::string>& arguments,
                            std::string_view formula, const Location& where) {
  OwnFunction function{.body = {std::nullopt, tokenize(formula, where), where}};
  for (const std::string& argument : arguments) {
    if (std::ranges::count(arguments, argument) > 1)
      throw InputError(where, fmt::format("{} has two arguments named \"{}\"", name, argument));
    function.arguments.emplace_back(
        argument,
        graph_->variable(fmt::format("argument[{}][{}]", functions_.size(), function.arguments.size())));
  }
  const auto [first, added] = functions_.try_emplace(name, std::move(function));
  if (!added)
    throw InputError(where, fmt::format("the function \"{}\" is already defined at {}", name,
                                        first->second.body.where.text()));
}

Expr Scope::body_of(const std::string& name, const Location& where) {
  OwnFunction& function = functions_.at(name);
  if (function.body.meaning) return *function.body.meaning;
  if (function.is_being_built)
    throw InputError(where, fmt::format("the function \"{}\" depends on itself", name));
  constexpr int most_open_calls = 32;
  if (++open_calls_ > most_open_calls)
    throw InputError(where, fmt::format("functions call each other more than {} deep", most_open_calls));
  function.is_being_built = true;
  const Expr body = build(function.body.tokens, function.body.where, &function);
  function.body.meaning = body;
  --open_calls_;
  return body;
}

std::optional<Expr> Scope::call(const std::string& name, const std::vector<Expr>& values,
                                const Location& where) {
  if (!functions_.contains(name)) return {};
  const auto& arguments = functions_.at(name).arguments;
  if (values.size() != arguments.size()) {
    throw InputError(where, fmt::format("{} takes {} argument{}, not {}", name, arguments.size(),
                                        arguments.size() == 1 ? "" : "s", values.size()));
  }
  std::vector<std::pair<Expr, Expr>> replacements;
  for (std::size_t k = 0; k < values.size(); ++k) replacements.emplace_back(arguments[k].second, values[k]);
  const Expr body = body_of(name, where);
  // Each level of calls can square the size of a formula.
  constexpr std::size_t most_operations = 100'000;
  if (nodes_of({body}).size() > most_operations)
    throw InputError(where,
                     fmt::format("the function \"{}\" takes over {} operations", name, most_operations));
  return substitute({body}, replacements)[0];
}

Expr Scope::build(const std::vector<Token>& tokens, const Location& where, const OwnFunction* inside) {
  const auto meaning_of = [&](const std::string& name, const Location& place) {
    for (std::size_t k = 0; inside != nullptr && k < inside->arguments.size(); ++k) {
      if (inside->arguments[k].first == name) return inside->arguments[k].second;
    }
    return get(name, place);
  };
  return expr::parse(*graph_, tokens, where.file, meaning_of, std::bind_front(&Scope::call, this));
}

Expr Scope::parse(std::string_view formula, const Location& where) {
  return build(tokenize(formula, where), where);
}

double Scope::number(std::string_view formula, const Location& where) {
  const std::optional<double> value = parse(formula, where).value();
  if (!value) throw InputError(where, fmt::format("\"{}\" must be a constant", formula));
  if (!std::isfinite(*value)) throw InputError(where, fmt::format("\"{}\" gives {}", formula, *value));
  return *value;
}

void Scope::check_definitions() {
  for (const auto& entry : entries_) get(entry.first);
  for (const auto& [name, function] : functions_) body_of(name, function.body.where);
}

}  // namespace fluvia::expr
