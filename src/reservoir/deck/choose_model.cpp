#include "reservoir/deck/module_reader.hpp"
#include "reservoir/deck/read_properties.hpp"

namespace fluvia::reservoir {

namespace {

struct Family {
  const char* needs;
  const char* keywords;
};

void require_switch(const Source& source, bool is_on, const Family& family) {
  for (const std::string& name : words(family.keywords)) {
    if (const Keyword* const keyword = source.find(name); keyword != nullptr && !is_on) {
      keyword->fail(std::string("needs ") + family.needs + " in RUNSPEC");
    }
  }
}

}  // namespace

void choose_model(const Source& source, Case& model) {
  const auto has = [&](const char* name) { return source.find(name) != nullptr; };
  if (has("THERMAL") || has("TEMP")) model.thermal.emplace();
  if (has("CO2STORE") || has("H2STORE")) {
    if (!model.phases[gas] || model.phases[oil] == model.phases[water] ||
        (has("CO2STORE") && has("H2STORE"))) {
      source.find(has("H2STORE") ? "H2STORE" : "CO2STORE")
          ->fail("stores one gas, and needs GAS with either WATER or OIL for the brine");
    }
    model.storage = {.hydrogen = has("H2STORE"), .dissolves = has("DISGASW"), .vaporises = has("VAPWAT")};
  }
  if (has("COMPS")) {
    model.composition.emplace();
    model.phases[oil] = model.phases[gas] = true;
  }
  require_switch(source, model.thermal.has_value(),
                 {"THERMAL",
                  "SPECHEAT SPECROCK OILVISCT WATVISCT WATDENT OILDENT GASDENT SPECHG SPECHH ROCKPROP "
                  "ROCKCON WHEATLOS"});
  if (model.thermal && !model.storage)
    model.thermal->built_in_water = model.phases[water] && !has("PVTW") && !has("PVTWSALT");
  require_switch(source, model.storage.has_value(), {"CO2STORE or H2STORE", "DISPERC DIFFAWAT DIFFAGAS"});
  require_switch(source, model.storage || model.composition, {"CO2STORE, H2STORE or COMPS", "DIFFUSE"});
  require_switch(source, model.has_built_in_brine(),
                 {"CO2STORE, H2STORE, or THERMAL without PVTW,", "SALINITY"});
  require_switch(source, model.storage && model.storage->dissolves, {"DISGASW", "RSW RSWVD"});
  require_switch(source, model.storage && model.storage->vaporises, {"VAPWAT", "RVW"});
  require_switch(source, model.composition && has("DIFFUSE"), {"COMPS and DIFFUSE", "DIFFCOIL DIFFCGAS"});
  require_switch(source, model.storage && model.phases[water],
                 {"WATER with CO2STORE or H2STORE", "DISGASW VAPWAT"});
  for (const ModuleReader& module : known_modules()) {
    require_switch(source, has(module.switch_keyword), {module.switch_keyword, module.needs_switch});
    for (const std::string& phase : words(module.phases))
      require_switch(source, has(phase.c_str()), {phase.c_str(), module.switch_keyword});
  }
  if (modules_of(source).size() > max_modules) {
    source.find(modules_of(source).back()->switch_keyword)
        ->fail("is one module too many: a model has at most " + std::to_string(max_modules));
  }
  require_switch(source, model.composition.has_value(),
                 {"COMPS", "EOS TCRIT ZMFVD WELLSTRE WINJGAS FIELDSEP KVALUES SPECHG SPECHH"});
  require_switch(source, has("DUALPORO") || has("DUALPERM"),
                 {"DUALPORO", "SIGMA SIGMAV DPGRID NODPPM GRAVDR"});
  require_switch(source, has("RADIAL") || has("SPIDER"),
                 {"RADIAL or SPIDER", "INRAD OUTRAD DRV DTHETAV CIRCLE"});
  require_switch(source, has("KVALUES"), {"KVALUES", "KVTABLE"});
}

void check_combinations(const Source& source, const Case& model) {
  const auto refuse = [&](bool applies, const char* keywords, const std::string& with) {
    for (const std::string& name : words(keywords)) {
      if (const Keyword* const keyword = source.find(name); keyword != nullptr && applies)
        keyword->fail("is not supported with " + with);
    }
  };
  refuse(model.composition.has_value(),
         "CO2STORE H2STORE DISGAS VAPOIL SOURCE BCPROP OILVISCT OILDENT GASDENT", "COMPS");
  refuse(model.storage.has_value(), "SWATINIT OILVISCT WATVISCT WATDENT OILDENT GASDENT",
         "CO2STORE or H2STORE");
  for (const ModuleReader& module : known_modules()) {
    for (const std::string& other : words(module.conflicts))
      refuse(source.find(other) != nullptr, module.switch_keyword, other);
  }
  refuse(model.thermal.has_value(), "KVALUES", "THERMAL, since its table holds at one temperature");
  refuse(model.thermal && model.thermal->built_in_water, "WATVISCT WATDENT",
         "the built-in water; give PVTW too");
  refuse(model.grid.dual_porosity, "THERMAL TEMP DIFFUSE DISPERC", "DUALPORO");
  refuse(!model.grid.local_grids.empty(), "THERMAL TEMP CO2STORE H2STORE DIFFUSE BCCON SOURCE RESTART",
         "CARFIN");
  for (const ModuleReader& module : known_modules())
    refuse(!model.grid.local_grids.empty(), module.switch_keyword, "CARFIN");
}

}  // namespace fluvia::reservoir
