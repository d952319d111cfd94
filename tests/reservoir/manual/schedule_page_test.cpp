#include <fmt/format.h>

#include <algorithm>

#include "item_tables.hpp"
#include "reference_page.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

TEST(ReferencePages, ListTheItemsOfTheSchedule) {
  std::string page = R"(# Keywords of the schedule

Each table lists the items of one record. A unit is that of METRIC decks, and then that of FIELD decks. An item
without a unit is a name, a word, a pure number, or a value whose unit follows another item, as an injector's rate follows its phase.

The last column gives the default where that is a fixed number. For a limit, a table or a size, 0 means that there is none or that it
is [computed](../decks.md#wells). "Skipped" marks an item that cannot change the answer, and "only" one that is supported with that value alone.
[Items](../items.md#the-schedule) has the keywords whose records differ from one another, and the items that are refused.
)";
  CommandKeywords keywords = command_keywords();
  std::ranges::sort(keywords, {}, &CommandKeyword::name);
  const std::string irregular = read_file(project_file("docs/items.md"));
  for (const CommandKeyword& keyword : keywords) {
    if (keyword.items.empty()) {
      EXPECT_NE(irregular.find(fmt::format("| `{}` |", keyword.name)), std::string::npos) << keyword.name;
      continue;
    }
    page += item_table(keyword.name, keyword.items);
  }
  expect_reference_page("schedule.md", page);
}

}  // namespace
}  // namespace fluvia::testing
