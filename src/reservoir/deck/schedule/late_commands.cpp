#include "reservoir/deck/schedule/late_commands.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "reservoir/deck/audit.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/schedule/command_list.hpp"
#include "reservoir/field/user_quantities.hpp"

namespace fluvia::reservoir {

std::vector<DatedCommand> read_late_commands(std::vector<Keyword> keywords, const Case& model,
                                             const std::vector<std::string>& allow) {
  Source source{
      .keywords = std::move(keywords), .units = model.reporting.units, .lattice = {model.grid.dimensions}};
  for (const std::string& name : allow) source.waived.push_back(to_upper(name));
  Audit audit(source);
  audit.enforce();
  CommandList list;
  for (const Keyword& keyword : source.keywords) {
    if (keyword.name == "ENDACTIO") {
      list.end_action(keyword);
    } else if (std::ranges::count(command_keywords(), keyword.name, &CommandKeyword::name) == 0) {
      keyword.fail("cannot be applied to a run that is under way; add it to the model's schedule");
    }
    for (DatedCommand& command : read_commands({.source = source, .model = model, .keyword = keyword}))
      list.add(std::move(command));
  }
  std::vector<DatedCommand> commands = list.take();
  check_references(model, commands);
  audit.add_unread_items();
  audit.enforce();
  return commands;
}

void require_fitting_limits(std::span<const DatedCommand> commands, const Case& model,
                            const FieldState& field) {
  for (const DatedCommand& dated : commands) {
    const auto* const limit = std::get_if<SetLimit>(&dated.command);
    if (limit == nullptr || !model.schedule.well_numbers.contains(limit->wells)) continue;
    const Well* const well = field.wells[model.schedule.well_numbers.at(limit->wells)].get();
    if (well != nullptr && !well->producer && limit->control <= liquid_rate &&
        limit->control != rate_control(well->phase))
      dated.origin.fail("an injector's rate is that of the phase that it injects");
  }
}

}  // namespace fluvia::reservoir
