#include <algorithm>

#include "cfd/output/fields.hpp"
#include "cfd/output/surface.hpp"
#include "cfd/output/table.hpp"
#include "cfd/output/walls.hpp"

namespace fluvia::cfd {
namespace {

using Field = Solver::Field;
using Names = std::vector<std::string>;

Names chain(std::initializer_list<Names> lists) {
  Names all;
  for (const Names& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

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
    Sums sums(request_.integrands.names.size(), request_.norm);
    integrands_.visit(solver_, time, request_.rules, request_.region,
                      [&](std::span<const double> row, double volume) { sums.add(row, volume); });
    write_row(time, sums.result(ranks_));
  }

  const IntegralRequest& request_;
  FieldFormulas integrands_;
};

class Samples final : public Table {
 public:
  Samples(const Scene& scene, const SampleRequest& request)
      : Table(scene, request.table, columns(scene.model, request)), request_(request) {}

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
    std::vector<double> all(request_.probes.size() * width);
    std::vector<double> row;
    for (std::size_t k = 0; k < request_.probes.size(); ++k) {
      const Probe& probe = request_.probes[k];
      if (probe.element < 0) continue;
      to_named_order(model_, sample(solver_, field, probe).row(0), request_.primitive, row);
      std::ranges::copy(row, &all[k * width]);
    }
    ranks_.sum(all);
    for (std::size_t k = 0; k < request_.probes.size(); ++k) {
      const Point& position = request_.probes[k].position;
      row.assign(position.begin(), position.begin() + dimension);
      std::copy_n(&all[k * width], width, std::back_inserter(row));
      write_row(time, row);
    }
  }

  const SampleRequest& request_;
};

class Forces final : public Table {
 public:
  Forces(const Scene& scene, const ForceRequest& request)
      : Table(scene, request.table,
              chain({{"t"},
                     columns(scene.model, request, "p"),
                     scene.model.viscous ? columns(scene.model, request, "v") : Names{}})),
        request_(request),
        surface_(model_, request.boundary, request.rules) {}

 private:
  static Names columns(const Case& model, const ForceRequest& request, const std::string& kind) {
    return force_columns(model.mesh.dimension, request.moment_origin.has_value(), kind);
  }

  void write(double time) override {
    const Field field = model_.viscous ? Field::gradient : Field::solution;
    const int dimension = model_.mesh.dimension;
    const bool slips = model_.boundaries[request_.boundary].kind == BoundaryKind::slip_wall;
    const double ambient = model_.free_stream ? model_.free_stream->pressure : 0;
    solver_.prepare(field, time);
    // Those of pressure, and those of viscosity.
    std::array<Point, 2> force{};
    std::array<Point, 2> moment{};
    Point load{};
    surface_.visit(solver_, field, [&](const Surface::Site& site, std::span<const double> row) {
      const Traction gas = traction_on(model_, site.area, row);
      const std::array local = {gas.pressure * site.area, gas.viscous_force};
      for (const int kind : {0, 1}) {
        force[kind] = force[kind] + local[kind];
        moment[kind] =
            moment[kind] + cross(site.position - request_.moment_origin.value_or(Point{}), local[kind]);
      }
      load = load + (gas.pressure - ambient) * site.area + (slips ? Point{} : gas.viscous_force);
    });
    if (scene_.walls != nullptr) {
      ranks_.sum(load);
      scene_.walls->record(request_.boundary, load);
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
  Surface surface_;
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
    long long number = stepper.attempt_count() - std::ssize(stepper.attempts());
    for (const Stepper::Attempt& attempt : stepper.attempts()) {
      csv_->integer(number++)
          .number(attempt.start)
          .number(attempt.length)
          .text(attempt.accepted ? "accept" : "reject");
      if (attempt.error) {
        csv_->number(*attempt.error);
      } else {
        csv_->text("None");
      }
      csv_->end_row();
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
