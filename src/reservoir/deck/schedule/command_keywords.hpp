#pragma once

#include <string_view>
#include <vector>

#include "reservoir/deck/items.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

/// What a reader may consult. Nothing in it depends on earlier commands.
struct ReadContext {
  const Source& source;
  const Case& model;  ///< All but its schedule.
  const Keyword& keyword;
};

/// A keyword that gives commands.
struct CommandKeyword {
  std::string_view name;
  std::vector<Item> items;
  /// Makes the command of one record.
  Command (*read)(const NamedRecord& record, const ReadContext& context) = nullptr;
  deck::Shape shape = deck::Shape::list;
  /// In place of `read`, for a keyword whose records belong together. The commands come without their time.
  std::vector<DatedCommand> (*read_whole)(const ReadContext& context) = nullptr;
  std::string_view sections = "H";  ///< As in `KeywordRow`.
  /// If the items that the reader leaves are harmless, the reason.
  std::string_view why_partial = {};
};

using CommandKeywords = std::vector<CommandKeyword>;

const CommandKeywords& command_keywords();

/// The commands of a keyword, without their time; none if it is no such keyword.
std::vector<DatedCommand> read_commands(const ReadContext& context);

// The parts of that table, each in a file of its name.
CommandKeywords connection_keywords();
CommandKeywords segment_keywords();
CommandKeywords device_keywords();
CommandKeywords well_control_keywords();
CommandKeywords inflow_keywords();
CommandKeywords group_keywords();
CommandKeywords lift_table_keywords();
CommandKeywords rule_keywords();
CommandKeywords surface_keywords();
CommandKeywords quantity_keywords();
CommandKeywords trajectory_keywords();

/// The column in which the path that WELTRAJ gives to a well enters the grid, if it does.
std::optional<std::array<int, 2>> head_of_trajectory(const ReadContext& context, const std::string& well);

// Items that several keywords have.

/// A command with the place of its record.
DatedCommand located(Command command, const Record& record);
/// OPEN, the default, STOP or SHUT.
WellStatus read_status(const NamedRecord& record);
Phase read_phase(const NamedRecord& record, std::string_view name);
/// A name or a pattern. A default is FIELD, which may be in any case.
std::string read_group(const NamedRecord& record, std::string_view name);
/// A limit, which a quantity of UDQ may give. That is then noted in `bound` under `key`, and the result only
/// stands in for its values.
std::optional<double> read_limit(const NamedRecord& record, std::string_view name, int key,
                                 BoundTargets& bound);
/// The size in SI of an injected surface rate's number. Under the control MASS, that is a rate of mass.
double unit_of_injection(const NamedRecord& record, const ReadContext& context, Phase phase,
                         const BoundTargets& bound);
Workover read_workover(const NamedRecord& record);
double read_efficiency(const NamedRecord& record);
/// The limits that WECON and GECON share.
EconomicLimits read_economic_limits(const NamedRecord& record);

}  // namespace fluvia::reservoir
