#include "reservoir/deck/schedule/formula_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "reservoir/field/formulas.hpp"

namespace fluvia::reservoir {
namespace {

/// Parsing and evaluation recurse, up to once for each.
constexpr std::size_t most_tokens = 1000;

constexpr std::string_view relation_signs = "<>=!";

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

/// Of the sign or the word at the start of a text. `signs` and those of relations end a word.
std::size_t token_length(std::string_view text, std::string_view signs) {
  if (is_among(text[0], relation_signs)) return text.size() > 1 && text[1] == '=' ? 2 : 1;
  if (is_among(text[0], signs)) return 1;
  const bool is_number = is_among(text[0], "0123456789.");
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const bool signs_exponent = is_number && is_among(text[end], "+-") && is_among(text[end - 1], "eEdD");
    if (!signs_exponent &&
        (is_among(text[end], signs) || is_among(text[end], relation_signs) || is_among(text[end], " \t'\"")))
      break;
  }
  return end;
}

/// From the weakest to the strongest. Those of one entry bind from the left.
using Levels = std::vector<std::vector<std::string>>;
const std::vector<std::string> relations{"<", "<=", ">", ">=", "==", "!="};
const Levels formula_levels{{"UADD", "UMUL", "UMAX", "UMIN"}, relations, {"+", "-"}, {"*", "/"}};
const Levels condition_levels{{"OR"}, {"AND"}};

std::string operator_name(const Token& token) {
  static const std::map<std::string, std::string> others{{"=", "=="},   {".EQ.", "=="}, {".NE.", "!="},
                                                         {".LT.", "<"}, {".LE.", "<="}, {".GT.", ">"},
                                                         {".GE.", ">="}};
  const std::string word = to_upper(token.text);
  if (token.is_quoted) return "";
  return others.contains(word) ? others.at(word) : word;
}

Term operation(std::string name, Term left, Term right) {
  Term term{.kind = Term::operation, .name = std::move(name)};
  term.operands.push_back(std::move(left));
  term.operands.push_back(std::move(right));
  return term;
}

Term function(std::string name, Term argument) {
  Term term{.kind = Term::function, .name = std::move(name)};
  term.operands.push_back(std::move(argument));
  return term;
}

class FormulaParser {
 public:
  FormulaParser(std::span<const Token> tokens, const Record& record, const Source& source, bool is_condition)
      : rest_(tokens), record_(record), source_(source), is_condition_(is_condition) {
    if (tokens.size() > most_tokens)
      record.fail(fmt::format("a formula has at most {} words and signs", most_tokens));
  }

  Term whole() {
    Term term = chain(0);
    if (!rest_.empty()) expected("an operator");
    return term;
  }

 private:
  [[noreturn]] void expected(const std::string& what) const {
    record_.fail(fmt::format("expected {} {}", what,
                             rest_.empty() ? "at the end" : fmt::format("before \"{}\"", rest_[0].text)));
  }

  bool at(const std::vector<std::string>& operators) const {
    return !rest_.empty() && std::ranges::count(operators, operator_name(rest_[0])) > 0;
  }

  const Token& take() {
    const Token& first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  Term chain(std::size_t level) {
    const Levels& levels = is_condition_ ? condition_levels : formula_levels;
    if (level == levels.size()) return is_condition_ ? comparison() : signed_power();
    Term term = chain(level + 1);
    while (at(levels[level])) {
      std::string name = operator_name(take());
      term = operation(std::move(name), std::move(term), chain(level + 1));
    }
    return term;
  }

  Term bracketed() {
    if (!at({"("})) expected("(");
    take();
    Term term = chain(0);
    if (!at({")"})) expected(")");
    take();
    return term;
  }

  Term comparison() {
    if (at({"("})) return bracketed();
    Term left = operand();
    if (!at(relations)) expected("a comparison, such as >");
    std::string name = operator_name(take());
    Term term = operation(std::move(name), std::move(left), operand());
    if (!kind_of(term)) record_.fail("it compares wells with groups");
    return term;
  }

  Term signed_power() {
    if (at({"+", "-"})) return take().text == "-" ? function("-", signed_power()) : signed_power();
    Term base = at({"("}) ? bracketed() : operand();
    if (!at({"^"})) return base;
    take();
    return operation("^", std::move(base), signed_power());
  }

  bool at_argument() const {
    if (rest_.empty()) return false;
    const auto is_at = [this](const std::vector<std::string>& operators) { return at(operators); };
    return !at({"(", ")", "^"}) && std::ranges::none_of(condition_levels, is_at) &&
           (is_condition_ ? !at(relations) : std::ranges::none_of(formula_levels, is_at));
  }

  Term operand() {
    if (!at_argument()) expected("a number or a vector");
    const std::string word = to_upper(take().text);
    if (const std::optional<double> value = parse_number(word)) return {.value = *value};
    if (const std::optional<int> month = month_number(word); month && is_condition_)
      return {.value = 1.0 * *month};
    if (is_formula_function(word) && !is_condition_) return function(word, bracketed());
    return {.kind = Term::vector, .reference = reference(word == "MNTH" ? "MONTH" : word)};
  }

  VectorReference reference(const std::string& mnemonic) {
    VectorReference named{.mnemonic = mnemonic};
    const char letter = mnemonic.empty() ? ' ' : mnemonic[0];
    if (std::isalpha(static_cast<unsigned char>(letter)) == 0)
      record_.fail(fmt::format("\"{}\" is no number and no vector", mnemonic));
    if (is_user_quantity(mnemonic) && !is_among(letter, "FWG"))
      record_.fail(fmt::format("{} is not supported; quantities belong to the field, to wells or to groups",
                               mnemonic));
    if (is_among(letter, "WGCS") && at_argument()) named.owner = take().text;
    while (is_among(letter, "WCSRBA") && at_argument()) {
      const std::optional<std::int64_t> number = parse_integer(rest_[0].text);
      if (!number || *number < 1 || *number > source_.lattice.size() + 100'000) expected("an operator");
      named.numbers.push_back(static_cast<int>(*number));
      take();
    }
    const std::vector<int>& numbers = named.numbers;
    const bool names_cell = is_among(letter, "BC");
    if (names_cell != (numbers.size() == 3) || (is_among(letter, "SRA") && numbers.empty()))
      record_.fail(
          fmt::format("{} needs {}", mnemonic, names_cell ? "the I, J and K of a cell" : "one number"));
    for (int axis = 0; names_cell && axis < 3; ++axis) {
      if (numbers[axis] > source_.lattice.dimensions[axis])
        record_.fail(fmt::format("the cell of {} lies outside the grid", mnemonic));
    }
    return named;
  }

  std::span<const Token> rest_;
  const Record& record_;
  const Source& source_;
  bool is_condition_;
};

}  // namespace

std::vector<Token> split_formula(std::string_view text, const Record& record) {
  std::vector<Token> tokens;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const bool is_quoted = is_among(text[0], "'\"");
    const std::size_t length = is_quoted ? text.find(text[0], 1) + 1 : token_length(text, "()+-*/^");
    if (length == 0) record.fail("a quote is opened and not closed");
    tokens.push_back(
        {std::string(is_quoted ? trim(text.substr(1, length - 2)) : text.substr(0, length)), is_quoted});
    text.remove_prefix(length);
  }
  return tokens;
}

std::vector<Token> split_condition(std::string_view text) {
  std::vector<Token> tokens;
  if (text.find_first_of("()<>=!") == std::string_view::npos) return {{std::string(text)}};
  for (text = trim(text); !text.empty(); text = trim(text)) {
    tokens.push_back({std::string(text.substr(0, token_length(text, "()")))});
    text.remove_prefix(tokens.back().text.size());
  }
  return tokens;
}

Term parse_formula(std::span<const Token> tokens, const Record& record, const Source& source) {
  return FormulaParser(tokens, record, source, false).whole();
}

Term parse_condition(std::span<const Token> tokens, const Record& record, const Source& source) {
  return FormulaParser(tokens, record, source, true).whole();
}

}  // namespace fluvia::reservoir
