#pragma once

#include <set>

#include "cfd/input/reader.hpp"

namespace fluvia::cfd {

/// Reads the sections [trigger-NAME] as plugins ask for them, so that each follows those that it depends on.
class TriggerReader {
 public:
  TriggerReader(Ini& ini, Case& model) : ini_(ini), model_(model), triggers_(model.requests.triggers) {}

  /// `trigger` and `trigger-action`, and for a plugin that `can_write` out of turn, `trigger-write`.
  Gating read_gating(Section& plugin, bool can_write);
  /// The trigger `name`, which `key` of the section asks for.
  int find(const std::string& name, Section& section, const std::string& key);
  /// Says that a plugin publishes a value under that name.
  void offer(const std::string& name) { offered_.push_back(name); }
  /// Call after the last plugin. Refuses a trigger that uses a value which none offers.
  void check_sources();

 private:
  Trigger read(Section& section, const std::string& name);
  void read_expression(Section& section, Trigger& trigger);
  void read_reduction(Section& section, Trigger& trigger);
  std::vector<int> find_all(const std::string& names, Section& section, const std::string& key);
  /// The place of a value in `Requests::published`.
  int source(const std::string& name, Section& section, const std::string& key);

  Ini& ini_;
  Case& model_;
  std::vector<Trigger>& triggers_;
  std::set<std::string> begun_;
  std::vector<std::string> offered_;
  std::vector<std::pair<Section*, std::string>> users_;  ///< The first key that asks for each value.
};

}  // namespace fluvia::cfd
