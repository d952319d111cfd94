#include "ode/input/equation_lines.hpp"

#include "expr/tokens.hpp"
#include "formats/cellml.hpp"
#include "formats/sbml.hpp"
#include "ode/input/named_values.hpp"

namespace fluvia::ode {

std::set<std::string> names_in(const std::string& formula, const Location& where) {
  std::set<std::string> names;
  const auto tokens = expr::tokenize(formula, where);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].kind == expr::Token::Kind::name && tokens[i + 1].text != "(") names.insert(tokens[i].text);
  }
  return names;
}

std::vector<Equation> equations_in(const formats::TomlValue& table) {
  std::vector<Equation> equations;
  for (const auto& [name, value] : named_values(table)) {
    equations.push_back({name, value.formula(), value.is_text() ? value.text_location() : value.location()});
  }
  return equations;
}

std::set<std::string> names_in(const formats::Function& function) {
  std::set<std::string> names = names_in(function.body.formula, function.body.where);
  for (const std::string& argument : function.arguments) names.erase(argument);
  return names;
}

bool is_difference(const Equation& line, const std::string& name) {
  std::vector<std::string> words = {"(", "("};
  for (const expr::Token& token : expr::tokenize(line.formula, line.where)) words.push_back(token.text);
  words.back() = ")";
  for (std::size_t i = 2; i + 1 < words.size(); ++i) {
    const bool minuend = words[i - 1] == "(" && words[i + 1] == "-";
    const bool subtrahend = words[i - 1] == "-" && words[i - 2] != "(" && words[i + 1] == ")";
    if (words[i] == name && (minuend || subtrahend)) return true;
  }
  return false;
}

formats::Equations read_model_text(const formats::TomlValue& section) {
  section.allow_only({"equations", "text", "cellml", "sbml"});
  if (section.entries().size() != 1) section.fail("needs one of equations, text, cellml and sbml");
  if (section["cellml"]) return formats::read_cellml(section["cellml"].path());
  if (section["sbml"]) return formats::read_sbml(section["sbml"].path());
  if (section["text"]) return formats::parse_equations(section["text"].text(), "equations");
  return formats::read_equations(section["equations"].path());
}

}  // namespace fluvia::ode
