#include "reservoir/deck/items.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "reservoir/deck/layouts.hpp"

namespace fluvia::reservoir {

NamedRecord::NamedRecord(const Source& source, const Record& record, std::span<const Item> layout)
    : source_(source), record_(record), layout_(layout) {
  for (int at = 1; at <= std::ssize(layout); ++at) {
    const Item& item = layout[at - 1];
    if (!record.has(at)) continue;
    if (item.is_harmless) record.ignore({at});
    if (item.only_number) record.accept(at, *item.only_number);
    if (!item.only_words.empty()) record.accept(at, words(item.only_words));
  }
}

NamedRecord::NamedRecord(const Source& source, const Record& record)
    : NamedRecord(source, record, layout_of(record.keyword())) {}

std::vector<NamedRecord> records_of(const Source& source, std::string_view keyword) {
  std::vector<NamedRecord> all;
  for (const Record* record : source.records(keyword)) all.emplace_back(source, *record);
  return all;
}

int NamedRecord::position(std::string_view name) const {
  const auto item = std::ranges::find(layout_, name, &Item::name);
  if (item == layout_.end())
    throw std::logic_error(fmt::format("the row of {} has no item {}", record_.keyword(), name));
  return static_cast<int>(item - layout_.begin()) + 1;
}

double NamedRecord::number(std::string_view name) const {
  const int at = position(name);
  const Item& item = layout_[at - 1];
  if (item.has_metric_fallback && !record_.has(at)) return item.dimension(*item.fallback, units::metric);
  return item.dimension(item.fallback ? record_.number(at, *item.fallback) : record_.number(at),
                        source_.units);
}

std::string NamedRecord::option(std::string_view name) const {
  const int at = position(name);
  const std::vector<std::string> options = words(layout_[at - 1].options);
  return options[record_.choice(at, options, 0)];
}

double NamedRecord::non_negative(std::string_view name) const {
  const double value = number(name);
  if (value < 0) fail(name, "cannot be negative");
  return value;
}

double NamedRecord::positive(std::string_view name) const {
  const double value = number(name);
  if (value <= 0) fail(name, "must be positive");
  return value;
}

int NamedRecord::integer(std::string_view name) const {
  const int at = position(name);
  const std::optional<double>& fallback = layout_[at - 1].fallback;
  return fallback ? record_.integer(at, static_cast<int>(*fallback)) : record_.integer(at);
}

std::optional<double> NamedRecord::given(std::string_view name) const {
  return has(name) ? std::optional(number(name)) : std::nullopt;
}

std::optional<double> NamedRecord::limit(std::string_view name) const {
  return has(name) ? std::optional(non_negative(name)) : std::nullopt;
}

void NamedRecord::fail(std::string_view name, const std::string& what) const {
  record_.fail(fmt::format("item {} {}", position(name), what));
}

}  // namespace fluvia::reservoir
