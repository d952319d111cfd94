#pragma once

#include "flood/input/sections.hpp"
#include "formats/csv_reader.hpp"

namespace fluvia::flood {

/// A map of classes, and a table that gives each its roughness and its losses.
class LandCover {
 public:
  LandCover(const TomlValue& section, Case& model);

  /// Sets Manning's n wherever the map has a class. The other cells keep theirs, if `elsewhere` is given.
  void set_roughness(bool elsewhere, Case& model) const;

  /// By cell of the ground: its class as a row of the table, or -1.
  const Field& rows() const { return rows_; }
  int classes() const { return table_->rows(); }
  Location location(int row) const { return table_->location(row); }
  /// Those of `keys` that are columns and are filled in, as a case file would hold them.
  TomlValue values(int row, const std::vector<std::string>& keys) const;

 private:
  /// -1 if no class has that id or name.
  int find(const std::string& text) const;
  void read_raster(Case& model);
  void read_polygons(Case& model);

  TomlValue section_;
  std::unique_ptr<formats::CsvTable> table_;
  std::map<std::string, int> known_;
  Field rows_;
};

/// Raises the ground under each building, or gives it a roughness.
void read_buildings(const TomlValue& section, Case& model);

}  // namespace fluvia::flood
