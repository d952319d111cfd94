#include "cfd/input/read_triggers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <csignal>

#include "base/text.hpp"

namespace fluvia::cfd {
namespace {

constexpr std::string_view trigger_prefix = "trigger-";
constexpr std::size_t most_triggers = 1000;

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

}  // namespace

Gating TriggerReader::read_gating(Section& plugin, bool can_write) {
  Gating gating;
  if (plugin.has("trigger")) {
    const std::string names = plugin.text("trigger");
    const bool any = names.find('|') != std::string::npos;
    if (any && names.find('&') != std::string::npos)
      plugin.fail("trigger",
                  "may join names by & or by |, but not both; a trigger of type all or any can nest them");
    const bool gates = plugin.choice("trigger-action", {"activate", "gate"}, 0) == 1;
    Trigger joined{.name = plugin.name(),
                   .kind = any ? Trigger::Kind::any : Trigger::Kind::all,
                   .mode = gates ? Trigger::Mode::level : Trigger::Mode::latch,
                   .others = find_all(names, plugin, "trigger")};
    gating.acts = static_cast<int>(triggers_.size());
    triggers_.push_back(std::move(joined));
  }
  if (can_write && plugin.has("trigger-write"))
    gating.writes = find(plugin.text("trigger-write"), plugin, "trigger-write");
  return gating;
}

std::vector<int> TriggerReader::find_all(const std::string& names, Section& section, const std::string& key) {
  std::vector<int> found;
  for (std::size_t start = 0; start < names.size();) {
    const std::size_t end = std::min(names.find_first_of("&| \t", start), names.size());
    if (end > start) found.push_back(find(names.substr(start, end - start), section, key));
    start = end + 1;
  }
  if (found.empty()) section.fail(key, "names no trigger");
  return found;
}

int TriggerReader::find(const std::string& name, Section& section, const std::string& key) {
  const std::string whole = std::string(trigger_prefix) + name;
  if (const auto known = std::ranges::find(triggers_, whole, &Trigger::name); known != triggers_.end())
    return static_cast<int>(known - triggers_.begin());
  const std::vector<std::string> sections = ini_.names(std::string(trigger_prefix));
  if (std::ranges::count(sections, whole) == 0)
    section.fail(key,
                 fmt::format("names {}, but there is no [{}]{}", name, whole, suggestion(whole, sections)));
  if (!begun_.insert(name).second)
    section.fail(key, fmt::format("makes the trigger {} depend on itself", name));
  if (begun_.size() > most_triggers)
    section.fail(key, fmt::format("makes more than {} triggers", most_triggers));
  Trigger trigger = read(ini_[whole], whole);
  triggers_.push_back(std::move(trigger));
  return static_cast<int>(triggers_.size()) - 1;
}

Trigger TriggerReader::read(Section& section, const std::string& name) {
  using enum Trigger::Kind;
  Trigger trigger{.name = name};
  trigger.kind = static_cast<Trigger::Kind>(
      section.choice("type", {"manual", "time", "wallclock", "signal", "file", "expression", "field", "point",
                              "steady", "duration", "all", "any"}));
  switch (trigger.kind) {
    case manual: break;
    case time:
    case wallclock: trigger.threshold = section.number("t"); break;
    case signal:
      trigger.signal =
          section.choice("signal", {"usr1", "usr2", "sigusr1", "sigusr2"}) % 2 == 0 ? SIGUSR1 : SIGUSR2;
      break;
    case file:
      trigger.file = section.path("path");
      trigger.watch =
          static_cast<Trigger::Watch>(section.choice("watch", {"exists", "mtime", "ctime", "atime"}, 0));
      if (trigger.watch != Trigger::Watch::exists) trigger.mode = Trigger::Mode::level;
      break;
    case expression: read_expression(section, trigger); break;
    case field:
      read_reduction(section, trigger);
      trigger.rules = read_volume_rules(ini_, section, model_);
      trigger.region = read_region(section, model_.mesh);
      break;
    case point:
      read_reduction(section, trigger);
      trigger.probes = read_probes(section, "pts", model_);
      break;
    case steady:
      trigger.source = source(section.text("source"), section, "source");
      trigger.window = section.integer("window", 2, 1'000'000);
      trigger.threshold = section.positive("tolerance");
      trigger.criterion =
          static_cast<Trigger::Criterion>(section.choice("criterion", {"range", "gradient", "std"}, 0));
      break;
    case duration:
      trigger.others = {find(section.text("after"), section, "after")};
      trigger.counts_steps = section.has("steps");
      trigger.threshold =
          trigger.counts_steps ? section.integer("steps", 0, INT_MAX) : section.number("duration");
      break;
    case all:
    case any: trigger.others = find_all(section.text("triggers"), section, "triggers"); break;
  }
  trigger.mode = static_cast<Trigger::Mode>(
      section.choice("mode", {"latch", "level", "edge"}, static_cast<int>(trigger.mode)));
  return trigger;
}

void TriggerReader::read_expression(Section& section, Trigger& trigger) {
  expr::Graph& graph = *model_.graph;
  const auto published = [&](std::size_t k) { return graph.variable(fmt::format("published[{}]", k)); };
  expr::Scope scope = make_scope(ini_, model_);
  trigger.inputs = {model_.variables.time, graph.variable("dt"), graph.variable("step")};
  if (!scope.has("dt")) scope.bind("dt", trigger.inputs[1]);
  if (!scope.has("step")) scope.bind("step", trigger.inputs[2]);
  // A formula's names have no dots, so forces.px becomes forces_px.
  std::string text = section.text("condition");
  for (auto start = text.begin(); start != text.end(); start = std::find_if(start, text.end(), is_in_name)) {
    const auto end = std::find_if_not(start, text.end(), is_in_name);
    const std::string word(start, end);
    if (word.find('.') != std::string::npos && std::isalpha(static_cast<unsigned char>(word[0])) != 0) {
      std::replace(start, end, '.', '_');
      if (const std::string name(start, end); !scope.has(name))
        scope.bind(name, published(source(word, section, "condition")));
    }
    start = end;
  }
  trigger.condition = expr::as_number(scope.parse(text, section.where("condition")));
  for (const expr::Expr axis : model_.variables.position) {
    if (expr::depends_on(trigger.condition, axis))
      section.fail("condition", "uses a coordinate, which needs type = field or point");
  }
  for (std::size_t k = 0; k < model_.requests.published.size(); ++k) trigger.inputs.push_back(published(k));
}

void TriggerReader::read_reduction(Section& section, Trigger& trigger) {
  const std::vector<std::string> reductions = {"min", "max", "avg", "sum", "l2norm"};
  const std::string text = section.text("condition");
  const std::size_t opening = text.find('(');
  const std::size_t comparison = text.find_last_of("<>");
  const auto reduction = std::ranges::find(reductions, trim(text.substr(0, opening)));
  if (reduction == reductions.end() || comparison == std::string::npos || comparison < opening)
    section.fail("condition", "must compare min, max, avg, sum or l2norm of a formula, as in max(p) > 2");
  trigger.reduction = static_cast<Trigger::Reduction>(reduction - reductions.begin());
  const Location where = section.where("condition");
  expr::Scope scope = make_field_scope(ini_, model_);
  trigger.quantity = expr::as_number(scope.parse(text.substr(opening, comparison - opening), where));
  need_gradients_of(trigger.quantity, section, "condition", model_);

  const bool inclusive = text[comparison + 1] == '=';
  const double bound = scope.number(text.substr(comparison + (inclusive ? 2 : 1)), where);
  trigger.inputs = {model_.graph->variable("reduced")};
  const expr::Expr excess = text[comparison] == '>' ? trigger.inputs[0] - bound : bound - trigger.inputs[0];
  trigger.condition = expr::as_number(inclusive ? 0 <= excess : 0 < excess);
  trigger.every = section.integer("nsteps", 1, INT_MAX, 1);
}

int TriggerReader::source(const std::string& name, Section& section, const std::string& key) {
  std::vector<std::string>& published = model_.requests.published;
  const auto place = std::ranges::find(published, name) - published.begin();
  if (place == std::ssize(published)) {
    published.push_back(name);
    users_.emplace_back(&section, key);
  }
  return static_cast<int>(place);
}

void TriggerReader::check_sources() {
  for (std::size_t k = 0; k < users_.size(); ++k) {
    const std::string& name = model_.requests.published[k];
    if (std::ranges::count(offered_, name) > 0) continue;
    users_[k].first->fail(users_[k].second, fmt::format("uses {}, which no plugin has under publish-as{}",
                                                        name, suggestion(name, offered_)));
  }
}

}  // namespace fluvia::cfd
