#include <algorithm>

#include "base/data.hpp"
#include "cfd/output/cells.hpp"
#include "cfd/output/fields.hpp"
#include "cfd/output/triggers.hpp"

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
  solver.prepare(field, now);
  std::vector<double> row;
  for (const Cells::Part& part : cells.parts()) {
    const auto add_element = [&](int, const Dense& values) {
      const Dense at_points = part.to_points * values;
      for (int p = 0; p < at_points.rows; ++p) {
        to_named_order(model, at_points.row(p), true, row);
        append(0, row.data());
        append(1, &row[1]);
        append(2, &row[n - 1]);
        for (int v = 0; v + 3 < std::ssize(data.points); ++v) append(v + 3, &row[n + v * dimension]);
      }
    };
    if (!part.elements.empty()) solver.visit(field, part.group, add_element, part.elements);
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
    scene.state.add_later(request.name + "_written", written_, double{NAN});
  }

  void open(bool resumed) override {
    // The interval may have changed since the checkpoint.
    if (resumed && request_.interval)
      intervals_ =
          static_cast<int>(std::max(0.0, std::floor((now() + slack() - start_) / *request_.interval) + 1));
    if (folder() != nullptr) {
      if (scene_.share.ranks.root()) index_.emplace(folder()->file(request_.name + ".pvd"), frames_);
    } else if (auto& series = scene_.destination.recording.series; series.contains(request_.name)) {
      series[request_.name].resize(frames_);
    }
  }

  double next_time() const override {
    if (!request_.interval) return INFINITY;
    const double time = start_ + intervals_ * *request_.interval;
    return std::abs(time - model_.timing.end) <= slack() ? model_.timing.end : time;
  }

 protected:
  run::Folder* folder() const { return scene_.destination.folder; }
  double now() const { return scene_.stepper.time(); }
  /// Times as near as this are the same but for round-off.
  double slack() const {
    const double interval = request_.interval.value_or(model_.timing.end - model_.timing.start);
    return 1e-5 * std::min(model_.timing.step.value_or(1e-4 * interval), interval);
  }
  bool is_active() const { return scene_.triggers->lets_act(request_.gating); }
  bool is_asked() const { return scene_.triggers->asks_to_write(request_.gating); }
  bool is_written() const { return written_ == now(); }

  /// Whether an interval ends now; if so, the next begins.
  bool take_due() {
    if (now() < next_time() - slack()) return false;
    ++intervals_;
    return true;
  }

  Cells& cells() { return cells_ ? *cells_ : cells_.emplace(model_, scene_.share, request_); }

  void write(formats::VtkData data) {
    const std::string file = request_.file(now(), frames_);
    data = cells().gather(std::move(data));
    written_ = now();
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
  double written_ = NAN;  ///< The time of the last frame.
  std::optional<Cells> cells_;
  std::optional<formats::VtkSeries> index_;  ///< On the root.
};

class Snapshots final : public Series {
 public:
  Snapshots(const Scene& scene, const SnapshotRequest& request)
      : Series(scene, request.series, scene.model.timing.start),
        field_(request.gradients ? Field::gradient : Field::solution) {}

  void observe() override {
    const bool due = take_due() || (!request_.interval && request_.gating.acts >= 0);
    if ((due && is_active()) || is_asked()) write(finite_data());
  }

  void stop() override {
    if (folder() != nullptr) {
      cells().write(folder()->file(request_.name + "-stopped.vtu"), cells().gather(finite_data()));
    } else if (!is_written()) {
      write(finite_data());
    }
  }

  void conclude() override {
    if (is_active() && !is_written()) write(finite_data());
  }

  void fail() override {
    if ((request_.gating.acts >= 0 && !request_.interval && is_active()) || is_asked())
      write(flow_data(scene_, cells(), field_));
  }

 private:
  formats::VtkData finite_data() {
    scene_.solver.require_finite(now());
    return flow_data(scene_, cells(), field_);
  }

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
    if (resumed && std::isnan(last_time_) && is_averaging()) accumulate(0);
  }

  void observe() override {
    const bool started = !std::isnan(last_time_);
    const bool due = take_due();
    const bool writes = due || is_asked();
    if (!is_averaging()) {
      last_time_ = NAN;
    } else if (writes || !started || scene_.stepper.steps() % wanted_.every == 0) {
      accumulate(started ? (now() - last_time_) / 2 : 0);
    }
    if (!writes || duration_ == 0) return;
    write(fields());
    if (wanted_.continuous || !due) return;
    duration_ = 0;
    std::ranges::fill(spreads_, 0);
  }

 private:
  bool is_averaging() const { return is_active() && now() >= wanted_.start - slack(); }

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
    std::vector<std::size_t> group_starts = {0};
    for (std::size_t g = 0; g < model_.groups.size(); ++g)
      group_starts.push_back(group_starts[g] + std::size_t{1} * model_.mesh.groups[g].size() *
                                                   model_.groups[g].operators.basis.size());
    for (const Cells::Part& part : cells().parts()) {
      const Dense& to_points = part.to_points;
      for (const int e : part.elements) {
        std::size_t first = (group_starts[part.group] + std::size_t{1} * e * to_points.columns) * count;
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
  const Cells cells(scene.model, scene.share, {}, true);
  scene.solver.require_finite(scene.stepper.time());
  formats::VtkData data = cells.gather(flow_data(scene, cells, Field::solution));
  data.points.push_back({"Points", cells.points(), 3});
  return as_fields(std::move(data));
}

void save_series(const Case& model, const MeshShare& share, const run::Recording& recording,
                 run::Folder& folder) {
  std::map<std::string, const SeriesRequest*> requests;
  for (const auto& request : model.requests.snapshots) requests[request.series.name] = &request.series;
  for (const auto& request : model.requests.averages) requests[request.series.name] = &request.series;
  for (const auto& [name, frames] : recording.series) {
    Cells cells(model, share, *requests.at(name));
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
