#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fluvia/data.hpp"

namespace fluvia {

namespace run {
class ResultSource;
}

/// The tables and fields of a run of any solver, in memory or in a folder. They never change, and copies
/// share them. A name or a frame that is not there throws InputError.
///
/// A field has the shape {k, j, i} for a reservoir, {rows from the north, columns} or {triangles} for a
/// flood, {z, y, x} for MHD, and {points} for CFD. A vector has a last axis of 3. An inactive cell is NaN.
class Results {
 public:
  /// The results of the run in a folder, which are read when they are asked for.
  static Results open(const std::filesystem::path& folder);
  explicit Results(std::shared_ptr<const run::ResultSource> source) : source_(std::move(source)) {}

  /// "finished", "stopped" or "failed"; in a folder, perhaps "running".
  const std::string& status() const;
  const std::vector<std::string>& notes() const;
  const std::map<std::string, long long>& counts() const;
  const std::map<std::string, double>& figures() const;
  /// Of fields and columns, by name.
  const std::map<std::string, std::string>& units() const;
  /// These and more, as the text of run.json.
  std::string record() const;

  /// Those of the CSV files, without their ending.
  std::vector<std::string> table_names() const;
  DataTable table(const std::string& name) const;

  /// The time of each frame.
  std::vector<double> times() const;
  std::vector<std::string> field_names() const;
  /// A negative frame counts from the end. A field that has no time, such as a maximum, is in every frame.
  NumberArray field(const std::string& name, int frame = -1) const;

  /// Writes the files and the report into a folder that is new or empty. Results in memory have no
  /// checkpoint, and their fields are saved for VTK, as GeoTIFFs and in ECLIPSE's formats, but in no other.
  void save(const std::filesystem::path& folder) const;

 private:
  std::shared_ptr<const run::ResultSource> source_;
};

}  // namespace fluvia
