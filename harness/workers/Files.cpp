// File access whose errors name the path and the cause.

#include "harness/workers/Files.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Threading.h>

#include <cstring>
#include <fstream>
#include <unistd.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

std::string readFile(const fs::path &path) {
  auto buffer = llvm::MemoryBuffer::getFileAsStream(path.string());
  if (!buffer)
    throw InputError(fmt::format("cannot read {}: {}", path.string(),
                                 buffer.getError().message()));
  return (*buffer)->getBuffer().str();
}

void writeFile(const fs::path &path, std::string_view contents) {
  std::error_code error;
  if (path.has_parent_path())
    fs::create_directories(path.parent_path(), error);
  // A device or a pipe, such as /dev/stdout, cannot be replaced.
  std::error_code ignored;
  bool inPlace = fs::is_symlink(path, ignored) || fs::is_other(path, ignored);
  fs::path draft = inPlace ? path
                           : fs::path(fmt::format("{}.{}.tmp", path.string(),
                                                  llvm::get_threadid()));
  if (!error) {
    std::ofstream file(draft, std::ios::binary);
    file << contents;
    file.close();
    if (!file)
      error.assign(errno, std::generic_category());
  }
  if (!error && !inPlace)
    fs::rename(draft, path, error);
  if (!error)
    return;
  if (!inPlace)
    fs::remove(draft, ignored);
  throw EnvironmentError(
      fmt::format("cannot write {}: {}", path.string(), error.message()));
}

std::vector<fs::path> listDirectory(const fs::path &path) {
  std::error_code missing;
  std::vector<fs::path> entries(fs::directory_iterator(path, missing), {});
  llvm::sort(entries);
  return entries;
}

fs::path binaryDirectory() {
  if (const char *chosen = std::getenv("TILEFUZZ_BIN"))
    return fs::absolute(chosen);
  return fs::read_symlink("/proc/self/exe").parent_path();
}

fs::path resourceDirectory() {
  return (binaryDirectory() / "../share/tilefuzz").lexically_normal();
}

/// A tool that runs out of room fails in ways that look like its own bugs, or
/// leaves half a file. Some file systems state no capacity.
static void checkRoomIn(const fs::path &folder) {
  static constexpr uintmax_t leastBytes = 16 << 20;
  std::error_code error;
  fs::space_info space = fs::space(folder, error);
  if (!error && space.capacity > 0 && space.available < leastBytes)
    throw EnvironmentError(fmt::format(
        "the folder for temporary files, {}, is full: it has under {} MiB "
        "free; make room, or set TMPDIR to another",
        folder.string(), leastBytes >> 20));
}

ScratchDirectory::ScratchDirectory() {
  const char *parent = std::getenv("TMPDIR");
  fs::path folder = fs::absolute(parent && *parent ? parent : "/tmp");
  checkRoomIn(folder);
  std::string name = folder / "tilefuzz-XXXXXX";
  if (!mkdtemp(name.data()))
    throw EnvironmentError(fmt::format(
        "cannot make the folder {}: {}; set TMPDIR to a writable one", name,
        std::strerror(errno)));
  root = name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

} // namespace tilefuzz::harness
