#include "reservoir/deck/schedule/command_keywords.hpp"

#include <algorithm>
#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

const CommandKeywords& command_keywords() {
  static const CommandKeywords all = [] {
    CommandKeywords rows;
    for (const CommandKeywords& part :
         {connection_keywords(), segment_keywords(), device_keywords(), well_control_keywords(),
          inflow_keywords(), group_keywords(), lift_table_keywords(), rule_keywords(), surface_keywords(),
          quantity_keywords(), trajectory_keywords()})
      rows.insert(rows.end(), part.begin(), part.end());
    for (const ModuleReader& module : known_modules())
      rows.insert(rows.end(), module.commands.begin(), module.commands.end());
    return rows;
  }();
  return all;
}

std::vector<DatedCommand> read_commands(const ReadContext& context) {
  const auto row = std::ranges::find(command_keywords(), context.keyword.name, &CommandKeyword::name);
  if (row == command_keywords().end()) return {};
  if (row->read_whole != nullptr) return row->read_whole(context);
  std::vector<DatedCommand> commands;
  for (const Record& record : context.keyword.records)
    commands.push_back(located(row->read(NamedRecord(context.source, record, row->items), context), record));
  return commands;
}

DatedCommand located(Command command, const Record& record) {
  return {.command = std::move(command), .origin = {.subject = record.keyword(), .where = record.where()}};
}

WellStatus read_status(const NamedRecord& record) {
  using enum WellStatus;
  const auto status = record.choice<std::optional<WellStatus>>(
      "status", {{"OPEN", open}, {"STOP", stopped}, {"SHUT", shut}, {"AUTO", std::nullopt}}, open);
  if (!status) record.refuse("status");
  return status.value_or(shut);
}

Phase read_phase(const NamedRecord& record, std::string_view name) {
  return record.choice<Phase>(name, {{"WATER", water}, {"OIL", oil}, {"GAS", gas}});
}

std::string read_group(const NamedRecord& record, std::string_view name) {
  return record.word(name, "FIELD") == "FIELD" ? "FIELD" : record.text(name);
}

std::optional<double> read_limit(const NamedRecord& record, std::string_view name, int key,
                                 BoundTargets& bound) {
  if (!is_user_quantity(record.word(name, ""))) return record.limit(name);
  bound[key] = record.word(name);
  return 1;
}

double unit_of_injection(const NamedRecord& record, const ReadContext& context, Phase phase,
                         const BoundTargets& bound) {
  const units::System& unit = context.source.units;
  if (!record.word("control", "").starts_with('M')) return unit_of(unit, rate_control(phase));
  const double density = context.model.surface_density(phase).value_or(0);
  if (density <= 0)
    record.fail("control", "is MASS, which needs one surface density of that phase in all regions");
  if (!bound.empty()) record.fail("control", "is MASS, which takes numbers and no quantities of UDQ");
  return unit.mass() / (unit.time * density);
}

Workover read_workover(const NamedRecord& record) {
  using enum Workover;
  return record.choice<Workover>(
      "workover", {{"NONE", none}, {"CON", connection}, {"+CON", connection_and_below}, {"WELL", well}},
      none);
}

double read_efficiency(const NamedRecord& record) {
  const double efficiency = record.number("efficiency");
  if (efficiency < 0 || efficiency > 1) record.fail("efficiency", "must be from 0 to 1");
  return efficiency;
}

EconomicLimits read_economic_limits(const NamedRecord& record) {
  return {.min_oil_rate = record.number("min_oil_rate"),
          .min_gas_rate = record.number("min_gas_rate"),
          .max_water_cut = record.number("max_water_cut"),
          .max_gas_oil_ratio = record.number("max_gas_oil_ratio"),
          .max_water_gas_ratio = record.number("max_water_gas_ratio"),
          .workover = read_workover(record),
          .end_run = record.yes("end_run", false)};
}

}  // namespace fluvia::reservoir
