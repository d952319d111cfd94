#include <fmt/core.h>

#include <sstream>

#include "base/text.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/schedule/formula_parser.hpp"
#include "reservoir/field/formulas.hpp"

// UDQ, and the heads of actions. `CommandList` gives an action its commands.

namespace fluvia::reservoir {
namespace {

std::string without_quotes(std::string word) {
  std::erase_if(word, [](char letter) { return letter == '\'' || letter == '"'; });
  return word;
}

Command read_assignment(const Record& record, const std::string& name, const std::string& text) {
  const std::vector<std::string> parts = words(text);
  const std::optional<double> value = parts.empty() ? std::nullopt : parse_number(parts.back());
  if (!value || parts.size() > (name[0] == 'F' ? 1 : 2))
    record.fail("ASSIGN takes a quantity, perhaps its wells or groups, and a number");
  return AssignQuantity{
      .name = name, .owners = parts.size() == 2 ? without_quotes(parts[0]) : "", .value = *value};
}

Command read_definition(const Record& record, const std::string& name, const std::string& text,
                        const Source& source) {
  Term formula = parse_formula(split_formula(text, record), record, source);
  const std::optional<char> kind = kind_of(formula);
  if (!kind) record.fail("the formula joins a set of wells with a set of groups");
  if (*kind != 'F' && *kind != name[0]) {
    record.fail(fmt::format("the formula has a value for each {}, which {} cannot hold; name one, or use SUM",
                            *kind == 'W' ? "well" : "group", name));
  }
  return DefineQuantity{.name = name, .formula = std::make_shared<const Term>(std::move(formula))};
}

Command read_quantity(const NamedRecord& items, const ReadContext& context) {
  const Record& record = items.record();
  std::istringstream stream(items.text("text"));
  std::string verb;
  std::string name;
  std::string rest;
  std::getline(stream >> verb >> name, rest);
  verb = to_upper(without_quotes(verb));
  name = to_upper(without_quotes(name));
  if (!is_user_quantity(name) || std::string_view("FWG").find(name[0]) == std::string_view::npos)
    record.fail(
        fmt::format("\"{}\" is not a supported name; that of a quantity starts with FU, WU or GU", name));
  if (verb == "ASSIGN") return read_assignment(record, name, rest);
  if (verb == "DEFINE") return read_definition(record, name, rest, context.source);
  const std::string argument(trim(without_quotes(rest)));
  if (verb == "UNITS") return SetQuantityUnit{.name = name, .unit = argument};
  if (verb != "UPDATE") record.fail(fmt::format("\"{}\" is none of ASSIGN, DEFINE, UNITS and UPDATE", verb));
  using enum SetQuantityUpdates::Mode;
  const std::map<std::string, SetQuantityUpdates::Mode> modes{{"ON", on}, {"OFF", off}, {"NEXT", once}};
  if (!modes.contains(to_upper(argument))) record.fail("UPDATE takes ON, OFF or NEXT");
  return SetQuantityUpdates{.name = name, .mode = modes.at(to_upper(argument))};
}

Command head_of_action(const NamedRecord& head, double wait, Term condition) {
  return DefineAction{
      std::make_shared<const ActionDefinition>(ActionDefinition{.name = head.text("name"),
                                                                .most_runs = head.integer("runs"),
                                                                .wait = wait,
                                                                .condition = std::move(condition)})};
}

const std::vector<Item> action_items{{"name"}, {"runs", as::number, 1}, {"wait", as::time, 0}};

std::vector<DatedCommand> read_action(const ReadContext& context) {
  const std::vector<Record>& records = context.keyword.records;
  if (records.size() < 2)
    context.keyword.fail("needs a record with its name, and one or more with a condition");
  std::vector<Token> tokens;
  for (const Record& record : std::span(records).subspan(1)) {
    for (int item = 1; item <= record.size(); ++item)
      std::ranges::copy(split_condition(record.has(item) ? record.text(item) : "*"),
                        std::back_inserter(tokens));
  }
  const NamedRecord head(context.source, records[0], action_items);
  return {located(
      head_of_action(head, head.non_negative("wait"), parse_condition(tokens, records[1], context.source)),
      records[0])};
}

/// ACTION and its kin have one comparison, among the items of their head.
Command read_simple_action(const NamedRecord& record, const ReadContext& context) {
  std::vector<Token> tokens{{record.text("vector")}};
  if (context.keyword.name != "ACTION") tokens.push_back({record.text("owner"), true});
  tokens.insert(tokens.end(), {{record.text("relation")}, {record.text("value")}});
  if (context.keyword.name == "ACTIONW") {  // Only a well that flows can set it off.
    constexpr const char* status_of_shut_well = "3";
    tokens.insert(tokens.end(),
                  {{"AND"}, {"WSTAT"}, {record.text("owner"), true}, {"<"}, {status_of_shut_well}});
  }
  return head_of_action(record, 0, parse_condition(tokens, record.record(), context.source));
}

Command read_exit(const NamedRecord&, const ReadContext&) { return EndRun{}; }

}  // namespace

CommandKeywords quantity_keywords() {
  using enum deck::Shape;
  const Item runs{"runs", as::number, 1};
  const std::vector<Item> of_owner{{"name"},  {"owner"}, {"vector"},          {"relation"},
                                   {"value"}, runs,      only("increment", 0)};
  std::vector<Item> of_region = of_owner;
  of_region.insert(of_region.begin() + 2, only_as("region_set", "NUM"));
  return {{"UDQ", {{"text"}}, read_quantity, formulas},
          {.name = "ACTIONX", .read_whole = read_action},
          {"ACTION", {{"name"}, {"vector"}, {"relation"}, {"value"}, runs}, read_simple_action, record},
          {"ACTIONG", of_owner, read_simple_action, record},
          {"ACTIONW", of_owner, read_simple_action, record},
          {"ACTIONR", of_region, read_simple_action, record},
          {"EXIT", {only("status", 0)}, read_exit, record}};
}

}  // namespace fluvia::reservoir
