// What the atomics of a launch leave in one buffer, whatever their order.

#pragma once

#include "oracle/Access.h"
#include "oracle/OpenSum.h"

#include <llvm/ADT/DenseMap.h>

namespace tilefuzz::oracle {

/// The binary op that an atomic applies.
program::OpKind combinedBy(program::OpKind atomic);

class Atomics {
public:
  /// Takes one execution of an atomic. Each element sees only one `kind`.
  void apply(program::OpKind kind, const Store &update,
             const program::Bytes &initial);

  /// The final values of the elements reached, by the line that came last.
  std::vector<Store> outcomes(size_t buffer, DType dtype) const;

private:
  struct Total {
    Range integer;
    OpenSum sum;
    int64_t updates = 0;
    program::Location location;

    Enclosure floatResults() const;
  };

  /// By offset.
  llvm::DenseMap<int64_t, Total> totals;
};

} // namespace tilefuzz::oracle
