#include "run/fingerprint.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace fluvia::run {
namespace {

std::uint32_t crc_after(std::uint32_t crc, std::string_view bytes) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// A short text in ASCII that differs where the values do.
std::string abridged(const std::string& value) {
  constexpr std::size_t longest = 60;
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(value, is_plain) - value.begin());
  if (plain == value.size() && plain <= longest) return value;
  return fmt::format("{}...({:08x})", value.substr(0, std::min(plain, longest)), crc_after(0, value));
}

bool is_among(const std::string& key, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return fnmatch(pattern.c_str(), key.c_str(), 0) == 0; });
}

std::string value_in(const std::map<std::string, std::string>& keys, const std::string& key) {
  const auto found = keys.find(key);
  return found == keys.end() ? "not given" : found->second;
}

}  // namespace

void Checksum::extend(const std::filesystem::path& file, long long end) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(bytes);
  std::string block(1 << 16, '\0');
  while (stream && bytes < end) {
    stream.read(block.data(), std::min<long long>(std::ssize(block), end - bytes));
    crc = crc_after(crc, std::string_view(block).substr(0, stream.gcount()));
    bytes += stream.gcount();
  }
}

Fingerprint Fingerprint::of(const Job& job, const std::map<std::string, std::string>& settings,
                            const std::string& precision) {
  Fingerprint print;
  const auto add = [&](const std::filesystem::path& file) {
    Checksum checksum;
    checksum.extend(file);
    if (file != job.case_file)
      print.files.push_back({file.filename(), checksum, std::ranges::count(job.free_files, file) > 0});
    return checksum;
  };
  std::uint32_t whole = 0;
  for (const std::filesystem::path& file : job.files) {
    const Checksum checksum = add(file);
    whole = crc32_combine(whole, checksum.crc, checksum.bytes);
  }
  for (const std::filesystem::path& file : job.parts) add(file);
  for (const auto& [key, value] : settings) {
    whole = crc_after(whole, key + "=" + value);
    if (job.case_file.empty()) print.keys[key] = abridged(value);
  }
  print.whole = crc_after(whole, precision);
  for (const auto& [key, value] : job.keys) print.keys[key] = abridged(value);
  print.keys["the precision"] = job.demand.double_precision ? "double" : "single";
  return print;
}

Fingerprint::Changes Fingerprint::changes_since(const Fingerprint& earlier, const Job& job) const {
  Changes changes;
  std::set<std::string> names;
  for (const Fingerprint* print : {this, &earlier}) {
    for (const auto& key : print->keys) names.insert(key.first);
  }
  for (const std::string& name : names) {
    const std::string before = value_in(earlier.keys, name);
    const std::string now = value_in(keys, name);
    if (before == now) continue;
    const bool is_free =
        is_among(name, job.free_keys) || (!earlier.keys.contains(name) && is_among(name, job.addable_keys));
    (is_free ? changes.allowed : changes.barred)
        .push_back(fmt::format("{} was {} and is {}", name, before, now));
  }
  // Where the keys and the past say all, the text may be spread over the files in any way.
  std::vector<std::string>& of_list =
      !job.files.empty() && job.free_files == job.files ? changes.allowed : changes.barred;
  for (std::size_t k = 0; k < std::max(files.size(), earlier.files.size()); ++k) {
    if (k >= files.size()) {
      of_list.push_back(earlier.files[k].name + " is no longer read");
    } else if (k >= earlier.files.size()) {
      of_list.push_back(files[k].name + " was not read before");
    } else if (files[k].checksum != earlier.files[k].checksum) {
      const bool renamed = files[k].name != earlier.files[k].name;
      (files[k].is_free ? changes.allowed : changes.barred)
          .push_back(files[k].name + " differs" + (renamed ? " from " + earlier.files[k].name : ""));
    }
  }
  return changes;
}

std::map<std::string, std::uint32_t> checksums_of_past(const Job::Past& past, double time) {
  std::map<std::string, std::uint32_t> checksums;
  if (!past) return checksums;
  for (const auto& [name, content] : past(time)) checksums[name] = crc_after(0, content);
  return checksums;
}

}  // namespace fluvia::run
