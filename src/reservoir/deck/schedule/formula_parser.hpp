#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/model/user_quantities.hpp"

// The syntax of UDQ's formulas and of ACTIONX's conditions. Errors name the record.

namespace fluvia::reservoir {

struct Token {
  std::string text;
  bool is_quoted = false;
};

/// Words, numbers, quoted names and signs, with or without blanks between them.
std::vector<Token> split_formula(std::string_view text, const Record& record);
/// The same for an item of a condition, which has no arithmetic, so that names may hold its signs.
std::vector<Token> split_condition(std::string_view text);

Term parse_formula(std::span<const Token> tokens, const Record& record, const Source& source);
/// Comparisons, joined by AND and OR and grouped by brackets.
Term parse_condition(std::span<const Token> tokens, const Record& record, const Source& source);

}  // namespace fluvia::reservoir
