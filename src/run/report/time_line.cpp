#include "run/report/time_line.hpp"

#include <algorithm>

#include "base/calendar.hpp"
#include "run/folder.hpp"
#include "run/record.hpp"
#include "run/report/curves.hpp"
#include "run/report/mnemonics.hpp"
#include "run/report/reservoir_charts.hpp"

namespace fluvia::run::report {
namespace {

constexpr std::size_t most_lanes = 60;
constexpr long long most_of_lane = 40;  ///< Of its events; it may have five times as many spans.

/// What a well does in a report step.
enum class Activity { shut, idle, produces, injects };

struct Span {
  double from = 0;
  double to = 0;
  Activity activity = Activity::shut;
};

struct Event {
  double day = 0;
  std::string text;
};

/// The row of a well or an action.
struct Lane {
  std::string name;
  std::vector<Span> spans;
  std::vector<Event> events;
};

std::vector<Span> spans_of(const std::vector<Activity>& activities, const std::vector<double>& days,
                           double begin) {
  std::vector<Span> spans;
  for (std::size_t row = 0; row < days.size(); ++row) {
    if (row == 0 || activities[row] != activities[row - 1])
      spans.push_back({.from = row == 0 ? begin : days[row - 1], .activity = activities[row]});
    spans.back().to = days[row];
  }
  std::erase_if(spans, [](const Span& span) { return span.activity == Activity::shut; });
  return spans;
}

/// What a value other than 0 says of a well.
Activity activity_shown_by(const std::string& mnemonic) {
  static const std::map<std::string, Activity> known{
      {"WBHP", Activity::idle},     {"WOPR", Activity::produces}, {"WWPR", Activity::produces},
      {"WGPR", Activity::produces}, {"WOIR", Activity::injects},  {"WWIR", Activity::injects},
      {"WGIR", Activity::injects}};
  return known.contains(mnemonic) ? known.at(mnemonic) : Activity::shut;
}

std::vector<Lane> lanes_of_wells(const Table& summary, double begin) {
  std::vector<Lane> lanes;
  std::map<std::string, std::vector<Activity>> activities;
  for (std::size_t column = 1; column < summary.names.size(); ++column) {
    const VectorLabel label(summary.names[column]);
    const Activity shown = activity_shown_by(label.mnemonic);
    if (shown == Activity::shut) continue;
    const auto [entry, is_new] = activities.try_emplace(label.owner, summary.keys.size(), Activity::shut);
    if (is_new) lanes.push_back({label.owner});
    for (std::size_t row = 0; row < summary.keys.size(); ++row) {
      if (summary.columns[column][row] > 0) entry->second[row] = std::max(entry->second[row], shown);
    }
  }
  for (Lane& lane : lanes) lane.spans = spans_of(activities.at(lane.name), summary.columns[0], begin);
  return lanes;
}

/// The notes of events read "DATE: well NAME ..." or "DATE: action NAME runs...".
void add_events(const std::vector<std::string>& notes, double start, std::vector<Lane>& lanes) {
  std::map<std::string, std::size_t> places;
  for (std::size_t k = 0; k < lanes.size(); ++k) places["well " + lanes[k].name] = k;
  for (const std::string& note : notes) {
    const std::size_t colon = note.find(": ");
    if (colon == std::string::npos) continue;
    const std::optional<double> seconds = parse_time_stamp(note.substr(0, colon));
    if (!seconds) continue;
    const std::string text = note.substr(colon + 2);
    std::string subject = text.substr(0, text.find(" runs"));
    if (text.starts_with("action ") && places.try_emplace(subject, lanes.size()).second)
      lanes.push_back({subject});
    // A name may hold spaces.
    while (!places.contains(subject) && subject.find(' ') != std::string::npos)
      subject.resize(subject.rfind(' '));
    if (places.contains(subject))
      lanes[places.at(subject)].events.push_back({*seconds / seconds_in_day - start, note});
  }
}

Json describe_lane(const Lane& lane) {
  constexpr std::array activity_names{"shut", "does not flow", "produces", "injects"};
  constexpr std::size_t longest_text = 200;
  Json spans = Json::array();
  for (const int k : spread(std::ssize(lane.spans), 5 * most_of_lane)) {
    const Span& span = lane.spans[k];
    spans.push_back({span.from, span.to, activity_names.at(static_cast<std::size_t>(span.activity))});
  }
  Json events = Json::array();
  for (const int k : spread(std::ssize(lane.events), most_of_lane))
    events.push_back({lane.events[k].day, lane.events[k].text.substr(0, longest_text)});
  return {{"name", lane.name},
          {"whole", spans.size() == lane.spans.size() && events.size() == lane.events.size()},
          {"spans", std::move(spans)},
          {"events", std::move(events)}};
}

}  // namespace

Json describe_time_line(const Run& run) {
  if (run.solver != "reservoir") return nullptr;
  const Table summary = sample_table(run.file("summary.csv"), table_bytes);
  if (summary.keys.empty()) return nullptr;
  const std::vector<double>& days = summary.columns[0];
  const double begin = first_day(run, days.front());
  std::vector<Lane> lanes = lanes_of_wells(summary, begin);
  if (const std::optional<Record> record = Record::read(run.folder / record_name); record && run.start)
    add_events(record->notes, *run.start, lanes);
  if (lanes.empty()) return nullptr;

  const std::size_t all = lanes.size();
  if (all > most_lanes) {
    std::stable_partition(lanes.begin(), lanes.end(), [](const Lane& lane) { return !lane.events.empty(); });
    lanes.resize(most_lanes);
  }
  Json shown = Json::array();
  for (const Lane& lane : lanes) shown.push_back(describe_lane(lane));
  const std::optional<double> start = start_for_dates(run, days.back());
  return {{"start", start ? Json(*start) : Json()},
          {"from", begin},
          {"to", days.back()},
          {"all_lanes", all},
          {"lanes", std::move(shown)}};
}

}  // namespace fluvia::run::report
