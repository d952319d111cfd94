#include <nanobind/stl/array.h>
#include <mutex>

#include "bindings.hpp"
#include "fluvia/adjoint.hpp"

namespace fluvia::python {
namespace {

using namespace reservoir;

Parameters parameters_of(nb::handle given) {
  Parameters parameters;
  std::tie(parameters.kind, parameters.names) =
      nb::cast<std::pair<std::string, std::vector<std::string>>>(given.attr("_subject")());
  take(given, "by", parameters.by);
  take(given, "limit", parameters.limit);
  take(given, "steps", parameters.steps);
  take(given, "value", parameters.value);
  take(given, "bounds", parameters.bounds);
  take(given, "factors", parameters.factors);
  take(given, "item", parameters.item);
  if (const nb::object own = given.attr("prior"); !own.is_none()) {
    Prior& prior = parameters.prior.emplace();
    take(own, "deviation", prior.deviation);
    take(own, "ranges", prior.ranges);
    take(own, "variogram", prior.variogram);
    take(own, "azimuth", prior.azimuth);
  }
  return parameters;
}

nb::tuple to_python(const Response& response) {
  nb::dict curves;
  for (const auto& [label, values] : response.curves) curves[text_of(label)] = array_of(values);
  return nb::make_tuple(array_of(response.days), array_of(response.reports), curves);
}

/// A study for one thread at a time. Python's objective comes with each evaluation, so that it holds none.
class Evaluator {
 public:
  Evaluator(nb::handle deck, nb::handle launch, const path& file) {
    const Model model = reservoir_model_of(deck);
    const RunOptions options = options_of(launch);
    const nb::gil_scoped_release release;
    study_.emplace(model, file, options);
  }

  Evaluator(nb::handle deck, nb::handle launch, const nb::list& given,
            const std::vector<std::string>& vectors) {
    const RunOptions options = options_of(launch);
    const Model model = reservoir_model_of(deck);
    std::vector<Parameters> parameters;
    for (const nb::handle each : given) parameters.push_back(parameters_of(each));
    const auto objective = [this](const Response& response, Curves& slopes) { return ask(response, slopes); };
    const nb::gil_scoped_release release;
    study_.emplace(model, parameters, Objective{vectors, objective}, options);
  }

  const Study& study() const { return *study_; }

  nb::tuple evaluate(const Numbers& values, bool with_gradient, nb::handle objective) {
    std::vector<double> gradient(with_gradient ? values.size() : 0);
    double value = 0;
    Response response;
    {
      const nb::gil_scoped_release release;
      const std::scoped_lock lock(mutex_);
      const Interruptible by_signals = raising_signals();
      objective_ = objective;
      value = study_->evaluate(span_of(values), gradient);
      response = study_->response();
    }
    return nb::make_tuple(value, array_of(std::move(gradient)), to_python(response));
  }

  std::vector<double> predict(const Numbers& values) {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    const Interruptible by_signals = raising_signals();
    return study_->predict(span_of(values));
  }

 private:
  double ask(const Response& response, Curves& slopes) const {
    const nb::gil_scoped_acquire gil;
    const auto [value, given] = nb::cast<std::pair<double, nb::list>>(objective_(*to_python(response)));
    auto curve = slopes.begin();
    for (const nb::handle row : given) (curve++)->second = nb::cast<std::vector<double>>(row);
    return value;
  }

  std::optional<Study> study_;
  std::mutex mutex_;
  nb::handle objective_;
};

}  // namespace

void bind_study(nb::module_& module) {
  nb::class_<Evaluator>(module, "Evaluator")
      .def(nb::init<nb::handle, nb::handle, const path&>(), nb::keep_alive<1, 3>())
      .def(nb::init<nb::handle, nb::handle, const nb::list&, const std::vector<std::string>&>(),
           nb::keep_alive<1, 3>())
      .def("evaluate", &Evaluator::evaluate)
      .def("predict",
           [](Evaluator& evaluator, const Numbers& values) { return array_of(evaluator.predict(values)); })
      .def("draw",
           [](const Evaluator& evaluator, int member) { return array_of(evaluator.study().draw(member)); })
      .def("members", [](const Evaluator& evaluator) { return evaluator.study().members(); })
      .def("logarithmic", [](const Evaluator& evaluator) { return evaluator.study().logarithmic(); })
      .def("observations",
           [](const Evaluator& evaluator) {
             const auto [values, errors] = evaluator.study().observations();
             return nb::make_tuple(array_of(values), array_of(errors));
           })
      .def("parameters",
           [](const Evaluator& evaluator) {
             const Study& study = evaluator.study();
             nb::list labels;
             for (const std::string& label : study.labels()) labels.append(text_of(label));
             return nb::make_tuple(labels, array_of(study.start()), array_of(study.lower()),
                                   array_of(study.upper()));
           })
      .def("write_includes", [](const Evaluator& evaluator, const Numbers& values, const path& folder) {
        evaluator.study().write_includes(span_of(values), folder);
      });
}

}  // namespace fluvia::python
