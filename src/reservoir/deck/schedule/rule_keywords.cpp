#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/tables.hpp"

// Rules for the whole field: on the transfer between oil and gas, and on time steps.

namespace fluvia::reservoir {
namespace {

Command read_dissolution_limit(const NamedRecord& record, const ReadContext& context) {
  return LimitDissolution{
      .rate = record.number("rate") / context.source.units.time,
      .only_with_free_gas = record.choice<bool>("cells", {{"ALL", false}, {"FREE", true}}, false)};
}

Command read_vaporisation_limit(const NamedRecord& record, const ReadContext& context) {
  return LimitVaporisation{.rate = record.number("rate") / context.source.units.time};
}

/// Calls `visit` with the record of each PVT region.
template <class Visit>
std::vector<DatedCommand> read_by_region(const ReadContext& context, const std::vector<Item>& items,
                                         const Visit& visit) {
  const int regions = static_cast<int>(context.model.properties.pvt.size());
  Command command;
  for (const NamedRecord& region : region_records(context.source, context.keyword, regions))
    command = visit(NamedRecord(context.source, region.record(), items));
  return {located(command, context.keyword.record())};
}

const std::vector<Item> dissolution_items{{"rate", as::gas_oil_ratio}, {"cells"}};
const std::vector<Item> vaporisation_items{{"rate", as::oil_gas_ratio}};
const std::vector<Item> convection_items{{"factor", as::number, 0.04}};

std::vector<DatedCommand> read_regional_dissolution(const ReadContext& context) {
  LimitDissolution all;
  return read_by_region(context, dissolution_items, [&](const NamedRecord& record) {
    const auto own = std::get<LimitDissolution>(read_dissolution_limit(record, context));
    if (!all.regional_rates.empty() && own.only_with_free_gas != all.only_with_free_gas)
      record.fail("cells", "must be the same in all regions");
    all.only_with_free_gas = own.only_with_free_gas;
    all.regional_rates.push_back(own.rate);
    return all;
  });
}

std::vector<DatedCommand> read_regional_vaporisation(const ReadContext& context) {
  LimitVaporisation all;
  return read_by_region(context, vaporisation_items, [&](const NamedRecord& record) {
    all.regional_rates.push_back(record.number("rate") / context.source.units.time);
    return all;
  });
}

std::vector<DatedCommand> read_convection(const ReadContext& context) {
  LimitDissolution all;
  return read_by_region(context, convection_items, [&](const NamedRecord& record) {
    all.convection_factors.push_back(record.non_negative("factor"));
    return all;
  });
}

Command read_averaging(const NamedRecord& record, const ReadContext&) {
  const PressureAveraging averaging{
      .inner_weight = record.number("inner_weight"),
      .factor_weight = record.non_negative("factor_weight"),
      .corrects_depth =
          record.choice<bool>("correction", {{"WELL", true}, {"RES", true}, {"NONE", false}}, true),
      .only_open = record.choice<bool>("connections", {{"OPEN", true}, {"ALL", false}}, true)};
  if (record.word("correction", "") == "RES") record.refuse("correction");
  if (averaging.inner_weight > 1 || averaging.factor_weight > 1)
    record.record().fail("a weight is at most 1");
  return SetPressureAveraging{averaging};
}

Command read_transfer_exponents(const NamedRecord& record, const ReadContext&) {
  return HinderTransfer{.vaporisation_exponent = record.number("vaporisation"),
                        .dissolution_exponent = record.number("dissolution")};
}

Command read_next_step(const NamedRecord& record, const ReadContext&) {
  return SetNextStep{.step = record.positive("step"),
                     .after_all_reports = record.yes("after_all_reports", false)};
}

// clang-format off
const std::vector<Item> step_items{
    {"next_step", as::time}, {"max_step", as::time}, {"min_step"}, {"min_cut_step"}, {"max_growth"}, {"min_growth"},
    {"cut_factor"}, {"growth_after_cut"}, {"growth_for_changes"}, {"step_after_well_change", as::time}};
// clang-format on
const std::vector<Item> iteration_items{{"max_newton_iterations"}};

std::vector<DatedCommand> read_tuning(const ReadContext& context) {
  const std::vector<Record>& records = context.keyword.records;
  const NamedRecord steps(context.source, records.front(), step_items);
  const auto positive = [&](const char* name) {
    return steps.has(name) ? std::optional(steps.positive(name)) : std::nullopt;
  };
  const auto growth = [&](const char* name) {
    if (steps.has(name) && steps.number(name) < 1) steps.fail(name, "must be at least 1");
    return steps.given(name);
  };
  SetTuning tuning{.next_step = positive("next_step"),
                   .max_step = positive("max_step"),
                   .step_after_well_change = positive("step_after_well_change"),
                   .max_growth = growth("max_growth"),
                   .growth_after_cut = growth("growth_after_cut"),
                   .cut_factor = positive("cut_factor")};
  if (tuning.cut_factor >= 1) steps.fail("cut_factor", "must be less than 1");
  if (records.size() >= 3) {
    const NamedRecord iterations(context.source, records[2], iteration_items);
    const char* const most = "max_newton_iterations";
    if (iterations.has(most)) tuning.max_newton_iterations = iterations.integer(most);
    if (tuning.max_newton_iterations.value_or(1) < 1) iterations.fail(most, "must be positive");
  }
  return {located(tuning, records.front())};
}

}  // namespace

CommandKeywords rule_keywords() {
  using enum deck::Shape;
  const std::vector<Item> next_step_items{{"step", as::time}, {"after_all_reports"}};
  return {
      {"DRSDT", dissolution_items, read_dissolution_limit, record},
      {"DRVDT", vaporisation_items, read_vaporisation_limit, record},
      {.name = "DRSDTR", .shape = rows, .read_whole = read_regional_dissolution},
      {.name = "DRVDTR", .shape = rows, .read_whole = read_regional_vaporisation},
      {.name = "DRSDTCON", .shape = rows, .read_whole = read_convection},
      {"WPAVE",
       {{"inner_weight", as::number, 0.5}, {"factor_weight", as::number, 1}, {"correction"}, {"connections"}},
       read_averaging,
       record},
      {.name = "VAPPARS",
       .items = {{"vaporisation"}, {"dissolution"}},
       .read = read_transfer_exponents,
       .shape = record,
       .sections = "SH"},
      {"NEXTSTEP", next_step_items, read_next_step, record},
      {"NEXT", next_step_items, read_next_step, record},
      {.name = "TUNING",
       .shape = rows,
       .read_whole = read_tuning,
       .why_partial = "its tolerances are those of another program's measures of error"}};
}

}  // namespace fluvia::reservoir
