#pragma once

#include <functional>
#include <string>
#include <vector>

#include "expr/graph.hpp"
#include "expr/tokens.hpp"

namespace fluvia::expr {

inline constexpr int max_nesting = 200;

/// What a name stands for. It throws if the name is unknown.
using Resolver = std::function<Expr(const std::string& name, const Location& where)>;

/// Builds the formula that `tokens`, from `file`, spell. Most callers want `Scope`.
Expr parse(Graph& graph, const std::vector<Token>& tokens, const std::string& file, const Resolver& resolve);

}  // namespace fluvia::expr
