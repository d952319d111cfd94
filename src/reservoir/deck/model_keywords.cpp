#include "reservoir/deck/model_keywords.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/data.hpp"
#include "base/text.hpp"
#include "formats/deck/writer.hpp"
#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/deck/editing.hpp"
#include "reservoir/deck/imports.hpp"
#include "reservoir/deck/keywords.hpp"

namespace fluvia::reservoir {
namespace {

void take_addition(const Addition& addition, deck::Deck& parsed) {
  const Location origin{addition.origin, addition.has_lines && !addition.numbers ? 1 : 0};
  const std::optional<Section> section = deck::section_named(to_upper(addition.section));
  if (!section) throw InputError(origin, fmt::format("there is no section \"{}\"", addition.section));
  if (addition.numbers) {
    const std::string name = to_upper(addition.text);
    if (keyword_syntax(name, *section).shape != deck::Shape::tables)
      throw InputError(origin, name + " is no keyword of numbers");
    return append_keyword(parsed, make_numbers(origin, *section, name, *addition.numbers));
  }
  deck::Deck part = deck::parse_text(addition.text, origin, *section, keyword_syntax);
  follow_imports(part);
  for (Keyword& keyword : part.keywords) append_keyword(parsed, std::move(keyword));
  parsed.files.insert(parsed.files.end(), part.files.begin(), part.files.end());
  parsed.notes.insert(parsed.notes.end(), part.notes.begin(), part.notes.end());
}

Location origin_of_array(const std::string& name) { return {fmt::format("the model's array {}", name)}; }

void take_initial_array(const std::string& name, const std::vector<double>& values,
                        const ReadOptions& options, deck::Deck& parsed) {
  const Location origin = origin_of_array(name);
  if (name != "TEMPI" && !spell_out_equilibrium(parsed, {"EQUIL"}, options))
    throw InputError(origin,
                     "arrays cannot give the initial state of this EQUIL; with SWATINIT, change that");
  set_array(parsed, origin, Section::solution, name, values);
  // Of the saturations that a deck gives, the reader leaves one out, so they must agree.
  const bool has_oil = std::ranges::count(parsed.keywords, "OIL", &Keyword::name) > 0;
  if (has_oil || (name != "SWAT" && name != "SGAS")) return;
  std::vector<double> rest = values;
  for (double& saturation : rest) saturation = 1 - saturation;
  set_array(parsed, origin, Section::solution, name == "SWAT" ? "SGAS" : "SWAT", rest);
}

Keyword keyword_of(const SetTarget& target) {
  const Location origin{"SetTarget"};
  const std::array limits{std::pair{"WRAT", target.water_rate},
                          std::pair{"ORAT", target.oil_rate},
                          std::pair{"GRAT", target.gas_rate},
                          std::pair{"LRAT", target.liquid_rate},
                          std::pair{"RESV", target.reservoir_rate},
                          std::pair{"BHP", target.bhp},
                          std::pair{"THP", target.thp}};
  if (target.bhp == unlimited) throw InputError(origin, "a well needs a limit on its bottom-hole pressure");
  std::vector<RecordItems> records;
  for (const auto& [name, value] : limits) {
    if (value) records.push_back({target.wells, name, fmt::format("{}", std::min(*value, no_limit_in_deck))});
  }
  return make_keyword(origin, Section::schedule, "WELTARG", records);
}

}  // namespace

Section home_of_array(const std::string& name) {
  std::vector<std::string> names = CellArrays::known_names();
  std::erase(names, "SOIL");  // It is what the other saturations leave.
  if (std::ranges::count(names, name) == 0) refuse_name("array", name, names);
  for (const Section section : {Section::grid, Section::edit, Section::props, Section::regions}) {
    if (find_keyword_row(name, section)->allows(section)) return section;
  }
  return Section::solution;
}

deck::Deck keywords_of(const Model& model, const ReadOptions& options) {
  deck::Deck parsed = model.deck.empty() ? deck::Deck{.name = "the model"} : parse_deck(model.deck, options);
  for (const Addition& addition : model.additions) take_addition(addition, parsed);
  for (const auto& [day, instruction] : model.schedule.by_day)
    insert_on_day(parsed, day, keywords_of(instruction));
  // The initial state follows from all else.
  for (const bool initial : {false, true}) {
    for (const auto& [given, values] : model.arrays) {
      const std::string name = to_upper(given);
      const Section section = home_of_array(name);
      if (initial && section == Section::solution) take_initial_array(name, values, options, parsed);
      if (!initial && section != Section::solution)
        set_array(parsed, origin_of_array(name), section, name, values);
    }
  }
  return parsed;
}

std::vector<Keyword> keywords_of(const Instruction& instruction) {
  if (const auto* const target = std::get_if<SetTarget>(&instruction)) return {keyword_of(*target)};
  if (const auto* const change = std::get_if<SetStatus>(&instruction)) {
    const char* const status = std::array{"OPEN", "STOP", "SHUT"}[static_cast<int>(change->status)];
    return {make_keyword({"SetStatus"}, Section::schedule, "WELOPEN", {{change->wells, status}})};
  }
  return deck::parse_text(std::get<std::string>(instruction), {"the keywords", 1}, Section::schedule,
                          keyword_syntax)
      .keywords;
}

std::string schedule_text(const Model& model) {
  std::string text;
  for (const Keyword& keyword : keywords_of(model, {}).keywords) {
    if (keyword.section == Section::schedule && keyword.name != "SCHEDULE")
      text += deck::keyword_text(keyword, keyword_syntax(keyword.name, keyword.section).shape);
  }
  return text;
}

std::filesystem::path name_of(const Model& model) { return model.deck.empty() ? "MODEL" : model.deck; }

bool is_changed(const Model& model) {
  return !model.additions.empty() || !model.arrays.empty() || !model.schedule.by_day.empty();
}

}  // namespace fluvia::reservoir
