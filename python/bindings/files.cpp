#include "bindings.hpp"
#include "formats/vtk_reader.hpp"
#include "run/folder.hpp"
#include "run/report/content.hpp"
#include "run/report/report.hpp"

namespace fluvia::python {
namespace {

namespace report = run::report;

nb::list charts(const path& folder) {
  nb::list list;
  for (report::Chart& chart : report::read_charts(report::read_run(folder))) {
    nb::list curves;
    for (report::Curve& curve : chart.curves) {
      curves.append(nb::make_tuple(text_of(curve.name), array_of(std::move(curve.x)),
                                   array_of(std::move(curve.y)), curve.marks, array_of(std::move(curve.low)),
                                   array_of(std::move(curve.high)), text_of(curve.family)));
    }
    list.append(nb::make_tuple(text_of(chart.section), text_of(chart.title), text_of(chart.x_label),
                               chart.dots, chart.start, curves));
  }
  return list;
}

void bind_atlas(nb::module_& module) {
  using report::View;
  nb::class_<View>(module, "View")
      .def_ro("name", &View::name)
      .def_ro("x_label", &View::x_label)
      .def_ro("y_label", &View::y_label)
      .def_ro("stretched", &View::stretched)
      .def_ro("height", &View::height)
      .def_ro("wells", &View::wells)
      .def("axes", [](const View& view) { return nb::make_tuple(view.axes[0], view.axes[1]); })
      .def("extent",
           [](const View& view) { return nb::make_tuple(view.left, view.right, view.bottom, view.top); })
      .def("pixels", [](const View& view) { return array_of(view.pixels); });
  nb::class_<report::Field>(module, "MapField")
      .def_ro("name", &report::Field::name)
      .def_ro("times", &report::Field::times)
      .def("read", [](const report::Field& field, int frame) {
        if (frame < 0 || frame >= field.frames()) throw nb::index_error("there is no such frame");
        return array_of(field.read(frame));
      });
  module.def("atlas", [](const path& folder) {
    report::Atlas atlas = report::read_atlas(report::read_run(folder));
    nb::list wells;
    for (report::WellPath& well : atlas.wells)
      wells.append(nb::make_tuple(text_of(well.name), well.injects, array_of(std::move(well.points))));
    return nb::make_tuple(std::move(atlas.views), std::move(atlas.fields), wells);
  });
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("vtk_series", [](const path& index) {
    nb::list frames;
    for (const formats::VtkFrame& frame : formats::read_vtk_series(index))
      frames.append(nb::make_tuple(frame.time, frame.file));
    return frames;
  });
  module.def("vtk_points", [](const path& file) { return array_of(formats::VtuFile(file).mesh().points); });
  module.def("result_files", [](const path& folder) {
    const std::vector<std::string> names = run::result_files(folder);
    return std::vector<path>(names.begin(), names.end());
  });
  module.def("charts", charts);
  module.def("report_page",
             [](const std::vector<path>& folders) { return text_of(report::page_of(folders)); });
  bind_atlas(module);
}

}  // namespace fluvia::python
