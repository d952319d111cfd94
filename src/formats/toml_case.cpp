#include "formats/toml_case.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/calendar.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "formats/data_checksums.hpp"

namespace fluvia::formats {

struct TomlValue::Node {
  enum class Kind { table, list, number, text, boolean, date, data };

  Kind kind = Kind::table;
  std::string key;
  Location where;
  double number = 0;
  std::string text;
  std::vector<Node> children;
  std::shared_ptr<const NumberArray> array;
  std::shared_ptr<const DataTable> rows;
  std::shared_ptr<const MeshArrays> mesh;
};

namespace {

using Node = TomlValue::Node;
using Kind = Node::Kind;

/// What comes from `--set` has no lines.
Node plain(const toml::node& source, std::string_view key, const std::string& file, bool has_lines) {
  Node node{.key = std::string(key), .where = {file}};
  if (has_lines) {
    node.where.line = static_cast<int>(source.source().begin.line);
    node.where.column = static_cast<int>(source.source().begin.column);
  }
  if (const auto* table = source.as_table()) {
    for (const auto& [name, value] : *table) node.children.push_back(plain(value, name, file, has_lines));
    std::stable_sort(node.children.begin(), node.children.end(), [](const Node& a, const Node& b) {
      return std::pair(a.where.line, a.where.column) < std::pair(b.where.line, b.where.column);
    });
  } else if (const auto* list = source.as_array()) {
    node.kind = Kind::list;
    for (const auto& item : *list) node.children.push_back(plain(item, key, file, has_lines));
  } else if (const auto* text = source.as_string()) {
    node.kind = Kind::text;
    node.text = text->get();
  } else if (const auto* truth = source.as_boolean()) {
    node.kind = Kind::boolean;
    node.number = truth->get();
  } else if (source.is_number()) {
    node.kind = Kind::number;
    node.number =
        source.is_integer() ? static_cast<double>(**source.as_integer()) : **source.as_floating_point();
  } else {
    node.kind = Kind::date;
    std::ostringstream stamp;
    stamp << toml::node_view(source);
    node.text = stamp.str();
  }
  return node;
}

/// A program's value, whose place is its dotted `name`.
Node node_of(const KeyValue& value, const std::string& key, const std::string& name) {
  Node node{.kind = Kind::data, .key = key, .where = {name}};
  const KeyValue::Content& content = value.content();
  if (const auto* entries = std::get_if<KeyValue::Section>(&content)) {
    node.kind = Kind::table;
    for (const auto& [inner, entry] : *entries)
      node.children.push_back(node_of(entry, inner, fmt::format("{}.{}", name, inner)));
  } else if (const auto* items = std::get_if<KeyValue::List>(&content)) {
    node.kind = Kind::list;
    for (const KeyValue& item : *items)
      node.children.push_back(node_of(item, key, fmt::format("{}[{}]", name, node.children.size())));
  } else if (const auto* text = std::get_if<std::string>(&content)) {
    node.kind = Kind::text;
    node.text = *text;
  } else if (const auto* truth = std::get_if<bool>(&content)) {
    node.kind = Kind::boolean;
    node.number = *truth;
  } else if (const auto* number = std::get_if<double>(&content)) {
    node.kind = Kind::number;
    node.number = *number;
  } else if (const auto* array = std::get_if<std::shared_ptr<const NumberArray>>(&content)) {
    node.array = *array;
  } else if (const auto* rows = std::get_if<std::shared_ptr<const DataTable>>(&content)) {
    node.rows = *rows;
  } else {
    node.mesh = std::get<std::shared_ptr<const MeshArrays>>(content);
  }
  return node;
}

Node override_value(const std::string& text, const std::string& origin) {
  try {
    return plain(*toml::parse("value = " + text).get("value"), "", origin, false);
  } catch (const toml::parse_error&) {
    return {.kind = Kind::text, .where = {origin}, .text = text};
  }
}

void apply_override(Node& table, const std::string& key, Node value) {
  if (table.kind != Kind::table) throw InputError(value.where, table.key + " is not a table");
  const auto find = [&](const std::string& name) {
    return std::find_if(table.children.begin(), table.children.end(),
                        [&](const Node& child) { return child.key == name; });
  };
  // A key of the file may itself hold a dot, as "membrane.V" does.
  const std::string head = find(key) != table.children.end() ? key : key.substr(0, key.find('.'));
  if (find(head) == table.children.end()) table.children.push_back({.key = head, .where = value.where});
  if (head != key) return apply_override(*find(head), key.substr(head.size() + 1), std::move(value));
  value.key = key;
  *find(head) = std::move(value);
}

std::string describe(const Node& node) {
  switch (node.kind) {
    case Kind::table: return "a table";
    case Kind::list: return "a list";
    case Kind::number: return fmt::format("{}", node.number);
    case Kind::text: return fmt::format("the text \"{}\"", node.text);
    case Kind::boolean: return node.number != 0 ? "true" : "false";
    case Kind::date: return "a date";
    default:
      if (node.array) return checksum_text(*node.array);
      return node.rows ? checksum_text(*node.rows) : checksum_text(*node.mesh);
  }
}

std::string leaf_text(const Node& node, const std::filesystem::path& folder) {
  if (node.kind == Kind::list) {
    std::vector<std::string> items;
    for (const Node& item : node.children) items.push_back(leaf_text(item, folder));
    return "[" + join(items, ", ") + "]";
  }
  if (node.kind != Kind::text && node.kind != Kind::date) return describe(node);
  std::error_code ignored;
  const bool is_file = node.text.find('.') != std::string::npos &&
                       std::filesystem::is_regular_file(find_file(folder, node.text), ignored);
  return is_file ? "a file" : node.text;
}

bool holds_table(const Node& node) {
  return node.kind == Kind::table || std::ranges::any_of(node.children, holds_table);
}

void flatten(const Node& node, const std::string& name, const std::filesystem::path& folder,
             std::map<std::string, std::string>& values) {
  if (!holds_table(node)) {
    values[name] = leaf_text(node, folder);
    return;
  }
  for (std::size_t k = 0; k < node.children.size(); ++k) {
    const std::string key = node.kind == Kind::table ? node.children[k].key : std::to_string(k + 1);
    flatten(node.children[k], name.empty() ? key : fmt::format("{}.{}", name, key), folder, values);
  }
}

Node parse_case_file(const std::filesystem::path& path) {
  Node root;
  try {
    root = plain(toml::parse(read_text(path)), "", path.string(), true);
  } catch (const toml::parse_error& fault) {
    const auto [line, column] = fault.source().begin;
    const std::string what(fault.description());
    const bool escape = what.find("escape sequence") != std::string::npos;
    throw InputError({path.string(), static_cast<int>(line), static_cast<int>(column)},
                     what + (escape ? "; write a path with / or in 'single quotes'" : ""));
  }
  root.where = {path.string()};
  return root;
}

}  // namespace

TomlValue read_toml_case(const CaseKeys& keys, const std::map<std::string, std::string>& overrides) {
  return TomlValue::changed(keys.file.empty() ? Node() : parse_case_file(keys.file), keys.changes, overrides);
}

TomlValue toml_overrides(const std::map<std::string, std::string>& overrides,
                         const KeyValue::Section& changes) {
  return TomlValue::changed({.where = {"--set"}}, changes, overrides);
}

TomlValue TomlValue::changed(Node root, const KeyValue::Section& changes,
                             const std::map<std::string, std::string>& overrides) {
  for (const auto& [key, change] : changes) apply_override(root, key, node_of(change, key, key));
  for (const auto& [key, text] : overrides) apply_override(root, key, override_value(text, "--set " + key));
  TomlValue value;
  value.root_ = std::make_shared<const Node>(std::move(root));
  value.node_ = value.root_.get();
  value.location_ = value.root_->where;
  return value;
}

bool TomlValue::exists() const { return node_ != nullptr; }
bool TomlValue::is_number() const { return exists() && node_->kind == Kind::number; }
bool TomlValue::is_text() const { return exists() && node_->kind == Kind::text; }
bool TomlValue::is_list() const {
  return exists() && (node_->kind == Kind::list || (node_->array && node_->array->shape.size() == 1));
}
bool TomlValue::is_table() const { return exists() && node_->kind == Kind::table; }
const NumberArray* TomlValue::array() const { return exists() ? node_->array.get() : nullptr; }
const MeshArrays* TomlValue::mesh() const { return exists() ? node_->mesh.get() : nullptr; }
bool TomlValue::has_rows() const { return is_text() || (exists() && node_->rows); }

Location TomlValue::location() const { return {location_.file, location_.line}; }

Location TomlValue::text_location() const {
  return {location_.file, location_.line, location_.column + (is_text() && location_.column > 0)};
}

void TomlValue::fail(const std::string& what) const {
  const bool names_its_place = location_.line == 0 && name_.starts_with(location_.file);
  throw InputError(names_its_place ? Location() : location(), name_ + " " + what);
}

void TomlValue::require(bool holds, const std::string& kind) const {
  if (!exists()) fail("is missing; it must be " + kind);
  if (!holds) fail(fmt::format("must be {}, not {}", kind, describe(*node_)));
}

TomlValue TomlValue::child(const Node* node, const std::string& key, const std::string& name) const {
  TomlValue value;
  value.root_ = root_;
  value.node_ = node;
  value.location_ = node != nullptr ? node->where : location_;
  value.key_ = key;
  value.name_ = name;
  return value;
}

TomlValue TomlValue::operator[](const std::string& key) const {
  const Node* found = nullptr;
  if (exists()) {
    require(is_table(), "a table");
    for (const Node& entry : node_->children) found = entry.key == key ? &entry : found;
  }
  return child(found, key, name_.empty() ? key : name_ + "." + key);
}

std::vector<TomlValue> TomlValue::entries() const {
  if (!exists()) return {};
  require(is_table(), "a table");
  std::vector<TomlValue> result;
  for (const Node& entry : node_->children) {
    result.push_back(child(&entry, entry.key, name_.empty() ? entry.key : name_ + "." + entry.key));
  }
  return result;
}

std::vector<TomlValue> TomlValue::items() const {
  if (!exists()) return {};
  if (!is_list()) return {*this};
  std::vector<TomlValue> result;
  std::shared_ptr<Node> made;
  if (node_->array) {
    made = std::make_shared<Node>();
    for (const double value : node_->array->values)
      made->children.push_back({.kind = Kind::number, .where = location_, .number = value});
  }
  for (const Node& item : (made ? *made : *node_).children)
    result.emplace_back(child(&item, key_, name_)).list_ = made;
  return result;
}

std::map<std::string, std::string> TomlValue::flattened() const {
  std::map<std::string, std::string> values;
  if (exists()) flatten(*node_, name_, std::filesystem::path(root_->where.file).parent_path(), values);
  return values;
}

TomlValue TomlValue::allow_only(const std::vector<std::string>& keys) const {
  for (const TomlValue& entry : entries()) {
    if (std::find(keys.begin(), keys.end(), entry.key()) != keys.end()) continue;
    const std::string nearest = suggestion(entry.key(), keys);
    throw InputError(
        entry.location(),
        fmt::format("unknown key \"{}\"{}{}", entry.key(), name_.empty() ? "" : " in [" + name_ + "]",
                    nearest.empty() ? "; the keys are " + join(keys, ", ") : nearest));
  }
  return *this;
}

double TomlValue::number() const {
  require(is_number() && std::isfinite(node_->number), "a number");
  return node_->number;
}

double TomlValue::positive() const {
  require(is_number() && number() > 0, "a number above 0");
  return number();
}

double TomlValue::non_negative() const {
  require(is_number() && number() >= 0, "a number, 0 or more");
  return number();
}

long long TomlValue::integer(long long lowest, long long highest) const {
  require(is_number() && number() == std::floor(number()) && std::abs(number()) < 0x1p63 &&
              number() >= static_cast<double>(lowest) && number() <= static_cast<double>(highest),
          fmt::format("a whole number from {} to {}", lowest, highest));
  return static_cast<long long>(number());
}

bool TomlValue::boolean() const {
  require(exists() && node_->kind == Kind::boolean, "true or false");
  return node_->number != 0;
}

std::string TomlValue::text() const {
  require(is_text(), "a text in quotes");
  return node_->text;
}

std::string TomlValue::choice(const std::vector<std::string>& choices) const {
  const std::string kind = "one of " + join(choices, ", ");
  require(is_text(), kind);
  for (const std::string& candidate : choices) {
    if (to_lower(candidate) == to_lower(trim(node_->text))) return candidate;
  }
  fail(fmt::format("must be {}, not \"{}\"{}", kind, node_->text, suggestion(node_->text, choices)));
}

std::filesystem::path TomlValue::path() const {
  require(is_text() && !node_->text.empty(), "a file name in quotes");
  std::filesystem::path file = find_file(std::filesystem::path(root_->where.file).parent_path(), node_->text);
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) {
    const bool is_number = node_->text.find_first_not_of("0123456789.+-") == std::string::npos;
    fail(fmt::format("names {}, which does not exist{}", file.string(),
                     is_number ? "; a number takes no quotes" : ""));
  }
  return file;
}

TableSource TomlValue::rows() const {
  if (exists() && node_->rows) return {.name = location_.file, .held = node_->rows};
  return {.name = path()};
}

double TomlValue::time_stamp() const {
  const auto seconds = exists() ? parse_time_stamp(node_->text) : std::nullopt;
  if (!seconds) fail("must be a date and a time, such as 2024-05-01T06:30:00");
  return *seconds;
}

std::string TomlValue::formula() const {
  require(is_text() || is_number(), "a number, or a formula in quotes");
  return is_text() ? node_->text : fmt::format("{}", number());
}

std::vector<double> TomlValue::numbers() const {
  require(is_list() || is_number(), "a list of numbers");
  std::vector<double> result;
  for (const TomlValue& item : items()) result.push_back(item.number());
  return result;
}

}  // namespace fluvia::formats
