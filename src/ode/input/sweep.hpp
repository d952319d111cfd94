#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/toml_case.hpp"

namespace fluvia::ode {

/// The runs of a batch: every combination of its axes, with the last axis changing fastest.
class Sweep {
 public:
  /// One name's values, or a table with a row for each of its runs.
  struct Axis {
    int width = 1;
    long long count = 0;
    std::vector<double> values;  ///< [row][name]; empty for a range.
    double from = 0;
    double to = 0;
    bool logarithmic = false;

    bool is_evenly_spaced() const { return values.empty() && !logarithmic; }
    double value(long long point, int name) const;
  };

  void add(const std::vector<std::string>& names, Axis axis, const Location& where);

  /// The same names, with a run for each row of `values`.
  Sweep with_rows(std::vector<double> values) const;

  const std::vector<std::string>& names() const { return names_; }
  /// Where a name stands in `names`, if it is swept.
  std::optional<int> place_of(const std::string& name) const;
  int width() const { return static_cast<int>(names_.size()); }
  long long runs() const { return runs_; }
  const std::vector<Axis>& axes() const { return axes_; }
  /// The value of each name in one run.
  std::vector<double> values_of(long long run) const;
  /// The axis that varies name number `name`, and the name's place in it.
  std::pair<const Axis*, int> axis_of(int name) const;
  /// The values of name number `name` in `count` runs from `first_run` on.
  std::vector<double> column(int name, long long first_run, int count) const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, int> places_;
  std::vector<Axis> axes_;
  long long runs_ = 1;
};

/// Reads `[sweep]`, which may vary the sorted names in `known`. It adds to `files` and `notes`.
Sweep read_sweep(const formats::TomlValue& section, const std::vector<std::string>& known,
                 std::vector<std::filesystem::path>& files, std::vector<std::string>& notes);

}  // namespace fluvia::ode
