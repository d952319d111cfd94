#pragma once

#include <span>

#include "reservoir/deck/items.hpp"
#include "reservoir/model/properties.hpp"

namespace fluvia::reservoir {

/// Columns of numbers in SI units, with defaults interpolated along the first.
struct Table {
  std::string keyword;
  Location where;
  std::vector<std::vector<double>> columns;

  Curve curve(int column) const { return {columns[0], columns[column]}; }
  /// Throws unless the column rises (`sign` 1) or falls (-1), strictly or not.
  void require_monotone(int column, int sign, bool strictly) const;
  void require_range(int column, double low, double high) const;
  [[noreturn]] void fail(const std::string& what) const;
};

/// Cuts numbers into rows, with one unit for each column.
Table make_table(const std::string& keyword, const Location& where, std::span<const double> numbers,
                 const std::vector<double>& units);

/// The same, with the units of these columns.
Table make_table(const Source& source, const std::string& keyword, const Location& where,
                 std::span<const double> numbers, std::span<const Item> columns);

/// The numbers of a table; a repeat count beyond reason is refused before it costs memory.
std::vector<double> table_numbers(const Keyword& keyword, const deck::Numbers& numbers);

/// One table for each region, whose first column ascends. An empty one repeats the one before it.
std::vector<Table> read_tables(const Keyword& keyword, int count, const std::vector<double>& units);
/// The same, with the columns that `layout_of` gives for the keyword.
std::vector<Table> read_tables(const Source& source, const Keyword& keyword, int count);

/// One record for each region. An empty one repeats the one before it.
std::vector<NamedRecord> region_records(const Source& source, const Keyword& keyword, int count);

}  // namespace fluvia::reservoir
