// Names and reads tensor files.

#include "program/Tensor.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include <cstring>
#include <fstream>

namespace fs = std::filesystem;

namespace tilefuzz::program {

std::string tensorFileName(const Bytes &bytes) {
  return fmt::format("tensors/{:016x}.bin", llvm::xxh3_64bits(bytes));
}

Bytes readTensorFile(const fs::path &folder, const std::string &name,
                     int64_t most) {
  fs::path relative = name;
  if (name.empty() || relative.is_absolute() ||
      llvm::is_contained(relative, ".."))
    throw InputError(fmt::format("{:?} must be a path within the case's "
                                 "folder: relative, and without '..'",
                                 name));
  fs::path path = folder / relative;
  auto fail = [&](std::string_view why) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), why));
  };
  std::error_code error;
  uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory)
    fail("it is not there; copy a case together with its tensor files");
  if (error)
    fail(error.message());
  Bytes bytes(std::min<uintmax_t>(size, most));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char *>(bytes.data()), std::ssize(bytes)))
    fail(std::strerror(errno));
  return bytes;
}

} // namespace tilefuzz::program
