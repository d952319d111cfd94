#include "reservoir/study/draft.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <utility>

#include "formats/deck/writer.hpp"
#include "reservoir/deck/keywords.hpp"

namespace fluvia::reservoir {

namespace {

const Location the_study{"the study"};

bool is_added(const Keyword& keyword) { return keyword.where.file == the_study.file; }

}  // namespace

Keyword make_keyword(Section section, const std::string& name, const std::vector<RecordItems>& records) {
  Keyword keyword{name, the_study, section};
  for (const RecordItems& items : records) keyword.records.emplace_back(name, the_study, items);
  return keyword;
}

void Draft::append(Keyword keyword) {
  const auto is_later = [&](const Keyword& other) { return other.section > keyword.section; };
  deck.keywords.insert(std::ranges::find_if(deck.keywords, is_later), std::move(keyword));
}

void Draft::set_array(Section section, const std::string& name, const std::vector<double>& values) {
  const auto added = [&](const std::string& wanted) {
    return [&](const Keyword& keyword) {
      return is_added(keyword) && keyword.section == section && keyword.name == wanted;
    };
  };
  std::erase_if(deck.keywords, added(name));
  if (std::ranges::none_of(deck.keywords, added("ENDBOX"))) append(make_keyword(section, "ENDBOX"));
  Keyword array = make_keyword(section, name);
  deck::Numbers& numbers = array.tables.emplace_back(the_study);
  for (const double value : values) numbers.append(value);
  append(std::move(array));
}

std::map<std::string, std::string> Draft::includes() const {
  std::map<Section, std::string> texts;
  for (const Keyword& keyword : deck.keywords) {
    if (is_added(keyword)) texts[keyword.section];
  }
  for (const Keyword& keyword : deck.keywords) {
    const bool in_schedule =
        keyword.section == Section::schedule && keyword.name != "SCHEDULE" && texts.contains(keyword.section);
    if (is_added(keyword) || in_schedule)
      texts[keyword.section] +=
          deck::keyword_text(keyword, keyword_syntax(keyword.name, keyword.section).shape);
  }
  std::map<std::string, std::string> files;
  for (const auto& [section, text] : texts) {
    const std::string name(deck::section_name(section));
    const char* const place = section == Section::schedule   ? "in place of all that stands in"
                              : section == Section::solution ? "in place of any EQUIL, at the end of"
                                                             : "at the end of";
    files[name + ".INC"] = fmt::format("-- Include this {} the {} section.\n\n{}", place, name, text);
  }
  return files;
}

std::vector<std::size_t> separate_report_steps(std::vector<Keyword>& keywords) {
  std::vector<std::size_t> places;
  for (Keyword& keyword : std::exchange(keywords, {})) {
    const auto step = [&]() -> Keyword& {
      places.push_back(keywords.size());
      return keywords.emplace_back(Keyword{keyword.name, keyword.where, keyword.section});
    };
    if (keyword.name == "DATES") {
      for (const Record& record : keyword.records) step().records.push_back(record);
    } else if (keyword.section == Section::schedule && (keyword.name == "TSTEP" || keyword.name == "TIME")) {
      for (const double value : single_table(keyword).expand())
        step().tables.emplace_back(keyword.where).append(value);
    } else {
      keywords.push_back(std::move(keyword));
    }
  }
  return places;
}

}  // namespace fluvia::reservoir
