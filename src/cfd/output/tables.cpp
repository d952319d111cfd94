#include <algorithm>

#include "cfd/output/fields.hpp"
#include "cfd/output/plugin.hpp"

namespace fluvia::cfd {
namespace {

using Field = Solver::Field;
using Names = std::vector<std::string>;

Names chain(std::initializer_list<Names> lists) {
  Names all;
  for (const Names& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// A CSV file that gains rows every so many steps.
class Table : public Plugin {
 public:
  Table(const Scene& scene, const TableRequest& request, Names columns)
      : scene_(scene),
        model_(scene.model),
        solver_(scene.solver),
        ranks_(scene.share.ranks),
        request_(request),
        columns_(std::move(columns)) {
    const std::size_t place = scene.state.entries().size();
    scene.state.add_later(request.name + "_bytes", bytes_, 0LL);
    scene.state.mark_as_renamed("bytes_" + std::to_string(place));
  }

  void open(bool) override {
    if (!ranks_.root()) return;
    if (run::Folder* const folder = scene_.destination.folder; folder != nullptr && bytes_ > 0) {
      // Release 0.1 wrote wherever the case said.
      const std::filesystem::path earlier = folder->path() / request_.given_file;
      const std::filesystem::path file = folder->file(request_.file);
      if (!std::filesystem::exists(file) && std::filesystem::exists(earlier))
        std::filesystem::copy_file(earlier, file);
    }
    csv_ = scene_.destination.growing_table(request_.file, columns_, bytes_, request_.header);
  }

  void observe() override {
    if (scene_.stepper.steps() % request_.every != 0) return;
    write(scene_.stepper.time());
    flush();
  }

  void flush() override {
    if (csv_) bytes_ = csv_->flush();
  }

 protected:
  virtual void write(double time) = 0;

  void write_row(double time, const std::vector<double>& values) {
    if (!csv_) return;
    csv_->number(time);
    for (const double value : values) csv_->number(value);
    csv_->end_row();
  }

  const Scene& scene_;
  const Case& model_;
  Solver& solver_;
  comm::Communicator ranks_;
  std::optional<run::TableWriter> csv_;  ///< On the root.

 private:
  const TableRequest& request_;
  Names columns_;
  long long bytes_ = 0;
};

/// Weighted sums, or with a norm that of each column.
class Sums {
 public:
  Sums(std::size_t count, std::optional<double> norm) : totals_(count), norm_(norm) {}

  void add(std::span<const double> row, double weight) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (norm_ == INFINITY) {
        totals_[k] = std::max(std::abs(row[k]), totals_[k]);
      } else {
        totals_[k] += weight * (norm_ ? std::pow(std::abs(row[k]), *norm_) : row[k]);
      }
    }
  }

  std::vector<double> result(const comm::Communicator& ranks) {
    ranks.combine(totals_, norm_ == INFINITY ? 0 : totals_.size());
    for (double& total : totals_) total = norm_ && norm_ != INFINITY ? std::pow(total, 1 / *norm_) : total;
    return totals_;
  }

 private:
  std::vector<double> totals_;
  std::optional<double> norm_;
};

class Integrals final : public Table {
 public:
  Integrals(const Scene& scene, const IntegralRequest& request)
      : Table(scene, request.table, chain({{"t"}, request.integrands.names})),
        request_(request),
        integrands_(model_, request.integrands.formulas) {}

 private:
  void write(double time) override {
    solver_.prepare(integrands_.field(), time);
    Sums sums(request_.integrands.names.size(), request_.norm);
    for (int g = 0; g < std::ssize(model_.groups); ++g) {
      const Discretisation& method = model_.groups[g];
      const PointSet& rule = request_.rules[g];
      const Mapping::Sites sites = method.mapping.sites(rule.points);
      const bool collocated = rule.points == method.operators.basis.nodes();
      const Dense to_rule = method.operators.basis.at(rule.points);
      solver_.visit(integrands_.field(), g, [&](int element, const Dense& values) {
        const Dense nodes = model_.mesh.coordinates(model_.mesh.groups[g], element);
        const auto metrics = method.mapping.metrics(sites, nodes);
        const Dense results =
            integrands_(collocated ? values : to_rule * values, Mapping::positions(sites, nodes), time);
        for (int p = 0; p < results.rows; ++p)
          sums.add(results.row(p), rule.weights[p] * metrics[p].determinant);
      });
    }
    write_row(time, sums.result(ranks_));
  }

  const IntegralRequest& request_;
  FieldFormulas integrands_;
};

class Samples final : public Table {
 public:
  Samples(const Scene& scene, const SampleRequest& request)
      : Table(scene, request.table, columns(scene.model, request)), request_(request) {
    for (const Probe& probe : request.probes)
      weights_.push_back(model_.groups[probe.group].operators.basis.at({probe.within}));
  }

 private:
  static Names columns(const Case& model, const SampleRequest& request) {
    const Names variables = request.primitive ? model.primitive_names() : model.conserved_names();
    return chain({model.mesh.dimension == 2 ? Names{"t", "x", "y"} : Names{"t", "x", "y", "z"}, variables,
                  request.gradients ? model.gradient_names(variables) : Names{}});
  }

  void write(double time) override {
    const Field field = request_.gradients ? Field::gradient : Field::solution;
    solver_.prepare(field, time);
    const int dimension = model_.mesh.dimension;
    const std::size_t width =
        std::size_t{1} * model_.variable_count() * (request_.gradients ? 1 + dimension : 1);
    std::vector<double> all(weights_.size() * width);
    std::vector<double> row;
    for (std::size_t k = 0; k < weights_.size(); ++k) {
      const Probe& probe = request_.probes[k];
      if (probe.element < 0) continue;
      solver_.visit(
          field, probe.group,
          [&](int, const Dense& values) {
            to_named_order(model_, (weights_[k] * values).row(0), request_.primitive, row);
          },
          std::span(&probe.element, 1));
      std::ranges::copy(row, &all[k * width]);
    }
    ranks_.sum(all);
    for (std::size_t k = 0; k < weights_.size(); ++k) {
      const Point& position = request_.probes[k].position;
      row.assign(position.begin(), position.begin() + dimension);
      std::copy_n(&all[k * width], width, std::back_inserter(row));
      write_row(time, row);
    }
  }

  const SampleRequest& request_;
  std::vector<Dense> weights_;
};

class Forces final : public Table {
 public:
  Forces(const Scene& scene, const ForceRequest& request)
      : Table(scene, request.table,
              chain({{"t"},
                     columns(scene.model, request, "p"),
                     scene.model.viscous ? columns(scene.model, request, "v") : Names{}})),
        request_(request) {
    for (int g = 0; g < std::ssize(model_.groups); ++g) {
      for (int face = 0; face < model_.mesh.groups[g].topology->face_count(); ++face) add_patch(g, face);
    }
  }

 private:
  /// The elements of one group that have the same face on the boundary.
  struct Patch {
    int group;
    Dense to_rule;
    std::vector<int> elements;
    Points areas;  ///< Outward, for each point of the rule in each element.
    Points arms;
  };

  static Names columns(const Case& model, const ForceRequest& request, const std::string& kind) {
    Names names;
    for (int d = 0; d < model.mesh.dimension; ++d) names.push_back(kind + "xyz"[d]);
    for (int d = model.mesh.dimension == 2 ? 2 : 0; request.moment_origin && d < 3; ++d)
      names.push_back("m" + kind + "xyz"[d]);
    return names;
  }

  void add_patch(int g, int face) {
    const ElementGroup& group = model_.mesh.groups[g];
    const Mapping& mapping = model_.groups[g].mapping;
    const PointSet& rule = request_.rules.at(group.topology->face(face).shape);
    const Points points = group.topology->on_face(face, rule.points);
    const Mapping::Sites sites = mapping.sites(points);
    Patch patch{g, model_.groups[g].operators.basis.at(points)};
    for (int e = 0; e < group.size(); ++e) {
      if (group.across(e, face).group >= 0 || group.across(e, face).index != request_.boundary) continue;
      const Dense nodes = model_.mesh.coordinates(group, e);
      const auto metrics = mapping.metrics(sites, nodes);
      patch.elements.push_back(e);
      for (int p = 0; p < rule.size(); ++p)
        patch.areas.push_back(rule.weights[p] * metrics[p].normal(group.topology->normal(face)));
      for (const Point& x : Mapping::positions(sites, nodes))
        patch.arms.push_back(x - request_.moment_origin.value_or(Point{}));
    }
    if (!patch.elements.empty()) patches_.push_back(std::move(patch));
  }

  /// The forces of pressure and of viscosity on an area.
  template <int n>
  std::array<Point, 2> forces_on(const Point& area, std::span<const double> row) const {
    const Flow<double, n> flow(model_.gas, tabulate<n>([&](int v) { return row[v]; }));
    if (!model_.viscous) return {flow.pressure * area, Point{}};
    const auto flux =
        Diffusion<double, n>(model_.gas, flow, tabulate<(n - 2) * n>([&](int k) { return row[n + k]; }))
            .flux(tabulate<n - 2>([&](int d) { return area[d]; }));
    return {flow.pressure * area, Point{flux[1], flux[2], n == 5 ? flux[3] : 0}};
  }

  void write(double time) override {
    const Field field = model_.viscous ? Field::gradient : Field::solution;
    const int dimension = model_.mesh.dimension;
    solver_.prepare(field, time);
    std::array<Point, 2> force{};
    std::array<Point, 2> moment{};
    for (const Patch& patch : patches_) {
      std::size_t k = 0;
      solver_.visit(
          field, patch.group,
          [&](int, const Dense& values) {
            const Dense on_face = patch.to_rule * values;
            for (int p = 0; p < on_face.rows; ++p, ++k) {
              const auto local = dimension == 2 ? forces_on<4>(patch.areas[k], on_face.row(p))
                                                : forces_on<5>(patch.areas[k], on_face.row(p));
              for (const int kind : {0, 1}) {
                force[kind] = force[kind] + local[kind];
                moment[kind] = moment[kind] + cross(patch.arms[k], local[kind]);
              }
            }
          },
          patch.elements);
    }
    std::vector<double> row;
    for (int kind = 0; kind < (model_.viscous ? 2 : 1); ++kind) {
      row.insert(row.end(), force[kind].begin(), force[kind].begin() + dimension);
      if (request_.moment_origin)
        row.insert(row.end(), moment[kind].begin() + (dimension == 2 ? 2 : 0), moment[kind].end());
    }
    ranks_.sum(row);
    write_row(time, row);
  }

  const ForceRequest& request_;
  std::vector<Patch> patches_;
};

class Residuals final : public Table {
 public:
  Residuals(const Scene& scene, const ResidualRequest& request)
      : Table(scene, request.table, chain({{"t"}, scene.model.conserved_names()})), norm_(request.norm) {}

 private:
  void write(double time) override {
    if (scene_.stepper.steps() == 0) return;
    solver_.prepare(Field::rate, time);
    Sums sums(model_.variable_count(), norm_);
    for (int g = 0; g < std::ssize(model_.groups); ++g) {
      solver_.visit(Field::rate, g, [&](int, const Dense& rates) {
        for (int p = 0; p < rates.rows; ++p) sums.add(rates.row(p), 1);
      });
    }
    write_row(time, sums.result(ranks_));
  }

  double norm_;
};

class StepLog final : public Table {
 public:
  StepLog(const Scene& scene, const TableRequest& request)
      : Table(scene, request, {"n", "t", "dt", "action", "error"}) {}

 private:
  void write(double) override {
    if (!csv_) return;
    const Stepper& stepper = scene_.stepper;
    long long number = stepper.steps() + stepper.rejections() - std::ssize(stepper.attempts());
    for (const Stepper::Attempt& attempt : stepper.attempts()) {
      csv_->integer(number++)
          .number(attempt.start)
          .number(attempt.length)
          .text(attempt.accepted ? "accept" : "reject");
      (attempt.error ? csv_->number(*attempt.error) : csv_->text("None")).end_row();
    }
  }
};

}  // namespace

void add_table_plugins(Plugins& plugins, const Scene& scene) {
  const Requests& requests = scene.model.requests;
  for (const auto& request : requests.integrals)
    plugins.push_back(std::make_unique<Integrals>(scene, request));
  for (const auto& request : requests.samples) plugins.push_back(std::make_unique<Samples>(scene, request));
  for (const auto& request : requests.forces) plugins.push_back(std::make_unique<Forces>(scene, request));
  for (const auto& request : requests.residuals)
    plugins.push_back(std::make_unique<Residuals>(scene, request));
  for (const auto& request : requests.step_logs) plugins.push_back(std::make_unique<StepLog>(scene, request));
}

}  // namespace fluvia::cfd
