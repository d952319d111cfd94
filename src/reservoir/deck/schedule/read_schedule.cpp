#include "reservoir/deck/schedule/read_schedule.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "reservoir/deck/checksums.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/schedule/field_requests.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/field/rehearsal.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::size_t max_report_steps = 1'000'000;

/// In seconds, from hours and minutes, and perhaps seconds.
double read_time_of_day(const Record& record, int item) {
  const auto fail = [&] {
    record.fail(fmt::format("item {} must be a time of day, such as 13:30:00", item));
  };
  std::vector<double> parts;
  std::istringstream text(record.text(item));
  for (std::string part; std::getline(text, part, ':');) {
    parts.push_back(parse_number(trim(part)).value_or(-1));
    if (parts.back() < 0) fail();
  }
  if (parts.size() != 2 && parts.size() != 3) fail();
  parts.resize(3);
  return parts[2] + (parts[0] * units::hour + parts[1] * 60);
}

/// Reads the keywords in order, and keeps the time at which they stand.
class ScheduleReader {
 public:
  ScheduleReader(Source& source, bool tuning, Case& model)
      : source_(source),
        tuning_(tuning),
        model_(model),
        start_(Date{}.after(static_cast<double>(model.start))),
        requests_(start_) {}

  void read(const Keyword& keyword) {
    const std::string& name = keyword.name;
    if (name == "DATES") {
      for (const Record& record : keyword.records)
        report_at(read_date(record).seconds_since(start_), record.where());
    } else if (name == "TSTEP" || (name == "TIME" && keyword.section == Section::schedule)) {
      for (const double value : table_numbers(keyword, single_table(keyword)))
        report_at(value * source_.units.time + (name == "TSTEP" ? time_ : 0), keyword.where);
    } else if (name == "RPTRST" || name == "RPTSCHED") {
      requests_.read(keyword.record());
    } else {
      add_commands(keyword);
    }
  }

  std::vector<DatedCommand> take_commands() { return std::move(commands_); }

 private:
  void add_commands(const Keyword& keyword) {
    std::vector<DatedCommand> commands =
        read_commands({.source = source_, .model = model_, .keyword = keyword});
    if (!commands.empty()) checksum_ = checksum_after(checksum_, keyword);
    for (DatedCommand& dated : commands) {
      const bool tunes = std::holds_alternative<SetTuning>(dated.command) ||
                         std::holds_alternative<SetNextStep>(dated.command);
      if (tunes && !tuning_) {
        source_.note(fmt::format("Skipped {}, as the setting tuning=false asks", keyword.name));
        continue;
      }
      dated.time = time_;
      commands_.push_back(std::move(dated));
    }
  }

  void report_at(double time, const Location& where) {
    // A step of no length is skipped, so that the keywords on both sides of it act together.
    if (std::abs(time - time_) <= 1e-12 * time_) return;
    if (time > Date{Date::last_year}.seconds_since(start_))
      throw InputError(where, fmt::format("the run goes beyond the year {}", Date::last_year));
    if (model_.schedule.report_times.size() == max_report_steps)
      throw InputError(where, fmt::format("a run has at most {} report steps", max_report_steps));
    if (!(time > time_)) throw InputError(where, "each report time must come after the one before it");
    time_ = time;
    model_.schedule.report_times.push_back(time);
    model_.schedule.checksums.push_back(std::exchange(checksum_, 0));
    model_.reporting.fields_wanted.push_back(requests_.advance(start_.after(time)));
  }

  Source& source_;
  bool tuning_;
  Case& model_;
  Date start_;
  FieldRequests requests_;
  double time_ = 0;
  std::uint32_t checksum_ = 0;  ///< Of the keywords since then.
  std::vector<DatedCommand> commands_;
};

WellSite site_of(const GridCells& cells, const Case& model, int cell) {
  const int active = cells.active_index[cell];
  if (active < 0) return {};
  const auto& permeability = cells.rock.permeability;
  return {.cell = active,
          .depth = model.grid.depth[active],
          .size = cells.mesh->shape(cell).size,
          .net_to_gross = cells.rock.net_to_gross[cell],
          .permeability = {permeability[0][cell], permeability[1][cell], permeability[2][cell]},
          .saturation_region = model.regions.saturation[active]};
}

/// Finds the keywords and items that are harmless unless the wells come to depend on them.
class DormantItems {
 public:
  void watch(const FieldState& state, const Schedule& schedule) {
    for (std::size_t w = 0; w < state.wells.size(); ++w) {
      const Well* const well = state.wells[w].get();
      if (well == nullptr) continue;
      // A network sets the tubing-head pressure of predicted producers, and changes nothing else.
      network_acts_ |=
          well->producer && !well->history && well->vfp_table != 0 && well->status == WellStatus::open;
      if (well->regional_voidage && (well->limits[reservoir_rate] || well->control == reservoir_rate))
        regional_wells_.insert(schedule.well_names[w]);
    }
  }

  void report(Source& source) const {
    constexpr int voidage_region = 13;
    for (const Record* record : source.records("WELSPECS")) {
      if (regional_wells_.contains(record->text(1)) && record->integer(voidage_region, 0) != 0)
        record->refuse(voidage_region);
    }
    const Keyword* const network = source.find("GRUPNET");
    if (network == nullptr) return;
    if (network_acts_) {
      source.unsupported.push_back({network, "is not supported with producers that it would limit"});
    } else {
      source.note(
          "Skipped GRUPNET: no producer flows under WCONPROD with a VFP table, so the network limits none");
    }
  }

 private:
  bool network_acts_ = false;
  std::set<std::string> regional_wells_;
};

}  // namespace

Date read_date(const Record& record) {
  const std::optional<int> month = month_number(record.word(2, "JAN"));
  if (!month) record.fail(fmt::format("\"{}\" is not a month", record.text(2)));
  Date date{record.integer(3), *month, record.integer(1, 1)};
  if (record.has(4)) date.seconds = read_time_of_day(record, 4);
  if (!date.exists()) record.fail("there is no such date");
  return date;
}

void read_schedule(Source& source, const GridCells& cells, bool tuning, Case& model) {
  ScheduleReader reader(source, tuning, model);
  for (const Keyword& keyword : source.keywords) reader.read(keyword);
  if (model.schedule.report_times.empty())
    source.fail("the SCHEDULE section needs TSTEP or DATES, with a time after the start");
  model.schedule.commands = std::make_shared<const std::vector<DatedCommand>>(reader.take_commands());

  DormantItems dormant;
  const std::vector<std::string> notes = rehearse(
      model, [&](int cell) { return site_of(cells, model, cell); },
      [&](const FieldState& state) { dormant.watch(state, model.schedule); });
  for (const std::string& note : notes) source.note(note);
  dormant.report(source);
}

}  // namespace fluvia::reservoir
