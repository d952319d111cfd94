#include "reservoir/adjoint/watched_vectors.hpp"

#include <fmt/core.h>
#include <sstream>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

namespace {

/// A list of what is covered, so that a new kind of vector is refused until the adjoint knows it.
bool is_covered(const Case& model, const std::string& mnemonic) {
  const char owner = mnemonic[0];
  const std::string name = mnemonic.substr(1);
  const bool is_split = name.size() == 4 && name[3] != 'H';
  const bool of_streams =
      (stream_quantity(name) && !is_split) || (!name.starts_with('T') && solute_quantity(model, name));
  const bool of_connections = connection_quantity(name) && (!model.composition || name == "PR");
  switch (owner) {
    case 'W': return of_streams || name.starts_with("BHP") || name.starts_with("THP");
    case 'G': return of_streams;
    case 'F': return of_streams || region_quantity(name) || name == "OE";
    case 'R': return region_quantity(name) || of_connections;
    case 'C': return of_connections;
    default: return owner == 'B';
  }
}

/// "MNEMONIC", and after colons a well or group, a region, or a cell as I_J_K.
SummaryRequest request_of(const Case& model, const std::string& label) {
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
  if (owner == 'R' && !parts.eof() && !(parts >> request.numbers.emplace_back())) fail();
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

}  // namespace

Summary watched_vectors(const Case& model, const std::vector<std::string>& labels) {
  std::vector<SummaryRequest> requests;
  for (const std::string& label : labels) requests.push_back(request_of(model, label));
  Summary summary(model, requests);
  if (!summary.notes().empty())
    throw InputError("the objective cannot be formed. " + summary.notes().front());
  for (const SummaryVector& vector : summary.vectors()) {
    if (!is_covered(model, vector.mnemonic))
      throw InputError("the adjoint does not cover the summary vector " + vector.mnemonic);
  }
  return summary;
}

}  // namespace fluvia::reservoir
