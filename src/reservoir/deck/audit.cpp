#include "reservoir/deck/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "reservoir/deck/keywords.hpp"

namespace fluvia::reservoir {
namespace {

bool add_once(std::vector<std::string>& list, const std::string& name) {
  if (std::ranges::find(list, name) != list.end()) return false;
  list.push_back(name);
  return true;
}

std::vector<std::string> supported_keywords(Section section) {
  std::vector<std::string> names;
  for (const KeywordRow& row : keyword_table()) {
    if (row.support == Support::refused || !row.allows(section)) continue;
    for (const std::string& name : words(row.names)) names.push_back(name);
  }
  return names;
}

std::string home_sections(const KeywordRow& row) {
  std::vector<std::string> names;
  for (int section = 1; section <= static_cast<int>(Section::schedule); ++section) {
    if (row.allows(Section{section})) names.emplace_back(deck::section_name(Section{section}));
  }
  return join(names, " or ");
}

}  // namespace

Audit::Audit(Source& source) : source_(source) {
  std::map<std::string_view, std::vector<std::string>> skipped;
  for (const Keyword& keyword : source.keywords) {
    const std::string& name = keyword.name;
    if (deck::section_named(name)) continue;
    const KeywordRow* const row = find_keyword_row(name, keyword.section);
    if (row == nullptr) {
      if (keyword.section == Section::summary) continue;
      add(name, name, keyword.where,
          is_keyword_of_other_simulators(name)
              ? "is not supported"
              : "is unknown or not supported" + suggestion(name, supported_keywords(keyword.section)));
    } else if (row->support == Support::harmless) {
      add_once(skipped[row->reason], name);
    } else if (row->support == Support::refused) {
      add(name, name, keyword.where, fmt::format("is not supported ({})", row->reason));
    } else if (!row->allows(keyword.section) && deck::section_name(keyword.section).empty()) {
      add(name, name, keyword.where, "stands before RUNSPEC; if this file is an include, run the main deck");
    } else if (!row->allows(keyword.section)) {
      add(name, name, keyword.where,
          fmt::format("is read in {}, not in {}", home_sections(*row), deck::section_name(keyword.section)));
    }
  }
  for (const auto& [reason, names] : skipped)
    source.note(fmt::format("Skipped {}: {}", join(names, ", "), reason));
  std::erase_if(source.keywords, [](const Keyword& keyword) {
    const KeywordRow* const row = find_keyword_row(keyword.name, keyword.section);
    return row != nullptr && !row->allows(keyword.section);
  });
}

void Audit::add_unread_items() {
  for (const auto& [keyword, text] : source_.unsupported)
    add(keyword->name, keyword->name + " " + text, keyword->where, "");
  for (const Keyword& keyword : source_.keywords) {
    const KeywordRow* const row = find_keyword_row(keyword.name, keyword.section);
    if (row == nullptr || row->support != Support::read) continue;
    for (const Record& record : keyword.records) {
      for (int item = 1; item <= record.size(); ++item) {
        if (!record.has(item) || record.was_read(item)) continue;
        add(keyword.name, fmt::format("{} item {}", keyword.name, item), record.where(),
            fmt::format("is not supported with the value {}", record.text(item)));
      }
    }
  }
}

void Audit::add(const std::string& keyword, const std::string& subject, const Location& where,
                const std::string& text) {
  if (!add_once(subjects_, subject)) return;
  const std::string line = fmt::format("{}: {}{}{}", where.text(), subject, text.empty() ? "" : " ", text);
  if (source_.is_waived(keyword)) {
    source_.note("Waived " + line);
  } else {
    lines_.push_back(line);
    add_once(refused_keywords_, keyword);
  }
}

void Audit::enforce() const {
  if (lines_.empty()) return;
  throw InputError(
      fmt::format("{}\nLeaving these out may change the answer. To run all the same, add --allow {}",
                  join(lines_, "\n"), join(refused_keywords_, " --allow ")));
}

}  // namespace fluvia::reservoir
