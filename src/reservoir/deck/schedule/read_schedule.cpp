#include "reservoir/deck/schedule/read_schedule.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "reservoir/deck/schedule/draft.hpp"
#include "reservoir/deck/schedule/field_requests.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::size_t max_report_steps = 1'000'000;

void read_dissolution_limit(ScheduleDraft& draft, const Record& record) {
  draft.period.max_dissolution_rate = record.number(1) * draft.unit.gas_oil_ratio() / draft.unit.time;
  draft.period.limit_only_with_free_gas = record.choice(2, {"ALL", "FREE"}, 0) == 1;
  draft.period.vaporisation_exponent = draft.period.dissolution_exponent = 0;
}

void read_vaporisation_limit(ScheduleDraft& draft, const Record& record) {
  draft.period.max_vaporisation_rate = record.number(1) * draft.unit.oil_gas_ratio() / draft.unit.time;
  draft.period.vaporisation_exponent = draft.period.dissolution_exponent = 0;
}

/// VAPPARS and the limits of DRSDT and DRVDT replace each other.
void read_vaporisation_exponents(ScheduleDraft& draft, const Record& record) {
  draft.period.vaporisation_exponent = record.number(1);
  draft.period.dissolution_exponent = record.number(2);
  draft.period.max_dissolution_rate = draft.period.max_vaporisation_rate = unlimited;
}

void read_group_iterations(ScheduleDraft& draft, const Record& record) {
  draft.period.group_iterations = record.integer(1, 12);
}

double positive_item(const Record& record, int item) {
  if (record.number(item) <= 0) record.fail(fmt::format("item {} must be positive", item));
  return record.number(item);
}

void read_next_step(ScheduleDraft& draft, const Record& record) {
  Tuning& tuning = draft.period.tuning;
  tuning.next_step = positive_item(record, 1) * draft.unit.time;
  tuning.step_after_reports = record.yes(2, false) ? tuning.next_step : std::nullopt;
}

void read_tuning(ScheduleDraft& draft, const Keyword& keyword) {
  Tuning& tuning = draft.period.tuning;
  const Record& steps = keyword.record();
  const auto duration = [&](int item) { return positive_item(steps, item) * draft.unit.time; };
  const auto growth = [&](int item) {
    if (steps.number(item) < 1) steps.fail(fmt::format("item {} must be at least 1", item));
    return steps.number(item);
  };
  if (steps.has(1)) tuning.next_step = duration(1);
  if (steps.has(2)) tuning.max_step = duration(2);
  if (steps.has(5)) tuning.max_growth = growth(5);
  if (steps.has(7)) tuning.cut_factor = positive_item(steps, 7);
  if (tuning.cut_factor >= 1) steps.fail("item 7 must be less than 1");
  if (steps.has(8)) tuning.growth_after_cut = growth(8);
  if (steps.has(10)) tuning.step_after_well_change = duration(10);
  if (keyword.records.size() < 3 || !keyword.records[2].has(1)) return;
  tuning.max_newton_iterations = keyword.records[2].integer(1);
  if (tuning.max_newton_iterations < 1) keyword.records[2].fail("item 1 must be positive");
}

void read_index_tables(ScheduleDraft& draft, const Keyword& keyword) {
  draft.index_tables.clear();
  for (const Table& table : read_tables(keyword, draft.source.count("PIMTDIMS", 1), {1, 1})) {
    table.require_range(1, 1e-30, 1e30);
    draft.index_tables.push_back(table.curve(1));
  }
}

/// A network sets the tubing-head pressure of predicted producers, and changes nothing else.
void check_network(Source& source, const Schedule& schedule) {
  const Keyword* const network = source.find("GRUPNET");
  if (network == nullptr) return;
  for (const Period& period : schedule.periods) {
    for (const auto& well : period.wells) {
      if (!well || !well->producer || well->history || well->vfp_table == 0 ||
          well->status != WellStatus::open)
        continue;
      source.unsupported.push_back({network, "is not supported with producers that it would limit"});
      return;
    }
  }
  source.note(
      "Skipped GRUPNET: no producer flows under WCONPROD with a VFP table, so the network limits none");
}

RecordReaders all_record_readers() {
  RecordReaders readers{{"DRSDT", read_dissolution_limit},
                        {"DRVDT", read_vaporisation_limit},
                        {"VAPPARS", read_vaporisation_exponents},
                        {"NUPCOL", read_group_iterations}};
  readers.merge(connection_readers());
  readers.merge(well_control_readers());
  readers.merge(group_readers());
  readers.merge(stream_readers());
  return readers;
}

const std::map<std::string, KeywordReader> keyword_readers{{"PIMULTAB", read_index_tables},
                                                           {"WELSEGS", read_segments},
                                                           {"COMPSEGS", read_segment_connections},
                                                           {"VFPPROD", read_vfp_table},
                                                           {"VFPINJ", read_vfp_table}};

}  // namespace

Date read_date(const Record& record) {
  const std::optional<int> month = month_number(record.word(2, "JAN"));
  if (!month) record.fail(fmt::format("\"{}\" is not a month", record.text(2)));
  Date date{record.integer(3), *month, record.integer(1, 1)};
  if (record.has(4)) {
    int hours = 0;
    int minutes = 0;
    if (std::sscanf(record.text(4).c_str(), "%2d:%2d:%lf", &hours, &minutes, &date.seconds) < 2) {
      record.fail("item 4 must be a time of day, such as 13:30:00");
    }
    date.seconds += hours * units::hour + minutes * 60;
  }
  if (!date.exists()) record.fail("there is no such date");
  return date;
}

void read_schedule(Source& source, const GridCells& cells, bool tuning, Case& model) {
  ScheduleDraft draft(source, cells, model);
  const RecordReaders record_readers = all_record_readers();
  const Date start = Date{}.after(static_cast<double>(model.start));
  FieldRequests requests(start);
  const auto end_period = [&](double time, const Location& where) {
    // A step of no length is skipped, so that the keywords on both sides of it act together.
    if (std::abs(time - draft.period.end) <= 1e-12 * draft.period.end) return;
    if (time > Date{Date::last_year}.seconds_since(start))
      throw InputError(where, fmt::format("the run goes beyond the year {}", Date::last_year));
    if (model.reporting.fields_wanted.size() == max_report_steps)
      throw InputError(where, fmt::format("a run has at most {} report steps", max_report_steps));
    draft.end_period(time, where);
    model.reporting.fields_wanted.push_back(requests.advance(start.after(time)));
  };
  for (const Keyword& keyword : source.keywords) {
    const std::string& name = keyword.name;
    if (const auto reader = record_readers.find(name); reader != record_readers.end()) {
      for (const Record& record : keyword.records) reader->second(draft, record);
    } else if (const auto whole = keyword_readers.find(name); whole != keyword_readers.end()) {
      whole->second(draft, keyword);
    } else if (name == "DATES") {
      for (const Record& record : keyword.records)
        end_period(read_date(record).seconds_since(start), record.where());
    } else if (name == "TSTEP" || (name == "TIME" && keyword.section == Section::schedule)) {
      for (const double value : table_numbers(keyword, single_table(keyword))) {
        end_period(value * source.units.time + (name == "TSTEP" ? draft.period.end : 0), keyword.where);
      }
    } else if (name == "RPTRST" || name == "RPTSCHED") {
      requests.read(keyword.record());
    } else if (name == "TUNING" || name == "NEXTSTEP" || name == "NEXT") {
      const Tuning before = draft.period.tuning;
      if (name == "TUNING") {
        read_tuning(draft, keyword);
      } else {
        read_next_step(draft, keyword.record());
      }
      if (tuning) continue;
      draft.period.tuning = before;
      source.note(fmt::format("Skipped {}, as the setting tuning=false asks", name));
    }
  }
  Schedule& schedule = model.schedule;
  if (schedule.periods.empty())
    source.fail("the SCHEDULE section needs TSTEP or DATES, with a time after the start");
  // What is defined after the last report time never acts.
  schedule.well_names.resize(schedule.periods.back().wells.size());
  schedule.group_names.resize(schedule.periods.back().groups.size());
  for (Period& period : schedule.periods) {
    period.wells.resize(schedule.well_names.size());
    period.groups.resize(schedule.group_names.size());
  }
  check_network(source, schedule);
}

}  // namespace fluvia::reservoir
