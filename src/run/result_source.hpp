#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fluvia/results.hpp"
#include "run/record.hpp"
#include "run/recording.hpp"

namespace fluvia::run {

/// What `Results` reads from, once it has checked a name or a frame.
class ResultSource {
 public:
  explicit ResultSource(Record run_record) : record(std::move(run_record)) {}
  virtual ~ResultSource() = default;

  virtual std::string record_text() const = 0;
  virtual std::vector<std::string> table_files() const = 0;
  virtual DataTable table(const std::string& file) const = 0;
  virtual std::vector<double> times() const = 0;
  /// Those that have no time, and those of the frame unless it is -1.
  virtual std::vector<std::string> field_names(int frame) const = 0;
  virtual NumberArray field(const std::string& name, int frame) const = 0;
  /// Writes or copies the result files.
  virtual void save(Folder& folder) const = 0;

  const Record record;
};

Results held_results(Record record, Recording recording);

}  // namespace fluvia::run
