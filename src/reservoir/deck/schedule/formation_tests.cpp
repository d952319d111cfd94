#include "reservoir/deck/schedule/formation_tests.hpp"

#include "reservoir/deck/items.hpp"
#include "reservoir/field/timeline.hpp"

namespace fluvia::reservoir {

void FormationTestRequests::read(const Source& source, const Keyword& keyword, int report) {
  using enum When;
  if (keyword.name == "WRFT") {
    if (keyword.records.empty()) requests_.push_back({report, "*", first_opening, never});
    for (const Record& record : keyword.records) requests_.push_back({report, record.text(1), now, never});
    return;
  }
  const std::vector<Item> items{{"wells"}, {"cells"}, {"flows"}, ignored("segments")};
  const std::vector<std::pair<std::string, When>> meanings{
      {"NO", never}, {"YES", now}, {"REPT", each_report}, {"TIMESTEP", each_report}, {"FOPN", first_opening}};
  for (const Record& each : keyword.records) {
    const NamedRecord record(source, each, items);
    requests_.push_back({report, record.wells(), record.choice("cells", meanings, never),
                         record.choice("flows", meanings, never)});
  }
}

void FormationTestRequests::list_tests(Case& model) const {
  if (requests_.empty()) return;
  const std::vector<std::string>& names = model.schedule.well_names;
  std::vector<Request> standing(names.size(), {.report = -1, .cells = When::never, .flows = When::never});
  std::vector<bool> has_opened(names.size());
  auto next = requests_.begin();
  const auto list = [&](int report, const FieldState& field) {
    for (; next != requests_.end() && next->report <= report; ++next) {
      const auto members = field.well_lists.find(next->wells);
      for (int w = 0; w < std::ssize(names); ++w) {
        const bool is_listed =
            members != field.well_lists.end() && std::ranges::count(members->second, w) > 0;
        if (is_listed || matches(next->wells, names[w])) standing[w] = *next;
      }
    }
    for (int w = 0; w < std::ssize(names); ++w) {
      const Well* const well = field.wells[w].get();
      if (well == nullptr || well->connections.empty()) continue;
      const bool opens = well->status == WellStatus::open && !has_opened[w];
      has_opened[w] = has_opened[w] || opens;
      const auto is_due = [&](When when) {
        return when == When::each_report || (when == When::now && standing[w].report == report) ||
               (when == When::first_opening && (opens || (has_opened[w] && standing[w].report == report)));
      };
      if (!is_due(standing[w].cells) && !is_due(standing[w].flows)) continue;
      model.reporting.formation_tests.emplace(report, FormationTest{.well = w,
                                                                    .local_grid = well->local_grid,
                                                                    .connections = well->connections,
                                                                    .with_flows = is_due(standing[w].flows)});
    }
  };
  const int steps = model.schedule.step_count();
  for_each_report_step(model, [&](int step, const FieldState& field) {
    list(step, field);
    if (step + 1 == steps) list(steps, field);
  });
}

}  // namespace fluvia::reservoir
