#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/eclipse_reader.hpp"
#include "reservoir/deck/restart/restart.hpp"
#include "reservoir/model/restart_layout.hpp"

namespace fluvia::reservoir {

void Restart::fail(const std::string& what) const {
  keyword->fail(
      fmt::format("names step {} of {}, but {}", keyword->record().integer(2), file.string(), what));
}

int Restart::head(int place) const {
  const auto found = numbers.find("INTEHEAD");
  if (found == numbers.end()) fail("that has no INTEHEAD");
  return place < std::ssize(found->second) ? static_cast<int>(std::clamp(found->second[place], -1e9, 1e9))
                                           : 0;
}

double Restart::entry(const std::string& array, int length, int owner, int place) const {
  const std::int64_t each = head(length);
  const auto found = numbers.find(array);
  if (found == numbers.end() || each <= 0 || owner < 0 || (owner + 1) * each > std::ssize(found->second))
    fail(fmt::format("its {} is missing or too short; RPTRST must not have NORST", array));
  const double value = place >= 0 && place < each ? found->second[owner * each + place] : 0;
  if (!std::isfinite(value)) fail(fmt::format("its {} has a value that is no number", array));
  return value;
}

const std::string& Restart::name(const std::string& array, int length, int owner) const {
  const std::int64_t place = std::int64_t{head(length)} * owner;
  const auto found = texts.find(array);
  if (found == texts.end() || head(length) <= 0 || place >= std::ssize(found->second))
    fail(fmt::format("its {} is missing or too short", array));
  return found->second[place];
}

std::vector<std::string> Restart::group_names() const {
  std::vector<std::string> names;
  for (int group = 0; group < head(restart::group_places); ++group)
    names.push_back(name("ZGRP", restart::zgrp_length, group));
  if (!names.empty()) names.back() = "FIELD";
  return names;
}

void Restart::lacks(Source& source, const std::string& what) const {
  source.unsupported.emplace_back(
      keyword, fmt::format("cannot restore {}. A run of Fluvia goes on whole with --from", what));
}

std::filesystem::path restart_file_of(const Keyword& keyword) {
  const Record& record = keyword.record();
  const std::string& root = record.text(1);
  const int step = record.integer(2);
  for (const std::string& ending : {std::string(".UNRST"), fmt::format(".X{:04}", step),
                                    std::string(".FUNRST"), fmt::format(".F{:04}", step)}) {
    if (std::filesystem::exists(root + ending)) return root + ending;
  }
  record.fail(fmt::format("there is no file {0}.UNRST or {0}.X{1:04}", root, step));
}

std::optional<Restart> read_restart(const Source& source) {
  const Keyword* const keyword = source.find("RESTART");
  if (keyword == nullptr) return std::nullopt;
  keyword->record().ignore({4});
  Restart restart{.keyword = keyword, .file = restart_file_of(*keyword)};
  const double step = keyword->record().integer(2);
  std::vector<double> steps;
  for (formats::EclipseReader file(restart.file, keyword->where); file.next();) {
    const bool is_within = steps.empty() || steps.back() == step;
    const bool has_begun = !restart.numbers.empty();
    if (has_begun && (file.name() == "SEQNUM" || file.name() == "LGR")) break;
    if (file.name() == "SEQNUM") {
      std::ranges::copy(file.numbers(), std::back_inserter(steps));
    } else if (is_within && file.has_texts()) {
      restart.texts[file.name()] = file.texts();
    } else if (is_within) {
      restart.numbers[file.name()] = file.numbers();
    }
  }
  if (restart.numbers.empty())
    restart.fail(steps.empty() ? "it is empty"
                               : fmt::format("it lacks that; it has {} steps from {} to {}", steps.size(),
                                             steps.front(), steps.back()));
  return restart;
}

}  // namespace fluvia::reservoir
