#include <algorithm>
#include <cmath>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

using TablePoints = std::array<double, end_point_count>;

const std::vector<std::string>& end_point_names() {
  static const auto names =
      words("SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR KRW KRWR KRG KRGR KRO KRORW KRORG PCW PCG");
  return names;
}

TablePoints table_points(const SaturationRegion& region) {
  const auto first = [](const std::vector<double>& values) { return values.empty() ? 0 : values.front(); };
  const auto last = [](const std::vector<double>& values) { return values.empty() ? 0 : values.back(); };
  const auto at = [](const Curve& curve, double x) { return curve.x.empty() ? 0 : value_at(curve, x); };
  const auto critical = [&](const Curve& curve) {
    const auto immobile = std::ranges::count(curve.y, 0.0);
    return immobile == 0 ? first(curve.x) : curve.x[immobile - 1];
  };
  const bool has_oil = !region.oil_in_water.x.empty() || !region.oil_in_gas.x.empty();
  TablePoints p{first(region.water.x),         critical(region.water),     last(region.water.x),
                first(region.gas.x),           critical(region.gas),       last(region.gas.x),
                critical(region.oil_in_water), critical(region.oil_in_gas)};
  p[krw] = last(region.water.y);
  p[krwr] = at(region.water, has_oil ? 1 - p[sowcr] - p[sgl] : 1 - p[sgcr]);
  p[krg] = last(region.gas.y);
  p[krgr] = at(region.gas, has_oil ? 1 - p[sogcr] - p[swl] : 1 - p[swcr]);
  p[kro] = std::max(last(region.oil_in_water.y), last(region.oil_in_gas.y));
  p[krorw] = at(region.oil_in_water, 1 - p[swcr] - p[sgl]);
  p[krorg] = at(region.oil_in_gas, 1 - p[sgcr] - p[swl]);
  p[pcw] = first(region.water_capillary_pressure.y);
  p[pcg] = last(region.gas_capillary_pressure.y);
  return p;
}

void gather_points(const Source& source, CellArrays& arrays, const std::string& prefix, const Grid& grid,
                   EndPoints& points) {
  for (int point = 0; point < end_point_count; ++point) {
    const std::string name = prefix + end_point_names()[point];
    if (!arrays.has(name)) continue;
    const bool is_pressure = point >= pcw;
    const std::vector<double> values = arrays.take(name, is_pressure ? source.units.pressure : 1);
    for (const int cell : grid.cartesian_index) {
      // Sums of operations may overshoot by a rounding error.
      if (!is_pressure && !std::isnan(values[cell]))
        arrays.check(name, cell, std::round(values[cell] * 1e6) / 1e6, 0, 1);
      points[point].push_back(values[cell]);
    }
  }
}

/// JFUNC: the tables hold Leverett's (1941) J, and a cell's capillary pressure is J σ porosity^a / k^b.
void scale_by_leverett(const Source& source, const Record& record, const std::vector<TablePoints>& tables,
                       CellArrays& arrays, const Case& model, EndPointScaling& scaling) {
  constexpr double dyne_per_centimetre = 1e-3;
  const int curves = record.choice(1, {"BOTH", "WATER", "GAS"}, 0);
  const double porosity_power = record.number(4, 0.5);
  const double permeability_power = record.number(5, 0.5);
  const int direction = record.choice(6, {"XY", "X", "Y", "Z"}, 0);
  const std::vector<int>& active = model.grid.cartesian_index;
  const std::vector<double> first = arrays.gather(std::string("PERM") + "XXYZ"[direction], active);
  const std::vector<double> second = arrays.gather(std::string("PERM") + "YXYZ"[direction], active);
  const std::vector<double> porosity = arrays.gather("PORO", active);
  record.ignore({2, 3});  // Each counts only for its own curve.
  for (const EndPoint point : {pcw, pcg}) {
    if (curves == (point == pcw ? 2 : 1) || !model.phases[point == pcw ? water : gas]) continue;
    if (!scaling.drainage[point].empty())
      record.fail("it and " + end_point_names()[point] + " both scale one curve; keep one");
    const double tension = record.number(point == pcw ? 2 : 3) * dyne_per_centimetre;
    scaling.imbibition[point].clear();
    for (int cell = 0; cell < model.grid.cell_count(); ++cell) {
      const double permeability = (first[cell] + second[cell]) / 2;
      if (permeability == 0)
        record.fail("cell " + source.lattice.name(model.grid.cartesian_index[cell]) + " has no permeability");
      const double factor = tension * std::pow(porosity[cell], porosity_power) /
                            std::pow(permeability, permeability_power) / std::sqrt(units::millidarcy) /
                            source.units.pressure;
      scaling.drainage[point].push_back(factor * tables[model.regions.saturation[cell]][point]);
      scaling.imbibition[point].push_back(factor * tables[model.regions.imbibition[cell]][point]);
    }
  }
}

void read_hysteresis(Source& source, Properties& properties) {
  for (const Record* options : source.records("SATOPTS")) {
    for (int item = 1; item <= options->size(); ++item) {
      options->accept(item, {"HYSTER"});
      if (options->has(item) && options->was_read(item)) properties.hysteresis.emplace();
    }
  }
  for (const Record* record : source.records("EHYSTR")) {
    const int curves = record->choice(5, {"BOTH", "PC", "KR"}, 0);
    const Hysteresis hysteresis{record->integer(2, 0), curves != 1, curves != 2, record->number(1, 0.1),
                                record->number(4, 0.1)};
    if (hysteresis.model < 0 || hysteresis.model > 3) record->refuse(2);
    record->ignore({3});  // It shapes Killough's wetting phase, model 4.
    record->accept(6, {"RETR"});
    record->accept(7, {"DRAIN"});
    record->accept(8, {"OIL"});
    for (int item = 9; item <= 11; ++item) record->accept(item, {"NO"});
    for (int item = 12; item <= 13; ++item) record->accept(item, 0);
    if (properties.hysteresis) {
      properties.hysteresis = hysteresis;
      properties.hysteresis->model = std::clamp(hysteresis.model, 0, 3);
    } else {
      source.note("Skipped EHYSTR: SATOPTS does not ask for HYSTER");
    }
  }
}

}  // namespace

void read_end_points(Source& source, CellArrays& arrays, Case& model) {
  Properties& properties = model.properties;
  std::vector<TablePoints> tables;
  for (const SaturationRegion& region : properties.saturation) tables.push_back(table_points(region));
  const auto& names = end_point_names();
  arrays.table_value = [&](const std::string& name, int cell) {
    const bool imbibition = name.starts_with('I');
    const auto point = std::ranges::find(names, name.substr(imbibition)) - names.begin();
    const double region = arrays[imbibition && arrays.has("IMBNUM") ? "IMBNUM" : "SATNUM"][cell];
    const double value =
        tables[std::clamp<int>(static_cast<int>(region), 1, static_cast<int>(tables.size())) - 1][point];
    return point >= pcw ? value / source.units.pressure : value;
  };
  arrays.read(Section::props);
  arrays.table_value = nullptr;
  read_hysteresis(source, properties);

  EndPointScaling scaling;
  for (const Record* record : source.records("SCALECRS")) scaling.three_point = record->yes(1, false);
  for (const Record* record : source.records("ENDSCALE")) {
    record->accept(1, {"NODIR"});
    record->accept(2, {"REVERS"});
    record->ignore({3, 4});  // They size the tables against depth, which are refused.
    record->accept(5, 0);
  }
  const Keyword* const leverett = source.find("JFUNC");
  if (source.find("ENDSCALE") == nullptr && !arrays.has("SWATINIT") && leverett == nullptr) {
    for (const std::string& name : names) {
      if (arrays.has(name) || arrays.has("I" + name))
        source.fail("end points such as " + name + " need ENDSCALE in RUNSPEC");
    }
    return;
  }
  gather_points(source, arrays, "", model.grid, scaling.drainage);
  gather_points(source, arrays, "I", model.grid, scaling.imbibition);
  if (leverett != nullptr) scale_by_leverett(source, leverett->record(), tables, arrays, model, scaling);
  properties.scaling = std::move(scaling);
}

}  // namespace fluvia::reservoir
