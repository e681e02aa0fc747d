// Reads a file, a pipe or a device up to a limit, and decodes it.

#include "program/TextFile.h"

#include "program/Error.h"
#include "program/Limits.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

#include <cstring>
#include <fstream>

namespace tilefuzz {

static bool isUtf16(const std::string &bytes) {
  return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()});
}

/// Stops early at a zero byte, since the file is then refused.
static std::string readBytes(const std::filesystem::path &path) {
  constexpr int64_t most = program::limits::fileBytesWithTensors;
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (file) {
    file.read(chunk.data(), chunk.size());
    llvm::StringRef read(chunk.data(), file.gcount());
    if (bytes.size() + read.size() > most)
      throw InputError(fmt::format("{}: a text file has at most {} MiB",
                                   path.string(), most >> 20));
    bytes += read;
    if (!isUtf16(bytes) && read.contains('\0'))
      return bytes;
  }
  if (!file.eof())
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return bytes;
}

static void unifyLineEnds(std::string &text) {
  size_t kept = 0;
  char previous = 0;
  for (char each : text) {
    if (each != '\n' || previous != '\r')
      text[kept++] = each == '\r' ? '\n' : each;
    previous = each;
  }
  text.resize(kept);
}

std::string readText(const std::filesystem::path &path) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  std::string bytes = readBytes(path);
  std::string text;
  if (!isUtf16(bytes))
    text = std::move(bytes);
  else if (!llvm::convertUTF16ToUTF8String(
               llvm::ArrayRef(bytes.data(), bytes.size()), text))
    throw InputError(fmt::format(
        "{}: it opens as UTF-16, but is not that throughout; save it as UTF-8",
        path.string()));
  if (text.find('\0') != std::string::npos)
    throw InputError(
        fmt::format("{}: it holds a zero byte, so it is not text in UTF-8, or "
                    "in UTF-16 with a byte order mark",
                    path.string()));
  if (text.starts_with(byteOrderMark))
    text.erase(0, byteOrderMark.size());
  unifyLineEnds(text);
  return text;
}

std::string validText(std::string_view bytes) {
  return llvm::json::isUTF8(bytes) ? std::string(bytes)
                                   : llvm::json::fixUTF8(bytes);
}

} // namespace tilefuzz
