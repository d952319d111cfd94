#include "run/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "fluvia/error.hpp"
#include "formats/csv_reader.hpp"
#include "run/folder.hpp"
#include "run/report/assets.hpp"
#include "run/report/content.hpp"

// The limits here and in content.hpp keep a page under 10 MB: in base64, curves take up to 2.2 MB, the
// views' pixels 1.6 MB and their values 5.4 MB.

namespace fluvia::run::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_charts = 80;
constexpr std::size_t most_curves = 24;
constexpr std::size_t most_points = 100'000;
constexpr int most_frames = 24;
/// Values read from the result files, which is what a map costs in time.
constexpr double most_values_read = 2e7;
constexpr std::uint16_t nothing = 65535;

/// All the page's numbers, which its description refers to by offset and count.
class Blob {
 public:
  template <class T>
  Json add(const std::vector<T>& values) {
    const std::size_t offset = (bytes_.size() + 7) / 8 * 8;
    bytes_.resize(offset);
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return {offset, values.size()};
  }

  std::string base64() {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bytes_.resize((bytes_.size() + 2) / 3 * 3);
    std::string text(bytes_.size() / 3 * 4, '\0');
    for (std::size_t k = 0; k < bytes_.size() / 3; ++k) {
      const auto* const in = reinterpret_cast<const unsigned char*>(&bytes_[3 * k]);
      const int group = in[0] << 16 | in[1] << 8 | in[2];
      for (int digit = 0; digit < 4; ++digit) text[4 * k + digit] = digits[group >> (18 - 6 * digit) & 63];
    }
    return text;
  }

 private:
  std::string bytes_;
};

/// Pairs of x and y. A long curve keeps the lowest and the highest point of each stretch, and its ends.
std::vector<double> thinned(const Curve& curve, std::size_t most, bool dots) {
  const std::size_t count = curve.x.size();
  std::vector<int> kept = spread(std::ssize(curve.x), static_cast<long long>(most));
  if (count > most && !dots) {
    kept = {0};
    const std::size_t stretches = most / 2 - 1;
    for (std::size_t s = 0; s < stretches; ++s) {
      const auto at = [&](std::size_t k) {
        return curve.y.begin() + static_cast<long>(k * count / stretches);
      };
      const auto [low, high] = std::minmax_element(at(s), at(s + 1));
      for (const auto place : {std::min(low, high), std::max(low, high)})
        kept.push_back(static_cast<int>(place - curve.y.begin()));
    }
    kept.push_back(static_cast<int>(count) - 1);
  }
  std::vector<double> pairs;
  for (const int k : kept) pairs.insert(pairs.end(), {curve.x[k], curve.y[k]});
  return pairs;
}

Json describe_charts(std::vector<Chart> charts, Blob& blob) {
  std::erase_if(charts, [](const Chart& chart) { return chart.curves.empty(); });
  const std::size_t all_charts = charts.size();
  charts.resize(std::min(all_charts, most_charts));
  std::size_t curves = 1;
  for (const Chart& chart : charts) curves += std::min(chart.curves.size(), most_curves);
  Json list = Json::array();
  for (const Chart& chart : charts) {
    Json shown = Json::array();
    for (const int k : spread(std::ssize(chart.curves), most_curves)) {
      const Curve& curve = chart.curves[k];
      shown.push_back({{"name", curve.name},
                       {"points", blob.add(thinned(curve, std::min<std::size_t>(most_points / curves, 1200),
                                                   chart.dots))}});
    }
    list.push_back({{"section", chart.section},
                    {"title", chart.title},
                    {"x_label", chart.x_label},
                    {"dots", chart.dots},
                    {"all_curves", chart.curves.size()},
                    {"curves", std::move(shown)}});
  }
  return {{"all", all_charts}, {"shown", std::move(list)}};
}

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
  return {{"name", view.name},     {"x_label", view.x_label},     {"y_label", view.y_label},
          {"left", view.left},     {"right", view.right},         {"bottom", view.bottom},
          {"top", view.top},       {"stretched", view.stretched}, {"reduced", view.reduced},
          {"width", view.width},   {"height", view.height},       {"first", first},
          {"runs", blob.add(runs)}};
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

Json describe_atlas(const Run& run, Blob& blob) {
  const Atlas atlas = read_atlas(run);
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
  return {{"time_label", run.label("time", run.solver == "reservoir" ? "TIME" : "t")},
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

std::string page(const Json& description, Blob& blob) {
  // With no "<" in it, no name from a user's file can end the element that holds the description.
  std::string data;
  for (const char letter : description.dump(-1, ' ', false, Json::error_handler_t::replace))
    letter == '<' ? data += "\\u003c" : data += letter;
  return fmt::format(fmt::runtime(asset("report.html")), fmt::arg("style", asset("report.css")),
                     fmt::arg("description", data), fmt::arg("numbers", blob.base64()),
                     fmt::arg("library", asset("chart.min.js")), fmt::arg("common", asset("common.js")),
                     fmt::arg("map", asset("map.js")), fmt::arg("report", asset("report.js")));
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
  for (const std::string& name : result_files(folder)) run.files.insert(name);
  return run;
}

void write(const std::filesystem::path& folder) {
  const Run run = read_run(folder);
  Blob blob;
  Json record = Json::parse(read_file(folder / record_name));
  for (const char* key : {"files", "inputs"}) record.erase(key);
  const Json description{{"run", std::move(record)},
                         {"charts", describe_charts(read_charts(run), blob)},
                         {"tables", describe_tables(run)},
                         {"atlas", describe_atlas(run, blob)}};
  write_file(folder / report_name, page(description, blob));
}

}  // namespace fluvia::run::report
