#include "formats/equations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "expr/tokens.hpp"

namespace fluvia::formats {
namespace {

bool is_name(const std::string& text, const Location& where) {
  const auto tokens = expr::tokenize(text, where);
  return tokens.size() == 2 && tokens[0].kind == expr::Token::Kind::name;
}

/// Where the `=` of an equation stands, if the line has one that is no part of a comparison.
std::size_t assignment_in(const std::string& line) {
  const std::size_t at = line.find('=');
  const bool compares = at != std::string::npos && line.find_first_of("<>!") < at;
  return compares || line.find("==") == at ? std::string::npos : at;
}

/// The function that a left side such as `f(a, b)` declares.
std::optional<Function> function_in(const std::string& side, const Location& where) {
  const auto tokens = expr::tokenize(side, where);
  const std::size_t closing = tokens.size() - 2;
  if (tokens.size() < 5 || tokens[1].text != "(" || tokens[closing].text != ")" || closing % 2 == 0)
    return {};
  Function function{{tokens[0].text}};
  for (std::size_t k = 0; k < closing; k += 2) {
    if (tokens[k].kind != expr::Token::Kind::name || (k > 2 && tokens[k - 1].text != ",")) return {};
    if (k > 0) function.arguments.push_back(tokens[k].text);
  }
  return function;
}

/// Adds the equation that starts on `line`, and returns it.
Equation& start_equation(Equations& equations, const std::string& line, std::size_t equals, Location where) {
  std::string name(trim(line.substr(0, equals)));
  if (name.find('/') != std::string::npos) std::erase_if(name, [](char c) { return c == ' ' || c == '\t'; });
  const bool leibniz = name.starts_with('d') && name.ends_with("/dt");
  const bool rate = leibniz || name.ends_with('\'');
  if (rate) name = leibniz ? name.substr(1, name.size() - 4) : name.substr(0, name.size() - 1);
  const bool constraint = !rate && parse_number(name) == 0.0;
  std::optional<Function> function = rate ? std::nullopt : function_in(name, where);
  if (!constraint && !function && !is_name(name, where)) {
    throw InputError(where,
                     "the left side must be one name, as in \"dx = -x\" or \"energy = x*x\"; a function, as "
                     "in \"f(a, b) = a*b\"; or 0");
  }
  const auto starts_letter = [](char byte) { return (byte & 0xc0) != 0x80; };
  where.column = 2 + static_cast<int>(std::ranges::count_if(line.substr(0, equals), starts_letter));
  const std::string formula = line.substr(equals + 1);
  if (constraint) return equations.constraints.emplace_back(Equation{"", formula, where});
  if (!function)
    return (rate ? equations.rates : equations.definitions).emplace_back(Equation{name, formula, where});
  function->body = {function->body.name, formula, where};
  return equations.functions.emplace_back(*function).body;
}

}  // namespace

std::string time_unit_name(double seconds) {
  constexpr std::pair<const char*, double> units[] = {
      {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"day", 86400}};
  for (const auto& [name, length] : units) {
    if (std::abs(seconds / length - 1) < 1e-9) return name;
  }
  return fmt::format("{:g} s", seconds);
}

Equations read_equations(const std::filesystem::path& path) {
  Equations equations = parse_equations(read_text(path), path.string());
  equations.files = {path};
  return equations;
}

Equations parse_equations(const std::string& text, const std::string& name) {
  Equations equations;
  Equation* open = nullptr;
  std::istringstream lines(text);
  Location where{name, 1, 1};
  for (std::string line; std::getline(lines, line); ++where.line) {
    line.erase(std::min(line.find('#'), line.size()));
    line.erase(line.find_last_not_of(" \t\r;\\") + 1);
    if (const std::size_t equals = assignment_in(line); equals != std::string::npos) {
      open = &start_equation(equations, line, equals, where);
    } else if (open != nullptr && !line.empty()) {
      const int last_line = open->where.line + static_cast<int>(std::ranges::count(open->formula, '\n'));
      open->formula += std::string(where.line - last_line, '\n') + line;
    } else if (!line.empty()) {
      throw InputError(where, "expected an equation, such as \"dx = -x\"; a comment starts with #");
    }
  }
  if (open == nullptr) throw InputError({name}, "it holds no equation");
  return equations;
}

}  // namespace fluvia::formats
