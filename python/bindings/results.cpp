#include "bindings.hpp"

namespace fluvia::python {
namespace {

nb::list texts_of(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(text_of(text));
  return list;
}

nb::dict columns_of(const Results& results, const std::string& name) {
  nb::dict columns;
  for (DataColumn& column : results.table(name).columns)
    columns[text_of(column.name)] =
        column.texts.empty() ? array_of(std::move(column.numbers)) : texts_of(column.texts);
  return columns;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Results>(module, "Results")
      .def_static("open", &Results::open)
      .def("record", [](const Results& results) { return text_of(results.record()); })
      .def("table_names", [](const Results& results) { return texts_of(results.table_names()); })
      .def("table", columns_of)
      .def("times", [](const Results& results) { return array_of(results.times()); })
      .def("field", [](const Results& results, const std::string& name,
                       int frame) { return array_of(results.field(name, frame)); })
      .def("save", &Results::save, WithoutGil());
}

}  // namespace fluvia::python
