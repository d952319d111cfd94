#include "reservoir/adjoint/watched_vectors.hpp"

#include <fmt/core.h>
#include <sstream>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

// A list of what is covered, so that a new kind of vector is refused until the adjoint knows it.
bool is_covered_vector(const Case& model, const std::string& mnemonic) {
  if (is_user_quantity(mnemonic)) return true;
  const char owner = mnemonic[0];
  const std::string name = mnemonic.substr(1);
  const bool is_split = name.size() == 4 && name[3] != 'H';
  const bool of_streams =
      (stream_quantity(name) && !is_split) || (!name.starts_with('T') && solute_quantity(model, name));
  const bool of_connections = connection_quantity(name) && (!model.composition || name == "PR");
  if (name == "AQR" || name == "AQT") return owner == 'A' || owner == 'F';
  switch (owner) {
    case 'W': return of_streams || name.starts_with("BHP") || name.starts_with("THP");
    case 'G': return of_streams;
    case 'F': return of_streams || region_quantity(name) || name == "OE";
    case 'R': return region_quantity(name) || of_connections;
    case 'C': return of_connections;
    default: return owner == 'B';
  }
}

bool is_held_vector(const std::string& mnemonic) {
  const std::string name = mnemonic.substr(1);
  return run_quantity(mnemonic) || well_count_quantity(name) || name == "STAT" || name.starts_with("MCT") ||
         name.starts_with("EFF");
}

SummaryRequest request_of_label(const Case& model, const std::string& label) {
  std::istringstream parts(label);
  SummaryRequest request;
  std::getline(parts, request.mnemonic, ':');
  request.mnemonic = to_upper(request.mnemonic);
  const char owner = request.mnemonic[0];
  const auto fail = [&] {
    throw InputError(fmt::format("\"{}\" is not the label of a summary vector", label));
  };
  std::string part;
  if ((owner == 'W' || owner == 'G' || owner == 'C') && std::getline(parts, part, ':'))
    request.names.push_back(part);
  if ((owner == 'R' || owner == 'A') && !parts.eof() && !(parts >> request.numbers.emplace_back())) fail();
  if (owner == 'B' || (owner == 'C' && !parts.eof())) {
    std::array<int, 3> at{};
    char between = 0;
    parts >> at[0] >> between >> at[1] >> between >> at[2];
    for (int axis = 0; axis < 3; ++axis) {
      if (!parts || at[axis] < 1 || at[axis] > model.grid.dimensions[axis]) fail();
    }
    request.cell = Lattice{model.grid.dimensions}.index(at[0] - 1, at[1] - 1, at[2] - 1);
  }
  if (owner == 0 || !parts.eof()) fail();
  return request;
}

Summary watched_vectors(const Case& model, const std::vector<std::string>& labels) {
  std::vector<SummaryRequest> requests;
  for (const std::string& label : labels) {
    if (!is_map_label(label)) requests.push_back(request_of_label(model, label));
  }
  Summary summary(model, requests);
  if (!summary.notes().empty())
    throw InputError("the objective cannot be formed. " + summary.notes().front());
  for (const SummaryVector& vector : summary.vectors()) {
    if (!is_covered_vector(model, vector.mnemonic))
      throw InputError("the adjoint does not cover the summary vector " + vector.mnemonic);
  }
  return summary;
}

std::vector<WatchedMap> watched_maps(const Case& model, const std::vector<std::string>& labels) {
  // Each field, with the vector of a block that it is.
  std::map<std::string, std::string> known{{"PRESSURE", "PR"}, {"SWAT", "WSAT"}, {"SOIL", "OSAT"},
                                           {"SGAS", "GSAT"},   {"RS", "RS"},     {"RV", "RV"}};
  if (model.thermal) known["TEMP"] = "TEMP";
  std::vector<std::string> names;
  for (const auto& entry : known) names.push_back(entry.first);
  const double first_day = model.schedule.begin / units::day;
  const double last_day = model.schedule.end() / units::day;

  std::vector<WatchedMap> maps;
  for (const std::string& label : labels) {
    if (!is_map_label(label) || std::ranges::count(maps, label, &WatchedMap::label) > 0) continue;
    const std::string name = to_upper(label.substr(0, label.find('@')));
    if (!known.contains(name))
      throw InputError(fmt::format("a map shows one of {}, and not \"{}\"", join(names, ", "), name));
    const double day = parse_number(label.substr(name.size() + 1)).value_or(NAN);
    if (!(day >= first_day && day <= last_day * (1 + 1e-12)))
      throw InputError(
          fmt::format("the day of the map {} must be from {:.8g} to {:.8g}", label, first_day, last_day));
    const CellQuantity quantity = cell_quantity(model, known.at(name)).value();
    maps.push_back(
        {label, quantity.field, result_unit(quantity.measure, model.reporting.units), day * units::day});
  }
  return maps;
}

}  // namespace fluvia::reservoir
