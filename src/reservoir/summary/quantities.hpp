#pragma once

#include <optional>
#include <string>

#include "reservoir/summary/measures.hpp"
#include "reservoir/summary/readings.hpp"

// What the mnemonics of summary vectors mean. Each function takes a mnemonic without its first letter,
// which names the owner, and returns nothing if it is not one of its own.

namespace fluvia::reservoir {

template <class... Owner>
struct Quantity {
  Measure measure;
  std::function<double(const Owner&...)> value;  ///< In SI units.
  bool is_potential = false;
};

struct CellQuantity {
  Measure measure;
  CellField field;
};

/// Rates, totals and ratios, such as OPR, WITH and GOR.
std::optional<Quantity<Streams>> stream_quantity(const std::string& name);
/// Those of modules, such as CPR, and of tracers, such as TPT with the name.
std::optional<Quantity<Streams>> solute_quantity(const Case& model, const std::string& name);
/// The surface rate of what carries a solute.
double carrier_rate(const Case& model, int solute, const Streams& streams, bool produced);
/// Masses such as GMIT, heat such as TPRHEA, and components such as ZMF_1.
std::optional<Quantity<Streams>> carried_quantity(const Case& model, const std::string& name);
std::optional<Quantity<WellResult, Well>> well_quantity(const std::string& name);
std::optional<Quantity<GroupResult>> group_quantity(const std::string& name);
/// Counts of wells, such as MWPR, as each well's share.
std::optional<Quantity<WellResult, Well>> well_count_quantity(const std::string& name);
std::optional<Quantity<RegionResult>> region_quantity(const std::string& name);
std::optional<Quantity<ConnectionResult>> connection_quantity(const std::string& name);
std::optional<Quantity<SegmentResult>> segment_quantity(const std::string& name);
/// Such as OFT, and OFT+ for what has left the first region alone.
std::optional<Quantity<RegionFlow>> region_flow_quantity(const std::string& name);
/// QR, QT and QP.
std::optional<Quantity<AquiferResult>> aquifer_quantity(const std::string& name);
std::optional<CellQuantity> cell_quantity(const Case& model, const std::string& name);
/// Those that have no owner, by their whole mnemonic, such as TCPU.
std::optional<Quantity<Readings, Case>> run_quantity(const std::string& name);

}  // namespace fluvia::reservoir
