#include "run/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "fluvia/error.hpp"

namespace fluvia::run {
namespace {

std::string lines_of(std::span<const std::string> names) {
  std::string text;
  for (const std::string& name : names) text += name + "\n";
  return text;
}

bool still_names(const std::filesystem::path& file, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(file.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_ino == opened.st_ino;
}

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder) : file_(folder / file_name) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw InputError({folder.string()}, "cannot make the output folder: " + failure.message());
  while (true) {
    descriptor_ = open(file_.c_str(), O_CREAT | O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor_ < 0)
      throw InputError({folder.string()},
                       fmt::format("cannot write in this folder: {}", std::strerror(errno)));
    // On a file system without locks the run goes on unguarded.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor_);
      throw InputError({folder.string()},
                       "another run is writing in this folder; let it end, or choose another with --out");
    }
    // A run that has just ended may have removed the file between the two calls.
    if (still_names(file_, descriptor_)) return;
    close(descriptor_);
  }
}

FolderLock::~FolderLock() {
  if (lseek(descriptor_, 0, SEEK_END) == 0) unlink(file_.c_str());
  close(descriptor_);
}

std::vector<std::string> FolderLock::names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::ifstream stream(folder / file_name);
  for (std::string name; std::getline(stream, name) && !stream.eof();) names.push_back(name);
  return names;
}

void FolderLock::append(std::span<const std::string> names) {
  const std::string text = lines_of(names);
  const off_t length = lseek(descriptor_, 0, SEEK_END);
  for (std::string_view left = text; !left.empty();) {
    const ssize_t written = write(descriptor_, left.data(), left.size());
    if (written < 0) {
      const std::string reason = std::strerror(errno);
      std::ignore = ftruncate(descriptor_, length);
      throw Error(fmt::format("{}: cannot write {} bytes: {}", file_.string(), text.size(), reason));
    }
    left.remove_prefix(written);
  }
}

void FolderLock::cut_to(std::span<const std::string> names) {
  std::ignore = ftruncate(descriptor_, std::ssize(lines_of(names)));
}

}  // namespace fluvia::run
