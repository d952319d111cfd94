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
      : section_(section),
        scope_(scope),
        result_(result),
        table_(section["data"].rows(), "", formats::SeriesTable::Values::measurements),
        split_(split_table(table_, section["by"], result.model.sweep)) {
    refuse_missing_times();
    read_times(end);
    read_header();
    for (const MeasuredColumn& measured : measured_) check_values(measured.column);
    if (!section["sigma"].is_table()) return;
    for (const auto& [name, value] : named_values(section["sigma"])) sigmas_.emplace(name, value);
  }

  const SplitTable& split() const { return split_; }

  Data read(const std::vector<int>& rows) {
    std::set<double> distinct;
    for (const int row : rows) distinct.insert(times_[row]);
    Data data{.times = {distinct.begin(), distinct.end()}};
    for (const MeasuredColumn& measured : measured_) {
      for (const int row : rows) {
        table_.select(measured.column);
        if (is_gap(table_.text(row))) continue;
        const auto time = std::ranges::lower_bound(data.times, times_[row]) - data.times.begin();
        data.measurements.push_back({.time = static_cast<int>(time),
                                     .quantity = static_cast<int>(&measured - measured_.data()),
                                     .value = table_.value(row),
                                     .sigma = sigma_of(measured, row)});
      }
    }
    if (data.measurements.empty())
      throw InputError(table_.location(rows[0]), "the data that start here hold no measurement");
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
  struct MeasuredColumn {
    std::string name;
    int column;
    std::optional<int> sigma_column;
  };

  /// Where no column is named as the time, the table takes its first for it, which may be a measurement.
  void refuse_missing_times() {
    for (int column = 0; !table_.names_time() && column < table_.columns().front(); ++column) {
      table_.select(column);
      if (!scope_.has(table_.name())) continue;
      throw InputError(
          table_.header_location(),
          fmt::format(R"(the data need a column "t" or "time"; "{}" is a name of the model)", table_.name()));
    }
  }

  void read_times(double end) {
    times_ = model_times(table_, result_.model.clock, result_.notes);
    std::ranges::copy(table_.notes(), std::back_inserter(result_.notes));
    for (int row = 0; row < table_.rows(); ++row) {
      if (times_[row] >= result_.start && times_[row] <= end) continue;
      throw InputError(table_.location(row), fmt::format("the time {} lies outside the run; change time.{}",
                                                         times_[row], times_[row] > end ? "end" : "start"));
    }
  }

  /// Saves each name that is measured.
  void read_header() {
    const std::string sigma_ending = "_sigma";
    const Location header = table_.header_location();
    std::vector<std::string> names;
    for (const int column : split_.columns) {
      table_.select(column);
      if (table_.name().empty())
        throw InputError(header, "the data need a header: the time, then names of the model");
      if (std::ranges::count(names, table_.name()) > 0)
        throw InputError(header, fmt::format("two columns are named \"{}\"", table_.name()));
      names.push_back(table_.name());
    }
    const auto column_of = [&](const std::string& name) -> std::optional<int> {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) return {};
      return split_.columns[found - names.begin()];
    };
    for (std::size_t k = 0; k < names.size(); ++k) {
      const std::string& name = names[k];
      if (name.ends_with(sigma_ending) && column_of(name.substr(0, name.size() - sigma_ending.size())))
        continue;
      result_.outputs.saved.push_back({name, result_.model.finished(as_number(scope_.get(name, header)))});
      measured_.push_back({name, split_.columns[k], column_of(name + sigma_ending)});
    }
  }

  void check_values(int column) {
    table_.select(column);
    std::vector<double> values;
    for (int row = 0; row < table_.rows(); ++row)
      values.push_back(is_gap(table_.text(row)) ? 0 : table_.value(row));
    refuse_fill_marks(table_, values);
  }

  double sigma_of(const MeasuredColumn& measured, int row) {
    const bool is_shared = section_["sigma"] && !section_["sigma"].is_table();
    if (!measured.sigma_column && !is_shared && !sigmas_.contains(measured.name)) {
      without_sigma_ = measured.name;
      return 1;
    }
    has_sigma_ = true;
    if (!measured.sigma_column) return (is_shared ? section_["sigma"] : sigmas_.at(measured.name)).positive();
    table_.select(*measured.sigma_column);
    if (table_.value(row) <= 0) throw InputError(table_.location(row), table_.name() + " must be above 0");
    return table_.value(row);
  }

  const TomlValue& section_;
  expr::Scope& scope_;
  Case& result_;
  formats::SeriesTable table_;
  SplitTable split_;
  std::vector<double> times_;  ///< Of each row, in the model's unit.
  std::vector<MeasuredColumn> measured_;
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
  section["data"].rows().list_in(result.files);
  DataReader reader(section, scope, end, result);
  inference.data_selector = reader.split().selector;
  for (const auto& [key, rows] : reader.split().parts) inference.data[key] = reader.read(rows);
  inference.knows_sigma = reader.check_sigmas();
  inference.quantities = static_cast<int>(result.outputs.saved.size());
}

}  // namespace fluvia::ode
