#include "run/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "fluvia/version.hpp"
#include "run/json.hpp"

namespace fluvia::run {
namespace {

std::string spaced(std::string name) {
  std::replace(name.begin(), name.end(), '_', ' ');
  return name;
}

}  // namespace

void Record::write(const std::filesystem::path& file) const { write_file(file, text()); }

std::string Record::text() const {
  using Json = nlohmann::ordered_json;
  Json json = {{"status", status},
               {"version", version()},
               {"solver", solver},
               {"input", input},
               {"input_fingerprint", fingerprint.whole},
               {"device", device},
               {"device_description", device_description},
               {"threads", threads},
               {"ranks", ranks},
               {"wall_seconds", wall_seconds},
               {"seconds", Json::object()},
               {"peak_memory_bytes", peak_memory_bytes},
               {"counts", counts},
               {"figures", figures},
               {"units", units},
               {"allowed", allowed},
               {"settings", settings},
               {"notes", notes}};
  for (const auto& [phase, time] : seconds) json["seconds"][phase] = time;
  if (!error.empty()) json["error"] = error;
  json["inputs"] = nlohmann::json(fingerprint);
  if (files) json["files"] = *files;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Record> Record::read(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  try {
    const auto json = nlohmann::json::parse(std::ifstream(file));
    Record record{.status = json.at("status"),
                  .solver = json.at("solver"),
                  .input = json.at("input"),
                  .fingerprint = json.value("inputs", Fingerprint{.whole = json.at("input_fingerprint")})};
    json.at("settings").get_to(record.settings);
    record.counts = json.value("counts", record.counts);
    record.units = json.value("units", record.units);
    record.notes = json.value("notes", record.notes);
    const nlohmann::json figures = json.value("figures", nlohmann::json::object());
    for (const auto& [name, figure] : figures.items())
      record.figures[name] = figure.is_number() ? figure.get<double>() : NAN;
    if (json.contains("files")) record.files = json["files"].get<std::vector<std::string>>();
    return record;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void Record::mark_as_stopped(const std::filesystem::path& file) noexcept {
  try {
    auto json = nlohmann::ordered_json::parse(read_file(file));
    if (json.at("status") != "running") return;
    json["status"] = "stopped";
    write_file(file, json.dump(2) + "\n");
  } catch (const std::exception&) {
    // The run can be resumed all the same.
  }
}

std::string Record::table() const {
  std::string text;
  auto phases = seconds;
  std::stable_sort(phases.begin(), phases.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  for (const auto& [phase, time] : phases) {
    text += fmt::format("  {:<30}{:10.2f} s {:4.0f}%\n", spaced(phase), time, 100 * time / wall_seconds);
  }
  text += fmt::format("  {:<30}{:10.2f} s\n\n", "total", wall_seconds);
  for (const auto& [name, count] : counts) text += fmt::format("  {:<30}{:12}\n", spaced(name), count);
  for (const auto& [name, figure] : figures) text += fmt::format("  {:<30}{:12.3g}\n", spaced(name), figure);
  return text + fmt::format("  {:<30}{:>12}", "peak memory", format_bytes(peak_memory_bytes));
}

}  // namespace fluvia::run
