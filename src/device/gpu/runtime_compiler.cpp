#include "device/gpu/runtime_compiler.hpp"

#include "base/text.hpp"
#include "device/toolchain.hpp"

namespace fluvia::device {

RuntimeCompiler::RuntimeCompiler(const std::filesystem::path& file, std::string prefix)
    : VendorLibrary(file), prefix_(std::move(prefix)), identity_(file_identity(file)) {}

std::string RuntimeCompiler::compile(const ModuleSource& source, const Recipe& recipe) const {
  const std::string text = source.text("device/gpu/kernels/grid_entry.hpp");
  const auto run = [&] {
    using Texts = const char* const*;
    const Call<void**, const char*, const char*, int, Texts, Texts> create(*this, prefix_ + "CreateProgram");
    const Call<void*, int, Texts> compile_program(*this, prefix_ + "CompileProgram");
    const Call<void**> destroy(*this, prefix_ + "DestroyProgram");

    void* created = nullptr;
    create(&created, text.c_str(), "module.cu", 0, nullptr, nullptr);
    const Handle program(created, [&](void* object) { static_cast<void>(destroy.status(&object)); });
    std::vector<const char*> options;
    for (const std::string& option : recipe.options) options.push_back(option.c_str());
    if (const int status =
            compile_program.status(created, static_cast<int>(options.size()), options.data())) {
      throw_compile_error(prefix_, source.name, describe(status) + "\n" + output(created, "ProgramLog"));
    }
    std::string outputs;
    for (const std::string& name : recipe.outputs) outputs += output(created, name);
    return outputs;
  };
  const std::string key = identity_ + join(recipe.options, " ") + join(recipe.outputs, " ") + text;
  return cache_.find_or_compile(source.name, key, run).binary;
}

std::string RuntimeCompiler::describe(int status) const {
  return symbol<const char*(int)>(prefix_ + "GetErrorString")(status);
}

std::string RuntimeCompiler::output(void* program, const std::string& name) const {
  std::size_t size = 0;
  Call<void*, std::size_t*>(*this, prefix_ + "Get" + name + "Size")(program, &size);
  std::string bytes(size, '\0');
  if (size > 0) Call<void*, char*>(*this, prefix_ + "Get" + name)(program, bytes.data());
  return bytes;
}

}  // namespace fluvia::device
