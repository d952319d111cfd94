#include "bindings.hpp"
#include "reservoir/deck/model_keywords.hpp"

namespace fluvia::python {
namespace {

template <class Curve>
Curve curve_of(nb::handle given) {
  Curve curve;
  take(given, "residual", curve.residual);
  if (!nb::getattr(given, "full").is_none()) take(given, "full", curve.full);
  take(given, "end_point", curve.end_point);
  return curve;
}

reservoir::Property property_of(nb::handle name, nb::handle given) {
  reservoir::Property property{nb::cast<std::string>(name)};
  if (nb::isinstance<nb::str>(given)) {
    property.definition = nb::cast<std::string>(given);
  } else if (nb::hasattr(given, "exponent")) {
    auto corey = curve_of<reservoir::Corey>(given);
    take(given, "exponent", corey.exponent);
    property.definition = corey;
  } else {
    auto let = curve_of<reservoir::Let>(given);
    take(given, "L", let.l);
    take(given, "E", let.e);
    take(given, "T", let.t);
    property.definition = let;
  }
  return property;
}

std::vector<double> vector_of(nb::handle given) {
  const auto numbers = nb::cast<Numbers>(given);
  return {numbers.data(), numbers.data() + numbers.size()};
}

reservoir::Addition addition_of(nb::handle given) {
  reservoir::Addition addition;
  take(given, "section", addition.section);
  take(given, "text", addition.text);
  take(given, "origin", addition.origin);
  take(given, "has_lines", addition.has_lines);
  if (!given.attr("numbers").is_none()) addition.numbers = vector_of(given.attr("numbers"));
  return addition;
}

}  // namespace

reservoir::Instruction reservoir_instruction_of(nb::handle given) {
  if (nb::isinstance<nb::str>(given)) return nb::cast<std::string>(given);
  const auto wells = nb::cast<std::string>(given.attr("wells"));
  if (nb::hasattr(given, "status")) {
    using enum reservoir::Status;
    static const std::map<std::string, reservoir::Status> statuses{
        {"open", open}, {"stopped", stopped}, {"shut", shut}};
    const auto status = statuses.find(nb::cast<std::string>(given.attr("status")));
    if (status == statuses.end()) throw InputError("a status is open, stopped or shut");
    return reservoir::SetStatus{.wells = wells, .status = status->second};
  }
  reservoir::SetTarget target{.wells = wells};
  take(given, "oil_rate", target.oil_rate);
  take(given, "water_rate", target.water_rate);
  take(given, "gas_rate", target.gas_rate);
  take(given, "liquid_rate", target.liquid_rate);
  take(given, "reservoir_rate", target.reservoir_rate);
  take(given, "bhp", target.bhp);
  take(given, "thp", target.thp);
  return target;
}

reservoir::Model reservoir_model_of(nb::handle given) {
  reservoir::Model model;
  if (!given.attr("path").is_none()) take(given, "path", model.deck);
  for (const nb::handle addition : given.attr("_additions")) model.additions.push_back(addition_of(addition));
  const nb::object changes = given.attr("_changes")();
  for (const auto [name, values] : nb::cast<nb::dict>(changes))
    model.arrays[nb::cast<std::string>(name)] = vector_of(values);
  for (const nb::handle entry : given.attr("schedule").attr("entries"))
    model.schedule.add(nb::cast<double>(entry[0]), reservoir_instruction_of(entry[1]));
  for (const auto [name, definition] : nb::cast<nb::dict>(given.attr("properties")))
    model.properties.push_back(property_of(name, definition));
  return model;
}

void bind_decks(nb::module_& module) {
  module.def("deck_dimensions", [](nb::handle given) { return reservoir_model_of(given).dimensions(); });
  module.def("deck_array", [](nb::handle given, const std::string& name) {
    const reservoir::Model model = reservoir_model_of(given);
    std::vector<double> values;
    {
      const nb::gil_scoped_release release;
      values = model.array(name);
    }
    return array_of(std::move(values));
  });
  module.def("home_of_array", [](const std::string& name) {
    return std::string(deck::section_name(reservoir::home_of_array(name)));
  });
  module.def("schedule_text",
             [](nb::handle given) { return text_of(reservoir::schedule_text(reservoir_model_of(given))); });
}

}  // namespace fluvia::python
