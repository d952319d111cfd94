#pragma once

#include <string>
#include <vector>

#include "formats/toml_case.hpp"

namespace fluvia::ode {

struct NamedValue {
  std::string name;
  formats::TomlValue value;
};

/// The entries of a table whose keys are a model's names. TOML reads `membrane.V = 1` as a table inside
/// the table, and that is undone here. A table that holds a key of a range, or of an unknown, is a value.
inline std::vector<NamedValue> named_values(const formats::TomlValue& table) {
  std::vector<NamedValue> result;
  for (const formats::TomlValue& entry : table.entries()) {
    const bool is_unknown =
        table.name().find(".parameters") != std::string::npos && entry.is_table() &&
        (entry["start"].is_number() || entry["min"].is_number() || entry["max"].is_number());
    if (!entry.is_table() || is_unknown || entry["from"] || entry["to"] || entry["count"]) {
      result.push_back({entry.key(), entry});
      continue;
    }
    for (const auto& [name, value] : named_values(entry)) result.push_back({entry.key() + "." + name, value});
  }
  return result;
}

}  // namespace fluvia::ode
