#include "ode/input/read_inference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "ode/input/named_values.hpp"
#include "ode/input/split_table.hpp"

namespace fluvia::ode {
namespace {

using formats::TomlValue;

Unknown read_unknown(const NamedValue& entry, bool is_fit) {
  const TomlValue& value = entry.value;
  if (is_fit && value.is_number()) return {.name = entry.name, .start = value.number()};
  if (!value.is_table()) value.fail("must be a table, such as { min = 0.1, max = 10 }");
  std::vector<std::string> keys = {"min", "max", "scale"};
  if (is_fit) keys.emplace_back("start");
  value.allow_only(keys);
  Unknown unknown{.name = entry.name,
                  .logarithmic = value["scale"].choice({"linear", "log"}, "linear") == "log"};
  const auto read = [&](const char* key) {
    return unknown.logarithmic ? value[key].positive() : value[key].number();
  };
  if (unknown.logarithmic) unknown.min = 0;
  if (value["start"]) unknown.start = read("start");
  if (value["min"]) unknown.min = read("min");
  if (value["max"]) unknown.max = read("max");
  if (unknown.min >= unknown.max) value["max"].fail("must lie above min");
  if (!unknown.start && !unknown.is_bounded())
    value.fail(is_fit ? "needs a start, or a min and a max" : "needs a min and a max");
  if (unknown.start && (*unknown.start < unknown.min || *unknown.start > unknown.max))
    value["start"].fail("must lie from min to max");
  return unknown;
}

void read_fit(const TomlValue& section, Inference& fit) {
  section.allow_only(
      {"parameters", "seed", "data", "sigma", "by", "starts", "max_iterations", "confidence", "profiles"});
  const bool can_scatter = std::ranges::any_of(fit.unknowns, &Unknown::is_bounded);
  fit.kind = Inference::Kind::fit;
  fit.starts = static_cast<int>(section["starts"].integer(1, 1'000'000, can_scatter ? 32 : 1));
  if (fit.starts > 1 && !can_scatter)
    section["starts"].fail("needs a min and a max of the parameters, to scatter the starts between");
  fit.max_iterations = static_cast<int>(section["max_iterations"].integer(1, 1'000'000, 200));
  fit.confidence = section["confidence"].positive(0.95);
  if (fit.confidence >= 1) section["confidence"].fail("must be below 1, such as 0.95");
  fit.profiles = section["profiles"].boolean(true);
}

void read_abc(const TomlValue& section, Inference& abc) {
  section.allow_only({"parameters", "seed", "data", "sigma", "by", "particles", "generations", "tolerance",
                      "least_acceptance"});
  abc.kind = Inference::Kind::abc;
  // The weights compare each particle with each of the generation before.
  abc.particles = static_cast<int>(section["particles"].integer(10 * std::ssize(abc.unknowns), 20'000, 1000));
  abc.generations = static_cast<int>(section["generations"].integer(1, 1000, 100));
  abc.tolerance = section["tolerance"].positive(0);
  abc.least_acceptance = section["least_acceptance"].positive(0.005);
  if (abc.least_acceptance >= 1) section["least_acceptance"].fail("must be below 1");
}

bool is_gap(std::string_view cell) {
  const std::string word = to_lower(trim(cell));
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "nan" || word == "." ||
         word == "-";
}

class DataReader {
 public:
  DataReader(const TomlValue& section, expr::Scope& scope, double end, Case& result)
      : section_(section), scope_(scope), end_(end), result_(result) {
    if (!section["sigma"].is_table()) return;
    for (const auto& [name, value] : named_values(section["sigma"])) sigmas_.emplace(name, value);
  }

  Data read(const formats::TableSource& source) {
    formats::SeriesTable table(source, "", formats::SeriesTable::Values::measurements);
    const std::vector<double> times = model_times(table, result_.model.clock, result_.notes);
    for (int row = 0; row < table.rows(); ++row) {
      if (times[row] >= result_.start && times[row] <= end_) continue;
      throw InputError(table.location(row), fmt::format("the time {} lies outside the run; change time.{}",
                                                        times[row], times[row] > end_ ? "end" : "start"));
    }
    const std::set<double> distinct(times.begin(), times.end());
    Data data{.times = {distinct.begin(), distinct.end()}};
    std::map<std::string, int> columns;
    for (const int column : table.columns()) {
      table.select(column);
      if (table.name().empty())
        throw InputError(table.header_location(),
                         "the data need a header: the time, then names of the model");
      if (!columns.emplace(table.name(), column).second)
        throw InputError(table.header_location(), fmt::format("two columns are named \"{}\"", table.name()));
    }
    for (const int column : table.columns()) {
      table.select(column);
      const std::string name = table.name();
      if (name.ends_with(sigma_ending) && !scope_.has(name)) continue;
      const int quantity = quantity_of(name, table.header_location());
      const auto sigma_column = columns.find(name + sigma_ending);
      for (int row = 0; row < table.rows(); ++row) {
        table.select(column);
        if (is_gap(table.text(row))) continue;
        const auto time =
            static_cast<int>(std::ranges::lower_bound(data.times, times[row]) - data.times.begin());
        const double value = table.value(row);
        if (sigma_column != columns.end()) table.select(sigma_column->second);
        const double sigma = sigma_column != columns.end() ? sigma_in(table, row) : sigma_of(name);
        data.measurements.push_back({.time = time, .quantity = quantity, .value = value, .sigma = sigma});
      }
    }
    if (data.measurements.empty()) throw InputError(table.header_location(), "the data hold no measurement");
    return data;
  }

  /// Whether the measurements have a sigma: all of them, or none.
  bool check_sigmas() const {
    std::vector<std::string> measured;
    for (const Quantity& quantity : result_.outputs.saved) measured.push_back(quantity.name);
    for (const auto& [name, value] : sigmas_) {
      if (std::ranges::count(measured, name) == 0)
        value.fail("is no column of the data" + suggestion(name, measured));
    }
    if (has_sigma_ && !without_sigma_.empty())
      section_["sigma"].fail(
          fmt::format("needs a value for {}, since other measurements have one", without_sigma_));
    return has_sigma_;
  }

 private:
  static constexpr const char* sigma_ending = "_sigma";

  int quantity_of(const std::string& name, const Location& where) {
    std::vector<Quantity>& saved = result_.outputs.saved;
    const auto place = static_cast<int>(std::ranges::find(saved, name, &Quantity::name) - saved.begin());
    if (place == std::ssize(saved))
      saved.push_back({name, result_.model.finished(as_number(scope_.get(name, where)))});
    return place;
  }

  double sigma_in(const formats::SeriesTable& table, int row) {
    has_sigma_ = true;
    if (table.value(row) <= 0) throw InputError(table.location(row), table.name() + " must be above 0");
    return table.value(row);
  }

  double sigma_of(const std::string& name) {
    const bool is_shared = section_["sigma"] && !section_["sigma"].is_table();
    if (!is_shared && !sigmas_.contains(name)) {
      without_sigma_ = name;
      return 1;
    }
    has_sigma_ = true;
    return (is_shared ? section_["sigma"] : sigmas_.at(name)).positive();
  }

  const TomlValue& section_;
  expr::Scope& scope_;
  double end_;
  Case& result_;
  std::map<std::string, TomlValue> sigmas_;
  bool has_sigma_ = false;
  std::string without_sigma_;
};

}  // namespace

TomlValue inference_section(const TomlValue& root) {
  TomlValue found = root["fit"];
  for (const char* key : {"abc", "sobol"}) {
    if (found && root[key]) root[key].fail("cannot be in one case with " + found.key());
    if (root[key]) found = root[key];
  }
  return found;
}

Inference read_inference(const TomlValue& section) {
  Inference inference;
  if (!section) return inference;
  constexpr std::size_t most_unknowns = 200;
  for (const NamedValue& entry : named_values(section["parameters"]))
    inference.unknowns.push_back(read_unknown(entry, section.key() == "fit"));
  if (inference.unknowns.empty() || inference.unknowns.size() > most_unknowns)
    section["parameters"].fail(fmt::format(
        "must name from 1 to {} parameters, such as k = {{ min = 0.1, max = 10 }}", most_unknowns));
  inference.seed = section["seed"].integer(0, std::numeric_limits<int>::max(), 0);
  if (section.key() == "fit") {
    read_fit(section, inference);
  } else if (section.key() == "abc") {
    read_abc(section, inference);
  } else {
    section.allow_only({"parameters", "seed", "samples"});
    inference.kind = Inference::Kind::sobol;
    inference.samples = section["samples"].integer(16, 1'000'000'000, 8192);
  }
  return inference;
}

void read_data(const TomlValue& section, expr::Scope& scope, double end, Case& result) {
  Inference& inference = result.inference;
  const formats::TableSource source = section["data"].rows();
  source.list_in(result.files);
  const SplitTable split = split_table(source, section["by"], result.model.sweep);
  inference.data_selector = split.selector;
  DataReader reader(section, scope, end, result);
  for (const auto& [key, part] : split.parts) inference.data[key] = reader.read(part);
  inference.knows_sigma = reader.check_sigmas();
  inference.quantities = static_cast<int>(result.outputs.saved.size());
}

}  // namespace fluvia::ode
