// Recognises what Triton's front end spells with many ops.

#pragma once

#include "harness/ttir/ir/Module.h"
#include "program/Program.h"

namespace tilefuzz::harness::ttir {

/// Rewrites each inlined `tl.flip`, and each swap of pairs in a sort, as one op
/// named `flip` with an `axis`. The rest of it is left dead.
void recogniseFlips(ir::Module &module);

/// `reduce_sum`, `reduce_max`, `reduce_min`, `argmax` or `argmin`, if that is
/// what the combiner does. The last two take indices as their second tile.
std::optional<program::OpKind>
recogniseCombiner(const program::Block &combiner);

} // namespace tilefuzz::harness::ttir
