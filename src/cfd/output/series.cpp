#include <algorithm>

#include "base/data.hpp"
#include "cfd/output/cells.hpp"
#include "cfd/output/fields.hpp"
#include "cfd/output/plugin.hpp"

namespace fluvia::cfd {
namespace {

using Field = Solver::Field;

formats::VtkData flow_data(const Scene& scene, const Cells& cells, Field field) {
  const Case& model = scene.model;
  const double now = scene.stepper.time();
  Solver& solver = scene.solver;
  const int n = model.variable_count();
  const int dimension = model.mesh.dimension;
  formats::VtkData data{.points = {{"Density", {}}, {"Velocity", {}, 3}, {"Pressure", {}}}};
  for (int v = 0; field == Field::gradient && v < n; ++v)
    data.points.push_back({"grad_" + model.primitive_names()[v], {}, 3});
  const auto append = [&](int array, const double* values) {
    formats::VtkArray& to = data.points[array];
    for (int k = 0; k < to.components; ++k) to.values.push_back(k < dimension ? values[k] : 0);
  };
  solver.require_finite(now);
  solver.prepare(field, now);
  std::vector<double> row;
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    const Dense& to_points = cells.to_points(g);
    solver.visit(field, g, [&](int, const Dense& values) {
      const Dense at_points = to_points * values;
      for (int p = 0; p < at_points.rows; ++p) {
        to_named_order(model, at_points.row(p), true, row);
        append(0, row.data());
        append(1, &row[1]);
        append(2, &row[n - 1]);
        for (int v = 0; v + 3 < std::ssize(data.points); ++v) append(v + 3, &row[n + v * dimension]);
      }
    });
  }
  return data;
}

run::Fields as_fields(formats::VtkData data) {
  run::Fields fields;
  for (formats::VtkArray& array : data.points) {
    std::vector<int> shape =
        shape_on({static_cast<int>(array.values.size() / array.components)}, array.values.size());
    fields.emplace_back(array.name, NumberArray{std::move(array.values), std::move(shape)});
  }
  return fields;
}

/// VTK files at even intervals, with their index.
class Series : public Plugin {
 public:
  Series(const Scene& scene, const SeriesRequest& request, double start)
      : scene_(scene), model_(scene.model), request_(request), start_(start) {
    scene.state.add_later(request.name + "_frames", frames_, 0);
  }

  void open(bool resumed) override {
    // The interval may have changed since the checkpoint.
    if (resumed)
      intervals_ =
          static_cast<int>(std::max(0.0, std::floor((now() + slack() - start_) / request_.interval) + 1));
    if (scene_.share.ranks.root() && folder() != nullptr)
      index_.emplace(folder()->file(request_.name + ".pvd"), frames_);
  }

  double next_time() const override {
    const double time = start_ + intervals_ * request_.interval;
    return std::abs(time - model_.timing.end) <= slack() ? model_.timing.end : time;
  }

 protected:
  run::Folder* folder() const { return scene_.destination.folder; }
  double now() const { return scene_.stepper.time(); }
  /// Times as near as this are the same but for round-off.
  double slack() const { return 1e-5 * std::min(model_.timing.step, request_.interval); }

  /// Whether an interval ends now; if so, the next begins.
  bool take_due() {
    if (now() < next_time() - slack()) return false;
    ++intervals_;
    return true;
  }

  Cells& cells() { return cells_ ? *cells_ : cells_.emplace(model_, scene_.share); }

  void write(formats::VtkData data) {
    const std::string file = request_.file(now(), frames_);
    data = cells().gather(std::move(data));
    if (folder() == nullptr) {
      scene_.destination.recording.add_frame(now(), as_fields(std::move(data)), file, request_.name);
      ++frames_;
      return;
    }
    cells().write(folder()->file(file), data);
    if (!index_) return;
    index_->add(now(), file);
    frames_ = index_->frames();
  }

  const Scene& scene_;
  const Case& model_;
  const SeriesRequest& request_;

 private:
  double start_;
  int frames_ = 0;
  int intervals_ = 0;
  std::optional<Cells> cells_;
  std::optional<formats::VtkSeries> index_;  ///< On the root.
};

class Snapshots final : public Series {
 public:
  Snapshots(const Scene& scene, const SnapshotRequest& request)
      : Series(scene, request.series, scene.model.timing.start),
        field_(request.gradients ? Field::gradient : Field::solution) {}

  void observe() override {
    if (take_due()) write(flow_data(scene_, cells(), field_));
  }

  void stop() override {
    formats::VtkData data = flow_data(scene_, cells(), field_);
    if (folder() != nullptr) {
      cells().write(folder()->file(request_.name + "-stopped.vtu"), cells().gather(std::move(data)));
    } else if (scene_.destination.recording.series.at(request_.name).back().time < now()) {
      write(std::move(data));
    }
  }

 private:
  Field field_;
};

/// Of an array with `width` values at each solution point, element after element.
comm::Share point_share(const Scene& scene, int width) {
  const Case& model = scene.model;
  const int whole = whole_length(model, scene.share.whole_points * width);
  comm::Share share(static_cast<int>(model.point_count()) * width, whole);
  int place = 0;
  int first = 0;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const int each = model.groups[g].operators.basis.size() * width;
    for (const int origin : scene.share.groups[g].origins) {
      for (int k = 0; k < each; ++k) share.own(place++, first + origin * each + k);
    }
    first += scene.share.groups[g].whole * each;
  }
  return share;
}

/// Means over time by the trapezoidal rule, with variances by the update of West, Commun. ACM 22 (1979) 532.
class Averages final : public Series {
 public:
  Averages(const Scene& scene, const AverageRequest& request)
      : Series(scene, request.series, std::max(request.start, scene.model.timing.start)),
        wanted_(request),
        formulas_(model_, request.averaged.formulas),
        share_(point_share(scene, static_cast<int>(request.means.size()))) {
    for (const auto& [name, array] :
         {std::pair{"_last", &last_}, {"_means", &means_}, {"_spreads", &spreads_}}) {
      array->resize(share_.places());
      scene.state.add(request_.name + name, *array, share_);
      scene.state.mark_as_later();
    }
    scene.state.add_later(request_.name + "_time", last_time_, double{NAN});
    scene.state.add_later(request_.name + "_duration", duration_, 0.0);
  }

  /// Means that join a run after their time to start begin at once.
  void open(bool resumed) override {
    Series::open(resumed);
    if (resumed && std::isnan(last_time_) && now() >= wanted_.start - slack()) accumulate(0);
  }

  void observe() override {
    const bool started = !std::isnan(last_time_);
    const bool due = take_due();
    if (!due && (!started || scene_.stepper.steps() % wanted_.every != 0)) return;
    accumulate(started ? (now() - last_time_) / 2 : 0);
    if (!due || !started) return;
    write(fields());
    if (wanted_.continuous) return;
    duration_ = 0;
    std::ranges::fill(spreads_, 0);
  }

 private:
  void accumulate(double weight) {
    scene_.solver.prepare(formulas_.field(), now());
    std::size_t k = 0;
    const auto include = [&](double value, double total) {
      const double change = value - means_[k];
      means_[k] += weight / total * change;
      spreads_[k] += weight * (1 - weight / total) * change * change;
    };
    for (int g = 0; g < std::ssize(model_.groups); ++g) {
      const Mapping::Sites sites = model_.groups[g].mapping.sites(model_.groups[g].operators.basis.nodes());
      scene_.solver.visit(formulas_.field(), g, [&](int element, const Dense& values) {
        const Dense results = formulas_(
            values, Mapping::positions(sites, model_.mesh.coordinates(model_.mesh.groups[g], element)),
            now());
        for (const double value : results.values) {
          if (weight > 0) {
            include(last_[k], duration_ + weight);
            include(value, duration_ + 2 * weight);
          }
          last_[k++] = value;
        }
      });
    }
    duration_ += 2 * weight;
    last_time_ = now();
  }

  formats::VtkData fields() {
    const int count = static_cast<int>(wanted_.means.size());
    formats::VtkData data;
    for (const std::string& name : wanted_.averaged.names) data.points.push_back({name, {}});
    for (const std::string& name : wanted_.derived.names) data.points.push_back({name, {}});
    for (int k = 0; wanted_.deviations && k < count; ++k)
      data.points.push_back({"std" + wanted_.averaged.names[k].substr(3), {}});
    expr::Evaluator derive(wanted_.derived.formulas, wanted_.means);
    std::size_t first = 0;
    for (int g = 0; g < std::ssize(model_.groups); ++g) {
      const Dense& to_points = cells().to_points(g);
      for (int e = 0; e < model_.mesh.groups[g].size(); ++e) {
        Dense values(to_points.columns, static_cast<int>(data.points.size()));
        for (int p = 0; p < values.rows; ++p, first += count) {
          const auto means = std::span(means_).subspan(first, count);
          double* next = std::ranges::copy(derive(means), std::ranges::copy(means, &values(p, 0)).out).out;
          for (int k = 0; wanted_.deviations && k < count; ++k)
            next[k] = std::sqrt(spreads_[first + k] / duration_);
        }
        const Dense at_points = to_points * values;
        for (std::size_t k = 0; k < at_points.values.size(); ++k)
          data.points[k % at_points.columns].values.push_back(at_points.values[k]);
      }
    }
    return data;
  }

  const AverageRequest& wanted_;
  FieldFormulas formulas_;
  comm::Share share_;
  std::vector<double> last_;
  std::vector<double> means_;
  std::vector<double> spreads_;
  double last_time_ = NAN;
  double duration_ = 0;
};

}  // namespace

void add_field_plugins(Plugins& plugins, const Scene& scene) {
  const Requests& requests = scene.model.requests;
  for (const auto& request : requests.snapshots)
    plugins.push_back(std::make_unique<Snapshots>(scene, request));
  for (const auto& request : requests.averages) plugins.push_back(std::make_unique<Averages>(scene, request));
}

run::Fields present_fields(const Scene& scene) {
  const Cells cells(scene.model, scene.share, true);
  formats::VtkData data = cells.gather(flow_data(scene, cells, Field::solution));
  data.points.push_back({"Points", cells.points(), 3});
  return as_fields(std::move(data));
}

void save_series(const Case& model, const MeshShare& share, const run::Recording& recording,
                 run::Folder& folder) {
  Cells cells(model, share);
  for (const auto& [name, frames] : recording.series) {
    formats::VtkSeries index(folder.file(name + ".pvd"));
    for (const run::Frame& frame : frames) {
      formats::VtkData data;
      for (const auto& [field, array] : *frame.fields)
        data.points.push_back({field, array.values, static_cast<int>(array.values.size() / array.shape[0])});
      const auto file = std::any_cast<std::string>(frame.context);
      cells.write(folder.file(file), data);
      index.add(frame.time, file);
    }
  }
}

}  // namespace fluvia::cfd
