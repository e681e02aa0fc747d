// The parameters of a launch: their contents, and what was done to each
// element.

#pragma once

#include "oracle/Atomics.h"
#include "program/Program.h"

namespace tilefuzz::oracle {

/// What a launch did with one buffer.
struct Footprint {
  /// The lowest element accessed, and one past the highest. Both 0 for none.
  int64_t first = 0;
  int64_t end = 0;
  bool isRead = false;
  bool isWritten = false;
  /// Whether an access fell before the buffer, or after it.
  bool underruns = false;
  bool overruns = false;
};

/// No element is read after it is written, so loads see only the inputs, and
/// stores are only recorded. Copies share each parameter until it changes.
class Buffers {
public:
  /// Catches up with the parameters of a program that may have changed.
  void update(const program::Program &program, size_t inputSet);

  size_t size() const { return entries.size(); }
  /// A scalar, or a pointer to a buffer's first element.
  const Tile &argument(size_t parameter) const;
  /// For messages.
  std::string nameOf(size_t parameter) const;
  const program::Bytes &initial(size_t parameter) const;
  /// Each written element is in one of these, with its final value.
  std::vector<std::shared_ptr<const Store>> stores(size_t parameter) const;
  bool isWritten(size_t parameter, int64_t element) const;
  Footprint footprint(size_t parameter) const;

  /// Lanes that are masked off are undefined. These two throw UndefinedOp.
  Tile load(const program::Op &op, const Access &access, int64_t instance);
  /// For stores of any kind, and atomics.
  void write(const program::Op &op, const Access &access, const Tile &value,
             int64_t instance);

private:
  struct Entry;
  std::vector<std::shared_ptr<Entry>> entries;

  /// Checks an access against the bounds and the earlier ones, and records it.
  Entry &record(const program::Op &op, const Access &access, int64_t instance);
};

} // namespace tilefuzz::oracle
