#include <cmath>

#include "reservoir/deck/read_aquifers.hpp"
#include "reservoir/deck/read_properties.hpp"

namespace fluvia::reservoir {
std::vector<int> region_of_cells(CellArrays& arrays, const std::string& name, const Case& model, int count,
                                 int least) {
  const std::vector<int>& cells = model.grid.cartesian_index;
  if (!arrays.has(name)) return std::vector<int>(cells.size());
  std::vector<int> regions;
  regions.reserve(cells.size());
  for (const double number : arrays.gather(name, cells, 1, least, count))
    regions.push_back(static_cast<int>(number) - 1);
  return regions;
}

void read_regions(Source& source, CellArrays& arrays, Case& model) {
  arrays.read(Section::regions);
  set_aquifer_regions(source, arrays);
  Regions& regions = model.regions;
  const int saturation_count = static_cast<int>(model.properties.saturation.size());
  regions.pvt = region_of_cells(arrays, "PVTNUM", model, static_cast<int>(model.properties.pvt.size()));
  regions.saturation = region_of_cells(arrays, "SATNUM", model, saturation_count);
  const bool has_imbibition = arrays.has("IMBNUM") && source.find("SATOPTS") != nullptr;
  if (has_imbibition) {
    std::vector<double>& imbibition = arrays["IMBNUM"];
    const std::vector<double>& drainage = arrays["SATNUM"];
    for (std::size_t cell = 0; cell < imbibition.size(); ++cell) {
      if (std::isnan(imbibition[cell])) imbibition[cell] = drainage[cell];
    }
  }
  regions.imbibition =
      has_imbibition ? region_of_cells(arrays, "IMBNUM", model, saturation_count) : regions.saturation;
  regions.equilibration = region_of_cells(arrays, "EQLNUM", model, source.count("EQLDIMS", 1));
  regions.fluid_in_place = region_of_cells(arrays, "FIPNUM", model, 1'000'000, 0);
}

}  // namespace fluvia::reservoir
