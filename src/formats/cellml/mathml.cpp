#include "formats/cellml/mathml.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "expr/parser.hpp"

namespace fluvia::formats::cellml {
namespace {

using Table = std::map<std::string, std::string, std::less<>>;

// clang-format off
const Table constants = {{"pi", "pi"}, {"exponentiale", "exp(1)"}, {"true", "1"}, {"false", "0"},
                         {"infinity", "exp(1000)"}, {"notanumber", "sqrt(-1)"}};
const Table operators = {{"plus", "+"}, {"minus", "-"}, {"times", "*"}, {"divide", "/"}, {"power", "**"},
                         {"eq", "=="}, {"neq", "!="}, {"lt", "<"}, {"leq", "<="}, {"gt", ">"}, {"geq", ">="},
                         {"and", " and "}, {"or", " or "}};
const Table functions = {
    {"abs", "abs({})"}, {"exp", "exp({})"}, {"ln", "log({})"}, {"floor", "floor({})"}, {"ceiling", "ceil({})"},
    {"not", "(not {})"}, {"rem", "fmod({})"}, {"min", "min({})"}, {"max", "max({})"},
    {"root", "sqrt({})"}, {"log", "log10({})"},
    {"sin", "sin({})"}, {"cos", "cos({})"}, {"tan", "tan({})"},
    {"sec", "(1/cos({}))"}, {"csc", "(1/sin({}))"}, {"cot", "(1/tan({}))"},
    {"sinh", "sinh({})"}, {"cosh", "cosh({})"}, {"tanh", "tanh({})"},
    {"sech", "(1/cosh({}))"}, {"csch", "(1/sinh({}))"}, {"coth", "(1/tanh({}))"},
    {"arcsin", "asin({})"}, {"arccos", "acos({})"}, {"arctan", "atan({})"},
    {"arcsec", "acos(1/{})"}, {"arccsc", "asin(1/{})"}, {"arccot", "atan(1/{})"},
    {"arcsinh", "asinh({})"}, {"arccosh", "acosh({})"}, {"arctanh", "atanh({})"},
    {"arcsech", "acosh(1/{})"}, {"arccsch", "asinh(1/{})"}, {"arccoth", "atanh(1/{})"}};
// clang-format on

class Translator {
 public:
  Translator(const Document& document, const Namer& name) : document_(document), name_(name) {}

  /// The result can stand as an operand of anything.
  std::string operand(pugi::xml_node node, int depth) const {
    if (depth > expr::max_nesting) document_.fail(node, "the equation nests too deeply");
    node = without_semantics(node);
    const std::string_view tag = tag_of(node);
    if (tag == "ci" || is_derivative(node)) return name_(node);
    if (tag == "cn") return fmt::format("({})", number(node));
    if (tag == "apply") return application(node, depth);
    if (tag == "piecewise") return piecewise(node, depth);
    if (const auto found = constants.find(tag); found != constants.end()) return found->second;
    document_.fail(node, fmt::format("<{}> is not supported in an equation", tag));
  }

 private:
  double number(pugi::xml_node node) const {
    const std::string type = attribute(node, "type");
    if (attribute(node, "base", "10") != "10") document_.fail(node, "write the number in base 10");
    const std::string_view first = trim(node.first_child().value());
    const std::string_view second = trim(node.last_child().value());
    if (elements(node, "sep").empty()) return document_.number(node, first);
    if (type == "rational") return document_.number(node, first) / document_.number(node, second);
    return document_.number(node, fmt::format("{}e{}", first, second));
  }

  std::vector<std::string> operands(pugi::xml_node node, std::size_t count, int depth) const {
    std::vector<std::string> texts;
    for (const pugi::xml_node part : elements(node)) texts.push_back(operand(part, depth + 1));
    if (texts.size() != count)
      document_.fail(node, fmt::format("<{}> must hold {} of its parts", tag_of(node), count));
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
    if (texts.empty()) document_.fail(node, "<apply> needs an operator and its operands");
    const std::string_view tag = tag_of(parts[0]);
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
    document_.fail(parts[0], fmt::format("the operator <{}> is not supported", tag));
  }

  const Document& document_;
  const Namer& name_;
};

}  // namespace

bool is_derivative(pugi::xml_node node) { return tag_of(node) == "apply" && !elements(node, "diff").empty(); }

pugi::xml_node without_semantics(pugi::xml_node node) {
  while (tag_of(node) == "semantics" && !elements(node).empty()) node = elements(node)[0];
  return node;
}

std::string formula_of(const Document& document, pugi::xml_node node, const Namer& name) {
  return Translator(document, name).operand(node, 0);
}

}  // namespace fluvia::formats::cellml
