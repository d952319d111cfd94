#include "run/takeover.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "run/ledger.hpp"
#include "run/record.hpp"

namespace fluvia::run {
namespace {

/// A run of release 0.1 knows only whether all its input is as it was.
Fingerprint::Changes compare(const Fingerprint& now, const Fingerprint& earlier, const Job& job) {
  if (!earlier.keys.empty()) return now.changes_since(earlier, job);
  if (now.whole == earlier.whole) return {};
  if (job.has_program_data)
    return {.allowed = {"the model, of which release 0.1 kept no details, counts as it now is"}};
  return {.barred = {"release 0.1, which wrote it, kept no details"}};
}

[[noreturn]] void refuse_changes(const std::filesystem::path& where, const char* since,
                                 std::vector<std::string> changes, const char* remedy) {
  constexpr std::size_t most_shown = 8;
  if (changes.size() > most_shown) {
    changes[most_shown] = fmt::format("and {} more", changes.size() - most_shown);
    changes.resize(most_shown + 1);
  }
  throw InputError({where.string()}, fmt::format("the input or the settings have changed since {}: {}. {}",
                                                 since, join(changes, "; "), remedy));
}

Takeover from_checkpoint(const std::filesystem::path& folder, Takeover::Kind kind, const Job& job,
                         const Fingerprint& input) {
  const Ledger ledger = Ledger::read(folder / checkpoint_name);
  Fingerprint::Changes changes = compare(input, ledger.input, job);
  if (ledger.time > job.end)
    changes.barred.push_back(fmt::format("the end, {}, lies before its time, {}", job.end, ledger.time));
  if (ledger.files && changes.barred.empty()) {
    for (const auto& [name, checksum] : checksums_of_past(job.past, ledger.time)) {
      const auto earlier = ledger.past.find(name);
      if (earlier == ledger.past.end() || earlier->second != checksum)
        changes.barred.push_back(fmt::format("{} differs before the time {}", name, ledger.time));
    }
  }
  if (!changes.barred.empty()) {
    refuse_changes(folder / checkpoint_name, "this checkpoint", changes.barred,
                   kind == Takeover::Kind::resumed
                       ? "Restore them, or start again with --force in place of --resume"
                       : "Restore them, or leave --from out");
  }
  if (ledger.files) Folder::require_intact(folder, *ledger.files);
  return {.kind = kind,
          .files = ledger.files ? ledger.files->files : SIZE_MAX,
          .changes = std::move(changes.allowed)};
}

/// Whether the folder holds this very run, to its end. One that is to go further needs a checkpoint.
bool is_finished(const Folder& folder, const Job& job, const Fingerprint& input) {
  const std::optional<Record> record = Record::read(folder.path() / record_name);
  if (!record || record->status != "finished") return false;
  const Fingerprint::Changes changes = compare(input, record->fingerprint, job);
  if (!changes.barred.empty())
    refuse_changes(folder.path(), "this run finished", changes.barred,
                   "Restore them, or run it again with --force");
  if (changes.allowed.empty()) return true;
  if (std::filesystem::exists(folder.path() / checkpoint_name)) return false;
  refuse_changes(folder.path(), "this run finished", changes.allowed,
                 "It has left no checkpoint to go on from, so run it again with --force");
}

/// A run that ended before its first checkpoint starts afresh, but its results give way only to the same
/// case.
void require_same_case(const Folder& folder, const Job& job, const Fingerprint& input) {
  const std::optional<Record> record = Record::read(folder.path() / record_name);
  if (!record) return;
  const Fingerprint::Changes changes = compare(input, record->fingerprint, job);
  if (changes.barred.empty()) return;
  refuse_changes(folder.path(), "this run began", changes.barred,
                 "Restore them, or start again with --force in place of --resume");
}

void require_leave_to_write(const Folder& folder, const RunOptions& options) {
  if (options.force || folder.empty() || (options.resume && folder.holds_run())) return;
  throw InputError({folder.path().string()},
                   folder.holds_run()
                       ? "the output folder is not empty; choose another with --out, replace its "
                         "results with --force, or go on with --resume"
                       : "the output folder is not empty, and holds no run; choose another with "
                         "--out, or write beside its files with --force");
}

}  // namespace

Takeover plan_takeover(const Folder& folder, const RunOptions& options, const Job& job,
                       const Fingerprint& input) {
  require_leave_to_write(folder, options);
  Takeover takeover;
  if (options.resume && is_finished(folder, job, input)) return {.kind = Takeover::Kind::finished};
  if (options.resume && std::filesystem::exists(folder.path() / checkpoint_name)) {
    takeover = from_checkpoint(folder.path(), Takeover::Kind::resumed, job, input);
  } else if (!options.from.empty()) {
    if (!std::filesystem::exists(options.from / checkpoint_name))
      throw InputError({options.from.string()},
                       "--from needs the folder of a run with a checkpoint, and this has none");
    if (std::filesystem::equivalent(options.from, folder.path()))
      throw InputError({options.from.string()},
                       "--from names the output folder; to go on there, give --resume");
    takeover = from_checkpoint(options.from, Takeover::Kind::branched, job, input);
  }
  if (options.resume && takeover.kind != Takeover::Kind::resumed) require_same_case(folder, job, input);
  folder.require_free(job);
  return takeover;
}

}  // namespace fluvia::run
