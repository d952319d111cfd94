#include "cfd/input/ini.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"

namespace fluvia::cfd {
namespace {

/// A comment starts a line or follows a space.
std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool after_space = i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t';
    if (after_space && (line[i] == ';' || line[i] == '#')) return line.substr(0, i);
  }
  return line;
}

}  // namespace

const Section::Entry* Section::find(const std::string& key) const {
  const auto entry = std::ranges::find(entries_, key, &Entry::key);
  return entry == entries_.end() ? nullptr : &*entry;
}

Location Section::where(const std::string& key) const {
  return find(key) != nullptr ? find(key)->where : where_;
}

void Section::fail(const std::string& key, const std::string& what) const {
  throw InputError({where(key).file, where(key).line},
                   fmt::format("[{}] {}{}{}", name_, key, key.empty() ? "" : " ", what));
}

bool Section::has(const std::string& key) {
  asked_.push_back(key);
  return find(key) != nullptr;
}

std::vector<std::string> Section::keys(const std::string& prefix) const {
  std::vector<std::string> found;
  for (const Entry& entry : entries_) {
    if (entry.key.starts_with(prefix)) found.push_back(entry.key);
  }
  return found;
}

std::string Section::expand(const std::string& key, int depth) {
  constexpr int deepest = 10;
  if (depth > deepest) fail(key, "is defined in terms of itself");
  Entry& entry = *std::ranges::find(entries_, key, &Entry::key);
  entry.used = true;
  std::string value = entry.value;
  for (std::size_t at = value.find("%("); at != std::string::npos; at = value.find("%(", at)) {
    const std::size_t end = value.find(')', at);
    if (end == std::string::npos || value[end + 1] != 's')
      fail(key, "has a broken substitution; write %(name)s");
    const std::string name = value.substr(at + 2, end - at - 2);
    if (find(name) == nullptr)
      fail(key, fmt::format("uses %({})s, which this section lacks{}", name, suggestion(name, keys())));
    value.replace(at, end + 2 - at, expand(name, depth + 1));
  }
  return value;
}

std::string Section::text(const std::string& key, const std::optional<std::string>& fallback) {
  if (has(key)) return expand(key, 0);
  for (const Entry& entry : entries_) {
    if (!entry.used && !fallback && to_lower(entry.key) == to_lower(key))
      fail(entry.key, fmt::format("must be written {}: letter case counts", key));
  }
  if (!fallback) fail(key, "is missing");
  return *fallback;
}

double Section::number(const std::string& key, std::optional<double> fallback) {
  if (!has(key) && fallback) return *fallback;
  const auto value = parse_number(trim(text(key)));
  if (!value) fail(key, fmt::format("must be a number, such as 1.5 or 2e-3, not \"{}\"", text(key)));
  return *value;
}

double Section::positive(const std::string& key, std::optional<double> fallback) {
  const double value = number(key, fallback);
  if (value <= 0) fail(key, "must be above 0");
  return value;
}

int Section::integer(const std::string& key, int lowest, int highest, std::optional<int> fallback) {
  if (!has(key) && fallback) return *fallback;
  const double value = number(key);
  if (value != std::floor(value) || value < lowest || value > highest) {
    fail(key, fmt::format("must be a whole number from {} to {}", lowest, highest));
  }
  return static_cast<int>(value);
}

bool Section::flag(const std::string& key, bool fallback) {
  return choice(key, {"false", "true", "no", "yes", "off", "on", "0", "1"}, fallback) % 2 == 1;
}

std::filesystem::path Section::path(const std::string& key) {
  const Location given = where(key);
  return find_file(given.line > 0 ? std::filesystem::path(given.file).parent_path() : "", text(key));
}

int Section::choice(const std::string& key, const std::vector<std::string>& choices,
                    std::optional<int> fallback) {
  if (!has(key) && fallback) return *fallback;
  const auto found = std::ranges::find(choices, to_lower(text(key)));
  if (found == choices.end())
    fail(key, fmt::format("= {} is not supported; give one of {}", text(key), join(choices, ", ")));
  return static_cast<int>(found - choices.begin());
}

std::vector<std::vector<double>> Section::tuples(const std::string& key, int size) {
  const auto refuse_form = [&] {
    fail(key, fmt::format("must give {} numbers in brackets for each point, as in {}", size,
                          size == 2 ? "(0, 1)" : "(0, 1, 2)"));
  };
  std::vector<std::vector<double>> all;
  std::vector<double> tuple;
  std::string word;
  for (const char letter : text(key) + ")") {
    if (std::string_view("[](),").find(letter) == std::string_view::npos) {
      word += letter;
      continue;
    }
    if (!trim(word).empty()) {
      if (!parse_number(trim(word))) refuse_form();
      tuple.push_back(*parse_number(trim(word)));
    }
    word.clear();
    if (letter == ',' || tuple.empty()) continue;
    if (std::ssize(tuple) != size) refuse_form();
    all.push_back(tuple);
    tuple.clear();
  }
  if (all.empty()) refuse_form();
  return all;
}

void Section::refuse(const std::string& key, const std::string& harmless) {
  if (text(key, harmless) != harmless) fail(key, fmt::format("= {} is not supported", text(key)));
}

namespace {

/// A program's value as the file would spell it.
std::string ini_text(const KeyValue& value, const std::string& name) {
  const KeyValue::Content& content = value.content();
  if (const auto* text = std::get_if<std::string>(&content)) return *text;
  if (const auto* number = std::get_if<double>(&content)) return fmt::format("{}", *number);
  if (const auto* truth = std::get_if<bool>(&content)) return *truth ? "true" : "false";
  std::vector<std::string> items;
  if (const auto* list = std::get_if<KeyValue::List>(&content)) {
    for (const KeyValue& item : *list) items.push_back(ini_text(item, name));
  } else if (const auto* array = std::get_if<std::shared_ptr<const NumberArray>>(&content);
             array != nullptr && (*array)->shape.size() == 1) {
    for (const double item : (*array)->values) items.push_back(fmt::format("{}", item));
  } else {
    throw InputError(name + " must be a number, a text or a list");
  }
  return "[" + join(items, ", ") + "]";
}

}  // namespace

Ini::Ini(const CaseKeys& keys, const std::map<std::string, std::string>& overrides)
    : file_(keys.file.string()) {
  if (!file_.empty()) parse(read_text(keys.file));
  for (const auto& [name, value] : keys.changes) set(name, ini_text(value, name), {name});
  for (const auto& [name, value] : overrides) set(name, value, {"--set " + name});
}

void Ini::set(const std::string& name, const std::string& value, const Location& where) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) throw InputError(where, "write SECTION.KEY=VALUE, as in solver.order=3");
  Section& section = find_or_add(name.substr(0, dot));
  if (section.where_.line == 0) section.where_ = where.file == name ? Location{section.name()} : where;
  const Section::Entry entry{name.substr(dot + 1), value, where};
  const auto old = std::ranges::find(section.entries_, entry.key, &Section::Entry::key);
  (old == section.entries_.end() ? section.entries_.emplace_back() : *old) = entry;
}

void Ini::parse(std::string_view text) {
  if (text.starts_with("$MeshFormat"))
    throw InputError({file_}, "this is a mesh; give the mesh first, then the .ini file");
  std::size_t key_indent = 0;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view line = trim(without_comment(whole));
    if (line.empty()) continue;
    const std::size_t indent = line.data() - whole.data();
    // No formula holds a lone equals sign, so such a line is a key that somebody has indented.
    const bool is_key =
        line.find('=') != std::string_view::npos && line.find_first_of("<>(") > line.find('=');
    if (indent > key_indent && !is_key && !sections_.empty() && !sections_.back().entries_.empty()) {
      sections_.back().entries_.back().value.append(" ").append(line);
      continue;
    }
    key_indent = indent;
    add_line(line, {file_, number, static_cast<int>(indent) + 1});
  }
}

void Ini::add_line(std::string_view line, const Location& where) {
  const Location at{where.file, where.line};
  if (line.starts_with('[') && line.ends_with(']')) {
    const std::string name(trim(line.substr(1, line.size() - 2)));
    if (const auto old = std::ranges::find(sections_, name, &Section::name); old != sections_.end()) {
      throw InputError(at, fmt::format("[{}] is already given on line {}", name, old->where_.line));
    }
    if (name == "DEFAULT")
      throw InputError(at, "[DEFAULT] is not supported; put its keys where they are used");
    sections_.emplace_back(name, at);
    return;
  }
  const std::size_t equals = line.find_first_of("=:");
  if (equals == std::string_view::npos || sections_.empty())
    throw InputError(at, "expected [section], or key = value after one");
  Section& section = sections_.back();
  const std::string key(trim(line.substr(0, equals)));
  if (section.find(key) != nullptr) {
    throw InputError(at, fmt::format("{} is already given on line {}", key, section.where(key).line));
  }
  const std::string_view value = trim(line.substr(equals + 1));
  const int column = value.empty() ? 0 : where.column + static_cast<int>(value.data() - line.data());
  section.entries_.push_back({key, std::string(value), {where.file, where.line, column}});
}

Section& Ini::find_or_add(const std::string& name) {
  const auto found = std::ranges::find(sections_, name, &Section::name);
  return found != sections_.end() ? *found : sections_.emplace_back(name, Location{file_});
}

Section& Ini::operator[](const std::string& name) {
  Section& section = find_or_add(name);
  section.used_ = true;
  return section;
}

std::vector<std::string> Ini::names(const std::string& prefix) const {
  std::vector<std::string> found;
  for (const Section& section : sections_) {
    if (section.name().starts_with(prefix)) found.push_back(section.name());
  }
  return found;
}

std::map<std::string, std::string> Ini::flattened() const {
  std::map<std::string, std::string> values;
  for (const Section& section : sections_) {
    if (!section.used_) continue;
    const bool is_plugin = section.name().starts_with("soln-plugin-");
    const bool is_writer = section.name().starts_with("soln-plugin-writer");
    for (const Section::Entry& entry : section.entries_) {
      if (!is_plugin || entry.key == "nsteps" || (is_writer && entry.key == "dt-out")) {
        values[section.name() + "." + entry.key] = entry.value;
      } else if (entry.used && entry.key != "enabled") {
        std::string& whole = values["[" + section.name() + "]"];
        whole += fmt::format("{}{} = {}", whole.empty() ? "" : ", ", entry.key, entry.value);
      }
    }
  }
  return values;
}

std::vector<std::string> Ini::unused() const {
  std::vector<std::string> remarks;
  for (const Section& section : sections_) {
    if (!section.used_) {
      remarks.push_back(
          fmt::format("{}: [{}] has no effect here and is skipped", section.where_.text(), section.name()));
      continue;
    }
    for (const Section::Entry& entry : section.entries_) {
      if (entry.used) continue;
      remarks.push_back(fmt::format("{}: [{}] {} has no effect here and is skipped{}",
                                    Location{entry.where.file, entry.where.line}.text(), section.name(),
                                    entry.key, suggestion(entry.key, section.asked_)));
    }
  }
  return remarks;
}

}  // namespace fluvia::cfd
