#include "reservoir/deck/layouts.hpp"

#include <map>

#include "base/text.hpp"
#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

const std::vector<KeywordLayout>& keyword_layouts() {
  static const auto all = [] {
    std::vector<KeywordLayout> table;
    const auto add = [&](const std::vector<KeywordLayout>& part) {
      table.insert(table.end(), part.begin(), part.end());
    };
    add(grid_layouts());
    add(property_layouts());
    add(solution_layouts());
    for (const ModuleReader& module : known_modules()) add(module.layouts);
    return table;
  }();
  return all;
}

std::span<const Item> layout_of(std::string_view keyword) {
  static const auto index = [] {
    std::map<std::string, std::span<const Item>, std::less<>> by_name;
    for (const KeywordLayout& layout : keyword_layouts()) {
      for (const std::string& name : words(layout.keywords)) by_name[name] = layout.items;
    }
    return by_name;
  }();
  const auto found = index.find(keyword);
  return found != index.end() ? found->second : std::span<const Item>();
}

std::vector<Item> joined(std::initializer_list<std::vector<Item>> parts) {
  std::vector<Item> all;
  for (const std::vector<Item>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

std::vector<Item> box_and_side() {
  std::vector<Item> items;
  for (const char* limit : {"i1", "i2", "j1", "j2", "k1", "k2"})
    items.push_back(derived(limit, as::number, "the grid's"));
  items.push_back({"side"});
  return items;
}

}  // namespace fluvia::reservoir
