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

Expr Scope::build(const std::vector<Token>& tokens, const Location& where) {
  return expr::parse(*graph_, tokens, where.file,
                     [this](const std::string& name, const Location& place) { return get(name, place); });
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
}

}  // namespace fluvia::expr
