#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/data.hpp"
#include "base/files.hpp"
#include "formats/csv_reader.hpp"
#include "formats/raster.hpp"
#include "formats/vtk_reader.hpp"
#include "run/folder.hpp"
#include "run/report/content.hpp"
#include "run/result_source.hpp"

namespace fluvia::run {
namespace {

/// The file that holds each field.
using FieldFiles = std::map<std::string, std::filesystem::path>;

DataColumn read_column(const formats::CsvTable& table, int number) {
  DataColumn column{.name = number < std::ssize(table.header()) ? table.header()[number]
                                                                : std::to_string(number)};
  bool is_text = column.name == "id" || column.name == "parameter";
  for (int row = 0; row < table.rows() && !is_text; ++row) {
    const bool is_number = table.is_number(row, number);
    column.numbers.push_back(is_number ? table.number(row, number) : NAN);
    is_text = row == 0 && !is_number && !table.text(row, number).empty();
  }
  if (!is_text) return column;
  column.numbers.clear();
  for (int row = 0; row < table.rows(); ++row) column.texts.emplace_back(table.text(row, number));
  return column;
}

class StoredResults final : public ResultSource {
 public:
  StoredResults(Record run_record, const std::filesystem::path& folder)
      : ResultSource(std::move(run_record)), run_(report::read_run(folder)) {
    for (const char* axis : {"cells_k", "cells_j", "cells_i"}) {
      if (record.counts.contains(axis)) grid_.push_back(static_cast<int>(record.counts.at(axis)));
    }
    if (grid_.size() == 2) list_rasters();
    if (times_.empty()) list_vtk_files();
  }

  std::string record_text() const override { return read_file(run_.folder / record_name); }

  std::vector<std::string> table_files() const override {
    std::vector<std::string> files;
    std::ranges::copy_if(run_.files, std::back_inserter(files),
                         [](const std::string& name) { return name.ends_with(".csv"); });
    return files;
  }

  DataTable table(const std::string& file) const override {
    const formats::CsvTable rows(run_.folder / file, formats::CsvTable::Hashes::names);
    DataTable result;
    for (int column = 0; column < rows.columns(); ++column)
      result.columns.push_back(read_column(rows, column));
    return result;
  }

  std::vector<double> times() const override { return times_; }

  std::vector<std::string> field_names(int frame) const override {
    std::vector<std::string> names;
    for (const auto& [name, file] : files_at(frame)) names.push_back(name);
    return names;
  }

  NumberArray field(const std::string& name, int frame) const override {
    const std::filesystem::path file = files_at(frame).at(name);
    if (file.extension() == ".tif") {
      std::vector<double> values = formats::read_raster(file).values;
      reverse_rows(values, grid_[0]);
      return {std::move(values), grid_};
    }
    formats::VtkArray array = formats::VtuFile(file).field(name);
    if (grid_.size() == 3) return {on_whole_grid(std::move(array.values)), grid_};
    const std::size_t count = array.values.size();
    return {std::move(array.values), shape_on({static_cast<int>(count / array.components)}, count)};
  }

  void save(Folder& folder) const override {
    for (const std::string& name : run_.files)
      std::filesystem::copy_file(run_.folder / name, folder.file(name));
    for (const char* name : {checkpoint_name, report_name, record_name}) {
      if (std::filesystem::exists(run_.folder / name))
        std::filesystem::copy_file(run_.folder / name, folder.path() / name);
    }
  }

 private:
  void list_rasters() {
    std::map<double, FieldFiles> by_time;
    for (const auto& [name, files] : report::flood_maps(run_)) {
      for (const auto& [time, file] : files)
        (time == report::timeless ? timeless_maps_ : by_time[time])[name] = file;
    }
    for (auto& [time, files] : by_time) {
      times_.push_back(time);
      maps_.push_back(std::move(files));
    }
  }

  void list_vtk_files() {
    const std::vector<std::filesystem::path> indexes = report::vtk_indexes(run_);
    if (indexes.empty()) return;
    for (const formats::VtkFrame& frame : formats::read_vtk_series(indexes.front())) {
      times_.push_back(frame.time);
      vtk_frames_.push_back(frame.file);
    }
  }

  FieldFiles files_at(int frame) const {
    FieldFiles files = timeless_maps_;
    if (!maps_.empty()) {
      files.insert(maps_.at(frame).begin(), maps_.at(frame).end());
      return files;
    }
    for (const std::filesystem::path& file :
         {frame >= 0 ? vtk_frames_[frame] : "", run_.file("grid.vtu"), run_.file("maxima.vtu")}) {
      if (file.empty()) continue;
      for (const formats::VtuFile::Array& array : formats::VtuFile(file).fields()) files[array.name] = file;
    }
    return files;
  }

  /// The files of a reservoir hold its active cells alone, and grid.vtu says where those are.
  std::vector<double> on_whole_grid(std::vector<double> values) const {
    if (run_.file("grid.vtu").empty()) return values;
    std::call_once(reading_places_, [&] {
      const formats::VtuFile cells(run_.file("grid.vtu"));
      places_.resize(values.size());
      for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double> index = cells.field(std::string(1, "KJI"[axis])).values;
        for (std::size_t cell = 0; cell < places_.size(); ++cell)
          places_[cell] = places_[cell] * grid_[axis] + static_cast<int>(index.at(cell)) - 1;
      }
    });
    std::vector<double> whole(std::size_t{1} * grid_[0] * grid_[1] * grid_[2], NAN);
    for (std::size_t cell = 0; cell < values.size(); ++cell) whole.at(places_.at(cell)) = values[cell];
    return whole;
  }

  report::Run run_;
  std::vector<int> grid_;  ///< Empty for a mesh.
  std::vector<double> times_;
  std::vector<FieldFiles> maps_;  ///< The GeoTIFFs of each frame, or else there are VTK files.
  FieldFiles timeless_maps_;
  std::vector<std::filesystem::path> vtk_frames_;
  mutable std::once_flag reading_places_;
  mutable std::vector<int> places_;
};

}  // namespace
}  // namespace fluvia::run

namespace fluvia {

Results Results::open(const std::filesystem::path& folder) {
  std::optional<run::Record> record = run::Record::read(folder / run::record_name);
  if (!record) throw InputError({folder.string()}, "this folder holds no run");
  return Results(
      std::make_shared<const run::StoredResults>(std::move(*record), std::filesystem::absolute(folder)));
}

}  // namespace fluvia
