#include "run/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <limits>

#include "base/calendar.hpp"
#include "base/files.hpp"
#include "fluvia/error.hpp"
#include "formats/csv_reader.hpp"
#include "run/folder.hpp"
#include "run/report/assets.hpp"
#include "run/report/blob.hpp"
#include "run/report/chart_pages.hpp"
#include "run/report/comparison.hpp"
#include "run/report/content.hpp"
#include "run/report/solid.hpp"
#include "run/report/time_line.hpp"

// The limits here and in content.hpp keep a page under 10 MB: in base64, curves take up to 2.2 MB, the
// views' pixels 1.6 MB and their values 5.4 MB. A 3D view, with its library and the wells, adds up to 15 MB.

namespace fluvia::run::report {
namespace {

constexpr int most_frames = 24;
/// Values read from the result files, which is what a map costs in time.
constexpr double most_values_read = 2e7;
constexpr std::uint16_t nothing = 65535;

/// Adds the view's places to `shown`. Its pixels become runs: a length, and which of its places they show.
Json describe_view(const View& view, std::size_t places, std::vector<int>& shown, Blob& blob) {
  const std::size_t first = shown.size();
  std::vector<std::uint16_t> numbers(places, nothing);
  std::vector<std::uint16_t> runs;
  int last = -2;
  for (const int place : view.pixels) {
    if (place == last && runs[runs.size() - 2] < nothing) {
      ++runs[runs.size() - 2];
      continue;
    }
    if (place >= 0 && numbers[place] == nothing) {
      numbers[place] = static_cast<std::uint16_t>(shown.size() - first);
      shown.push_back(place);
    }
    runs.insert(runs.end(), {1, place < 0 ? nothing : numbers[place]});
    last = place;
  }
  return {{"name", view.name},      {"x_label", view.x_label},     {"y_label", view.y_label},
          {"left", view.left},      {"right", view.right},         {"bottom", view.bottom},
          {"top", view.top},        {"stretched", view.stretched}, {"reduced", view.reduced},
          {"width", view.width},    {"height", view.height},       {"first", first},
          {"runs", blob.add(runs)}, {"axes", view.axes},           {"wells", view.wells}};
}

/// 16 bits for each value: of its range or, where that spans many decades, of its logarithm's.
Json describe_frame(const std::vector<double>& values, const std::vector<int>& shown, Blob& blob) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const int place : shown) {
    if (!std::isfinite(values[place])) continue;
    low = std::min(low, values[place]);
    high = std::max(high, values[place]);
  }
  const bool log = low > 0 && high > 1000 * low;
  const double span = log ? std::log(high / low) : high - low;
  const double scale = span > 0 ? (nothing - 1) / span : 0;
  std::vector<std::uint16_t> codes;
  codes.reserve(shown.size());
  for (const int place : shown) {
    const double value = values[place];
    codes.push_back(std::isfinite(value) ? static_cast<std::uint16_t>(std::lrint(
                                               scale * (log ? std::log(value / low) : value - low)))
                                         : nothing);
  }
  return {{"low", low}, {"high", high}, {"log", log}, {"codes", blob.add(codes)}};
}

/// The most frames of each field that the page, and the time to read them, allow.
int frames_allowed(const Atlas& atlas, std::size_t shown) {
  const double planes = std::min(max_map_values / std::max<double>(shown, 1),
                                 most_values_read / static_cast<double>(atlas.places));
  for (int frames = most_frames; frames > 2; --frames) {
    int needed = 0;
    for (const Field& field : atlas.fields) needed += std::min(field.frames(), frames);
    if (needed <= planes) return frames;
  }
  return 2;
}

Json describe_atlas(const Run& run, const Atlas& atlas, Blob& blob) {
  if (atlas.views.empty()) return nullptr;
  Json views = Json::array();
  std::vector<int> shown;
  for (const View& view : atlas.views) views.push_back(describe_view(view, atlas.places, shown, blob));
  const int allowed = frames_allowed(atlas, shown.size());
  Json fields = Json::array();
  for (const Field& field : atlas.fields) {
    Json frames = Json::array();
    for (const int k : spread(field.frames(), allowed)) {
      const std::vector<double> values = field.read(k);
      if (values.size() != atlas.places) continue;  // An earlier run on another grid left it.
      frames.push_back(describe_frame(values, shown, blob));
      if (!field.times.empty()) frames.back()["time"] = field.times[k];
    }
    if (frames.empty()) continue;
    fields.push_back({{"name", field.name},
                      {"label", run.label(field.name)},
                      {"all_frames", field.frames()},
                      {"frames", std::move(frames)}});
  }
  Json wells = Json::array();
  for (const WellPath& well : atlas.wells)
    wells.push_back({{"name", well.name}, {"injects", well.injects}, {"points", blob.add(well.points)}});
  return {{"start", run.start ? Json(*run.start) : Json()},
          {"wells", std::move(wells)},
          {"time_label", run.label("time", run.solver == "reservoir" ? "TIME" : "t")},
          {"views", std::move(views)},
          {"fields", std::move(fields)}};
}

/// The short tables of a flood, as rows of text.
Json describe_tables(const Run& run) {
  constexpr int most_rows = 200;
  constexpr std::array<std::array<const char*, 3>, 3> known = {{{"audit.csv", "Audit", "Places to look at"},
                                                                {"runs.csv", "Storms", "Runs"},
                                                                {"roughness.csv", "Fit", "Manning's n"}}};
  Json tables = Json::array();
  for (const auto& [file, section, title] : known) {
    if (run.solver != "flood" || !std::filesystem::exists(run.file(file))) continue;
    const formats::CsvTable table(run.file(file), formats::CsvTable::Hashes::names);
    if (table.rows() == 0) continue;
    Json rows = Json::array({table.header()});
    for (int row = 0; row < std::min(table.rows(), most_rows); ++row) {
      rows.push_back(Json::array());
      for (int column = 0; column < table.columns(); ++column) {
        const bool is_place = table.header()[column].size() == 1;
        rows.back().push_back(table.is_number(row, column)
                                  ? fmt::format("{:.{}g}", table.number(row, column), is_place ? 9 : 4)
                                  : std::string(table.text(row, column)));
      }
    }
    tables.push_back({{"section", section}, {"title", title}, {"rows", std::move(rows)}});
  }
  return tables;
}

std::string_view asset(std::string_view name) {
  return std::ranges::find(assets(), name, &EmbeddedFile::path)->text;
}

/// run.json, without what grows with the run.
Json describe_record(const std::filesystem::path& folder) {
  constexpr std::size_t most_notes = 200;
  Json record = Json::parse(read_file(folder / record_name));
  for (const char* key : {"files", "inputs"}) record.erase(key);
  if (Json& notes = record["notes"]; notes.size() > most_notes) {
    const std::size_t others = notes.size() - most_notes;
    notes.erase(notes.begin() + most_notes, notes.end());
    notes.push_back(fmt::format("run.json has {} more.", others));
  }
  return record;
}

std::string page(const Json& description, Blob& blob) {
  // With no "<" in it, no name from a user's file can end the element that holds the description.
  std::string data;
  for (const char letter : description.dump(-1, ' ', false, Json::error_handler_t::replace))
    letter == '<' ? data += "\\u003c" : data += letter;
  std::string code;
  for (const char* name : {"common.js", "dates.js", "charts.js", "map.js", "time_line.js", "solid_cells.js",
                           "solid_scene.js", "solid.js", "report.js"})
    code += asset(name);
  std::string solid_library;
  if (description.contains("solid") && description["solid"].contains("fields"))
    solid_library = fmt::format("{}\n{}", asset("three.min.js"), asset("OrbitControls.js"));
  return fmt::format(fmt::runtime(asset("report.html")), fmt::arg("style", asset("report.css")),
                     fmt::arg("description", data), fmt::arg("numbers", blob.base64()),
                     fmt::arg("library", asset("chart.min.js")), fmt::arg("solid_library", solid_library),
                     fmt::arg("code", code));
}

std::string page_of_run(const Run& run, const Atlas& atlas) {
  Blob blob;
  const Json description{
      {"run", describe_record(run.folder)},        {"charts", describe_charts(read_charts(run), blob)},
      {"time_line", describe_time_line(run)},      {"tables", describe_tables(run)},
      {"atlas", describe_atlas(run, atlas, blob)}, {"solid", describe_solid(run, atlas, blob)}};
  return page(description, blob);
}

/// The date in a unit such as "days since 2030-01-01 00:00:00", in days since 1970.
std::optional<double> start_of(const std::map<std::string, std::string>& units) {
  constexpr std::string_view prefix = "days since ";
  const auto unit = units.find("calendar");
  if (unit == units.end() || !unit->second.starts_with(prefix)) return std::nullopt;
  const std::optional<double> seconds = parse_time_stamp(unit->second.substr(prefix.size()));
  return seconds ? std::optional(*seconds / seconds_in_day) : std::nullopt;
}

}  // namespace

Run read_run(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / record_name;
  const Json record = Json::parse(read_file(file), nullptr, false);
  Run run{folder};
  try {
    run.solver = record.at("solver");
    run.units = record.value("units", run.units);
    run.runs = record.at("counts").value("runs", 0LL);
    run.swept_names = record.at("counts").value("swept_names", 1);
  } catch (const Json::exception&) {
    throw InputError({file.string()}, "this is not the record of a run");
  }
  run.start = start_of(run.units);
  for (const std::string& name : result_files(folder)) run.files.insert(name);
  return run;
}

std::string page_of(const std::vector<std::filesystem::path>& folders) {
  if (folders.empty() || folders.size() > most_compared_runs)
    throw InputError(
        fmt::format("a report shows 1 to {} runs, and not {}", most_compared_runs, folders.size()));
  std::vector<Run> runs;
  runs.reserve(folders.size());
  for (const std::filesystem::path& folder : folders) runs.push_back(read_run(folder));
  if (runs.size() == 1) return page_of_run(runs.front(), read_atlas(runs.front()));

  const std::vector<std::string> names = names_of_runs(folders);
  Json records = Json::array();
  for (const Run& run : runs) records.push_back(describe_record(run.folder));
  Blob blob;
  const Json description{{"names", names},
                         {"runs", std::move(records)},
                         {"charts", describe_charts(compared_charts(runs, names), blob)}};
  return page(description, blob);
}

bool is_report(const std::filesystem::path& file) {
  std::string head(1000, '\0');
  std::ifstream(file).read(head.data(), std::ssize(head));
  return head.find("<title>Fluvia</title>") != std::string::npos;
}

void write(const std::filesystem::path& folder) { write_file(folder / report_name, page_of({folder})); }

void write_curves_only(const std::filesystem::path& folder) {
  write_file(folder / report_name, page_of_run(read_run(folder), {}));
}

}  // namespace fluvia::run::report
