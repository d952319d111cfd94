#include "device/kept_programs.hpp"

#include <utility>

#include "base/text.hpp"

namespace fluvia::device {
namespace {

thread_local KeptPrograms* innermost_keeper = nullptr;

class SharedProgram final : public Program {
 public:
  explicit SharedProgram(std::shared_ptr<Program> program) : program_(std::move(program)) {}
  void launch(int kernel, const void* arguments, int count) override {
    program_->launch(kernel, arguments, count);
  }

 private:
  std::shared_ptr<Program> program_;
};

std::string identity_of(const ModuleSource& source) {
  std::string text =
      join(source.headers, " ") + "\n" + source.spec + "\n" + std::to_string(source.scratch_bytes);
  for (const KernelSource& kernel : source.kernels) text += "\n" + kernel.type;
  return text;
}

}  // namespace

KeptPrograms::KeptPrograms(const Device& device)
    : device_(device), outer_(std::exchange(innermost_keeper, this)) {}

KeptPrograms::~KeptPrograms() { innermost_keeper = outer_; }

KeptPrograms* KeptPrograms::of(const Device& device) {
  KeptPrograms* keeper = innermost_keeper;
  while (keeper != nullptr && &keeper->device_ != &device) keeper = keeper->outer_;
  return keeper;
}

std::unique_ptr<Program> KeptPrograms::find(const ModuleSource& source) const {
  const auto found = programs_.find(identity_of(source));
  return found == programs_.end() ? nullptr : std::make_unique<SharedProgram>(found->second);
}

void KeptPrograms::keep(const ModuleSource& source, std::unique_ptr<Program> program) {
  programs_[identity_of(source)] = std::move(program);
}

}  // namespace fluvia::device
