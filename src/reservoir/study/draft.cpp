#include "reservoir/study/draft.hpp"

#include <fmt/core.h>
#include <map>

#include "formats/deck/writer.hpp"
#include "reservoir/deck/keywords.hpp"

namespace fluvia::reservoir {

namespace {

bool is_added(const Keyword& keyword) { return keyword.where.file == the_study.file; }

}  // namespace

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
    const bool gives_start =
        text.find("EQUIL\n") != std::string::npos || text.find("PRESSURE\n") != std::string::npos;
    const char* place = section == Section::solution && gives_start ? "in place of any EQUIL, at the end of"
                                                                    : "at the end of";
    if (section == Section::schedule) place = "in place of all that stands in";
    files[name + ".INC"] = fmt::format("-- Include this {} the {} section.\n\n{}", place, name, text);
  }
  return files;
}

}  // namespace fluvia::reservoir
