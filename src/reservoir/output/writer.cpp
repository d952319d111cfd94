#include "reservoir/output/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/background.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/output/eclipse_files.hpp"
#include "reservoir/output/report_tables.hpp"
#include "reservoir/output/summary_files.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::array eclipse_endings{".EGRID", ".INIT", ".SMSPEC", ".UNSMRY", ".UNRST", ".RFT"};

/// Release 0.1 kept no count, and its settings cannot have changed.
WriterProgress recounted(const Case& model, const OutputOptions& options, int reports) {
  WriterProgress progress;
  for (int step = 0; step <= reports; ++step) {
    if (!options.has_fields(model, step)) continue;
    progress.restart_frames += options.eclipse;
    progress.vtk_frames += options.vtk;
    progress.last_framed_step = step;
  }
  return progress;
}

/// The ECLIPSE files of a run that goes on take the name of the deck that now runs.
void rename_eclipse_files(run::Folder& folder, const std::string& name) {
  folder.rename([&](const std::string& file) {
    const std::string ending = std::filesystem::path(file).extension();
    return std::ranges::count(eclipse_endings, ending) > 0 ? name + ending : file;
  });
}

}  // namespace

struct Writer::Files {
  Files(const Case& the_model, const Summary& summary, run::Folder& the_folder,
        const OutputOptions& the_options, WriterProgress& the_progress, int reports);

  /// Whether the run has written that file before its checkpoint.
  bool holds(const std::string& name) const {
    return std::ranges::count(earlier_files, name) > 0 && std::filesystem::exists(folder.path() / name);
  }
  /// A file that the settings no longer ask for is only cut back to the checkpoint.
  void open_eclipse_files();
  void open_vtk_files();
  void write_vtk_grid();
  /// Unless the table has that time already.
  void add_row(const Readings& results) {
    if (results.time > std::exchange(last_row_time, results.time)) rows.add_row(results);
  }
  void write_formation_tests(const Readings& results);
  void write_fields(const Readings& results);
  void write_frame(const Readings& results, int step, const formats::VtkData& data);

  const Case& model;
  run::Folder& folder;
  OutputOptions options;
  WriterProgress& progress;
  std::vector<std::string> earlier_files;
  SummaryFiles rows;
  double last_row_time;
  std::optional<formats::EclipseFile> restart;
  std::optional<formats::EclipseFile> formation_tests;
  std::optional<formats::VtuWriter> frame_writer;
  std::optional<formats::VtkSeries> series;
  std::optional<formats::CsvWriter> time_steps;  ///< From the first step on.
  /// Writes all that has a value for each cell. It has room for the grid's files and two frames.
  Background background{options.overlap ? 5 : 0};
};

Writer::Files::Files(const Case& the_model, const Summary& summary, run::Folder& the_folder,
                     const OutputOptions& the_options, WriterProgress& the_progress, int reports)
    : model(the_model),
      folder(the_folder),
      options(the_options),
      progress(the_progress),
      earlier_files(folder.names()),
      rows(model, summary, folder, reports),
      last_row_time(reports > 0 ? model.schedule.report_times[reports - 1] : model.schedule.begin) {
  open_eclipse_files();
  open_vtk_files();
  if (progress.time_step_bytes > 0) time_steps = open_time_steps(folder, progress.time_step_bytes);
}

void Writer::Files::open_eclipse_files() {
  const std::string& name = options.name;
  if (options.eclipse && !holds(name + ".INIT"))
    background.start([this] { write_grid_files(folder, options.name, model); });
  if (options.eclipse || holds(name + ".UNSMRY")) rows.write_eclipse_files(name, options.eclipse);
  const bool has_frames = options.eclipse && options.fields != "none";
  if (has_frames || holds(name + ".UNRST"))
    restart.emplace(folder.file(name + ".UNRST"), "SEQNUM", progress.restart_frames);
  if (!has_frames) restart.reset();
  if (holds(name + ".RFT"))
    formation_tests.emplace(folder.file(name + ".RFT"), "TIME", progress.formation_tests);
}

void Writer::Files::open_vtk_files() {
  const bool has_frames = options.vtk && options.fields != "none";
  if (has_frames || holds("fields.pvd")) series.emplace(folder.file("fields.pvd"), progress.vtk_frames);
  if (has_frames) {
    write_well_cells(folder, model);
    background.start([this] { write_vtk_grid(); });
  } else {
    series.reset();
  }
}

void Writer::Files::write_vtk_grid() {
  frame_writer.emplace(vtk_cells(model), options.exact ? formats::VtkEncoding::compressed
                                                       : formats::VtkEncoding::compressed_single);
  if (holds("grid.vtu")) return;
  formats::VtkData data{static_fields(model), {}};
  for (const auto& [name, numbers] : region_fields(model))
    data.cells.push_back({name, {numbers.begin(), numbers.end()}});
  for (formats::VtkArray& indices : index_fields(model)) data.cells.push_back(std::move(indices));
  frame_writer->write(folder.file("grid.vtu"), data);
}

void Writer::Files::write_formation_tests(const Readings& results) {
  auto [test, end] = model.reporting.formation_tests.equal_range(results.step);
  for (; test != end && options.eclipse; ++test, ++progress.formation_tests) {
    if (!formation_tests) formation_tests.emplace(folder.file(options.name + ".RFT"));
    append_formation_test(*formation_tests, model, test->second, results);
  }
}

void Writer::Files::write_fields(const Readings& results) {
  if (!restart && !series) return;
  const int step = progress.last_framed_step = rows.rows();
  progress.restart_frames += restart.has_value();
  progress.vtk_frames += series.has_value();
  formats::VtkData data{solution_fields(model, results), {}};
  background.start([this, results, step, data = std::move(data)] { write_frame(results, step, data); });
}

void Writer::Files::write_frame(const Readings& results, int step, const formats::VtkData& data) {
  if (restart) append_restart(*restart, step, model, results, data.cells);
  if (!series) return;
  const std::string name = fmt::format("fields/{:04}.vtu", series->frames());
  frame_writer->write(folder.file(name), data);
  series->add(results.time / units::day, name);
}

std::vector<std::string> result_names(const OutputOptions& options) {
  std::vector<std::string> names = {"summary.csv", time_steps_name};
  if (options.vtk && options.fields != "none")
    names.insert(names.end(), {"grid.vtu", "fields.pvd", well_cells_name});
  if (!options.eclipse) return names;
  for (const char* ending : {".EGRID", ".INIT", ".SMSPEC", ".UNSMRY", ".PRT"})
    names.push_back(options.name + ending);
  if (options.fields != "none") names.push_back(options.name + ".UNRST");
  return names;
}

Writer::Writer(const Case& model, const Summary& summary, run::Folder& folder, const OutputOptions& options,
               WriterProgress& progress, std::optional<int> resumed_reports) {
  if (resumed_reports) {
    rename_eclipse_files(folder, options.name);
    if (progress.restart_frames < 0) progress = recounted(model, options, *resumed_reports);
  }
  files_ = std::make_unique<Files>(model, summary, folder, options, progress, resumed_reports.value_or(0));
}

Writer::~Writer() = default;

bool Writer::has_new_columns() const { return files_->rows.has_new_columns(); }

void Writer::write(const Readings& results) {
  files_->add_row(results);
  files_->write_formation_tests(results);
  if (files_->options.has_fields(files_->model, results.step)) files_->write_fields(results);
}

void Writer::write_last(const Readings& results) {
  files_->add_row(results);
  if (files_->progress.last_framed_step < files_->rows.rows()) files_->write_fields(results);
}

void Writer::write_effort(const StepEffort& step) {
  if (!files_->time_steps) files_->time_steps = open_time_steps(files_->folder, 0);
  files_->progress.time_step_bytes = append_time_step(*files_->time_steps, step);
}

void Writer::write_frame(const Readings& results, int rows, const formats::VtkData& data) {
  files_->write_frame(results, rows, data);
}

void Writer::after_grid_files(std::function<void()> action) { files_->background.start(std::move(action)); }

void Writer::settle() { files_->background.wait(); }

}  // namespace fluvia::reservoir
