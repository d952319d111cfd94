#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "ode/output/columns.hpp"
#include "ode/output/results.hpp"
#include "run/hdf5.hpp"

namespace fluvia::ode {
namespace {

using run::hdf5::checked;
using run::hdf5::Handle;

/// Every dataset is laid out in full when the file is made. Later writes then change no structure, and
/// the file stays readable however the program ends.
class Hdf5Results final : public Results {
 public:
  Hdf5Results(const Case& problem, const std::filesystem::path& path, bool resume)
      : path_(path),
        resume_(resume),
        runs_(problem.model.sweep.runs()),
        bytes_(static_cast<double>(runs_) * static_cast<double>(RunWidths(problem).total() * sizeof(double))),
        real_(problem.precision == device::Precision::single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE),
        file_(resume ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                     : H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {
    add_status();
    const Model& model = problem.model;
    for (int k = 0; k < model.sweep.width(); ++k) {
      add("sweep/" + model.sweep.names()[k], H5T_NATIVE_DOUBLE, {},
          [k, &model](const Chunk& chunk, std::vector<double>& values) {
            values = model.sweep.column(k, chunk.first_run, chunk.runs);
          });
    }
    if (problem.outputs.finals) add_finals(model);
    add_series(problem.outputs);
    add_summaries(problem.outputs.summaries);
    checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
  }

  void write(const Chunk& chunk) override {
    guarded([&] {
      for (const Dataset& dataset : datasets_) {
        values_.clear();
        dataset.fill(chunk, values_);
        write_rows(dataset, chunk, H5T_NATIVE_DOUBLE, values_.data());
      }
      std::vector<signed char> codes(chunk.runs);
      for (int run = 0; run < chunk.runs; ++run) codes[run] = code(chunk.status(run));
      write_rows(status_.front(), chunk, status_type_, codes.data());
    });
  }

  std::vector<long long> flush() override {
    guarded([&] { checked(H5Fflush(file_, H5F_SCOPE_LOCAL)); });
    return {1};
  }

 private:
  /// Puts a chunk's part of a dataset into an empty array.
  using Fill = std::function<void(const Chunk&, std::vector<double>&)>;

  struct Dataset {
    Handle handle;
    hsize_t width;
    Fill fill;

    Dataset(hid_t id, hsize_t columns, Fill from) : handle(id), width(columns), fill(std::move(from)) {}
  };

  /// 0, which unwritten parts of a file read as, is left for the runs still to come.
  static signed char code(Status status) { return static_cast<signed char>(static_cast<int>(status) + 1); }
  static double if_finite(double value) { return std::isinf(value) ? std::nan("") : value; }

  void guarded(const std::function<void()>& action) const {
    try {
      action();
    } catch (const run::hdf5::Failure&) {
      throw Error(fmt::format("{}: cannot write results of up to {}: {}", path_.string(),
                              format_bytes(bytes_), std::strerror(errno)));
    }
  }

  hid_t open(const std::string& name, hid_t type, const std::vector<hsize_t>& shape) const {
    if (resume_) return H5Dopen2(file_, name.c_str(), H5P_DEFAULT);
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    const Handle links(H5Pcreate(H5P_LINK_CREATE));
    const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_create_intermediate_group(links, 1));
    checked(H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY));
    checked(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
    return H5Dcreate2(file_, name.c_str(), type, space, links, layout, H5P_DEFAULT);
  }

  /// A dataset with a value for each run, or a row of `columns` values.
  void add(const std::string& name, hid_t type, std::optional<hsize_t> columns, Fill fill) {
    std::vector<hsize_t> shape = {runs_};
    if (columns) shape.push_back(*columns);
    datasets_.emplace_back(open(name, type, shape), columns.value_or(1), std::move(fill));
  }

  /// A dataset of `value(chunk, run, sample)`. The final column `reached` counts a run's samples, and those
  /// beyond are NaN.
  template <class Value>
  void add_rows(const std::string& name, std::optional<hsize_t> samples, int reached, Value value) {
    add(name, real_, samples, [=](const Chunk& chunk, std::vector<double>& values) {
      for (int run = 0; run < chunk.runs; ++run) {
        const auto count = static_cast<hsize_t>(chunk.final(run, reached));
        for (hsize_t sample = 0; sample < samples.value_or(1); ++sample)
          values.push_back(sample < count ? value(chunk, run, sample) : std::nan(""));
      }
    });
  }

  void add_axis(const std::string& name, const std::vector<double>& values) const {
    const Handle dataset(open(name, H5T_NATIVE_DOUBLE, {values.size()}));
    checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }

  void add_status() {
    const signed char pending = 0;
    checked(H5Tenum_insert(status_type_, "pending", &pending));
    for (int k = 0; k < static_cast<int>(Status::stiff); ++k) {
      const signed char value = code(static_cast<Status>(k));
      checked(H5Tenum_insert(status_type_, status_name(static_cast<Status>(k)), &value));
    }
    status_.emplace_back(open("status", status_type_, {runs_}), 1, nullptr);
  }

  void add_finals(const Model& model) {
    for (const FinalEntry& entry : final_entries(model)) {
      add("final/" + entry.name, entry.kind == FinalEntry::Kind::count ? H5T_NATIVE_INT64 : real_, {},
          [column = entry.column](const Chunk& chunk, std::vector<double>& values) {
            values.resize(chunk.runs);
            std::ranges::transform(chunk.final_column(column), values.begin(), if_finite);
          });
    }
  }

  void add_series(const Outputs& outputs) {
    if (outputs.save_times.empty()) return;
    add_axis("series/t", outputs.save_times);
    const std::size_t width = outputs.saved.size();
    for (std::size_t k = 0; k < width; ++k) {
      add_rows("series/" + outputs.saved[k].name, outputs.save_times.size(), FinalColumn::samples,
               [=](const Chunk& chunk, int run, hsize_t sample) {
                 return chunk.series_of(run)[sample * width + k];
               });
    }
  }

  void add_summaries(const Summaries& summaries) {
    if (summaries.samples == 0) return;
    std::optional<hsize_t> windows;
    if (summaries.windowed) {
      windows = summaries.windows();
      std::vector<double> edges;
      for (int window = 0; window <= summaries.windows(); ++window)
        edges.push_back(window_edge(summaries, window));
      add_axis("summaries/edges", edges);
    }
    const std::vector<std::string> columns = summaries.columns();
    const std::size_t width = columns.size();
    for (std::size_t k = 0; k < width; ++k) {
      add_rows("summaries/" + columns[k], windows, FinalColumn::windows,
               [=](const Chunk& chunk, int run, hsize_t window) {
                 return if_finite(chunk.summaries_of(run)[window * width + k]);
               });
    }
  }

  static void write_rows(const Dataset& dataset, const Chunk& chunk, hid_t type, const void* values) {
    const std::array<hsize_t, 2> start = {static_cast<hsize_t>(chunk.first_run), 0};
    const std::array<hsize_t, 2> count = {static_cast<hsize_t>(chunk.runs), dataset.width};
    const Handle space(H5Dget_space(dataset.handle));
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    const Handle memory(H5Screate_simple(H5Sget_simple_extent_ndims(space), count.data(), nullptr));
    checked(H5Dwrite(dataset.handle, type, memory, space, H5P_DEFAULT, values));
  }

  std::filesystem::path path_;
  bool resume_;
  hsize_t runs_;
  double bytes_;
  hid_t real_;
  Handle file_;
  Handle status_type_{H5Tenum_create(H5T_NATIVE_SCHAR)};
  std::deque<Dataset> status_;
  std::deque<Dataset> datasets_;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<Results> open_hdf5_results(const Case& problem, run::Folder& folder,
                                           const std::vector<long long>& marks) {
  run::hdf5::start_library();
  const std::filesystem::path path = folder.file("results.h5");
  try {
    return std::make_unique<Hdf5Results>(problem, path, !marks.empty());
  } catch (const run::hdf5::Failure&) {
    if (!marks.empty()) {
      throw InputError({path.string()},
                       "cannot go on with this file; close it in other programs, or run again with --force");
    }
    const double bytes = static_cast<double>(problem.model.sweep.runs()) *
                         static_cast<double>(RunWidths(problem).total() * sizeof(double));
    throw Error(fmt::format("{}: cannot write results of up to {}: {}", path.string(), format_bytes(bytes),
                            std::strerror(errno)));
  }
}

}  // namespace fluvia::ode
