#include "reservoir/state/property_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/text.hpp"
#include "expr/emit.hpp"
#include "expr/scope.hpp"
#include "fluvia/error.hpp"
#include "reservoir/discretise/case_features.hpp"

namespace fluvia::reservoir {
namespace {

using Names = std::vector<std::string>;

Names operator+(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Names of_each_phase(const Features& features, const std::string& property) {
  Names names;
  for (int phase = 0; phase < phase_count; ++phase) {
    if (features.has(phase)) names.push_back(phase_names[phase] + "_" + property);
  }
  return names;
}

/// The members of a `Cell` that a user can name.
std::map<std::string, std::string> members_by_name(const Features& features) {
  std::map<std::string, std::string> members = {{"pressure", "cell.unknowns[0]"}};
  for (const std::string name : {"dissolved_gas", "vaporised_oil", "pore_volume"})
    members[name] = "cell." + name;
  if (features.thermal || features.storage) members["temperature"] = "cell.temperature";
  for (const std::string property :
       {"saturation", "pressure", "shrinkage", "viscosity", "density", "relative_permeability", "mobility"}) {
    for (int phase = 0; phase < phase_count; ++phase) {
      if (features.has(phase))
        members[phase_names[phase] + "_" + property] = fmt::format("cell.{}[{}]", property, phase);
    }
  }
  return members;
}

/// Properties that only restate the unknowns, or that the kernels take to equal them.
bool is_fixed(const Features& features, const std::string& name) {
  const Names fixed = of_each_phase(features, "saturation") + of_each_phase(features, "pressure") +
                      Names{"pressure", "temperature", "dissolved_gas", "vaporised_oil"};
  return std::ranges::count(fixed, name) > 0;
}

std::string curve_source(const Property& property) {
  const auto checked = [&](const auto& curve, double least_parameter) {
    if (!(curve.residual >= 0 && curve.residual < curve.full && curve.full <= 1 && curve.end_point >= 0 &&
          least_parameter > 0)) {
      throw InputError(property.name + ": a curve needs 0 <= residual < full <= 1, and positive parameters");
    }
    return fmt::format("{:a}, {:a}, {:a}", curve.residual, curve.full, curve.end_point);
  };
  if (const auto* corey = std::get_if<Corey>(&property.definition)) {
    return fmt::format("CoreyCurve{{{}, {:a}}}", checked(*corey, corey->exponent), corey->exponent);
  }
  const auto& let = std::get<Let>(property.definition);
  return fmt::format("LetCurve{{{}, {:a}, {:a}, {:a}}}", checked(let, std::min({let.l, let.e, let.t})), let.l,
                     let.e, let.t);
}

}  // namespace

PropertyGraph::PropertyGraph(const Case& model, const std::vector<Property>& properties,
                             std::vector<Coefficient> coefficients)
    : features_(features_of(model)), coefficients_(std::move(coefficients)) {
  add_built_in();
  for (const Module& module : model.modules) add_module(module);
  add_users(properties);
  sort();
}

void PropertyGraph::add_built_in() {
  const auto each = [&](const std::string& property) { return of_each_phase(features_, property); };
  const auto add = [&](const std::string& function, Names outputs, Names inputs) {
    nodes_.push_back({std::move(outputs), std::move(inputs), "  " + function + "(cell);\n"});
  };
  const bool flashed = features_.hydrocarbons > 0;
  const std::string kind = flashed ? "flashed_" : "";
  const Names ratios = {"dissolved_gas", "vaporised_oil"};
  add("temperatures", {"temperature"}, {});
  add(kind + "saturations", each("saturation"), {});
  add("phase_pressures", each("pressure"), each("saturation"));
  add("compaction", {"pore_volume", "transmissibility_multiplier"},
      features_.water_compaction ? Names{"water_saturation"} : Names{});
  add("ratio_limits", {"ratio_limits"}, each("pressure") + each("saturation") + Names{"temperature"});
  add("ratios", ratios, {"ratio_limits"});
  for (const int phase : {water, gas, oil}) {
    if (!features_.has(phase)) continue;
    const std::string& name = phase_names[phase];
    Names conditions = {name + "_pressure", "temperature"};
    if (phase == features_.solvent()) conditions.emplace_back("dissolved_gas");
    if (phase == gas) conditions.emplace_back("vaporised_oil");
    add((flashed && phase != water ? "flashed_fluid<" : "phase_fluid<") + name + ">",
        {name + "_shrinkage", name + "_viscosity"}, conditions);
    const bool uses_others =
        phase == oil && features_.phase_total() == 3 && features_.three_phase_oil == ThreePhaseOil::stone2;
    add("relative_permeability<" + name + ">", {name + "_relative_permeability"},
        each("saturation") +
            (uses_others ? Names{"water_relative_permeability", "gas_relative_permeability"} : Names{}));
  }
  add(kind + "densities", each("density"), each("shrinkage") + ratios);
  add("mobilities", each("mobility"),
      each("relative_permeability") + each("viscosity") + Names{"transmissibility_multiplier"});
  add(kind + "contents", {"contents"}, each("shrinkage") + ratios);
  add("concentrations", {"concentrations"}, each("saturation") + Names{"contents"});
  if (features_.thermal)
    add("energies", {"energies"}, each("saturation") + each("shrinkage") + Names{"pore_volume"});
  if (features_.diffusion && !flashed)
    add("diffusivities", {"diffusivities"}, each("saturation") + each("density"));
}

void PropertyGraph::add_module(const Module& module) {
  const std::string terms = fmt::format(fmt::runtime(module.terms), module_terms_.size());
  module_terms_.push_back(terms);
  module_headers_.push_back(module.header);
  for (const PropertyStep& step : module.steps)
    nodes_.push_back({step.outputs, step.inputs, fmt::format("  {}::{}(cell);\n", terms, step.function)});
}

void PropertyGraph::add_users(const std::vector<Property>& properties) {
  auto members = members_by_name(features_);
  for (const Property& property : properties) {
    if (is_fixed(features_, property.name))
      throw InputError(property.name + " follows from the unknowns and cannot be replaced");
    if (std::ranges::count(properties, property.name, &Property::name) > 1)
      throw InputError(property.name + " is defined twice");
    if (!members.contains(property.name)) members[property.name] = fmt::format("cell.added[{}]", added_++);
  }
  expr::Graph graph;
  expr::Scope scope(graph);
  for (const auto& [name, member] : members) scope.bind(name, graph.variable(member));
  for (std::size_t k = 0; k < coefficients_.size(); ++k) {
    const std::string& name = coefficients_[k].name;
    if (members.contains(name) || std::ranges::count(coefficients_, name, &Coefficient::name) > 1)
      throw InputError("the name of the coefficient " + name + " is taken");
    scope.bind(name,
               graph.variable(fmt::format("typename Cell::Real(cell.load(cell.cells.coefficients, {}))", k)));
  }

  for (const Property& property : properties) {
    Node node{{property.name}};
    const std::string& target = members.at(property.name);
    if (const auto* text = std::get_if<std::string>(&property.definition)) {
      const expr::Expr formula = scope.parse(*text, {property.name, 1, 1});
      for (const auto& [name, member] : members) {
        if (name != "pressure" && depends_on(formula, graph.variable(member))) node.inputs.push_back(name);
      }
      node.code = fmt::format("  {{\n{}  {} = typename Cell::Real(result);\n  }}\n",
                              expr::emit({{"const auto result", formula}}), target);
    } else {
      const Names curves = of_each_phase(features_, "relative_permeability");
      if (std::ranges::count(curves, property.name) == 0) {
        throw InputError(property.name + ": a curve can only define one of " + join(curves, ", "));
      }
      node.inputs = {property.name.substr(0, property.name.find('_')) + "_saturation"};
      node.code = fmt::format("  {} = {}({});\n", target, curve_source(property), members.at(node.inputs[0]));
    }
    nodes_.push_back(std::move(node));
  }
  // An added property that nothing uses is most likely a misspelt replacement.
  const auto built_in = members_by_name(features_);
  for (const Property& property : properties) {
    const auto uses_it = [&](const Node& node) { return std::ranges::count(node.inputs, property.name) > 0; };
    if (built_in.contains(property.name) || std::ranges::any_of(nodes_, uses_it)) continue;
    Names known;
    for (const auto& [name, member] : built_in) known.push_back(name);
    throw InputError("no property uses \"" + property.name + "\"" + suggestion(property.name, known));
  }
}

/// A replacement runs after the built-in function, whose value its own formula may name, and all else sees
/// the replacement.
void PropertyGraph::sort() {
  std::map<std::string, std::vector<int>> providers;
  for (int n = 0; n < std::ssize(nodes_); ++n) {
    for (const std::string& name : nodes_[n].outputs) providers[name].push_back(n);
  }
  enum Mark { unseen, open, placed };
  std::vector<Mark> marks(nodes_.size());
  std::vector<Node> sorted;
  const std::function<void(int)> place = [&](int n) {
    if (marks[n] == open)
      throw InputError("the property " + join(nodes_[n].outputs, ", ") + " depends on itself");
    if (marks[n] == placed) return;
    marks[n] = open;
    const std::vector<int>& rivals = providers.at(nodes_[n].outputs.front());
    for (auto earlier = rivals.begin(); *earlier != n; ++earlier) place(*earlier);
    for (const std::string& input : nodes_[n].inputs) {
      const int provider = providers.at(input).back();
      if (provider != n || rivals.front() == n) place(provider);
    }
    marks[n] = placed;
    sorted.push_back(nodes_[n]);
  };
  for (int n = 0; n < std::ssize(nodes_); ++n) place(n);
  nodes_ = std::move(sorted);
}

std::string PropertyGraph::describe() const {
  std::string text;
  for (const Node& node : nodes_) {
    text += fmt::format("{} <- {}\n", join(node.outputs, ", "),
                        node.inputs.empty() ? "unknowns" : join(node.inputs, ", "));
  }
  return text;
}

std::string PropertyGraph::spec() const {
  std::string statements;
  for (const Node& node : nodes_) statements += node.code;
  std::string visits;
  for (const std::string& terms : module_terms_) visits += fmt::format("    visit({}{{}});\n", terms);
  return fmt::format(
      "namespace reservoir {{\nstruct Model {{\n"
      "  using Scalar = double;\n"
      "  static constexpr int block_size = {};\n"
      "  static constexpr int added_properties = {};\n"
      "  FLUVIA_FN static constexpr Features features() {{\n{}  }}\n"
      "  template <class Cell>\n  FLUVIA_FN static void evaluate(Cell& cell) {{\n{}  }}\n"
      "  template <class Visit>\n"
      "  FLUVIA_FN static void for_each_module([[maybe_unused]] const Visit& visit) {{\n{}  }}\n"
      "}};\n}}\nstruct Spec : reservoir::Model {{}};",
      features_.components(), added_, features_source(features_), statements, visits);
}

std::vector<std::string> PropertyGraph::headers(std::vector<std::string> of_kernels) const {
  return std::move(of_kernels) +
         Names{"reservoir/physics/analytic_curves.hpp", "reservoir/physics/black_oil.hpp",
               "reservoir/physics/compositional.hpp", "reservoir/physics/heat_and_diffusion.hpp",
               "reservoir/physics/rock_properties.hpp"} +
         module_headers_;
}

}  // namespace fluvia::reservoir
