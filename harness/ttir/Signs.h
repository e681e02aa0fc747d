// Gives signs to the IR's integers, which have none.

#pragma once

#include "harness/ttir/Import.h"

namespace tilefuzz::harness::ttir {

/// Whether an op reads its integers as unsigned, or as signed. Nothing if it
/// does the same to their bits either way.
std::optional<bool> readsUnsigned(const ir::Op &op);

/// Whether each value of a flat module is best made unsigned: whether more of
/// the ops that it meets take it so. Any answer keeps the meaning, since a cast
/// goes wherever an op wants the other sign. A good one leaves few casts.
std::vector<bool> chooseSigns(const ir::Module &module,
                              const ImportOptions &options);

} // namespace tilefuzz::harness::ttir
