#include "reservoir/output/keeper.hpp"

#include "reservoir/output/cell_fields.hpp"
#include "reservoir/output/writer.hpp"

namespace fluvia::reservoir {
namespace {

constexpr const char* summary_file = "summary.csv";

/// What a restart file needs beside the fields.
struct FrameContext {
  Readings readings;
  int rows;
};

const std::vector<double>& row_times(const run::Recording& recording) {
  return recording.tables.at(summary_file).columns.front().numbers;
}

run::TableWriter open_rows(const Summary& summary, run::Destination& destination) {
  std::vector<std::string> columns;
  for (const SummaryVector& vector : summary.vectors()) columns.push_back(vector.label);
  const bool goes_on = destination.recording.tables.contains(summary_file);
  return destination.growing_table(summary_file, columns, goes_on ? 1 : 0);
}

void save_frames(const Case& model, const OutputOptions& options, const run::Recording& recording,
                 run::Folder& folder) {
  const Summary summary(model);
  WriterProgress progress;
  Writer writer(model, summary, folder, options, progress, static_cast<int>(row_times(recording).size()));
  for (const run::Frame& frame : recording.frames()) {
    formats::VtkData data;
    for (const auto& [name, array] : *frame.fields) {
      std::vector<double>& active = data.cells.emplace_back(formats::VtkArray{name, {}}).values;
      for (const int cell : model.grid.cartesian_index) active.push_back(array.values[cell]);
    }
    const auto& context = std::any_cast<const FrameContext&>(frame.context);
    writer.write_frame(context.readings, context.rows, data);
  }
  writer.settle();
}

}  // namespace

Keeper::Keeper(std::shared_ptr<const Case> model, const Summary& summary, run::Destination& destination,
               const OutputOptions& options)
    : model_(std::move(model)),
      summary_(summary),
      recording_(destination.recording),
      options_(options),
      rows_(open_rows(summary, destination)) {
  options_.exact = true;
  recording_.write_fields = [model = model_, options = options_](const run::Recording& recording,
                                                                 run::Folder& folder) {
    save_frames(*model, options, recording, folder);
  };
  if (!recording_.timeless->empty()) return;
  std::vector<formats::VtkArray> fixed = static_fields(*model_);
  for (const auto& [name, numbers] : region_fields(*model_))
    fixed.push_back({name, {numbers.begin(), numbers.end()}});
  recording_.timeless = std::make_shared<const run::Fields>(on_whole_grid(*model_, fixed));
}

void Keeper::add_row(const Readings& results) {
  const double days = results.time / units::day;
  const std::vector<double>& times = row_times(recording_);
  if (days <= (times.empty() ? model_->schedule.begin / units::day : times.back())) return;
  std::vector<double> values = summary_.values(results);
  values.front() = days;
  for (const double value : values) rows_.number(value);
  rows_.end_row();
}

void Keeper::add_frame(const Readings& results) {
  const double days = results.time / units::day;
  if (options_.fields == "none" || (!recording_.frames().empty() && recording_.frames().back().time == days))
    return;
  FrameContext context{.readings = results, .rows = static_cast<int>(row_times(recording_).size())};
  // These would outlive the simulator that they ask.
  context.readings.cell_values = nullptr;
  context.readings.tracer_values = context.readings.overall_fractions = nullptr;
  recording_.add_frame(days, on_whole_grid(*model_, solution_fields(*model_, results)), std::move(context));
}

void Keeper::write(const Readings& results) {
  add_row(results);
  if (options_.has_fields(*model_, results.step)) add_frame(results);
}

void Keeper::write_last(const Readings& results) {
  add_row(results);
  add_frame(results);
}

}  // namespace fluvia::reservoir
