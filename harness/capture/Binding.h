// Gives an imported kernel the arguments of a recorded launch.

#pragma once

#include "harness/capture/Record.h"
#include "harness/ttir/ir/Module.h"

namespace tilefuzz::harness::capture {

/// The part of a storage that a buffer stands for.
struct Backing {
  size_t storage = 0;
  /// Whether the storage goes on beyond the buffer.
  bool isCut = false;
  /// Whether it begins before it.
  bool startsLate = false;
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

  /// What the kernel's arguments get of such a part.
  std::vector<program::Argument>
  arguments(llvm::ArrayRef<int64_t> starts) const;

  /// By parameter. Nothing for a scalar.
  llvm::ArrayRef<std::optional<Backing>> backings() const { return backing; }

private:
  program::Program kernel;
  /// Has the parameters, and no ops.
  program::Program inputs;
  std::vector<program::Argument> passed;
  std::vector<std::optional<Backing>> backing;

  void bindPointer(program::DType dtype, const Argument &argument,
                   const Record &record);
};

/// For a kernel outside the language: a case with each storage whole, and
/// `source` with its arguments. Throws InputError.
program::Program bindSource(program::Source source,
                            const ttir::ir::Module &module,
                            const Record &record);

} // namespace tilefuzz::harness::capture
