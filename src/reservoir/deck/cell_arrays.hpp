#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"

namespace fluvia::reservoir {

/// The deck's arrays over all cells, in its own units, as its keywords, boxes and operations leave them.
/// NaN stands for no value.
class CellArrays {
 public:
  using Filter = std::function<bool(const std::string& name)>;

  explicit CellArrays(Source& source) : source_(source) {}

  static std::vector<std::string> known_names();
  /// NaN for an array without a default, and empty for a name that is no array.
  static std::optional<double> default_of(const std::string& name);

  /// Applies a section's keywords in order, for the arrays that pass the filter.
  void read(Section section, const Filter& wanted = {});

  /// Leaves the arrays that the source asks for of the last section read. `read` ends with it.
  void keep_arrays(const Filter& wanted = {});

  bool has(const std::string& name) const { return arrays_.contains(name); }
  /// Made from its default on first use.
  std::vector<double>& operator[](const std::string& name);
  /// Removes an array and returns it, multiplied by `unit`.
  std::vector<double> take(const std::string& name, double unit = 1);
  /// The values in `cells`, which must all be given and lie in the range, multiplied by `unit`.
  std::vector<double> gather(const std::string& name, const std::vector<int>& cells, double unit = 1,
                             double low = 0, double high = std::numeric_limits<double>::infinity());
  /// Throws unless the cell has a value in the range.
  void check(const std::string& name, int cell, double value, double low, double high) const;
  /// The array of regions that an item M, F or O names.
  const std::vector<double>& regions(const Record& record, int item);

  /// Gives an operation the value of an end point that the deck left to the tables.
  std::function<double(const std::string& name, int cell)> table_value;

 private:
  void assign(Keyword& keyword, const Box& box);
  /// Whether an operation sets an array that is harmless or waived.
  bool is_skipped(const Record& record, int item);
  std::string array_name(const Record& record, int item) const;
  std::vector<double>& operand(const Record& record, int item);
  /// Returns whether the array is an end point.
  bool fill_from_tables(const std::string& name, std::vector<double>& array) const;
  void operate(const Record& record, const Box& box);
  void copy_box(const Record& record, const Box& box);

  Source& source_;
  std::map<std::string, std::vector<double>> arrays_;
  std::map<std::string, Location> last_set_;
  Section section_ = Section::none;
};

}  // namespace fluvia::reservoir
