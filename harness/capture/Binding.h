// Gives an imported kernel the arguments of a recorded launch.

#pragma once

#include "harness/capture/Record.h"

namespace tilefuzz::harness::capture {

/// The part of a storage that a buffer stands for.
struct Backing {
  size_t storage = 0;
  /// Whether the storage goes on beyond the buffer.
  bool isCut = false;
  /// Where the earliest argument points, in elements.
  int64_t firstPointer = 0;
};

/// A kernel with one buffer for each storage and dtype. It may be past the
/// language's limits on buffers and the grid.
class Binding {
public:
  /// `kernel` has a parameter for each argument of `record`. Throws InputError.
  Binding(program::Program kernel, const Record &record);

  /// With all of each buffer. Arguments that do not point to the start of one
  /// of their own are made by the first ops.
  program::Program whole() const;
  /// With the elements from `starts` to `ends` of each parameter of that.
  program::Program part(llvm::ArrayRef<int64_t> starts,
                        llvm::ArrayRef<int64_t> ends) const;

  /// By parameter. Nothing for a scalar.
  llvm::ArrayRef<std::optional<Backing>> backings() const { return backing; }

private:
  /// A pointer argument, `offset` elements into the buffer `parameter`.
  struct View {
    program::ValueId value;
    size_t parameter;
    int64_t offset;
  };

  program::Program kernel;
  std::vector<std::optional<Backing>> backing;
  std::vector<View> views;

  void bindPointer(program::Parameter parameter, const Argument &argument,
                   const Record &record);
};

} // namespace tilefuzz::harness::capture
