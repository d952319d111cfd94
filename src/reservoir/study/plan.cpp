#include "reservoir/study/plan.hpp"

#include <map>

#include "reservoir/deck/source.hpp"
#include "reservoir/study/objectives.hpp"

namespace fluvia::reservoir {

namespace {

using formats::TomlValue;

std::optional<std::pair<double, double>> read_range(const TomlValue& given) {
  if (!given) return std::nullopt;
  const std::vector<double> ends = given.numbers();
  if (ends.size() != 2 || ends[0] >= ends[1]) given.fail("must be two ascending numbers");
  return {{ends[0], ends[1]}};
}

std::optional<Prior> read_prior(const TomlValue& given) {
  if (!given) return std::nullopt;
  given.allow_only({"deviation", "ranges", "variogram", "azimuth"});
  Prior prior{.deviation = given["deviation"].positive(),
              .variogram = given["variogram"].choice(words("spherical exponential gaussian"), "spherical"),
              .azimuth = given["azimuth"].number(0)};
  if (!given["ranges"]) {
    if (given["variogram"] || given["azimuth"]) given.fail("needs ranges, for its variogram");
    return prior;
  }
  const std::vector<TomlValue> ranges = given["ranges"].items();
  if (ranges.size() != 3) given["ranges"].fail("must be three distances, along I, J and K");
  prior.ranges = {ranges[0].positive(), ranges[1].positive(), ranges[2].positive()};
  return prior;
}

Parameters read_parameters(const TomlValue& given) {
  const std::map<std::string, std::vector<std::string>> keys_of_kinds = {
      {"arrays", {"by"}},           {"faults", {"by"}},
      {"well_indices", {"by"}},     {"controls", {"by", "limit", "steps"}},
      {"aquifers", {"by", "item"}}, {"contacts", {"by"}},
      {"coefficient", {"value"}}};
  given.allow_only(
      words("arrays faults well_indices controls aquifers contacts coefficient by limit steps item value "
            "bounds factors prior"));
  for (auto [kind, keys] : keys_of_kinds) {
    if (!given[kind]) continue;
    keys.insert(keys.end(), {kind, "bounds", "factors", "prior"});
    given.allow_only(keys);
    Parameters parameters{.kind = kind,
                          .by = given["by"].text(""),
                          .limit = given["limit"].text(""),
                          .steps = static_cast<int>(given["steps"].integer(1, 1'000'000, 1)),
                          .value = kind == "coefficient" ? given["value"].number() : 0,
                          .bounds = read_range(given["bounds"]),
                          .factors = read_range(given["factors"]),
                          .where = given[kind].location(),
                          .item = given["item"].text(""),
                          .prior = read_prior(given["prior"])};
    for (const TomlValue& name : given[kind].items())
      parameters.names.push_back(kind == "aquifers" ? name.formula() : name.text());
    return parameters;
  }
  given.fail("needs one of arrays, faults, well_indices, controls, aquifers, contacts and coefficient");
}

}  // namespace

Plan read_plan(const std::filesystem::path& study, bool for_ensemble) {
  const TomlValue root = formats::read_toml_case(study).allow_only(
      {"objective", "parameter", "properties", "gradient", "optimize", "ensemble", "branch"});
  Plan plan;
  for (const TomlValue& given : root["parameter"].items()) plan.parameters.push_back(read_parameters(given));
  if (plan.parameters.empty() && !for_ensemble)
    throw InputError({study.string()}, "a study needs at least one [[parameter]]");
  for (const TomlValue& given : root["properties"].entries())
    plan.properties.push_back({given.key(), given.formula()});
  if (for_ensemble || root["ensemble"]) plan.ensemble = read_ensemble_plan(root, study);

  if (const TomlValue objective = root["objective"]; objective || !for_ensemble) {
    plan.goal = [objective](const Case& model, std::vector<std::filesystem::path>& files,
                            std::vector<std::string>& notes) {
      return read_goal(objective, model, files, notes);
    };
    const bool is_mismatch = objective["kind"].choice(objective_kinds()) == "mismatch";
    plan.maximize = objective["goal"].choice({"minimize", "maximize"},
                                             is_mismatch ? "minimize" : "maximize") == "maximize";
  }
  plan.taylor_step = root["gradient"].allow_only({"taylor"})["taylor"].positive(0);
  const TomlValue optimize = root["optimize"].allow_only({"evaluations", "tolerance"});
  plan.evaluations = static_cast<int>(optimize["evaluations"].integer(1, 1'000'000, plan.evaluations));
  plan.tolerance = optimize["tolerance"].non_negative(plan.tolerance);
  return plan;
}

}  // namespace fluvia::reservoir
