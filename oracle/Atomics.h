// What the atomics of a launch leave in one buffer.

#pragma once

#include "oracle/Access.h"
#include "oracle/Cell.h"
#include "oracle/OpenSum.h"

#include <llvm/ADT/DenseMap.h>

namespace tilefuzz::oracle {

/// The binary op that an atomic applies. The two that exchange have none.
program::OpKind combinedBy(program::OpKind atomic);

/// The contents of the elements that no single store accounts for. A run of
/// atomics of one kind gives a set that holds for every order of them.
class Atomics {
public:
  explicit Atomics(DType dtype) : dtype(dtype) {}

  /// Takes one lane of an atomic, at an element that holds `before`. Only
  /// `atomic_cas` reads `expected`.
  void apply(const program::Op &op, int64_t offset, const Cell &before,
             const Cell &operand, const Range &expected);
  /// Gives an element these contents, and ends its run.
  void assign(int64_t offset, const Cell &contents,
              const program::Location &location);
  void forget(int64_t offset) { totals.erase(offset); }

  bool holds(int64_t offset) const { return totals.contains(offset); }
  Cell contentsAt(int64_t offset) const;
  /// The contents of all its elements, by the line that came last.
  std::vector<Store> outcomes(size_t buffer) const;

private:
  struct Total {
    Cell contents;
    /// While float adds go on, these two stand in for `contents`.
    OpenSum sum;
    int64_t adds = 0;
    program::Location location;

    Enclosure sumResults() const;
  };

  DType dtype;
  /// By offset.
  llvm::DenseMap<int64_t, Total> totals;
};

} // namespace tilefuzz::oracle
