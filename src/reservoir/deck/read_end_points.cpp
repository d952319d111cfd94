#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/items.hpp"
#include "reservoir/deck/keywords.hpp"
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

/// `pattern` makes the name of an array of that of its end point.
void gather_points(const Source& source, CellArrays& arrays, const std::string& pattern, const Grid& grid,
                   EndPoints& points) {
  for (int point = 0; point < end_point_count; ++point) {
    const std::string name = fmt::format(fmt::runtime(pattern), end_point_names()[point]);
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
void scale_by_leverett(const Source& source, const NamedRecord& record,
                       const std::vector<TablePoints>& tables, CellArrays& arrays, const Case& model,
                       EndPointScaling& scaling) {
  const std::string curves = record.option("curves");
  const double porosity_power = record.number("porosity_power");
  const double permeability_power = record.number("permeability_power");
  const std::string axes = record.option("direction");
  const std::vector<int>& active = model.grid.cartesian_index;
  const std::vector<double> first = arrays.gather(std::string("PERM") + axes.front(), active);
  const std::vector<double> second = arrays.gather(std::string("PERM") + axes.back(), active);
  const std::vector<double> porosity = arrays.gather("PORO", active);
  for (const EndPoint point : {pcw, pcg}) {
    const char* const tension_item = point == pcw ? "water_tension" : "gas_tension";
    record.ignore(tension_item);  // It counts only for its own curve.
    if (curves == (point == pcw ? "GAS" : "WATER") || !model.phases[point == pcw ? water : gas]) continue;
    if (!scaling.drainage[point].empty())
      record.record().fail("it and " + end_point_names()[point] + " both scale one curve; keep one");
    const double tension = record.number(tension_item);
    scaling.imbibition[point].clear();
    for (int cell = 0; cell < model.grid.cell_count(); ++cell) {
      const double permeability = (first[cell] + second[cell]) / 2;
      if (permeability == 0)
        record.record().fail("cell " + source.lattice.name(model.grid.cartesian_index[cell]) +
                             " has no permeability");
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
      options->accept(item, {"HYSTER", "DIRECT", "IRREVERS"});
      if (options->was_read(item) && options->word(item, "").starts_with("HYST"))
        properties.hysteresis.emplace();
    }
  }
  for (const NamedRecord& record : records_of(source, "EHYSTR")) {
    const std::string curves = record.option("curves");
    const Hysteresis hysteresis{record.integer("model"), curves != "PC", curves != "KR",
                                record.number("curvature"), record.number("trapping")};
    if (hysteresis.model < 0 || hysteresis.model > 3) record.refuse("model");
    if (properties.hysteresis) {
      properties.hysteresis = hysteresis;
      properties.hysteresis->model = std::clamp(hysteresis.model, 0, 3);
    } else {
      source.note("Skipped EHYSTR: SATOPTS does not ask for HYSTER");
    }
  }
}

/// What an operation on an end point starts from in a cell that has no value for it.
double unset_point(const Source& source, const std::vector<TablePoints>& tables, CellArrays& arrays,
                   const std::string& array, int cell) {
  const auto given = [&](const std::string& name) {
    return arrays.has(name) && !std::isnan(arrays[name][cell]);
  };
  const bool imbibition = array.starts_with('I');
  const std::size_t ending = std::min(array.find_first_of("XYZ"), array.size());
  const std::string name = array.substr(0, ending).substr(imbibition);
  const std::string axis = array.substr(ending, 1);
  if (!axis.empty() && given(name + axis)) return arrays[name + axis][cell];
  if (!axis.empty() && given(name)) return arrays[name][cell];
  double region = arrays[imbibition && arrays.has("IMBNUM") ? "IMBNUM" : "SATNUM"][cell];
  for (const std::string& regions : {"KRNUM" + axis, "KRNUM" + array.substr(ending)})
    region = given(regions) ? arrays[regions][cell] : region;
  const auto point = std::ranges::find(end_point_names(), name) - end_point_names().begin();
  const double value =
      tables[std::clamp<int>(static_cast<int>(region), 1, static_cast<int>(tables.size())) - 1][point];
  return point >= pcw ? value / source.units.pressure : value;
}

/// Whether a deck gives an array for the flow in one direction. Throws unless RUNSPEC allows for it.
bool has_side(const Source& source, const CellArrays& arrays, const std::string& side) {
  bool has_any = false;
  for (const std::string& name : words(directional_arrays)) {
    if (!arrays.has(name + side)) continue;
    const std::string keyword = name == "KRNUM" ? "SATOPTS" : "ENDSCALE";
    const std::string option = side.ends_with('-') ? "IRREVERS" : "DIRECT";
    const Record& options =
        source.require(keyword, fmt::format("with {} for {}{}", option, name, side)).record();
    bool is_allowed = false;
    for (int item = 1; item <= std::min(options.size(), name == "KRNUM" ? 4 : 2); ++item)
      is_allowed |= options.word(item, "").starts_with(option.substr(0, 4));
    if (!is_allowed) options.fail(fmt::format("needs {} for {}{}", option, name, side));
    has_any = true;
  }
  return has_any;
}

/// The flow against an axis is like that along it, but for what the deck gives.
std::vector<FlowSide> read_flow_sides(const Source& source, CellArrays& arrays, const Case& model) {
  int count = 0;
  for (int side = 0; side < std::ssize(flow_side_names); ++side) {
    if (has_side(source, arrays, flow_side_names[side])) count = side < 3 ? 3 : 6;
  }
  if (count == 0) return {};
  for (const std::string& name : words("CARFIN SOLVENT")) {
    if (const Keyword* const keyword = source.find(name))
      keyword->fail("is not supported with curves that differ by direction");
  }
  if (model.properties.hysteresis)
    source.find("SATOPTS")->fail("HYSTER is not supported with curves that differ by direction");

  std::vector<FlowSide> sides;
  for (int index = 0; index < count; ++index) {
    const std::string ending = flow_side_names[index];
    FlowSide side = index < 3 ? FlowSide{.regions = model.regions.saturation} : sides[index - 3];
    EndPoints own;
    gather_points(source, arrays, "{}" + ending, model.grid, own);
    for (int cell = 0; cell < model.grid.cell_count(); ++cell) {
      const int place = model.grid.cartesian_index[cell];
      if (const std::string name = "KRNUM" + ending; arrays.has(name) && !std::isnan(arrays[name][place])) {
        arrays.check(name, place, arrays[name][place], 1,
                     static_cast<double>(model.properties.saturation.size()));
        side.regions[cell] = static_cast<int>(arrays[name][place]) - 1;
      }
    }
    for (int point = 0; point < end_point_count; ++point) {
      if (own[point].empty()) continue;
      side.points[point].resize(own[point].size(), NAN);
      std::ranges::transform(own[point], side.points[point], side.points[point].begin(),
                             [](double given, double along) { return std::isnan(given) ? along : given; });
    }
    sides.push_back(std::move(side));
  }
  return sides;
}

}  // namespace

void read_end_points(Source& source, CellArrays& arrays, Case& model) {
  Properties& properties = model.properties;
  std::vector<TablePoints> tables;
  for (const SaturationRegion& region : properties.saturation) tables.push_back(table_points(region));
  const auto& names = end_point_names();
  arrays.table_value = [&](const std::string& name, int cell) {
    return unset_point(source, tables, arrays, name, cell);
  };
  arrays.read(Section::props);
  arrays.table_value = nullptr;
  read_hysteresis(source, properties);

  EndPointScaling scaling;
  for (const NamedRecord& record : records_of(source, "SCALECRS"))
    scaling.three_point = record.is_yes("three_points");
  accept_fixed_items(source, "ENDSCALE");
  scaling.sides = read_flow_sides(source, arrays, model);
  const Keyword* const leverett = source.find("JFUNC");
  if (source.find("ENDSCALE") == nullptr && !arrays.has("SWATINIT") && leverett == nullptr) {
    for (const std::string& name : names) {
      if (arrays.has(name) || arrays.has("I" + name))
        source.fail("end points such as " + name + " need ENDSCALE in RUNSPEC");
    }
    if (scaling.sides.empty()) return;
  }
  gather_points(source, arrays, "{}", model.grid, scaling.drainage);
  gather_points(source, arrays, "I{}", model.grid, scaling.imbibition);
  if (leverett != nullptr)
    scale_by_leverett(source, NamedRecord(source, leverett->record()), tables, arrays, model, scaling);
  properties.scaling = std::move(scaling);
}

}  // namespace fluvia::reservoir
