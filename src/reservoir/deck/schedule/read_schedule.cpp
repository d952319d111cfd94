#include "reservoir/deck/schedule/read_schedule.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "reservoir/deck/checksums.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/schedule/command_list.hpp"
#include "reservoir/deck/schedule/face_scalings.hpp"
#include "reservoir/deck/schedule/field_requests.hpp"
#include "reservoir/deck/schedule/formation_tests.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/field/rehearsal.hpp"
#include "reservoir/field/user_quantities.hpp"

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
  ScheduleReader(Source& source, bool tuning, const Restart* restart, Case& model)
      : source_(source),
        tuning_(tuning),
        restart_(restart),
        model_(model),
        start_(Date{}.after(static_cast<double>(model.start))),
        box_(Box::whole(source.lattice)),
        requests_(start_) {
    if (restart != nullptr && source.find("SKIPREST") == nullptr) time_ = model.schedule.begin;
  }

  void read(const Keyword& keyword) {
    const std::string& name = keyword.name;
    if (keyword.section == Section::schedule) take_up_restart();
    if (name == "DATES") {
      for (const Record& record : keyword.records)
        report_at(read_date(record).seconds_since(start_), record.where());
    } else if (name == "TSTEP" || (name == "TIME" && keyword.section == Section::schedule)) {
      for (const double value : table_numbers(keyword, single_table(keyword)))
        report_at(value * source_.units.time + (name == "TSTEP" ? time_ : 0), keyword.where);
    } else if (name == "RPTRST" || name == "RPTSCHED") {
      if (!is_skipped_in_action(keyword)) requests_.read(keyword.record());
    } else if (name == "WRFT" || name == "WRFTPLT") {
      const int report = is_before_restart() ? -1 : model_.schedule.step_count();
      if (!is_skipped_in_action(keyword)) formation_tests_.read(source_, keyword, report);
    } else if ((name == "BOX" || name == "ENDBOX") && keyword.section == Section::schedule) {
      box_ = Box::whole(source_.lattice);
      if (name == "BOX") box_ = Box::read(source_, keyword.record(), 1, box_);
      checksum_ = checksum_after(checksum_, keyword);
    } else if (name == "ENDACTIO") {
      commands_.end_action(keyword);
      checksum_ = checksum_after(checksum_, keyword);
    } else {
      add_commands(keyword);
    }
  }

  std::vector<DatedCommand> take_commands() { return commands_.take(); }
  const FieldRequests& field_requests() const { return requests_; }
  const FormationTestRequests& formation_tests() const { return formation_tests_; }

 private:
  bool is_before_restart() const { return time_ < model_.schedule.begin; }

  bool is_skipped_in_action(const Keyword& keyword) {
    if (commands_.is_in_action())
      source_.note(fmt::format("Skipped {} within an action: the times of output are fixed before the run",
                               keyword.name));
    return commands_.is_in_action();
  }

  /// Adds what the restart file says of the wells, once the time has reached it.
  void take_up_restart() {
    if (restart_ == nullptr || is_before_restart()) return;
    for (DatedCommand& command :
         continue_from(*std::exchange(restart_, nullptr), commands_.take(), source_, model_))
      commands_.add_whole(std::move(command));
  }

  void add_commands(const Keyword& keyword) {
    std::vector<DatedCommand> commands =
        read_commands({.source = source_, .model = model_, .keyword = keyword});
    if (const std::optional<ScaleFaces> scaling = read_face_scaling(source_, keyword, box_, model_.grid))
      commands.push_back({.command = *scaling, .origin = {.subject = keyword.name, .where = keyword.where}});
    if (!commands.empty() || keyword.name == "WELTRAJ") checksum_ = checksum_after(checksum_, keyword);
    for (DatedCommand& dated : commands) {
      const bool tunes = std::holds_alternative<SetTuning>(dated.command) ||
                         std::holds_alternative<SetNextStep>(dated.command);
      if (tunes && !tuning_) {
        source_.note(fmt::format("Skipped {}, as the setting tuning=false asks", keyword.name));
        continue;
      }
      dated.time = time_;
      commands_.add(std::move(dated));
    }
  }

  void report_at(double time, const Location& where) {
    commands_.require_ended();
    // A step of no length is skipped, so that the keywords on both sides of it act together.
    if (std::abs(time - time_) <= 1e-12 * time_) return;
    if (time > Date{Date::last_year}.seconds_since(start_))
      throw InputError(where, fmt::format("the run goes beyond the year {}", Date::last_year));
    if (model_.schedule.report_times.size() == max_report_steps)
      throw InputError(where, fmt::format("a run has at most {} report steps", max_report_steps));
    if (!(time > time_)) {
      throw InputError(where, time_ > 0 && time_ == model_.schedule.begin
                                  ? "this time is not after that of RESTART; SKIPREST would skip it"
                                  : "each report time must come after the one before it");
    }
    const bool wants_fields = requests_.advance(start_.after(time));
    if (is_before_restart()) return skip_to(time, where);
    time_ = time;
    model_.schedule.report_times.push_back(time);
    model_.schedule.checksums.push_back(std::exchange(checksum_, 0));
    model_.reporting.fields_wanted.push_back(wants_fields);
  }

  void skip_to(double time, const Location& where) {
    constexpr double precision_of_files = 1;
    const double begin = model_.schedule.begin;
    if (time > begin + precision_of_files)
      throw InputError(where, fmt::format("no report time of the deck is that of RESTART, {}",
                                          start_.after(begin).text()));
    time_ = time >= begin - precision_of_files ? begin : time;
    take_up_restart();
  }

  Source& source_;
  bool tuning_;
  const Restart* restart_;  ///< Null once it has been taken up.
  Case& model_;
  Date start_;
  Box box_;
  FieldRequests requests_;
  FormationTestRequests formation_tests_;
  double time_ = 0;
  std::uint32_t checksum_ = 0;  ///< Of the keywords since then.
  CommandList commands_;
};

WellSite site_of(const GridCells& cells, const Case& model, int address) {
  const auto [local_grid, cell] = model.grid.locate(address);
  const bool is_local = local_grid >= 0;
  const int active = is_local ? model.grid.local_grids[local_grid].cells[cell] : cells.active_index[cell];
  if (active < 0) return {};
  const Mesh& mesh = is_local ? *model.grid.local_grids[local_grid].mesh : *cells.mesh;
  const Conductors& rock = is_local ? cells.local_rock[local_grid] : cells.rock;
  const auto& permeability = rock.permeability;
  return {.cell = active,
          .depth = model.grid.depth[active],
          .size = mesh.shape(cell).size,
          .net_to_gross = rock.net_to_gross[cell],
          .permeability = {permeability[0][cell], permeability[1][cell], permeability[2][cell]},
          .saturation_region = model.regions.saturation[active],
          .is_refined = !is_local && cells.is_refined(cell),
          .sector = mesh.sector(cell)};
}

/// The region of item 13 of WELSPECS is harmless unless the well comes to be held to reservoir volumes.
class RegionalVoidage {
 public:
  void watch(const FieldState& state, const Schedule& schedule) {
    for (std::size_t w = 0; w < state.wells.size(); ++w) {
      const Well* const well = state.wells[w].get();
      if (well != nullptr && well->regional_voidage &&
          (well->limits[reservoir_rate] || well->control == reservoir_rate))
        wells_.insert(schedule.well_names[w]);
    }
  }

  void report(const Source& source) const {
    for (const auto& [keyword, item] : {std::pair{"WELSPECS", 13}, std::pair{"WELSPECL", 14}}) {
      for (const Record* record : source.records(keyword)) {
        if (wells_.contains(record->text(1)) && record->integer(item, 0) != 0) record->refuse(item);
      }
    }
  }

 private:
  std::set<std::string> wells_;
};

QuantityRules read_quantity_rules(const Source& source) {
  QuantityRules rules;
  for (const NamedRecord& record : records_of(source, "UDQPARAM")) {
    rules = {.seed = record.integer("seed"),
             .undefined = record.number("undefined"),
             .tolerance = record.non_negative("tolerance")};
  }
  return rules;
}

}  // namespace

Date read_date(const Record& record) {
  const std::optional<int> month = month_number(record.word(2, "JAN"));
  if (!month) record.fail(fmt::format("\"{}\" is not a month", record.text(2)));
  Date date{record.integer(3), *month, record.integer(1, 1)};
  if (record.has(4)) date.seconds = read_time_of_day(record, 4);
  if (!date.exists()) record.fail("there is no such date");
  return date;
}

void read_schedule(Source& source, const GridCells& cells, bool tuning, const Restart* restart, Case& model) {
  model.schedule.quantity_rules = read_quantity_rules(source);
  ScheduleReader reader(source, tuning, restart, model);
  for (const Keyword& keyword : source.keywords) reader.read(keyword);
  model.schedule.commands = std::make_shared<const std::vector<DatedCommand>>(reader.take_commands());
  if (model.schedule.report_times.empty()) {
    source.fail(fmt::format("the SCHEDULE section needs TSTEP or DATES, with a time after the {}",
                            restart != nullptr ? "restart" : "start"));
  }

  RegionalVoidage voidage;
  const std::vector<std::string> notes = rehearse(
      model, [&](int address) { return site_of(cells, model, address); },
      [&](const FieldState& state) { voidage.watch(state, model.schedule); });
  for (const std::string& note : notes) source.note(note);
  for (const std::string& note : check_references(model, *model.schedule.commands)) source.note(note);
  voidage.report(source);
  if (restart != nullptr) check_restarted_field(*restart, source, model);
  reader.formation_tests().list_tests(model);
  model.reporting.more_fields = reader.field_requests().fields();
}

}  // namespace fluvia::reservoir
