#include "formats/xml/mathml.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "expr/parser.hpp"

namespace fluvia::formats::xml {
namespace {

using Table = std::map<std::string, std::string, std::less<>>;

// clang-format off
const Table constants = {{"pi", "3.141592653589793"}, {"exponentiale", "exp(1)"}, {"true", "1"}, {"false", "0"},
                         {"infinity", "exp(1000)"}, {"notanumber", "sqrt(-1)"}};
const Table operators = {{"plus", "+"}, {"minus", "-"}, {"times", "*"}, {"divide", "/"}, {"power", "**"},
                         {"eq", "=="}, {"neq", "!="}, {"lt", "<"}, {"leq", "<="}, {"gt", ">"}, {"geq", ">="},
                         {"and", " and "}, {"or", " or "}};
const Table functions = {
    {"abs", "abs({})"}, {"exp", "exp({})"}, {"ln", "log({})"}, {"floor", "floor({})"}, {"ceiling", "ceil({})"},
    {"not", "(not {})"}, {"rem", "fmod({})"}, {"min", "min({})"}, {"max", "max({})"},
    {"factorial", "factorial({})"}, {"root", "sqrt({})"}, {"log", "log10({})"},
    {"sin", "sin({})"}, {"cos", "cos({})"}, {"tan", "tan({})"},
    {"sec", "(1/cos({}))"}, {"csc", "(1/sin({}))"}, {"cot", "(1/tan({}))"},
    {"sinh", "sinh({})"}, {"cosh", "cosh({})"}, {"tanh", "tanh({})"},
    {"sech", "(1/cosh({}))"}, {"csch", "(1/sinh({}))"}, {"coth", "(1/tanh({}))"},
    {"arcsin", "asin({})"}, {"arccos", "acos({})"}, {"arctan", "atan({})"},
    {"arcsec", "acos(1/{})"}, {"arccsc", "asin(1/{})"}, {"arccot", "atan(1/{})"},
    {"arcsinh", "asinh({})"}, {"arccosh", "acosh({})"}, {"arctanh", "atanh({})"},
    {"arcsech", "acosh(1/{})"}, {"arccsch", "asinh(1/{})"}, {"arccoth", "atanh(1/{})"}};
/// What an operator gives for no operand at all.
const Table identities = {{"plus", "0"}, {"times", "1"}, {"and", "1"}, {"or", "0"}, {"xor", "0"}};
// clang-format on

class Translator {
 public:
  Translator(const File& file, const Vocabulary& vocabulary) : file_(file), vocabulary_(vocabulary) {}

  /// The result can stand as an operand of anything.
  std::string operand(pugi::xml_node node, int depth) const {
    if (depth > expr::max_nesting) file_.fail(node, "the equation nests too deeply");
    node = without_semantics(node);
    const std::string_view tag = tag_of(node);
    const bool applies_symbol =
        tag == "apply" && !elements(node).empty() && tag_of(elements(node)[0]) == "csymbol";
    if (tag == "ci" || tag == "csymbol" || applies_symbol || is_derivative(node))
      return vocabulary_.name(node);
    if (tag == "cn") return fmt::format("({})", number(node));
    if (tag == "apply") return application(node, depth);
    if (tag == "piecewise") return piecewise(node, depth);
    if (const auto found = constants.find(tag); found != constants.end()) return found->second;
    file_.fail(node, fmt::format("<{}> is not supported in an equation", tag));
  }

 private:
  double number(pugi::xml_node node) const {
    const std::string type = attribute(node, "type");
    if (attribute(node, "base", "10") != "10") file_.fail(node, "write the number in base 10");
    const std::string_view first = trim(node.first_child().value());
    const std::string_view second = trim(node.last_child().value());
    if (elements(node, "sep").empty()) return file_.number(node, first);
    if (type == "rational") return file_.number(node, first) / file_.number(node, second);
    return file_.number(node, fmt::format("{}e{}", first, second));
  }

  std::vector<std::string> operands(pugi::xml_node node, std::size_t count, int depth) const {
    std::vector<std::string> texts;
    for (const pugi::xml_node part : elements(node)) texts.push_back(operand(part, depth + 1));
    if (texts.size() != count)
      file_.fail(node, fmt::format("<{}> must hold {} of its parts", tag_of(node), count));
    return texts;
  }

  std::string piecewise(pugi::xml_node node, int depth) const {
    std::string text;
    std::string otherwise = constants.at("notanumber");
    const auto pieces = elements(node, "piece");
    for (const pugi::xml_node piece : pieces) {
      const auto parts = operands(piece, 2, depth);
      text += fmt::format("where({}, {}, ", parts[1], parts[0]);
    }
    for (const pugi::xml_node rest : elements(node, "otherwise")) otherwise = operands(rest, 1, depth)[0];
    return text + otherwise + std::string(pieces.size(), ')');
  }

  std::string application(pugi::xml_node node, int depth) const {
    const auto parts = elements(node);
    std::string qualifier;
    std::vector<std::string> texts;
    for (std::size_t k = 1; k < parts.size(); ++k) {
      if (tag_of(parts[k]) == "degree" || tag_of(parts[k]) == "logbase") {
        qualifier = operands(parts[k], 1, depth)[0];
      } else {
        texts.push_back(operand(parts[k], depth + 1));
      }
    }
    const std::string_view tag = parts.empty() ? "" : tag_of(parts[0]);
    if (tag == "ci" && vocabulary_.function)
      return fmt::format("{}({})", vocabulary_.function(parts[0]), join(texts, ", "));
    if (const auto found = identities.find(tag); texts.empty() && found != identities.end())
      return found->second;
    if (texts.empty()) file_.fail(node, "<apply> needs an operator and its operands");
    if ((tag == "min" || tag == "max") && texts.size() == 1) return texts[0];
    if (tag == "quotient" && texts.size() == 2) return fmt::format("trunc({} / {})", texts[0], texts[1]);
    if (tag == "implies" && texts.size() == 2) return fmt::format("((not {}) or {})", texts[0], texts[1]);
    if (tag == "root" && qualifier == "(3)") return fmt::format("cbrt({})", texts[0]);
    if (tag == "root" && !qualifier.empty()) return fmt::format("pow({}, 1/{})", texts[0], qualifier);
    if (tag == "log" && !qualifier.empty()) return fmt::format("(log({})/log({}))", texts[0], qualifier);
    if (tag == "minus" && texts.size() == 1) return fmt::format("(-{})", texts[0]);
    if (tag == "xor") return fmt::format("mod(({} != 0), 2)", join(texts, " != 0) + ("));
    if (const auto found = operators.find(tag); found != operators.end())
      return "(" + join(texts, found->second) + ")";
    if (const auto found = functions.find(tag); found != functions.end()) {
      return fmt::format(fmt::runtime(found->second), join(texts, ", "));
    }
    file_.fail(parts[0], fmt::format("the operator <{}> is not supported", tag));
  }

  const File& file_;
  const Vocabulary& vocabulary_;
};

}  // namespace

bool is_derivative(pugi::xml_node node) { return tag_of(node) == "apply" && !elements(node, "diff").empty(); }

pugi::xml_node without_semantics(pugi::xml_node node) {
  while (tag_of(node) == "semantics" && !elements(node).empty()) node = elements(node)[0];
  return node;
}

std::string formula_of(const File& file, pugi::xml_node node, const Vocabulary& vocabulary) {
  return Translator(file, vocabulary).operand(node, 0);
}

}  // namespace fluvia::formats::xml
