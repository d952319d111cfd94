#pragma once

#include <string>
#include <vector>

#include "expr/graph.hpp"
#include "fluvia/error.hpp"

namespace fluvia::expr {

/// The functions that a formula may call.
std::vector<std::string> function_names();

/// Calls a function by its name in formulas. Throws InputError at `where` if there is none, or if it
/// takes another number of arguments.
Expr call(const std::string& function, const std::vector<Expr>& arguments, const Location& where);

}  // namespace fluvia::expr
