// The stored contents of a buffer, and the files that hold them.

#pragma once

#include "program/Element.h"

#include <filesystem>

namespace tilefuzz::program {

/// At least one element, each little-endian, with no header.
struct Tensor {
  DType dtype = DType::F32;
  Bytes bytes;

  int64_t elements() const { return std::ssize(bytes) / byteSize(dtype); }
  bool operator==(const Tensor &) const = default;
};

/// A name made from the contents, so that cases in one folder share the files
/// of equal tensors and never overwrite each other's.
std::string tensorFileName(const Bytes &bytes);

/// Up to `most` bytes of the file `name` in `folder`. A case may come from
/// anyone, so `name` may not lead out of the folder. Throws InputError.
Bytes readTensorFile(const std::filesystem::path &folder,
                     const std::string &name, int64_t most);

} // namespace tilefuzz::program
