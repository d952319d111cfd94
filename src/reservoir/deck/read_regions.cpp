#include <cmath>

#include "reservoir/deck/read_aquifers.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

std::vector<int> region_of_cells(CellArrays& arrays, const std::string& name, const Case& model, int count,
                                 int least = 1) {
  const std::vector<int>& cells = model.grid.cartesian_index;
  if (!arrays.has(name)) return std::vector<int>(cells.size());
  std::vector<int> regions;
  regions.reserve(cells.size());
  for (const double number : arrays.gather(name, cells, 1, least, count))
    regions.push_back(static_cast<int>(number) - 1);
  return regions;
}

}  // namespace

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

void read_rock(const Source& source, CellArrays& arrays, Case& model) {
  const double pressure = source.units.pressure;
  std::string selector = "PVTNUM";
  for (const Record* options : source.records("ROCKOPTS")) {
    options->accept(1, {"PRESSURE"});
    options->accept(2, {"NOSTORE"});
    const auto names = words("PVTNUM SATNUM ROCKNUM");
    selector = names[options->choice(3, names, 0)];
    options->accept(4, {"DEFLATION"});
  }
  std::vector<RockRegion>& rock = model.properties.rock;
  if (const Keyword* const compaction = source.find("ROCKCOMP")) {
    compaction->record().accept(1, {"REVERS"});
    compaction->record().accept(3, {"NO"});
    compaction->record().accept(5, 0);
    selector = "ROCKNUM";
    for (const Table& table : read_tables(source.require("ROCKTAB", "for ROCKCOMP"),
                                          source.count("ROCKCOMP", 2), {pressure, 1, 1})) {
      table.require_range(1, 1e-30, 1e30);
      table.require_range(2, 0, 1e30);
      rock.push_back({0, 0, table.curve(1), table.curve(2)});
    }
  } else {
    if (const Keyword* const tables = source.find("ROCKTAB")) tables->fail("needs ROCKCOMP in RUNSPEC");
    const Keyword* const dimensions = source.find("TABDIMS");
    const bool own_count = selector == "ROCKNUM" && dimensions != nullptr && dimensions->record().has(13);
    rock.resize(source.count("TABDIMS", own_count ? 13 : selector == "SATNUM" ? 1 : 2));
    if (const Keyword* const keyword = source.find("ROCK")) {
      const auto records = region_records(*keyword, static_cast<int>(rock.size()));
      for (std::size_t region = 0; region < rock.size(); ++region) {
        rock[region].reference_pressure = records[region]->number(1, units::atmosphere / pressure) * pressure;
        rock[region].compressibility = records[region]->number(2, 0) / pressure;
      }
    }
  }
  model.regions.rock = region_of_cells(arrays, selector, model, static_cast<int>(rock.size()));
}

}  // namespace fluvia::reservoir
