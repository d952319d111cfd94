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

/// The value of a call of one of the user's functions, or nothing if there is none of that name.
using Caller = std::function<std::optional<Expr>(const std::string& name, const std::vector<Expr>& arguments,
                                                 const Location& where)>;

/// Builds the formula that `tokens`, from `file`, spell. Most callers want `Scope`.
Expr parse(Graph& graph, const std::vector<Token>& tokens, const std::string& file, const Resolver& resolve,
           const Caller& call_own);

}  // namespace fluvia::expr
