#include <fmt/core.h>

#include <set>
#include <sstream>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "mhd/input/read_case.hpp"

namespace fluvia::mhd {
namespace {

/// Lines of `key value`. As in DPEcho, the last of a key counts.
class Parameters {
 public:
  explicit Parameters(const std::filesystem::path& path) : file_(path.string()) {
    std::istringstream lines(read_text(path));
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      const std::string_view text = trim(std::string_view(line).substr(0, line.find("//")));
      const std::size_t gap = std::min(text.find_first_of(" \t="), text.size());
      if (!text.empty())
        entries_[std::string(text.substr(0, gap))] = {std::string(trim(text.substr(gap))), number};
    }
  }

  std::string text(const std::string& key) {
    asked_.insert(key);
    return entries_.contains(key) ? entries_[key].text : "";
  }

  double number(const std::string& key, double fallback) {
    const std::string word = text(key);
    if (!entries_.contains(key)) return fallback;
    const auto value = parse_number(word);
    if (!value) fail(key, fmt::format("must be followed by a space and one number, not \"{}\"", word));
    return *value;
  }

  double positive(const std::string& key, double fallback) {
    const double value = number(key, fallback);
    if (value <= 0) fail(key, "must be positive");
    return value;
  }

  long long integer(const std::string& key, int fallback, int lowest, int highest) {
    const double value = number(key, fallback);
    if (value != std::floor(value) || value < lowest || value > highest) {
      fail(key, fmt::format("must be a whole number from {} to {}", lowest, highest));
    }
    return static_cast<long long>(value);
  }

  [[noreturn]] void fail(const std::string& key, const std::string& what) const {
    throw InputError({file_, entries_.contains(key) ? entries_.at(key).line : 0}, key + " " + what);
  }

  /// A note on the keys that nothing has asked for.
  std::optional<std::string> skipped() const {
    std::vector<std::string> keys;
    for (const auto& [key, entry] : entries_) {
      if (asked_.contains(key)) continue;
      const std::string hint = key.size() > 2 ? suggestion(key, {asked_.begin(), asked_.end()}) : "";
      keys.push_back(fmt::format("{} (line {}{})", key, entry.line, hint));
    }
    if (keys.empty()) return {};
    return fmt::format("{}: skipped, since they do not change the answer in DPEcho: {}", file_,
                       join(keys, ", "));
  }

 private:
  struct Entry {
    std::string text;
    int line;
  };

  std::string file_;
  std::map<std::string, Entry> entries_;
  std::set<std::string> asked_;
};

std::string digits(double value) { return fmt::format("{:.17e}", value); }
std::string quoted(const std::string& text) { return '"' + text + '"'; }

/// Returns the size of the box.
std::array<double, 3> translate_grid(Parameters& given, Overrides& keys, std::vector<std::string>& notes) {
  std::array<double, 3> size{};
  std::vector<std::string> counts;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis_names[axis];
    const long long ranks = std::max(given.integer("R" + name, 0, 0, 10'000), 1LL);
    counts.push_back(std::to_string(given.integer("M" + name, 24, 1, 100'000'000) * ranks));
    const double low = given.number(name + "Min", -0.5);
    const double high = given.number(name + "Max", 0.5);
    if (high <= low) given.fail(name + "Max", fmt::format("must exceed {}Min", name));
    size[axis] = high - low;
    keys["grid." + name] = fmt::format("[{}, {}]", digits(low), digits(high));
    const long long kind = given.integer("bcType" + name, 1, 1, 3);
    keys["grid.boundary." + name] = kind == 1 ? "periodic" : "outflow";
    if (kind == 3)
      notes.push_back(fmt::format("bcType{} 3 is an outflow that copies the last cell, like 2", name));
  }
  keys["grid.cells"] = "[" + join(counts, ", ") + "]";
  return size;
}

void translate_problem(Parameters& given, const std::array<double, 3>& size, Overrides& keys) {
  const std::string problem = to_lower(given.text("problem"));
  const double end = given.positive("tMax", 1);
  if (problem != "alfven" || end != 1) keys["time.end"] = digits(end);
  if (problem == "alfven") {
    std::vector<std::string> waves;
    for (int axis = 0; axis < 3; ++axis) {
      const double length = given.number(std::string("alfL") + axis_names[axis], 1);
      waves.push_back(digits(length == 0 ? 0 : size[axis] / length));
    }
    keys.insert({{"problem.name", "alfven"},
                 {"problem.waves", "[" + join(waves, ", ") + "]"},
                 {"problem.rho", digits(given.positive("alfRH", 1))},
                 {"problem.p", digits(given.positive("alfPG", 1))},
                 {"problem.field", digits(given.positive("alfB0", 1))},
                 {"problem.amplitude", digits(given.number("alfAmp", 1))}});
  } else if (problem == "uniform") {
    keys.insert({{"initial.rho", digits(given.positive("uniConst", 1))}, {"initial.p", "1"}});
    // Each component of the four-velocity is 1/2.
    for (const std::string name : axis_names) keys["initial.v" + name] = digits(0.5 / std::sqrt(1.75));
  } else if (problem == "blastwave") {
    const std::string share =
        fmt::format("max((1 + sqrt((x/{})**2 + (y/{})**2 + (z/{})**2)/{})**(-16), 1e-6)", size[0], size[1],
                    size[2], given.positive("r0", 0.8));
    keys.insert({{"definitions.share", quoted(share)},
                 {"initial.rho", quoted("1e-4 + (1e-2 - 1e-4)*share")},
                 {"initial.p", quoted("5e-3 + (1 - 5e-3)*share")},
                 {"initial.Bx", digits(std::sqrt(0.5))},
                 {"initial.By", digits(std::sqrt(0.5))}});
  } else {
    given.fail("problem", "must be Alfven, Uniform or Blastwave");
  }
}

}  // namespace

Case read_dpecho_case(const CaseKeys& source, Overrides overrides) {
  const std::filesystem::path& file = source.file;
  Parameters given(file);
  Overrides keys = {{"physics.gamma", digits(4.0 / 3)}, {"output.formats", "bov"}};
  std::vector<std::string> notes;
  translate_problem(given, translate_grid(given, keys, notes), keys);
  keys["time.steps"] = std::to_string(given.integer("nStep", 0, 0, 2'000'000'000));
  const double frames = 1 / given.positive("tOut", 0.025);
  if (!overrides.contains("output.every")) keys["output.frames"] = digits(frames);
  if (overrides.contains("grid.boundary")) {
    std::erase_if(keys, [](const auto& key) { return key.first.starts_with("grid.boundary."); });
  }
  for (const auto& change : source.changes)
    std::erase_if(keys, [&](const auto& key) { return (key.first + ".").starts_with(change.first + "."); });
  overrides.merge(keys);
  Case model = read_case(formats::toml_overrides(overrides, source.changes));
  if (model.steps == 0) notes.emplace_back("nStep is 0, so only the initial state is written");
  if (const auto skipped = given.skipped()) notes.push_back(*skipped);
  model.notes.insert(model.notes.end(), notes.begin(), notes.end());
  return model;
}

}  // namespace fluvia::mhd
