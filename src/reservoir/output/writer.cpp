#include "reservoir/output/writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/background.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "formats/csv_writer.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/output/eclipse_files.hpp"

namespace fluvia::reservoir {
namespace {

/// Times that differ by less are the same report time.
constexpr double time_tolerance = 1e-12;

int steps_until(const Case& model, double time) {
  const std::vector<double>& times = model.schedule.report_times;
  return static_cast<int>(std::ranges::upper_bound(times, time * (1 + time_tolerance)) - times.begin());
}

/// The size of the header and the first rows of an earlier run's table.
long long bytes_of_rows(const std::filesystem::path& path, int rows) {
  const std::string text = read_file(path);
  std::size_t end = 0;
  for (int line = 0; line <= rows; ++line) {
    end = text.find('\n', end) + 1;
    if (end == 0)
      throw InputError({path.string()},
                       "rows from before the checkpoint are missing; run again with --force");
  }
  return static_cast<long long>(end);
}

}  // namespace

struct Writer::Files {
  Files(const Case& the_model, run::Folder& the_folder, const WriterOptions& the_options);

  /// Whether a run that nothing stops writes the fields after that many report steps.
  bool has_fields(int step) const {
    if (options.fields == "none") return false;
    if (options.fields == "all" || step == model.schedule.step_count()) return true;
    const std::vector<bool>& wanted = model.reporting.fields_wanted;
    return options.fields == "deck" && (step == 0 || (step <= std::ssize(wanted) && wanted[step - 1]));
  }

  void open_eclipse_files(int frames);
  void open_vtk_files(int frames);
  void write_vtk_grid();
  void write_row(const Readings& results);
  void write_fields(const Readings& results, int step);
  void write_frame(const Readings& results, int step, const formats::VtkData& data);

  const Case& model;
  run::Folder& folder;
  WriterOptions options;
  Summary summary;
  int rows = 0;
  std::optional<double> last_time;
  std::optional<formats::CsvWriter> table;
  std::optional<formats::EclipseFile> vectors;
  std::optional<formats::EclipseFile> restart;
  std::optional<formats::VtuWriter> frame_writer;
  std::optional<formats::VtkSeries> series;
  /// Writes all that has a value for each cell. It has room for the grid's files and two frames.
  Background background{options.overlap ? 5 : 0};
};

Writer::Files::Files(const Case& the_model, run::Folder& the_folder, const WriterOptions& the_options)
    : model(the_model),
      folder(the_folder),
      options(the_options),
      summary(model),
      last_time(options.resume_time) {
  const std::vector<std::string> choices{"deck", "all", "last", "none"};
  if (std::ranges::count(choices, options.fields) == 0) {
    throw InputError(
        fmt::format("output.fields is \"{}\", but must be one of {}", options.fields, join(choices, ", ")));
  }
  int frames = 0;
  if (options.resume_time) {
    rows = steps_until(model, *options.resume_time);
    for (int step = 0; step <= rows; ++step) frames += has_fields(step);
  }
  std::vector<std::string> columns;
  for (const SummaryVector& vector : summary.vectors()) columns.push_back(vector.label);
  const std::filesystem::path path = folder.table("summary.csv");
  table.emplace(path, columns, rows > 0 ? std::optional(bytes_of_rows(path, rows)) : std::nullopt);
  // A case that a program has put together may have no mesh to draw.
  if (options.eclipse && model.reporting.mesh) open_eclipse_files(frames);
  if (options.vtk && model.reporting.mesh && options.fields != "none") open_vtk_files(frames);
}

void Writer::Files::open_eclipse_files(int frames) {
  if (!options.resume_time) {
    background.start([this] { write_grid_files(folder, options.name, model); });
    write_summary_index(folder.file(options.name + ".SMSPEC"), model, summary);
  }
  vectors.emplace(folder.file(options.name + ".UNSMRY"), "SEQHDR", rows);
  if (options.fields != "none") restart.emplace(folder.file(options.name + ".UNRST"), "SEQNUM", frames);
}

void Writer::Files::open_vtk_files(int frames) {
  series.emplace(folder.file("fields.pvd"), frames);
  background.start([this] { write_vtk_grid(); });
}

void Writer::Files::write_vtk_grid() {
  frame_writer.emplace(hexahedra(model), formats::VtkEncoding::compressed_single);
  if (options.resume_time) return;
  formats::VtkData data{static_fields(model), {}};
  for (const auto& [name, numbers] : region_fields(model))
    data.cells.push_back({name, {numbers.begin(), numbers.end()}});
  for (formats::VtkArray& indices : index_fields(model)) data.cells.push_back(std::move(indices));
  frame_writer->write(folder.file("grid.vtu"), data);
}

void Writer::Files::write_row(const Readings& results) {
  const std::vector<double> values = summary.values(results);
  table->number(results.time / units::day);
  for (const double value : std::span(values).subspan(1)) table->number(value);
  table->end_row();
  table->flush();
  ++rows;
  if (vectors) append_summary(*vectors, rows, values);
}

void Writer::Files::write_fields(const Readings& results, int step) {
  if (!restart && !series) return;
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

std::vector<std::string> result_names(const WriterOptions& options) {
  std::vector<std::string> names = {"summary.csv"};
  if (options.vtk && options.fields != "none") names.insert(names.end(), {"grid.vtu", "fields.pvd"});
  if (!options.eclipse) return names;
  for (const char* ending : {".EGRID", ".INIT", ".SMSPEC", ".UNSMRY"}) names.push_back(options.name + ending);
  if (options.fields != "none") names.push_back(options.name + ".UNRST");
  return names;
}

Writer::Writer(const Case& model, run::Folder& folder, const WriterOptions& options)
    : files_(std::make_unique<Files>(model, folder, options)) {}

Writer::~Writer() = default;

const Summary& Writer::summary() const { return files_->summary; }

std::vector<std::string> Writer::notes() const { return files_->summary.notes(); }

bool Writer::needs_potentials() const { return files_->summary.needs_potentials(); }

void Writer::write(const Readings& results) {
  if (files_->last_time && results.time <= *files_->last_time) return;
  files_->last_time = results.time;
  if (results.time > 0) files_->write_row(results);
  if (results.last || files_->has_fields(files_->rows)) files_->write_fields(results, files_->rows);
}

void Writer::after_grid_files(std::function<void()> action) { files_->background.start(std::move(action)); }

void Writer::settle() { files_->background.wait(); }

}  // namespace fluvia::reservoir
