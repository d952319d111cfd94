#include "run/ledger.hpp"

#include "run/checkpoint.hpp"
#include "run/json.hpp"

namespace fluvia::run {

Ledger Ledger::read(const std::filesystem::path& checkpoint) {
  Ledger ledger;
  std::vector<char> text;
  StateSet entries;
  entries.add("input_fingerprint", ledger.input.whole);
  entries.add("ledger", text);
  entries.mark_as_later();
  read_checkpoint(checkpoint, entries);
  if (text.empty()) return ledger;
  const auto json = nlohmann::json::parse(text);
  return {.input = json.at("input").get<Fingerprint>(),
          .files = json.at("files").get<Folder::Mark>(),
          .time = json.at("time"),
          .past = json.at("past").get<decltype(past)>()};
}

void Ledger::write(const std::filesystem::path& checkpoint, StateSet state,
                   const comm::Communicator& ranks) const {
  const nlohmann::json json = {
      {"input", input}, {"files", files.value_or(Folder::Mark())}, {"time", time}, {"past", past}};
  const std::string dumped = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::vector<char> text(dumped.begin(), dumped.end());
  state.add("ledger", text);
  write_checkpoint(checkpoint, state, input.whole, ranks);
}

}  // namespace fluvia::run
