#include "expr/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace fluvia::expr {
namespace {

using Kind = Token::Kind;

/// Each spelling and its meaning, longest first. The signs outside ASCII come with pasted formulas.
constexpr std::pair<std::string_view, std::string_view> symbols[] = {
    {"**", "**"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"&&", "and"}, {"||", "or"},
    {"^", "**"},  {"!", "not"}, {"+", "+"},   {"-", "-"},   {"*", "*"},   {"/", "/"},    {"%", "%"},
    {"<", "<"},   {">", ">"},   {"(", "("},   {")", ")"},   {",", ","},   {"&", "and"},  {"|", "or"},
    {"−", "-"},   {"–", "-"},   {"×", "*"},   {"·", "*"},   {"≤", "<="},  {"≥", ">="},   {"\u00a0", ""},
    {" ", ""},    {"\t", ""},   {"\r", ""},   {"\n", ""}};

bool is_digit(std::string_view text, std::size_t at) {
  return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at])) != 0;
}

/// Digits, a point and more digits, and an exponent.
std::size_t number_length(std::string_view text) {
  const auto after_digits = [&](std::size_t at) {
    while (is_digit(text, at)) ++at;
    return at;
  };
  const auto is_one_of = [&](std::size_t at, std::string_view letters) {
    return at < text.size() && letters.find(text[at]) != std::string_view::npos;
  };
  std::size_t end = after_digits(0);
  if (is_one_of(end, ".")) end = after_digits(end + 1);
  const std::size_t exponent = is_one_of(end + 1, "+-") ? end + 2 : end + 1;
  return is_one_of(end, "eEdD") && is_digit(text, exponent) ? after_digits(exponent) : end;
}

const std::pair<std::string_view, std::string_view>* symbol_at(std::string_view text) {
  const auto* found = std::find_if(std::begin(symbols), std::end(symbols),
                                   [&](const auto& symbol) { return text.starts_with(symbol.first); });
  return found != std::end(symbols) ? found : nullptr;
}

/// Names may hold letters outside ASCII, and dots as in `membrane.V`.
std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  for (; length < text.size(); ++length) {
    const auto byte = static_cast<unsigned char>(text[length]);
    const bool foreign = byte >= 0x80 && symbol_at(text.substr(length)) == nullptr;
    if (std::isalnum(byte) == 0 && byte != '_' && !foreign && !(byte == '.' && length > 0)) break;
  }
  return length;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, const Location& start) {
  std::vector<Token> tokens;
  Location here = start;
  while (!text.empty()) {
    Token token{Kind::symbol, "", 0, here.line, here.column};
    std::size_t length = 0;
    if (text[0] == '#') {
      length = std::min(text.find('\n'), text.size());
    } else if (is_digit(text, 0) || (text[0] == '.' && is_digit(text, 1))) {
      length = number_length(text);
      token.kind = Kind::number;
      token.text = text.substr(0, length);
      const auto value = parse_number(token.text);
      if (!value) throw InputError(here, token.text + " is beyond the range of numbers");
      token.value = *value;
    } else if (const auto* symbol = symbol_at(text)) {
      length = symbol->first.size();
      token.text = symbol->second;
    } else if ((length = name_length(text)) > 0) {
      token.text = text.substr(0, length);
      if (token.text != "and" && token.text != "or" && token.text != "not") token.kind = Kind::name;
    } else if (std::isprint(static_cast<unsigned char>(text[0])) == 0) {
      throw InputError(here, "a formula holds a control character; save the file as UTF-8 text");
    } else {
      throw InputError(here, fmt::format("\"{}\" has no meaning in a formula{}", text[0],
                                         text[0] == '=' ? "; to compare, write ==" : ""));
    }
    if (!token.text.empty()) tokens.push_back(token);
    for (const char byte : text.substr(0, length)) {
      if (byte == '\n' && here.line > 0) ++here.line;
      if (here.column > 0) here.column = byte == '\n' ? 1 : here.column + ((byte & 0xc0) != 0x80);
    }
    text.remove_prefix(length);
  }
  tokens.push_back({Kind::end, "", 0, here.line, here.column});
  return tokens;
}

}  // namespace fluvia::expr
