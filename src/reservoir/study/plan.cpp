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

Parameters read_parameters(const TomlValue& given) {
  const std::map<std::string, std::vector<std::string>> keys_of_kinds = {
      {"arrays", {"by"}},
      {"faults", {"by"}},
      {"well_indices", {"by"}},
      {"controls", {"by", "limit", "steps"}},
      {"coefficient", {"value"}}};
  given.allow_only(
      words("arrays faults well_indices controls coefficient by limit steps value bounds factors"));
  for (auto [kind, keys] : keys_of_kinds) {
    if (!given[kind]) continue;
    keys.insert(keys.end(), {kind, "bounds", "factors"});
    given.allow_only(keys);
    Parameters parameters{kind,
                          {},
                          given["by"].text(""),
                          given["limit"].text(""),
                          static_cast<int>(given["steps"].integer(1, 1'000'000, 1)),
                          kind == "coefficient" ? given["value"].number() : 0,
                          read_range(given["bounds"]),
                          read_range(given["factors"]),
                          given[kind].location()};
    for (const TomlValue& name : given[kind].items()) parameters.names.push_back(name.text());
    return parameters;
  }
  given.fail("needs one of arrays, faults, well_indices, controls and coefficient");
}

}  // namespace

Plan read_plan(const std::filesystem::path& study) {
  const TomlValue root = formats::read_toml_case(study).allow_only(
      {"objective", "parameter", "properties", "gradient", "optimize"});
  Plan plan;
  for (const TomlValue& given : root["parameter"].items()) plan.parameters.push_back(read_parameters(given));
  if (plan.parameters.empty()) throw InputError({study.string()}, "a study needs at least one [[parameter]]");
  for (const TomlValue& given : root["properties"].entries())
    plan.properties.push_back({given.key(), given.formula()});
  const TomlValue objective = root["objective"];
  plan.objective = [objective](const Case& model, std::vector<std::filesystem::path>& files,
                               std::vector<std::string>& notes) {
    return read_objective(objective, model, files, notes);
  };
  const bool is_mismatch = objective["kind"].choice(objective_kinds()) == "mismatch";
  plan.maximize =
      objective["goal"].choice({"minimize", "maximize"}, is_mismatch ? "minimize" : "maximize") == "maximize";
  plan.taylor_step = root["gradient"].allow_only({"taylor"})["taylor"].positive(0);
  const TomlValue optimize = root["optimize"].allow_only({"evaluations", "tolerance"});
  plan.evaluations = static_cast<int>(optimize["evaluations"].integer(1, 1'000'000, plan.evaluations));
  plan.tolerance = optimize["tolerance"].non_negative(plan.tolerance);
  return plan;
}

}  // namespace fluvia::reservoir
