#include "reservoir/study/ensemble_plan.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <algorithm>
#include <cstring>
#include <regex>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "reservoir/deck/editing.hpp"
#include "reservoir/deck/imports.hpp"
#include "reservoir/deck/keywords.hpp"

namespace fluvia::reservoir {
namespace {

constexpr int most_members = 100'000;

/// Those that fit a pattern, which is relative to the study, with their numbers in order.
std::vector<std::filesystem::path> files_like(const formats::TomlValue& pattern,
                                              const std::filesystem::path& study) {
  const std::string folder =
      std::regex_replace(study.parent_path().string(), std::regex(R"([*?[\\])"), R"(\$&)");
  glob_t found{};
  glob((std::filesystem::path(folder) / pattern.text()).c_str(), 0, nullptr,
       &found);  // NOLINT(concurrency-mt-unsafe)
  std::vector<std::filesystem::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.empty()) pattern.fail(fmt::format("has \"{}\", which fits no file", pattern.text()));
  std::ranges::sort(files, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

deck::Deck parse_part(const std::filesystem::path& file, Section section) {
  deck::Deck part =
      deck::parse_text(read_text(file, CodePage::latin_1), {file.string(), 1}, section, keyword_syntax);
  follow_imports(part);
  return part;
}

void read_realisations(const formats::TomlValue& given, const std::filesystem::path& study,
                       EnsemblePlan& plan) {
  for (const formats::TomlValue& pattern : given["files"].items())
    std::ranges::copy(files_like(pattern, study), std::back_inserter(plan.realisations));
  if (plan.realisations.empty()) {
    if (given["replaces"] || given["section"]) given.fail("needs files, one for each member");
    plan.members = static_cast<int>(given["members"].integer(1, most_members));
    return;
  }
  const long long count = std::min<long long>(std::ssize(plan.realisations), most_members);
  plan.members = static_cast<int>(given["members"].integer(1, count, count));
  plan.realisations.resize(plan.members);
  plan.files = plan.realisations;
  if (given["replaces"] && given["section"])
    given["section"].fail("cannot go with replaces, whose file has its section");
  if (given["replaces"]) plan.replaced = given["replaces"].path();
  plan.section =
      *deck::section_named(given["section"].choice(words("GRID EDIT PROPS REGIONS SOLUTION"), "GRID"));
}

Branch read_branch(const formats::TomlValue& given, EnsemblePlan& plan) {
  given.allow_only({"name", "schedule", "file"});
  if (given["schedule"] && given["file"]) given["file"].fail("cannot go with schedule; give one of the two");
  const std::string name = given["name"].text();
  if (std::ranges::count(plan.branches, name, &Branch::name) > 0)
    given["name"].fail("is that of an earlier branch");
  deck::Deck part;
  if (given["schedule"])
    part = deck::parse_text(given["schedule"].text(), given["schedule"].text_location(), Section::schedule,
                            keyword_syntax);
  if (given["file"]) part = parse_part(plan.files.emplace_back(given["file"].path()), Section::schedule);
  plan.files.insert(plan.files.end(), part.files.begin(), part.files.end());
  return {name, std::move(part.keywords)};
}

bool is_report_time(const Keyword& keyword) {
  return keyword.name == "DATES" || keyword.name == "TSTEP" || keyword.name == "TIME";
}

}  // namespace

EnsemblePlan read_ensemble_plan(const formats::TomlValue& root, const std::filesystem::path& study) {
  const formats::TomlValue given = root["ensemble"].allow_only(
      words("members seed match includes vectors devices files replaces section day"));
  EnsemblePlan plan{.seed = static_cast<int>(given["seed"].integer(0, std::numeric_limits<int>::max(), 1)),
                    .matches = given["match"].boolean(true),
                    .includes = given["includes"].boolean(false),
                    .where = given.location()};
  for (const formats::TomlValue& label : given["vectors"].items()) plan.vectors.push_back(label.text());
  for (const formats::TomlValue& name : given["devices"].items()) plan.devices.push_back(name.text());
  read_realisations(given, study, plan);
  if (given["day"]) plan.day = given["day"].positive();
  for (const formats::TomlValue& branch : root["branch"].items())
    plan.branches.push_back(read_branch(branch, plan));
  if (plan.branches.empty()) plan.branches.push_back({.name = "base"});
  return plan;
}

deck::Deck with_realisation(deck::Deck parsed, const EnsemblePlan& plan, int member) {
  if (plan.realisations.empty()) return parsed;
  std::vector<Keyword>& keywords = parsed.keywords;
  if (plan.replaced.empty()) {
    append_keyword(parsed, make_keyword(plan.where, plan.section, "ENDBOX"));
    for (Keyword& keyword : parse_part(plan.realisations[member], plan.section).keywords)
      append_keyword(parsed, std::move(keyword));
    return parsed;
  }
  const auto is_replaced = [&](const Keyword& keyword) {
    std::error_code no_such_file;
    return std::filesystem::equivalent(keyword.where.file, plan.replaced, no_such_file);
  };
  const auto first = std::ranges::find_if(keywords, is_replaced);
  if (first == keywords.end())
    throw InputError(plan.where, "the deck takes no keyword from " + plan.replaced.string());
  const auto last = std::find_if(keywords.rbegin(), keywords.rend(), is_replaced).base();
  if (!std::all_of(first, last, is_replaced))
    throw InputError(plan.where, plan.replaced.string() +
                                     " includes other files or is included twice, so it cannot be replaced");
  std::vector<Keyword> others = parse_part(plan.realisations[member], first->section).keywords;
  keywords.insert(keywords.erase(first, last), std::make_move_iterator(others.begin()),
                  std::make_move_iterator(others.end()));
  return parsed;
}

deck::Deck with_branch(deck::Deck parsed, const Branch& branch, double day) {
  // A mark makes the day a report time, and shows where that is.
  const Keyword mark = make_keyword({"the branch " + branch.name}, Section::schedule, "");
  insert_on_day(parsed, day, {mark});
  std::vector<Keyword>& keywords = parsed.keywords;
  const auto place = std::ranges::find(keywords, mark.name, &Keyword::name);
  const auto end = std::ranges::any_of(branch.keywords, is_report_time) ? keywords.end() : place + 1;
  keywords.insert(keywords.erase(place, end), branch.keywords.begin(), branch.keywords.end());
  return parsed;
}

}  // namespace fluvia::reservoir
