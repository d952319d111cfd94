#include "reservoir/simulation/journal.hpp"

#include <fmt/core.h>

#include <sstream>

#include "formats/deck/writer.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/model_keywords.hpp"
#include "reservoir/deck/schedule/late_commands.hpp"

namespace fluvia::reservoir {

void Journal::add(int step, double time, const std::vector<Keyword>& keywords) {
  std::string entry = fmt::format("{} {}\n", step, time);
  for (const Keyword& keyword : keywords)
    entry += deck::keyword_text(keyword, keyword_syntax(keyword.name, keyword.section).shape);
  text_.insert(text_.end(), entry.begin(), entry.end());
  text_.push_back(0);
}

std::vector<LateCommands> Journal::entries(const Case& model, const std::vector<std::string>& allow) const {
  std::vector<LateCommands> all;
  std::istringstream text(std::string(text_.begin(), text_.end()));
  for (LateCommands entry; text >> entry.step >> entry.time; all.push_back(entry)) {
    std::string keywords;
    std::getline(text, keywords, '\0');
    entry.commands = read_late_commands(keywords_of(Instruction(keywords)), model, allow);
  }
  return all;
}

}  // namespace fluvia::reservoir
