#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fluvia/data.hpp"

namespace fluvia::run {

class Folder;

/// Fields by name, in the shapes that `Results` promises.
using Fields = std::vector<std::pair<std::string, NumberArray>>;

struct Frame {
  double time = 0;
  std::shared_ptr<const Fields> fields;
  std::any context;  ///< What else the solver needs to write it to files.
};

/// The results of a run that has no folder. Copies share the fields.
struct Recording {
  /// The series that `Results` shows, if there are several.
  static constexpr const char* main_series = "writer";

  std::map<std::string, DataTable> tables;  ///< By the names of their files.
  std::map<std::string, std::vector<Frame>> series;
  std::shared_ptr<const Fields> timeless = std::make_shared<const Fields>();
  /// Writes the fields in the solver's formats, into a folder that has the tables already.
  std::function<void(const Recording&, Folder&)> write_fields;

  void add_frame(double time, Fields fields, std::any context = {}, const std::string& name = main_series) {
    series[name].push_back({time, std::make_shared<const Fields>(std::move(fields)), std::move(context)});
  }

  /// Those of the main series, or else of the first.
  const std::vector<Frame>& frames() const {
    static const std::vector<Frame> none;
    if (series.contains(main_series)) return series.at(main_series);
    return series.empty() ? none : series.begin()->second;
  }
};

}  // namespace fluvia::run
