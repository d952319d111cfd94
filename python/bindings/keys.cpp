#include "bindings.hpp"

namespace fluvia::python {
namespace {

using AnyArray = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

NumberArray number_array_of(nb::handle given) {
  const auto array = nb::cast<AnyArray>(given);
  return {.values = {array.data(), array.data() + array.size()},
          .shape = {array.shape_ptr(), array.shape_ptr() + array.ndim()}};
}

DataTable table_of(nb::handle given) {
  DataTable table;
  for (const auto [name, values] : nb::cast<nb::dict>(given.attr("columns"))) {
    DataColumn& column = table.columns.emplace_back(DataColumn{.name = nb::cast<std::string>(name)});
    if (nb::isinstance<nb::list>(values)) {
      column.texts = nb::cast<std::vector<std::string>>(values);
    } else {
      column.numbers = number_array_of(values).values;
    }
  }
  return table;
}

MeshArrays::Elements elements_of(nb::handle given) {
  const auto corners = nb::cast<nb::ndarray<const int, nb::ndim<2>, nb::c_contig, nb::device::cpu>>(given);
  return {.corners = {corners.data(), corners.data() + corners.size()},
          .corners_of_each = static_cast<int>(corners.shape(1))};
}

MeshArrays mesh_arrays_of(nb::handle given) {
  const nb::object parts = given.attr("_arrays")();
  MeshArrays mesh{.points = number_array_of(parts[0]).values, .cells = elements_of(parts[1])};
  take(given, "dimension", mesh.dimension);
  for (const auto [name, faces] : nb::cast<nb::dict>(parts[2]))
    mesh.boundaries.emplace_back(nb::cast<std::string>(name), elements_of(faces));
  return mesh;
}

/// `fluvia._keys.plain` has left only these kinds.
KeyValue value_of(nb::handle given) {
  if (nb::isinstance<nb::bool_>(given)) return nb::cast<bool>(given);
  if (nb::isinstance<nb::float_>(given)) return nb::cast<double>(given);
  if (nb::isinstance<nb::str>(given)) return nb::cast<std::string>(given);
  if (nb::isinstance<nb::list>(given)) {
    KeyValue::List items;
    for (const nb::handle item : given) items.push_back(value_of(item));
    return items;
  }
  if (nb::isinstance<nb::dict>(given)) {
    KeyValue::Section entries;
    for (const auto [key, entry] : nb::cast<nb::dict>(given))
      entries.emplace_back(nb::cast<std::string>(key), value_of(entry));
    return entries;
  }
  if (nb::hasattr(given, "columns")) return table_of(given);
  if (nb::hasattr(given, "cells")) return mesh_arrays_of(given);
  return number_array_of(given);
}

}  // namespace

CaseKeys keys_of(nb::handle model) {
  CaseKeys keys;
  if (!model.attr("file").is_none()) take(model, "file", keys.file);
  const nb::object changes = model.attr("_plain")();
  for (const auto [key, value] : nb::cast<nb::dict>(changes))
    keys.changes.emplace_back(nb::cast<std::string>(key), value_of(value));
  return keys;
}

cfd::Model cfd_model_of(nb::handle model) {
  const nb::object mesh = model.attr("mesh");
  if (nb::hasattr(mesh, "cells")) return {.mesh = mesh_arrays_of(mesh), .configuration = keys_of(model)};
  return {.mesh = nb::cast<path>(mesh), .configuration = keys_of(model)};
}

}  // namespace fluvia::python
