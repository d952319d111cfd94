#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <set>

#include "base/text.hpp"
#include "cfd/input/read_triggers.hpp"

namespace fluvia::cfd {
namespace {

bool near_element(const Mesh& mesh, std::span<const int> nodes, const Point& point) {
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    const auto along = [&](int node) { return mesh.nodes[node][axis]; };
    const auto [low, high] = std::ranges::minmax(nodes, {}, along);
    const double bulge = (along(high) - along(low)) / 4;
    if (point[axis] < along(low) - bulge || point[axis] > along(high) + bulge) return false;
  }
  return true;
}

std::optional<Probe> locate(const Case& model, const Point& point) {
  std::optional<Probe> best;
  double least = 1e-6;
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    const ElementGroup& group = model.mesh.groups[g];
    for (int e = 0; e < group.size(); ++e) {
      if (!near_element(model.mesh, group.element(e), point)) continue;
      const auto within = model.groups[g].mapping.invert(model.mesh.coordinates(group, e), point);
      if (!within || group.topology->excess(*within) >= least) continue;
      least = group.topology->excess(*within);
      best = {point, g, e, model.groups[g].operators.basis.at({*within})};
    }
  }
  return best;
}

Point to_point(std::vector<double> x) {
  x.resize(3);
  return {x[0], x[1], x[2]};
}

double read_norm(Section& section, double fallback) {
  return section.text("norm", "") == "inf" ? INFINITY : section.positive("norm", fallback);
}

class RequestReader {
 public:
  RequestReader(Ini& ini, Case& model)
      : ini_(ini), model_(model), requests_(model.requests), notes_(model.notes), triggers_(ini, model) {}

  void read(Section& section) {
    using Read = void (RequestReader::*)(Section&);
    static const std::map<std::string, Read> plugins = {
        {"dtstats", &RequestReader::dtstats},     {"fluidforce", &RequestReader::fluidforce},
        {"integrate", &RequestReader::integrate}, {"nancheck", &RequestReader::nancheck},
        {"residual", &RequestReader::residual},   {"sampler", &RequestReader::sampler},
        {"tavg", &RequestReader::tavg},           {"writer", &RequestReader::writer}};
    const std::string rest = section.name().substr(prefix.size());
    const std::string name = rest.substr(0, rest.find('-'));
    // These plugins of PyFR's only watch the flow.
    if (name == "ascent" || name == "fwh" || name == "pseudostats") return section.skip();
    if (!is_enabled(section)) return;
    const auto plugin = plugins.find(name);
    if (plugin == plugins.end()) {
      std::vector<std::string> names;
      for (const auto& entry : plugins) names.push_back(entry.first);
      section.fail("", "is not supported; the plugins are " + join(names, ", ") + suggestion(name, names));
    }
    (this->*plugin->second)(section);
  }

  /// Call after the last plugin.
  void finish() {
    triggers_.check_sources();
    for (int k = 0; k < std::ssize(model_.outlets); ++k) {
      Section& section = ini_[model_.outlets[k].section];
      if (section.has("file")) requests_.outlet_logs[k] = table_file(section, section.name());
    }
    // A case that has taken one of these names keeps it.
    const auto is_taken = [&](const char* file) { return files_.contains(file); };
    requests_.walls = model_.free_stream && std::ranges::any_of(model_.boundaries, &Boundary::is_wall) &&
                      std::ranges::none_of(wall_files, is_taken);
    if (!requests_.walls) return;
    requests_.files.insert(requests_.files.end(), wall_files.begin(), wall_files.end());
    requests_.gradients |= model_.viscous;
  }

  static constexpr std::string_view prefix = "soln-plugin-";

 private:
  void claim(Section& section, const std::string& key, const std::string& file) {
    if (!files_.insert(file).second) section.fail(key, "names a file that another plugin writes too");
  }

  /// A case from another machine may name any place, but results go only to the output folder.
  std::string within_output(Section& section, const std::filesystem::path& given) {
    const std::filesystem::path file = given.lexically_normal();
    if (file.is_relative() && !file.string().starts_with("../")) return file;
    notes_.push_back(fmt::format("{}: [{}] writes {} in the output folder, not in {}", section.where().text(),
                                 section.name(), file.filename().string(), file.parent_path().string()));
    return file.filename();
  }

  static int every(Section& section) { return section.integer("nsteps", 1, INT_MAX); }

  TableRequest table_file(Section& section, const std::string& name) {
    std::string given = section.text("file");
    if (!given.ends_with(".csv")) given += ".csv";
    const std::string file = within_output(section, given);
    claim(section, "file", file);
    requests_.files.push_back(file);
    return {.name = name,
            .file = file,
            .given_file = given,
            .header = section.flag("file-header", section.flag("header", true)),
            .every = 1};
  }

  TableRequest table(Section& section, bool periodic = true) {
    TableRequest request = table_file(section, section.name().substr(prefix.size()));
    if (periodic) request.every = every(section);
    request.gating = triggers_.read_gating(section, false);
    request.publisher = section.text("publish-as", "");
    return request;
  }

  SeriesRequest series(Section& section) {
    std::string pattern = within_output(
        section, std::filesystem::path(section.text("basedir", ".")) / section.text("basename"));
    if (pattern.ends_with(".pyfrs")) pattern.resize(pattern.rfind('.'));
    SeriesRequest request{.name = section.name().substr(prefix.size()),
                          .pattern = pattern,
                          .gating = triggers_.read_gating(section, true),
                          .region = read_written_region(section, model_.mesh)};
    const bool is_triggered = request.gating.writes >= 0 || section.text("trigger-action", "") == "gate";
    if (section.has("dt-out") || !is_triggered) request.interval = section.positive("dt-out");
    if (section.has("boundary")) {
      request.boundary = model_.mesh.find_boundary(section.text("boundary"));
      if (request.boundary < 0)
        section.fail("boundary", "is not in the mesh, which has: " + join(model_.mesh.boundaries, ", "));
    }
    try {
      request.file(0, 0);
    } catch (const std::runtime_error&) {
      section.fail("basename", "may hold only the fields t and n, as in flow-{t:.2f} or flow-{n:03d}");
    }
    claim(section, "basename", pattern);
    requests_.files.push_back(request.name + ".pvd");
    return request;
  }

  bool gradient_flag(Section& section, const std::string& key) {
    if (section.flag(key, false)) need_gradients(section, key, model_);
    return section.flag(key, false);
  }

  NamedFormulas fields(Section& section, const std::string& start) {
    expr::Scope scope = make_field_scope(ini_, model_);
    NamedFormulas result{section.keys(start), {}};
    if (result.names.empty()) section.fail("", fmt::format("has no key that starts with {}", start));
    for (const std::string& key : result.names) {
      result.formulas.push_back(read_formula(section, key, scope));
      need_gradients_of(result.formulas.back(), section, key, model_);
    }
    return result;
  }

  void publish(const TableRequest& table, const std::vector<std::string>& names) {
    for (const std::string& name : names) triggers_.offer(table.published_name(name));
  }

  void nancheck(Section& section) {
    requests_.check_every = every(section);
    if (section.has("trigger-set"))
      requests_.nan_trigger = triggers_.find(section.text("trigger-set"), section, "trigger-set");
  }

  void dtstats(Section& section) { requests_.step_logs.push_back(table(section, false)); }

  void residual(Section& section) {
    requests_.residuals.push_back({table(section), read_norm(section, 2)});
    publish(requests_.residuals.back().table, model_.conserved_names());
  }

  void writer(Section& section) {
    requests_.snapshots.push_back({series(section), gradient_flag(section, "write-gradients")});
  }

  void integrate(Section& section) {
    IntegralRequest request{.table = table(section),
                            .integrands = fields(section, "int-"),
                            .rules = read_volume_rules(ini_, section, model_),
                            .region = read_region(section, model_.mesh)};
    if (to_lower(section.text("norm", "none")) != "none") request.norm = read_norm(section, 2);
    publish(request.table, request.integrands.names);
    requests_.integrals.push_back(request);
  }

  void sampler(Section& section) {
    requests_.samples.push_back({.table = table(section),
                                 .probes = read_probes(section, "samp-pts", model_),
                                 .primitive = section.choice("format", {"primitive", "conservative"}, 0) == 0,
                                 .gradients = gradient_flag(section, "sample-gradients")});
  }

  void fluidforce(Section& section) {
    const std::vector<std::string>& names = model_.mesh.boundaries;
    const std::size_t start =
        std::min(section.name().size(), prefix.size() + std::string_view("fluidforce-").size());
    const auto found = std::ranges::find(names, to_lower(section.name().substr(start)));
    if (found == names.end())
      section.fail("", "must end in the name of a boundary; the mesh has: " + join(names, ", "));
    ForceRequest request{table(section), static_cast<int>(found - names.begin())};
    for (const Discretisation& group : model_.groups) {
      for (const auto& entry : group.points.faces) {
        const Topology& face = topology(entry.first);
        const auto rule = read_rule(section, face, ini_["solver-interfaces-" + face.name].text("flux-pts"));
        request.rules[face.shape] = rule.value_or(exact_rule(face, 2 * model_.order + 1));
      }
    }
    if (section.has("morigin"))
      request.moment_origin = to_point(section.tuples("morigin", model_.mesh.dimension)[0]);
    requests_.gradients |= model_.viscous;
    const bool moments = request.moment_origin.has_value();
    publish(request.table, force_columns(model_.mesh.dimension, moments, "p"));
    if (model_.viscous) publish(request.table, force_columns(model_.mesh.dimension, moments, "v"));
    requests_.forces.push_back(request);
  }

  void tavg(Section& section) {
    AverageRequest request{series(section),
                           section.number("tstart", 0),
                           every(section),
                           section.choice("mode", {"windowed", "continuous"}, 0) == 1,
                           section.choice("std-mode", {"summary", "all"}, 0) == 1,
                           fields(section, "avg-")};
    expr::Scope scope = make_scope(ini_, model_);
    std::vector<std::string> ambiguous;
    for (const std::string& key : request.averaged.names) {
      request.means.push_back(model_.graph->variable(fmt::format("mean[{}]", request.means.size())));
      const std::string name = key.substr(key.find('-') + 1);
      if (scope.has(name)) {
        ambiguous.push_back(name);
      } else {
        scope.bind(name, request.means.back());
      }
    }
    request.derived.names = section.keys("fun-avg-");
    for (const std::string& key : request.derived.names) {
      request.derived.formulas.push_back(read_formula(section, key, scope));
      for (const expr::Token& token : expr::tokenize(section.text(key), section.where(key))) {
        if (std::ranges::count(ambiguous, token.text) == 0) continue;
        section.fail(key, fmt::format("uses {0}, which hides the mean avg-{0}; rename one", token.text));
      }
    }
    requests_.averages.push_back(request);
  }

  Ini& ini_;
  Case& model_;
  Requests& requests_;
  std::vector<std::string>& notes_;
  std::set<std::string> files_;
  TriggerReader triggers_;
};

}  // namespace

std::vector<Probe> read_probes(Section& section, const std::string& key, const Case& model) {
  std::vector<Probe> probes;
  for (const auto& x : section.tuples(key, model.mesh.dimension)) {
    const auto probe = locate(model, to_point(x));
    if (!probe) section.fail(key, "has " + model.mesh.describe(to_point(x)) + ", which is outside the mesh");
    probes.push_back(*probe);
  }
  return probes;
}

expr::Scope make_field_scope(Ini& ini, const Case& model) {
  expr::Scope scope = make_scope(ini, model);
  bind_names(scope, model.primitive_names(), model.variables.primitive);
  bind_names(scope, model.gradient_names(model.primitive_names()), model.variables.gradient);
  return scope;
}

void need_gradients(Section& section, const std::string& key, Case& model) {
  if (!model.viscous) section.fail(key, "needs gradients, which only system = navier-stokes computes");
  model.requests.gradients = true;
}

void need_gradients_of(expr::Expr formula, Section& section, const std::string& key, Case& model) {
  for (const expr::Expr slope : model.variables.gradient) {
    if (expr::depends_on(formula, slope)) need_gradients(section, key, model);
  }
}

void read_requests(Ini& ini, Case& model) {
  RequestReader reader(ini, model);
  for (const std::string& name : ini.names(std::string(RequestReader::prefix))) reader.read(ini[name]);
  reader.finish();
}

}  // namespace fluvia::cfd
