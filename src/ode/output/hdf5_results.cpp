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
#include "ode/output/datasets.hpp"
#include "ode/output/results.hpp"
#include "run/hdf5.hpp"

namespace fluvia::ode {
namespace {

using run::hdf5::checked;
using run::hdf5::Handle;

/// Every dataset is laid out in full when the file is made. Later writes then change no structure, and
/// the file stays readable however the program ends.
class Hdf5Results final : public ChunkWriter {
 public:
  Hdf5Results(const Case& problem, const std::filesystem::path& path, bool resume)
      : path_(path),
        resume_(resume),
        runs_(problem.model.sweep.runs()),
        bytes_(static_cast<double>(runs_) * static_cast<double>(RunWidths(problem).total() * sizeof(double))),
        real_(problem.precision == device::Precision::single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE),
        file_(resume ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                     : H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {
    add_status(problem);
    for (Dataset& dataset : datasets_of(problem)) add(std::move(dataset));
    for (const auto& [name, times] : time_axes_of(problem)) add_axis(name, times);
    checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
  }

  void write(const Chunk& chunk) override {
    guarded([&] {
      for (const Stored& stored : datasets_) {
        values_.clear();
        stored.dataset.fill(chunk, values_);
        write_rows(stored, chunk, H5T_NATIVE_DOUBLE, values_.data());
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
  struct Stored {
    Handle handle;
    Dataset dataset;

    Stored(hid_t id, Dataset content) : handle(id), dataset(std::move(content)) {}
  };

  /// 0, which unwritten parts of a file read as, is left for the runs still to come.
  static signed char code(Status status) { return static_cast<signed char>(static_cast<int>(status) + 1); }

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

  void add(Dataset dataset) {
    std::vector<hsize_t> shape = {runs_};
    if (dataset.columns) shape.push_back(*dataset.columns);
    hid_t type = real_;
    if (dataset.kind == Dataset::Kind::exact) type = H5T_NATIVE_DOUBLE;
    if (dataset.kind == Dataset::Kind::count) type = H5T_NATIVE_INT64;
    const hid_t id = open(dataset.name, type, shape);
    datasets_.emplace_back(id, std::move(dataset));
  }

  void add_axis(const std::string& name, const std::vector<double>& values) const {
    const Handle dataset(open(name, H5T_NATIVE_DOUBLE, {values.size()}));
    checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }

  void add_status(const Case& problem) {
    const signed char pending = 0;
    checked(H5Tenum_insert(status_type_, "pending", &pending));
    for (int k = 0; k < static_cast<int>(Status::stiff); ++k) {
      // A file's type lists only the statuses that its runs can have.
      if (static_cast<Status>(k) == Status::inconsistent && problem.model.pivot_order.empty()) continue;
      if (static_cast<Status>(k) == Status::not_steady && problem.stepping.max_cycles == 0) continue;
      const signed char value = code(static_cast<Status>(k));
      checked(H5Tenum_insert(status_type_, status_name(static_cast<Status>(k)), &value));
    }
    status_.emplace_back(open("status", status_type_, {runs_}), Dataset());
  }

  static void write_rows(const Stored& stored, const Chunk& chunk, hid_t type, const void* values) {
    const std::array<hsize_t, 2> start = {static_cast<hsize_t>(chunk.first_run), 0};
    const std::array<hsize_t, 2> count = {static_cast<hsize_t>(chunk.runs),
                                          stored.dataset.columns.value_or(1)};
    const Handle space(H5Dget_space(stored.handle));
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    const Handle memory(H5Screate_simple(H5Sget_simple_extent_ndims(space), count.data(), nullptr));
    checked(H5Dwrite(stored.handle, type, memory, space, H5P_DEFAULT, values));
  }

  std::filesystem::path path_;
  bool resume_;
  hsize_t runs_;
  double bytes_;
  hid_t real_;
  Handle file_;
  Handle status_type_{H5Tenum_create(H5T_NATIVE_SCHAR)};
  std::deque<Stored> status_;
  std::deque<Stored> datasets_;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<ChunkWriter> open_hdf5_results(const Case& problem, run::Folder& folder,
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
