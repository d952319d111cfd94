#include "formats/deck/keyword.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace fluvia::deck {
namespace {

constexpr std::array<std::string_view, 9> section_names{"",        "RUNSPEC",  "GRID",    "EDIT",    "PROPS",
                                                        "REGIONS", "SOLUTION", "SUMMARY", "SCHEDULE"};

}  // namespace

std::string_view section_name(Section section) { return section_names[static_cast<int>(section)]; }

std::optional<Section> section_named(std::string_view name) {
  const auto found = std::find(section_names.begin() + 1, section_names.end(), name);
  if (found == section_names.end()) return std::nullopt;
  return static_cast<Section>(found - section_names.begin());
}

Record::Record(std::string keyword, Location where, std::vector<std::optional<std::string>> items)
    : keyword_(std::move(keyword)),
      where_(std::move(where)),
      items_(std::move(items)),
      read_(items_.size()) {}

const std::string& Record::text(int item) const {
  if (!has(item)) fail(fmt::format("item {} has no default; give it a value", item));
  read_[item - 1] = true;
  return *items_[item - 1];
}

std::string Record::given_items() const {
  std::string text;
  for (int item = 1; item <= size(); ++item) {
    if (has(item)) text += fmt::format("{}={}\n", item, *items_[item - 1]);
  }
  return text;
}

std::string Record::word(int item) const { return to_upper(text(item)); }

std::string Record::word(int item, std::string_view fallback) const {
  return has(item) ? word(item) : std::string(fallback);
}

double Record::number(int item) const {
  const std::optional<double> value = parse_number(text(item));
  if (!value) fail(fmt::format("item {} must be a number, not \"{}\"", item, text(item)));
  return *value;
}

int Record::integer(int item) const {
  const double value = number(item);
  if (value != std::trunc(value) || std::abs(value) > 2e9) {
    fail(fmt::format("item {} must be a whole number, not {}", item, text(item)));
  }
  return static_cast<int>(value);
}

bool Record::yes(int item, bool fallback) const { return choice(item, {"NO", "YES"}, int{fallback}) == 1; }

int Record::choice(int item, const std::vector<std::string>& words, std::optional<int> fallback) const {
  if (!has(item) && fallback) return *fallback;
  const std::string given = word(item);
  auto found = std::find(words.begin(), words.end(), given);
  if (found == words.end()) {
    const auto begins = [&](const std::string& known) { return known.starts_with(given); };
    if (std::ranges::count_if(words, begins) == 1) found = std::ranges::find_if(words, begins);
  }
  if (found == words.end()) {
    std::vector<std::string> named = words;
    std::erase(named, "");
    fail(fmt::format("item {} is \"{}\", but must be one of {}", item, given, join(named, ", ")));
  }
  return static_cast<int>(found - words.begin());
}

bool Record::empty() const {
  return std::ranges::none_of(items_, [](const auto& item) { return item.has_value(); });
}

void Record::accept(int item, const std::vector<std::string>& words) const {
  if (!has(item)) return;
  const std::string given = word(item);
  read_[item - 1] = std::ranges::any_of(words, [&](const auto& known) { return known.starts_with(given); });
}

void Record::accept(int item, double value) const {
  if (has(item) && number(item) != value) refuse(item);
}

void Record::ignore(std::initializer_list<int> items) const {
  for (const int item : items) {
    if (has(item)) read_[item - 1] = true;
  }
}

void Record::fail(const std::string& what) const { throw InputError(where_, keyword_ + ": " + what); }

void Numbers::append(double value, std::int64_t count) {
  repeats_.push_back({values_.size(), count});
  values_.push_back(value);
  folded_ += count - 1;
}

std::vector<double> Numbers::expand() const {
  std::vector<double> all;
  all.reserve(size());
  auto next = values_.begin();
  for (const Repeat& repeat : repeats_) {
    const auto repeated = values_.begin() + static_cast<std::ptrdiff_t>(repeat.index);
    all.insert(all.end(), next, repeated);
    all.insert(all.end(), repeat.count, *repeated);
    next = repeated + 1;
  }
  all.insert(all.end(), next, values_.end());
  return all;
}

void Keyword::fail(const std::string& what) const { throw InputError(where, name + " " + what); }

}  // namespace fluvia::deck
