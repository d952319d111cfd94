#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "fluvia/data.hpp"

namespace fluvia {

/// The value of a key: all that a case file can say, or data in place of the file that it would name. Copies
/// share such data.
class KeyValue {
 public:
  using List = std::vector<KeyValue>;
  using Section = std::vector<std::pair<std::string, KeyValue>>;
  using Content = std::variant<bool, double, std::string, List, Section, std::shared_ptr<const NumberArray>,
                               std::shared_ptr<const DataTable>, std::shared_ptr<const MeshArrays>>;

  KeyValue(bool truth) : content_(truth) {}
  KeyValue(int number) : content_(static_cast<double>(number)) {}
  KeyValue(double number) : content_(number) {}
  KeyValue(const char* text) : content_(std::string(text)) {}
  KeyValue(std::string text) : content_(std::move(text)) {}
  KeyValue(List items) : content_(std::move(items)) {}
  KeyValue(Section entries) : content_(std::move(entries)) {}
  /// A list of numbers, or a value for each cell.
  KeyValue(const std::vector<double>& numbers)
      : KeyValue(NumberArray{numbers, {static_cast<int>(numbers.size())}}) {}
  KeyValue(NumberArray array) : content_(std::make_shared<const NumberArray>(std::move(array))) {}
  KeyValue(DataTable table) : content_(std::make_shared<const DataTable>(std::move(table))) {}
  KeyValue(MeshArrays mesh) : content_(std::make_shared<const MeshArrays>(std::move(mesh))) {}

  const Content& content() const { return content_; }

 private:
  Content content_;
};

/// The keys of a case: those of a file, if there is one, and then those that are set. The file is read, and
/// all is checked, when a run starts. An error in a value that was set names its key.
struct CaseKeys {
  CaseKeys() = default;
  template <class Path>
  requires std::constructible_from<std::filesystem::path, Path> CaseKeys(const Path& case_file)
      : file(case_file) {}

  /// `key` is dotted, as in "terrain.manning". A section replaces the whole of the one before it.
  void set(const std::string& key, KeyValue value) {
    std::erase_if(changes, [&](const auto& change) { return change.first == key; });
    changes.emplace_back(key, std::move(value));
  }

  std::filesystem::path file;
  KeyValue::Section changes;
};

}  // namespace fluvia
