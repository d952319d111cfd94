#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::expr {

struct Token {
  enum class Kind { number, name, symbol, end };

  Kind kind;
  std::string text;
  double value = 0;
  int line = 0;
  int column = 0;
};

/// The tokens of a formula that starts at `start`, and a last one of kind `end`. Comments are dropped,
/// and each operator gets one spelling.
std::vector<Token> tokenize(std::string_view text, const Location& start);

}  // namespace fluvia::expr
